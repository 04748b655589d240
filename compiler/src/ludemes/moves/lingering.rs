//! A slip of Ludii's: `(level)` keeps its last value after `(forEach Level …)`, until `(forEach Piece)` goes on to the
//! next piece. So with two dice, a capture that the first could make changes which piece of a stack the second moves.
//!
//! In a game that names a release of Ludii, such a piece's `(level)` is a variable, which those loops set.

use ludc_ir::{Expr, Op};

use super::prelude::*;
use crate::code::yields;

/// The moves of one piece of a stack. `(from)` and `(level)` are set.
pub(super) fn piece_moves(cx: &Lowering, rule: &Lazy<Moves>) -> Moves {
    if !cx.features.copies_slips() || !rule.any(|call| call.is("forEach Level") && call.returns() == "Moves") {
        return cx.lower(rule);
    }
    cx.code.local("level", cx.scope.get(Register::Level), |level| {
        let moves = cx.scoped(|cx| {
            cx.scope.lingering_level = Some(level);
            cx.lower(rule)
        });
        amend(&moves, &mut |offer| {
            // Ludii works out a move's side effects as it lists the move, so their loops set the level then.
            let sets_level = offer.actions.ir().writes().contains(level.var());
            let listed = maybe(sets_level.then(|| Statement::from_ir(without_actions(offer.actions.ir()))));
            let stored = cx.code.bind("level", level.get(), |now| {
                let fixed = |code: &Statement| Statement::from_ir(with_level_fixed(code.ir(), level, now));
                Offer { actions: fixed(&offer.actions), then: fixed(&offer.then), ..offer }.done()
            });
            seq([stored, listed.into()])
        })
    })
}

/// The moves of one round of `(forEach Level …)`.
pub(super) fn level_moves(cx: &Lowering, level: &Int, moves: &Lazy<Moves>) -> Moves {
    let moves = cx.given(&[(Register::Level, level)], moves);
    match cx.scope.lingering_level {
        Some(lingering) => seq([lingering.set(level).into(), moves]),
        None => moves,
    }
}

fn without_actions(marked: &Expr) -> Expr {
    match marked.op() {
        Op::Act => Expr::unit(),
        _ if yields(marked) => marked.map(without_actions),
        _ => marked.clone(),
    }
}

/// A move that is stored can carry the level's value, but cannot change it.
fn with_level_fixed(code: &Expr, level: Variable<Int>, value: &Int) -> Expr {
    let unset = code.rewrite(&mut |step| if *step.op() == Op::Set(level.var()) { Expr::unit() } else { step });
    unset.substitute(level.var(), value.ir())
}

/// Gives `body` the level that a step or a slide starts from, which is read once, before any loop can change it.
pub(super) fn read_once(cx: &Lowering, level: Option<Int>, body: impl FnOnce(Option<Int>) -> Moves) -> Moves {
    match level {
        Some(level) if cx.scope.lingering_level.is_some() => {
            cx.code.bind("level", level, |level| body(Some(level.clone())))
        }
        level => body(level),
    }
}
