//! If-conversion: plays one of a few short effects without a branch, which a random choice would mispredict.
//!
//! ```text
//! before:  switch effect { 0 { mine = mine | {to} }  1 { mine = mine | {to}; theirs = theirs - {to} } }
//! after:   mine = mine | {to}; theirs = select(effect == 0, theirs, theirs - {to})
//! ```
//!
//! Each variable's new value is worked out for every effect, and the right one is selected. That is sound because the
//! values are speculable: they have no effect, and cannot fail.

use std::collections::BTreeMap;

use ludc_ir::{Class, Expr, Op, Type, Var};

use crate::context::Context;

/// The most nodes of all the new values together. It is about what a mispredicted branch costs.
const MOST_NODES: usize = 110;

/// New values, in terms of the old ones.
type Changes = BTreeMap<Var, Expr>;

/// Code that does what the case with this index does.
pub(super) fn without_branches(cx: &mut Context, index: &Expr, cases: &[Expr]) -> Option<Expr> {
    let (last, others) = cases.split_last().filter(|(_, others)| !others.is_empty() && cx.sites <= 128)?;
    let mut changes = Changes::new();
    run(last, &mut changes)?;
    for (at, case) in others.iter().enumerate().rev() {
        let mut own = Changes::new();
        run(case, &mut own)?;
        changes = either(&index.equals(at), &own, &changes);
    }
    if changes.values().map(Expr::size).sum::<usize>() > MOST_NODES {
        return None;
    }
    let names: Vec<Var> = changes.keys().map(|&var| cx.vars.add_like(var, Class::Bound)).collect();
    let assigned = Expr::seq(changes.keys().zip(&names).map(|(var, &name)| var.set(name)));
    Some(names.iter().zip(changes.values()).rev().fold(assigned, |code, (name, value)| name.bind(value, code)))
}

fn run(code: &Expr, changes: &mut Changes) -> Option<()> {
    match code.parts() {
        (Op::Unit, _) => {}
        (Op::Seq, steps) => steps.iter().try_for_each(|step| run(step, changes))?,
        (&Op::Set(var), [new]) if matches!(var.ty, Type::Bool | Type::Int | Type::Sites) => {
            _ = changes.insert(var, value(new, changes)?)
        }
        (&Op::Let(var), [first, body]) => {
            changes.insert(var, value(first, changes)?);
            run(body, changes)?;
            changes.remove(&var);
        }
        (Op::If, [test, then, otherwise]) => {
            let (test, mut passed) = (value(test, changes)?, changes.clone());
            run(then, &mut passed)?;
            run(otherwise, changes)?;
            *changes = either(&test, &passed, changes);
        }
        _ => return None,
    }
    Some(())
}

fn value(expr: &Expr, changes: &Changes) -> Option<Expr> {
    let is_slow = |part: &Expr| matches!(part.op(), Op::Intrinsic(_) | Op::SitesWith(_) | Op::Let(_) | Op::Block(_));
    if !expr.is_speculable()
        || expr.mentions(&is_slow)
        || matches!(expr.ty(), Type::Ints | Type::Array | Type::SitesArray)
    {
        return None;
    }
    let now = expr.rewrite(&mut |part| part.as_var().and_then(|var| changes.get(&var)).cloned().unwrap_or(part));
    (now.size() <= MOST_NODES).then_some(now)
}

fn either(test: &Expr, passed: &Changes, failed: &Changes) -> Changes {
    let of = |changes: &Changes, var: Var| changes.get(&var).cloned().unwrap_or_else(|| var.get());
    passed.keys().chain(failed.keys()).map(|&var| (var, select(test, &of(passed, var), &of(failed, var)))).collect()
}

/// Selects as far inside as the two values differ.
fn select(test: &Expr, a: &Expr, b: &Expr) -> Expr {
    match (a.parts(), b.parts()) {
        ((Op::Union | Op::Without, [a_first, a_second]), (_, [b_first, b_second]))
            if a.op() == b.op() && a_second == b_second =>
        {
            a.with_args([select(test, a_first, b_first), a_second.clone()])
        }
        _ => test.select(a, b),
    }
}
