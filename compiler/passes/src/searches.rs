//! Turns a loop that looks for something, and breaks out when it finds it, into a test that `lift` can work on.
//!
//! ```text
//! before:  'found { for site in pawns { if goal has site { break 'found true } }; false }
//! after:   any(filter site in pawns { goal has site })
//! ```
//!
//! The loop may do nothing else, and its tests may have no effect. So it does not matter which site is found first, nor
//! that the filter tests the others too.

use ludc_ir::{Expr, Op, Type, Var};

use crate::context::{Context, steps};
use crate::rename::replace;
use crate::shortcuts::shortcut;

pub(crate) fn searches(cx: &mut Context, expr: &Expr) -> Expr {
    let expr = expr.map(|arg| searches(cx, arg));
    match expr.parts() {
        (&Op::Block(label), [body]) => label.block(tail(cx, label, steps(body))),
        (Op::For(_) | Op::Seq | Op::Let(_), _) => {
            only_deed(&expr).and_then(|deed| Some(reaches(&expr, deed)?.then(deed))).unwrap_or(expr)
        }
        _ => shortcut(cx, &expr).unwrap_or(expr),
    }
}

/// The first break, or assignment of a constant, in a statement that changes only that.
fn only_deed(statement: &Expr) -> Option<&Expr> {
    let mut writes = statement.writes().iter();
    let target = writes
        .next()
        .filter(|&var| writes.next().is_none() && statement.ty() == Type::Unit && !statement.reads().depends_on(var))?;
    let mut deed = statement;
    while deed.op().var() != Some(target) {
        deed = deed.args().iter().find(|arg| arg.writes().contains(target))?;
    }
    matches!(deed.parts(), (Op::Break(_) | Op::Set(_), [value]) if value.is_constant()).then_some(deed)
}

/// Whether the statement comes to `deed`, if it does nothing else.
fn reaches(statement: &Expr, deed: &Expr) -> Option<Expr> {
    Some(match statement.parts() {
        _ if statement == deed => true.into(),
        (Op::Unit, _) => false.into(),
        (Op::Seq, steps) => Expr::any_of(steps.iter().map(|step| reaches(step, deed)).collect::<Option<Vec<_>>>()?),
        (Op::If, [test, a, b]) if test.is_pure() => test.choose(reaches(a, deed)?, reaches(b, deed)?),
        (&Op::Let(var), [value, body]) if value.is_pure() => var.bind(value, reaches(body, deed)?),
        (&Op::For(var), [sites, body]) if sites.ty() == Type::Sites && sites.is_pure() => {
            var.filter(sites, reaches(body, deed)?).any()
        }
        _ => return None,
    })
}

/// The steps that end a block, with each break that is the last thing on its path replaced by its value.
fn tail(cx: &mut Context, label: Var, all: &[Expr]) -> Expr {
    const LONGEST: usize = 64;
    let plain = || Expr::seq(all.iter().cloned());
    let Some(at) = all.iter().position(|step| step.writes().contains(label)).filter(|_| all.len() <= LONGEST) else {
        return plain();
    };
    let (step, rest) = (&all[at], &all[at + 1..]);
    let then_rest = |first: &Expr, cx: &mut Context| {
        let rest = if leaves(first, label) { &[] } else { rest };
        tail(cx, label, &[steps(first), rest].concat())
    };
    let ending = match step.parts() {
        (op, [value]) if *op == Op::Break(label) => value.clone(),
        (Op::If, [test, a, b]) if rest.is_empty() || leaves(a, label) || leaves(b, label) => {
            test.choose(then_rest(a, cx), then_rest(b, cx))
        }
        (&Op::Let(var), [value, body]) => {
            let own = cx.vars.add_like(var, var.class);
            own.bind(value, then_rest(&replace(body, &[(var, own)].into_iter().collect()), cx))
        }
        _ if rest.is_empty() => return plain(),
        _ => Expr::seq([step.clone(), tail(cx, label, rest)]),
    };
    Expr::seq(all[..at].iter().cloned().chain([ending]))
}

/// Whether every path through the statement ends in a break to the label, in a way that [`tail`] can follow.
fn leaves(statement: &Expr, label: Var) -> bool {
    match statement.parts() {
        (op, _) if *op == Op::Break(label) => true,
        (Op::Seq | Op::Let(_), [.., last]) => leaves(last, label),
        (Op::If, [_, a, b]) => leaves(a, label) && leaves(b, label),
        _ => false,
    }
}
