//! The numbers that a position keeps besides its pieces.

use crate::lower::{MOVE_LIMIT, TURN_LIMIT};
use crate::ludemes::players::{PlayerRef, Someone};
use crate::ludemes::prelude::*;

choice! {
    pub enum Previous: "`Mover` or `MoverLastTurn`" { Mover, MoverLastTurn }
}

/// The number of the player who is moving.
#[ludeme("mover")]
fn mover(cx: &Lowering) -> Int {
    cx.scope.mover()
}

/// The number of the player who moves next.
#[ludeme("next")]
fn next(cx: &Lowering) -> Int {
    cx.scope.next()
}

/// The number of the player who made the previous move, or with `MoverLastTurn`, who had the previous turn.
#[ludeme("prev")]
fn prev(cx: &Lowering, which: Option<Previous>) -> Int {
    if which == Some(Previous::MoverLastTurn) { cx.scope.mover_last_turn() } else { cx.scope.prev() }
}

/// The number that `(set Var …)` last gave this name, or -1.
///
/// ```lud
/// (set Var "Taken" (+ (var "Taken") 1))
/// ```
#[ludeme("var")]
fn variable(cx: &Lowering, name: Option<String>) -> Int {
    cx.names.variable(name.as_deref()).get()
}

/// A number that goes up by one with every move, and that `(set Counter)` resets.
#[ludeme("counter")]
fn counter(cx: &Lowering) -> Int {
    cx.state.counter.get()
}

/// A player's score.
///
/// ```lud
/// (>= (score Mover) 10)
/// ```
#[ludeme("score", uses(scores))]
fn score(cx: &Lowering, player: PlayerRef) -> Int {
    cx.state.scores.load(&player.index)
}

/// What a player has left to bet, or -1 for a number that is no player's.
#[ludeme("amount")]
fn amount(cx: &Lowering, player: PlayerRef) -> Int {
    cx.code.share("player", &player.index, |player| {
        player.greater(0).and(player.at_most(cx.equipment.players)).choose(cx.state.amounts.load(player), -1)
    })
}

/// What has been bet.
#[ludeme("pot")]
fn pot(cx: &Lowering) -> Int {
    cx.state.pot.get()
}

/// The number that `(set Value …)` last gave a player, or -1.
#[ludeme("value Player")]
fn player_value(cx: &Lowering, player: Someone) -> Int {
    cx.state.player_values.load(&player.index)
}

/// The value that the last move left pending, or zero unless it left exactly one.
#[ludeme("value Pending")]
fn pending_value(cx: &Lowering) -> Int {
    cx.state.pending_count.get().equals(1).choose(cx.state.pending_value, 0)
}

/// The number of moves, or of turns for each player, after which the game is a draw.
#[ludeme("value MoveLimit", "value TurnLimit")]
fn limit(cx: &Lowering) -> Int {
    if cx.calls.spelling() == "value MoveLimit" { MOVE_LIMIT } else { TURN_LIMIT }.into()
}

/// How many moves have been played.
#[ludeme("count Moves")]
fn count_moves(cx: &Lowering, _kind: Option<SiteType>) -> Int {
    cx.state.moves.get()
}

/// How many moves have been played in this turn.
#[ludeme("count MovesThisTurn")]
fn count_moves_this_turn(cx: &Lowering, _kind: Option<SiteType>) -> Int {
    cx.state.moves_this_turn.get()
}

/// The number of this turn, from 1.
#[ludeme("count Turns")]
fn count_turns(cx: &Lowering, _kind: Option<SiteType>) -> Int {
    cx.state.turns.get()
}

/// How many players the game has.
#[ludeme("count Players")]
fn count_players(cx: &Lowering, _kind: Option<SiteType>) -> Int {
    cx.equipment.players.into()
}

/// How many players are still in the game.
#[ludeme("count Active")]
fn count_active(cx: &Lowering, _kind: Option<SiteType>) -> Int {
    Expr::sum_of((1..=cx.equipment.players).map(|player| cx.standings.is_active(&player.into()).to_int()))
}

/// How many phases the rules have.
#[ludeme("count Phases")]
fn count_phases(cx: &Lowering, _kind: Option<SiteType>) -> Int {
    let mut phases = 0;
    cx.tree.visit(&mut |call| phases += i32::from(call.is("phase") && call.returns() != "Int"));
    phases.max(1).into()
}
