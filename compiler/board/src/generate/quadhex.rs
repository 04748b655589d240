//! Hexagonal boards of four-sided cells, as in chess for three.
//!
//! Both kinds are six patches, one in each corner of the hexagon. Each is ruled like a chessboard, and they are merged.
//!
//! A cell lists its corners from the one that was added first, and `subdivide` numbers its new edges in that order.
//! So a few vertices are merged ahead of their patch, to give the numbers that Ludii gives.

use std::f64::consts::{PI, TAU};

use super::lattice::block;
use crate::error::{Result, at_most, side};
use crate::geometry::{Point, SQRT_3, cyclic_pairs, xy};
use crate::{Basis, Graph, MAX_VERTICES};

/// Six kites of `layers` by `layers` cells that meet at a point, or with `thirds`, three halves of a chessboard
/// that meet around a triangle.
pub fn quadhex(layers: i32, thirds: bool) -> Result<Graph> {
    let layers = side(layers)?;
    at_most(MAX_VERTICES, "vertices", 6 * (layers as usize).pow(2))?;
    let graph = if thirds { half_boards(layers)? } else { kites(layers)? };
    Ok(graph.make_faces()?.drawn_on(Basis::Quadhex).sorted())
}

/// A straight line, from its first point to its second.
type Segment = [Point; 2];

/// The points that cut a segment into equal parts, with both its ends.
fn divided([start, end]: Segment, parts: i32) -> impl Iterator<Item = Point> {
    (0..=parts).map(move |part| start.towards(end, f64::from(part) / f64::from(parts)))
}

/// The lines that cut a patch into strips. They join two of its opposite sides, as a ladder's rungs do.
fn rungs(one_side: Segment, other_side: Segment, strips: i32) -> Vec<Segment> {
    divided(one_side, strips).zip(divided(other_side, strips)).map(Segment::from).collect()
}

/// The grid that has `cells` cells between each rung and the next.
fn ruled(rungs: &[Segment], cells: i32) -> Result<Graph> {
    let mut grid = unjoined(rungs.iter().flat_map(|&rung| divided(rung, cells)))?;
    let per_rung = cells as usize + 1;
    for (vertex, (rung, place)) in block(rungs.len() as i32, cells + 1).enumerate() {
        if place > 0 {
            grid.join(vertex - 1, vertex)?;
        }
        if rung > 0 {
            grid.join(vertex - per_rung, vertex)?;
        }
    }
    Ok(grid)
}

fn unjoined(places: impl Iterator<Item = Point>) -> Result<Graph> {
    let mut graph = Graph::default();
    for at in places {
        graph.add_vertex(at)?;
    }
    Ok(graph)
}

fn kites(layers: i32) -> Result<Graph> {
    let size = f64::from(layers);
    let (centre, corner) = (Point::default(), xy(size / 2.0, size * SQRT_3 / 2.0));
    let (middle_of_top, middle_of_next_side) = (xy(0.0, corner.y), (corner + xy(size, 0.0)) / 2.0);
    let kite = rungs([centre, middle_of_next_side], [middle_of_top, corner], layers);

    let second_on_each_rung = kite.iter().filter_map(|&rung| divided(rung, layers).nth(1));
    let mut parts = vec![unjoined([centre].into_iter().chain(second_on_each_rung))?];
    for angle in (0..6).map(|sixths| f64::from(sixths) * PI / 3.0) {
        let turned: Vec<Segment> = kite.iter().map(|rung| rung.map(|end| end.rotated(angle))).collect();
        parts.push(ruled(&turned, layers)?);
    }
    let mut graph = Graph::merge(parts, false)?;
    direct_rim_clockwise(&mut graph);
    Ok(graph)
}

/// The phases of edges depend on which end of each comes first.
fn direct_rim_clockwise(graph: &mut Graph) {
    for edge in 0..graph.edges.len() {
        let [from, to] = graph.segment(edge);
        let is_on_rim = graph.edges[edge].faces.contains(&None);
        if is_on_rim && from.cross(to) > 0.0 {
            graph.edges[edge].ends.reverse();
        }
    }
}

fn half_boards(layers: i32) -> Result<Graph> {
    let size = f64::from(layers);
    let mirrored = |at: Point| xy(-at.x, at.y);
    let turned = |at: Point| at.rotated(TAU / 3.0);
    // The lowest half board. It stops short of the centre, to leave room for the cells between the three.
    let (corner, middle_of_bottom) = (xy(-size / 2.0, -size * SQRT_3 / 2.0), xy(0.0, -size * SQRT_3 / 2.0));
    let depth = size / (size + 0.5);
    let flank = corner.towards(xy(-size, 0.0), depth / 2.0);
    let tip = middle_of_bottom.towards(Point::default(), depth);
    let left = rungs([corner, middle_of_bottom], [flank, tip], layers);
    let right: Vec<Segment> = left.iter().map(|rung| rung.map(mirrored)).collect();

    let rungs_ahead = if layers > 1 { layers as usize } else { 0 };
    let parts = [&left[..rungs_ahead], &right[..rungs_ahead], &left, &right].map(|rungs| ruled(rungs, layers));
    let first = Graph::merge(parts.into_iter().collect::<Result<_>>()?, false)?;
    let second = first.clone().moved(turned)?;
    let third = second.clone().moved(turned)?;
    let mut graph = Graph::merge(vec![first, second, third], false)?;

    for (angle, next_angle) in cyclic_pairs(&[0.0, TAU / 3.0, 2.0 * TAU / 3.0]) {
        graph.join_places(tip.rotated(angle), tip.rotated(next_angle))?;
        graph.join_places(mirrored(flank).rotated(angle), flank.rotated(next_angle))?;
    }
    Ok(graph)
}
