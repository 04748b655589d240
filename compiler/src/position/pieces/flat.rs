//! Edits of a plane without stacks. Every site and piece passed here is a constant or a bound name.

use ludc_board::SiteType;
use ludc_ir::typed::*;

use crate::code::{delete, delete_at, insert, insert_at, maybe};
use crate::position::{Mark, Marks, Pieces, Plane};

/// With so few owners or pieces, a site is taken out of all their sets, which needs no look-up.
const FEW_PIECES: usize = 2;

impl Plane {
    /// Sets a site's count, which also decides whether it is empty.
    pub(in crate::position) fn set_count(&self, site: &Int, count: &Int) -> Statement {
        seq([
            count.greater(0).choose(insert(self.occupied, site), delete(self.occupied, site)),
            maybe(self.count.map(|counts| {
                let piled = count.greater(1).choose(insert(self.piled, site), delete(self.piled, site));
                seq([counts.store(site, count), piled])
            })),
        ])
    }

    /// Sets those marks that are given and not negative.
    pub(in crate::position) fn set_marks(&self, slot: &Int, marks: &Marks) -> Statement {
        let given = Mark::ALL.into_iter().filter_map(|mark| self.marks[mark].zip(marks[mark].as_ref()));
        seq(given.map(|(array, mark)| mark.at_least(0).then(array.store(slot, mark))))
    }

    pub(in crate::position) fn clear_marks(&self, slot: &Int) -> Statement {
        seq(self.kept_marks().map(|marks| marks.store(slot, 0)))
    }
}

impl Pieces<'_> {
    /// Takes the site out of the sets by owner and by piece.
    pub(in crate::position) fn unlist(&self, plane: Plane, site: &Int) -> Statement {
        let (owners, pieces) = (self.equipment.piece_owners(), self.equipment.pieces.len());
        self.code.bind("piece", plane.what.load(site), |piece| {
            let all =
                |sets, indexes: Vec<usize>| seq(indexes.into_iter().map(|index| delete_at(sets, &index.into(), site)));
            seq([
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
    pub(in crate::position) fn list(&self, plane: Plane, site: &Int, piece: &Int) -> Statement {
        self.code.bind("owner", self.owner_of(piece), |owner| {
            seq([
                plane.what.store(site, piece),
                maybe(plane.who.map(|who| who.store(site, owner))),
                insert_at(plane.by_owner, owner, site),
                insert_at(plane.by_piece, piece, site),
            ])
        })
    }

    /// Replaces the piece on a site, by none if `piece` is zero, and leaves the count alone.
    pub(in crate::position) fn relist(&self, plane: Plane, site: &Int, piece: &Int) -> Statement {
        let nothing = seq([plane.what.store(site, 0), maybe(plane.who.map(|who| who.store(site, 0)))]);
        seq([self.unlist(plane, site), piece.greater(0).choose(self.list(plane, site, piece), nothing)])
    }

    pub(in crate::position) fn clear_flat(&self, plane: Plane, site: &Int) -> Statement {
        seq([self.relist(plane, site, &0.into()), plane.set_count(site, &0.into()), plane.clear_marks(site)])
    }

    /// A piece that is added to a site which holds one does not replace it: it only adds to the count.
    pub(in crate::position) fn add_flat(
        &self,
        plane: Plane,
        site: &Int,
        piece: &Int,
        count: &Int,
        marks: &Marks,
    ) -> Statement {
        let more = maybe(plane.count.map(|counts| {
            self.code.bind("count", counts.load(site).plus(count), |count| plane.set_count(site, count))
        }));
        let count = if plane.count.is_some() { count.clone() } else { 1.into() };
        let placed =
            seq([self.list(plane, site, piece), plane.set_count(site, &count), self.cover(plane, site, piece, marks)]);
        seq([plane.what.load(site).equals(0).choose(piece.greater(0).then(placed), more), plane.set_marks(site, marks)])
    }

    /// Takes one piece off a site that has some.
    fn take_one(&self, plane: Plane, site: &Int, piece: &Int) -> Statement {
        let cleared = seq([self.uncover(plane, site, piece), self.clear_flat(plane, site)]);
        let Some(counts) = plane.count else { return cleared };
        self.code.bind("left", counts.load(site).minus(1), |left| {
            let fewer = seq([counts.store(site, left), left.equals(1).then(delete(plane.piled, site))]);
            left.equals(0).choose(cleared, left.greater(0).then(fewer))
        })
    }

    /// Puts one piece on a site. It joins pieces of its own kind, and replaces any other.
    fn put_one(&self, plane: Plane, site: &Int, piece: &Int) -> Statement {
        let replaced = seq([self.relist(plane, site, piece), plane.set_count(site, &1.into())]);
        let Some(counts) = plane.count else { return replaced };
        let joined = seq([counts.store(site, counts.load(site).plus(1)), insert(plane.piled, site)]);
        plane.what.load(site).equals(piece).and(counts.load(site).greater(0)).choose(joined, replaced)
    }

    /// Moves one piece with its marks, except those that are given.
    pub(in crate::position) fn move_flat(
        &self,
        mover: usize,
        (source, from): (Plane, &Int),
        (target, to): (Plane, &Int),
        marks: &Marks,
    ) -> Statement {
        let carried = Mark::ALL.map(|mark| {
            let own = source.mark(mark, from);
            marks[mark].as_ref().map_or(own.clone(), |given| given.less(0).choose(own, given))
        });
        let move_piece = |piece: &Int| {
            self.code.bind_all("mark", carried.clone(), |carried| {
                let stores = Mark::ALL
                    .into_iter()
                    .zip(carried)
                    .filter_map(|(which, mark)| Some(target.marks[which]?.store(to, mark)));
                seq([
                    self.take_one(source, from, piece),
                    seq(stores),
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
        candidates.into_iter().fold(Statement::nothing(), |other, piece| {
            source.what.load(from).equals(piece).choose(move_piece(&piece.into()), other)
        })
    }

    /// Moves several like pieces. They are lost if the target holds others.
    pub(in crate::position) fn move_count(
        &self,
        (source, from): (Plane, &Int),
        (target, to): (Plane, &Int),
        count: &Int,
    ) -> Statement {
        let count_on = |plane: Plane, site| plane.count.map_or_else(|| plane.height(site), |counts| counts.load(site));
        self.code.bind_all("moved", [source.what.load(from), count_on(source, from).minus(count)], |[piece, left]| {
            let taken = left.greater(0).choose(source.set_count(from, left), self.clear_flat(source, from));
            let put = self.code.bind("there", count_on(target, to), |there| {
                let alone = seq([self.relist(target, to, piece), target.set_count(to, count)]);
                let joined = self.code.bind("count", there.plus(count), |count| target.set_count(to, count));
                let joined = seq([joined, self.note_joined(to, piece)]);
                there.equals(0).choose(alone, target.what.load(to).equals(piece).then(joined))
            });
            seq([taken, put, self.tracks.moved(piece, from, to, count)])
        })
    }

    /// Makes a piece seem to stand on a site, as Ludii does to ask whether it would be threatened there.
    pub fn pretend(&self, kind: Option<SiteType>, site: &Int, piece: &Int) -> Statement {
        self.on_plane(kind, site, |plane, site| match plane.stack {
            Some(_) => plane.height(site).greater(0).then(self.relist(plane, site, piece)),
            None => seq([
                self.relist(plane, site, piece),
                maybe(plane.count.is_none().then(|| insert(plane.occupied, site))),
            ]),
        })
    }
}

/// What was hidden about a piece stays hidden when it moves.
fn carry_hidden((source, from): (Plane, &Int), (target, to): (Plane, &Int)) -> Statement {
    let Some((before, after)) = source.hidden.zip(target.hidden) else { return Statement::nothing() };
    let copied = seq(before.all().zip(after.all()).map(|(before, after)| after.store(to, before.load(from))));
    seq([copied, source.what.load(from).equals(0).then(seq(before.all().map(|before| before.store(from, 0))))])
}
