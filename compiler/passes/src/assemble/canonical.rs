//! Gives a playout's moves one form, however the rules divide them: equal effects become one, and so do their batches.
//!
//! ```text
//! before:  emit #1(each) for each of dark - taken; emit #2(each) for each of light - taken     #1 and #2 do the same
//! after:   emit #1(each) for each of board - taken
//! ```
//!
//! Two batches are joined only if no site can be in both, so each move is offered as often as before.

use ludc_ir::{Expr, Op, Program, Turn, ranges};

use crate::context::{Context, Snapshot};
use crate::merge_effects::first_equal_effects;
use crate::rename::renumber_effects;

/// Gives each turn's mover, and for each of its effects the one that the generator now emits in its place.
pub(super) fn unify_moves(program: &mut Program, start: &Snapshot) -> Vec<(Option<usize>, Vec<u32>)> {
    let cx = Context::new(&mut program.vars, program.sites, start);
    let unify = |turn: &mut Turn| {
        let places = first_equal_effects(turn);
        turn.moves = joined(&cx, &renumber_effects(&turn.moves, &|effect| places[effect as usize]));
        (turn.mover, places)
    };
    let stand_ins: Vec<_> = program.turns.iter_mut().map(unify).collect();
    // An effect that stands in for another gets that one's arguments too.
    if stand_ins.iter().any(|(_, places)| (0..).zip(places).any(|(effect, &place)| effect != place)) {
        ranges::confirm(program);
    }
    stand_ins
}

fn joined(cx: &Context, moves: &Expr) -> Expr {
    if !moves.writes().contains(ludc_ir::Var::MOVES) {
        return moves.clone();
    }
    let moves = moves.map(|part| joined(cx, part));
    let (Op::Seq, steps) = moves.parts() else { return moves };
    let mut all: Vec<Expr> = Vec::new();
    for step in steps {
        match all.last_mut().and_then(|last| Some((one_batch(cx, last, step)?, last))) {
            Some((both, last)) => *last = both,
            None => all.push(step.clone()),
        }
    }
    Expr::seq(all)
}

fn one_batch(cx: &Context, first: &Expr, second: &Expr) -> Option<Expr> {
    let ((Op::EmitAll { .. }, [a, bases @ ..]), [b, others @ ..]) = (first.parts(), second.args()) else { return None };
    let are_alike = first.op() == second.op() && bases == others && first.args().iter().chain([b]).all(Expr::is_inert);
    let are_apart = || cx.extent(a).intersect(&cx.extent(b)).is_empty();
    (are_alike && are_apart()).then(|| first.with_args([union(a, b)].into_iter().chain(bases.iter().cloned())))
}

/// Takes out what the two have in common.
fn union(a: &Expr, b: &Expr) -> Expr {
    match (a.parts(), b.parts()) {
        ((Op::Without | Op::Intersect, [x, common]), (_, [y, same])) if a.op() == b.op() && common == same => {
            a.with_args([union(x, y), common.clone()])
        }
        ((Op::Intersect, [common, x]), (Op::Intersect, [same, y])) if common == same => common.intersect(union(x, y)),
        _ => a.union(b),
    }
}
