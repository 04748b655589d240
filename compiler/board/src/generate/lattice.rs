//! What the tilings share: a motif of vertices is stamped at chosen places of a lattice, and all vertices that end
//! up one unit apart are joined.

use std::ops::RangeInclusive;

use crate::error::{Result, at_most};
use crate::geometry::{Bounds, Point};
use crate::{Graph, MAX_DIMENSION, Polygon};

named_enum! {
    /// The outlines that a hexagonal or triangular board can have.
    pub enum LatticeShape { NoShape, Square, Rectangle, Diamond, Triangle, Hexagon, Star, Limping, Prism }
}

/// A row and a column.
pub(super) type Tile = (i32, i32);

/// Gives the place of the tile in a row and a column.
pub(super) type Place = fn(f64, f64) -> Point;

/// The motif of a lattice whose tiles are its vertices.
pub(super) const DOT: [Point; 1] = [Point { x: 0.0, y: 0.0, z: 0.0 }];

/// The graph of `motif` at each of `tiles`, with its cells, unsorted.
pub(super) fn stamp(place: Place, motif: &[Point], tiles: impl Iterator<Item = Tile>) -> Result<Graph> {
    let mut graph = Graph::default();
    for (row, column) in tiles {
        let centre = place(row.into(), column.into());
        for &offset in motif {
            // Ludii passes these vertices through single precision, and the rounding breaks later ties.
            let at = (centre + offset).single_precision();
            if graph.vertex_near(at, 0.1).is_none() {
                graph.add_vertex(at)?;
            }
        }
    }
    graph.join_at_unit_distance(0.01)?;
    graph.assembled()
}

fn span(rows: RangeInclusive<i32>, columns: RangeInclusive<i32>) -> impl Iterator<Item = Tile> + Clone {
    rows.flat_map(move |row| columns.clone().map(move |column| (row, column)))
}

pub(super) fn block(rows: i32, columns: i32) -> impl Iterator<Item = Tile> + Clone {
    span(0..=rows - 1, 0..=columns - 1)
}

// The next shapes assume that each row sits half a tile further left than the one below.

pub(super) fn triangle(side: i32) -> impl Iterator<Item = Tile> {
    block(side, side).filter(|(row, column)| row <= column)
}

/// A hexagon with two opposite sides of `length` and the other four of `width`.
pub(super) fn prism(width: i32, length: i32) -> impl Iterator<Item = Tile> + Clone {
    block(width + length - 1, width + length - 1).filter(move |(row, column)| (row - column).abs() < width)
}

pub(super) fn hexagon(side: i32) -> impl Iterator<Item = Tile> + Clone {
    prism(side, side)
}

/// Two triangles laid across each other.
pub(super) fn star(arm: i32) -> impl Iterator<Item = Tile> {
    block(4 * arm + 1, 4 * arm + 1).filter(move |&(row, column)| {
        (row >= arm && column <= 3 * arm && row - column <= arm)
            || (row <= 3 * arm && column >= arm && column - row <= arm)
    })
}

/// A rectangle whose odd rows are one tile short.
pub(super) fn staggered(rows: i32, columns: i32) -> impl Iterator<Item = Tile> {
    (0..rows).flat_map(move |row| ((row + 1) / 2..columns + row / 2).map(move |column| (row, column)))
}

/// The rows and columns within `margin` of a polygon's bounds.
///
/// Ludii takes the bounds for row and column numbers, whatever the lattice. On a slanting one that can cut off part
/// of the polygon, and so it does here.
pub(super) fn around(polygon: &Polygon, margin: i32) -> Result<impl Iterator<Item = Tile> + use<>> {
    let Bounds { min, max } = Bounds::of(polygon.corners.iter().copied());
    at_most(MAX_DIMENSION as usize / 2, "units across its outline", (max.x - min.x).max(max.y - min.y) as usize)?;
    Ok(span(min.y as i32 - margin..=max.y as i32 + margin, min.x as i32 - margin..=max.x as i32 + margin))
}

/// The tiles [`around`] a polygon whose places are inside it.
pub(super) fn inside(polygon: &Polygon, place: Place, margin: i32) -> Result<impl Iterator<Item = Tile>> {
    Ok(around(polygon, margin)?.filter(move |&(row, column)| polygon.contains(place(row.into(), column.into()))))
}
