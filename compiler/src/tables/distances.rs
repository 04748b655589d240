//! How many steps apart sites are.

use std::sync::Arc;

use ludc_board::SiteType;
use ludc_ir::{IntTable, Relation, SiteSet, Table};

use super::Tables;

impl Tables<'_> {
    /// The distance from a site to each other; zero to one that cannot be reached.
    pub fn distances_from(&self, kind: Option<SiteType>, site: usize) -> Arc<[u32]> {
        let (kind, relation) = (self.equipment.kind(kind), self.measure);
        self.memos.distances_from.get((kind, site), || {
            if self.limits.count_work(self.equipment.board.sites(kind).len() / 16).is_err() {
                return Arc::default();
            }
            self.equipment.board.sites(kind).distances(site, relation).into()
        })
    }

    /// The sites whose distance from `from` is in a range.
    pub fn band(&self, kind: Option<SiteType>, from: usize, min: i64, max: i64) -> SiteSet {
        let distances = self.distances_from(kind, from);
        let farthest = farthest(&distances);
        let is_within = |&site: &usize| {
            (distances[site] > 0 || site == from) && (min..=max.min(farthest.into())).contains(&distances[site].into())
        };
        (0..distances.len()).filter(is_within).collect()
    }

    /// For each site, those at a distance of one.
    pub fn measured_steps(&self, kind: Option<SiteType>) -> Table<Relation> {
        let board = self.equipment.whole_board(kind);
        let relation = self.measure;
        self.memos.measured_steps.get(self.equipment.kind(kind), || {
            let sites = self.equipment.sites(kind);
            Table::of_sets(
                "neighbours",
                board.iter().map(|site| sites.neighbours(site, relation).iter().copied().collect()),
            )
        })
    }

    /// By `from * sites + to`, the distance.
    pub fn distance_table(&self, kind: Option<SiteType>) -> Table<IntTable> {
        let count = self.equipment.sites(kind).len();
        let row = |from| self.distances_from(kind, from).iter().map(|&steps| steps as i32).collect::<Vec<_>>();
        self.memos
            .distance_table
            .get(self.equipment.kind(kind), || Table::of_ints("distance", (0..count).flat_map(row), 0))
    }

    /// By site, the greatest distance from it, as Ludii finds that.
    pub fn greatest_distances(&self, kind: Option<SiteType>) -> Table<IntTable> {
        self.memos.greatest_distances.get(self.equipment.kind(kind), || {
            let board = self.equipment.whole_board(kind);
            Table::of_ints("farthest", board.iter().map(|from| farthest(&self.distances_from(kind, from)) as i32), 0)
        })
    }

    /// For each site, its [`band`](Self::band).
    pub fn bands(&self, kind: Option<SiteType>, min: i64, max: i64) -> Table<Relation> {
        let board = self.equipment.whole_board(kind);
        self.memos.bands.get((self.equipment.kind(kind), min, max), || {
            Table::of_sets("band", board.iter().map(|from| self.band(kind, from, min, max)))
        })
    }

    /// By `radius * sites + site`, the sites within that distance of it. Then the number of radii.
    pub fn balls(&self, kind: Option<SiteType>) -> (Table<Relation>, usize) {
        let board = self.equipment.whole_board(kind);
        self.memos.balls.get(self.equipment.kind(kind), || {
            let radii = board
                .iter()
                .filter_map(|from| self.distances_from(kind, from).iter().max().copied())
                .max()
                .unwrap_or(0) as usize
                + 1;
            if self.limits.count_work(radii * board.len() * board.len() / 64).is_err() {
                return (Table::of_sets("within", []), radii);
            }
            let pairs = (0..radii).flat_map(|radius| board.iter().map(move |from| (radius, from)));
            (Table::of_sets("within", pairs.map(|(radius, from)| self.band(kind, from, 0, radius as i64))), radii)
        })
    }
}

/// Ludii finds the greatest distance by counting up in one pass over the sites, and may stop short of it.
fn farthest(distances: &[u32]) -> u32 {
    distances.iter().fold(0, |farthest, &steps| farthest + u32::from(farthest < steps))
}
