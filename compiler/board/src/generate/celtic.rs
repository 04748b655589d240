//! Boards like Celtic knots: a lattice of diamonds whose loose ends are tied together by curves.

use std::f64::consts::{PI, SQRT_2};

use super::lattice::{Tile, block, inside};
use crate::error::{Result, side};
use crate::geometry::{Point, xy};
use crate::graph::Crossings;
use crate::measure::perimeters;
use crate::polygon::square_walk;
use crate::{Basis, Graph, Outline};

/// From the middle of a diamond to each of its corners.
const RADIUS: f64 = 1.0 / SQRT_2;
const AXES: [Point; 4] = [xy(1.0, 0.0), xy(0.0, 1.0), xy(-1.0, 0.0), xy(0.0, -1.0)];

fn place(row: f64, column: f64) -> Point {
    xy(column, row) * (2.0 * RADIUS)
}

/// A rectangular knot.
pub fn celtic(rows: i32, columns: i32) -> Result<Graph> {
    knot(block(side(rows)?, side(columns)?))
}

/// The knot that fills an outline.
pub fn celtic_custom(outline: &Outline) -> Result<Graph> {
    let polygon = outline.polygon(|sides| square_walk(sides, AXES.map(|axis| axis * (2.0 * RADIUS))))?;
    knot(inside(&polygon, place, 1)?)
}

fn knot(diamonds: impl Iterator<Item = Tile>) -> Result<Graph> {
    let mut graph = Graph::default();
    for (row, column) in diamonds {
        for axis in AXES {
            graph.ensure_vertex(place(row.into(), column.into()) + axis * RADIUS)?;
        }
    }
    graph.join_at_unit_distance(0.05)?;
    graph.find_faces(Crossings::Refused)?;
    if let Some(border) = perimeters(&graph).first() {
        tie_ends(&mut graph, border)?;
    }
    Ok(graph.drawn_on(Basis::Celtic).sorted())
}

/// Ties each loose end on the border to the next: across a notch with one curve, or round a corner with two.
fn tie_ends(graph: &mut Graph, border: &[usize]) -> Result<()> {
    let vertex = |n: usize| border[n % border.len()];
    let places: Vec<Point> = border.iter().map(|&vertex| graph.vertices[vertex].at).collect();
    let side_into = |n: usize| places[n % places.len()] - places[(n + places.len() - 1) % places.len()];
    let turn_at = |n: usize| libm::atan2(side_into(n).cross(side_into(n + 1)), side_into(n).dot(side_into(n + 1)));
    let mut straight_run = 0;
    for n in 0..border.len() {
        let straight = turn_at(n).abs() < 0.1 * PI;
        let pointed = turn_at(n) > 0.25 * PI;
        straight_run = if pointed { 0 } else { straight_run + usize::from(straight) };
        if !(pointed || straight && straight_run.is_multiple_of(2)) {
            continue;
        }
        let (end, next) = (vertex(n), vertex(n + 1));
        if turn_at(n + 1) < -0.25 * PI {
            graph.add_edge(end, vertex(n + 2), true)?;
            graph.ensure_face(&[next, end, vertex(n + 2)])?;
        } else {
            let onward = side_into(n + 1);
            let outward = if straight { xy(onward.y, -onward.x) } else { side_into(n) };
            let tip = graph.add_vertex((graph.vertices[end].at + graph.vertices[next].at) / 2.0 + outward * 0.9)?;
            graph.add_edge(end, tip, true)?;
            graph.add_edge(tip, next, true)?;
            graph.ensure_face(&[end, tip, next])?;
        }
    }
    Ok(())
}
