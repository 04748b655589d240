//! Boards of squares.

use std::f64::consts::SQRT_2;

use super::fencepost;
use super::lattice::{DOT, Tile, around, block, inside, stamp};
use crate::error::{Result, side};
use crate::geometry::{Point, xy};
use crate::graph::Crossings;
use crate::polygon::square_walk;
use crate::{Basis, BoardError, Graph, Outline, SiteType};

named_enum! {
    /// The outlines that a board of squares can have. `Limping` has one more column than it has rows.
    pub enum SquareShape { NoShape, Square, Rectangle, Diamond, Limping }
}

named_enum! {
    /// Which diagonals of the squares are drawn as edges.
    pub enum Diagonals {
        /// None.
        Implied,
        /// Both, with a vertex where they cross.
        Solid,
        /// Both, with no vertex where they cross.
        SolidNoSplit,
        /// One in each square, as in Alquerque.
        Alternating,
        /// One in each square, making diamonds about the centre.
        Concentric,
        /// Only the long ones through the centre.
        Radiating,
    }
}

fn place(row: f64, column: f64) -> Point {
    xy(column, row)
}

fn corner(row: i32, column: i32) -> Point {
    place(row.into(), column.into())
}

/// A board of squares in a shape that needs one size. `pyramidal` piles ever smaller layers on it.
pub fn square(
    shape: SquareShape,
    size: i32,
    diagonals: Option<Diagonals>,
    pyramidal: bool,
    played_on: SiteType,
) -> Result<Graph> {
    let size = side(size)?;
    match shape {
        SquareShape::Square => grid(size, size, diagonals, pyramidal, played_on),
        SquareShape::Limping => grid(size, size + 1, diagonals, pyramidal, played_on),
        SquareShape::Diamond => {
            let from_middle = move |index: i32| (2 * index + 1 - 2 * size).abs();
            let all = block(2 * size, 2 * size);
            let tiles = all.filter(|&(row, column)| from_middle(row) + from_middle(column) <= 2 * size);
            finish(stamp(place, &DOT, tiles)?, diagonals, (0, 0), (2 * size, 2 * size))
        }
        SquareShape::Rectangle | SquareShape::NoShape => Err(BoardError::Invalid(
            "a `square` board can be a Square, a Diamond or Limping; for a rectangle, use `rectangle`",
        )),
    }
}

/// A board of so many rows and columns.
pub fn rectangle(rows: i32, columns: i32, diagonals: Option<Diagonals>, played_on: SiteType) -> Result<Graph> {
    grid(side(rows)?, side(columns)?, diagonals, false, played_on)
}

/// A board of the squares within an outline.
pub fn square_custom(outline: &Outline, diagonals: Option<Diagonals>) -> Result<Graph> {
    let polygon =
        outline.polygon(|sides| square_walk(sides, [xy(0.0, 1.0), xy(1.0, 0.0), xy(0.0, -1.0), xy(-1.0, 0.0)]))?;
    let mut range = around(&polygon, 2)?;
    let (first, last) = (range.next().unwrap_or_default(), range.last().unwrap_or_default());
    finish(stamp(place, &DOT, inside(&polygon, place, 2)?)?, diagonals, first, last)
}

fn grid(rows: i32, columns: i32, diagonals: Option<Diagonals>, pyramidal: bool, played_on: SiteType) -> Result<Graph> {
    let (rows, columns) = (rows + fencepost(played_on), columns + fencepost(played_on));
    let mut graph = Graph::default();
    for layer in 0..if pyramidal { rows } else { 1 } {
        let offset = Point { x: 0.5, y: 0.5, z: 1.0 / SQRT_2 } * layer.into();
        for (row, column) in block(rows - layer, columns - layer) {
            graph.add_vertex(offset + corner(row, column))?;
        }
    }
    graph.join_at_unit_distance(0.05)?;
    Ok(finish(graph, diagonals, (0, 0), (rows, columns))?.drawn_on(Basis::Square))
}

/// Draws the diagonals of the squares from `first` to `last`, finds the cells and sorts.
fn finish(mut graph: Graph, diagonals: Option<Diagonals>, first: Tile, last: Tile) -> Result<Graph> {
    let middle = ((first.0 + last.0) / 2, (first.1 + last.1) / 2);
    match diagonals.unwrap_or(Diagonals::Implied) {
        Diagonals::Implied => {}
        Diagonals::Radiating => radiate(&mut graph, middle, (last.0 - first.0).max(last.1 - first.1) / 2)?,
        style => {
            for (row, column) in block(last.0 - first.0 + 1, last.1 - first.1 + 1) {
                cross_square(&mut graph, style, (first.0 + row, first.1 + column), middle)?;
            }
        }
    }
    graph.find_faces(Crossings::Allowed)?;
    Ok(graph.with_basis(Some(Basis::Square)).sorted())
}

fn cross_square(graph: &mut Graph, style: Diagonals, (row, column): Tile, middle: Tile) -> Result<()> {
    let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(up, right)| graph.vertex_at(corner(row + up, column + right)));
    let [Some(south_west), Some(north_west), Some(north_east), Some(south_east)] = corners else { return Ok(()) };
    let (rising, falling) = ((south_west, north_east), (north_west, south_east));
    let edges = match style {
        Diagonals::Solid => {
            let centre = graph.ensure_vertex(corner(row, column) + xy(0.5, 0.5))?;
            corners.iter().flatten().map(|&corner| (corner, centre)).collect()
        }
        Diagonals::SolidNoSplit => vec![rising, falling],
        Diagonals::Alternating if (row + column) % 2 == 0 => vec![rising],
        Diagonals::Concentric if (row < middle.0) != (column < middle.1) => vec![rising],
        _ => vec![falling],
    };
    edges.into_iter().try_for_each(|(a, b)| graph.join(a, b).map(drop))
}

fn radiate(graph: &mut Graph, middle: Tile, reach: i32) -> Result<()> {
    // Ludii swaps the row and the column of the centre, which shows on a board that is not square.
    let centre = corner(middle.1, middle.0);
    for distance in 0..=reach {
        for way in [xy(1.0, 1.0), xy(1.0, -1.0), xy(-1.0, -1.0), xy(-1.0, 1.0)] {
            if let [Some(a), Some(b)] = [distance, distance + 1].map(|n| graph.vertex_at(centre + way * n.into())) {
                graph.join(a, b)?;
            }
        }
    }
    Ok(())
}
