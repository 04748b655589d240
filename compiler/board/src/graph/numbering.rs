//! Changes the numbers of a graph's elements: by removing some, or by sorting them.

use super::{Graph, SiteType};
use crate::geometry::ranking;

/// Elements marked for removal. They go together, so that the rest are renumbered once.
pub(crate) struct Discards {
    pub vertices: Vec<bool>,
    pub edges: Vec<bool>,
    pub faces: Vec<bool>,
}

impl Discards {
    pub fn none(graph: &Graph) -> Discards {
        let unmarked = |kind| vec![false; graph.count(kind)];
        Discards {
            vertices: unmarked(SiteType::Vertex),
            edges: unmarked(SiteType::Edge),
            faces: unmarked(SiteType::Cell),
        }
    }
}

impl Graph {
    /// Removes the marked elements, with the edges and cells that depend on them.
    pub(crate) fn discard(&mut self, mut gone: Discards) {
        for (edge, gone_too) in self.edges.iter().zip(&mut gone.edges) {
            *gone_too |= edge.ends.iter().any(|&end| gone.vertices[end]);
        }
        for (face, gone_too) in self.faces.iter().zip(&mut gone.faces) {
            *gone_too |= face.sides.iter().any(|&side| gone.edges[side]);
        }
        self.settle();
        for (kind, gone) in
            [(SiteType::Cell, gone.faces), (SiteType::Edge, gone.edges), (SiteType::Vertex, gone.vertices)]
        {
            if gone.contains(&true) {
                self.rearrange(kind, &(0..gone.len()).filter(|&site| !gone[site]).collect::<Vec<_>>());
            }
        }
    }

    /// Numbers the sites of one kind from the bottom row up, and from left to right.
    pub(crate) fn sort(&mut self, kind: SiteType) {
        // Ludii's key, which mixes up the rows of a board more than a hundred wide.
        let scores: Vec<f64> = self.positions(kind).iter().map(|at| at.y * 100.0 + at.x).collect();
        self.rearrange(kind, &ranking(&scores));
    }

    pub(crate) fn sorted(mut self) -> Graph {
        SiteType::VALUES.iter().for_each(|&kind| self.sort(kind));
        self
    }

    /// Keeps the sites in `order`, in that order. Nothing that stays may depend on one that goes.
    fn rearrange(&mut self, kind: SiteType, order: &[usize]) {
        let mut new_number = vec![None; self.count(kind)];
        for (new, &old) in order.iter().enumerate() {
            new_number[old] = Some(new);
        }
        let update = |site: &mut usize| new_number[*site].map(|new| *site = new).is_some();
        match kind {
            SiteType::Cell => {
                self.vertices.iter_mut().for_each(|vertex| vertex.faces.retain_mut(update));
                for side in self.edges.iter_mut().flat_map(|edge| &mut edge.faces) {
                    *side = side.and_then(|face| new_number[face]);
                }
                pick(&mut self.faces, order);
            }
            SiteType::Edge => {
                self.vertices.iter_mut().for_each(|vertex| vertex.edges.retain_mut(update));
                self.faces.iter_mut().for_each(|face| face.sides.retain_mut(update));
                pick(&mut self.edges, order);
            }
            SiteType::Vertex => {
                let places = self.positions(kind);
                for pivot in self.vertices.iter_mut().filter_map(|vertex| vertex.pivot.as_mut()) {
                    if pivot.removed_at.is_none() && !update(&mut pivot.vertex) {
                        pivot.removed_at = Some(places[pivot.vertex]);
                    }
                }
                self.edges.iter_mut().flat_map(|edge| &mut edge.ends).for_each(|end| _ = update(end));
                self.faces.iter_mut().for_each(|face| face.corners.retain_mut(update));
                pick(&mut self.vertices, order);
                self.index = None;
            }
        }
    }
}

fn pick<T>(items: &mut Vec<T>, order: &[usize]) {
    let mut old: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(order.iter().filter_map(|&index| old[index].take()));
}
