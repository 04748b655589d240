//! Replaces each `try` with plain code.
//!
//! The body works on copies of the variables that it writes, so nothing has to be undone. Only a function that it
//! calls needs the position itself changed; the old values are then put back on every way out.

use ludc_ir::{Class, Expr, Op, Type, Var, Vars};
use rustc_hash::FxHashMap;

use crate::rename;

pub(crate) fn without_tries(vars: &mut Vars, expr: &Expr) -> Expr {
    if expr.is_speculable() {
        return expr.clone();
    }
    if *expr.op() != Op::Try {
        return expr.map(|arg| without_tries(vars, arg));
    }
    let body = without_tries(vars, &expr.args()[0]);
    let written = body.writes().iter().filter(|var| var.class == Class::State);
    let copies: Vec<(Var, Var)> = written.map(|var| (var, vars.add_like(var, Class::Local))).collect();
    let body = if body.uses(Var::ANY_STATE) {
        let restore = Expr::seq(copies.iter().map(|&(var, copy)| var.set(copy)));
        let leaving = before_breaks(vars, &body, &body, &restore);
        followed_by(vars, &leaving, &restore, |value| value)
    } else {
        rename::replace(&body, &copies.iter().copied().collect::<FxHashMap<_, _>>())
    };
    copies.iter().fold(body, |body, &(var, copy)| copy.bind(var, body))
}

/// Runs `restore` before each break in `expr` that leaves `whole`.
fn before_breaks(vars: &mut Vars, whole: &Expr, expr: &Expr, restore: &Expr) -> Expr {
    if !expr.writes().iter().any(|var| var.class == Class::Marker && whole.writes().contains(var)) {
        return expr.clone();
    }
    match *expr.op() {
        Op::Break(label) if whole.writes().contains(label) => {
            let value = before_breaks(vars, whole, &expr.args()[0], restore);
            followed_by(vars, &value, restore, |value| label.break_with(value))
        }
        _ => expr.map(|arg| before_breaks(vars, whole, arg, restore)),
    }
}

/// Works out `value`, runs `statement`, and then hands the value to `finish`.
fn followed_by(vars: &mut Vars, value: &Expr, statement: &Expr, finish: impl FnOnce(Expr) -> Expr) -> Expr {
    if value.ty() == Type::Unit {
        return Expr::seq([value.clone(), statement.clone(), finish(Expr::unit())]);
    }
    let result = vars.add("result", value.ty(), Class::Bound);
    result.bind(value, Expr::seq([statement.clone(), finish(result.get())]))
}
