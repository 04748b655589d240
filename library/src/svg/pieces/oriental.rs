//! The wedges of shogi, and the discs of xiangqi and janggi. Each has its character, and a letter for those who cannot
//! read that.

use maud::Markup;

use super::forms::Coat;
use super::subject::Subject;
use crate::svg::art::{Figure, character};
use crate::svg::colour::Colour;
use crate::svg::design::Design;
use crate::svg::geometry::{ORIGIN, xy};
use crate::svg::shapes::{circle, fitted_text, layers, moved, outlined, scaled, text, turned};

/// The Japanese name, the English one, the character and the letter.
const SHOGI: [(&str, &str, char, &str); 14] = [
    ("osho", "king", '王', "K"),
    ("hisha", "rook", '飛', "R"),
    ("kakugyo", "bishop", '角', "B"),
    ("kinsho", "goldgeneral", '金', "G"),
    ("ginsho", "silvergeneral", '銀', "S"),
    ("keima", "knight", '桂', "N"),
    ("kyosha", "lance", '香', "L"),
    ("fuhyo", "pawn", '歩', "P"),
    ("ryuo", "dragonking", '竜', "+R"),
    ("ryuma", "dragonhorse", '馬', "+B"),
    ("narigin", "promotedsilver", '全', "+S"),
    ("narikei", "promotedknight", '圭', "+N"),
    ("narikyo", "promotedlance", '杏', "+L"),
    ("tokin", "promotedpawn", 'と', "+P"),
];

/// The name, the characters of the red side and the black, the letter, and the figure in a Western set.
const XIANGQI: [(&str, [char; 2], &str, &str); 15] = [
    ("jiang", ['帥', '將'], "K", "king_nocross"),
    ("shi", ['仕', '士'], "A", "ferz"),
    ("xiang", ['相', '象'], "E", "elephant"),
    ("ma", ['馬'; 2], "H", "knight"),
    ("ju", ['車'; 2], "R", "rook"),
    ("pao", ['炮'; 2], "C", "cannon"),
    ("zu", ['兵', '卒'], "P", "pawn"),
    ("han", ['漢'; 2], "K", "king_nocross"),
    ("cho", ['楚'; 2], "K", "king_nocross"),
    ("sa", ['士'; 2], "A", "ferz"),
    ("sang", ['象'; 2], "E", "elephant"),
    ("cha", ['車'; 2], "R", "rook"),
    ("po", ['包'; 2], "C", "cannon"),
    ("byeong", ['兵'; 2], "P", "pawn"),
    ("jol", ['卒'; 2], "P", "pawn"),
];

const BOXWOOD: Colour = Colour::hex(0xfae9bf);

#[derive(Clone, Copy)]
pub(super) struct Oriental {
    pub is_wedge: bool,
    face: Face,
}

#[derive(Clone, Copy)]
enum Face {
    Character(char, &'static str),
    Figure(Figure),
    Initials,
}

impl Oriental {
    /// `readings` are those of the name of its `image`.
    pub fn of(subject: &Subject, readings: &[String], image: &str) -> Option<Self> {
        let setting = subject.setting;
        let is_shogi = setting.design == Design::Shogi || subject.has_style("ExtendedShogi");
        let is_whole_name = |name: &str| readings[..3].iter().any(|reading| reading == name);
        let wedge = SHOGI.iter().find(|it| is_whole_name(it.0) || (is_shogi && is_whole_name(it.1)));
        if is_shogi || wedge.is_some() {
            // The challenger's king has one stroke more.
            let sign = |usual: char| if usual == '王' && image.ends_with('1') { '玉' } else { usual };
            return Some(Self {
                is_wedge: true,
                face: wedge.map_or(Face::Initials, |it| Face::Character(sign(it.2), it.3)),
            });
        }
        let is_western = setting.style.is_family("Western") || image.ends_with("Western");
        let face =
            match XIANGQI.iter().find(|it| is_whole_name(it.0) || readings.last().is_some_and(|first| first == it.0)) {
                Some(piece) if is_western => Face::Figure(Figure::named(piece.3)?),
                Some(piece) => Face::Character(piece.1[usize::from(!is_red(subject.fill(), image))], piece.2),
                None if subject.has_style("ExtendedXiangqi") => Face::Initials,
                None => return None,
            };
        Some(Self { is_wedge: false, face })
    }

    pub fn draw(self, subject: &Subject, Coat { fill, edge, ink }: Coat, facing: f64, initials: &str) -> Markup {
        let (body, size, [sign_at, letter_at]) = if self.is_wedge {
            let fill = if fill.is_like(Colour::PAPER) { BOXWOOD } else { fill };
            (outlined("M0-46 30-34 40 45H-40L-30-34Z", fill, Colour::hex(0x5a4320), 2.5), 49.0, [-4.0, 34.0])
        } else if subject.setting.design == Design::Janggi {
            let octagon = Figure::named("octagon").map(|octagon| octagon.draw(fill, edge, ink, 3.0));
            (octagon.unwrap_or_default(), 46.0, [-7.0, 30.0])
        } else {
            (
                layers([circle(46.0, fill, edge, 2.5), circle(41.0, Colour::CLEAR, ink.faded(0.5), 1.8)]),
                44.0,
                [-7.0, 28.0],
            )
        };
        let ink =
            if matches!(self.face, Face::Character(_, letter) if letter.starts_with('+')) { Colour::RED } else { ink };
        let (sign, words) = match self.face {
            Face::Character(sign, letter) => {
                let letter = text(xy(0.0, letter_at).turned(facing), letter, 17.0, ink.faded(0.8));
                (moved(xy(0.0, sign_at), character(sign, size, ink)), letter)
            }
            Face::Figure(figure) => (scaled(0.68, figure.draw(ink, ink, fill, 3.0)), Markup::default()),
            Face::Initials if self.is_wedge => {
                (Markup::default(), fitted_text(xy(0.0, 7.0).turned(facing), initials, 38.0, 62.0, ink))
            }
            Face::Initials => (Markup::default(), fitted_text(ORIGIN, initials, 38.0, 62.0, ink)),
        };
        // In janggi, the higher a piece's rank, the larger it is.
        let rank =
            if subject.setting.design == Design::Janggi { (0.55 + subject.scale().x * 0.75).min(1.1) } else { 1.0 };
        scaled(rank, layers([turned(facing, layers([body, sign])), words]))
    }
}

/// The two sides of a xiangqi set have different characters. A red piece has the red side's, whatever its name says.
fn is_red(fill: Colour, image: &str) -> bool {
    let [red, green, blue] = fill.rgb();
    red / 2 > green.max(blue) || !(image.ends_with("_black") || fill.is_dark() || fill.is_like(Colour::PAPER))
}
