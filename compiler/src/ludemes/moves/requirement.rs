//! Rules that keep only some of the moves.

use super::prelude::*;
use crate::equipment::Track;
use crate::lower::{Routine, effects, functions, history, legal, turn};

/// Keeps the moves that lead to the longest turn, as the majority rule of draughts does.
#[ludeme("max Moves", uses(counts_captures if call.has("with_value")))]
fn longest_turn(
    cx: &Lowering,
    /// Measures a turn by the values of the pieces that it takes.
    #[named]
    with_value: Option<bool>,
    moves: Lazy<Moves>,
    then: Option<Lazy<Then>>,
) -> Moves {
    drop_then(cx, &then);
    let purpose = cx.scope.purpose;
    let by_value = with_value.unwrap_or(false);
    // Among stacks, Ludii chooses each move of a chain by other values than those that it then adds up.
    let is_own_measure = !(by_value && cx.features.stacks && cx.features.style != crate::position::Style::Sets);
    if (purpose.measuring_chain && is_own_measure) || (!purpose.effects && !purpose.testing_threats && !lists_sites(cx))
    {
        return cx.lower(&moves);
    }
    best_moves(cx, &moves, |offer| turn_length(cx, offer, by_value, cx.state.captured_level_value))
}

/// How long the mover can make a turn that starts with this move. By value, `value` is what the move itself adds.
fn turn_length(cx: &Lowering, offer: &Offer, by_value: bool, value: Variable<Int>) -> Int {
    let (mover, state) = (cx.scope.mover, cx.state);
    let purpose = Purpose {
        effects: true,
        measuring_chain: true,
        testing_stalemate: cx.scope.purpose.testing_stalemate,
        ..Purpose::default()
    };
    let rest = functions::call(cx, Routine::RestOfTurn { player: mover, purpose, by_value }, [], |cx, []| {
        cx.scope.enter_turn(mover, purpose);
        let moves = legal::legal_moves(cx);
        let moves = cx.code.unnested(&moves);
        let longest =
            highest(cx, &moves, i32::from(!by_value), |offer| turn_length(cx, offer, by_value, state.captured_value));
        turn::finish(cx).giving(cx.standings.goes_on().choose(longest, 0)).tried()
    });
    let own = if by_value { value.get() } else { 1.into() };
    let goes_on = Bool::from(cx.features.changes_next).and(state.next.get().equals(mover));
    seq([legal::store_turn(cx), turn::played(cx, offer, false)]).giving(own.plus(goes_on.choose(rest, 0))).tried()
}

/// Keeps the moves that take the most pieces.
#[ludeme("max Captures", uses(counts_captures))]
fn most_captures(
    cx: &Lowering,
    /// Adds up the values of the pieces.
    #[named]
    with_value: Option<Bool>,
    moves: Lazy<Moves>,
    then: Option<Then>,
) -> Moves {
    let taken = with_value.unwrap_or(false.into()).choose(cx.state.captured_value, cx.state.captures);
    followed_by(best_moves(cx, &moves, |offer| turn::played(cx, offer, false).giving(taken.clone()).tried()), then)
}

/// Meant to keep the moves that go furthest along a track. Ludii keeps them all, and so does ludc.
#[ludeme("max Distance")]
fn furthest(
    cx: &Lowering,
    _track: Option<String>,
    _owner: Option<Role>,
    moves: Moves,
    then: Option<Lazy<Then>>,
) -> Moves {
    drop_then(cx, &then);
    moves
}

/// The moves from the first site of a track that has any, with `(site)` as that site.
#[ludeme("firstMoveOnTrack")]
fn first_on_track(
    cx: &Lowering,
    name: Option<String>,
    owner: Option<Role>,
    moves: Lazy<Moves>,
    then: Option<Then>,
) -> Moves {
    let (equipment, owner) = (cx.equipment, owner.map_or((-1).into(), |owner| cx.scope.player(owner)));
    let sites = cx.code.cases(&owner.plus(1), cx.equipment.shared() + 2, Ints::empty(), |choice| {
        let fits = |track: &&Track| {
            name.as_ref().is_none_or(|name| {
                if choice == 0 { track.name == *name } else { track.owner == choice - 1 && track.name.contains(name) }
            })
        };
        let steps = equipment.tracks.iter().find(fits).into_iter().flat_map(|track| &track.steps);
        Ints::of(steps.map(|step| step.site).filter(|&site| site >= 0))
    });
    let first = cx.code.block(|done| {
        cx.code.each("site", sites, |site| {
            let moves = cx.given(&[(Register::Site, site)], &moves);
            cx.code.has_move(&moves).then(seq([moves, done.leave()]))
        })
    });
    followed_by(first, then)
}

/// Leaves out the moves that bring back the position kept by `(remember State)`.
#[ludeme("avoidStoredState")]
fn avoid_stored_state(cx: &Lowering, moves: Lazy<Moves>, then: Option<Lazy<Then>>) -> Moves {
    drop_then(cx, &then);
    let moves = effects::playable(cx, &moves);
    cx.code.bind("stored", cx.state.stored_hash, |stored| {
        amend(&moves, &mut |offer| {
            legal::afterwards(cx, &offer, |cx| short_hash(cx).differs(stored)).deferred().then(offer.done())
        })
    })
}

/// Keeps the position, for `(avoidStoredState …)`.
#[ludeme("remember State")]
fn remember_state(cx: &Lowering, then: Option<Then>) -> Moves {
    followed_by(cx.simple_effect([], |[]| cx.state.stored_hash.set(short_hash(cx))), then)
}

/// A hash of the pieces that a move can carry.
fn short_hash(cx: &Lowering) -> Int {
    history::position_hash(cx).bit_and(i32::MAX)
}

/// Whether the moves being lowered are wanted for more than there being any.
fn lists_sites(cx: &Lowering) -> bool {
    cx.calls.enclosing().any(|call| call.is("sites") || call.is("count"))
}

fn highest(cx: &Lowering, moves: &Moves, least: i32, mut measure: impl FnMut(&Offer) -> Int) -> Int {
    cx.code.accumulate("best", least, |best| consume(moves, &mut |offer| best.set(measure(&offer).max(best))))
}

fn best_moves(cx: &Lowering, moves: &Lazy<Moves>, measure: impl Fn(&Offer) -> Int) -> Moves {
    let moves = effects::playable(cx, moves);
    let best = highest(cx, &moves, 0, &measure);
    cx.code.bind("best", best, |best| {
        amend(&moves, &mut |offer| measure(&offer).equals(best).deferred().then(offer.done()))
    })
}
