//! Operators that work out new connections from those that a graph has.

use crate::error::Result;
use crate::graph::{Crossings, Discards};
use crate::{Basis, Graph, SiteType};

impl Graph {
    /// A sorted graph with a vertex for each cell, and an edge wherever two cells share one.
    /// A graph without cells is left as it is.
    pub fn dual(self) -> Result<Graph> {
        if self.faces.is_empty() {
            return Ok(self);
        }
        let mut dual = Graph::default();
        for face in &self.faces {
            dual.add_vertex(face.at)?;
        }
        for edge in &self.edges {
            if let [Some(left), Some(right)] = edge.faces {
                dual.add_edge(left, right, false)?;
            }
        }
        dual.find_faces(Crossings::Allowed)?;
        Ok(dual.drawn_on(Basis::Dual).sorted())
    }

    /// Finds the cells afresh, leaving out those whose sides cross other edges.
    pub fn make_faces(mut self) -> Result<Graph> {
        self.find_faces(Crossings::Refused)?;
        Ok(self)
    }

    /// Joins every two vertices: of the whole graph, or of each cell.
    pub fn complete(mut self, each_cell: bool) -> Result<Graph> {
        let groups: Vec<Vec<usize>> = if each_cell {
            self.faces.iter().map(|face| face.corners.clone()).collect()
        } else {
            self.discard(Discards { edges: vec![true; self.edges.len()], ..Discards::none(&self) });
            vec![(0..self.vertices.len()).collect()]
        };
        for group in groups {
            for (index, &a) in group.iter().enumerate() {
                group[index + 1..].iter().try_for_each(|&b| self.join(a, b).map(drop))?;
            }
        }
        self.basis = None;
        if each_cell { Ok(self) } else { self.make_faces() }
    }

    /// Joins the middle of each cell that has at least `min_sides` sides to its corners.
    /// The result has cells only if the board is played on them.
    pub fn subdivide(mut self, min_sides: i32, played_on: SiteType) -> Result<Graph> {
        if played_on == SiteType::Vertex {
            self.find_faces(Crossings::Refused)?;
        }
        let faces = std::mem::take(&mut self.faces);
        self.clear_faces();
        for face in faces.iter().rev().filter(|face| face.corners.len() >= min_sides.max(0) as usize) {
            let middle = self.add_vertex(face.at)?;
            face.corners.iter().try_for_each(|&corner| self.join(middle, corner).map(drop))?;
        }
        self.basis = None;
        if played_on == SiteType::Cell { self.make_faces() } else { Ok(self) }
    }
}
