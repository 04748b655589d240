//! Boards whose stacks are laid out flat: backgammon's points, a rack to drop discs into, pegs and heaps.

use maud::{Markup, html};

use super::Rename;
use super::coordinates::letters_of;
use crate::svg::colour::Colour;
use crate::svg::design::Design;
use crate::svg::geometry::{Frame, Point, UNIT, xy};
use crate::svg::setting::Setting;
use crate::svg::shapes::{block, dots, filled, layers, line, polygon, stroked, text};

/// The thickness of a disc on a peg.
const DISC: f64 = 46.0;

#[derive(Clone, Copy)]
pub(in crate::svg) struct Columns {
    /// How many pieces fit in one before they overlap.
    pub capacity: usize,
}

impl Columns {
    /// `tallest` is the most pieces that one site needs room for, and `total` those of the whole board.
    pub fn of(setting: &Setting, tallest: usize, total: usize) -> Self {
        let capacity = match setting.design {
            // This does not change in play, so neither does the size of the drawing.
            Design::Heaps => setting.layout.places(setting.kind()).len().clamp(5, 12),
            Design::Rack => tallest.clamp(6, 60),
            Design::Pegs => total.clamp(3, 30) + 1,
            _ => 5,
        };
        Self { capacity }
    }

    /// From one piece to the next, in a column that starts at a point and is not full.
    pub fn step(setting: &Setting, foot: Point) -> Point {
        match setting.design {
            Design::Points => xy(0.0, if foot.y < setting.layout.frame.centre().y { 92.0 } else { -92.0 }),
            Design::Pegs => xy(0.0, -DISC),
            _ => xy(0.0, -UNIT),
        }
    }

    /// All of the column that starts at a point.
    pub fn frame(self, setting: &Setting, foot: Point) -> Frame {
        let piece = if setting.design == Design::Pegs { xy(250.0, DISC) } else { xy(UNIT, UNIT) };
        let head = foot + Self::step(setting, foot) * (self.capacity - 1) as f64;
        Frame::about(foot, piece).with(Frame::about(head, piece))
    }

    pub(super) fn draw(self, setting: &Setting, rename: Rename) -> (Markup, Frame) {
        let feet = setting.layout.places(setting.kind());
        let columns = feet.iter().map(|&foot| self.frame(setting, foot));
        let inside = columns.reduce(Frame::with).unwrap_or_default();
        match setting.design {
            Design::Points => (self.tables(setting, inside), inside.padded(36.0)),
            Design::Rack => self.rack(setting, inside, rename),
            Design::Heaps => (block(inside.padded(30.0), 24.0, setting.palette.ground), inside.padded(30.0)),
            _ => {
                let Frame { min, max } = inside;
                let (frame, wood) = (inside.padded(60.0), setting.palette.lines);
                let pegs: String = feet.iter().map(|&foot| line(&[xy(foot.x, max.y), xy(foot.x, min.y)])).collect();
                let base = block(Frame { min: xy(min.x - 20.0, max.y), max: max + xy(20.0, 32.0) }, 10.0, wood);
                (layers([block(frame, 24.0, setting.palette.ground), stroked(&pegs, wood, 16.0), base]), frame)
            }
        }
    }

    fn tables(self, setting: &Setting, inside: Frame) -> Markup {
        let (palette, centre) = (setting.palette, inside.centre());
        let mut points = [String::new(), String::new()];
        for &foot in setting.layout.places(setting.kind()) {
            // The bar is no point, so the colours alternate across it.
            let from_bar = (foot.x - centre.x) / UNIT;
            let (way, is_left) = (Self::step(setting, foot).unit(), from_bar < 0.0);
            let shade = from_bar.abs().ceil() as usize + usize::from(is_left) + usize::from(way.y > 0.0);
            let base = foot - way * (UNIT / 2.0);
            points[shade % 2] += &polygon(&[base - xy(48.0, 0.0), base + xy(48.0, 0.0), base + way * 440.0]);
        }
        let feet = setting.layout.places(setting.kind());
        let nearest = feet.iter().map(|foot| (foot.x - centre.x).abs()).filter(|&gap| gap > 1.0).fold(UNIT, f64::min);
        let bar = Frame::about(centre, xy((2.0 * nearest - UNIT).max(8.0), inside.size().y + 4.0));
        layers([
            block(inside.padded(36.0), 22.0, palette.lines),
            block(inside, 4.0, palette.ground),
            filled(&points[0], Colour::hex(0xa8402f)),
            filled(&points[1], Colour::hex(0x4f7d68)),
            block(bar, 0.0, palette.lines.lighter(0.1)),
            stroked(
                &line(&[xy(centre.x, inside.min.y - 34.0), xy(centre.x, inside.max.y + 34.0)]),
                palette.lines.darker(0.35),
                4.0,
            ),
        ])
    }

    fn holes(self, foot: Point) -> impl Iterator<Item = Point> {
        (0..self.capacity).map(move |level| foot - xy(0.0, level as f64 * UNIT))
    }

    /// What is seen through a column of a rack. It lies over the site's area, whose highlight would look like discs.
    pub fn daylight(self, foot: Point) -> Markup {
        html! { g pointer-events="none" { (dots(self.holes(foot), 40.0, Colour::hex(0xdfe8f5))) } }
    }

    fn rack(self, setting: &Setting, inside: Frame, rename: Rename) -> (Markup, Frame) {
        let (layout, kind, ground) = (setting.layout, setting.kind(), setting.palette.ground);
        let frame = Frame { min: inside.min - xy(18.0, 18.0), max: inside.max + xy(18.0, 44.0) };
        let holes = layout.places(kind).iter().flat_map(|&foot| self.holes(foot));
        let letters = layout.all(kind).map(|(site, foot)| {
            let usual = setting.equipment.board.sites(kind).label(site);
            let name = rename.map_or_else(|| usual.to_owned(), |rename| rename(usual));
            text(foot + xy(0.0, 70.0), letters_of(&name), 24.0, ground.lighter(0.7))
        });
        (layers([block(frame, 26.0, ground), dots(holes, 45.0, ground.darker(0.3)), layers(letters)]), frame)
    }
}
