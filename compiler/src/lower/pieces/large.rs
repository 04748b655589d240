//! Pieces that cover several cells. Such a piece stands on one, and the others only count as not empty.

use ludc_board::{Direction, Relation, SiteType};
use ludc_ir::{Expr, SiteSet, Table};

use super::{Mark, Marks, Plane};
use crate::equipment::StepType;
use crate::lower::Lowering;

impl Lowering {
    /// The sites met on a walk, the first included, unless it leaves the board.
    pub fn walk(&self, kind: SiteType, from: usize, mut heading: Direction, steps: &[StepType]) -> Option<Vec<usize>> {
        let sites = self.equipment.board.sites(kind);
        let headings = sites.supported_directions(Relation::Orthogonal);
        let turned = |heading: Direction, turn: fn(Direction) -> Direction| {
            let round = std::iter::successors(Some(turn(heading)), |&heading| Some(turn(heading)));
            round.take(Direction::COMPASS.len()).find(|heading| headings.contains(heading))
        };
        let mut path = vec![from];
        for step in steps {
            match step {
                StepType::F => path.push(*sites.steps(*path.last()?, heading).last()?),
                StepType::L => heading = turned(heading, Direction::left)?,
                StepType::R => heading = turned(heading, Direction::right)?,
            }
        }
        Some(path)
    }

    /// How many states a large piece has: four for each of its walks.
    pub fn orientations(&self, piece: usize) -> usize {
        self.equipment.pieces[piece].walks.len() * 4
    }

    /// The cells that a large piece covers from a cell, in order, given its state. None if it does not fit.
    pub fn cells_covered(&self, piece: usize, state: usize, cell: usize) -> Vec<usize> {
        let headings = self.equipment.board.sites(SiteType::Cell).supported_directions(Relation::Orthogonal);
        let Some(&heading) = state.checked_rem(headings.len()).and_then(|turn| headings.get(turn)) else {
            return Vec::new();
        };
        let steps = self.equipment.pieces[piece].walks.get(state / headings.len()).map_or(&[][..], Vec::as_slice);
        let mut seen = SiteSet::default();
        let is_new = |&cell: &usize| !seen.contains(cell as i64) && (seen.insert(cell), true).1;
        self.walk(SiteType::Cell, cell, heading, steps).into_iter().flatten().filter(is_new).collect()
    }

    /// The cells that a piece in some state would cover from a site. A small piece covers none.
    pub fn footprint(&mut self, piece: &Expr, state: &Expr, site: &Expr) -> Expr {
        let (cells, pieces) = (self.board(Some(SiteType::Cell)).len(), self.equipment.pieces.len());
        let states = (0..pieces).map(|piece| self.orientations(piece)).max().unwrap_or(0);
        let table = self.cached("footprints", |cx| {
            let shapes = (0..pieces * states)
                .flat_map(|shape| (0..cells).map(move |cell| (shape / states, shape % states, cell)));
            cx.count_work(pieces * states * cells / 8);
            Table::of_sets(
                "footprints",
                shapes.map(|(piece, state, cell)| {
                    if state < cx.orientations(piece) {
                        cx.cells_covered(piece, state, cell).into_iter().collect()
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
