//! Boards of triangles.

use super::fencepost;
use super::lattice::{self, DOT, LatticeShape, stamp};
use crate::error::{Result, side};
use crate::geometry::{Point, SQRT_3, xy};
use crate::graph::Crossings;
use crate::polygon::hexagonal_walk;
use crate::{Basis, BoardError, Graph, Outline, SiteType};

fn in_rows(row: f64, column: f64) -> Point {
    xy(column - 0.5 * row, SQRT_3 / 2.0 * row)
}

fn in_diamond(row: f64, column: f64) -> Point {
    xy(SQRT_3 / 2.0 * (column - row), (row + column) * 0.5)
}

/// A board of triangles. As in Ludii, a `Star` or `Limping` one is the same whatever the game is played on.
pub fn tri(shape: LatticeShape, size: i32, other_size: Option<i32>, played_on: SiteType) -> Result<Graph> {
    let [a, b] = [side(size)?, side(other_size.unwrap_or(size))?].map(|size| size + fencepost(played_on));
    let graph = match shape {
        LatticeShape::Hexagon => return regular_hexagon(a),
        LatticeShape::Limping => return tri_custom(&Outline::Sides(vec![size, size + 1])),
        LatticeShape::Triangle => stamp(in_rows, &DOT, lattice::triangle(a)),
        LatticeShape::Star => stamp(in_rows, &DOT, lattice::star(size)),
        LatticeShape::Square => stamp(in_rows, &DOT, lattice::staggered(a, a)),
        LatticeShape::Rectangle => stamp(in_rows, &DOT, lattice::staggered(a, b)),
        LatticeShape::Diamond => stamp(in_diamond, &DOT, lattice::block(a, a)),
        LatticeShape::Prism => stamp(in_diamond, &DOT, lattice::prism(a, b)),
        LatticeShape::NoShape => Err(BoardError::Invalid("a `tri` board needs a shape, and NoShape is none")),
    };
    Ok(graph?.with_basis(Some(Basis::Triangular)).sorted())
}

/// A board of the triangles within an outline.
pub fn tri_custom(outline: &Outline) -> Result<Graph> {
    let polygon = outline.polygon(|sides| hexagonal_walk(sides, in_rows))?;
    let margin = match outline {
        Outline::Sides(sides) if sides.len() == 2 && sides[0] + 1 == sides[1] => sides[0],
        _ => 2,
    };
    Ok(stamp(in_rows, &DOT, lattice::inside(&polygon, in_rows, margin)?)?.with_basis(Some(Basis::Triangular)).sorted())
}

/// Unlike the other shapes, Ludii builds this one in double precision, and gives it no basis.
fn regular_hexagon(side: i32) -> Result<Graph> {
    let mut graph = Graph::default();
    for (row, column) in lattice::hexagon(side) {
        graph.add_vertex(in_rows(row.into(), column.into()))?;
    }
    graph.join_at_unit_distance(0.01)?;
    // Slanting edges run towards the middle row, from above as from below.
    let middle = in_rows((side - 1).into(), 0.0).y;
    for edge in 0..graph.edges.len() {
        let [from, to] = graph.segment(edge);
        if to.y > from.y && to.y > middle {
            graph.edges[edge].ends.reverse();
        }
    }
    graph.find_faces(Crossings::Allowed)?;
    Ok(graph.sorted())
}
