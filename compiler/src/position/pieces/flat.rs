//! Edits of a plane without stacks. Every site and piece passed here is a constant or a bound name.

use ludc_board::SiteType;
use ludc_ir::Expr;

use super::tests_as_sets::FEW_PIECES;
use crate::code::{delete, delete_at, insert, insert_at, maybe};
use crate::position::{Mark, Marks, Pieces, Plane};

impl Plane {
    /// Sets a site's count, which also decides whether it is empty.
    pub(in crate::position) fn set_count(&self, site: &Expr, count: &Expr) -> Expr {
        Expr::seq([
            count.greater(0).choose(insert(self.occupied, site), delete(self.occupied, site)),
            maybe(self.count.map(|counts| {
                let piled = count.greater(1).choose(insert(self.piled, site), delete(self.piled, site));
                Expr::seq([counts.store(site, count), piled])
            })),
        ])
    }

    /// Sets those marks that are given and not negative.
    pub(in crate::position) fn set_marks(&self, slot: &Expr, marks: &Marks) -> Expr {
        let given = self.marks.iter().zip(&marks.0).filter_map(|(array, mark)| array.zip(mark.as_ref()));
        Expr::seq(given.map(|(array, mark)| mark.at_least(0).then(array.store(slot, mark))))
    }

    pub(in crate::position) fn clear_marks(&self, slot: &Expr) -> Expr {
        Expr::seq(self.marks.iter().flatten().map(|marks| marks.store(slot, 0)))
    }
}

impl Pieces<'_> {
    /// Takes the site out of the sets by owner and by piece.
    pub(in crate::position) fn unlist(&self, plane: Plane, site: &Expr) -> Expr {
        let (owners, pieces) = (self.equipment.piece_owners(), self.equipment.pieces.len());
        self.code.bind("piece", plane.what.load(site), |piece| {
            let all = |sets, indexes: Vec<usize>| {
                Expr::seq(indexes.into_iter().map(|index| delete_at(sets, &index.into(), site)))
            };
            Expr::seq([
                if owners.len() <= FEW_PIECES {
                    all(plane.by_owner, owners)
                } else {
                    self.code.bind("owner", self.owner_of(piece), |owner| delete_at(plane.by_owner, owner, site))
                },
                if pieces <= FEW_PIECES + 1 {
                    all(plane.by_piece, (1..pieces).collect())
                } else {
                    delete_at(plane.by_piece, piece, site)
                },
            ])
        })
    }

    /// Puts a piece on a site that is in none of the sets by owner and by piece.
    pub(in crate::position) fn list(&self, plane: Plane, site: &Expr, piece: &Expr) -> Expr {
        self.code.bind("owner", self.owner_of(piece), |owner| {
            Expr::seq([
                plane.what.store(site, piece),
                maybe(plane.who.map(|who| who.store(site, owner))),
                insert_at(plane.by_owner, owner, site),
                insert_at(plane.by_piece, piece, site),
            ])
        })
    }

    /// Replaces the piece on a site, by none if `piece` is zero, and leaves the count alone.
    pub(in crate::position) fn relist(&self, plane: Plane, site: &Expr, piece: &Expr) -> Expr {
        let nothing = Expr::seq([plane.what.store(site, 0), maybe(plane.who.map(|who| who.store(site, 0)))]);
        Expr::seq([self.unlist(plane, site), piece.greater(0).choose(self.list(plane, site, piece), nothing)])
    }

    pub(in crate::position) fn clear_flat(&self, plane: Plane, site: &Expr) -> Expr {
        Expr::seq([self.relist(plane, site, &0.into()), plane.set_count(site, &0.into()), plane.clear_marks(site)])
    }

    /// A piece that is added to a site which holds one does not replace it: it only adds to the count.
    pub(in crate::position) fn add_flat(
        &self,
        plane: Plane,
        site: &Expr,
        piece: &Expr,
        count: &Expr,
        marks: &Marks,
    ) -> Expr {
        let more = maybe(plane.count.map(|counts| {
            self.code.bind("count", counts.load(site).plus(count), |count| plane.set_count(site, count))
        }));
        let count = if plane.count.is_some() { count.clone() } else { 1.into() };
        let placed = Expr::seq([
            self.list(plane, site, piece),
            plane.set_count(site, &count),
            self.cover(plane, site, piece, marks),
        ]);
        Expr::seq([
            plane.what.load(site).equals(0).choose(piece.greater(0).then(placed), more),
            plane.set_marks(site, marks),
        ])
    }

    /// Takes one piece off a site that has some.
    fn take_one(&self, plane: Plane, site: &Expr, piece: &Expr) -> Expr {
        let cleared = Expr::seq([self.uncover(plane, site, piece), self.clear_flat(plane, site)]);
        let Some(counts) = plane.count else { return cleared };
        self.code.bind("left", counts.load(site).minus(1), |left| {
            let fewer = Expr::seq([counts.store(site, left), left.equals(1).then(delete(plane.piled, site))]);
            left.equals(0).choose(cleared, left.greater(0).then(fewer))
        })
    }

    /// Puts one piece on a site. It joins pieces of its own kind, and replaces any other.
    fn put_one(&self, plane: Plane, site: &Expr, piece: &Expr) -> Expr {
        let replaced = Expr::seq([self.relist(plane, site, piece), plane.set_count(site, &1.into())]);
        let Some(counts) = plane.count else { return replaced };
        let joined = Expr::seq([counts.store(site, counts.load(site).plus(1)), insert(plane.piled, site)]);
        plane.what.load(site).equals(piece).and(counts.load(site).greater(0)).choose(joined, replaced)
    }

    /// Moves one piece with its marks, except those that are given.
    pub(in crate::position) fn move_flat(
        &self,
        mover: usize,
        (source, from): (Plane, &Expr),
        (target, to): (Plane, &Expr),
        marks: &Marks,
    ) -> Expr {
        let carried = Mark::ALL.map(|mark| {
            let own = source.mark(mark, from);
            marks.0[mark as usize].as_ref().map_or(own.clone(), |given| given.less(0).choose(own, given))
        });
        let move_piece = |piece: &Expr| {
            self.code.bind_all("mark", carried.clone(), |carried| {
                let stores =
                    target.marks.iter().zip(carried).filter_map(|(array, mark)| Some((*array)?.store(to, mark)));
                Expr::seq([
                    self.take_one(source, from, piece),
                    Expr::seq(stores),
                    self.put_one(target, to, piece),
                    self.cover(target, to, piece, marks),
                    self.tracks.moved(piece, from, to, &1.into()),
                    carry_hidden((source, from), (target, to)),
                ])
            })
        };
        let pieces = self.equipment.pieces.len();
        if pieces > FEW_PIECES + 1 || source.count.is_some() {
            let is_there = source.occupied.get().contains(from);
            return is_there.then(self.code.bind("piece", source.what.load(from), move_piece));
        }
        // The mover's own piece is the likeliest, so it is tried first.
        let mut candidates: Vec<usize> = (1..pieces).collect();
        candidates.sort_by_key(|&piece| self.equipment.pieces[piece].owner == mover);
        candidates.into_iter().fold(Expr::unit(), |other, piece| {
            source.what.load(from).equals(piece).choose(move_piece(&piece.into()), other)
        })
    }

    /// Moves several like pieces. They are lost if the target holds others.
    pub(in crate::position) fn move_count(
        &self,
        (source, from): (Plane, &Expr),
        (target, to): (Plane, &Expr),
        count: &Expr,
    ) -> Expr {
        let count_on = |plane: Plane, site| plane.count.map_or_else(|| plane.height(site), |counts| counts.load(site));
        self.code.bind_all("moved", [source.what.load(from), count_on(source, from).minus(count)], |[piece, left]| {
            let taken = left.greater(0).choose(source.set_count(from, left), self.clear_flat(source, from));
            let put = self.code.bind("there", count_on(target, to), |there| {
                let alone = Expr::seq([self.relist(target, to, piece), target.set_count(to, count)]);
                let joined = self.code.bind("count", there.plus(count), |count| target.set_count(to, count));
                there.equals(0).choose(alone, target.what.load(to).equals(piece).then(joined))
            });
            Expr::seq([taken, put, self.tracks.moved(piece, from, to, count)])
        })
    }

    /// Makes a piece seem to stand on a site, as Ludii does to ask whether it would be threatened there.
    pub fn pretend(&self, kind: Option<SiteType>, site: &Expr, piece: &Expr) -> Expr {
        self.on_plane(kind, site, |plane, site| match plane.stack {
            Some(_) => plane.height(site).greater(0).then(self.relist(plane, site, piece)),
            None => Expr::seq([
                self.relist(plane, site, piece),
                maybe(plane.count.is_none().then(|| insert(plane.occupied, site))),
            ]),
        })
    }
}

/// What was hidden about a piece stays hidden when it moves.
fn carry_hidden((source, from): (Plane, &Expr), (target, to): (Plane, &Expr)) -> Expr {
    let Some((before, after)) = source.hidden.zip(target.hidden) else { return Expr::unit() };
    let copied = Expr::seq(before.iter().zip(after).map(|(before, after)| after.store(to, before.load(from))));
    Expr::seq([copied, source.what.load(from).equals(0).then(Expr::seq(before.map(|before| before.store(from, 0))))])
}
