//! The border of a board: which sites are on it, at its corners, and along each of its sides.

use super::rough_heading;
use crate::direction::DirectionSet;
use crate::geometry::{Point, cyclic_pairs, least, mean, ranking, turns_right};
use crate::{Graph, SiteType};

/// How one site stands to the border.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    pub on_perimeter: bool,
    pub convex: bool,
    pub concave: bool,
    pub sides: DirectionSet,
}

impl Standing {
    pub fn is_corner(self) -> bool {
        self.convex || self.concave
    }

    fn mark_corner(&mut self, concave: bool) {
        *(if concave { &mut self.concave } else { &mut self.convex }) = true;
    }
}

/// The standing of every site. That of edges and cells follows from the vertices'.
#[derive(Debug)]
pub(crate) struct Border {
    cells: Vec<Standing>,
    vertices: Vec<Standing>,
    edges: Vec<Standing>,
}

impl Border {
    pub fn of(graph: &Graph) -> Border {
        let blank = |kind| vec![Standing::default(); graph.count(kind)];
        let mut border =
            Border { cells: blank(SiteType::Cell), vertices: blank(SiteType::Vertex), edges: blank(SiteType::Edge) };
        let places = graph.positions(SiteType::Vertex);
        let perimeters = perimeters(graph);
        for perimeter in &perimeters {
            for (a, b) in cyclic_pairs(perimeter) {
                border.vertices[a].on_perimeter = true;
                if let Some(edge) = graph.edges_between(a, b).next() {
                    border.edges[edge].on_perimeter = true;
                }
            }
            border.find_corners(perimeter, &places);
        }
        let middle = mean(places.iter().copied());
        perimeters.iter().for_each(|perimeter| border.find_sides(perimeter, &places, middle));
        border.spread_from_vertices(graph);
        (0..places.len()).for_each(|vertex| border.spread_corner(graph, vertex));
        border
    }

    pub fn standings(&self, kind: SiteType) -> &[Standing] {
        match kind {
            SiteType::Cell => &self.cells,
            SiteType::Vertex => &self.vertices,
            SiteType::Edge => &self.edges,
        }
    }

    /// Corners are where the perimeter bulges out, or in, more than on either side.
    fn find_corners(&mut self, perimeter: &[usize], places: &[Point]) {
        let count = perimeter.len();
        if count < 6 {
            return perimeter.iter().for_each(|&vertex| self.vertices[vertex].convex = true);
        }
        let around = |n: usize, reach: usize| [(n + count - reach) % count, (n + reach) % count];
        let bulge_over = |n: usize, reach: usize| {
            let (here, [before, after]) = (places[perimeter[n]], around(n, reach).map(|n| places[perimeter[n]]));
            let sign = if turns_right(before, here, after) { -1.0 } else { 1.0 };
            sign * here.distance_to_line(before, after) / reach as f64
        };
        let raw: Vec<f64> = (0..count).map(|n| (1..=3).map(|reach| bulge_over(n, reach)).sum()).collect();
        let smooth = |n: usize| (4.0 * raw[n] + raw[around(n, 1)[1]] + raw[around(n, 1)[0]]) / 6.0;
        let bulge: Vec<f64> = (0..count).map(smooth).collect();

        let is_peak = |n: usize, sign: f64, least: f64| {
            sign * bulge[n] >= least && around(n, 1).iter().all(|&m| sign * bulge[n] >= sign * bulge[m] - 0.001)
        };
        let mut convex: Vec<bool> = (0..count).map(|n| is_peak(n, 1.0, 0.32)).collect();
        // A blunt corner takes in the neighbours that bulge almost as much.
        for n in 0..count {
            if convex[n] {
                around(n, 1).iter().for_each(|&m| convex[m] |= bulge[m] >= 0.95 * bulge[n]);
            }
        }
        for (n, &vertex) in perimeter.iter().enumerate() {
            self.vertices[vertex].convex |= convex[n];
            self.vertices[vertex].concave |= is_peak(n, -1.0, 0.25);
        }
    }

    /// A side runs from one corner to the next, and is named for where it lies from the middle of the board.
    fn find_sides(&mut self, perimeter: &[usize], places: &[Point], middle: Point) {
        let count = perimeter.len();
        let corners: Vec<usize> = (0..count).filter(|&n| self.vertices[perimeter[n]].is_corner()).collect();
        for (from, to) in cyclic_pairs(&corners) {
            let end = if to > from { to } else { to + count };
            let run = (from..end + 1).map(|n| perimeter[n % count]);
            let side = rough_heading(middle, mean(run.clone().map(|vertex| places[vertex])));
            run.for_each(|vertex| self.vertices[vertex].sides.add(&[side]));
        }
    }

    /// Whatever touches a side is on that side, even an edge that leads away from it.
    fn spread_from_vertices(&mut self, graph: &Graph) {
        for (edge, standing) in graph.edges.iter().zip(&mut self.edges) {
            let [a, b] = edge.ends.map(|end| self.vertices[end]);
            standing.on_perimeter |= a.on_perimeter && b.on_perimeter && edge.faces.contains(&None);
            standing.sides = a.sides.union(b.sides);
        }
        for (face, standing) in graph.faces.iter().zip(&mut self.cells) {
            for corner in face.corners.iter().map(|&corner| self.vertices[corner]) {
                standing.on_perimeter |= corner.on_perimeter;
                standing.sides = standing.sides.union(corner.sides);
            }
        }
    }

    /// Passes a corner on to the edge that joins it to another, or else to its edges along the perimeter,
    /// and from there to a cell.
    fn spread_corner(&mut self, graph: &Graph, vertex: usize) {
        if !self.vertices[vertex].is_corner() {
            return;
        }
        let concave = self.vertices[vertex].concave;
        let spokes = &graph.vertices[vertex].edges;
        let to_corner = |edge: usize| self.vertices[graph.edges[edge].other_end(vertex)].is_corner();
        let blunt = spokes.iter().any(|&edge| to_corner(edge));
        for &edge in spokes {
            if !(if blunt { to_corner(edge) } else { self.edges[edge].on_perimeter }) {
                continue;
            }
            self.edges[edge].mark_corner(concave);
            if concave && !blunt {
                for &face in &graph.vertices[vertex].faces {
                    let outer = graph.faces[face].corners.iter().filter(|&&corner| self.vertices[corner].on_perimeter);
                    self.cells[face].concave |= outer.count() == 1;
                }
            } else if let Some(&face) = graph.edges[edge].faces.iter().flatten().next() {
                self.cells[face].mark_corner(concave);
            }
        }
    }
}

/// The vertices around each piece of a settled graph that lies inside no other, anticlockwise from its leftmost.
pub(crate) fn perimeters(graph: &Graph) -> Vec<Vec<usize>> {
    let places = graph.positions(SiteType::Vertex);
    let mut covered = vec![false; places.len()];
    let mut found: Vec<(Vec<usize>, Vec<Point>)> = Vec::new();
    for start in ranking(&places.iter().map(|at| at.x).collect::<Vec<_>>()) {
        if covered[start] {
            continue;
        }
        let path = walk_around(graph, start);
        let polygon: Vec<Point> = path.iter().map(|&vertex| places[vertex]).collect();
        path.iter().for_each(|&vertex| covered[vertex] = true);
        if path.len() > 1 {
            for (covered, at) in covered.iter_mut().zip(&places) {
                *covered = *covered || at.is_inside(&polygon);
            }
        }
        found.push((path, polygon));
    }
    for index in (0..found.len()).rev() {
        let start = found[index].1[0];
        let encloses = |(other, (_, polygon)): (usize, &(_, Vec<Point>))| other != index && start.is_inside(polygon);
        if found.iter().enumerate().any(encloses) {
            found.remove(index);
        }
    }
    found.into_iter().map(|(path, _)| path).collect()
}

/// As in Ludii, the walk ends on its first return to `start`, even if more of the piece hangs from there.
fn walk_around(graph: &Graph, start: usize) -> Vec<usize> {
    let from_south = |vertex: usize| {
        let way = graph.vertices[vertex].at - graph.vertices[start].at;
        libm::atan2(way.x, -way.y)
    };
    let neighbours = graph.vertices[start].edges.iter().map(|&edge| graph.edges[edge].other_end(start));
    let mut path = vec![start];
    let (mut behind, mut here) = (start, least(neighbours, from_south).unwrap_or(start));
    // Doubled edges can trap the walk in a loop that misses the start. No true perimeter is longer than this.
    while here != start && path.len() <= 2 * graph.edges.len() {
        path.push(here);
        (behind, here) = (here, graph.onward(behind, here).find(|&next| next != behind).unwrap_or(behind));
    }
    path
}
