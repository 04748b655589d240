//! Rules that keep only some of the moves.

use ludc_ir::{Op, Type};

use super::prelude::*;
use crate::equipment::Track;

/// Keeps the moves that lead to the longest turn, as the majority rule of draughts does.
#[ludeme("max Moves", uses(counts_captures if call.has("with_value")))]
fn longest_turn(
    cx: &mut Lowering,
    /// Measures a turn by the values of the pieces that it takes.
    #[named]
    with_value: Option<bool>,
    moves: Lazy<Moves>,
    then: Option<Lazy<Then>>,
) -> Moves {
    cx.drop_then(&then);
    let purpose = cx.scope.purpose;
    if purpose.measuring_chain || (!purpose.effects && !purpose.testing_threats && !cx.lists_sites()) {
        return cx.lower(&moves);
    }
    let by_value = with_value.unwrap_or(false);
    cx.best_moves(&moves, |cx, offer| turn_length(cx, offer, by_value))
}

/// How long the mover can make a turn that starts with this move.
fn turn_length(cx: &mut Lowering, offer: &Offer, by_value: bool) -> Int {
    let (mover, state) = (cx.scope.mover, cx.state);
    let purpose = Purpose {
        effects: true,
        measuring_chain: true,
        testing_stalemate: cx.scope.purpose.testing_stalemate,
        ..Purpose::default()
    };
    let rest = cx.call_function("rest_of_turn", (mover, purpose, by_value), &[], Type::Int, |cx, _| {
        cx.enter_turn(mover, purpose);
        let moves = cx.legal_moves();
        let moves = cx.unnested(&moves);
        let longest = cx.highest(&moves, i32::from(!by_value), |cx, offer| turn_length(cx, offer, by_value));
        Expr::seq([cx.finish(), cx.goes_on().choose(longest, 0)]).tried()
    });
    let value = if cx.scope.purpose.measuring_chain { state.captured_value } else { state.captured_level_value };
    let own = if by_value { value.get() } else { 1.into() };
    let goes_on = Expr::from(cx.features.changes_next).and(state.next.get().equals(mover));
    Expr::seq([cx.store_turn(), cx.played(offer, false), own.plus(goes_on.choose(rest, 0))]).tried()
}

/// Keeps the moves that take the most pieces.
#[ludeme("max Captures", uses(counts_captures))]
fn most_captures(
    cx: &mut Lowering,
    /// Adds up the values of the pieces.
    #[named]
    with_value: Option<Bool>,
    moves: Lazy<Moves>,
    then: Option<Then>,
) -> Moves {
    let taken = with_value.unwrap_or(false.into()).choose(cx.state.captured_value, cx.state.captures);
    followed_by(cx.best_moves(&moves, |cx, offer| Expr::seq([cx.played(offer, false), taken.clone()]).tried()), then)
}

/// Meant to keep the moves that go furthest along a track. Ludii keeps them all, and so does ludc.
#[ludeme("max Distance")]
fn furthest(
    cx: &mut Lowering,
    _track: Option<String>,
    _owner: Option<Role>,
    moves: Moves,
    then: Option<Lazy<Then>>,
) -> Moves {
    cx.drop_then(&then);
    moves
}

/// The moves from the first site of a track that has any, with `(site)` as that site.
#[ludeme("firstMoveOnTrack")]
fn first_on_track(
    cx: &mut Lowering,
    name: Option<String>,
    owner: Option<Role>,
    moves: Lazy<Moves>,
    then: Option<Then>,
) -> Moves {
    let (equipment, owner) = (cx.equipment.clone(), owner.map_or((-1).into(), |owner| cx.player(owner)));
    let sites = cx.cases(&owner.plus(1), cx.shared() + 2, Expr::ints([]), |_, choice| {
        let fits = |track: &&Track| {
            name.as_ref().is_none_or(|name| {
                if choice == 0 { track.name == *name } else { track.owner == choice - 1 && track.name.contains(name) }
            })
        };
        let steps = equipment.tracks.iter().find(fits).into_iter().flat_map(|track| &track.steps);
        Expr::ints(steps.map(|step| step.site).filter(|&site| site >= 0))
    });
    let first = cx.block(|cx, done| {
        cx.each("site", sites, |cx, site| {
            let moves = cx.given(&[(Register::Site, site)], &moves);
            cx.has_move(&moves).then(Expr::seq([moves, done.leave()]))
        })
    });
    followed_by(first, then)
}

/// Leaves out the moves that bring back the position kept by `(remember State)`.
#[ludeme("avoidStoredState")]
fn avoid_stored_state(cx: &mut Lowering, moves: Lazy<Moves>, then: Option<Lazy<Then>>) -> Moves {
    cx.drop_then(&then);
    let moves = cx.playable(&moves);
    cx.bind("stored", cx.state.stored_hash, |cx, stored| {
        amend(&moves, &mut |offer| {
            cx.afterwards(&offer, |cx| cx.short_hash().differs(stored)).unary(Op::Deferred).then(offer.done())
        })
    })
}

/// Keeps the position, for `(avoidStoredState …)`.
#[ludeme("remember State")]
fn remember_state(cx: &mut Lowering, then: Option<Then>) -> Moves {
    followed_by(cx.simple_effect([], |cx, []| cx.state.stored_hash.set(cx.short_hash())), then)
}

impl Lowering {
    /// A hash of the pieces that a move can carry.
    fn short_hash(&self) -> Int {
        self.position_hash().bit_and(i32::MAX)
    }

    /// Whether the moves being lowered are wanted for more than there being any.
    fn lists_sites(&self) -> bool {
        self.calls.enclosing().any(|call| call.is("sites") || call.is("count"))
    }

    /// Lowers moves so that each can be tried out where it is found.
    pub(crate) fn playable(&mut self, moves: &Lazy<Moves>) -> Moves {
        let moves = self.for_purpose(Purpose { effects: true, ..self.scope.purpose }, |cx| cx.lower(moves));
        self.unnested(&moves)
    }

    fn highest(&mut self, moves: &Moves, least: i32, mut measure: impl FnMut(&mut Self, &Offer) -> Int) -> Int {
        self.accumulate("best", least, |cx, best| consume(moves, &mut |offer| best.set(measure(cx, &offer).max(best))))
    }

    fn best_moves(&mut self, moves: &Lazy<Moves>, measure: impl Fn(&mut Self, &Offer) -> Int) -> Moves {
        let moves = self.playable(moves);
        let best = self.highest(&moves, 0, &measure);
        self.bind("best", best, |cx, best| {
            amend(&moves, &mut |offer| measure(cx, &offer).equals(best).unary(Op::Deferred).then(offer.done()))
        })
    }
}
