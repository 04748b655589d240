//! Matches.

use crate::equipment::Players;
use crate::lower::{End, Match, Subgame};
use crate::ludemes::prelude::*;

/// The most games that a match may list.
const MAX_SUBGAMES: usize = 32;

struct Games(Vec<Subgame>);

kind!(Games, "a `(games …)` clause");

/// Several games, played one after the other for points until the end rules, tested after each, give a result.
#[ludeme("match")]
fn series(
    name: String,
    /// Two if left out.
    players: Option<Players>,
    games: Games,
    end: Lazy<End>,
) -> Match {
    Match { name, players: players.map_or(2, |players| players.0.len().max(1)), games: games.0, end }
}

/// The games of a match.
#[ludeme("games")]
fn games(diagnostics: &Diagnostics, games: OneOrMany<Subgame>) -> Games {
    if !(1..=MAX_SUBGAMES).contains(&games.len()) {
        diagnostics.invalid(format!("a match has from 1 to {MAX_SUBGAMES} games"));
    }
    Games(games.into_iter().take(MAX_SUBGAMES).collect())
}

/// One game of a match. It is looked for among the `.lud` files beside the match's own.
#[ludeme("subgame")]
fn subgame(
    calls: &Calls,
    /// The name that the game gives itself.
    name: String,
    /// An item of one of its options, such as `"Players/3"`.
    option: Option<String>,
    /// The index, from 0, of the game that follows; if left out, the next in the list, and after the last the first.
    #[named]
    next: Option<Lazy<Int>>,
    /// The points for winning it, worked out on its last position; one if left out.
    #[named]
    result: Option<Lazy<Int>>,
) -> Subgame {
    Subgame { name, option, next, worth: result, origin: calls.origin() }
}

/// A player's points in the match, or -1 outside a match.
#[ludeme("matchScore")]
fn match_score(cx: &Lowering, player: Role) -> Int {
    cx.outer_match.map_or((-1).into(), |totals| totals.scores.load(cx.scope.player(player)))
}

/// How many games of the match have been played to their end.
#[ludeme("count Trials")]
fn count_trials(cx: &Lowering, _kind: Option<SiteType>) -> Int {
    cx.outer_match.map_or(0.into(), |totals| totals.moves.get())
}
