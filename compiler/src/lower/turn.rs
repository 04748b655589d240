//! What happens round a move, in Ludii's order: its actions, its `then`, the end rules, the change of phase, and the
//! passing of the turn.

use ludc_ir::{Expr, MoveKind, Op};

use super::build::{insert, maybe};
use super::offer::KIND_SHIFT;
use super::{Lowering, Offer, Purpose};

/// Ludii calls a game drawn after this many turns for each player, or this many moves.
pub const TURN_LIMIT: usize = 1_250;
pub const MOVE_LIMIT: usize = 10_000;

impl Lowering {
    /// Whether a player can move twice in a row.
    fn has_long_turns(&self) -> bool {
        self.features.changes_next || self.players() == 1
    }

    pub(crate) fn forced_pass(&mut self) -> Offer {
        Offer { decision: true, ..self.offer(Expr::unit()).reading(MoveKind::Pass, 0) }
    }

    /// Plays a move in earnest, up to the end rules.
    pub(crate) fn played(&mut self, offer: &Offer, is_forced: bool) -> Expr {
        let (state, bit) = (self.state, 1 << (self.scope.mover - 1));
        let others = state.stalemated.get().bit_and(!bit);
        // Ludii looks for a move again when a player passes, and with fresh dice it may find one.
        let looks_again = is_forced && self.features.stalemates && self.has_dice();
        let is_stuck =
            if looks_again { self.could_move(self.scope.mover, self.prev(), true).negated() } else { is_forced.into() };
        let opening = Expr::seq([
            state.stalemated.set(others.bit_or(is_stuck.choose(bit, 0))),
            state.decided.set(-1),
            state.pending.set(Expr::no_sites()),
            maybe(self.features.pends_numbers.then(|| state.pending_numbers.set(Expr::ints([])))),
            state.pending_count.set(0),
        ]);
        let applied = self.applied(&offer.clone().after(&opening.unary(Op::Act)));
        Expr::seq([applied, self.automatic_moves()])
    }

    /// Applies a move and makes it the last one, as Ludii does to see what it would lead to.
    pub(crate) fn applied(&mut self, offer: &Offer) -> Expr {
        let (state, features) = (self.state, self.features);
        let cleared = Expr::seq([
            maybe(features.late_removals.then(|| state.chose_next.set(false))),
            maybe(features.between.then(|| state.last_between.set(Expr::no_sites()))),
            maybe(features.last_levels.then(|| Expr::seq([state.last_level_from.set(0), state.last_level_to.set(0)]))),
            maybe(features.counts_captures.then(|| {
                Expr::seq([state.captures, state.captured_value, state.captured_level_value].map(|tally| tally.set(0)))
            })),
            self.note_action(&(-1).into(), &(-1).into()),
        ]);
        let shown = maybe(features.last_actions.then(|| {
            Expr::seq([state.last_action_from.set(state.action_from), state.last_action_to.set(state.action_to)])
        }));
        let kind_of = |label: &Expr| if features.last_kinds { label.shift_right(KIND_SHIFT).max(0) } else { 0.into() };
        let facts = [
            offer.label[0].clone(),
            offer.from.clone(),
            offer.to.clone(),
            kind_of(&offer.label[1]),
            kind_of(&offer.label[2]),
        ];
        let acted = self.bind_all("last", facts, |cx, [kind, from, to, from_kind, to_kind]| {
            let is_pass = kind.equals(MoveKind::Pass);
            Expr::seq([
                cx.settle(&Expr::seq([cleared.unary(Op::Act), offer.actions.clone()])),
                state.last_from.set(from),
                state.last_to.set(to),
                state.last_from_kind.set(from_kind),
                state.last_to_kind.set(to_kind),
                state.last_was_pass.set(&is_pass),
                state.last_was_swap.set(kind.equals(MoveKind::Swap)),
                state.moves.increase(1),
                shown.clone(),
                cx.extend_turn(from, &is_pass),
            ])
        });
        let late = maybe(features.late_removals.then(|| state.chose_next.get().negated().then(self.clear_sites())));
        Expr::seq([acted, offer.then.clone(), shown, late])
    }

    /// Keeps what is known about the latest turns.
    fn extend_turn(&self, from: &Expr, is_pass: &Expr) -> Expr {
        let state = self.state;
        let passed = if self.has_long_turns() {
            state.turn_opened_with_pass.get().and(state.turn_length.get().at_most(2))
        } else {
            is_pass.clone()
        };
        let opened = Expr::seq([
            state.passed_turns.set(passed.choose(state.passed_turns.get().plus(1), 0)),
            state.earlier_mover.set(state.last_mover),
            state.last_mover.set(self.mover()),
            state.turn_from.set(from),
            state.turn_opened_with_pass.set(is_pass),
            state.turn_length.set(1),
        ]);
        let goes_on = Expr::from(self.has_long_turns()).and(state.last_mover.get().equals(self.mover()));
        goes_on.choose(state.turn_length.increase(1), opened)
    }

    /// Whether every player's latest turn was a pass. It can only hold just after the mover's own.
    pub(crate) fn all_passed(&self) -> Expr {
        let (state, players) = (self.state, self.players());
        let has_just_moved = state.last_mover.get().equals(self.mover());
        match (players, self.has_long_turns()) {
            (1, _) => state.last_was_pass.get(),
            (_, false) => state.passed_turns.get().at_least(players).and(has_just_moved),
            (_, true) => Expr::all_of([
                state.turn_opened_with_pass.get(),
                state.turn_length.get().equals(1),
                state.passed_turns.get().at_least(players - 1),
                has_just_moved,
            ]),
        }
    }

    /// Sets up the first position.
    pub(super) fn start(&mut self) -> Expr {
        self.enter_turn(1, Purpose { effects: true, in_play: true, ..Purpose::default() });
        let (state, rules, players) = (self.state, self.rules.clone(), self.players());
        let seated =
            (1..=players).flat_map(|player| [state.teams.store(player, player), state.seats.store(player, player)]);
        let mut steps = vec![Expr::seq(seated), self.first_phases(), self.place_dice()];
        steps.extend(rules.start.as_ref().map(|start| self.lower(start).0));
        if rules.start.is_none() && !self.has_dice() {
            // With no placements to stop at, Ludii looks back to the first move and takes a pass there for a whole round.
            steps.extend([state.passed_turns.set(players - 1), state.turn_opened_with_pass.set(true)]);
        } else {
            steps.push(state.last_mover.set(0));
        }
        let board = self.board(None);
        steps.push(state.started.store(0, self.empty(None)));
        for piece in 1..self.equipment.pieces.len() {
            steps.push(state.started.store(piece, self.sites_of_on_top(None, &piece.into()).intersect(board.clone())));
        }
        steps.extend([self.first_history(), self.draw_chance()]);
        Expr::seq(steps)
    }

    /// All that follows a move.
    pub(crate) fn finish(&mut self) -> Expr {
        self.scoped(|cx| {
            cx.enter_turn(cx.scope.mover, Purpose { in_play: true, ..cx.scope.purpose });
            cx.enter_consequence();
            let (state, rules) = (cx.state, cx.rules.clone());
            let phase_end = cx.in_phase(&cx.mover(), |cx, phase| maybe(phase.end.as_ref().map(|end| cx.lower(end).0)));
            let game_end = maybe(rules.end.as_ref().map(|end| cx.lower(end).0));
            let game_end = if phase_end.is_unit() { game_end } else { cx.goes_on().then(game_end) };
            let limit = cx.goes_on().and(cx.is_at_limit()).then(Expr::seq([state.reached_limit.set(true), cx.draw()]));
            let onward =
                [cx.change_phases(), state.counter.increase(1), cx.extend_history(), cx.pass_turn(), cx.draw_chance()];
            Expr::seq([phase_end, game_end, limit, cx.goes_on().then(Expr::seq(onward))])
        })
    }

    fn is_at_limit(&self) -> Expr {
        let (moves, turns) = (self.state.moves.get(), TURN_LIMIT * self.players());
        if self.has_long_turns() {
            moves.at_least(MOVE_LIMIT).or(self.state.turns.get().at_least(turns))
        } else {
            moves.at_least(MOVE_LIMIT.min(turns))
        }
    }

    fn pass_turn(&mut self) -> Expr {
        let state = self.state;
        self.bind("next", self.next(), |cx, next| {
            let again = Expr::from(cx.has_long_turns()).and(next.equals(cx.mover()));
            let visit = Expr::seq([state.last_from, state.last_to].map(|site| insert(state.visited, &site.get())));
            let new_turn = Expr::seq([state.moves_this_turn.set(0), state.turns.increase(1)]);
            Expr::seq([
                maybe(cx.features.visits.then(|| again.choose(visit, state.visited.set(Expr::no_sites())))),
                again.and(state.last_was_swap.get().negated()).choose(state.moves_this_turn.increase(1), new_turn),
                state.passes.set(state.last_was_pass.get().choose(state.passes.get().plus(1), 0)),
                state.prev.set(cx.mover()),
                state.mover.set(next),
                state.next.set(cx.successor(next)),
            ])
        })
    }

    /// Draws the chance that the next legal moves may depend on.
    fn draw_chance(&mut self) -> Expr {
        let luck = maybe(self.features.luck.then(|| self.state.luck.set(Expr::from(i32::MAX).unary(Op::Random))));
        Expr::seq([self.total_pips(), self.roll_ahead(), luck])
    }
}
