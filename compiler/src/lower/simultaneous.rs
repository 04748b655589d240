//! Games in which the players do not take turns.
//!
//! Where moves are simultaneous, the players still choose one after the other. But a choice is only noted, as its
//! place in that player's list of moves, so those who choose later see the same position. Once the last has chosen, all
//! the moves are worked out on that position and played as one.
//!
//! A simulation has nobody to choose. It is run as a game for one player, whose only move does all that the rules give.

use ludc_ir::Expr;

use super::offer::consume;
use super::{Lowering, Offer, Purpose};

impl Lowering {
    /// Whether the moves that are marked as this player's are on offer.
    pub(crate) fn is_chooser(&self, player: Option<Expr>) -> Expr {
        let is_chosen = self.features.simultaneous && !self.scope.purpose.all_at_once;
        player.filter(|_| is_chosen).map_or(true.into(), |player| player.equals(self.mover()))
    }

    /// Replaces each of the mover's legal moves with what `change` makes of it and of its place in the list.
    fn numbered_moves(&mut self, mut change: impl FnMut(&mut Self, Offer, &Expr) -> Expr) -> Expr {
        let moves = self.legal_moves();
        self.local("place", 0, |cx, place| {
            consume(&moves, &mut |offer| {
                Expr::seq([place.increase(1), cx.bind("place", place, |cx, place| change(cx, offer, place))])
            })
        })
    }

    /// The generator of the mover's choices, each of which only notes that it was made.
    pub(super) fn choices(&mut self) -> Expr {
        self.numbered_moves(|cx, offer, place| {
            let actions = cx.act([place.clone()], |cx, [place]| cx.state.choices.store(cx.mover(), place));
            Offer { actions, then: Expr::unit(), ..offer }.done()
        })
    }

    /// What follows a choice. `finish` is what follows a move.
    pub(super) fn after_choice(&mut self, finish: Expr) -> Expr {
        let (state, players) = (self.state, self.players());
        let rounds = [false, true].into_iter().flat_map(|is_late| (1..=players).map(move |player| (is_late, player)));
        let chosen = Expr::seq(rounds.map(|(late_consequences, player)| {
            self.scoped(|cx| {
                cx.enter_turn(player, Purpose { effects: true, late_consequences, ..Purpose::default() });
                cx.numbered_moves(|cx, offer, place| {
                    let offer = if late_consequences { Offer { actions: Expr::unit(), ..offer } } else { offer };
                    // Ludii has no last move here. Each `then` is given its own.
                    let noted = cx.act([offer.from.clone(), offer.to.clone()], |_, [from, to]| {
                        Expr::seq([state.last_from.set(from), state.last_to.set(to)])
                    });
                    state.choices.load(player).equals(place).then(offer.before(&noted).staged())
                })
            })
        }));
        let together = self.offer(chosen);
        let forgotten = Expr::seq((1..=players).map(|player| state.choices.store(player, 0)));
        let played = Expr::seq([self.played(&together, false), forgotten, finish]);
        self.bind("next", self.next(), |cx, next| {
            next.greater(cx.mover())
                .choose(Expr::seq([state.mover.set(next), state.next.set(cx.successor(next))]), played)
        })
    }

    /// The one move of a simulation, unless its rules give nothing to do.
    pub(super) fn simulated_step(&mut self) -> Expr {
        let moves = self.for_purpose(Purpose { all_at_once: true, ..self.scope.purpose }, Self::phase_moves);
        let actions = consume(&moves, &mut |offer| offer.staged());
        self.has_move(&moves).then(self.offer(actions).done())
    }
}
