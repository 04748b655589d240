//! What a piece looks like, going by its name. One whose name says nothing is a token, which may be given letters.

use maud::{Markup, html};

use super::captions::Captions;
use super::cards::Card;
use super::mahjong::Mahjong;
use super::oriental::Oriental;
use super::subject::Subject;
use super::tiles;
use crate::svg::art::{Figure, readings};
use crate::svg::colour::Colour;
use crate::svg::design::Design;
use crate::svg::geometry::{Frame, ORIGIN, Short, xy};
use crate::svg::shapes::{circle, fitted_text, layers, outlined, rimmed_block, scaled, stroked};

const RADIUS: f64 = 43.0;

#[derive(Clone, Copy)]
pub(super) struct Coat {
    pub fill: Colour,
    pub edge: Colour,
    /// For what is drawn on the fill.
    pub ink: Colour,
}

pub(super) enum Form {
    Stone,
    Disc,
    /// A draughtsman, which is so many counters high.
    Counter(u8),
    /// A disc whose name nothing here knows.
    Token,
    Figure(Figure),
    /// A figure on a disc.
    Emblem(Figure),
    Oriental(Oriental),
    Card(Card),
    Mahjong(Mahjong),
    Tile,
    /// A square with words on it.
    Plaque(String),
}

impl Form {
    pub fn of(subject: &Subject, has_cards: bool, captions: &Captions) -> Self {
        let (setting, image) = (subject.setting, subject.image());
        if subject.piece.tile.is_some() {
            return Self::Tile;
        }
        if subject.has_style("Text") {
            return Self::Plaque(captions.name_of(subject.seen.piece).to_owned());
        }
        if let Some(card) = Card::named(&image).filter(|_| has_cards) {
            return Self::Card(card);
        }
        if let Some(tile) = Mahjong::named(&image) {
            return Self::Mahjong(tile);
        }
        let readings = readings(&image);
        let known = readings.iter().find_map(|name| Self::named(subject, name));
        let is_plain = matches!(known, Some(Self::Stone | Self::Disc | Self::Counter(_)));
        if let Some(piece) = Oriental::of(subject, &readings, &image).filter(|_| !is_plain) {
            return Self::Oriental(piece);
        }
        // A thin figure would be lost among lines, and an abstract set is all discs.
        let wants_disc = setting.style.is_family("Abstract") || setting.design == Design::Lines;
        match known {
            Some(Self::Figure(figure)) if wants_disc && figure.family == "People and animals" => Self::Emblem(figure),
            Some(Self::Disc) if setting.design == Design::Go => Self::Stone,
            known => known.unwrap_or(Self::Token),
        }
    }

    fn named(subject: &Subject, name: &str) -> Option<Self> {
        let faces_crosses = || {
            let pieces = subject.setting.equipment.pieces.iter();
            pieces
                .filter(|piece| piece.base_name == "Cross")
                .any(|cross| cross.owner != subject.piece.owner && cross.owner > 0)
        };
        Some(match name {
            "marker" | "ball" | "stone" | "seed" | "marble" | "pebble" => Self::Stone,
            "disc" if faces_crosses() => Self::Figure(Figure::named("ring")?),
            "disc" | "dot" | "circle" | "urpiece" => Self::Disc,
            "counter" | "checker" => Self::Counter(1),
            "doublecounter" | "discdouble" => Self::Counter(2),
            "counterstar" => Self::Emblem(Figure::named("star")?),
            _ => Self::Figure(Figure::named(name)?),
        })
    }

    /// Whether words may be written across it.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Figure(figure) => {
                ["square", "hex", "octagon", "pentagon", "diamond", "triangle"].contains(&figure.name)
            }
            _ => matches!(self, Self::Stone | Self::Disc | Self::Counter(1) | Self::Token),
        }
    }

    pub fn is_wedge(&self) -> bool {
        matches!(self, Self::Oriental(piece) if piece.is_wedge)
    }

    /// Whether the way that it lies means something.
    pub fn points(&self) -> bool {
        match self {
            Self::Figure(figure) => {
                ["trianglen", "triangles", "trianglee", "trianglew", "arrow", "minus"].contains(&figure.name)
            }
            _ => self.is_wedge() || matches!(self, Self::Tile),
        }
    }

    pub fn draw(&self, subject: &Subject, coat: Coat) -> Markup {
        let Coat { fill, edge, ink } = coat;
        let ring = |radius: f64| circle(radius, Colour::CLEAR, ink.faded(0.28 * fill.opacity()), 2.5);
        let disc = || circle(RADIUS, fill, edge, 2.5);
        match self {
            Self::Stone => layers([circle(RADIUS, fill, edge, 1.8), shine(RADIUS, fill)]),
            Self::Disc => layers([disc(), ring(33.0)]),
            Self::Token => layers([disc(), ring(37.0)]),
            Self::Counter(height) => counter(coat, *height, subject.setting.style.is_family("Isometric")),
            Self::Figure(figure) => figure.draw(fill, edge, ink, 3.0),
            Self::Emblem(figure) => layers([disc(), scaled(0.7, figure.draw(fill.mixed(ink, 0.12), ink, ink, 4.0))]),
            Self::Card(card) => card.draw(),
            Self::Mahjong(tile) => tile.draw(),
            Self::Tile => tiles::tile(subject, coat),
            Self::Plaque(words) => layers([
                rimmed_block(Frame::about(ORIGIN, xy(90.0, 90.0)), 10.0, fill, edge, 2.5),
                fitted_text(ORIGIN, words, 50.0, 78.0, ink),
            ]),
            // It is drawn with its letters, which do not turn.
            Self::Oriental(_) => Markup::default(),
        }
    }
}

fn shine(radius: f64, fill: Colour) -> Markup {
    html! { @if fill.is_solid() { circle r=(Short(radius)) fill="url(#shine)" {} } }
}

/// A king is two counters, and wears a crown. `shows_side` is for a view from a little in front.
fn counter(Coat { fill, edge, ink }: Coat, height: u8, shows_side: bool) -> Markup {
    let ridge = ink.faded(0.3);
    let crown = Figure::named("crown").filter(|_| height > 1).map(|crown| {
        scaled(0.62, crown.draw(Colour::hex(0xe9b92f), Colour::hex(0x4a3608), Colour::hex(0x4a3608), 4.0))
    });
    let face = crown.unwrap_or_else(|| layers([31.0, 20.0].map(|radius| circle(radius, Colour::CLEAR, ridge, 2.5))));
    if !shows_side {
        return layers([circle(RADIUS, fill, edge, 2.5), face]);
    }
    let side = outlined("M-42-4V6A42 37 0 0 0 42 6V-4Z", fill.darker(0.22), edge, 2.5);
    let seam = (height > 1).then(|| stroked("M-42 1A42 37 0 0 0 42 1", edge, 1.5));
    html! {
        (side)
        (seam.unwrap_or_default())
        g transform="translate(0 -5)scale(1 .88)" { (circle(42.0, fill, edge, 2.5)) (face) }
    }
}
