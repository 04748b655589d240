//! Lowers moves for a purpose other than offering them: to play them all, to try each, or only to look at them.

use ludc_ir::typed::*;

use super::Lowering;
use crate::check::Lazy;
use crate::code::{consume, maybe};
use crate::scope::Purpose;

/// Lowers moves that are all to be played, and gives marked code that plays them.
pub fn staged(cx: &Lowering, moves: &Lazy<Moves>) -> Statement {
    let generator =
        cx.for_purpose(Purpose { effects: true, all_at_once: true, ..cx.scope.purpose }, |cx| cx.lower(moves));
    consume(&cx.code.unnested(&generator), &mut |offer| offer.staged())
}

/// [`staged`] for the side effects of a move, which matter only if that move is played.
pub fn side_effects(cx: &Lowering, moves: Option<&Lazy<Moves>>) -> Statement {
    maybe(moves.filter(|_| cx.scope.purpose.effects).map(|moves| staged(cx, moves)))
}

/// Lowers moves that will only be looked at.
pub fn inspected(cx: &Lowering, moves: &Lazy<Moves>) -> Moves {
    cx.for_purpose(Purpose { effects: false, all_at_once: false, ..cx.scope.purpose }, |cx| cx.lower(moves))
}

/// Lowers moves so that each can be tried out where it is found.
pub fn playable(cx: &Lowering, moves: &Lazy<Moves>) -> Moves {
    let moves = cx.for_purpose(Purpose { effects: true, ..cx.scope.purpose }, |cx| cx.lower(moves));
    cx.code.unnested(&moves)
}
