//! Asks about moves that have not been played.

use ludc_ir::typed::*;

use super::{Lowering, Routine, functions, legal, phases};
use crate::scope::Purpose;

/// Lowers a question about moves. It becomes a function if those moves ask it again, or if it tries out the moves of
/// every piece, which is too much code to repeat.
pub fn look<T: Typed>(cx: &Lowering, question: impl FnOnce(&Lowering) -> T) -> T {
    let origin = cx.calls.origin();
    let tries_all =
        |call: &crate::check::Call| call.arg("if_afterwards").is_some() && call.args[0].mentions("forEach Piece");
    let is_large = cx.calls.running().is_some_and(|call| call.args.iter().any(|arg| arg.any(tries_all)));
    if is_large || cx.calls.enclosing().filter(|call| call.origin == origin).count() > 1 {
        functions::call_in_scope(cx, question)
    } else {
        let answer = question(cx);
        if cx.scope.purpose.all_at_once { T::from_ir(functions::outlined(cx, answer.into_ir())) } else { answer }
    }
}

/// Whether a player would have a move if it were their turn, after that of `previous`.
pub fn could_move(cx: &Lowering, player: usize, previous: Int, in_play: bool) -> Bool {
    let purpose = Purpose {
        testing_stalemate: true,
        testing_threats: cx.scope.purpose.testing_threats,
        in_play,
        ..Purpose::default()
    };
    functions::call(cx, Routine::CanMove { player, purpose }, [previous], |cx, [previous]| {
        cx.scope.enter_turn(player, purpose);
        let next = cx.standings.successor(&cx.scope.mover());
        cx.code.bind("next", next, |next| {
            (cx.scope.prev, cx.scope.next) = (Some(previous), Some(next.clone()));
            legal::may_swap(cx).or(has_allowed_move(cx, phases::phase_moves))
        })
    })
}

/// Whether the meta rules allow any of these moves.
pub fn has_allowed_move(cx: &Lowering, moves: impl FnOnce(&Lowering) -> Moves) -> Bool {
    let effects = legal::meta_rules_look_ahead(cx);
    cx.scoped(|cx| {
        cx.scope.purpose = Purpose { effects, all_at_once: false, ..cx.scope.purpose };
        cx.scope.play_from_here();
        let moves = moves(cx);
        let moves = if effects { cx.code.unnested(&moves) } else { moves };
        cx.code.any_move(&moves, |offer| legal::is_allowed(cx, offer))
    })
}
