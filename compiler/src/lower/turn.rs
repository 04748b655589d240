//! What happens round a move, in Ludii's order: its actions, its `then`, the end rules, the change of phase, and the
//! passing of the turn.

use ludc_ir::MoveKind;
use ludc_ir::typed::*;

use super::{Lowering, cards, dice, history, legal, lookahead, maps, phases};
use crate::code::{KIND_SHIFT, Offer, insert, maybe};
use crate::scope::Purpose;

/// Ludii calls a game drawn after this many turns for each player, or this many moves.
pub const TURN_LIMIT: usize = 1_250;
pub const MOVE_LIMIT: usize = 10_000;

/// Whether a player can move twice in a row.
fn has_long_turns(cx: &Lowering) -> bool {
    cx.features.changes_next || cx.equipment.players == 1
}

pub fn forced_pass(cx: &Lowering) -> Offer {
    Offer { decision: true, ..cx.offer(Statement::nothing()).reading(MoveKind::Pass, 0) }
}

/// Plays a move in earnest, up to the end rules.
pub fn played(cx: &Lowering, offer: &Offer, is_forced: bool) -> Statement {
    let (state, bit) = (cx.state, 1 << (cx.scope.mover - 1));
    let others = state.stalemated.get().bit_and(!bit);
    // Ludii looks for a move again when a player passes, and with fresh dice it may find one.
    let looks_again = is_forced && cx.features.stalemates && cx.equipment.has_dice();
    let is_stuck = if looks_again {
        lookahead::could_move(cx, cx.scope.mover, cx.scope.prev(), true).negated()
    } else {
        is_forced.into()
    };
    let opening = seq([
        state.stalemated.set(others.bit_or(is_stuck.choose(bit, 0))),
        state.decided.set(-1),
        state.pending.set(Sites::none()),
        maybe(cx.features.pends_numbers.then(|| state.pending_numbers.set(Ints::empty()))),
        state.pending_count.set(0),
    ]);
    let applied = applied(cx, &offer.clone().after(&opening.marked()));
    seq([applied, legal::automatic_moves(cx)])
}

/// Applies a move and makes it the last one, as Ludii does to see what it would lead to.
pub fn applied(cx: &Lowering, offer: &Offer) -> Statement {
    let (state, features) = (cx.state, cx.features);
    let cleared = seq([
        maybe(features.late_removals.then(|| state.chose_next.set(false))),
        maybe(features.between.then(|| state.last_between.set(Sites::none()))),
        maybe(features.last_levels.then(|| seq([state.last_level_from.set(0), state.last_level_to.set(0)]))),
        maybe(features.counts_captures.then(|| {
            seq([state.captures, state.captured_value, state.captured_level_value].map(|tally| tally.set(0)))
        })),
        cx.actions().note_action(&(-1).into(), &(-1).into()),
    ]);
    let shown = maybe(
        features
            .last_actions
            .then(|| seq([state.last_action_from.set(state.action_from), state.last_action_to.set(state.action_to)])),
    );
    let kind_of = |label: &Int| if features.last_kinds { label.shift_right(KIND_SHIFT).max(0) } else { 0.into() };
    let facts = [
        offer.label.kind.clone(),
        offer.from.clone(),
        offer.to.clone(),
        kind_of(&offer.label.from),
        kind_of(&offer.label.to),
    ];
    let acted = cx.code.bind_all("last", facts, |[kind, from, to, from_kind, to_kind]| {
        let is_pass = kind.equals(MoveKind::Pass);
        seq([
            cx.code.settle(&seq([cleared.marked(), offer.actions.clone()])),
            state.last_from.set(from),
            state.last_to.set(to),
            state.last_from_kind.set(from_kind),
            state.last_to_kind.set(to_kind),
            state.last_was_pass.set(&is_pass),
            state.last_was_swap.set(kind.equals(MoveKind::Swap)),
            state.moves.increase(1),
            shown.clone(),
            extend_turn(cx, from, &is_pass),
        ])
    });
    let late = maybe(features.late_removals.then(|| state.chose_next.get().negated().then(cx.actions().clear_sites())));
    seq([acted, offer.then.clone(), shown, late])
}

/// Keeps what is known about the latest turns.
fn extend_turn(cx: &Lowering, from: &Int, is_pass: &Bool) -> Statement {
    let state = cx.state;
    let passed = if has_long_turns(cx) {
        state.turn_opened_with_pass.get().and(state.turn_length.get().at_most(2))
    } else {
        is_pass.clone()
    };
    let opened = seq([
        state.passed_turns.set(passed.choose(state.passed_turns.get().plus(1), 0)),
        state.earlier_mover.set(state.last_mover),
        state.last_mover.set(cx.scope.mover()),
        state.turn_from.set(from),
        state.turn_opened_with_pass.set(is_pass),
        state.turn_length.set(1),
    ]);
    let goes_on = Bool::from(has_long_turns(cx)).and(state.last_mover.get().equals(cx.scope.mover()));
    goes_on.choose(state.turn_length.increase(1), opened)
}

/// Whether every player's latest turn was a pass. It can only hold just after the mover's own.
pub fn all_passed(cx: &Lowering) -> Bool {
    let (state, players) = (cx.state, cx.equipment.players);
    let has_just_moved = state.last_mover.get().equals(cx.scope.mover());
    match (players, has_long_turns(cx)) {
        (1, _) => state.last_was_pass.get(),
        (_, false) => state.passed_turns.get().at_least(players).and(has_just_moved),
        (_, true) => Bool::all_of([
            state.turn_opened_with_pass.get(),
            state.turn_length.get().equals(1),
            state.passed_turns.get().at_least(players - 1),
            has_just_moved,
        ]),
    }
}

/// Sets up the first position.
pub(super) fn start(cx: &Lowering) -> Statement {
    let cx = &cx.in_turn(1, Purpose { effects: true, in_play: true, ..Purpose::default() });
    let (state, rules, players) = (cx.state, cx.rules, cx.equipment.players);
    let seated =
        (1..=players).flat_map(|player| [state.teams.store(player, player), state.seats.store(player, player)]);
    let mut steps = vec![seq(seated), phases::first_phases(cx), dice::place_dice(cx)];
    steps.extend([maps::draw(cx), cards::shuffle_decks(cx)]);
    steps.extend(rules.start.as_ref().map(|start| cx.lower(start).0));
    steps.extend(cx.watcher.map(|watcher| watcher.borrow_mut().after_start(cx)));
    if rules.start.is_none() && !cx.equipment.has_dice() && cx.equipment.decks().next().is_none() {
        // With no placements to stop at, Ludii looks back to the first move and takes a pass there for a whole round.
        steps.extend([state.passed_turns.set(players - 1), state.turn_opened_with_pass.set(true)]);
    } else {
        steps.push(state.last_mover.set(0));
    }
    let board = cx.equipment.whole_board(None);
    steps.push(state.started.store(0, cx.pieces.empty(None)));
    for piece in 1..cx.equipment.pieces.len() {
        steps.push(state.started.store(piece, cx.pieces.sites_of_on_top(None, &piece.into()).intersect(board.clone())));
    }
    steps.extend([history::first_history(cx), draw_chance(cx)]);
    seq(steps)
}

/// Runs `body` in the scope of the end rules.
fn after_the_move(cx: &Lowering, body: impl FnOnce(&Lowering) -> Statement) -> Statement {
    cx.scoped(|cx| {
        cx.scope.enter_turn(cx.scope.mover, Purpose { in_play: true, ..cx.scope.purpose });
        cx.scope.enter_consequence();
        body(cx)
    })
}

/// What a watcher wants done after each move.
pub(super) fn watchers_part(cx: &Lowering) -> Statement {
    maybe(cx.watcher.map(|watcher| after_the_move(cx, |cx| watcher.borrow_mut().after_move(cx))))
}

/// All that follows a move.
pub fn finish(cx: &Lowering) -> Statement {
    after_the_move(cx, |cx| {
        let (state, rules) = (cx.state, cx.rules);
        let phase_end =
            phases::in_phase(cx, &cx.scope.mover(), |phase| maybe(phase.end.as_ref().map(|end| cx.lower(end).0)));
        let game_end = maybe(rules.end.as_ref().map(|end| cx.lower(end).0));
        let game_end = if phase_end.is_empty() { game_end } else { cx.standings.goes_on().then(game_end) };
        let limit =
            cx.standings.goes_on().and(is_at_limit(cx)).then(seq([state.reached_limit.set(true), cx.standings.draw()]));
        let onward = [
            phases::change_phases(cx),
            state.counter.increase(1),
            history::extend_history(cx),
            pass_turn(cx),
            draw_chance(cx),
        ];
        seq([phase_end, game_end, limit, cx.standings.goes_on().then(seq(onward))])
    })
}

fn is_at_limit(cx: &Lowering) -> Bool {
    let each = cx.features.turn_limit.unwrap_or(TURN_LIMIT).min(TURN_LIMIT);
    let (moves, turns) = (cx.state.moves.get(), each * cx.equipment.players);
    if has_long_turns(cx) {
        moves.at_least(MOVE_LIMIT).or(cx.state.turns.get().at_least(turns))
    } else {
        moves.at_least(MOVE_LIMIT.min(turns))
    }
}

fn pass_turn(cx: &Lowering) -> Statement {
    let state = cx.state;
    cx.code.bind("next", cx.scope.next(), |next| {
        let again = Bool::from(has_long_turns(cx)).and(next.equals(cx.scope.mover()));
        let visit = seq([state.last_from, state.last_to].map(|site| insert(state.visited, &site.get())));
        let new_turn = seq([state.moves_this_turn.set(0), state.turns.increase(1)]);
        seq([
            maybe(cx.features.visits.then(|| again.choose(visit, state.visited.set(Sites::none())))),
            again.and(state.last_was_swap.get().negated()).choose(state.moves_this_turn.increase(1), new_turn),
            state.passes.set(state.last_was_pass.get().choose(state.passes.get().plus(1), 0)),
            state.prev.set(cx.scope.mover()),
            state.mover.set(next),
            state.next.set(cx.standings.successor(next)),
        ])
    })
}

/// Draws the chance that the next legal moves may depend on.
fn draw_chance(cx: &Lowering) -> Statement {
    let luck = maybe(cx.features.luck.then(|| cx.state.luck.set(Int::from(i32::MAX).random_below())));
    seq([dice::total_pips(cx), dice::roll_ahead(cx), luck])
}
