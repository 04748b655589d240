//! Earlier positions, as hashes, for the rules about repetition. Other games keep none.

use ludc_ir::{Expr, Intrinsic};

use super::Lowering;
use super::build::maybe;
use crate::observe::kinds_in_use;
use crate::signature::choice;

choice! {
    /// What counts as the same position, and how far back to look.
    pub enum Repetition: "a kind of repetition" { Positional, PositionalInTurn, Situational, SituationalInTurn }
}

impl Repetition {
    fn is_within_turn(self) -> bool {
        matches!(self, Self::PositionalInTurn | Self::SituationalInTurn)
    }

    fn is_positional(self) -> bool {
        matches!(self, Self::Positional | Self::PositionalInTurn)
    }
}

/// With more pieces than this, the array by site is shorter than their sets.
const MOST_SETS_HASHED: usize = 4;

fn hashed(hash: Expr, part: Expr) -> Expr {
    Expr::intrinsic(Intrinsic::Hash, [hash, part])
}

impl Lowering {
    /// A hash of the pieces.
    pub(crate) fn position_hash(&self) -> Expr {
        let pieces = self.equipment.pieces.len();
        let parts = kinds_in_use(self.kind(None), self.features.kinds).flat_map(|kind| {
            let plane = self.plane(Some(kind));
            let what: Vec<_> = match plane.stack {
                Some(stack) => vec![stack.pieces.get()],
                None if pieces > MOST_SETS_HASHED + 1 => vec![plane.what.get()],
                None => (1..pieces).map(|piece| self.sites_of(Some(kind), &piece.into())).collect(),
            };
            what.into_iter().chain(plane.count.into_iter().chain(plane.marks.into_iter().flatten()).map(Expr::from))
        });
        let seats = self.features.swaps.then(|| self.state.seats.get());
        parts.chain(seats).chain(self.features.teams.then(|| self.state.teams.get())).fold(0.into(), hashed)
    }

    /// A hash of the pieces and of the state of the turn.
    fn situation_hash(&self) -> Expr {
        let state = self.state;
        let passes = state.passes.get().min(2 * self.players());
        let numbers = [state.active, state.triggered, state.stalemated, state.moves_this_turn].map(Expr::from);
        let hash = [self.mover(), self.next(), self.prev(), passes]
            .into_iter()
            .chain(numbers)
            .fold(self.position_hash(), |hash, number| hash.mix(number));
        [state.pending, state.scores].map(Expr::from).into_iter().fold(hash, hashed)
    }

    fn hash_for(&self, repetition: Repetition) -> Expr {
        // The two kinds of history share one list, so their entries must not match.
        let hash = if repetition.is_positional() { self.position_hash() } else { self.situation_hash() };
        hash.mix(repetition as i32)
    }

    pub(crate) fn is_repeat(&self, repetition: Repetition) -> Expr {
        let start = if repetition.is_within_turn() { self.state.history_start.get() } else { 0.into() };
        Expr::intrinsic(Intrinsic::Seen, [start, self.state.history_length.get(), self.hash_for(repetition)])
    }

    fn remember(&self, repetition: Repetition) -> Expr {
        let length = self.state.history_length;
        length.set(Expr::intrinsic(Intrinsic::Remember, [length.get(), self.hash_for(repetition)]))
    }

    fn repetitions(&self) -> impl Iterator<Item = Repetition> {
        let used = self.features.repetitions;
        Repetition::VALUES.iter().copied().filter(move |&repetition| used[repetition as usize])
    }

    pub(super) fn first_history(&self) -> Expr {
        Expr::seq(
            self.repetitions()
                .filter(|repetition| repetition.is_positional())
                .map(|repetition| self.remember(repetition)),
        )
    }

    /// For the whole game, Ludii keeps only the position after the first move of each turn.
    pub(super) fn extend_history(&mut self) -> Expr {
        let (state, opens_turn) = (self.state, self.prev().differs(self.mover()));
        let entries = self.repetitions().map(|repetition| {
            let is_kept = repetition.is_within_turn() || (self.features.cycles && repetition.is_positional());
            Expr::from(is_kept).or(&opens_turn).then(self.remember(repetition))
        });
        let entries = Expr::seq(entries);
        let restart = maybe(
            self.repetitions()
                .any(Repetition::is_within_turn)
                .then(|| opens_turn.then(state.history_start.set(state.history_length))),
        );
        let recent = maybe(self.features.cycles.then(|| {
            let older =
                (1..self.vars[state.recent].len).rev().map(|at| state.recent.store(at, state.recent.load(at - 1)));
            Expr::seq(older.chain([state.recent.store(0, self.position_hash()), state.recent_length.increase(1)]))
        }));
        Expr::seq([restart, entries, recent])
    }

    /// Whether the last positions are one run, repeated three times.
    pub(crate) fn is_cycle(&mut self) -> Expr {
        let (recent, period) = (self.state.recent, self.players() * self.players());
        let repeats = self.block(|cx, answer| {
            let differences = cx.range("back", 0, 2 * period, |_, back| {
                recent.load(back).differs(recent.load(back.plus(period))).then(answer.break_with(false))
            });
            Expr::seq([differences, true.into()])
        });
        self.state.recent_length.get().at_least(3 * period).and(repeats)
    }
}
