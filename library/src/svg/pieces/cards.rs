//! Playing cards, and the backs of all pieces that are face down.

use ludc_compiler::equipment::Equipment;
use maud::Markup;

use super::{Painter, tiles};
use crate::svg::art::{Figure, words_of};
use crate::svg::colour::Colour;
use crate::svg::design::Design;
use crate::svg::geometry::{Frame, ORIGIN, xy};
use crate::svg::item::Owner;
use crate::svg::shapes::{circle, fitted_text, layers, moved, rimmed_block, scaled, stroked, text};

/// The name, what a card's corner says, and the figure of a court card.
#[rustfmt::skip]
const RANKS: [(&str, &str, &str); 14] = [
    ("Ace", "A", ""), ("Two", "2", ""), ("Three", "3", ""), ("Four", "4", ""), ("Five", "5", ""), ("Six", "6", ""),
    ("Seven", "7", ""), ("Eight", "8", ""), ("Nine", "9", ""), ("Ten", "10", ""), ("Jack", "J", "commoner"),
    ("Queen", "Q", "queen"), ("King", "K", "king"), ("Joker", "*", "fool"),
];
const SUITS: [&str; 4] = ["Heart", "Diamond", "Spade", "Club"];

pub(super) struct Card {
    rank: String,
    court: Option<Figure>,
    suit: Option<&'static str>,
}

/// A king and a queen could be chessmen, so it takes a card that only a pack has.
pub(in crate::svg) fn is_played_with_cards(equipment: &Equipment) -> bool {
    let is_only_a_card = |card: Card| card.suit.is_some() || ["A", "J", "*"].contains(&card.rank.as_str());
    equipment.cards() > 0
        || equipment.pieces[1..].iter().filter_map(|piece| Card::named(&piece.base_name)).any(is_only_a_card)
}

impl Card {
    /// From a name such as `Queen` or `TenOfHearts`.
    pub fn named(name: &str) -> Option<Self> {
        let mut words = words_of(name);
        let suit = SUITS.into_iter().find(|suit| words.iter().any(|word| word.trim_end_matches('s') == *suit));
        words.retain(|word| word != "Of" && word != "Card" && Some(word.trim_end_matches('s')) != suit);
        let [word] = &words[..] else { return None };
        let (_, rank, court) = RANKS.iter().find(|rank| rank.0 == word)?;
        Some(Self { rank: (*rank).to_owned(), court: Figure::named(court), suit })
    }

    pub fn draw(&self) -> Markup {
        let ink = if self.suit.is_some_and(|suit| SUITS[..2].contains(&suit)) { Colour::RED } else { Colour::INK };
        let pip = Figure::named(&self.suit.unwrap_or("Spade").to_lowercase()).map(|pip| pip.draw(ink, ink, ink, 1.0));
        let court = self.court.map(|court| court.draw(Colour::hex(0xf0c04a), ink, ink, 4.0));
        let small_pip = pip.clone().filter(|_| self.suit.is_some()).map(|pip| moved(xy(18.0, -31.0), scaled(0.2, pip)));
        layers([
            blank(Colour::WHITE),
            fitted_text(xy(-18.0, -31.0), &self.rank, 24.0, 28.0, ink),
            small_pip.unwrap_or_default(),
            moved(xy(0.0, 12.0), scaled(0.56, court.or(pip).unwrap_or_default())),
        ])
    }
}

pub(super) fn blank(fill: Colour) -> Markup {
    rimmed_block(Frame::about(ORIGIN, xy(68.0, 92.0)), 7.0, fill, Colour::INK, 1.5)
}

/// It depends only on the game and on the owner, if that is known.
pub(super) fn back(painter: &Painter, owner: Option<Owner>) -> Markup {
    let setting = painter.setting;
    let colour = match owner {
        Some(Owner::Player(player)) => setting.style.of_player(player),
        _ => Colour::hex(0x46629e),
    };
    if painter.has_cards {
        let pattern = "M0-32 20 0 0 32-20 0ZM0-18 11 0 0 18-11 0Z";
        let panel = rimmed_block(Frame::about(ORIGIN, xy(56.0, 80.0)), 4.0, colour, colour.darker(0.4), 1.0);
        return layers([blank(Colour::WHITE), panel, stroked(pattern, colour.ink().faded(0.7), 2.0)]);
    }
    if setting.equipment.pieces.iter().any(|piece| piece.domino.is_some()) {
        return tiles::domino_back();
    }
    let edge = colour.darker(0.7);
    let has_squares = setting.design == Design::Shogi || setting.style.has("piece background");
    let body = if has_squares {
        rimmed_block(Frame::about(ORIGIN, xy(80.0, 80.0)), 12.0, colour, edge, 2.5)
    } else {
        circle(43.0, colour, edge, 2.5)
    };
    layers([body, text(ORIGIN, "?", 44.0, colour.ink().faded(0.55))])
}
