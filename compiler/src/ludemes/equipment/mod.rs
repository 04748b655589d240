//! The ludemes that declare the players and the equipment. [`crate::equipment`] then numbers what they declare.

mod boards;
mod pieces;
mod tables;

use std::ops::RangeInclusive;

use crate::equipment::{Item, Items, MAX_PLAYERS, Players};
use crate::ludemes::prelude::*;

struct Seat(Option<Direction>);

kind!(Seat, "a `(player …)` with a direction");

/// `number` if it is within `range`, or else the nearest that is, once the mistake has been reported.
pub(super) fn bounded(cx: &Lowering, parameter: &str, what: &str, number: i32, range: RangeInclusive<usize>) -> usize {
    let nearest = (number.max(0) as usize).clamp(*range.start(), *range.end());
    if nearest as i32 != number {
        let message = format!("{what} must be between {} and {}, but is {number}", range.start(), range.end());
        cx.diagnostics.report_argument(parameter, Diagnostic::error(Code::InvalidValue, message));
    }
    nearest
}

fn facing(cx: &Lowering, direction: Option<Direction>) -> Option<Direction> {
    if let Some(class) = direction.filter(|direction| !direction.is_facing()) {
        let error =
            Diagnostic::error(Code::InvalidValue, format!("`{class}` is several directions, so nothing can face it"));
        cx.diagnostics.report_argument("direction", error.help("name one, such as `N`"));
    }
    direction.filter(|direction| direction.is_facing())
}

/// How many players there are.
///
/// ```lud
/// (players 2)
/// ```
#[ludeme("players", uses(simulation if call.number("count") == Some(0)))]
fn player_count(cx: &Lowering, count: i32) -> Players {
    Players(vec![None; bounded(cx, "count", "the number of players", count, 0..=MAX_PLAYERS)])
}

/// The players, each with the way that their pieces face.
///
/// ```lud
/// (players {(player N) (player S)})
/// ```
#[ludeme("players")]
fn player_list(cx: &Lowering, seats: Vec<Seat>) -> Players {
    let count = bounded(cx, "seats", "the number of players", seats.len() as i32, 0..=MAX_PLAYERS);
    Players(seats[..count].iter().map(|seat| seat.0).collect())
}

/// A player whose pieces face one way, which gives `Forward` its meaning for them.
#[ludeme("player")]
fn seat(cx: &Lowering, direction: Direction) -> Seat {
    Seat(facing(cx, Some(direction)))
}

/// All that the game is played with: one board, and any pieces, hands, dice, regions and maps.
///
/// ```lud
/// (equipment {(board (square 3)) (piece "Disc" Each)})
/// ```
#[ludeme("equipment")]
fn equipment(calls: &Calls, items: Vec<Item>) -> Items {
    Items { items, origin: calls.origin() }
}
