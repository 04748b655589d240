//! Games in which the players do not take turns.
//!
//! Where moves are simultaneous, the players still choose one after the other. But a choice is only noted, as its
//! place in that player's list of moves, so those who choose later see the same position. Once the last has chosen, all
//! the moves are worked out on that position and played as one.
//!
//! A simulation has nobody to choose. It is run as a game for one player, whose only move does all that the rules give.

use ludc_ir::typed::*;

use super::{Lowering, legal, phases, turn};
use crate::code::{Offer, consume};
use crate::scope::Purpose;

/// Whether the moves that are marked as this player's are on offer.
pub fn is_chooser(cx: &Lowering, player: Option<Int>) -> Bool {
    let is_chosen = cx.features.simultaneous && !cx.scope.purpose.all_at_once;
    player.filter(|_| is_chosen).map_or(true.into(), |player| player.equals(cx.scope.mover()))
}

/// Replaces each of the mover's legal moves with what `change` makes of it and of its place in the list.
fn numbered_moves<S: Runnable>(cx: &Lowering, mut change: impl FnMut(Offer, &Int) -> S) -> S {
    let moves = legal::legal_moves(cx);
    cx.code.local("place", 0, |place| {
        consume(&moves, &mut |offer| {
            seq([place.increase(1).into(), cx.code.bind("place", place, |place| change(offer, place))])
        })
    })
}

/// The generator of the mover's choices, each of which only notes that it was made.
pub(super) fn choices(cx: &Lowering) -> Moves {
    numbered_moves(cx, |offer, place| {
        let actions = cx.actions().act([place.clone()], |[place]| cx.state.choices.store(cx.scope.mover(), place));
        Offer { actions, then: Statement::nothing(), ..offer }.done()
    })
}

/// What follows a choice. `finish` is what follows a move.
pub(super) fn after_choice(cx: &Lowering, finish: Statement) -> Statement {
    let (state, players) = (cx.state, cx.equipment.players);
    let rounds = [false, true].into_iter().flat_map(|is_late| (1..=players).map(move |player| (is_late, player)));
    let chosen = seq(rounds.map(|(late_consequences, player)| {
        cx.scoped(|cx| {
            cx.scope.enter_turn(player, Purpose { effects: true, late_consequences, ..Purpose::default() });
            numbered_moves(cx, |offer, place| {
                let offer = if late_consequences { Offer { actions: Statement::nothing(), ..offer } } else { offer };
                // Ludii has no last move here. Each `then` is given its own.
                let noted = cx.actions().act([offer.from.clone(), offer.to.clone()], |[from, to]| {
                    seq([state.last_from.set(from), state.last_to.set(to)])
                });
                state.choices.load(player).equals(place).then(offer.before(&noted).staged())
            })
        })
    }));
    let together = cx.offer(chosen);
    let forgotten = seq((1..=players).map(|player| state.choices.store(player, 0)));
    let played = seq([turn::played(cx, &together, false), forgotten, finish]);
    cx.code.bind("next", cx.scope.next(), |next| {
        next.greater(cx.scope.mover())
            .choose(seq([state.mover.set(next), state.next.set(cx.standings.successor(next))]), played)
    })
}

/// The one move of a simulation, unless its rules give nothing to do.
pub(super) fn simulated_step(cx: &Lowering) -> Moves {
    let moves = cx.for_purpose(Purpose { all_at_once: true, ..cx.scope.purpose }, phases::phase_moves);
    let actions = consume(&moves, &mut |offer| offer.staged());
    cx.code.has_move(&moves).then(cx.offer(actions).done())
}
