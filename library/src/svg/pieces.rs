//! Draws pieces, each round the origin. A piece's shape comes from its name; one that says nothing is a lettered disc.

use ludc_board::Direction;
use ludc_compiler::equipment::{Equipment, Piece};
use ludc_compiler::observe::Level;
use maud::{Markup, html};

use super::style::{Colour, Style};
use super::tenths;

/// A taller stack shows only its top, and its height as a number.
const MOST_LEVELS: usize = 6;
const MOST_IN_COLUMN: usize = 60;
const MOST_SEEDS: usize = 16;
const CHESSMEN: [(&str, char); 6] =
    [("King", '♚'), ("Queen", '♛'), ("Rook", '♜'), ("Bishop", '♝'), ("Knight", '♞'), ("Pawn", '♟')];
const PLAIN: [&str; 8] = ["Disc", "Marker", "Ball", "Counter", "Stone", "Seed", "Stick", "Dot"];

fn label(text: &str, size: i32, y: i32, fill: Colour) -> Markup {
    html! { text y=(y + size * 36 / 100) font-size=(size) fill=(fill) stroke="none" { (text) } }
}

/// How many pieces a site holds, in its corner.
fn badge(count: usize) -> Markup {
    html! {
        g transform="translate(31 31)" {
            circle r="19" fill="#23272f" stroke="#fff" stroke-width="2" {}
            (label(&count.to_string(), 24, 0, Colour::hex(0xffffff)))
        }
    }
}

/// The first letters of a name's words, or its first two if it is one word.
fn initials(name: &str) -> String {
    let capitals: String = name.chars().filter(|letter| letter.is_uppercase()).take(2).collect();
    if capitals.chars().count() == 2 { capitals } else { name.chars().take(2).collect() }
}

pub(super) struct Painter<'a> {
    pub equipment: &'a Equipment,
    pub style: &'a Style,
    /// A bit for the player who is looking, if anything is hidden from them.
    pub viewer: u32,
}

impl Painter<'_> {
    pub fn colour(&self, level: &Level) -> Colour {
        self.style.of_piece(&self.equipment.pieces[level.piece], level.state, self.equipment.players)
    }

    pub fn one(&self, level: &Level) -> Markup {
        let (piece, colour) = (&self.equipment.pieces[level.piece], self.colour(level));
        if level.hidden_from & self.viewer != 0 {
            let back = if (1..=self.equipment.players).contains(&piece.owner) {
                self.style.of_player(piece.owner)
            } else {
                Colour::hex(0x6b7fa8)
            };
            return html! {
                rect x="-34" y="-40" width="68" height="80" rx="10" fill=(back) stroke="#23272f" stroke-width="3" {}
                (label("?", 44, 0, back.ink()))
            };
        }
        let edge = if colour.is_dark() { Colour::hex(0x0c0d10) } else { Colour::hex(0x3a3d44) };
        let value = (level.value > 0).then(|| level.value.to_string());
        html! {
            g fill=(colour) stroke=(edge) stroke-width="3" {
                (self.shape(piece, colour, value))
                @if level.rotation > 0 {
                    path transform={ "rotate(" (level.rotation * 45) ")" } d="M-9-34 0-48 9-34Z" fill="#d8443c" {}
                }
            }
        }
    }

    fn shape(&self, piece: &Piece, colour: Colour, value: Option<String>) -> Markup {
        let name = piece.base_name.split('_').next().unwrap_or_default();
        if let Some((_, glyph)) = CHESSMEN.iter().find(|man| man.0 == name).filter(|_| self.style.board != "Shogi") {
            let (stroke, width) = if colour.is_dark() { ("#e8e2d4", 2) } else { ("#23272f", 5) };
            // The variation selector asks for the glyph as text, and not as an emoji.
            return html! {
                text y="33" font-size="96" font-weight="400" paint-order="stroke" stroke=(stroke) stroke-width=(width) {
                    (glyph) "\u{fe0e}"
                }
            };
        }
        let path = |outline: &str| html! { path d=(outline) {} };
        // A shape that tells what the piece is needs no initials.
        let (outline, is_telling) = match name {
            _ if self.style.board == "Shogi" => {
                let turn = piece.facing.and_then(Direction::compass_index).unwrap_or(0) as f64 * 22.5;
                (html! { path transform={ "rotate(" (turn) ")" } d="M0-44 28-30 38 42H-38L-28-30Z" {} }, false)
            }
            "Cross" => (path("M-24-36 0-12 24-36 36-24 12 0 36 24 24 36 0 12-24 36-36 24-12 0-36-24Z"), true),
            "Square" => (html! { rect x="-38" y="-38" width="76" height="76" rx="6" {} }, true),
            "Triangle" => (path("M0-42 43 34H-43Z"), true),
            "Hex" => (path("M0-46 40-23V23L0 46-40 23V-23Z"), true),
            "Ring" => (html! { path fill-rule="evenodd" d="M0-46a46 46 0 1 0 .1 0ZM0-30a30 30 0 1 0 .1 0Z" {} }, true),
            "DoubleCounter" => (html! { circle r="42" {} circle r="24" stroke=(colour.ink()) {} }, true),
            _ => (html! { circle r="42" {} circle r="42" fill="url(#shine)" stroke="none" {} }, PLAIN.contains(&name)),
        };
        let is_alone = self.equipment.pieces[1..].iter().filter(|other| other.owner == piece.owner).count() == 1;
        let words = value.or((!is_telling && !is_alone).then(|| initials(name)));
        html! {
            (outline)
            @if let Some(words) = words { (label(&words, 32, 3, colour.ink())) }
        }
    }

    /// Each piece of a site beside the last. `pitch` gives the distance for so many.
    pub fn column(&self, levels: &[Level], pitch: impl Fn(usize) -> f64) -> Markup {
        let pieces: Vec<_> = levels
            .iter()
            .flat_map(|level| std::iter::repeat_n(level, level.count.max(1) as usize))
            .take(MOST_IN_COLUMN)
            .collect();
        html! {
            @for (at, level) in pieces.iter().enumerate() {
                g transform=(format!("translate(0 {:.0})", at as f64 * pitch(pieces.len()))) { (self.one(level)) }
            }
        }
    }

    /// All that stands on one site.
    pub fn site(&self, levels: &[Level]) -> Markup {
        let total: usize = levels.iter().map(|level| level.count.max(1) as usize).sum();
        let is_seed = |level: &Level| self.equipment.pieces[level.piece].base_name == "Seed";
        if total > 0 && self.style.board == "Mancala" && levels.iter().all(is_seed) {
            return html! { (seeds(total)) (badge(total)) };
        }
        let shown = &levels[levels.len().saturating_sub(MOST_LEVELS)..];
        html! {
            @if let [only] = shown {
                (self.one(only))
            } @else {
                @for (at, level) in (0..).zip(shown) {
                    @let y = (shown.len() as i32 - 1) * 5 - at * 10;
                    g transform={ "translate(0 " (y) ") scale(.8)" } { (self.one(level)) }
                }
            }
            @if total > 1 { (badge(total)) }
        }
    }
}

/// They lie as a sunflower's do.
fn seeds(count: usize) -> Markup {
    html! {
        g fill="#f4ecd6" stroke="#5b4630" stroke-width="1.5" {
            @for seed in 0..count.min(MOST_SEEDS) {
                @let (turn, distance) = (seed as f64 * 137.5, 8.6 * (seed as f64 + 0.3).sqrt());
                circle transform={ "rotate(" (turn) ")" } cx=(tenths(distance)) r="8" {}
            }
        }
    }
}

pub(super) fn die(pips: i32) -> Markup {
    html! {
        rect x="-38" y="-38" width="76" height="76" rx="14" fill="#fff" stroke="#23272f" stroke-width="3" {}
        (label(&pips.to_string(), 48, 0, Colour::hex(0x23272f)))
    }
}
