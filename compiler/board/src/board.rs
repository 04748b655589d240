//! A finished board: its sites of all three kinds, and how those touch one another.

use std::sync::{Arc, OnceLock};

use crate::error::{Result, at_most};
use crate::geometry::segments_cross;
use crate::measure::Border;
use crate::{Basis, BoardError, Graph, MAX_EDGE_PAIRS, SiteType, Sites};

/// A graph that no longer changes, and what is known about it.
#[derive(Debug)]
pub struct Board {
    shape: Arc<Shape>,
    default_type: SiteType,
    sites: [Sites; 3],
}

/// What the three kinds of site share.
#[derive(Debug)]
pub(crate) struct Shape {
    pub graph: Graph,
    border: OnceLock<Border>,
}

impl Shape {
    pub fn border(&self) -> &Border {
        self.border.get_or_init(|| Border::of(&self.graph))
    }
}

impl Board {
    /// A board that is played on sites of the `default` kind, of which it must have some.
    pub fn new(mut graph: Graph, default: SiteType) -> Result<Board> {
        if graph.count(default) == 0 {
            return Err(BoardError::NoSites(default));
        }
        let degrees = graph.vertices.iter().map(|vertex| vertex.edges.len());
        at_most(MAX_EDGE_PAIRS, "pairs of edges that meet", degrees.map(|n| n * n.saturating_sub(1) / 2).sum())?;
        graph.settle();
        Ok(Board::on(Arc::new(Shape { graph, border: OnceLock::new() }), default, false))
    }

    /// The board as Ludii sees it in a game that uses `(layer …)`: rows and columns are those of the ground layer,
    /// and never slant. Labels stay the same.
    pub fn in_three_dimensions(&self) -> Board {
        Board::on(self.shape.clone(), self.default_type, true)
    }

    fn on(shape: Arc<Shape>, default_type: SiteType, upright: bool) -> Board {
        let sites = std::array::from_fn(|kind| Sites::new(shape.clone(), SiteType::VALUES[kind], upright));
        Board { shape, default_type, sites }
    }

    /// The kind of site that is meant when a rule names none.
    pub fn default_type(&self) -> SiteType {
        self.default_type
    }

    pub fn sites(&self, kind: SiteType) -> &Sites {
        &self.sites[kind as usize]
    }

    /// The tiling that the board was drawn on, if the operators since have kept it.
    pub fn basis(&self) -> Option<Basis> {
        self.shape.graph.basis
    }

    /// The tiling that the board was made from. Unlike [`Self::basis`], it knows `(hex 5)` and a board with holes.
    pub fn made_from(&self) -> Option<Basis> {
        self.shape.graph.basis.or(self.shape.graph.origin).or_else(|| self.regular_tiling())
    }

    /// There is one if all cells have as many sides, and all edges are as long.
    fn regular_tiling(&self) -> Option<Basis> {
        let graph = &self.shape.graph;
        let length = |edge: usize| {
            let [from, to] = self.edge_ends(edge).map(|end| graph.vertices[end].at);
            from.distance(to)
        };
        let sides = graph.faces.first()?.sides.len();
        let is_regular = graph.faces.iter().all(|face| face.sides.len() == sides)
            && (0..graph.edges.len()).all(|edge| (length(edge) / length(0) - 1.0).abs() < 0.01);
        let tilings = [(3, Basis::Triangular), (4, Basis::Square), (6, Basis::Hexagonal)];
        tilings.into_iter().find(|&(wanted, _)| is_regular && wanted == sides).map(|(_, basis)| basis)
    }

    /// How many sides a tile has, if Ludii counts the board as regular. It does not so count `(hex 5)`.
    pub fn num_edges(&self) -> Option<usize> {
        let graph = &self.shape.graph;
        let regular = matches!(graph.basis, Some(Basis::Square | Basis::Triangular | Basis::Hexagonal));
        graph.faces.first().filter(|_| regular || graph.origin.is_some()).map(|face| face.sides.len())
    }

    /// The vertices around a cell, in order.
    pub fn cell_corners(&self, cell: usize) -> &[usize] {
        &self.shape.graph.faces[cell].corners
    }

    /// The two vertices that an edge joins.
    pub fn edge_ends(&self, edge: usize) -> [usize; 2] {
        self.shape.graph.edges[edge].ends
    }

    /// The first edge between two vertices.
    pub fn edge_between(&self, a: usize, b: usize) -> Option<usize> {
        self.shape.graph.edge_between(a, b)
    }

    /// Whether two edges touch or cross, other than at an end that they share.
    pub fn edges_cross(&self, a: usize, b: usize) -> bool {
        segments_cross(self.shape.graph.segment(a), self.shape.graph.segment(b))
    }

    /// The sites of the `result` kind that touch a site, in Ludii's order; none if there is no such site.
    ///
    /// Asked for the vertices at a vertex, Ludii gives the numbers of the cells beside its edges, and so does this.
    /// [`Sites::neighbours`] has the true answer.
    pub fn incident(&self, of: SiteType, site: usize, result: SiteType) -> Vec<usize> {
        use SiteType::*;
        let graph = &self.shape.graph;
        if site >= graph.count(of) {
            return Vec::new();
        }
        let in_order = |mut sites: Vec<usize>| {
            sites.sort_unstable();
            sites
        };
        let by_way_of = |between: SiteType, onward: SiteType| {
            let reached =
                self.incident(of, site, between).into_iter().flat_map(|via| self.incident(between, via, onward));
            reached.filter(|&other| other != site).collect()
        };
        match (of, result) {
            (Cell, Vertex) => graph.faces[site].corners.clone(),
            (Cell, Edge) => graph.faces[site].sides.clone(),
            (Vertex, Cell) => in_order(graph.vertices[site].faces.clone()),
            (Vertex, Edge) => in_order(graph.vertices[site].edges.clone()),
            (Edge, Vertex) => graph.edges[site].ends.to_vec(),
            (Edge, Cell) => {
                let at_end = graph.vertices[graph.edges[site].ends[0]].faces.iter().copied();
                in_order(at_end.filter(|&face| graph.faces[face].sides.contains(&site)).collect())
            }
            (Cell, Cell) | (Vertex, Vertex) => by_way_of(Edge, Cell),
            (Edge, Edge) => by_way_of(Vertex, Edge),
        }
    }
}
