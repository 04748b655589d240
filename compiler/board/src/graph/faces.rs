//! Finds the cells that a graph's edges enclose.

use super::{Face, Graph};
use crate::MAX_EDGES;
use crate::error::{Result, at_most};
use crate::geometry::{Bounds, cyclic_pairs, mean, segments_cross, sort_by_score};

/// A longer loop of edges is a gap in the board, not a cell.
const MAX_SIDES: usize = 32;

/// Whether a cell may have a side that crosses another edge.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Crossings {
    Allowed,
    Refused,
}

impl Graph {
    /// The cell with these corners, from any start and in either sense.
    pub(crate) fn face_with(&self, corners: &[usize]) -> Option<usize> {
        let count = corners.len();
        let matches = |known: &[usize]| {
            let start = known.iter().position(|&corner| corner == corners[0]).unwrap_or(0);
            known.len() == count
                && [1, count - 1].iter().any(|step| (0..count).all(|n| known[(start + n * step) % count] == corners[n]))
        };
        self.vertices.get(*corners.first()?)?.faces.iter().copied().filter(|&f| matches(&self.faces[f].corners)).min()
    }

    /// Adds a cell, unless it is there already or one of its sides is not.
    pub(crate) fn ensure_face(&mut self, corners: &[usize]) -> Result<()> {
        if corners.is_empty() || self.face_with(corners).is_some() {
            return Ok(());
        }
        let face = self.faces.len();
        at_most(MAX_EDGES, "cells", face + 1)?;
        let sides: Option<Vec<usize>> = cyclic_pairs(corners).map(|(a, b)| self.edge_between(a, b)).collect();
        let Some(sides) = sides else { return Ok(()) };
        for (&corner, &side) in corners.iter().zip(&sides) {
            let edge = &mut self.edges[side];
            edge.faces[usize::from(edge.ends[0] == corner)] = Some(face);
            self.vertices[corner].faces.push(face);
        }
        let at = mean(corners.iter().map(|&corner| self.vertices[corner].at));
        self.faces.push(Face { at, corners: corners.to_vec(), sides });
        Ok(())
    }

    /// Adds a cell through some vertices, and any of its sides that are missing.
    pub(crate) fn enclose(&mut self, corners: &[usize]) -> Result<()> {
        cyclic_pairs(corners).try_for_each(|(a, b)| self.join(a, b).map(drop))?;
        self.ensure_face(corners)
    }

    pub(crate) fn clear_faces(&mut self) {
        self.faces.clear();
        self.edges.iter_mut().for_each(|edge| edge.faces = [None; 2]);
        self.vertices.iter_mut().for_each(|vertex| vertex.faces.clear());
    }

    /// Replaces the cells with those that the edges enclose, numbered by their first vertex.
    pub(crate) fn find_faces(&mut self, crossings: Crossings) -> Result<()> {
        self.settle();
        self.clear_faces();
        let barred = if crossings == Crossings::Refused { self.crossing_an_earlier_edge() } else { Vec::new() };
        let mut corners = Vec::new();
        for start in 0..self.vertices.len() {
            for spoke in 0..self.vertices[start].edges.len() {
                let behind = self.edges[self.vertices[start].edges[spoke]].other_end(start);
                if self.trace_face(behind, start, &barred, &mut corners) {
                    self.ensure_face(&corners)?;
                }
            }
        }
        Ok(())
    }

    /// Finds the cells, and lists those at each vertex anticlockwise, as Ludii does for a graph built from lists.
    pub(crate) fn assembled(mut self) -> Result<Graph> {
        self.find_faces(Crossings::Allowed)?;
        for vertex in &mut self.vertices {
            sort_by_score(&mut vertex.faces, |face| vertex.at.angle_to(self.faces[face].at));
        }
        Ok(self)
    }

    /// Keeps turning right within one layer. True if that comes back to `start` around a cell.
    fn trace_face(&self, mut behind: usize, start: usize, barred: &[bool], corners: &mut Vec<usize>) -> bool {
        let at = |vertex: usize| self.vertices[vertex].at;
        corners.clear();
        let mut here = start;
        while corners.len() < MAX_SIDES {
            corners.push(here);
            let Some(next) = self.onward(behind, here).find(|&next| (at(next).z - at(start).z).abs() < 0.0001) else {
                return false;
            };
            if next == start {
                let area: f64 = cyclic_pairs(corners).map(|(a, b)| at(a).cross(at(b))).sum();
                return corners.len() >= 3 && area < 0.0;
            }
            // The closing side escapes this test, as it does in Ludii.
            let crosses = !barred.is_empty() && self.edge_between(here, next).is_some_and(|edge| barred[edge]);
            if crosses || corners.contains(&next) {
                return false;
            }
            (behind, here) = (here, next);
        }
        false
    }

    /// Of two edges that cross, Ludii holds only the later to be at fault.
    fn crossing_an_earlier_edge(&self) -> Vec<bool> {
        let boxes: Vec<Bounds> = (0..self.edges.len()).map(|edge| Bounds::of(self.segment(edge))).collect();
        let cross = |a: usize, b: usize| boxes[a].meets(&boxes[b]) && segments_cross(self.segment(a), self.segment(b));
        (0..self.edges.len()).map(|edge| (0..edge).any(|earlier| cross(edge, earlier))).collect()
    }
}
