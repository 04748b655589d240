//! Conditions on the players, the dice, and the rest of a position besides its pieces.

use crate::equipment::ContainerKind;
use crate::ludemes::players::Someone;
use crate::ludemes::prelude::*;

/// True for the number of a player who is against the mover. The owner of shared pieces is; nobody, zero, is not.
///
/// ```lud
/// (is Enemy (who at:(to)))
/// ```
#[ludeme("is Enemy")]
fn is_enemy(cx: &Lowering, player: Someone) -> Bool {
    cx.code.share("player", &player.index, |player| cx.scope.is_enemy(player))
}

/// True for the number of the mover, or of a player in the mover's team.
#[ludeme("is Friend")]
fn is_friend(cx: &Lowering, player: Someone) -> Bool {
    cx.code.share("player", &player.index, |player| cx.scope.is_friend(player))
}

/// True for the number of the player who is moving.
#[ludeme("is Mover")]
fn is_mover(scope: &Scope, player: Someone) -> Bool {
    player.index.equals(scope.mover())
}

/// True for the number of the player who moves next.
#[ludeme("is Next")]
fn is_next(scope: &Scope, player: Someone) -> Bool {
    player.index.equals(scope.next())
}

/// True for the number of the player who made the previous move. So this holds when a player is moving again:
///
/// ```lud
/// (is Prev Mover)
/// ```
#[ludeme("is Prev")]
fn is_prev(scope: &Scope, player: Someone) -> Bool {
    player.index.equals(scope.prev())
}

/// True for a player who is still in the game.
#[ludeme("is Active")]
fn is_active(standings: &Standings, player: Someone) -> Bool {
    standings.is_active(&player.index)
}

/// True for a player who is still in the game and for whom `(trigger …)` has been played. Ludii does not tell events
/// apart, so their names are only comments.
#[ludeme("is Triggered")]
fn is_triggered(state: &State, _event: String, player: Someone) -> Bool {
    state.triggered.get().bit_and(state.active).has_bit(player.index.minus(1))
}

/// True when the last move played `(set Pending …)`.
#[ludeme("is Pending")]
fn is_pending(state: &State) -> Bool {
    state.pending_count.get().differs(0)
}

/// True when a move of this turn has started or ended on a site.
#[ludeme("is Visited", uses(visits))]
fn is_visited(state: &State, site: Int) -> Bool {
    state.visited.get().contains(site)
}

/// True when the last move was a pass.
#[ludeme("was Pass")]
fn was_pass(state: &State) -> Bool {
    state.last_was_pass.get()
}

/// True when the last move left, or went to, a site of this kind.
#[ludeme("is LastFrom", "is LastTo", uses(last_kinds))]
fn is_last_on(cx: &Lowering, kind: SiteType) -> Bool {
    let last = if cx.calls.spelling() == "is LastTo" { cx.state.last_to_kind } else { cx.state.last_from_kind };
    last.get().equals(kind as usize)
}

/// True when this has been proposed and not yet voted on.
#[ludeme("is Proposed")]
fn is_proposed(state: &State, names: &Names, proposition: String) -> Bool {
    let text = names.text(&proposition);
    state.propositions.get().find(text).at_least(0)
}

/// True when the last move ended a vote with this outcome.
#[ludeme("is Decided")]
fn is_decided(state: &State, names: &Names, outcome: String) -> Bool {
    let text = names.text(&outcome);
    state.decided.get().equals(text)
}

/// True when the dice that were last rolled all show the same.
#[ludeme("all DiceEqual")]
fn all_dice_equal(state: &State) -> Bool {
    state.dice_equal.get()
}

/// True when every die has been used.
#[ludeme("all DiceUsed")]
fn all_dice_used(code: &Builder, state: &State) -> Bool {
    Bool::all_of((0..code.vars()[state.dice.var()].len).map(|die| state.dice.load(die).equals(0)))
}

/// True when a die of the first set shows this many pips and has not been used.
#[ludeme("is AnyDie")]
fn is_any_die(cx: &Lowering, pips: Option<Int>) -> Bool {
    let set = cx.equipment.containers.iter().find(|container| container.kind == ContainerKind::Dice);
    let dice = set.map_or(0, |set| set.dice.len());
    pips.map_or(false.into(), |pips| {
        cx.code.share("pips", &pips, |pips| Bool::any_of((0..dice).map(|die| cx.state.dice.load(die).equals(pips))))
    })
}
