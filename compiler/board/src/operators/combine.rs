//! Operators that make one graph of several.

use std::ops::Range;

use crate::error::{Result, dimension};
use crate::graph::{Crossings, Pivot};
use crate::{BoardError, Graph};

/// Vertices of different graphs that are closer than this are the same.
const OVERLAP: f64 = 0.01;

const NO_GRAPHS: BoardError = BoardError::Invalid("the list of graphs is empty");

impl Graph {
    /// Lays graphs over one another, fusing the vertices and edges that coincide, and finds the cells afresh.
    /// `connect` also joins all vertices that are about an edge's length apart or less.
    pub fn merge(parts: Vec<Graph>, connect: bool) -> Result<Graph> {
        let mut whole = Graph::default();
        let mut pivots = Vec::new();
        for part in &parts {
            let mut fused = Vec::new();
            for vertex in &part.vertices {
                fused.push(match whole.vertex_near(vertex.at, OVERLAP) {
                    Some(known) => known,
                    None => {
                        pivots.push(vertex.pivot.map(|pivot| part.pivot_position(pivot)));
                        whole.add_vertex(vertex.at)?
                    }
                });
            }
            for edge in &part.edges {
                let [a, b] = edge.ends.map(|end| fused[end]);
                if whole.edge_between(a, b).is_none() {
                    whole.add_edge(a, b, edge.curved)?;
                }
            }
        }
        for (vertex, pivot) in pivots.into_iter().enumerate() {
            whole.vertices[vertex].pivot = pivot.and_then(|at| whole.vertex_at(at.flat())).map(Pivot::on);
        }
        whole.assembled()?.connected_if(connect)
    }

    /// Puts graphs side by side. Nothing is fused, and each keeps its cells unless `connect` joins them up.
    pub fn union(parts: Vec<Graph>, connect: bool) -> Result<Graph> {
        let mut parts = parts.into_iter();
        let mut whole = parts.next().ok_or(NO_GRAPHS)?;
        for part in parts {
            whole.append(part)?;
        }
        whole.with_basis(None).connected_if(connect)
    }

    /// The vertices and edges of the first graph that all the others have too, with the cells found afresh.
    pub fn intersect(parts: Vec<Graph>) -> Result<Graph> {
        let mut parts = parts.into_iter();
        let mut common = parts.next().ok_or(NO_GRAPHS)?;
        for mut other in parts {
            let twins: Vec<_> = common.vertices.iter().map(|vertex| other.vertex_near(vertex.at, OVERLAP)).collect();
            let shared =
                |[a, b]: [usize; 2]| twins[a].zip(twins[b]).and_then(|(a, b)| other.edge_between(a, b)).is_some();
            common = common.subgraph(|vertex| twins[vertex].is_some(), shared)?;
        }
        Ok(common)
    }

    /// Stacks copies of the graph one unit apart, joins each vertex to the one above, and sorts the result.
    pub fn layers(self, count: i32) -> Result<Graph> {
        let size = self.vertices.len();
        let mut stack = self.clone();
        for layer in 1..dimension("the number of layers", 1, count)? {
            let floor = stack.vertices.len();
            stack.append(self.clone().shift([0.0, 0.0, layer as f32])?)?;
            stack.origin = None;
            for vertex in floor..floor + size {
                stack.add_edge(vertex - size, vertex, false)?;
            }
        }
        Ok(stack.sorted())
    }

    /// Joins each of `sources` to every vertex that is about an edge's length away or less.
    pub(super) fn connect(&mut self, sources: Range<usize>) -> Result<()> {
        let reach = 1.1 * self.mean_edge_length();
        self.join_within(sources, reach, |way| way.flat().length_3d() < reach)
    }

    fn connected_if(mut self, connect: bool) -> Result<Graph> {
        if connect {
            self.connect(0..self.vertices.len())?;
            self.find_faces(Crossings::Refused)?;
        }
        Ok(self)
    }

    /// Adds a copy of `part`, numbered after what is here.
    fn append(&mut self, part: Graph) -> Result<()> {
        let (first_vertex, first_edge, first_face) = (self.vertices.len(), self.edges.len(), self.faces.len());
        let origin = self.origin.filter(|&origin| part.origin == Some(origin));
        let offset = |sites: &mut Vec<usize>, by: usize| sites.iter_mut().for_each(|site| *site += by);
        for vertex in &part.vertices {
            self.add_vertex(vertex.at)?;
        }
        for edge in &part.edges {
            let copy = self.add_edge(first_vertex + edge.ends[0], first_vertex + edge.ends[1], edge.curved)?;
            self.edges[copy].faces = edge.faces.map(|side| side.map(|face| first_face + face));
        }
        for (copy, mut vertex) in self.vertices[first_vertex..].iter_mut().zip(part.vertices) {
            offset(&mut vertex.edges, first_edge);
            offset(&mut vertex.faces, first_face);
            if let Some(pivot) = vertex.pivot.as_mut().filter(|pivot| pivot.removed_at.is_none()) {
                pivot.vertex += first_vertex;
            }
            *copy = vertex;
        }
        for mut face in part.faces {
            offset(&mut face.corners, first_vertex);
            offset(&mut face.sides, first_edge);
            self.faces.push(face);
        }
        self.origin = origin;
        Ok(())
    }
}
