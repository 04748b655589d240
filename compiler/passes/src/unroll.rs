//! Writes out short loops over constants, such as those over directions or players, so that each round can be folded.

use ludc_ir::{Expr, Op};

use crate::context::Context;
use crate::rename::freshen;

const MOST_ROUNDS: usize = 12;
/// A loop over sites may yet become set algebra.
const MOST_SITES: usize = 3;
/// The most nodes that one loop may grow to.
const MOST_NODES: usize = 1500;

pub(crate) fn unroll(cx: &mut Context, expr: &Expr) -> Expr {
    if expr.is_speculable() {
        return expr.clone();
    }
    let expr = expr.map(|arg| unroll(cx, arg));
    let (&(Op::For(var) | Op::Range(var)), [items @ .., body]) = expr.parts() else { return expr };
    match rounds(items) {
        Some(rounds) if rounds.len().saturating_mul(body.size()) <= MOST_NODES => {
            let round = |&value: &i64| freshen(cx.vars, &body.substitute(var, &value.into()));
            Expr::seq(rounds.iter().map(round).collect::<Vec<_>>())
        }
        _ => expr,
    }
}

fn rounds(items: &[Expr]) -> Option<Vec<i64>> {
    let rounds: Vec<i64> = match items {
        [start, end] => (start.as_int()?..end.as_int()?).take(MOST_ROUNDS + 1).collect(),
        [items] => match items.op() {
            Op::Ints(items) => items.iter().take(MOST_ROUNDS + 1).map(|&item| item.into()).collect(),
            Op::Sites(sites) if sites.len() <= MOST_SITES => sites.iter().map(|site| site as i64).collect(),
            _ => return None,
        },
        _ => return None,
    };
    (rounds.len() <= MOST_ROUNDS).then_some(rounds)
}
