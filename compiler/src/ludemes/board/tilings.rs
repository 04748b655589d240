//! Boards that repeat one pattern of tiles.

use ludc_board::{BoardError, BrickShape, Diagonals, Graph, LatticeShape, Outline, SquareShape, Tiling, generate};

use super::{Drawing, Outcome, Poly, played_on};
use crate::ludemes::prelude::*;

names!(SquareShape, "a shape");
names!(LatticeShape, "a shape");
names!(BrickShape, "a shape");
names!(Diagonals, "a pattern of diagonals");
names!(Tiling, "a tiling");

/// A polygon, or the lengths of the sides, clockwise.
type Border = Either<Poly, Vec<Dim>>;

fn within(cx: &Lowering, border: Border, fill: impl FnOnce(&Outline) -> Outcome<Graph>) -> Drawing {
    let outline = match border {
        Either::Left(Poly(polygon)) => polygon.map(Outline::Polygon),
        Either::Right(sides) => Some(Outline::Sides(sides)),
    };
    outline.map_or(Drawing(None), |outline| Drawing::new(cx, fill(&outline)))
}

/// A board of squares.
///
/// ```lud
/// (square 8)
/// ```
#[ludeme("square")]
fn square(
    cx: &Lowering,
    shape: Option<SquareShape>,
    /// How many sites there are along a side.
    size: Dim,
    /// Which diagonals are drawn as lines.
    #[named]
    diagonals: Option<Diagonals>,
    /// Whether ever smaller layers are piled on it.
    #[named]
    pyramidal: Option<bool>,
) -> Drawing {
    let shape = shape.unwrap_or(SquareShape::Square);
    Drawing::new(cx, generate::square(shape, size, diagonals, pyramidal.unwrap_or(false), played_on(cx)))
}

/// The squares within a polygon, or within sides of the given lengths.
#[ludeme("square")]
fn square_within(cx: &Lowering, border: Border, #[named] diagonals: Option<Diagonals>) -> Drawing {
    within(cx, border, |outline| generate::square_custom(outline, diagonals))
}

/// A board of squares in so many rows and columns.
///
/// ```lud
/// (rectangle 6 7)
/// ```
#[ludeme("rectangle")]
fn rectangle(cx: &Lowering, rows: Dim, columns: Option<Dim>, #[named] diagonals: Option<Diagonals>) -> Drawing {
    Drawing::new(cx, generate::rectangle(rows, columns.unwrap_or(rows), diagonals, played_on(cx)))
}

/// A board of hexagons, itself a hexagon unless another shape is named.
///
/// ```lud
/// (hex Diamond 11)
/// ```
#[ludeme("hex")]
fn hex(cx: &Lowering, shape: Option<LatticeShape>, size: Dim, other_size: Option<Dim>) -> Drawing {
    Drawing::new(cx, generate::hex(shape.unwrap_or(LatticeShape::Hexagon), size, other_size))
}

/// The hexagons within a polygon, or within sides of the given lengths.
#[ludeme("hex")]
fn hex_within(cx: &Lowering, border: Border) -> Drawing {
    within(cx, border, generate::hex_custom)
}

/// A board of triangles, itself a triangle unless another shape is named.
///
/// ```lud
/// (tri Hexagon 4)
/// ```
#[ludeme("tri")]
fn tri(cx: &Lowering, shape: Option<LatticeShape>, size: Dim, other_size: Option<Dim>) -> Drawing {
    Drawing::new(cx, generate::tri(shape.unwrap_or(LatticeShape::Triangle), size, other_size, played_on(cx)))
}

/// The triangles within a polygon, or within sides of the given lengths.
#[ludeme("tri")]
fn tri_within(cx: &Lowering, border: Border) -> Drawing {
    within(cx, border, generate::tri_custom)
}

/// A board of a tiling that mixes polygons, named for the tiles round a vertex.
///
/// ```lud
/// (tiling T3464 2)
/// ```
#[ludeme("tiling")]
fn tiling(cx: &Lowering, tiling: Tiling, size: Dim, other_size: Option<Dim>) -> Drawing {
    Drawing::new(cx, generate::tiling(tiling, size, other_size))
}

/// The tiles within a polygon, or within sides of the given lengths.
#[ludeme("tiling")]
fn tiling_within(cx: &Lowering, tiling: Tiling, border: Border) -> Drawing {
    within(cx, border, |outline| generate::tiling_custom(tiling, outline))
}

/// A wall of bricks.
///
/// ```lud
/// (brick 4 trim:True)
/// ```
#[ludeme("brick")]
fn brick(
    cx: &Lowering,
    shape: Option<BrickShape>,
    size: Dim,
    other_size: Option<Dim>,
    /// Whether the bricks that stick out at the sides are halved.
    #[named]
    trim: Option<bool>,
) -> Drawing {
    Drawing::new(cx, generate::brick(shape.unwrap_or(BrickShape::Rectangle), size, other_size, trim.unwrap_or(false)))
}

/// A Celtic knot in so many rows and columns.
///
/// ```lud
/// (celtic 4)
/// ```
#[ludeme("celtic")]
fn celtic(cx: &Lowering, rows: Dim, columns: Option<Dim>) -> Drawing {
    Drawing::new(cx, generate::celtic(rows, columns.unwrap_or(rows)))
}

/// The Celtic knot that fills a polygon, or sides of the given lengths.
#[ludeme("celtic")]
fn celtic_within(cx: &Lowering, border: Border) -> Drawing {
    within(cx, border, generate::celtic_custom)
}

/// A hexagon made of four-sided cells, as for three-player chess.
///
/// ```lud
/// (quadhex 4)
/// ```
#[ludeme("quadhex")]
fn quadhex(
    cx: &Lowering,
    layers: Dim,
    /// Whether it is three half boards round a triangle.
    #[named]
    thirds: Option<bool>,
) -> Drawing {
    Drawing::new(cx, generate::quadhex(layers, thirds.unwrap_or(false)))
}

/// Copies of some polygons, laid out in rows and columns.
///
/// ```lud
/// (repeat 2 3 step:{{1 0} {0 1}} (poly {{0 0} {0 1} {1 1} {1 0}}))
/// ```
#[ludeme("repeat")]
fn repeat(
    cx: &Lowering,
    rows: Dim,
    columns: Dim,
    /// The way from one column to the next, and from one row to the next.
    #[named]
    step: Vec<Vec<Float>>,
    polygons: OneOrMany<Poly>,
) -> Drawing {
    let Some(polygons) = polygons.into_iter().map(|poly| poly.0).collect::<Option<Vec<_>>>() else {
        return Drawing(None);
    };
    let steps = super::positions(&step).and_then(|steps| match steps[..] {
        [across, up, ..] => Ok([[across[0], across[1]], [up[0], up[1]]]),
        _ => Err(BoardError::Invalid("`step:` needs two pairs of numbers")),
    });
    Drawing::new(cx, steps.and_then(|steps| generate::repeat(rows, columns, steps, &polygons)))
}
