//! Sows many seeds at once, from a table, where moving them one by one would do the same.

use ludc_ir::typed::*;

use crate::code::{delete, insert};
use crate::position::{Pieces, Plane};
use crate::tables::Sowings;

impl Pieces<'_> {
    /// Whether a move of one piece changes nothing but the counts and the pieces of its two sites.
    pub fn can_sow_at_once(&self) -> bool {
        let plane = self.plane(None);
        let is_plain = plane.stack.is_none() && plane.hidden.is_none() && !self.features.large_pieces;
        is_plain && plane.count.is_some() && !self.equipment.tracks.iter().any(|track| track.has_internal_loop)
    }

    /// Makes the sowing with this number, of so many seeds. If the first site has too few, or another holds something
    /// else, `one_by_one` is done in its place.
    pub(in crate::position) fn sow(
        &self,
        sowings: &Sowings,
        [start, seeds, number]: [&Int; 3],
        one_by_one: Statement,
    ) -> Statement {
        let plane = self.plane(None);
        let Some(counts) = plane.count else { return one_by_one };
        let piece = if self.equipment.pieces.len() == 2 { 1.into() } else { plane.what.load(start) };
        self.code.bind("piece", piece, |piece| {
            self.code.bind("sown", sowings.sown.at(number), |sown| {
                let is_unfit = |site: &Int| {
                    let is_occupied = plane.occupied.get().contains(site);
                    is_occupied.choose(plane.what.load(site).differs(piece), counts.load(site).differs(0))
                };
                let has_seeds = plane.what.load(start).equals(piece).and(counts.load(start).at_least(seeds));
                let fits = has_seeds.and(self.code.exists("site", sown, is_unfit).negated());
                let added = self.code.bind("row", number.times(sowings.sites), |row| {
                    self.code.range("site", 0, sowings.sites, |site| {
                        counts.store(site, counts.load(site).plus(sowings.gains.at(row.plus(site))))
                    })
                });
                let emptied = counts.load(start).equals(0).then(self.clear_flat(plane, start));
                fits.choose(
                    seq([self.occupy(plane, sown, piece), added, self.repile(plane, sown, start), emptied]),
                    one_by_one,
                )
            })
        })
    }

    fn occupy(&self, plane: Plane, sites: &Sites, piece: &Int) -> Statement {
        let listed = self.code.each("site", sites.without(plane.occupied), |site| self.relist(plane, site, piece));
        seq([listed, plane.occupied.set(plane.occupied.get().union(sites))])
    }

    fn repile(&self, plane: Plane, sown: &Sites, start: &Int) -> Statement {
        self.code.each("site", sown.union(start.single()), |site| {
            self.count(None, site).greater(1).choose(insert(plane.piled, site), delete(plane.piled, site))
        })
    }
}
