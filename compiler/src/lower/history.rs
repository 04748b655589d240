//! Earlier positions, as hashes, for the rules about repetition. Other games keep none.

use ludc_ir::{Expr, Intrinsic};

use super::Lowering;
use crate::code::maybe;
use crate::position::{Repetition, kinds_in_use};

/// With more pieces than this, the array by site is shorter than their sets.
const MOST_SETS_HASHED: usize = 4;

fn hashed(hash: Expr, part: Expr) -> Expr {
    Expr::intrinsic(Intrinsic::Hash, [hash, part])
}

/// A hash of the pieces.
pub fn position_hash(cx: &Lowering) -> Expr {
    let pieces = cx.equipment.pieces.len();
    let parts = kinds_in_use(cx.equipment.kind(None), cx.features.kinds).flat_map(|kind| {
        let plane = cx.pieces.plane(Some(kind));
        let what: Vec<_> = match plane.stack {
            Some(stack) => vec![stack.pieces.get()],
            None if pieces > MOST_SETS_HASHED + 1 => vec![plane.what.get()],
            None => (1..pieces).map(|piece| cx.pieces.sites_of(Some(kind), &piece.into())).collect(),
        };
        what.into_iter().chain(plane.count.into_iter().chain(plane.marks.into_iter().flatten()).map(Expr::from))
    });
    let seats = cx.features.swaps.then(|| cx.state.seats.get());
    parts.chain(seats).chain(cx.features.teams.then(|| cx.state.teams.get())).fold(0.into(), hashed)
}

/// A hash of the pieces and of the state of the turn.
fn situation_hash(cx: &Lowering) -> Expr {
    let state = cx.state;
    let passes = state.passes.get().min(2 * cx.equipment.players);
    let numbers = [state.active, state.triggered, state.stalemated, state.moves_this_turn].map(Expr::from);
    let hash = [cx.scope.mover(), cx.scope.next(), cx.scope.prev(), passes]
        .into_iter()
        .chain(numbers)
        .fold(position_hash(cx), |hash, number| hash.mix(number));
    [state.pending, state.scores].map(Expr::from).into_iter().fold(hash, hashed)
}

fn hash_for(cx: &Lowering, repetition: Repetition) -> Expr {
    // The two kinds of history share one list, so their entries must not match.
    let hash = if repetition.is_positional() { position_hash(cx) } else { situation_hash(cx) };
    hash.mix(repetition as i32)
}

pub fn is_repeat(cx: &Lowering, repetition: Repetition) -> Expr {
    let start = if repetition.is_within_turn() { cx.state.history_start.get() } else { 0.into() };
    Expr::intrinsic(Intrinsic::Seen, [start, cx.state.history_length.get(), hash_for(cx, repetition)])
}

fn remember(cx: &Lowering, repetition: Repetition) -> Expr {
    let length = cx.state.history_length;
    length.set(Expr::intrinsic(Intrinsic::Remember, [length.get(), hash_for(cx, repetition)]))
}

fn repetitions(cx: &Lowering) -> impl Iterator<Item = Repetition> {
    let used = cx.features.repetitions;
    Repetition::VALUES.iter().copied().filter(move |&repetition| used[repetition as usize])
}

pub(super) fn first_history(cx: &Lowering) -> Expr {
    Expr::seq(
        repetitions(cx).filter(|repetition| repetition.is_positional()).map(|repetition| remember(cx, repetition)),
    )
}

/// For the whole game, Ludii keeps only the position after the first move of each turn.
pub(super) fn extend_history(cx: &Lowering) -> Expr {
    let (state, opens_turn) = (cx.state, cx.scope.prev().differs(cx.scope.mover()));
    let entries = repetitions(cx).map(|repetition| {
        let is_kept = repetition.is_within_turn() || (cx.features.cycles && repetition.is_positional());
        Expr::from(is_kept).or(&opens_turn).then(remember(cx, repetition))
    });
    let entries = Expr::seq(entries);
    let restart = maybe(
        repetitions(cx)
            .any(Repetition::is_within_turn)
            .then(|| opens_turn.then(state.history_start.set(state.history_length))),
    );
    let recent = maybe(cx.features.cycles.then(|| {
        let older =
            (1..cx.code.vars()[state.recent].len).rev().map(|at| state.recent.store(at, state.recent.load(at - 1)));
        Expr::seq(older.chain([state.recent.store(0, position_hash(cx)), state.recent_length.increase(1)]))
    }));
    Expr::seq([restart, entries, recent])
}

/// Whether the last positions are one run, repeated three times.
pub fn is_cycle(cx: &Lowering) -> Expr {
    let (recent, period) = (cx.state.recent, cx.equipment.players * cx.equipment.players);
    let repeats = cx.code.block(|answer| {
        let differences = cx.code.range("back", 0, 2 * period, |back| {
            recent.load(back).differs(recent.load(back.plus(period))).then(answer.break_with(false))
        });
        Expr::seq([differences, true.into()])
    });
    cx.state.recent_length.get().at_least(3 * period).and(repeats)
}
