//! Makes a graph planar, by splitting edges where they cross or run through a vertex.

use crate::Graph;
use crate::error::Result;
use crate::geometry::{Point, meeting};
use crate::graph::{Discards, Pivot};

impl Graph {
    /// Puts a vertex wherever two edges cross, splits edges at the vertices on them, and finds the cells afresh.
    pub fn split_crossings(mut self) -> Result<Graph> {
        self.clear_faces();
        let mut splitter = Splitter { retired: vec![false; self.edges.len()], graph: self };
        while splitter.split_at_crossings()? {}
        splitter.split_at_vertices()?;
        let Splitter { mut graph, retired } = splitter;
        graph.discard(Discards { edges: retired, ..Discards::none(&graph) });
        graph.with_basis(None).make_faces()
    }
}

/// A split edge keeps its number until the end. So it still counts towards the limit on edges, which bounds the work.
struct Splitter {
    graph: Graph,
    retired: Vec<bool>,
}

impl Splitter {
    /// One pass over the edges, new ones included. True if it split any.
    fn split_at_crossings(&mut self) -> Result<bool> {
        let vertices_before = self.graph.vertices.len();
        let mut from = 0;
        while let Some(first) = self.next_edge(from) {
            from = first + 1;
            let segment = self.graph.segment(first);
            let mut later = (from..self.retired.len()).filter(|&edge| !self.retired[edge]);
            let Some((second, at)) = later.find_map(|edge| Some((edge, crossing(segment, self.graph.segment(edge))?)))
            else {
                continue;
            };
            let vertex = self.graph.add_vertex(at)?;
            self.graph.vertices[vertex].pivot = self.pivot(first).or(self.pivot(second));
            for edge in [first, second] {
                self.retire(edge);
                self.reroute(edge, vertex)?;
            }
        }
        Ok(self.graph.vertices.len() > vertices_before)
    }

    fn split_at_vertices(&mut self) -> Result<()> {
        let mut from = 0;
        while let Some(edge) = self.next_edge(from) {
            from = edge + 1;
            let (segment, pivot) = (self.graph.segment(edge), self.pivot(edge));
            for vertex in 0..self.graph.vertices.len() {
                if lies_within(self.graph.vertices[vertex].at, segment) {
                    self.graph.vertices[vertex].pivot = pivot.or(self.graph.vertices[vertex].pivot);
                    // For a second vertex on one edge, Ludii removes the edge that has moved into its place.
                    if let Some(in_its_place) = self.next_edge(edge) {
                        self.retire(in_its_place);
                    }
                    self.reroute(edge, vertex)?;
                }
            }
        }
        Ok(())
    }

    fn next_edge(&self, from: usize) -> Option<usize> {
        (from..self.retired.len()).find(|&edge| !self.retired[edge])
    }

    fn pivot(&self, edge: usize) -> Option<Pivot> {
        self.graph.edges[edge].ends.iter().rev().find_map(|&end| self.graph.vertices[end].pivot)
    }

    fn retire(&mut self, edge: usize) {
        self.retired[edge] = true;
        for end in self.graph.edges[edge].ends {
            self.graph.vertices[end].edges.retain(|&other| other != edge);
        }
    }

    fn reroute(&mut self, edge: usize, through: usize) -> Result<()> {
        let [a, b] = self.graph.edges[edge].ends;
        self.graph.join(a, through)?;
        self.graph.join(through, b)?;
        self.retired.resize(self.graph.edges.len(), false);
        Ok(())
    }
}

/// Where two segments cross, away from the ends of both.
fn crossing(first: [Point; 2], second: [Point; 2]) -> Option<Point> {
    let along = meeting(first, second).filter(|along| along.iter().all(|&t| t > 0.01 && t < 0.99))?;
    Some(first[0].towards(first[1], along[0]).flat())
}

/// Whether a point is on a segment, and at neither end.
fn lies_within(point: Point, [a, b]: [Point; 2]) -> bool {
    const TOUCHING: f64 = 0.001;
    let along = (point - a).dot_3d(b - a) / (b - a).dot_3d(b - a);
    (0.0..=1.0).contains(&along)
        && (point - a.towards(b, along)).length_3d() <= TOUCHING
        && [a, b].iter().all(|&end| (point - end).length_3d() >= TOUCHING)
}
