//! Pieces that cover several cells. Such a piece stands on one, and the others only count as not empty.

use ludc_board::SiteType;
use ludc_ir::{Expr, SiteSet, Table};

use super::{Mark, Marks, Plane};
use crate::lower::Lowering;

impl Lowering {
    /// The cells that a piece in some state would cover from a site. A small piece covers none.
    pub(crate) fn footprint(&mut self, piece: &Expr, state: &Expr, site: &Expr) -> Expr {
        let (cells, pieces) = (self.board(Some(SiteType::Cell)).len(), self.equipment.pieces.len());
        let states = (0..pieces).map(|piece| self.equipment.orientations(piece)).max().unwrap_or(0);
        let table = self.cached("footprints", |cx| {
            let shapes = (0..pieces * states)
                .flat_map(|shape| (0..cells).map(move |cell| (shape / states, shape % states, cell)));
            cx.count_work(pieces * states * cells / 8);
            Table::of_sets(
                "footprints",
                shapes.map(|(piece, state, cell)| {
                    if state < cx.equipment.orientations(piece) {
                        cx.equipment.cells_covered(piece, state, cell).into_iter().collect()
                    } else {
                        SiteSet::default()
                    }
                }),
            )
        });
        let index = piece.times(states).plus(state.max(0)).times(cells).plus(site);
        Expr::from(self.board(Some(SiteType::Cell)))
            .contains(site)
            .and(state.less(states))
            .choose(table.at(index), Expr::no_sites())
    }

    /// Marks the cells under a piece that has just been put down. Ludii takes its state to be zero unless it is given.
    pub(super) fn cover(&mut self, plane: Plane, site: &Expr, piece: &Expr, marks: &Marks) -> Expr {
        let state = marks.0[Mark::State as usize].clone().unwrap_or(0.into());
        self.count_footprint(plane, site, piece, &state, 1)
    }

    pub(super) fn uncover(&mut self, plane: Plane, site: &Expr, piece: &Expr) -> Expr {
        self.count_footprint(plane, site, piece, &plane.mark(Mark::State, site), 0)
    }

    fn count_footprint(&mut self, plane: Plane, site: &Expr, piece: &Expr, state: &Expr, count: i32) -> Expr {
        if !self.features.large_pieces {
            return Expr::unit();
        }
        let cells = self.footprint(piece, state, site);
        self.each("cell", cells, |_, cell| plane.set_count(cell, &count.into()))
    }
}
