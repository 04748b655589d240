//! The numbers that a ludeme gives to those inside it, and those that the last move left.

use crate::ludemes::clauses::WhenType;
use crate::ludemes::prelude::*;

/// The site that the move under consideration leaves.
///
/// ```lud
/// (move Step (from if:(is In (from) (sites Bottom))) (to if:(is Empty (to))))
/// ```
#[ludeme("from")]
fn from(
    scope: &Scope,
    /// With `StartOfTurn`, the site that the first move of this turn left.
    #[named]
    at: Option<WhenType>,
) -> Int {
    if at == Some(WhenType::StartOfTurn) { scope.turn_start_from() } else { scope.get(Register::From) }
}

macro_rules! registers {
    ($($(#[$doc:meta])* $name:ident $spelling:literal $register:ident;)*) => {$(
        $(#[$doc])*
        #[ludeme($spelling)]
        fn $name(scope: &Scope) -> Int {
            scope.get(Register::$register)
        }
    )*};
}

registers! {
    /// The site that the move under consideration goes to.
    ///
    /// ```lud
    /// (move Step (to if:(is Empty (to))))
    /// ```
    to "to" To;
    /// The site that the move under consideration passes over.
    between "between" Between;
    /// The site that the enclosing loop has reached.
    ///
    /// ```lud
    /// (forEach Site (sites Top) (remove (site)))
    /// ```
    site "site" Site;
    /// The level of a stack that the enclosing loop has reached, from 0 at the bottom.
    level "level" Level;
    /// The number that the enclosing loop has reached.
    value "value" Value;
    /// The pips of the die that `(forEach Die …)` has reached.
    pips "pips" Pips;
    /// The player that the enclosing loop has reached.
    player "player" Player;
    /// The number of the track that the enclosing ludeme is following.
    track "track" Track;
    /// In `(forAll Hint …)`, how many edges are drawn at the hint's vertex.
    edge "edge" Edge;
}

/// The site that the last move went to, or -1. Before the first move, it is the last site that the start rules filled.
///
/// ```lud
/// (is In (last To) (sites Top))
/// ```
#[ludeme("last To", uses(last_actions if call.has("after_consequence")))]
fn last_to(
    state: &State,
    /// Whether to ask about the last thing that its `then` did.
    #[named]
    after_consequence: Option<Bool>,
) -> Int {
    after_consequence.unwrap_or(false.into()).choose(state.last_action_to, state.last_to)
}

/// The site that the last move left, or -1. Before the first move, it is the last site that the start rules filled.
#[ludeme("last From", uses(last_actions if call.has("after_consequence")))]
fn last_from(
    state: &State,
    /// Whether to ask about the last thing that its `then` did.
    #[named]
    after_consequence: Option<Bool>,
) -> Int {
    after_consequence.unwrap_or(false.into()).choose(state.last_action_from, state.last_from)
}

/// The level that the last move went to, or that it left.
#[ludeme("last LevelTo", "last LevelFrom", uses(last_levels, last_actions if call.has("after_consequence")))]
fn last_level(cx: &Lowering, #[named] after_consequence: Option<Bool>) -> Int {
    if after_consequence.is_some_and(|after| after.as_bool() != Some(false)) {
        cx.diagnostics.refuse("`afterConsequence:`");
    }
    if cx.calls.spelling() == "last LevelTo" { cx.state.last_level_to.get() } else { cx.state.last_level_from.get() }
}
