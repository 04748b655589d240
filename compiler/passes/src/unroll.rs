//! Loop unrolling: writes out short loops over constants, such as directions or players, so that each round can be folded.
//!
//! ```text
//! before:  for player in 1..3 { total = total + scores[player] }
//! after:   total = total + scores[1]; total = total + scores[2]
//! ```
//!
//! The rounds keep their order. A loop of a small but varying number of rounds gets a test before each.

use ludc_ir::{Expr, Op, Var};

use crate::context::Context;
use crate::optimiser::Optimiser;
use crate::rename::freshen;
use crate::tidy::tidy_if_changed;

const MOST_ROUNDS: usize = 12;
/// A loop over sites may yet become set algebra.
const MOST_SITES: usize = 3;
/// The most nodes that one loop may grow to.
const MOST_NODES: usize = 1500;

/// The most nodes by which the whole program may grow.
const GROWTH: usize = 12_000;

pub(crate) fn run(optimiser: &mut Optimiser) {
    let mut growth = GROWTH;
    optimiser.each_body(|cx, body, known| {
        let unrolled = unroll(cx, body, &mut growth);
        tidy_if_changed(cx, body, unrolled, known)
    });
}

/// `growth` is what is left of [`GROWTH`].
fn unroll(cx: &mut Context, expr: &Expr, growth: &mut usize) -> Expr {
    if expr.is_quick() {
        return expr.clone();
    }
    let expr = expr.map(|arg| unroll(cx, arg, growth));
    let (&(Op::For(var) | Op::Range(var)), [items @ .., body]) = expr.parts() else { return expr };
    let unrolled = match rounds(items) {
        _ if body.size() > *growth => None,
        Some(rounds) if rounds.len().saturating_mul(body.size()) <= MOST_NODES => {
            let round = |&value: &i64| freshen(cx.vars, &body.substitute(var, &value.into()));
            Some(Expr::seq(rounds.iter().map(round).collect::<Vec<_>>()))
        }
        _ => at_most_a_few(cx, var, items, body),
    };
    unrolled
        .inspect(|unrolled| *growth = growth.saturating_sub(unrolled.size().saturating_sub(expr.size())))
        .unwrap_or(expr)
}

/// A loop that runs a varying but small number of times, such as one along the rays of a pawn.
fn at_most_a_few(cx: &mut Context, var: Var, items: &[Expr], body: &Expr) -> Option<Expr> {
    const FEW: i64 = 4;
    const SMALL: usize = 400;
    let [start, end] = items else { return None };
    let most = match (start.parts(), end.parts()) {
        ((Op::Lookup(starts), index), (Op::Lookup(ends), same)) if index == same => {
            (-1..starts.values.len().max(ends.values.len()) as i64)
                .map(|at| i64::from(ends.get(at)) - i64::from(starts.get(at)))
                .max()?
        }
        _ => cx.bounds(end).high.saturating_sub(cx.bounds(start).low),
    };
    let is_repeatable = |limit: &Expr| limit.is_stable() && limit.is_pure();
    if !(0..=FEW).contains(&most) || most as usize * body.size() > SMALL || !items.iter().all(is_repeatable) {
        return None;
    }
    let round = |at: i64| freshen(cx.vars, &var.bind(start.plus(at), var.get().less(end).then(body)));
    Some(Expr::seq((0..most).map(round).collect::<Vec<_>>()))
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
