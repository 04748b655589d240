//! Expression trees, and what each one reads and writes.
//!
//! A node is immutable and cheap to clone. It knows its type, its free variables and its hash from the moment it is
//! made, so "may I move this?" and "have I seen this?" never walk the tree.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::{Class, Intrinsic, Op, SiteSet, Source, Type, Var, VarSet};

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
    depth: u32,
    /// The rule that it came from, in a program that is to be profiled. Equal nodes may differ in this.
    source: Source,
    /// It only has its source from an operand.
    is_source_guessed: bool,
    /// It holds a loop, a call or a `try`.
    is_slow: bool,
    /// It holds a promise that may rest on the tests before it.
    has_promise: bool,
    /// It holds a hint or a mark, which must stay just where it was put although it writes nothing.
    is_pinned: bool,
}

/// A tree that is no deeper than this fits on any stack.
const SHALLOW: u32 = 24;

/// A list that is written out is a chain of thousands of nodes, which is freed in a loop.
impl Drop for Node {
    fn drop(&mut self) {
        if self.depth <= SHALLOW {
            return;
        }
        let mut pending = std::mem::take(&mut self.args);
        while let Some(Expr(shared)) = pending.pop() {
            if let Some(mut node) = Arc::into_inner(shared) {
                pending.append(&mut node.args);
            }
        }
    }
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
        // A rewrite builds on the parts of the code that it replaces, so a new node is of the same rule as they.
        let telling = match op {
            Op::Seq | Op::Loop(_) | Op::Block(_) => &[],
            Op::If | Op::Switch | Op::Let(_) => &args[..1],
            _ => &args[..],
        };
        let source = telling.iter().find_map(Expr::source).unwrap_or_default();
        Self::with_source(op, args, source, true)
    }

    fn with_source(op: Op, args: Operands, source: Source, is_source_guessed: bool) -> Self {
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
            depth: 1 + args.iter().map(|arg| arg.0.depth).max().unwrap_or(0),
            source,
            is_source_guessed,
            is_slow: op.is_loop() || matches!(op, Op::Call(..) | Op::Try) || args.iter().any(|arg| arg.0.is_slow),
            has_promise: matches!(op, Op::Within(_) | Op::Pick) || args.iter().any(|arg| arg.0.has_promise),
            is_pinned: matches!(op, Op::Seldom | Op::Spend(..) | Op::NewMove | Op::Intrinsic(Intrinsic::Remember))
                || args.iter().any(|arg| arg.0.is_pinned),
            op,
            args,
        }))
    }

    #[inline]
    pub fn op(&self) -> &Op {
        &self.0.op
    }

    #[inline]
    pub fn args(&self) -> &[Expr] {
        &self.0.args
    }

    /// The operation and its operands, to match on.
    #[inline]
    pub fn parts(&self) -> (&Op, &[Expr]) {
        (self.op(), self.args())
    }

    #[inline]
    pub fn ty(&self) -> Type {
        self.0.ty
    }

    /// The variables from outside that it may read.
    #[inline]
    pub fn reads(&self) -> &VarSet {
        &self.0.reads
    }

    /// The variables from outside that it may write, and the labels that it may break to.
    #[inline]
    pub fn writes(&self) -> &VarSet {
        &self.0.writes
    }

    #[inline]
    pub fn uses(&self, var: Var) -> bool {
        self.reads().contains(var)
    }

    /// Whether it has no effect: it writes nothing, and cannot fault.
    #[inline]
    pub fn is_pure(&self) -> bool {
        self.writes().is_empty()
    }

    /// Whether it has no effect but, perhaps, a fault. If play goes on after it, nothing has changed.
    pub fn is_read_only(&self) -> bool {
        self.writes().iter().all(|var| var == Var::FAULT)
    }

    pub fn may_fault(&self) -> bool {
        self.writes().contains(Var::FAULT)
    }

    /// Whether it is [inert](Self::is_inert), and holds no loop, call or `try`.
    #[inline]
    pub fn is_quick(&self) -> bool {
        self.is_inert() && !self.0.is_slow
    }

    /// Whether it can be evaluated where the author did not ask for it, such as before the test that guards it.
    pub fn is_speculable(&self) -> bool {
        self.is_quick() && !self.0.has_promise
    }

    /// Whether leaving it out changes nothing but the value.
    #[inline]
    pub fn is_inert(&self) -> bool {
        self.is_pure() && !self.0.is_pinned
    }

    /// Whether it has the same value wherever its variables are in scope.
    pub fn is_stable(&self) -> bool {
        self.is_read_only() && self.reads().iter().all(|var| var.class == Class::Bound)
    }

    /// The number of nodes, a shared one counted each time.
    pub fn size(&self) -> usize {
        self.0.size as usize
    }

    /// The number of nodes on the longest path to a leaf.
    pub fn depth(&self) -> usize {
        self.0.depth as usize
    }

    /// Runs `work`, which may recurse over this tree, with enough stack for that.
    #[inline]
    pub fn with_stack_for<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.0.depth <= SHALLOW { work() } else { crate::stack::with_stack_for_levels(self.depth(), work) }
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
        // Nearly every rewrite recurses from inside this iterator.
        let args: Operands = self.with_stack_for(|| args.into_iter().collect());
        let same =
            args.len() == self.args().len() && args.iter().zip(self.args()).all(|(a, b)| Arc::ptr_eq(&a.0, &b.0));
        if same { self.clone() } else { self.with_parts(self.op().clone(), args) }
    }

    /// Another operation in this one's place, which keeps its source.
    pub fn with_parts(&self, op: Op, args: impl IntoIterator<Item = Expr>) -> Self {
        let args: Operands = args.into_iter().collect();
        match crate::simplify::simplify(&op, &args) {
            Some(folded) => folded.in_place_of(self),
            None if self.source().is_none() => Self::verbatim(op, args),
            None => Self::with_source(op, args, self.0.source, self.0.is_source_guessed),
        }
    }

    /// The rule that it came from, if that was recorded.
    pub fn source(&self) -> Option<Source> {
        Some(self.0.source).filter(|&source| source != Source::default())
    }

    /// The same code, with `source` for each part that has none of its own.
    pub fn attributed_to(&self, source: Source) -> Self {
        if self.is_constant() || !self.0.is_source_guessed && self.source().is_some() {
            return self.clone();
        }
        let args = self.with_stack_for(|| self.args().iter().map(|arg| arg.attributed_to(source)).collect());
        Self::with_source(self.op().clone(), args, source, false)
    }

    /// The same code, with the source of the code that it replaces.
    pub fn in_place_of(self, old: &Expr) -> Self {
        match old.source().filter(|_| !old.0.is_source_guessed) {
            Some(source) => self.attributed_to(source),
            None => self,
        }
    }

    /// The same operation with `change` applied to each operand, in order.
    pub fn map(&self, change: impl FnMut(&Expr) -> Expr) -> Self {
        self.with_args(self.args().iter().map(change))
    }

    /// Applies `change` to every node, the operands first.
    pub fn rewrite(&self, change: &mut impl FnMut(Expr) -> Expr) -> Self {
        let inside = self.map(|arg| arg.rewrite(change));
        change(inside).in_place_of(self)
    }

    /// Shows every node to `see`, the operands last.
    pub fn visit(&self, see: &mut impl FnMut(&Expr)) {
        see(self);
        self.with_stack_for(|| self.args().iter().for_each(|arg| arg.visit(see)));
    }

    /// Whether any node passes the test.
    pub fn mentions(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        test(self) || self.with_stack_for(|| self.args().iter().any(|arg| arg.mentions(test)))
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
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.hash == other.0.hash && self.with_stack_for(|| self.parts() == other.parts()))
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
        Op::SitesAbove(_) | Op::Union | Op::Intersect | Op::Without => Type::Sites,
        Op::Ints(_) => Type::Ints,
        Op::Get(var) | Op::Keep(var) => var.ty,
        Op::Load(var) if var.ty == Type::SitesArray => Type::Sites,
        Op::Load(_) => Type::Int,
        Op::Let(_) | Op::Seq | Op::If | Op::Switch | Op::Block(_) | Op::Try => args.last().map_or(Type::Unit, Expr::ty),
        Op::Select => args[1].ty(),
        Op::Interpreted => args[0].ty(),
        Op::Call(callee) => callee.result,
        Op::Intrinsic(intrinsic) => intrinsic.signature().2,
        Op::Unit | Op::Set(_) | Op::Store(_) | Op::Assume(..) | Op::For(_) | Op::Range(_) | Op::Loop(_) => Type::Unit,
        Op::Break(_) | Op::Seldom | Op::Fault(_) | Op::Yield { .. } | Op::Act => Type::Unit,
        Op::Emit(_) | Op::EmitAll { .. } | Op::ClearMoves | Op::Spend(..) | Op::NewMove => Type::Unit,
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
        Op::Get(var) | Op::Load(var) | Op::SitesWith(var) | Op::SitesAbove(var) => reads.insert(var),
        Op::Set(var) | Op::Store(var) | Op::Break(var) | Op::Keep(var) | Op::Assume(var, _) => writes.insert(var),
        Op::Call(callee) => {
            reads.insert(Var::ANY_STATE);
            if callee.may_fault {
                writes.insert(Var::FAULT);
            }
        }
        Op::Intrinsic(Intrinsic::Seen) => reads.insert(Var::ANY_STATE),
        Op::Fault(_) | Op::Intrinsic(Intrinsic::Append(_)) => writes.insert(Var::FAULT),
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
