//! Operators that cut parts out of a graph by where they lie. A polygon of under three corners cuts nothing.

use crate::error::Result;
use crate::graph::Discards;
use crate::{Graph, Polygon};

impl Graph {
    /// Keeps the vertices inside `area`, and finds the cells afresh.
    pub fn keep(self, area: &Polygon) -> Result<Graph> {
        let basis = self.basis;
        Ok(self.one_side_of(area, true)?.with_basis(basis))
    }

    /// Removes the vertices inside `area`, and finds the cells afresh.
    pub fn clip(self, area: &Polygon) -> Result<Graph> {
        self.one_side_of(area, false)
    }

    /// Removes the cells whose middles are inside `area`, and the edges that this leaves without a cell.
    pub fn hole(mut self, area: &Polygon) -> Result<Graph> {
        if area.corners.len() >= 3 {
            let area = area.inflated();
            let inside: Vec<usize> = (0..self.faces.len()).filter(|&face| area.contains(self.faces[face].at)).collect();
            self.remove_faces(&inside, true);
        }
        Ok(self)
    }

    /// Removes the vertices inside `area`. The cells that do not touch them stay.
    pub fn remove_inside(mut self, area: &Polygon) -> Result<Graph> {
        let vertices = self.vertices.iter().map(|vertex| area.contains(vertex.at)).collect();
        self.discard(Discards { vertices, ..Discards::none(&self) });
        Ok(self)
    }

    /// Removes dangling edges, in one pass from the last, and then the vertices that have no edge and are no pivot.
    pub fn trim(mut self) -> Result<Graph> {
        let mut gone = Discards::none(&self);
        let mut degrees: Vec<usize> = self.vertices.iter().map(|vertex| vertex.edges.len()).collect();
        for (index, edge) in self.edges.iter().enumerate().rev() {
            if edge.ends.iter().any(|&end| degrees[end] == 1) {
                gone.edges[index] = true;
                edge.ends.iter().for_each(|&end| degrees[end] -= 1);
            }
        }
        gone.vertices = degrees.iter().map(|&degree| degree == 0).collect();
        for pivot in self.vertices.iter().filter_map(|vertex| vertex.pivot) {
            if let Some(gone) = gone.vertices.get_mut(pivot.vertex) {
                *gone = false;
            }
        }
        self.discard(gone);
        Ok(self)
    }

    fn one_side_of(self, area: &Polygon, inside: bool) -> Result<Graph> {
        if area.corners.len() < 3 {
            return Ok(self);
        }
        let area = area.inflated();
        self.subgraph(|vertex| area.contains(self.vertices[vertex].at) == inside, |_| true)
    }

    /// A new graph of some vertices and some of the edges between them. Curves and pivots are lost, as in Ludii.
    pub(super) fn subgraph(
        &self,
        keep_vertex: impl Fn(usize) -> bool,
        keep_edge: impl Fn([usize; 2]) -> bool,
    ) -> Result<Graph> {
        let mut part = Graph::default();
        let copies = (0..self.vertices.len())
            .map(|vertex| keep_vertex(vertex).then(|| part.add_vertex(self.vertices[vertex].at)).transpose())
            .collect::<Result<Vec<_>>>()?;
        for edge in self.edges.iter().filter(|edge| keep_edge(edge.ends)) {
            if let [Some(a), Some(b)] = edge.ends.map(|end| copies[end]) {
                part.join(a, b)?;
            }
        }
        part.assembled()
    }
}
