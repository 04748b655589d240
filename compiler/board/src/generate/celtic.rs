//! Boards like Celtic knots: a lattice of diamonds whose loose ends are tied together by curves.

use std::f64::consts::SQRT_2;
use std::iter::repeat_n;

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

/// How many edges meet where two strands cross. A vertex has a loose end for each of these that it lacks.
const EDGES_AT_CROSSING: usize = 4;

/// Lists the loose ends in order round the border, and ties them in pairs.
fn tie_ends(graph: &mut Graph, border: &[usize]) -> Result<()> {
    let vertex = |place: usize| border[place % border.len()];
    let loose_at = |place: usize| EDGES_AT_CROSSING.saturating_sub(graph.vertices[vertex(place)].edges.len());
    let mut ends: Vec<usize> = (0..border.len()).flat_map(|place| repeat_n(place, loose_at(place))).collect();
    // The border starts at the point of a diamond, whose two ends lead opposite ways. One is tied to the last end.
    if !ends.is_empty() {
        ends.rotate_left(1);
    }
    let is_point: Vec<bool> = (0..border.len()).map(|place| loose_at(place) > 1).collect();
    for pair in ends.chunks_exact(2) {
        let [behind, from, ahead] = [border.len() - 1, 0, 1].map(|offset| vertex(pair[0] + offset));
        let to = vertex(pair[1]);
        if ahead != to {
            // One curve bridges the notch between them.
            graph.add_edge(from, to, true)?;
            graph.ensure_face(&[ahead, from, to])?;
            continue;
        }
        // They are neighbours, so the strand loops outwards through a vertex of its own.
        let [behind_at, from_at, to_at] = [behind, from, to].map(|vertex| graph.vertices[vertex].at);
        let along = to_at - from_at;
        let outwards = if is_point[pair[0]] { from_at - behind_at } else { xy(along.y, -along.x) };
        let tip = graph.add_vertex((from_at + to_at) / 2.0 + outwards * 0.9)?;
        graph.add_edge(from, tip, true)?;
        graph.add_edge(tip, to, true)?;
        graph.ensure_face(&[from, tip, to])?;
    }
    Ok(())
}
