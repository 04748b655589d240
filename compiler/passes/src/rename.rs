//! Gives variables other names: fresh ones, so that copies of code cannot clash, or standard ones, so that they compare
//! equal.

use ludc_ir::{Class, Expr, Op, Type, Var, Vars};
use rustc_hash::FxHashMap;

/// The same code with a new variable for each one that it binds, so that a copy can never be confused with the original.
pub(crate) fn freshen(vars: &mut Vars, expr: &Expr) -> Expr {
    fn walk(vars: &mut Vars, names: &mut FxHashMap<Var, Var>, expr: &Expr) -> Expr {
        let (op, args) = expr.parts();
        let Some((old, (body, before))) = op.binder().zip(args.split_last()) else {
            let args: Vec<_> = args.iter().map(|arg| walk(vars, names, arg)).collect();
            return match op.var().and_then(|var| names.get(&var)) {
                Some(&new) => expr.with_parts(op.with_var(|_| new), args),
                None => expr.with_args(args),
            };
        };
        let mut args: Vec<_> = before.iter().map(|arg| walk(vars, names, arg)).collect();
        let new = vars.add_like(old, old.class);
        let hidden = names.insert(old, new);
        args.push(walk(vars, names, body));
        names.remove(&old);
        names.extend(hidden.map(|hidden| (old, hidden)));
        expr.with_parts(op.with_var(|_| new), args)
    }
    walk(vars, &mut FxHashMap::default(), expr)
}

/// The same code with each free variable in `names` replaced. None of them may be bound inside it.
pub(crate) fn replace(expr: &Expr, names: &FxHashMap<Var, Var>) -> Expr {
    if !expr.reads().iter().chain(expr.writes().iter()).any(|var| names.contains_key(&var)) {
        // A `try` hides its writes, but they mean nothing unless it reads them.
        return expr.clone();
    }
    let args = expr.args().iter().map(|arg| replace(arg, names));
    expr.with_parts(expr.op().with_var(|var| names.get(&var).copied().unwrap_or(var)), args)
}

/// The generator with each move's effect replaced.
pub(crate) fn renumber_effects(moves: &Expr, place: &dyn Fn(u32) -> u32) -> Expr {
    let op = match *moves.op() {
        _ if !moves.writes().contains(Var::MOVES) => return moves.clone(),
        Op::Emit(effect) => Op::Emit(place(effect)),
        Op::EmitAll { effect, moving } => Op::EmitAll { effect: place(effect), moving },
        _ => return moves.map(|part| renumber_effects(part, place)),
    };
    moves.with_parts(op, moves.args().iter().cloned())
}

/// Code in a form that is equal for any that differs only in the names of its own variables.
#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct Standard(Vec<Token>);

/// One node, whose operands follow it.
#[derive(PartialEq, Eq, Hash)]
struct Token {
    op: Op,
    operands: u32,
    /// In place of its own variable: when that was first seen, and its kind.
    name: Option<(u32, Type, Class)>,
}

impl Standard {
    /// Names the variables by the order in which they are `seen`. A local array has a size too, so code with one has no
    /// such form.
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a Expr>, seen: &mut Vec<Var>) -> Option<Self> {
        let mut form = Self::default();
        parts.into_iter().try_for_each(|part| form.add(part, seen))?;
        Some(form)
    }

    fn add(&mut self, expr: &Expr, seen: &mut Vec<Var>) -> Option<()> {
        let named = expr.op().var().filter(|var| !matches!(var.class, Class::State | Class::Port));
        if named.is_some_and(|var| matches!(var.ty, Type::Array | Type::SitesArray)) {
            return None;
        }
        let name = named.map(|var| {
            let at = seen.iter().rposition(|&known| known == var).unwrap_or(seen.len());
            seen.extend((at == seen.len()).then_some(var));
            (at as u32, var.ty, var.class)
        });
        let op = expr.op().with_var(|var| if name.is_some() { Var::ANY_STATE } else { var });
        self.0.push(Token { op, operands: expr.args().len() as u32, name });
        expr.with_stack_for(|| expr.args().iter().try_for_each(|arg| self.add(arg, seen)))
    }
}
