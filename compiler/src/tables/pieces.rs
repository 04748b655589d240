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

    /// One of the eight cells of a domino that lies on `site` in some state, by its place in the domino's walk.
    pub fn domino_cell(&self, site: &Int, state: &Int, place: usize) -> Int {
        const PLACES: usize = 8;
        let cells = self.equipment.whole_board(Some(SiteType::Cell)).len();
        let table = self.memos.domino_cells.get((), || {
            let domino = self.equipment.pieces.iter().position(|piece| piece.domino.is_some()).unwrap_or(0);
            let walks = (0..4 * cells).map(|lie| self.equipment.cells_covered(domino, lie / cells, lie % cells));
            let places =
                |walk: Vec<usize>| (0..PLACES).map(move |place| walk.get(place).map_or(-1, |&cell| cell as i32));
            Table::of_ints("domino_cells", walks.flat_map(places), -1)
        });
        table.at(state.times(cells).plus(site).times(PLACES).plus(place))
    }

    /// The cells that a piece in some state would cover from a site. A small piece covers none.
    pub fn footprint(&self, piece: &Int, state: &Int, site: &Int) -> Sites {
        // All dominoes have one shape, so the first stands for the rest.
        let all = &self.equipment.pieces;
        let first_domino = all.iter().position(|piece| piece.domino.is_some());
        let is_shaped = |piece: usize| all[piece].domino.is_none() || Some(piece) == first_domino;
        let shaped: Vec<usize> = (0..all.len()).filter(|&piece| is_shaped(piece)).collect();
        let shape_of =
            |piece: usize| shaped.binary_search(&if is_shaped(piece) { piece } else { first_domino.unwrap_or(0) });
        let piece = &match first_domino {
            Some(_) => {
                Table::of_ints("shape", (0..all.len()).map(|piece| shape_of(piece).unwrap_or(0) as i32), 0).at(piece)
            }
            None => piece.clone(),
        };
        let (cells, pieces) = (self.equipment.whole_board(Some(SiteType::Cell)).len(), shaped.len());
        let states = shaped.iter().map(|&piece| self.equipment.orientations(piece)).max().unwrap_or(0);
        let table = self.memos.footprints.get((), || {
            let shapes = (0..pieces * states).flat_map(|shape| {
                let piece = shaped[shape / states];
                (0..cells).map(move |cell| (piece, shape % states, cell))
            });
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
