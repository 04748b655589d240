//! Earlier positions, as hashes, for the rules about repetition. Other games keep none.

use ludc_ir::typed::*;
use ludc_ir::{Expr, Intrinsic};

use super::Lowering;
use crate::code::maybe;
use crate::position::{Repetition, kinds_in_use};

/// With more pieces than this, the array by site is shorter than their sets.
const MOST_SETS_HASHED: usize = 4;

/// A hash of the pieces.
pub fn position_hash(cx: &Lowering) -> Int {
    let pieces = cx.equipment.pieces.len();
    let parts = kinds_in_use(cx.equipment.kind(None), cx.features.kinds).flat_map(|kind| {
        let plane = cx.pieces.plane(Some(kind));
        let whole = |array: Array<Int>| array.var().get();
        let what: Vec<Expr> = match plane.stack {
            Some(stack) => vec![whole(stack.pieces)],
            None if pieces > MOST_SETS_HASHED + 1 => vec![whole(plane.what)],
            None => (1..pieces).map(|piece| cx.pieces.sites_of(Some(kind), &piece.into()).into_ir()).collect(),
        };
        what.into_iter().chain(plane.count.into_iter().chain(plane.kept_marks()).map(whole))
    });
    let seats = cx.features.swaps.then(|| cx.state.seats.var().get());
    let teams = cx.features.teams.then(|| cx.state.teams.var().get());
    parts.chain(seats).chain(teams).fold(Int::from(0), |hash, part| hash.mix_all(&part))
}

/// A hash of the pieces and of the state of the turn.
fn situation_hash(cx: &Lowering) -> Int {
    let state = cx.state;
    let passes = state.passes.get().min(2 * cx.equipment.players);
    let numbers = [state.active, state.triggered, state.stalemated, state.moves_this_turn].map(Int::from);
    let hash = [cx.scope.mover(), cx.scope.next(), cx.scope.prev(), passes]
        .into_iter()
        .chain(numbers)
        .fold(position_hash(cx), |hash, number| hash.mix(number));
    hash.mix_all(state.pending.get().ir()).mix_all(&state.scores.var().get())
}

fn hash_for(cx: &Lowering, repetition: Repetition) -> Int {
    // The two kinds of history share one list, so their entries must not match.
    let hash = if repetition.is_positional() { position_hash(cx) } else { situation_hash(cx) };
    hash.mix(repetition as i32)
}

pub fn is_repeat(cx: &Lowering, repetition: Repetition) -> Bool {
    let start = if repetition.is_within_turn() { cx.state.history_start.get() } else { 0.into() };
    let operands = [start, cx.state.history_length.get(), hash_for(cx, repetition)];
    Bool::from_ir(Expr::intrinsic(Intrinsic::Seen, operands.map(Int::into_ir)))
}

fn remember(cx: &Lowering, repetition: Repetition) -> Statement {
    let length = cx.state.history_length;
    let operands = [length.get(), hash_for(cx, repetition)];
    length.set(Int::from_ir(Expr::intrinsic(Intrinsic::Remember, operands.map(Int::into_ir))))
}

fn repetitions(cx: &Lowering) -> impl Iterator<Item = Repetition> {
    let used = cx.features.repetitions;
    Repetition::VALUES.iter().copied().filter(move |&repetition| used[repetition as usize])
}

pub(super) fn first_history(cx: &Lowering) -> Statement {
    seq(repetitions(cx).filter(|repetition| repetition.is_positional()).map(|repetition| remember(cx, repetition)))
}

/// For the whole game, Ludii keeps only the position after the first move of each turn.
pub(super) fn extend_history(cx: &Lowering) -> Statement {
    let (state, opens_turn) = (cx.state, cx.scope.prev().differs(cx.scope.mover()));
    let entries = repetitions(cx).map(|repetition| {
        let is_kept = repetition.is_within_turn() || (cx.features.cycles && repetition.is_positional());
        Bool::from(is_kept).or(&opens_turn).then(remember(cx, repetition))
    });
    let entries = seq(entries);
    let restart = maybe(
        repetitions(cx)
            .any(Repetition::is_within_turn)
            .then(|| opens_turn.then(state.history_start.set(state.history_length))),
    );
    let recent = maybe(cx.features.cycles.then(|| {
        let older = (1..cx.code.vars()[state.recent.var()].len)
            .rev()
            .map(|at| state.recent.store(at, state.recent.load(at - 1)));
        seq(older.chain([state.recent.store(0, position_hash(cx)), state.recent_length.increase(1)]))
    }));
    seq([restart, entries, recent])
}

/// Whether the last positions are one run, repeated three times.
pub fn is_cycle(cx: &Lowering) -> Bool {
    let (recent, period) = (cx.state.recent, cx.equipment.players * cx.equipment.players);
    let repeats = cx.code.block(|answer| {
        let differences = cx.code.range("back", 0, 2 * period, |back| {
            recent.load(back).differs(recent.load(back.plus(period))).then(answer.break_with(false))
        });
        differences.giving(true)
    });
    cx.state.recent_length.get().at_least(3 * period).and(repeats)
}
