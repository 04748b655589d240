//! Gives variables other names.

use ludc_ir::{Expr, Var, Vars};
use rustc_hash::FxHashMap;

/// The same code with a new variable for each one that it binds, so that a copy can never capture the original's.
pub(crate) fn freshen(vars: &mut Vars, expr: &Expr) -> Expr {
    fn walk(vars: &mut Vars, names: &mut FxHashMap<Var, Var>, expr: &Expr) -> Expr {
        let (op, args) = expr.parts();
        let Some((old, (body, before))) = op.binder().zip(args.split_last()) else {
            let args: Vec<_> = args.iter().map(|arg| walk(vars, names, arg)).collect();
            return match op.var().and_then(|var| names.get(&var)) {
                Some(&new) => Expr::new(op.with_var(|_| new), args),
                None => expr.with_args(args),
            };
        };
        let mut args: Vec<_> = before.iter().map(|arg| walk(vars, names, arg)).collect();
        let new = vars.add_like(old, old.class);
        let hidden = names.insert(old, new);
        args.push(walk(vars, names, body));
        names.remove(&old);
        names.extend(hidden.map(|hidden| (old, hidden)));
        Expr::new(op.with_var(|_| new), args)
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
    Expr::new(expr.op().with_var(|var| names.get(&var).copied().unwrap_or(var)), args)
}
