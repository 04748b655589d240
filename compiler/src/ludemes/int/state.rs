//! The numbers that a position keeps besides its pieces.

use crate::lower::{MOVE_LIMIT, TURN_LIMIT};
use crate::ludemes::players::{PlayerRef, Someone};
use crate::ludemes::prelude::*;

choice! {
    pub enum Previous: "`Mover` or `MoverLastTurn`" { Mover, MoverLastTurn }
}

/// The number of the player who is moving.
#[ludeme("mover")]
fn mover(scope: &Scope) -> Int {
    scope.mover()
}

/// The number of the player who moves next.
#[ludeme("next")]
fn next(scope: &Scope) -> Int {
    scope.next()
}

/// The number of the player who made the previous move, or with `MoverLastTurn`, who had the previous turn.
#[ludeme("prev")]
fn prev(scope: &Scope, which: Option<Previous>) -> Int {
    if which == Some(Previous::MoverLastTurn) { scope.mover_last_turn() } else { scope.prev() }
}

/// The number that `(set Var …)` last gave this name, or -1.
///
/// ```lud
/// (set Var "Taken" (+ (var "Taken") 1))
/// ```
#[ludeme("var")]
fn variable(names: &Names, name: Option<String>) -> Int {
    names.variable(name.as_deref()).get()
}

/// A number that goes up by one with every move, and that `(set Counter)` resets.
#[ludeme("counter")]
fn counter(state: &State) -> Int {
    state.counter.get()
}

/// A player's score.
///
/// ```lud
/// (>= (score Mover) 10)
/// ```
#[ludeme("score", uses(scores))]
fn score(state: &State, player: PlayerRef) -> Int {
    state.scores.load(&player.index)
}

/// What a player has left to bet, or -1 for a number that is no player's.
#[ludeme("amount")]
fn amount(code: &Builder, state: &State, equipment: &Equipment, player: PlayerRef) -> Int {
    code.share("player", &player.index, |player| {
        player.greater(0).and(player.at_most(equipment.players)).choose(state.amounts.load(player), -1)
    })
}

/// What has been bet.
#[ludeme("pot")]
fn pot(state: &State) -> Int {
    state.pot.get()
}

/// The number that `(set Value …)` last gave a player, or -1.
#[ludeme("value Player")]
fn player_value(state: &State, player: Someone) -> Int {
    state.player_values.load(&player.index)
}

/// The value that the last move left pending, or zero unless it left exactly one.
#[ludeme("value Pending")]
fn pending_value(state: &State) -> Int {
    state.pending_count.get().equals(1).choose(state.pending_value, 0)
}

/// The number of moves, or of turns for each player, after which the game is a draw.
#[ludeme("value MoveLimit", "value TurnLimit")]
fn limit(calls: &Calls) -> Int {
    if calls.spelling() == "value MoveLimit" { MOVE_LIMIT } else { TURN_LIMIT }.into()
}

/// How many moves have been played.
#[ludeme("count Moves")]
fn count_moves(state: &State, _kind: Option<SiteType>) -> Int {
    state.moves.get()
}

/// How many moves have been played in this turn.
#[ludeme("count MovesThisTurn")]
fn count_moves_this_turn(state: &State, _kind: Option<SiteType>) -> Int {
    state.moves_this_turn.get()
}

/// The number of this turn, from 1.
#[ludeme("count Turns")]
fn count_turns(state: &State, _kind: Option<SiteType>) -> Int {
    state.turns.get()
}

/// How many players the game has.
#[ludeme("count Players")]
fn count_players(equipment: &Equipment, _kind: Option<SiteType>) -> Int {
    equipment.players.into()
}

/// How many players are still in the game.
#[ludeme("count Active")]
fn count_active(standings: &Standings, equipment: &Equipment, _kind: Option<SiteType>) -> Int {
    Int::sum_of((1..=equipment.players).map(|player| standings.is_active(&player.into()).to_int()))
}

/// How many phases the rules have.
#[ludeme("count Phases")]
fn count_phases(cx: &Lowering, _kind: Option<SiteType>) -> Int {
    let mut phases = 0;
    cx.tree.visit(&mut |call| phases += i32::from(call.is("phase") && call.returns() != "Int"));
    phases.max(1).into()
}
