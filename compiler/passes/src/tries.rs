//! Replaces each `try` with plain code that works on copies.
//!
//! ```text
//! before:  try { board = board | {to}; is_safe(board) }
//! after:   var copy = board; copy = copy | {to}; is_safe(copy)
//! ```
//!
//! The position is never changed, so nothing has to be undone. But a function reads the position itself. So if the body
//! calls one, the variables that it reads are changed in place, and their old values are put back on every way out.

use ludc_ir::{Class, Expr, Op, Type, Var, VarSet, Vars};

use crate::rename;

/// `called` is what the functions may read, if that is known.
pub(crate) fn without_tries(vars: &mut Vars, expr: &Expr, called: Option<&dyn Fn(&Expr) -> VarSet>) -> Expr {
    if expr.is_quick() {
        return expr.clone();
    }
    if *expr.op() != Op::Try {
        return expr.map(|arg| without_tries(vars, arg, called));
    }
    let body = without_tries(vars, &expr.args()[0], called);
    let calls = body.uses(Var::ANY_STATE) && body.mentions(&|expr| matches!(expr.op(), Op::Call(..)));
    let seen = called.filter(|_| calls).map(|called| called(&body));
    let written = body.writes().iter().filter(|var| var.class == Class::State);
    let copies: Vec<(Var, Var)> = written.map(|var| (var, vars.add_like(var, Class::Local))).collect();
    let is_seen = |&(var, _): &(Var, Var)| calls && seen.as_ref().is_none_or(|seen| seen.contains(var));
    let (saved, shadowed): (Vec<_>, Vec<_>) = copies.iter().copied().partition(is_seen);
    let mut body = rename::replace(&body, &shadowed.into_iter().collect());
    if !saved.is_empty() {
        let restore = Expr::seq(saved.iter().map(|&(var, copy)| var.set(copy)));
        body = with_restore(vars, &body, &restore);
    }
    copies.iter().fold(body, |body, &(var, copy)| copy.bind(var, body))
}

/// The code, with `restore` run on every way out of it.
pub(crate) fn with_restore(vars: &mut Vars, body: &Expr, restore: &Expr) -> Expr {
    let leaving = before_breaks(vars, body, body, restore);
    followed_by(vars, &leaving, restore, |value| value)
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
