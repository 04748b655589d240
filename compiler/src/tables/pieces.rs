//! Tables by kind of piece.

use ludc_board::SiteType;
use ludc_ir::typed::*;
use ludc_ir::{IntTable, SiteSet, Table};

use super::Tables;

impl Tables<'_> {
    /// A number for each piece, as a table by piece; `default` for what is no piece.
    pub fn piece_table(
        &self,
        name: &str,
        default: i32,
        value: impl Fn(&crate::equipment::Piece) -> i32,
    ) -> Table<IntTable> {
        Table::of_ints(name, std::iter::once(default).chain(self.equipment.pieces[1..].iter().map(value)), default)
    }

    /// The first of an owner's pieces whose name contains some text, or -1.
    pub fn piece_of(&self, text: &str, owner: &Int) -> Int {
        let table = self.memos.piece_of.get(text.to_owned(), || {
            let pieces = self.equipment.pieces_containing(text);
            let first = |owner| pieces.iter().find(|&&piece| self.equipment.pieces[piece].owner == owner);
            let firsts = (0..=self.equipment.shared()).map(|owner| first(owner).map_or(-1, |&piece| piece as i32));
            Table::of_ints("piece_of", firsts, -1)
        });
        table.at(owner)
    }

    /// The cells that a piece in some state would cover from a site. A small piece covers none.
    pub fn footprint(&self, piece: &Int, state: &Int, site: &Int) -> Sites {
        let (cells, pieces) = (self.equipment.whole_board(Some(SiteType::Cell)).len(), self.equipment.pieces.len());
        let states = (0..pieces).map(|piece| self.equipment.orientations(piece)).max().unwrap_or(0);
        let table = self.memos.footprints.get((), || {
            let shapes = (0..pieces * states)
                .flat_map(|shape| (0..cells).map(move |cell| (shape / states, shape % states, cell)));
            if self.limits.count_work(pieces * states * cells / 8).is_err() {
                return Table::of_sets("footprints", []);
            }
            Table::of_sets(
                "footprints",
                shapes.map(|(piece, state, cell)| {
                    if state < self.equipment.orientations(piece) {
                        self.equipment.cells_covered(piece, state, cell).into_iter().collect()
                    } else {
                        SiteSet::default()
                    }
                }),
            )
        });
        let index = piece.times(states).plus(state.max(0)).times(cells).plus(site);
        Sites::from(self.equipment.whole_board(Some(SiteType::Cell)))
            .contains(site)
            .and(state.less(states))
            .choose(table.at(index), Sites::none())
    }
}
