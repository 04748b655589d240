//! The graph of a board while it is being built.
//!
//! An element's number is its place in its list. New elements go at the end, and removal closes the gaps, so the
//! order of building shows in the finished board. Every way of growing a graph passes through `add_vertex` and
//! `add_edge`, which enforce the limits on size.

mod faces;
mod numbering;

pub(crate) use faces::Crossings;
pub(crate) use numbering::Discards;

use crate::error::{Result, at_most};
use crate::geometry::{Point, mean, sort_by_score};
use crate::point_index::PointIndex;
use crate::{MAX_DEGREE, MAX_EDGES, MAX_VERTICES};

named_enum! {
    /// The kinds of place where a piece can stand.
    pub enum SiteType { Cell, Vertex, Edge }
}

impl SiteType {
    /// The everyday word for several such sites.
    pub fn plural(self) -> &'static str {
        ["cells", "vertices", "edges"][self as usize]
    }
}

/// The family of tiling that a graph was drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Square,
    Triangular,
    Hexagonal,
    Brick,
    Celtic,
    Concentric,
    Dual,
    Quadhex,
    Spiral,
}

/// Places closer than this are the same vertex.
const SAME_PLACE: f64 = 0.001;

/// Vertices, the edges between them, and the cells that those enclose.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) faces: Vec<Face>,
    /// The tiling of the graph as a whole. Most operators forget it.
    pub(crate) basis: Option<Basis>,
    /// The tiling that every vertex was born on, if they share one. It survives until a vertex is added.
    pub(crate) origin: Option<Basis>,
    /// Built at the first search by place, and dropped when vertices move or change their numbers.
    index: Option<PointIndex>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Vertex {
    pub at: Point,
    /// Anticlockwise, once the graph is settled.
    pub edges: Vec<usize>,
    pub faces: Vec<usize>,
    pub pivot: Option<Pivot>,
    unsettled: bool,
}

/// The centre that gives `In`, `Out`, `CW` and `CCW` their meaning at a vertex.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pivot {
    pub vertex: usize,
    /// Where the vertex was, if it has been removed. Ludii still turns about that place, and takes the vertex that
    /// inherits its number for a centre too.
    pub removed_at: Option<Point>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub ends: [usize; 2],
    pub curved: bool,
    /// The cells to the left and to the right, going from the first end to the second.
    pub faces: [Option<usize>; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub at: Point,
    pub corners: Vec<usize>,
    /// Each side runs from the corner of the same index to the next.
    pub sides: Vec<usize>,
}

impl Pivot {
    pub fn on(vertex: usize) -> Pivot {
        Pivot { vertex, removed_at: None }
    }
}

impl Edge {
    pub fn other_end(&self, vertex: usize) -> usize {
        self.ends[usize::from(self.ends[0] == vertex)]
    }

    pub fn other_face(&self, face: usize) -> Option<usize> {
        self.faces[1 - self.faces.iter().position(|&side| side == Some(face))?]
    }
}

impl Graph {
    /// How many sites of a kind there are.
    pub fn count(&self, kind: SiteType) -> usize {
        match kind {
            SiteType::Cell => self.faces.len(),
            SiteType::Vertex => self.vertices.len(),
            SiteType::Edge => self.edges.len(),
        }
    }

    pub(crate) fn position(&self, kind: SiteType, site: usize) -> Point {
        match kind {
            SiteType::Cell => self.faces[site].at,
            SiteType::Vertex => self.vertices[site].at,
            SiteType::Edge => {
                let [a, b] = self.segment(site);
                (a + b) * 0.5
            }
        }
    }

    pub(crate) fn positions(&self, kind: SiteType) -> Vec<Point> {
        (0..self.count(kind)).map(|site| self.position(kind, site)).collect()
    }

    pub(crate) fn segment(&self, edge: usize) -> [Point; 2] {
        self.edges[edge].ends.map(|end| self.vertices[end].at)
    }

    pub(crate) fn pivot_position(&self, pivot: Pivot) -> Point {
        pivot.removed_at.unwrap_or_else(|| self.vertices[pivot.vertex].at)
    }

    pub(crate) fn mean_edge_length(&self) -> f64 {
        let lengths = (0..self.edges.len()).map(|edge| self.segment(edge)).map(|[a, b]| (b - a).length_3d());
        lengths.sum::<f64>() / self.edges.len().max(1) as f64
    }

    pub(crate) fn drawn_on(mut self, basis: Basis) -> Graph {
        (self.basis, self.origin) = (Some(basis), Some(basis));
        self
    }

    pub(crate) fn with_basis(mut self, basis: Option<Basis>) -> Graph {
        self.basis = basis;
        self
    }

    pub(crate) fn add_vertex(&mut self, at: Point) -> Result<usize> {
        at_most(MAX_VERTICES, "vertices", self.vertices.len() + 1)?;
        self.vertices.push(Vertex { at: at.checked()?, ..Vertex::default() });
        self.origin = None;
        if let Some(index) = &mut self.index {
            index.push(at);
        }
        Ok(self.vertices.len() - 1)
    }

    /// The first vertex within `tolerance` of a place.
    pub(crate) fn vertex_near(&mut self, at: Point, tolerance: f64) -> Option<usize> {
        let at = at.checked().ok()?;
        let vertices = &self.vertices;
        let index = self.index.get_or_insert_with(|| PointIndex::new(0.25, vertices.iter().map(|vertex| vertex.at)));
        index.candidates(at, tolerance).filter(|&vertex| vertices[vertex].at.coincides(at, tolerance)).min()
    }

    pub(crate) fn vertex_at(&mut self, at: Point) -> Option<usize> {
        self.vertex_near(at, SAME_PLACE)
    }

    /// The vertex at a place, added if need be.
    pub(crate) fn ensure_vertex(&mut self, at: Point) -> Result<usize> {
        self.vertex_at(at).map_or_else(|| self.add_vertex(at), Ok)
    }

    /// Adds an edge, even beside another with the same ends.
    pub(crate) fn add_edge(&mut self, a: usize, b: usize, curved: bool) -> Result<usize> {
        let edge = self.edges.len();
        at_most(MAX_EDGES, "edges", edge + 1)?;
        self.edges.push(Edge { ends: [a, b], curved, faces: [None; 2] });
        for end in [a, b] {
            let vertex = &mut self.vertices[end];
            vertex.edges.push(edge);
            vertex.unsettled = true;
            at_most(MAX_DEGREE, "edges at one vertex", vertex.edges.len())?;
        }
        Ok(edge)
    }

    pub(crate) fn edges_between(&self, a: usize, b: usize) -> impl Iterator<Item = usize> {
        let edges = self.vertices.get(a).map_or(&[][..], |vertex| &vertex.edges);
        edges.iter().copied().filter(move |&edge| self.edges[edge].other_end(a) == b)
    }

    pub(crate) fn edge_between(&self, a: usize, b: usize) -> Option<usize> {
        self.edges_between(a, b).min()
    }

    /// The edge between two vertices, added if need be.
    pub(crate) fn join(&mut self, a: usize, b: usize) -> Result<usize> {
        self.edge_between(a, b).map_or_else(|| self.add_edge(a, b, false), Ok)
    }

    /// Joins two places, adding vertices there if need be.
    pub(crate) fn join_places(&mut self, a: Point, b: Point) -> Result<usize> {
        let (a, b) = (self.ensure_vertex(a)?, self.ensure_vertex(b)?);
        self.join(a, b)
    }

    /// Joins each of `sources` in turn to the vertices within `reach` that `accept` takes, given the way to them.
    pub(crate) fn join_within(
        &mut self,
        sources: std::ops::Range<usize>,
        reach: f64,
        accept: impl Fn(Point) -> bool,
    ) -> Result<()> {
        let index = PointIndex::new(reach, self.vertices.iter().map(|vertex| vertex.at));
        let mut near = Vec::new();
        for source in sources {
            let at = self.vertices[source].at;
            near.extend(index.candidates(at, reach).filter(|&v| v != source && accept(self.vertices[v].at - at)));
            near.sort_unstable();
            near.drain(..).try_for_each(|other| self.join(source, other).map(drop))?;
        }
        Ok(())
    }

    /// Joins all vertices that are one unit apart, give or take `tolerance`.
    pub(crate) fn join_at_unit_distance(&mut self, tolerance: f64) -> Result<()> {
        self.join_within(0..self.vertices.len(), 1.0 + tolerance, |way| (way.length_3d() - 1.0).abs() < tolerance)
    }

    /// Puts in order the edges of every vertex that has gained one.
    ///
    /// Moving a graph does not unsettle it. So, as in Ludii, a mirrored graph keeps its edges in clockwise order.
    pub(crate) fn settle(&mut self) {
        for vertex in 0..self.vertices.len() {
            if std::mem::take(&mut self.vertices[vertex].unsettled) {
                let at = self.vertices[vertex].at;
                let mut edges = std::mem::take(&mut self.vertices[vertex].edges);
                sort_by_score(&mut edges, |edge| at.angle_to(self.vertices[self.edges[edge].other_end(vertex)].at));
                self.vertices[vertex].edges = edges;
            }
        }
    }

    /// The other neighbours of `vertex`, anticlockwise from the edge that leads back to `from`.
    pub(crate) fn onward(&self, from: usize, vertex: usize) -> impl Iterator<Item = usize> {
        let edges = &self.vertices[vertex].edges;
        let end = move |&edge: &usize| self.edges[edge].other_end(vertex);
        let back = edges.iter().position(|edge| end(edge) == from).unwrap_or(0);
        edges.iter().skip(back + 1).chain(&edges[..back]).map(end)
    }

    /// Moves every vertex, and the cells with them.
    pub(crate) fn moved(mut self, to: impl Fn(Point) -> Point) -> Result<Graph> {
        self.settle();
        self.index = None;
        for vertex in &mut self.vertices {
            vertex.at = to(vertex.at).checked()?;
        }
        for face in &mut self.faces {
            face.at = mean(face.corners.iter().map(|&corner| self.vertices[corner].at));
        }
        Ok(self)
    }
}
