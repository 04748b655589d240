//! Expression trees, and what each one reads and writes.
//!
//! A node is immutable and cheap to clone. It knows its type, its free variables and its hash from the moment it is
//! made, so "may I move this?" and "have I seen this?" never walk the tree.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::{Class, Intrinsic, Op, SiteSet, Type, Var, VarSet};

pub(crate) type Operands = SmallVec<[Expr; 3]>;

#[derive(Clone, Debug)]
pub struct Expr(Arc<Node>);

#[derive(Debug)]
struct Node {
    op: Op,
    args: Operands,
    ty: Type,
    reads: VarSet,
    writes: VarSet,
    hash: u64,
    size: u32,
    loops: bool,
    faults: bool,
}

thread_local!(static NODES_MADE: Cell<usize> = const { Cell::new(0) });

impl Expr {
    /// How many nodes this thread has made, which bounds the time and memory that it has spent on them.
    pub fn nodes_made() -> usize {
        NODES_MADE.get()
    }

    /// Applies an operation, folding whatever can be folded.
    pub fn new(op: Op, args: impl IntoIterator<Item = Expr>) -> Self {
        let args: Operands = args.into_iter().collect();
        crate::simplify::simplify(&op, &args).unwrap_or_else(|| Self::verbatim(op, args))
    }

    pub(crate) fn verbatim(op: Op, args: Operands) -> Self {
        NODES_MADE.set(NODES_MADE.get().wrapping_add(1));
        let (reads, writes) = effects(&op, &args);
        let mut hasher = FxHasher::default();
        op.hash(&mut hasher);
        args.iter().for_each(|arg| hasher.write_u64(arg.0.hash));
        Self(Arc::new(Node {
            ty: result_type(&op, &args),
            reads,
            writes,
            hash: hasher.finish(),
            size: args.iter().fold(1, |size, arg| size.saturating_add(arg.0.size)),
            loops: op.is_loop() || matches!(op, Op::Call(..) | Op::Try) || args.iter().any(|arg| arg.0.loops),
            // A hint, or an entry of the history, must stay just where it was put.
            faults: matches!(op, Op::Fault(_) | Op::Seldom | Op::Intrinsic(Intrinsic::Remember))
                || args.iter().any(|arg| arg.0.faults),
            op,
            args,
        }))
    }

    pub fn op(&self) -> &Op {
        &self.0.op
    }

    pub fn args(&self) -> &[Expr] {
        &self.0.args
    }

    /// The operation and its operands, to match on.
    pub fn parts(&self) -> (&Op, &[Expr]) {
        (self.op(), self.args())
    }

    pub fn ty(&self) -> Type {
        self.0.ty
    }

    /// The variables from outside that it may read.
    pub fn reads(&self) -> &VarSet {
        &self.0.reads
    }

    /// The variables from outside that it may write, and the labels that it may break to.
    pub fn writes(&self) -> &VarSet {
        &self.0.writes
    }

    pub fn uses(&self, var: Var) -> bool {
        self.reads().contains(var)
    }

    pub fn is_pure(&self) -> bool {
        self.writes().is_empty()
    }

    /// Whether it can be evaluated where the author did not ask for it: it is pure, quick and cannot fail.
    pub fn is_speculable(&self) -> bool {
        self.is_pure() && !self.0.loops && !self.0.faults
    }

    /// Whether leaving it out changes nothing but the value.
    pub fn is_inert(&self) -> bool {
        self.is_pure() && !self.0.faults
    }

    /// Whether it has the same value wherever its variables are in scope.
    pub fn is_stable(&self) -> bool {
        self.is_pure() && self.reads().iter().all(|var| var.class == Class::Bound)
    }

    /// The number of nodes, a shared one counted each time.
    pub fn size(&self) -> usize {
        self.0.size as usize
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.op(), Op::Unit | Op::Bool(_) | Op::Int(_) | Op::Sites(_) | Op::Ints(_))
    }

    /// Whether it is a constant, or a variable that never changes.
    pub fn is_atom(&self) -> bool {
        self.is_constant() || self.as_var().is_some_and(|var| var.class == Class::Bound)
    }

    pub fn is_unit(&self) -> bool {
        matches!(self.op(), Op::Unit)
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Op::Int(value) = self.op() { Some(*value) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Op::Bool(value) = self.op() { Some(*value) } else { None }
    }

    pub fn as_sites(&self) -> Option<&SiteSet> {
        if let Op::Sites(sites) = self.op() { Some(sites) } else { None }
    }

    pub fn as_ints(&self) -> Option<&[i32]> {
        if let Op::Ints(ints) = self.op() { Some(ints) } else { None }
    }

    pub fn as_var(&self) -> Option<Var> {
        if let Op::Get(var) = self.op() { Some(*var) } else { None }
    }

    /// The same operation on other operands.
    pub fn with_args(&self, args: impl IntoIterator<Item = Expr>) -> Self {
        let args: Operands = args.into_iter().collect();
        let same =
            args.len() == self.args().len() && args.iter().zip(self.args()).all(|(a, b)| Arc::ptr_eq(&a.0, &b.0));
        if same { self.clone() } else { Self::new(self.op().clone(), args) }
    }

    /// The same operation with `change` applied to each operand, in order.
    pub fn map(&self, change: impl FnMut(&Expr) -> Expr) -> Self {
        self.with_args(self.args().iter().map(change))
    }

    /// Applies `change` to every node, the operands first.
    pub fn rewrite(&self, change: &mut impl FnMut(Expr) -> Expr) -> Self {
        let inside = self.map(|arg| arg.rewrite(change));
        change(inside)
    }

    /// Shows every node to `see`, the operands last.
    pub fn visit(&self, see: &mut impl FnMut(&Expr)) {
        see(self);
        self.args().iter().for_each(|arg| arg.visit(see));
    }

    /// Puts `value` wherever `var` is read. The caller makes sure that it means the same there.
    pub fn substitute(&self, var: Var, value: &Expr) -> Self {
        if !self.uses(var) {
            return self.clone();
        }
        if self.as_var() == Some(var) {
            return value.clone();
        }
        let rebound = self.op().binder() == Some(var);
        let last = self.args().len().saturating_sub(1);
        let args = self.args().iter().enumerate();
        self.with_args(
            args.map(|(at, arg)| if rebound && at == last { arg.clone() } else { arg.substitute(var, value) }),
        )
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.hash == other.0.hash && self.parts() == other.parts())
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

fn result_type(op: &Op, args: &[Expr]) -> Type {
    match op {
        Op::Bool(_) | Op::IsNative | Op::Not | Op::And | Op::Or | Op::Contains | Op::Any | Op::Deferred => Type::Bool,
        Op::Binary(binary) if binary.is_comparison() => Type::Bool,
        Op::Int(_) | Op::Binary(_) | Op::Lookup(_) | Op::Random | Op::Roll(_) | Op::Count | Op::Nth => Type::Int,
        Op::Within(_) | Op::Pick | Op::Draw | Op::Drawn(_) => Type::Int,
        Op::Sites(_) | Op::SitesWith(_) | Op::Row(_) | Op::Single | Op::Shift(_) | Op::Filter(_) => Type::Sites,
        Op::Union | Op::Intersect | Op::Without => Type::Sites,
        Op::Ints(_) => Type::Ints,
        Op::Get(var) | Op::Keep(var) => var.ty,
        Op::Load(var) if var.ty == Type::SitesArray => Type::Sites,
        Op::Load(_) => Type::Int,
        Op::Let(_) | Op::Seq | Op::If | Op::Switch | Op::Block(_) | Op::Try => args.last().map_or(Type::Unit, Expr::ty),
        Op::Select => args[1].ty(),
        Op::Call(_, ty) => *ty,
        Op::Intrinsic(intrinsic) => intrinsic.signature().2,
        Op::Unit | Op::Set(_) | Op::Store(_) | Op::Assume(..) | Op::For(_) | Op::Range(_) | Op::Loop => Type::Unit,
        Op::Break(_) | Op::Seldom | Op::Fault(_) | Op::Yield { .. } | Op::Act => Type::Unit,
        Op::Emit(_) | Op::EmitAll { .. } | Op::ClearMoves => Type::Unit,
    }
}

/// What a node reads and what it writes.
fn effects(op: &Op, args: &[Expr]) -> (VarSet, VarSet) {
    let (mut reads, mut writes) = (VarSet::default(), VarSet::default());
    for (at, arg) in args.iter().enumerate().rev() {
        reads.add_all(arg.reads());
        writes.add_all(arg.writes());
        if let Some(bound) = op.binder().filter(|_| at + 1 == args.len()) {
            reads.remove(bound);
            writes.remove(bound);
        }
    }
    match *op {
        Op::Get(var) | Op::Load(var) | Op::SitesWith(var) => reads.insert(var),
        Op::Set(var) | Op::Store(var) | Op::Break(var) | Op::Keep(var) | Op::Assume(var, _) => writes.insert(var),
        Op::Call(..) | Op::Intrinsic(Intrinsic::Seen) => reads.insert(Var::ANY_STATE),
        Op::Random | Op::Roll(_) => writes.insert(Var::CHANCE),
        Op::Emit(_) | Op::EmitAll { .. } | Op::ClearMoves | Op::Draw | Op::Act => writes.insert(Var::MOVES),
        Op::Drawn(_) => reads.insert(Var::MOVES),
        Op::Yield { .. } => writes = [Var::MOVES].into_iter().collect(),
        // A roll made only to look ahead does not tie the code to its place.
        Op::Try => writes = writes.iter().filter(|&var| var.class != Class::State && var != Var::CHANCE).collect(),
        _ => {}
    }
    (reads, writes)
}
