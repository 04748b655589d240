//! Pieces that cover several cells. Such a piece stands on one, and the others only count as not empty.

use ludc_ir::Expr;

use crate::position::{Mark, Marks, Pieces, Plane};

impl Pieces<'_> {
    /// Marks the cells under a piece that has just been put down. Ludii takes its state to be zero unless it is given.
    pub(in crate::position) fn cover(&self, plane: Plane, site: &Expr, piece: &Expr, marks: &Marks) -> Expr {
        let state = marks.0[Mark::State as usize].clone().unwrap_or(0.into());
        self.count_footprint(plane, site, piece, &state, 1)
    }

    pub(in crate::position) fn uncover(&self, plane: Plane, site: &Expr, piece: &Expr) -> Expr {
        self.count_footprint(plane, site, piece, &plane.mark(Mark::State, site), 0)
    }

    fn count_footprint(&self, plane: Plane, site: &Expr, piece: &Expr, state: &Expr, count: i32) -> Expr {
        if !self.features.large_pieces {
            return Expr::unit();
        }
        let cells = self.tables.footprint(piece, state, site);
        self.code.each("cell", cells, |cell| plane.set_count(cell, &count.into()))
    }
}
