//! Boards of hexagons. Their sizes count cells, whatever the game is played on.

use super::lattice::{self, LatticeShape, Tile, stamp};
use crate::error::{Result, side};
use crate::geometry::{Point, SQRT_3, xy};
use crate::graph::Crossings;
use crate::polygon::hexagonal_walk;
use crate::{Basis, BoardError, Graph, Outline};

/// The corners of a hexagon that stands on a point, clockwise from the top.
const POINTED: [Point; 6] = {
    let half = SQRT_3 / 2.0;
    [xy(0.0, 1.0), xy(half, 0.5), xy(half, -0.5), xy(0.0, -1.0), xy(-half, -0.5), xy(-half, 0.5)]
};

/// The corners of a hexagon that lies on a side.
pub(super) fn flat_hexagon() -> [Point; 6] {
    POINTED.map(|corner| xy(corner.y, corner.x))
}

fn in_rows(row: f64, column: f64) -> Point {
    xy(SQRT_3 * (column - 0.5 * row), 1.5 * row)
}

fn in_diamond(row: f64, column: f64) -> Point {
    xy(1.5 * (column - row), SQRT_3 * (row + column) * 0.5)
}

/// A board of hexagons. A `Hexagon` with two sizes has sides of each in turn.
pub fn hex(shape: LatticeShape, size: i32, other_size: Option<i32>) -> Result<Graph> {
    let (a, b) = (side(size)?, side(other_size.unwrap_or(size))?);
    let rows = |tiles: &mut dyn Iterator<Item = Tile>| stamp(in_rows, &POINTED, tiles);
    let graph = match shape {
        LatticeShape::Hexagon if other_size.is_none() => return regular_hexagon(a),
        LatticeShape::Hexagon => return hex_custom(&Outline::Sides(vec![a, b])),
        LatticeShape::Limping => return hex_custom(&Outline::Sides(vec![a, a + 1])),
        LatticeShape::Triangle => rows(&mut lattice::triangle(a)),
        LatticeShape::Star => rows(&mut lattice::star(a)),
        LatticeShape::Square => rows(&mut lattice::staggered(a, a)),
        LatticeShape::Rectangle => rows(&mut lattice::staggered(a, b)),
        LatticeShape::Diamond => stamp(in_diamond, &flat_hexagon(), lattice::block(a, a)),
        LatticeShape::Prism => stamp(in_diamond, &flat_hexagon(), lattice::prism(a, b)),
        LatticeShape::NoShape => Err(BoardError::Invalid("a `hex` board needs a shape, and NoShape is none")),
    };
    Ok(graph?.with_basis(Some(Basis::Hexagonal)).sorted())
}

/// A board of the hexagons whose middles are within an outline.
pub fn hex_custom(outline: &Outline) -> Result<Graph> {
    let polygon = outline.polygon(|sides| hexagonal_walk(sides, in_rows))?;
    Ok(stamp(in_rows, &POINTED, lattice::inside(&polygon, in_rows, 3)?)?.with_basis(Some(Basis::Hexagonal)).sorted())
}

/// Unlike the other shapes, Ludii builds this one in double precision, zigzag by zigzag, and gives it no basis.
fn regular_hexagon(side: i32) -> Result<Graph> {
    let [top, upper_right, lower_right, bottom, lower_left, upper_left] = POINTED;
    let lower_half = (0..side).map(|row| (row, [lower_left, bottom, lower_right]));
    let upper_half = (side - 1..2 * side - 1).map(|row| (row, [upper_left, top, upper_right]));
    let mut graph = Graph::default();
    for (row, zigzag) in lower_half.chain(upper_half) {
        let last = (row + side - 1).min(2 * side - 2);
        for column in (row + 1 - side).max(0)..=last {
            for &corner in &zigzag[..if column == last { 3 } else { 2 }] {
                graph.add_vertex(in_rows(row.into(), column.into()) + corner)?;
            }
        }
    }
    graph.join_at_unit_distance(0.01)?;
    graph.find_faces(Crossings::Allowed)?;
    Ok(graph.sorted())
}
