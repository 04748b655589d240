//! Operators that add or remove elements one by one.
//!
//! Like Ludii, they pass over a number or a place that names nothing: published games rely on that.

use crate::error::{Result, site_number};
use crate::graph::Discards;
use crate::{Graph, Position};

/// A vertex, by its number or by its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VertexRef {
    Number(i32),
    At(Position),
}

/// What [`Graph::extend`] adds. A place where an edge or a cell needs a vertex gets one.
#[derive(Clone, Debug, Default)]
pub struct Addition {
    pub vertices: Vec<Position>,
    pub edges: Vec<[VertexRef; 2]>,
    pub curved_edges: Vec<[Position; 2]>,
    /// The corners of each cell. Corners given by number must be joined already.
    pub cells: Vec<Vec<VertexRef>>,
    /// Whether to join each of `vertices` to those about an edge's length away or less.
    pub connect: bool,
}

/// What [`Graph::remove`] removes: cells first, then edges, then vertices.
#[derive(Clone, Debug, Default)]
pub struct Removal {
    pub cells: Vec<i32>,
    /// Cells given by their corners.
    pub cells_at: Vec<Vec<Position>>,
    pub edges: Vec<[VertexRef; 2]>,
    pub vertices: Vec<i32>,
    pub vertices_at: Vec<Position>,
    /// Whether the sides of a removed cell stay even when no cell is left beside them.
    pub keep_edges: bool,
}

impl Graph {
    /// Adds elements after those that are there. No cell appears but those listed.
    pub fn extend(mut self, addition: &Addition) -> Result<Graph> {
        for &[a, b] in &addition.curved_edges {
            let (a, b) = (self.ensure_vertex(a.into())?, self.ensure_vertex(b.into())?);
            self.add_edge(a, b, true)?;
        }
        let first_new = self.vertices.len();
        for &at in &addition.vertices {
            self.ensure_vertex(at.into())?;
        }
        let new_vertices = first_new..self.vertices.len();
        // What is given by place comes first, so that numbers can name the vertices that it brings.
        for by_place in [true, false] {
            let due = |vertices: &[VertexRef]| matches!(vertices, [VertexRef::At(_), ..]) == by_place;
            for ends in addition.edges.iter().filter(|ends| due(&ends[..])) {
                if let Some(ends) = self.ensure_vertices(ends)? {
                    self.join(ends[0], ends[1])?;
                }
            }
            for corners in addition.cells.iter().filter(|corners| corners.len() >= 3 && due(corners)) {
                match self.ensure_vertices(corners)? {
                    Some(corners) if by_place => self.enclose(&corners)?,
                    Some(corners) => self.ensure_face(&corners)?,
                    None => {}
                }
            }
        }
        if addition.connect {
            self.connect(new_vertices)?;
        }
        Ok(self.with_basis(None))
    }

    /// Removes elements, with the edges and cells that depend on them. The rest keep their order.
    pub fn remove(mut self, removal: &Removal) -> Result<Graph> {
        let mut faces = removed_one_by_one(&removal.cells, self.faces.len())?;
        for corners in &removal.cells_at {
            let corners: Option<Vec<usize>> = corners.iter().map(|&at| self.vertex_at(at.into())).collect();
            faces.extend(corners.and_then(|corners| self.face_with(&corners)));
        }
        self.remove_faces(&faces, !removal.keep_edges);

        let mut gone = Discards::none(&self);
        for &[a, b] in &removal.edges {
            let Some((a, b)) = self.look_up(a).zip(self.look_up(b)) else { continue };
            if let Some(edge) = self.edges_between(a, b).filter(|&edge| !gone.edges[edge]).min() {
                gone.edges[edge] = true;
            }
        }
        let mut vertices = removed_one_by_one(&removal.vertices, self.vertices.len())?;
        vertices.extend(removal.vertices_at.iter().filter_map(|&at| self.vertex_at(at.into())));
        vertices.into_iter().for_each(|vertex| gone.vertices[vertex] = true);
        self.discard(gone);
        Ok(self)
    }

    pub(super) fn remove_faces(&mut self, faces: &[usize], with_orphaned_sides: bool) {
        let mut gone = Discards::none(self);
        faces.iter().for_each(|&face| gone.faces[face] = true);
        if with_orphaned_sides {
            for (edge, orphaned) in self.edges.iter().zip(&mut gone.edges) {
                *orphaned = edge.faces != [None; 2] && edge.faces.iter().flatten().all(|&face| gone.faces[face]);
            }
        }
        self.discard(gone);
    }

    fn look_up(&mut self, vertex: VertexRef) -> Option<usize> {
        match vertex {
            VertexRef::Number(number) => usize::try_from(number).ok().filter(|&vertex| vertex < self.vertices.len()),
            VertexRef::At(at) => self.vertex_at(at.into()),
        }
    }

    fn ensure_vertices(&mut self, vertices: &[VertexRef]) -> Result<Option<Vec<usize>>> {
        let ensure = |&vertex| match vertex {
            VertexRef::Number(number) => site_number(number).map(|_| self.look_up(vertex)),
            VertexRef::At(at) => self.ensure_vertex(at.into()).map(Some),
        };
        vertices.iter().map(ensure).collect()
    }
}

/// The sites that go when `numbers` are removed from the highest down. As in Ludii, a number that is listed twice
/// also takes the site that has moved into its place.
fn removed_one_by_one(numbers: &[i32], count: usize) -> Result<Vec<usize>> {
    let mut numbers = numbers.iter().map(|&number| site_number(number)).collect::<Result<Vec<_>>>()?;
    numbers.sort_unstable();
    let mut left: Vec<usize> = (0..count).collect();
    let mut removed = Vec::new();
    for number in numbers.into_iter().rev() {
        if number < left.len() {
            removed.push(left.remove(number));
        }
    }
    Ok(removed)
}
