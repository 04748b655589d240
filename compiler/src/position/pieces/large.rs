//! Pieces that cover several cells. Such a piece stands on one, and the others only count as not empty.

use ludc_ir::typed::*;

use crate::position::{Mark, Marks, Pieces, Plane};

impl Pieces<'_> {
    /// Marks the cells under a piece that has just been put down. Ludii takes its state to be zero unless it is given.
    pub(in crate::position) fn cover(&self, plane: Plane, site: &Int, piece: &Int, marks: &Marks) -> Statement {
        let state = marks.state.clone().unwrap_or(0.into());
        self.count_footprint(plane, site, piece, &state, 1)
    }

    pub(in crate::position) fn uncover(&self, plane: Plane, site: &Int, piece: &Int) -> Statement {
        self.count_footprint(plane, site, piece, &plane.mark(Mark::State, site), 0)
    }

    fn count_footprint(&self, plane: Plane, site: &Int, piece: &Int, state: &Int, count: i32) -> Statement {
        if !self.features.large_pieces {
            return Statement::nothing();
        }
        let cells = self.tables.footprint(piece, state, site);
        self.code.each("cell", cells, |cell| plane.set_count(cell, &count.into()))
    }
}
