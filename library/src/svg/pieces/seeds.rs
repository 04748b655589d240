//! The seeds in a mancala board's holes.

use maud::Markup;

use super::{Painter, badge};
use crate::secrets::{Seen, total};
use crate::svg::board::hole_rim;
use crate::svg::colour::Colour;
use crate::svg::geometry::{Frame, Point, xy};
use crate::svg::item::Owner;
use crate::svg::shapes::{dots, layers, rimmed, text};

/// Seeds that nobody owns have these in turn.
const NATURAL: [u32; 4] = [0xf4ead2, 0xcfd8b8, 0xe6c9a0, 0xb9cdd2];
const SPACING: f64 = 11.0;
const RADIUS: f64 = 10.0;

/// `site` is none for a hand.
pub(in crate::svg) fn in_hole(painter: &Painter, levels: &[Seen], site: Option<usize>) -> Markup {
    let Some(top) = levels.last() else { return Markup::default() };
    let setting = &painter.setting;
    let rim = site.map_or(Frame::default().padded(43.0), |site| hole_rim(setting, site));
    let (half, count) = (rim.size() * 0.5 - xy(RADIUS, RADIUS) * 1.5, total(levels));
    let room = (half.x * half.y / 39.0).clamp(4.0, 60.0) as usize;
    // They lie as a sunflower's do, and spread along a long hole once its middle is full.
    let place = |seed: usize| {
        let (reach, way) = (SPACING * (seed as f64 + 0.4).sqrt(), xy(1.0, 0.0).turned(seed as f64 * 137.5));
        let squeeze = (half.x.min(half.y) / (SPACING * (count.min(room) as f64).sqrt())).min(1.0);
        let stretch = |side: f64| if side > half.x.min(half.y) + 5.0 { 1.0 / squeeze.max(0.65) } else { squeeze };
        xy(way.x * stretch(half.x), way.y * stretch(half.y)) * reach
    };
    let seeds = levels.iter().flat_map(|level| std::iter::repeat_n(level, level.count.unwrap_or(1))).take(room);
    let mut heaps: Vec<(Colour, Vec<Point>)> = Vec::new();
    for (index, &seed) in seeds.enumerate() {
        let subject = painter.subject(seed, 0);
        let is_natural = !matches!(subject.owner, Owner::Player(_)) && subject.colour("fillColour").is_none();
        let colour = if is_natural { Colour::hex(NATURAL[index % NATURAL.len()]) } else { subject.fill() };
        match heaps.iter_mut().find(|heap| heap.0 == colour) {
            Some(heap) => heap.1.push(place(index)),
            None => heaps.push((colour, vec![place(index)])),
        }
    }
    let heaps = heaps.into_iter().flat_map(|(colour, places)| {
        [dots(places.iter().copied(), RADIUS + 1.2, colour.darker(0.7)), dots(places, RADIUS, colour)]
    });
    let words = if top.count.is_some() { count.to_string() } else { "?".to_owned() };
    layers([layers(heaps), number(painter, &words, site, rim)])
}

/// It lies outside the hole, on the side of the player whose row that is.
fn number(painter: &Painter, words: &str, site: Option<usize>, rim: Frame) -> Markup {
    let (layout, ground) = (painter.setting.layout, painter.setting.palette.ground);
    let Some(site) = site.filter(|_| layout.has_spaced_rows) else { return badge(xy(31.0, 31.0), words) };
    let is_upper = layout.at(painter.setting.kind(), site).y < layout.frame.centre().y - 1.0;
    let y = if is_upper { rim.min.y - 17.0 } else { rim.max.y + 19.0 };
    rimmed(text(xy(0.0, y), words, 29.0, Colour::PAPER), ground.darker(0.45))
}
