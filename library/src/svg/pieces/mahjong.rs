//! Mahjong tiles, which have names such as `BambooThree` and `WindEast`.

use maud::Markup;

use super::captions::number_in;
use super::cards::blank;
use super::dice::pips;
use crate::svg::art::{Figure, words_of};
use crate::svg::colour::Colour;
use crate::svg::geometry::{ORIGIN, xy};
use crate::svg::shapes::{layers, moved, scaled, stretched, text};

const GREEN: Colour = Colour::hex(0x217a3c);
const BLUE: Colour = Colour::hex(0x2456b0);

pub(super) enum Mahjong {
    Circles(i32),
    Bamboos(i32),
    Characters(i32),
    Dragon(Colour),
    /// With the first letter of the way that it blows from.
    Wind(String),
    /// A flower or a season, with its figure and the first letters of its name.
    Bonus(Figure, String),
}

impl Mahjong {
    pub fn named(name: &str) -> Option<Self> {
        let words = words_of(name);
        let [suit, rank] = &words[..] else { return None };
        let (number, start) =
            (number_in(rank).map(|number| number as i32), |letters| rank.chars().take(letters).collect());
        Some(match (suit.as_str(), rank.as_str()) {
            ("Circle", _) => Self::Circles(number?),
            ("Bamboo", _) => Self::Bamboos(number?),
            ("Character", _) => Self::Characters(number?),
            ("Dragon", "Red") => Self::Dragon(Colour::RED),
            ("Dragon", "Green") => Self::Dragon(GREEN),
            ("Dragon", "White") => Self::Dragon(Colour::WHITE),
            ("Wind", "North" | "East" | "South" | "West") => Self::Wind(start(1)),
            ("Flower", "Bamboo" | "Chrysanthemum" | "Orchid" | "Plum") => {
                Self::Bonus(Figure::named("flower")?, start(2))
            }
            ("Season", _) => Self::Bonus(Figure::named("sun")?, start(2)),
            _ => return None,
        })
    }

    pub fn draw(&self) -> Markup {
        let face = match self {
            Self::Circles(number) => pips(*number, BLUE),
            Self::Bamboos(number) => stretched(xy(0.85, 1.45), pips(*number, GREEN)),
            Self::Characters(number) => text(ORIGIN, &number.to_string(), 60.0, Colour::RED),
            Self::Dragon(colour) => {
                let diamond = Figure::named("diamond").map(|diamond| diamond.draw(*colour, BLUE, BLUE, 5.0));
                scaled(0.7, diamond.unwrap_or_default())
            }
            Self::Wind(letter) => text(ORIGIN, letter, 52.0, Colour::INK),
            Self::Bonus(figure, letters) => {
                let figure = scaled(0.48, figure.draw(Colour::hex(0xf0a83c), Colour::RED, Colour::RED, 3.0));
                layers([moved(xy(0.0, -16.0), figure), text(xy(0.0, 26.0), letters, 28.0, Colour::INK)])
            }
        };
        layers([stretched(xy(1.2, 1.0), blank(Colour::PAPER)), face])
    }
}
