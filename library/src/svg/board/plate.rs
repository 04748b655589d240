//! What a board is made of: a rim that follows its cells, or a plate under all its lines.

use ludc_board::SiteType;
use maud::Markup;

use super::coordinates::Coordinates;
use crate::svg::design::Design;
use crate::svg::geometry::{Frame, Point, area, hull};
use crate::svg::setting::Setting;
use crate::svg::shapes::{block, dots, layers, line, outlined, polygon, stroked};
use crate::svg::stamp::Stamp;

/// The darker line round a plate.
const BEVEL: f64 = 5.0;

/// `beyond` are points outside the board's graph that it must hold too.
pub(super) fn draw(setting: &Setting, beyond: &[Point], coordinates: Option<&Coordinates>) -> (Markup, Frame) {
    let Setting { layout, style, design, palette, .. } = *setting;
    let is_rim = design.fills_cells() && setting.kind() == SiteType::Cell;
    let margin = match coordinates {
        Some(coordinates) => coordinates.margin(),
        None if is_rim => 20.0,
        None if design == Design::Mancala => 86.0,
        None => 66.0,
    };
    let points = [&layout.extent(), beyond].concat();
    let (frame, outline) = (Frame::round(points.iter().copied()), hull(points));
    let backing = style.all("board background").map(Stamp::of_image).rfind(|stamp| stamp.backing().is_some());
    let (centre, size) = (frame.centre(), frame.size());
    let radius = outline.iter().map(|at| at.distance(centre)).fold(0.0, f64::max);
    let coats = [(margin + BEVEL, palette.plate.darker(0.22)), (margin, palette.plate)];

    if backing.as_ref().is_some_and(Stamp::is_round) && radius < 0.6 * frame.longer_side() {
        let coats = coats.map(|(margin, colour)| dots([centre], radius + margin, colour));
        return (layers(coats), Frame::round([centre]).padded(radius + margin + BEVEL));
    }
    let is_square = backing.as_ref().is_some_and(Stamp::is_square)
        || coordinates.is_some_and(|coordinates| coordinates.are_on_frame)
        || design == Design::Kakuro
        || (!is_rim && area(&outline) >= 0.84 * size.x * size.y);
    let coats = coats.map(|(margin, colour)| match design {
        Design::Mancala if is_square => block(frame.padded(margin), margin * 0.95, colour),
        _ if is_square => block(frame.padded(margin), margin * 0.35, colour),
        _ if is_rim && backing.is_none() => stroked(&outer_edges(setting), colour, 2.0 * margin),
        _ => outlined(&polygon(&outline), colour, colour, 2.0 * margin),
    });
    (layers(coats), frame.padded(margin + BEVEL))
}

fn outer_edges(setting: &Setting) -> String {
    let edges = setting.layout.edges.iter().zip(&setting.layout.is_outer);
    edges.filter(|(_, is_outer)| **is_outer).map(|(edge, _)| line(edge)).collect()
}
