//! Playing cards. Each is a kind of piece, and a deck is a hand of one site where they start in a stack.

use super::{Container, ContainerKind, Equipment};
use crate::signature::{choice, kind};

/// The most cards in one deck.
pub const MAX_CARDS: usize = 400;

choice! {
    /// What a card shows, whatever its suit.
    pub enum CardType: "a card" { Joker, Ace, Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King }
}

#[derive(Clone, Copy, Debug)]
pub struct Card {
    pub face: CardType,
    /// From 1: clubs, spades, diamonds, hearts.
    pub suit: i32,
    pub rank: i32,
    pub trump_rank: i32,
    pub trump_value: i32,
}

kind!(Card, "a `(card …)` of a deck");

impl Card {
    /// Such as `TenOfHearts`. A suit past the fourth has no name.
    pub fn title(&self) -> String {
        let suit = (1..).zip(["Clubs", "Spades", "Diamonds", "Hearts"]).find(|&(suit, _)| suit == self.suit);
        format!("{}{}", self.face.name(), suit.map(|(_, name)| format!("Of{name}")).unwrap_or_default())
    }

    /// Such as `10♥`. A suit past the fourth is a number: `Q/5`.
    pub fn mark(&self) -> String {
        const FACES: [&str; 14] = ["★", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
        let suit = (1..).zip(["♣", "♠", "♦", "♥"]).find(|&(suit, _)| suit == self.suit);
        FACES[self.face as usize].to_owned() + &suit.map_or_else(|| format!("/{}", self.suit), |(_, sign)| sign.into())
    }
}

impl Equipment {
    /// How many cards there are.
    pub fn cards(&self) -> usize {
        self.pieces.iter().filter(|piece| piece.card.is_some()).count()
    }

    pub fn decks(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().filter(|container| !container.cards.is_empty())
    }

    /// The hands that are no decks.
    pub fn hands(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().filter(|container| container.kind == ContainerKind::Hand && container.cards.is_empty())
    }
}
