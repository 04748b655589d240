//! Pieces that take the shape of their sites: tiles, large pieces, dominoes, and lines along edges.

use std::collections::BTreeMap;

use ludc_board::SiteType;
use ludc_compiler::equipment::{Path, Tile};
use maud::Markup;

use super::Painter;
use super::dice::pips;
use super::forms::Coat;
use super::subject::Subject;
use crate::secrets::Seen;
use crate::svg::colour::Colour;
use crate::svg::geometry::{Frame, ORIGIN, Point, xy};
use crate::svg::setting::Setting;
use crate::svg::shapes::{filled, layers, line, moved, outlined, polygon, rimmed_block, scaled, stroked};

const CELL: SiteType = SiteType::Cell;
const MOST_PATHS: usize = 32;
/// How many cells to try, in search of one where a large piece fits.
const MOST_TRIES: usize = 100;

/// The outline of a cell, about its centre.
fn outline(setting: &Setting, cell: usize) -> Vec<Point> {
    setting.layout.cells[cell].iter().map(|&corner| corner - setting.layout.at(CELL, cell)).collect()
}

/// A tile of one cell, before it is turned.
pub(super) fn tile(subject: &Subject, coat: Coat) -> Markup {
    let setting = &subject.setting;
    let shape = setting.layout.all(CELL).next().map(|(cell, _)| outline(setting, cell));
    let shape = shape.unwrap_or_else(|| Frame::round([ORIGIN]).padded(50.0).corners().to_vec());
    // It is turned with the board later.
    let shape: Vec<Point> = shape.into_iter().map(|corner| setting.layout.oriented(corner) * 0.97).collect();
    let paths =
        subject.piece.tile.iter().flat_map(|tile| tile.paths.iter().take(MOST_PATHS).map(move |path| (tile, path)));
    let paths = paths.map(|(tile, path)| {
        let (curve, colour) = (curve(tile, path), setting.player_colour(path.colour).unwrap_or(coat.ink));
        maud::html! { g stroke-linecap="butt" { (stroked(&curve, coat.fill, 27.0)) (stroked(&curve, colour, 19.0)) } }
    });
    layers([outlined(&polygon(&shape), coat.fill, coat.edge, 2.0), layers(paths)])
}

/// Whether a piece is a plain tile, and its cell has another shape than the first cell, or points another way.
pub(in crate::svg) fn is_misfit(setting: &Setting, seen: Seen, cell: usize) -> bool {
    let is_plain_tile = setting.equipment.pieces[seen.piece].tile.as_ref().is_some_and(|tile| tile.paths.is_empty());
    let is_in_first = |corner: &Point| outline(setting, 0).iter().any(|other| other.distance(*corner) < 5.0);
    is_plain_tile && !outline(setting, cell).iter().all(is_in_first)
}

/// Sides are counted clockwise from the top.
fn curve(tile: &Tile, path: &Path) -> String {
    let [from, to] = [(path.from, path.from_slot), (path.to, path.to_slot)].map(|(side, slot)| {
        let listed = || tile.terminus.as_ref()?.get(usize::try_from(side).ok()?).copied();
        let slots = f64::from(tile.terminus_per_side.or_else(listed).unwrap_or(1).max(1));
        let along = 100.0 * ((f64::from(slot) + 1.0) / (slots + 1.0)).clamp(0.0, 1.0) - 50.0;
        [-50.0, -22.0].map(|y| xy(along, y).turned(360.0 * f64::from(side) / tile.sides.max(3) as f64))
    });
    format!("M{}C{} {} {}", from[0], from[1], to[1], to[0])
}

/// A large piece that lies from a cell, about that cell's centre.
pub(in crate::svg) fn spread(painter: &Painter, seen: Seen, cell: usize) -> Markup {
    painter.within_budget(seen, || {
        let cells = painter.setting.equipment.cells_covered(seen.piece, seen.state.max(0) as usize, cell);
        shape(painter, seen, &cells, painter.setting.layout.at(CELL, cell))
    })
}

/// A large piece at the size of a site.
pub(super) fn miniature(painter: &Painter, seen: Seen) -> Markup {
    let Setting { equipment, layout, .. } = painter.setting;
    let count = layout.cells.len();
    // The middle of the numbers is often the middle of the board.
    let starts = (0..count.min(MOST_TRIES)).map(|tried| (count / 2 + tried) % count);
    let turns =
        (0..equipment.orientations(seen.piece).min(4)).flat_map(|turn| starts.clone().map(move |cell| (turn, cell)));
    let mut fits = turns.map(|(turn, cell)| equipment.cells_covered(seen.piece, turn, cell));
    let Some(cells) = fits.find(|cells| !cells.is_empty()) else {
        return rimmed_block(Frame::round([ORIGIN]).padded(40.0), 6.0, painter.colour(seen), Colour::INK, 2.5);
    };
    let frame = Frame::round(cells.iter().flat_map(|&cell| layout.cells[cell].iter().copied()));
    scaled(92.0 / frame.longer_side().max(280.0), shape(painter, seen, &cells, frame.centre()))
}

fn shape(painter: &Painter, seen: Seen, cells: &[usize], origin: Point) -> Markup {
    let Setting { equipment, layout, .. } = painter.setting;
    if let (Some((first, second)), 8) = (equipment.pieces[seen.piece].domino, cells.len()) {
        let middle = |half: &[usize]| Point::mean(&half.iter().map(|&cell| layout.at(CELL, cell)).collect::<Vec<_>>());
        return domino([(middle(&cells[..4]) - origin, first), (middle(&cells[4..]) - origin, second)]);
    }
    let mut touches = BTreeMap::new();
    for edge in cells.iter().flat_map(|&cell| equipment.board.incident(CELL, cell, SiteType::Edge)) {
        *touches.entry(edge).or_insert(0) += 1;
    }
    let walls: String = touches.into_iter().filter(|it| it.1 == 1).map(|(edge, _)| line(&layout.edges[edge])).collect();
    let (body, colour) =
        (cells.iter().map(|&cell| polygon(&layout.cells[cell])).collect::<String>(), painter.colour(seen));
    let parts =
        [outlined(&body, colour, colour.mixed(colour.ink(), 0.1), 2.0), stroked(&walls, colour.darker(0.7), 7.0)];
    moved(origin * -1.0, layers(parts))
}

/// Each half is its centre and its number.
fn domino(halves: [(Point, i32); 2]) -> Markup {
    let [first, second] = halves.map(|half| half.0);
    let (middle, across) = (first.towards(second, 0.5), (second - first).across() * 0.38);
    layers([
        rimmed_block(Frame::round([first, second]).padded(96.0), 22.0, Colour::PAPER, Colour::INK, 7.0),
        stroked(&line(&[middle - across, middle + across]), Colour::INK, 7.0),
        layers(halves.map(|(at, number)| moved(at, scaled(2.4, pips(number, Colour::INK))))),
    ])
}

pub(super) fn domino_back() -> Markup {
    rimmed_block(Frame::about(ORIGIN, xy(90.0, 45.0)), 5.0, Colour::INK, Colour::BLACK, 2.0)
}

/// A piece that is shown by colouring all of its cell.
pub(in crate::svg) fn filled_cell(painter: &Painter, seen: Seen, cell: usize) -> Markup {
    let (shape, colour) = (polygon(&outline(&painter.setting, cell)), painter.colour(seen));
    match painter.setting.equipment.pieces[seen.piece].tile {
        Some(_) => scaled(0.97, outlined(&shape, colour, colour.darker(0.78), 2.0)),
        None => scaled(0.86, filled(&shape, colour.faded(0.75))),
    }
}

/// So many lines along an edge, about `origin`.
pub(in crate::svg) fn on_edge(painter: &Painter, seen: Seen, edge: usize, origin: Point, lines: usize) -> Markup {
    let (points, colour) = (&painter.setting.layout.edges[edge], painter.colour(seen));
    let (across, width) = ((points[points.len() - 1] - points[0]).unit().across(), if lines > 1 { 6.0 } else { 12.0 });
    let copy = |copy: usize| {
        let shift = across * (16.0 * (copy as f64 - (lines - 1) as f64 / 2.0)) - origin;
        line(&points.iter().map(|&at| at + shift).collect::<Vec<_>>())
    };
    let path: String = (0..lines).map(copy).collect();
    layers([stroked(&path, colour.darker(0.6), width + 3.0), stroked(&path, colour, width)])
}
