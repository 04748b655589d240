//! Tells whether the rounds of a loop can run in any order, and so all at once.

use ludc_ir::{Binary, Class, Expr, Op, Type, Var};

/// An assignment that joins something to a variable, or to one set of an array.
pub(super) struct Update<'a> {
    /// What it reads.
    pub old: &'a Expr,
    pub op: &'a Op,
    pub operand: &'a Expr,
}

impl<'a> Update<'a> {
    pub fn of(statement: &'a Expr) -> Option<Self> {
        let (var, place, value) = match statement.parts() {
            (&Op::Set(var), [value]) => (var, var.get(), value),
            (&Op::Store(var), [index, value]) if index.is_constant() => (var, var.load(index), value),
            _ => return None,
        };
        let commutes = matches!(value.op(), Op::Union | Op::Binary(Binary::Add));
        let (old, operand) = match value.parts() {
            (Op::Union | Op::Without | Op::Binary(Binary::Add), [old, operand]) if *old == place => (old, operand),
            (_, [operand, old]) if commutes && *old == place => (old, operand),
            _ => return None,
        };
        (operand.is_pure() && !operand.reads().depends_on(var)).then_some(Self { old, op: value.op(), operand })
    }

    /// The same statement with another operand.
    pub fn with(&self, statement: &Expr, operand: Expr) -> Expr {
        let (_, index) = statement.args().split_last().expect("an assignment has a value");
        statement.with_args(index.iter().cloned().chain([Expr::new(self.op.clone(), [self.old.clone(), operand])]))
    }
}

pub(crate) fn is_independent(body: &Expr, site: Var) -> bool {
    body.writes().iter().all(|var| match var.class {
        Class::Marker => var == Var::MOVES,
        _ => only_gathers(body, var, &mut None) || stays_on_site(body, var, site),
    })
}

fn touches(expr: &Expr, var: Var) -> bool {
    expr.reads().depends_on(var) || expr.writes().contains(var)
}

/// Whether the variable is only ever changed in one way, `way`, and is not looked at.
fn only_gathers(expr: &Expr, var: Var, way: &mut Option<Op>) -> bool {
    if !touches(expr, var) {
        return true;
    }
    let this_way = match expr.parts() {
        (&Op::Set(target), [value]) if target == var && value.is_constant() => value.op(),
        (op, _) if op.var() == Some(var) => match Update::of(expr) {
            Some(update) => update.op,
            None => return false,
        },
        (Op::Call(..) | Op::Intrinsic(ludc_ir::Intrinsic::Seen), _) => return false,
        (_, args) => return args.iter().all(|arg| only_gathers(arg, var, way)),
    };
    way.get_or_insert_with(|| this_way.clone()) == this_way
}

/// Whether each round reads and changes only its own site of the variable.
pub(crate) fn stays_on_site(expr: &Expr, var: Var, site: Var) -> bool {
    fn is_algebra(sites: &Expr, var: Var) -> bool {
        match sites.parts() {
            _ if !touches(sites, var) => true,
            (Op::Union | Op::Intersect | Op::Without, args) => args.iter().all(|arg| is_algebra(arg, var)),
            (Op::Get(_) | Op::Load(_), args) => args.iter().all(Expr::is_constant),
            _ => false,
        }
    }
    let is_site = |expr: &Expr| expr.as_var() == Some(site);
    match expr.parts() {
        _ if !touches(expr, var) => true,
        (Op::Contains, [sites, member]) if is_site(member) && is_algebra(sites, var) => true,
        (&(Op::Load(array) | Op::Store(array)), [index, value @ ..]) if array == var && var.ty == Type::Array => {
            is_site(index) && value.iter().all(|value| stays_on_site(value, var, site))
        }
        (op, _) if op.var() == Some(var) => {
            Update::of(expr).is_some_and(|update| *update.operand == site.get().single())
        }
        (Op::Call(..) | Op::Intrinsic(ludc_ir::Intrinsic::Seen), _) => false,
        (_, args) => args.iter().all(|arg| stays_on_site(arg, var, site)),
    }
}
