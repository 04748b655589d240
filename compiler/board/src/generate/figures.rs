//! Graphs that follow no tiling: single figures, and those that the author draws.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use super::lattice::block;
use crate::error::{Result, at_most, dimension, side, site_number};
use crate::geometry::{Point, cyclic_pairs, polar, xy};
use crate::graph::{Crossings, Pivot};
use crate::{Basis, BoardError, Graph, MAX_EDGES, Polygon, Position, SiteType};

/// The graph of these vertices and edges, with the cells that they enclose.
/// As in Ludii, an edge to a vertex past the last is left out.
pub fn graph(vertices: &[Position], edges: &[[i32; 2]]) -> Result<Graph> {
    let mut graph = Graph::default();
    for &at in vertices {
        graph.add_vertex(at.into())?;
    }
    for &[a, b] in edges {
        let (a, b) = (site_number(a)?, site_number(b)?);
        if a.max(b) < vertices.len() {
            graph.join(a, b)?;
        }
    }
    graph.assembled()
}

/// A regular polygon, or the sharpest star on its corners.
pub fn regular(sides: i32, star: bool, played_on: SiteType) -> Result<Graph> {
    let graph = ring_of(sides, if star { (sides.max(1) - 1) / 2 } else { 1 })?;
    Ok(if played_on == SiteType::Cell { graph.make_faces()? } else { graph }.sorted())
}

/// Vertices about a unit apart on a circle, each joined to the one `stride` further on.
pub(super) fn ring_of(count: i32, stride: i32) -> Result<Graph> {
    let size = f64::from(dimension("the number of sides", 1, count)?);
    let start = if count == 4 { FRAC_PI_4 } else { FRAC_PI_2 };
    let mut graph = Graph::default();
    for n in 0..count {
        graph.add_vertex(polar(size / TAU, start + f64::from(n) / size * TAU))?;
    }
    for n in 0..count {
        graph.add_edge(n as usize, ((n + stride) % count) as usize, false)?;
    }
    Ok(graph)
}

/// A triangle of lines that fan out from its top, crossed by rows. It has no cells.
pub fn wedge(rows: i32, columns: i32) -> Result<Graph> {
    let (rows, columns) = (side(rows)?, dimension("the number of columns", 2, columns)?);
    let top = f64::from(rows - 1);
    let mut graph = Graph::default();
    let mut above = vec![graph.add_vertex(xy(top, top))?; columns as usize];
    for depth in (1..rows).map(f64::from) {
        let (left, right) = (xy(top - depth, top - depth), xy(top + depth, top - depth));
        let places = (0..columns).map(|column| left.towards(right, f64::from(column) / f64::from(columns - 1)));
        let row = places.map(|at| graph.add_vertex(at)).collect::<Result<Vec<_>>>()?;
        for (&a, &b) in above.iter().zip(&row).chain(row.iter().zip(&row[1..])) {
            graph.add_edge(a, b, false)?;
        }
        above = row;
    }
    Ok(graph)
}

/// Copies of some polygons in a grid. `steps` lead from one column to the next, and from one row to the next.
pub fn repeat(rows: i32, columns: i32, steps: [[f32; 2]; 2], polygons: &[Polygon]) -> Result<Graph> {
    let [across, up] = steps.map(|[x, y]| xy(x.into(), y.into()));
    let corners: usize = polygons.iter().map(|polygon| polygon.corners.len()).sum();
    at_most(2 * MAX_EDGES, "sides of repeated polygons", (side(rows)? * side(columns)?) as usize * corners)?;
    let mut graph = Graph::default();
    for (row, column) in block(rows, columns) {
        let offset = across * column.into() + up * row.into();
        for (a, b) in polygons.iter().flat_map(|polygon| cyclic_pairs(&polygon.corners)) {
            graph.join_places(offset + a, offset + b)?;
        }
    }
    graph.find_faces(Crossings::Allowed)?;
    Ok(graph.sorted())
}

/// A path of so many vertices that winds out from the centre.
pub fn spiral(turns: i32, sites: i32, clockwise: bool) -> Result<Graph> {
    let turns = dimension("the number of turns", 2, turns)?;
    let angles = spiral_angles(turns, dimension("the number of sites", 2, sites)? as usize)
        .ok_or(BoardError::Invalid("that number of sites does not fit a spiral of that many turns"))?;
    let mut graph = Graph::default();
    let centre = graph.add_vertex(Point::default())?;
    for &angle in &angles[1..] {
        let at = polar(angle, angle);
        let vertex = graph.add_vertex(xy(if clockwise { -at.x } else { at.x }, at.y))?;
        graph.add_edge(vertex - 1, vertex, true)?;
    }
    graph.vertices.iter_mut().for_each(|vertex| vertex.pivot = Some(Pivot::on(centre)));
    Ok(graph.drawn_on(Basis::Spiral))
}

/// The angle of each site, which is also its distance from the centre.
/// The second turn has twice the sites of the first, and every later turn four times.
fn spiral_angles(turns: i32, sites: usize) -> Option<Vec<f64>> {
    let share = |turn: i32| 1_usize << (turn - 1).min(2);
    let first_turn = (sites - 1) / (1..turns).map(share).sum::<usize>();
    let mut angles = vec![0.0];
    for turn in 1..=turns + 1 {
        let count = first_turn * share(turn);
        let step = TAU / count as f64;
        let start = TAU * f64::from(turn) - if turn <= 2 || turn % 2 == 1 { step / 2.0 } else { 0.0 };
        angles.extend(std::iter::successors(Some(start), |angle| Some(angle + step)).take(count));
    }
    if angles.len() <= sites {
        return None;
    }
    // Two passes of smoothing hide the jumps in spacing between turns.
    for site in (2..sites).chain(2..sites) {
        angles[site] = (angles[site - 1] + angles[site + 1]) / 2.0;
    }
    angles[1] -= 0.5 * (angles[2] - angles[1]);
    angles.truncate(sites);
    Some(angles)
}
