//! Boards that are drawn as one figure.

use ludc_board::generate::{self, Joins};
use ludc_board::{BoardError, MAX_DIMENSION};

use super::{Drawing, Outcome, ends, played_on, positions};
use crate::ludemes::prelude::*;

choice! {
    enum RingShape: "a shape" { Square, Triangle, Hexagon, Target }

    enum Pointed: "a shape" { Star }
}

/// A graph given point by point. The cells are the spaces that its edges enclose.
///
/// ```lud
/// (graph vertices:{{0 0} {1 0} {0 1}} edges:{{0 1} {1 2} {2 0}})
/// ```
#[ludeme("graph")]
fn graph(
    cx: &Lowering,
    /// The coordinates of each vertex.
    #[named]
    vertices: Vec<Vec<Float>>,
    /// The numbers of the vertices that each edge joins.
    #[named]
    edges: Option<Vec<Vec<i32>>>,
) -> Drawing {
    let edges: Outcome<Vec<_>> = edges.iter().flatten().map(|edge| ends(edge)).collect();
    Drawing::new(cx, edges.and_then(|edges| generate::graph(&positions(&vertices)?, &edges)))
}

/// Rings inside one another, as for Nine Men's Morris, or a wheel.
///
/// ```lud
/// (concentric Square rings:3)
/// ```
#[ludeme("concentric")]
fn concentric(
    cx: &Lowering,
    shape: Option<RingShape>,
    /// How many sides each ring has, instead of a shape.
    #[named]
    sides: Option<Dim>,
    /// How many sites each ring of a wheel has, from the centre out.
    counts: Option<Vec<Dim>>,
    #[named] rings: Option<Dim>,
    /// How many sites each ring of a `Target` has.
    #[named]
    steps: Option<Dim>,
    /// Whether each side has a vertex in its middle.
    #[named]
    midpoints: Option<bool>,
    #[named] join_midpoints: Option<bool>,
    #[named] join_corners: Option<bool>,
    /// Whether every other ring of a wheel is turned by half a site.
    #[named]
    stagger: Option<bool>,
) -> Drawing {
    let (usual, kind) = (Joins::default(), played_on(cx));
    let joins = Joins {
        midpoints: midpoints.unwrap_or(usual.midpoints),
        join_midpoints: join_midpoints.unwrap_or(usual.join_midpoints),
        join_corners: join_corners.unwrap_or(usual.join_corners),
    };
    let polygons = |sides, rings| generate::concentric_polygons(sides, rings, joins, kind);
    let graph = match (shape, sides, rings, counts) {
        (Some(RingShape::Triangle), _, Some(rings), _) => polygons(3, rings),
        (Some(RingShape::Square), _, Some(rings), _) => polygons(4, rings),
        (Some(RingShape::Hexagon), _, Some(rings), _) => polygons(6, rings),
        (Some(RingShape::Target), _, Some(rings), _) => match steps.filter(|_| (1..=MAX_DIMENSION).contains(&rings)) {
            Some(steps) => generate::concentric_circles(&vec![steps; rings as usize], false, kind),
            None => generate::target(rings, kind),
        },
        (None, Some(sides), Some(rings), _) => polygons(sides, rings),
        (.., Some(counts)) => generate::concentric_circles(&counts, stagger.unwrap_or(false), kind),
        _ => Err(BoardError::Invalid("`(concentric …)` needs a shape and `rings:`, or a list of the rings' sizes")),
    };
    Drawing::new(cx, graph)
}

/// A regular polygon, or with `Star`, the sharpest star on its corners.
///
/// ```lud
/// (regular Star 5)
/// ```
#[ludeme("regular")]
fn regular(cx: &Lowering, star: Option<Pointed>, sides: Dim) -> Drawing {
    Drawing::new(cx, generate::regular(sides, star.is_some(), played_on(cx)))
}

/// A path of vertices that winds out from the centre.
///
/// ```lud
/// (spiral turns:4 sites:60)
/// ```
#[ludeme("spiral")]
fn spiral(cx: &Lowering, #[named] turns: Dim, #[named] sites: Dim, #[named] clockwise: Option<bool>) -> Drawing {
    Drawing::new(cx, generate::spiral(turns, sites, clockwise.unwrap_or(true)))
}

/// A triangle of lines that fan out from its top, crossed by rows.
///
/// ```lud
/// (wedge 3)
/// ```
#[ludeme("wedge")]
fn wedge(cx: &Lowering, rows: Dim, columns: Option<Dim>) -> Drawing {
    Drawing::new(cx, generate::wedge(rows, columns.unwrap_or(3)))
}
