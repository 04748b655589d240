//! Boards of rings about one centre: Morris boards, wheels and targets.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::figures::ring_of;
use crate::error::{Result, at_most, dimension};
use crate::geometry::{Point, cyclic_pairs, polar, sort_by_score, xy};
use crate::graph::Pivot;
use crate::{Basis, BoardError, Graph, MAX_DIMENSION, MAX_VERTICES, SiteType};

/// Which vertices nested polygons have, and which are joined from one to the next. The default is a Morris board.
#[derive(Clone, Copy, Debug)]
pub struct Joins {
    pub midpoints: bool,
    pub join_midpoints: bool,
    pub join_corners: bool,
}

impl Default for Joins {
    fn default() -> Joins {
        Joins { midpoints: true, join_midpoints: true, join_corners: false }
    }
}

/// Nested regular polygons.
pub fn concentric_polygons(sides: i32, rings: i32, joins: Joins, played_on: SiteType) -> Result<Graph> {
    let arc = TAU / f64::from(dimension("the number of sides", 3, sides)?);
    let start = FRAC_PI_2 + if sides % 2 == 0 { arc / 2.0 } else { 0.0 };
    let mut graph = Graph::default();
    for ring in 0..dimension("the number of rings", 1, rings)? {
        let corner = |n: i32| polar((1 + ring * if sides == 3 { 2 } else { 1 }).into(), start + arc * f64::from(n));
        let mut around = Vec::new();
        for side in 0..sides {
            around.push(graph.add_vertex(corner(side))?);
            if joins.midpoints {
                around.push(graph.add_vertex((corner(side) + corner(side + 1)) / 2.0)?);
            }
        }
        cyclic_pairs(&around).try_for_each(|(a, b)| graph.add_edge(a, b, false).map(drop))?;
    }
    let per_side = 1 + usize::from(joins.midpoints);
    let (per_ring, count) = (sides as usize * per_side, graph.vertices.len());
    // When it joins corners, Ludii joins the vertices after them too, even if there are no midpoints.
    let join_next = joins.join_midpoints && (joins.midpoints || joins.join_corners);
    for corner in (0..count - per_ring).step_by(per_side) {
        for (inner, joined) in [(corner, joins.join_corners), (corner + 1, join_next)] {
            if joined && inner + per_ring < count {
                graph.add_edge(inner, inner + per_ring, false)?;
            }
        }
    }
    let graph = graph.drawn_on(Basis::Concentric).sorted();
    if played_on == SiteType::Cell { graph.make_faces() } else { Ok(graph) }
}

/// Nested circles, each of them one cell.
pub fn target(rings: i32, played_on: SiteType) -> Result<Graph> {
    if played_on != SiteType::Cell {
        return Err(BoardError::Invalid("a Target board without `steps:` can only be played on its cells"));
    }
    let mut graph = Graph::default();
    for radius in 1..=dimension("the number of rings", 1, rings)? {
        let places = (0..8).map(|n| polar(radius.into(), FRAC_PI_2 + TAU / 8.0 * f64::from(n)));
        add_circle(&mut graph, &places.collect::<Vec<_>>(), true)?;
    }
    let mut graph = graph.make_faces()?;
    // All the cells have the same middle, so each is given a place on its own band instead.
    for (ring, face) in graph.faces.iter_mut().enumerate() {
        face.at = xy(0.0, if ring == 0 { 0.0 } else { -(ring as f64) - 0.5 });
    }
    Ok(graph)
}

/// A wheel with so many sites in each ring, from the centre out. `stagger` turns every other ring by half a site.
/// A ring of vertices with a negative count is not joined around.
pub fn concentric_circles(counts: &[i32], stagger: bool, played_on: SiteType) -> Result<Graph> {
    dimension("the number of rings", 1, counts.len().try_into().unwrap_or(i32::MAX))?;
    for &count in counts {
        dimension("the number of sites in a ring", -MAX_DIMENSION, count)?;
    }
    at_most(MAX_VERTICES, "vertices", counts.iter().map(|count| count.unsigned_abs() as usize).sum())?;
    match (played_on, counts) {
        (SiteType::Cell, _) => wheel_of_cells(counts, stagger),
        (_, &[count]) => Ok(ring_of(count, 1)?.sorted()),
        _ if counts[0].abs() > 1 => wheel_of_vertices(&[&[0], counts].concat(), stagger),
        _ => wheel_of_vertices(counts, stagger),
    }
}

/// The angles that divide a ring, clockwise from the top.
fn divisions(ring: usize, count: i32, stagger: bool) -> impl DoubleEndedIterator<Item = f64> {
    let parts = f64::from(count.abs());
    let offset = if stagger && ring % 2 == 1 { TAU / parts / 2.0 } else { 0.0 };
    (0..count.abs()).map(move |n| FRAC_PI_2 + offset - TAU * f64::from(n) / parts)
}

fn wheel_of_cells(counts: &[i32], stagger: bool) -> Result<Graph> {
    let mut graph = Graph::default();
    let centre = graph.add_vertex(Point::default())?;
    let walls =
        |ring: usize| divisions(ring, counts.get(ring).copied().filter(|count| count.abs() > 1).unwrap_or(0), stagger);
    let radius = |circle: usize| (circle as f64 - 0.5).max(0.0);
    for circle in 1..=counts.len() {
        let mut angles: Vec<f64> = walls(circle - 1).chain(walls(circle)).collect();
        for angle in &mut angles {
            *angle += if *angle < -PI {
                TAU
            } else if *angle > PI {
                -TAU
            } else {
                0.0
            };
        }
        sort_by_score(&mut angles, |angle| angle);
        let mut places: Vec<Point> = angles.into_iter().map(|angle| polar(radius(circle), angle)).collect();
        places.dedup_by(|a, b| a.distance(*b) < 0.001);
        add_circle(&mut graph, &places, true)?;
    }
    for ring in 0..counts.len() {
        for angle in walls(ring) {
            graph.join_places(polar(radius(ring), angle), polar(radius(ring + 1), angle))?;
        }
    }
    graph.vertices.iter_mut().for_each(|vertex| vertex.pivot = Some(Pivot::on(centre)));
    graph.make_faces()
}

fn wheel_of_vertices(counts: &[i32], stagger: bool) -> Result<Graph> {
    let mut graph = Graph::default();
    let mut rings = Vec::new();
    for (ring, &count) in counts.iter().enumerate() {
        let places: Vec<Point> = divisions(ring, count, stagger).rev().map(|angle| polar(ring as f64, angle)).collect();
        rings.push(add_circle(&mut graph, &places, count > 1)?);
    }
    for (ring, pair) in rings.windows(2).enumerate() {
        for &inner in &pair[0] {
            let outer = match ring {
                0 => pair[1].clone(),
                _ => {
                    graph.vertex_at(graph.vertices[inner].at * ((ring + 1) as f64 / ring as f64)).into_iter().collect()
                }
            };
            for outer in outer {
                graph.join(inner, outer)?;
                // A wheel without a hub turns each vertex about the one inside it.
                graph.vertices[outer].pivot = Some(Pivot::on(inner));
            }
        }
    }
    if let Some(&hub) = rings[0].first() {
        graph.vertices.iter_mut().for_each(|vertex| vertex.pivot = Some(Pivot::on(hub)));
    }
    Ok(graph)
}

/// Adds vertices, and if they are `joined`, arcs from each to the next.
fn add_circle(graph: &mut Graph, places: &[Point], joined: bool) -> Result<Vec<usize>> {
    let vertices = places.iter().map(|&at| graph.ensure_vertex(at)).collect::<Result<Vec<_>>>()?;
    for (a, b) in cyclic_pairs(&vertices) {
        if joined && a != b && graph.edge_between(a, b).is_none() {
            graph.add_edge(a, b, true)?;
        }
    }
    Ok(vertices)
}
