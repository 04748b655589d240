//! Tables of where sites lie.

use std::cmp::Ordering;

use ludc_board::{Direction, SiteType};
use ludc_ir::{IntTable, Relation, SiteSet, Table};

use super::Tables;

impl Tables<'_> {
    /// For each edge, those that cross it.
    pub fn crossings(
        &self,
        name: &'static str,
        cross: fn(&ludc_board::Board, usize, usize) -> bool,
    ) -> Table<Relation> {
        self.memos.crossings.get(name, || {
            let edges = self.equipment.whole_board(Some(SiteType::Edge));
            if self.limits.count_work(edges.len() * edges.len() / 8).is_err() {
                return Table::of_sets(name, []);
            }
            let crossing = |edge| {
                edges.iter().filter(|&other| other != edge && cross(&self.equipment.board, edge, other)).collect()
            };
            Table::of_sets(name, edges.iter().map(crossing))
        })
    }

    pub fn site_table(
        &self,
        name: &'static str,
        kind: Option<SiteType>,
        value: fn(&ludc_board::Sites, usize) -> usize,
    ) -> Table<IntTable> {
        let kind = self.equipment.kind(kind);
        self.memos.site_table.get((name, kind), || {
            let sites = self.equipment.board.sites(kind);
            Table::of_ints(name, (0..sites.len()).map(|site| value(sites, site) as i32), -1)
        })
    }

    /// For each site, the higher-numbered ones whose height compares with its own in this way.
    pub fn at_height(&self, order: Option<Ordering>, kind: Option<SiteType>) -> Table<Relation> {
        let board = self.equipment.whole_board(kind);
        self.memos.at_height.get((order, self.equipment.kind(kind)), || {
            if self.limits.count_work(board.len() * board.len() / 8).is_err() {
                return Table::of_sets("at_angle", []);
            }
            let height = |site| self.equipment.sites(kind).position(site)[1];
            let fits = |one, other| order.is_some() && height(other).partial_cmp(&height(one)) == order;
            Table::of_sets(
                "at_angle",
                board.iter().map(|one| (one + 1..board.len()).filter(|&other| fits(one, other)).collect::<SiteSet>()),
            )
        })
    }

    /// For each site of a pyramid, those that lie straight below it.
    pub fn straight_below(&self, kind: Option<SiteType>) -> Table<Relation> {
        let sites = self.equipment.sites(kind);
        self.memos.straight_below.get(sites.kind(), || {
            let mut columns = std::collections::BTreeMap::<[u64; 2], SiteSet>::new();
            let below = (0..sites.len()).map(|site| {
                let [x, y, ..] = sites.position(site);
                let column = columns.entry([x.to_bits(), y.to_bits()]).or_default();
                let lower = column.clone();
                column.insert(site);
                lower
            });
            Table::of_sets("straight_below", below)
        })
    }

    /// By `row * columns + column`, the site there or -1. Then the numbers of rows and of columns.
    pub fn sites_by_place(&self, kind: SiteType) -> (Table<IntTable>, usize, usize) {
        self.memos.sites_by_place.get(kind, || {
            let equipment = self.equipment;
            let sites = equipment.board.sites(kind);
            let (rows, columns) = (sites.rows().len(), sites.columns().len());
            if self.limits.count_work(rows * columns / 8).is_err() {
                return (Table::of_ints("site_at", [], -1), rows, columns);
            }
            let mut places = vec![-1; rows * columns];
            (0..sites.len())
                .rev()
                .for_each(|site| places[sites.row(site) * columns + sites.column(site)] = site as i32);
            (Table::of_ints("site_at", places, -1), rows, columns)
        })
    }

    /// For each site, all those that lie ahead of it for a piece that faces one way.
    pub fn sites_ahead(&self, facing: Direction, kind: Option<SiteType>) -> Table<Relation> {
        let sites = self.equipment.sites(kind);
        self.memos.sites_ahead.get((facing, sites.kind()), || {
            let is_ahead = |from: usize, to: usize| {
                let (rows, columns) = (sites.row(to).cmp(&sites.row(from)), sites.column(to).cmp(&sites.column(from)));
                let fits = |letter| match letter {
                    'N' => rows.is_gt(),
                    'S' => rows.is_lt(),
                    'E' => columns.is_gt(),
                    _ => columns.is_lt(),
                };
                facing.compass_index().is_some_and(|point| point % 2 == 0) && facing.name().chars().all(fits)
            };
            Table::of_sets(
                "ahead",
                (0..sites.len()).map(|from| (0..sites.len()).filter(|&to| is_ahead(from, to)).collect()),
            )
        })
    }
}
