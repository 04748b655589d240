//! Code sinking: moves each `let` down to where it is needed. A value that is used once takes the place of its name.
//!
//! ```text
//! before:  let size = count(group); if is_full { score = size }
//! after:   if is_full { score = count(group) }
//! ```
//!
//! Only a value with no effect moves. It never passes a write to what it reads, and never goes into a loop.

use ludc_ir::{Class, Expr, Op, Type, Var};

use crate::context::{Context, is_array};
use crate::rename;

pub(crate) fn sink(cx: &mut Context, expr: &Expr) -> Expr {
    let expr = expr.map(|arg| sink(cx, arg));
    match expr.parts() {
        (&Op::Let(var), [value, body]) if !body.writes().contains(var) => {
            if value.as_var().is_some_and(|source| !body.writes().contains(source)) {
                return rename::replace(body, &value.as_var().map(|source| (var, source)).into_iter().collect());
            }
            let (var, body) = unchanging(cx, var, body);
            if value.is_pure() { lower(var, value, &body) } else { first_use(var, value, &body) }
        }
        (Op::If, [test, then, otherwise]) => as_assignment(test, then, otherwise).unwrap_or(expr),
        _ => expr,
    }
}

/// Marks a variable that is no longer assigned as such.
fn unchanging(cx: &mut Context, var: Var, body: &Expr) -> (Var, Expr) {
    if var.class == Class::Bound {
        return (var, body.clone());
    }
    let bound = cx.vars.add_like(var, Class::Bound);
    (bound, rename::replace(body, &[(var, bound)].into_iter().collect()))
}

fn lower(var: Var, value: &Expr, body: &Expr) -> Expr {
    let (op, args) = body.parts();
    let keeps_value = |earlier: &[Expr]| earlier.iter().all(|arg| !value.reads().depends_on_any(arg.writes()));
    let uses = |arg: &Expr| arg.uses(var);
    let (Some(first), Some(last)) = (args.iter().position(uses), args.iter().rposition(uses)) else {
        return var.bind(value, body);
    };
    let is_repeated = op.is_loop() && last + 1 == args.len();
    let earlier = if matches!(op, Op::If | Op::Switch) { first.min(1) } else { first };
    let moved = if op.var() == Some(var) || is_repeated || is_array(var) || !keeps_value(&args[..earlier]) {
        return var.bind(value, body);
    } else if first == last {
        lower(var, value, &args[first])
    } else if *op == Op::Seq {
        var.bind(value, Expr::seq(args[first..=last].iter().cloned()))
    } else {
        return var.bind(value, body);
    };
    body.with_parts(op.clone(), args[..first].iter().cloned().chain([moved]).chain(args[last + 1..].iter().cloned()))
}

/// A value with effects can only go to an assignment that comes straight after it.
fn first_use(var: Var, value: &Expr, body: &Expr) -> Expr {
    match body.parts() {
        (&Op::Set(target), [only]) if only.as_var() == Some(var) => target.set(value),
        _ => var.bind(value, body),
    }
}

/// `if test { local = a } else { local = b }` is `local = if test { a } else { b }`, which can then be given a name.
fn as_assignment(test: &Expr, then: &Expr, otherwise: &Expr) -> Option<Expr> {
    let (&Op::Set(var), [first]) = then.parts() else { return None };
    let (op, [second]) = otherwise.parts() else { return None };
    let is_plain = var.class == Class::Local && matches!(var.ty, Type::Bool | Type::Int | Type::Sites);
    (is_plain && *op == Op::Set(var)).then(|| var.set(test.choose(first, second)))
}
