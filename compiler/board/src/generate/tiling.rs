//! The semi-regular tilings, in which tiles of several shapes meet in the same way at every vertex.

use std::f64::consts::{PI, SQRT_2, TAU};

use super::hex::flat_hexagon;
use super::lattice::{Place, block, hexagon, inside, stamp};
use crate::error::{Result, side};
use crate::geometry::{Point, SQRT_3, polar, xy};
use crate::polygon::{hexagonal_walk, square_walk};
use crate::{Basis, Graph, Outline};

named_enum! {
    /// A tiling, named for the number of sides of each tile around a vertex.
    #[allow(non_camel_case_types)]
    pub enum Tiling { T31212, T3464, T488, T33434, T33336, T33344, T3636, T4612, T333333_33434 }
}

/// The height of a triangle with sides of one unit.
const HEIGHT: f64 = SQRT_3 / 2.0;
/// The width of an octagon with sides of one unit.
const OCTAGON: f64 = 1.0 + 2.0 / SQRT_2;

/// A board of a tiling. Only `T3464`, `T3636`, `T33344` and `T488` heed a second size.
pub fn tiling(tiling: Tiling, size: i32, other_size: Option<i32>) -> Result<Graph> {
    let (a, b) = (side(size)?, side(other_size.unwrap_or(size))?);
    let (place, motif) = tiling.pattern();
    let graph = match (tiling, other_size) {
        // Ludii leaves this one unsorted.
        (Tiling::T488, _) => return stamp(place, &motif, block(a, b)),
        (Tiling::T33344, _) | (Tiling::T3464, Some(_)) => stamp(place, &motif, block(a, b)),
        (Tiling::T3636, Some(_)) => stamp(place, &motif, block(2 * a - 1, 2 * b - 1)),
        (Tiling::T33434, _) => stamp(place, &motif, block(a, a)),
        _ => stamp(place, &motif, hexagon(a)),
    };
    Ok(graph?.sorted())
}

/// A board of a tiling within an outline. For some tilings Ludii ignores the outline and gives a fixed board.
pub fn tiling_custom(kind: Tiling, outline: &Outline) -> Result<Graph> {
    let (mut place, mut motif) = kind.pattern();
    match (kind, outline) {
        (Tiling::T33434, Outline::Polygon(polygon)) => return tiling(kind, 5, None)?.keep(polygon),
        (Tiling::T33434 | Tiling::T4612 | Tiling::T31212 | Tiling::T33336, _) => return tiling(kind, 3, None),
        (Tiling::T333333_33434, _) => return tiling(kind, 2, None),
        (Tiling::T3464, _) => {
            place = |row, column| xy((1.0 + SQRT_3) * (column - 0.5 * row), (3.0 + SQRT_3) / 2.0 * row);
            motif.iter_mut().for_each(|offset| *offset = xy(offset.y, offset.x));
        }
        (Tiling::T488 | Tiling::T33344 | Tiling::T3636, _) => {}
    }
    let polygon = outline.polygon(|sides| match kind {
        Tiling::T488 => square_walk(sides, [xy(1.0, 0.0), xy(0.0, 1.0), xy(-1.0, 0.0), xy(0.0, -1.0)]),
        _ => hexagonal_walk(sides, place),
    })?;
    let graph = stamp(place, &motif, inside(&polygon, place, 2)?)?;
    Ok(graph.with_basis((kind == Tiling::T3636).then_some(Basis::Hexagonal)).sorted())
}

impl Tiling {
    /// Where the repeating unit goes, and its vertices. Their order decides which corner of a cell comes first.
    fn pattern(self) -> (Place, Vec<Point>) {
        // Ludii spaces dodecagons by these rounded figures.
        fn spaced(spacing: f64, row: f64, column: f64) -> Point {
            xy((column - 0.5 * row) * spacing, row * (spacing * SQRT_3 / 2.0))
        }
        match self {
            Tiling::T31212 => (|row, column| spaced(3.732_050_8, row, column), dodecagon()),
            Tiling::T4612 => (|row, column| spaced(4.732_050_8, row, column), dodecagon()),
            Tiling::T3636 => (|row, column| xy(2.0 * (column - 0.5 * row), SQRT_3 * row), flat_hexagon().to_vec()),
            Tiling::T3464 => (
                |row, column| xy((3.0 + SQRT_3) / 2.0 * (column - row), (1.0 + SQRT_3) * (row + column) * 0.5),
                hexagon_in_dodecagon(),
            ),
            Tiling::T333333_33434 => (
                |row, column| xy((1.5 + SQRT_3) * (column - row), (2.0 + SQRT_3) * (row + column) * 0.5),
                hexagon_in_dodecagon(),
            ),
            Tiling::T33344 => (
                |row, column| xy(column + 0.5 * row, row * (1.0 + HEIGHT)),
                vec![xy(0.0, 0.0), xy(1.0, 0.0), xy(1.0, 1.0), xy(0.0, 1.0)],
            ),
            Tiling::T488 => (|row, column| xy(column * OCTAGON, row * OCTAGON), octagon()),
            Tiling::T33336 => (
                |row, column| xy(column * 2.5 - row * 2.0, row * 2.0 * HEIGHT + column * HEIGHT),
                hexagon_in_triangles(),
            ),
            Tiling::T33434 => {
                (|row, column| xy((0.5 + HEIGHT) * (column - row), (0.5 + HEIGHT) * (row + column)), snub_squares())
            }
        }
    }
}

fn octagon() -> Vec<Point> {
    let far = OCTAGON / 2.0;
    let right = [xy(0.5, far), xy(far, 0.5), xy(far, -0.5), xy(0.5, -far)];
    right.into_iter().chain(right.map(|corner| corner * -1.0)).collect()
}

fn dodecagon() -> Vec<Point> {
    (0..12).map(|n| polar(1.0 / (2.0 - SQRT_3).sqrt(), PI / 12.0 + f64::from(n) / 12.0 * TAU)).collect()
}

/// Vertices of the triangular grid, given in half units across and in rows up.
fn on_triangles(steps: &[(i32, i32)]) -> Vec<Point> {
    steps.iter().map(|&(across, up)| xy(f64::from(across) * 0.5, f64::from(up) * HEIGHT)).collect()
}

const INNER_HEXAGON: [(i32, i32); 6] = [(-1, 1), (1, 1), (2, 0), (1, -1), (-1, -1), (-2, 0)];

fn hexagon_in_dodecagon() -> Vec<Point> {
    let radius = (1.0 + HEIGHT) / polar(1.0, 15_f64.to_radians()).x;
    let ring = (0..12).map(|n| polar(radius, f64::from(15 + 30 * n).to_radians()));
    on_triangles(&INNER_HEXAGON).into_iter().chain(ring).collect()
}

fn hexagon_in_triangles() -> Vec<Point> {
    let sides = (0..6).map(|n| (INNER_HEXAGON[n], INNER_HEXAGON[(n + 1) % 6]));
    let ring = sides.flat_map(|(a, b)| [(2 * a.0, 2 * a.1), (a.0 + b.0, a.1 + b.1)]);
    on_triangles(&INNER_HEXAGON.into_iter().chain(ring).collect::<Vec<_>>())
}

/// Four squares around a pair of triangles, row by row.
fn snub_squares() -> Vec<Point> {
    let wide = 0.5 + HEIGHT;
    let rows: [(f64, &[f64]); 4] = [
        (wide, &[-0.5, 0.5]),
        (HEIGHT, &[-wide, wide]),
        (0.5, &[0.0]),
        (0.0, &[-1.0 - HEIGHT, -HEIGHT, HEIGHT, 1.0 + HEIGHT]),
    ];
    let below = rows.iter().map(|&(y, xs)| (0.0 - y, xs));
    let above = rows[..3].iter().rev().copied();
    below.chain(above).flat_map(|(y, xs)| xs.iter().map(move |&x| xy(x, y))).collect()
}
