//! Draws pieces, each round the origin. A piece's shape comes from its name; one that says nothing is a lettered disc.

use ludc_board::Direction;
use ludc_compiler::equipment::{Equipment, Piece};
use ludc_compiler::observe::Level;

use super::escaped;
use super::style::{Colour, Style};

/// A taller stack shows only its top, and its height as a number.
const MOST_LEVELS: usize = 6;
const MOST_IN_COLUMN: usize = 60;
const MOST_SEEDS: usize = 16;
const CHESSMEN: [(&str, char); 6] =
    [("King", '♚'), ("Queen", '♛'), ("Rook", '♜'), ("Bishop", '♝'), ("Knight", '♞'), ("Pawn", '♟')];
const PLAIN: [&str; 8] = ["Disc", "Marker", "Ball", "Counter", "Stone", "Seed", "Stick", "Dot"];

pub(super) fn label(text: &str, size: u32, y: i32, fill: Colour) -> String {
    format!(
        "<text y=\"{}\" font-size=\"{size}\" fill=\"{fill}\" stroke=\"none\">{}</text>",
        y + size as i32 * 36 / 100,
        escaped(text)
    )
}

fn badge(number: impl ToString) -> String {
    let number = label(&number.to_string(), 24, 0, Colour::hex(0xffffff));
    format!(
        "<g transform=\"translate(31 31)\"><circle r=\"19\" fill=\"#23272f\" stroke=\"#fff\" stroke-width=\"2\"/>{number}</g>"
    )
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

    pub fn one(&self, level: &Level) -> String {
        let (piece, colour) = (&self.equipment.pieces[level.piece], self.colour(level));
        if level.hidden_from & self.viewer != 0 {
            let back = if (1..=self.equipment.players).contains(&piece.owner) {
                self.style.of_player(piece.owner)
            } else {
                Colour::hex(0x6b7fa8)
            };
            return format!(
                "<rect x=\"-34\" y=\"-40\" width=\"68\" height=\"80\" rx=\"10\" fill=\"{back}\" stroke=\"#23272f\" stroke-width=\"3\"/>{}",
                label("?", 44, 0, back.ink())
            );
        }
        let edge = if colour.is_dark() { Colour::hex(0x0c0d10) } else { Colour::hex(0x3a3d44) };
        let value = (level.value > 0).then(|| level.value.to_string());
        let turned = if level.rotation > 0 {
            format!("<path transform=\"rotate({})\" d=\"M-9-34 0-48 9-34Z\" fill=\"#d8443c\"/>", level.rotation * 45)
        } else {
            String::new()
        };
        format!(
            "<g fill=\"{colour}\" stroke=\"{edge}\" stroke-width=\"3\">{}{turned}</g>",
            self.shape(piece, colour, value)
        )
    }

    fn shape(&self, piece: &Piece, colour: Colour, value: Option<String>) -> String {
        let name = piece.base_name.split('_').next().unwrap_or_default();
        if let Some((_, glyph)) = CHESSMEN.iter().find(|man| man.0 == name).filter(|_| self.style.board != "Shogi") {
            let outline = if colour.is_dark() { "#e8e2d4\" stroke-width=\"2" } else { "#23272f\" stroke-width=\"5" };
            return format!(
                "<text y=\"33\" font-size=\"96\" font-weight=\"400\" paint-order=\"stroke\" stroke=\"{outline}\">{glyph}\u{fe0e}</text>"
            );
        }
        let (outline, is_telling) = match name {
            _ if self.style.board == "Shogi" => {
                let turn = piece.facing.and_then(Direction::compass_index).unwrap_or(0) as f64 * 22.5;
                (format!("<path transform=\"rotate({turn})\" d=\"M0-44 28-30 38 42H-38L-28-30Z\"/>"), false)
            }
            "Cross" => (
                "<path d=\"M-24-36 0-12 24-36 36-24 12 0 36 24 24 36 0 12-24 36-36 24-12 0-36-24Z\"/>".to_owned(),
                true,
            ),
            "Square" => ("<rect x=\"-38\" y=\"-38\" width=\"76\" height=\"76\" rx=\"6\"/>".to_owned(), true),
            "Triangle" => ("<path d=\"M0-42 43 34H-43Z\"/>".to_owned(), true),
            "Hex" => ("<path d=\"M0-46 40-23V23L0 46-40 23V-23Z\"/>".to_owned(), true),
            "Ring" => {
                ("<path fill-rule=\"evenodd\" d=\"M0-46a46 46 0 1 0 .1 0ZM0-30a30 30 0 1 0 .1 0Z\"/>".to_owned(), true)
            }
            "DoubleCounter" => (format!("<circle r=\"42\"/><circle r=\"24\" stroke=\"{}\"/>", colour.ink()), true),
            _ => (
                "<circle r=\"42\"/><circle r=\"42\" fill=\"url(#shine)\" stroke=\"none\"/>".to_owned(),
                PLAIN.contains(&name),
            ),
        };
        let is_alone = self.equipment.pieces[1..].iter().filter(|other| other.owner == piece.owner).count() == 1;
        let words = value.or((!is_telling && !is_alone).then(|| initials(name)));
        outline + &words.map_or(String::new(), |words| label(&words, 32, 3, colour.ink()))
    }

    /// Each piece of a site beside the last. `pitch` gives the distance for so many.
    pub fn column(&self, levels: &[Level], pitch: impl Fn(usize) -> f64) -> String {
        let pieces: Vec<_> = levels
            .iter()
            .flat_map(|level| std::iter::repeat_n(level, level.count.max(1) as usize))
            .take(MOST_IN_COLUMN)
            .collect();
        let piece = |(at, level)| {
            format!("<g transform=\"translate(0 {:.0})\">{}</g>", f64::from(at) * pitch(pieces.len()), self.one(level))
        };
        (0..).zip(pieces.iter().copied()).map(piece).collect()
    }

    /// All that stands on one site.
    pub fn site(&self, levels: &[Level]) -> String {
        let Some(top) = levels.last() else { return String::new() };
        let total: usize = levels.iter().map(|level| level.count.max(1) as usize).sum();
        if self.style.board == "Mancala"
            && levels.iter().all(|level| self.equipment.pieces[level.piece].base_name == "Seed")
        {
            // They lie as a sunflower's do.
            let seeds = (0..total.min(MOST_SEEDS)).map(|seed| {
                let (turn, distance) = (seed as f64 * 137.5, 8.6 * (seed as f64 + 0.3).sqrt());
                format!("<circle transform=\"rotate({turn})\" cx=\"{distance:.1}\" r=\"8\"/>")
            });
            return format!(
                "<g fill=\"#f4ecd6\" stroke=\"#5b4630\" stroke-width=\"1.5\">{}</g>{}",
                seeds.collect::<String>(),
                badge(total)
            );
        }
        let shown = &levels[levels.len().saturating_sub(MOST_LEVELS)..];
        let pile = match shown {
            [_] => self.one(top),
            _ => (0..)
                .zip(shown)
                .map(|(at, level)| {
                    format!(
                        "<g transform=\"translate(0 {}) scale(.8)\">{}</g>",
                        (shown.len() as i32 - 1) * 5 - at * 10,
                        self.one(level)
                    )
                })
                .collect(),
        };
        pile + &if total > 1 { badge(total) } else { String::new() }
    }
}

pub(super) fn die(pips: i32) -> String {
    let face = label(&pips.to_string(), 48, 0, Colour::hex(0x23272f));
    format!(
        "<rect x=\"-38\" y=\"-38\" width=\"76\" height=\"76\" rx=\"14\" fill=\"#fff\" stroke=\"#23272f\" stroke-width=\"3\"/>{face}"
    )
}
