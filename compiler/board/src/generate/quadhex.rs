//! Hexagonal boards of four-sided cells, as in chess for three.

use std::f64::consts::{PI, TAU};

use super::lattice::block;
use crate::error::{Result, side};
use crate::geometry::{Point, SQRT_3, xy};
use crate::{Basis, Graph, SiteType};

/// Six kites of `layers` by `layers` cells that meet at a point, or with `thirds`, three halves of a chessboard
/// that meet around a triangle.
pub fn quadhex(layers: i32, thirds: bool) -> Result<Graph> {
    let graph = if thirds { three_sections(side(layers)?) } else { six_sections(side(layers)?) };
    Ok(graph?.make_faces()?.drawn_on(Basis::Quadhex).sorted())
}

/// The corners of one cell of a quadrilateral that is cut into `layers` strips both ways.
/// `near` and `far` give the places along two opposite sides.
fn cell(near: impl Fn(f64) -> Point, far: impl Fn(f64) -> Point, (row, column): (i32, i32), layers: i32) -> [Point; 4] {
    let share = |index: i32| f64::from(index) / f64::from(layers);
    [(row, column), (row, column + 1), (row + 1, column), (row + 1, column + 1)]
        .map(|(row, column)| near(share(row)).towards(far(share(row)), share(column)))
}

fn six_sections(layers: i32) -> Result<Graph> {
    let size = f64::from(layers);
    let (top, corner) = (xy(0.0, size * SQRT_3 / 2.0), xy(size / 2.0, size * SQRT_3 / 2.0));
    let next_side = (corner + xy(size, 0.0)) / 2.0;
    let mut graph = Graph::default();
    for section in 0..6 {
        let angle = f64::from(section) * PI / 3.0;
        let near = |share| Point::default().towards(next_side, share).rotated(angle);
        let far = |share| top.towards(corner, share).rotated(angle);
        for tile in block(layers, layers) {
            let [a, b, c, d] = cell(near, far, tile, layers);
            graph.join_places(a, b)?;
            graph.join_places(b, d)?;
            if tile.0 == layers - 1 {
                graph.join_places(d, c)?;
            }
        }
    }
    Ok(graph)
}

fn three_sections(layers: i32) -> Result<Graph> {
    let size = f64::from(layers);
    let (corner, bottom) = (xy(-size / 2.0, -size * SQRT_3 / 2.0), xy(0.0, -size * SQRT_3 / 2.0));
    let depth = size / (size + 0.5);
    let (flank, tip) = (corner.towards(xy(-size, 0.0), depth / 2.0), bottom.towards(Point::default(), depth));
    let mirrored = |at: Point| xy(-at.x, at.y);

    let mut section = Graph::default();
    let mut joints = [0; 3];
    for tile in block(layers, layers) {
        let left = cell(|share| corner.towards(bottom, share), |share| flank.towards(tip, share), tile, layers);
        for places in [left, left.map(mirrored)] {
            let corners = places.iter().map(|&at| section.ensure_vertex(at)).collect::<Result<Vec<_>>>()?;
            for (from, to) in [(0, 1), (2, 3), (0, 2), (1, 3)] {
                section.join(corners[from], corners[to])?;
            }
        }
    }
    for (joint, at) in joints.iter_mut().zip([flank, mirrored(flank), tip]) {
        *joint = section.ensure_vertex(at)?;
    }

    let count = section.vertices.len();
    let mut places = section.positions(SiteType::Vertex);
    let mut graph = Graph::default();
    for first in [0, count, 2 * count] {
        for at in &mut places {
            graph.add_vertex(*at)?;
            *at = at.rotated(TAU / 3.0);
        }
        for edge in &section.edges {
            graph.add_edge(first + edge.ends[0], first + edge.ends[1], false)?;
        }
    }
    let [left, right, tip] = joints;
    for (from, to) in [(tip, tip), (right, left)] {
        for section in 0..3 {
            graph.join(section * count + from, (section + 1) % 3 * count + to)?;
        }
    }
    Ok(graph)
}
