//! The steps from a site to its neighbours of every kind, each with the directions that it counts as.

use std::f64::consts::{FRAC_PI_2, TAU};

use crate::direction::{DirectionSet, FALLING, RISING};
use crate::geometry::{EPSILON, Point, least};
use crate::graph::Pivot;
use crate::{Direction, Graph, SiteType};
use Direction::{Adjacent, All, Diagonal, OffDiagonal, Orthogonal};

const ACROSS_SIDE: DirectionSet = DirectionSet::of(&[Orthogonal, Adjacent, All]);
const ACROSS_CORNER: DirectionSet = DirectionSet::of(&[Diagonal, Adjacent, All]);
const BESIDE_CORNER: DirectionSet = DirectionSet::of(&[OffDiagonal, Adjacent, All]);
const ACROSS_GAP: DirectionSet = DirectionSet::of(&[Diagonal, All]);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub kind: SiteType,
    pub to: usize,
    pub directions: DirectionSet,
    /// The angle clockwise from just before north, by which steps are listed.
    pub bearing: f64,
    /// Set also on a step that is listed as orthogonal, but could be reached diagonally.
    diagonal: bool,
}

/// The steps from each site of one kind, clockwise from north.
pub(crate) fn find_steps(graph: &Graph, kind: SiteType) -> Vec<Vec<Step>> {
    let least_climb = 0.1 * graph.mean_edge_length();
    let mut is_centre = vec![false; graph.vertices.len()];
    for pivot in graph.vertices.iter().filter_map(|vertex| vertex.pivot) {
        if let Some(is_centre) = is_centre.get_mut(pivot.vertex) {
            *is_centre = true;
        }
    }
    let from_site = |site: usize| {
        let mut fan = Fan { graph, site, at: graph.position(kind, site), steps: Vec::with_capacity(16) };
        match kind {
            SiteType::Cell => fan.spread_from_cell(),
            SiteType::Vertex => fan.spread_from_vertex(),
            SiteType::Edge => fan.spread_from_edge(),
        }
        fan.name_headings(least_climb);
        if kind == SiteType::Vertex && is_centre[site] {
            fan.steps.iter_mut().for_each(|step| step.directions.add(&[Direction::Out, Direction::Rotational]));
        } else if let Some(pivot) = pivot_of(graph, kind, site) {
            fan.name_turns(graph.pivot_position(pivot));
        }
        fan.steps.sort_by(|a, b| a.bearing.total_cmp(&b.bearing));
        fan.steps
    };
    (0..graph.count(kind)).map(from_site).collect()
}

fn pivot_of(graph: &Graph, kind: SiteType, site: usize) -> Option<Pivot> {
    let vertices = match kind {
        SiteType::Cell => &graph.faces[site].corners[..],
        SiteType::Vertex => &[site],
        SiteType::Edge => &graph.edges[site].ends,
    };
    vertices.iter().find_map(|&vertex| graph.vertices[vertex].pivot)
}

/// The steps from one site.
struct Fan<'a> {
    graph: &'a Graph,
    site: usize,
    at: Point,
    steps: Vec<Step>,
}

impl Fan<'_> {
    /// The first way found to a neighbour decides how the two are related.
    fn reach(&mut self, kind: SiteType, sites: impl IntoIterator<Item = usize>, directions: DirectionSet) {
        let diagonal = directions.contains(Diagonal);
        for to in sites {
            match self.steps.iter_mut().find(|step| step.to == to && step.kind == kind) {
                Some(known) => known.diagonal |= diagonal,
                None => self.steps.push(Step { kind, to, directions, bearing: 0.0, diagonal }),
            }
        }
    }

    /// The cells at a vertex, other than this one and those already reached.
    fn new_cells_at(&self, vertex: usize) -> Vec<usize> {
        let is_new = |&face: &usize| face != self.site && self.steps.iter().all(|step| step.to != face);
        self.graph.vertices[vertex].faces.iter().copied().filter(is_new).collect()
    }

    fn spread_from_cell(&mut self) {
        let Fan { graph, site, at, .. } = *self;
        let face = &graph.faces[site];
        self.reach(
            SiteType::Cell,
            face.sides.iter().filter_map(|&side| graph.edges[side].other_face(site)),
            ACROSS_SIDE,
        );
        let off_course = |vertex: usize, to: usize| graph.vertices[vertex].at.distance_to_line(at, graph.faces[to].at);
        for &corner in &face.corners {
            let facing = least(self.new_cells_at(corner), |other| off_course(corner, other));
            self.reach(SiteType::Cell, facing, ACROSS_CORNER);
        }
        for &corner in &face.corners {
            self.reach(SiteType::Cell, self.new_cells_at(corner), BESIDE_CORNER);
        }
        // Where three edges meet, as on a hexagonal board, the diagonal runs along the third.
        for &corner in face.corners.iter().filter(|&&corner| graph.vertices[corner].edges.len() == 3) {
            if let Some(&away) = graph.vertices[corner].edges.iter().find(|edge| !face.sides.contains(edge)) {
                let far = graph.edges[away].other_end(corner);
                let in_line = |&other: &usize| {
                    (off_course(corner, other) + off_course(far, other)) / at.distance(graph.faces[other].at) <= 0.1
                };
                self.reach(SiteType::Cell, self.new_cells_at(far).into_iter().filter(in_line), ACROSS_GAP);
            }
        }
        self.reach(SiteType::Vertex, face.corners.iter().copied(), ACROSS_SIDE);
        self.reach(SiteType::Edge, face.sides.iter().copied(), ACROSS_SIDE);
    }

    fn spread_from_vertex(&mut self) {
        let Fan { graph, site, at, .. } = *self;
        let vertex = &graph.vertices[site];
        self.reach(SiteType::Vertex, vertex.edges.iter().map(|&edge| graph.edges[edge].other_end(site)), ACROSS_SIDE);
        for face in vertex.faces.iter().map(|&face| &graph.faces[face]).filter(|face| face.corners.len() > 3) {
            let others = face.corners.iter().copied().filter(|&corner| corner != site);
            let facing = least(others, |corner| face.at.distance_to_line(at, graph.vertices[corner].at));
            self.reach(SiteType::Vertex, facing, ACROSS_GAP);
        }
        self.reach(SiteType::Edge, vertex.edges.iter().copied(), ACROSS_SIDE);
        self.reach(SiteType::Cell, vertex.faces.iter().copied(), ACROSS_SIDE);
    }

    fn spread_from_edge(&mut self) {
        let Fan { graph, site, .. } = *self;
        let edge = &graph.edges[site];
        let ends = edge.ends.map(|end| &graph.vertices[end]);
        let touching = ends.iter().flat_map(|end| &end.edges).copied().filter(|&other| other != site);
        self.reach(SiteType::Edge, touching, ACROSS_SIDE);
        self.reach(SiteType::Vertex, edge.ends, ACROSS_SIDE);
        let cells = edge.faces.iter().flatten().chain(ends.iter().flat_map(|end| &end.faces));
        self.reach(SiteType::Cell, cells.copied(), ACROSS_SIDE);
    }

    /// Gives each step a point of the compass: one of eight, or of sixteen if two steps would share one.
    /// Steps to sites of other kinds count too, so nearly every site of a board with cells has sixteen.
    fn name_headings(&mut self, least_climb: f64) {
        let way_of = |step: &Step| {
            let to = self.graph.position(step.kind, step.to);
            (to - self.at, self.at.angle_to(to))
        };
        let ways: Vec<(Point, f64)> = self.steps.iter().map(way_of).collect();
        let mut taken = DirectionSet::default();
        let crowded = ways.iter().any(|&(way, angle)| {
            let [heading, _] = heading(way, angle, 8, least_climb);
            let shared = taken.contains(heading);
            taken.add(&[heading]);
            shared
        });
        for (step, (way, angle)) in self.steps.iter_mut().zip(ways) {
            step.directions.add(&heading(way, angle, if crowded { 16 } else { 8 }, least_climb));
            step.bearing = within_a_turn(FRAC_PI_2 - angle + 0.0001);
        }
    }

    /// Marks the steps that lead towards `centre`, away from it, or around it.
    fn name_turns(&mut self, centre: Point) {
        for step in self.steps.iter_mut().filter(|step| !step.diagonal) {
            let to = self.graph.position(step.kind, step.to);
            let inwardness = (to - self.at).unit_3d().dot_3d((centre - self.at).unit_3d());
            let turn = if inwardness > 0.9 {
                Direction::In
            } else if inwardness < -0.9 {
                Direction::Out
            // Ludii looks for a curve between the vertices with these two numbers, even if they are cells or edges.
            } else if !self.graph.edges_between(self.site, step.to).any(|edge| self.graph.edges[edge].curved) {
                continue;
            } else if (to - centre).cross(self.at - centre) > EPSILON {
                Direction::CW
            } else {
                Direction::CCW
            };
            step.directions.add(&[turn, Direction::Rotational]);
        }
    }
}

/// The heading of a step on a compass of so many `points`, and whether it climbs, falls or stays level.
fn heading(way: Point, angle: f64, points: usize, least_climb: f64) -> [Direction; 2] {
    let angle = within_a_turn(angle);
    let half_sector = TAU / (2 * points) as f64;
    let sector = (0..points).find(|&n| angle < half_sector + TAU * n as f64 / points as f64).unwrap_or(0);
    let compass_index = (20 - sector * (16 / points)) % 16;
    if way.z.abs() <= least_climb {
        return [Direction::COMPASS[compass_index], Direction::SameLayer];
    }
    let (vertical, sloping, class) = if way.z > 0.0 {
        (Direction::U, RISING, Direction::Upward)
    } else {
        (Direction::D, FALLING, Direction::Downward)
    };
    // Slopes have eight names only, and a point between two of them takes the slanting one.
    let slope = sloping[compass_index / 4 * 2 + usize::from(!compass_index.is_multiple_of(4))];
    [if way.flat().length_3d() < least_climb { vertical } else { slope }, class]
}

fn within_a_turn(angle: f64) -> f64 {
    if angle < 0.0 { angle + TAU } else { angle }
}
