//! What Ludii does with a deck by itself: it shuffles it before the start rules.

use ludc_board::SiteType;
use ludc_ir::typed::*;

use super::{Lowering, chance};
use crate::position::{Added, Place};

pub(super) fn shuffle_decks(cx: &Lowering) -> Statement {
    seq(cx.equipment.decks().map(|deck| {
        let place = Place::new(Some(SiteType::Cell), &deck.first_site.into());
        cx.code.local("pile", Ints::of(deck.cards.clone().map(|card| card as i32)), |pile| {
            draw_all(cx, pile, |card| cx.code.settle(&cx.actions().add(&place, &Added::one(card))))
        })
    }))
}

/// Runs `body` for each item of a list, in a random order, and leaves the list empty.
pub fn draw_all(cx: &Lowering, pile: Variable<Ints>, body: impl FnOnce(&Int) -> Statement) -> Statement {
    cx.code.range("dealt", 0, pile.get().length(), |dealt| {
        let chosen = chance::random(cx, &pile.get().length(), dealt);
        cx.code.bind("chosen", chosen, |chosen| {
            seq([body(&pile.get().item(chosen)), pile.set(pile.get().remove_item(chosen))])
        })
    })
}
