//! Edits of a plane with stacks. Every site, level and piece passed here is a constant or a bound name.

use ludc_ir::typed::*;

use super::Stack;
use crate::code::{delete, delete_at, insert, insert_at};
use crate::position::{Marks, Pieces, Plane};

impl Plane {
    /// The arrays whose entries rise and sink with a piece.
    fn columns(&self, stack: Stack) -> impl Iterator<Item = Array<Int>> {
        self.kept_marks().chain([stack.pieces])
    }

    fn copy_level(&self, stack: Stack, site: &Int, from: &Int, to: &Int) -> Statement {
        seq(self.columns(stack).map(|array| array.store(self.slot(site, to), array.load(self.slot(site, from)))))
    }
}

impl Pieces<'_> {
    /// Brings what is kept about the top of a stack up to date.
    fn retop(&self, plane: Plane, stack: Stack, site: &Int) -> Statement {
        self.code.bind("top", stack.pieces.load(plane.top_slot(site)), |top| {
            let occupancy =
                plane.height(site).greater(0).choose(insert(plane.occupied, site), delete(plane.occupied, site));
            seq([self.relist(plane, site, top), occupancy])
        })
    }

    /// Slips a piece in at a level, or puts it on top. A mark that is not given keeps what the slot last held.
    pub(in crate::position) fn push(
        &self,
        plane: Plane,
        stack: Stack,
        site: &Int,
        level: Option<&Int>,
        piece: &Int,
        marks: &Marks,
    ) -> Statement {
        let too_tall = self.code.fault(format!("a stack has more than {} pieces", stack.capacity));
        self.code.bind("height", plane.height(site), |height| {
            let at = level.unwrap_or(height);
            let room = self.code.range("raised", 0, level.map_or(0.into(), |level| height.minus(level)), |raised| {
                self.code
                    .bind("level", height.minus(raised), |level| plane.copy_level(stack, site, &level.minus(1), level))
            });
            let filled = self.code.bind("slot", plane.slot(site, at), |slot| {
                seq([stack.pieces.store(slot, piece), plane.set_marks(slot, marks)])
            });
            let listed = self.code.bind("owner", self.owner_of(piece), |owner| {
                seq([insert_at(stack.within_by_owner, owner, site), insert_at(stack.within_by_piece, piece, site)])
            });
            let top = match level {
                Some(_) => self.retop(plane, stack, site),
                None => seq([self.relist(plane, site, piece), insert(plane.occupied, site)]),
            };
            let grown = [
                height.equals(stack.capacity).then(too_tall),
                room,
                filled,
                stack.height.store(site, height.plus(1)),
                piece.greater(0).then(listed),
                top,
            ];
            let exists = site.at_least(0).and(site.less(plane.len));
            exists.and(level.map_or(true.into(), |level| level.at_most(height).and(level.at_least(0)))).then(seq(grown))
        })
    }

    /// Takes out the piece at a level, or the top one. A level above the top means the top.
    ///
    /// When it is given a level, Ludii leaves the marks of the old top in its slot, for the next piece to inherit.
    pub(in crate::position) fn pop(&self, plane: Plane, stack: Stack, site: &Int, level: Option<&Int>) -> Statement {
        self.code.bind("top", plane.height(site).minus(1), |top| {
            let at = level.map_or(top.clone(), |level| level.min(top).max(0));
            let popped = self.code.bind("level", at, |at| {
                self.code.bind("piece", stack.pieces.load(plane.slot(site, at)), |piece| {
                    let closed = match level {
                        Some(_) => self
                            .code
                            .range("level", at, top, |level| plane.copy_level(stack, site, &level.plus(1), level)),
                        None => plane.clear_marks(&plane.slot(site, top)),
                    };
                    let closed = seq([closed, at.equals(0).then(self.dispel(plane, site, piece))]);
                    let lowered = [closed, stack.pieces.store(plane.slot(site, top), 0), stack.height.store(site, top)];
                    seq(lowered
                        .into_iter()
                        .chain([self.retop(plane, stack, site), self.forget(plane, stack, site, piece, top)]))
                })
            });
            top.at_least(0).then(popped)
        })
    }

    /// Takes the site out of the sets of a piece and its owner, unless the stack holds more of theirs.
    fn forget(&self, plane: Plane, stack: Stack, site: &Int, piece: &Int, height: &Int) -> Statement {
        let unless_found = |sets: Array<Sites>, key: &dyn Fn(&Int) -> Int| {
            self.code.bind("gone", key(piece), |gone| {
                self.code.block(|found| {
                    let search = self.code.range("level", 0, height, |level| {
                        key(&stack.pieces.load(plane.slot(site, level))).equals(gone).then(found.leave())
                    });
                    seq([search, delete_at(sets, gone, site)])
                })
            })
        };
        seq([
            unless_found(stack.within_by_owner, &|piece| self.owner_of(piece)),
            unless_found(stack.within_by_piece, &Int::clone),
        ])
    }

    /// Moves the top `count` pieces of a stack with their marks, keeping their order unless they go in at a level.
    pub(in crate::position) fn move_levels(
        &self,
        (source, from): (Plane, &Int),
        (target, to): (Plane, &Int),
        level: Option<&Int>,
        count: &Int,
    ) -> Statement {
        let Some((below, onto)) = source.stack.zip(target.stack) else { return Statement::nothing() };
        self.code.bind("height", source.height(from), |height| {
            let copied = self.code.range("level", height.minus(count), height, |at| {
                let slot = source.slot(from, at);
                let marks = source
                    .marks
                    .into_array()
                    .map(|marks| marks.filter(|_| level.is_none()).map_or(0.into(), |marks| marks.load(&slot)));
                self.code.bind("piece", below.pieces.load(&slot), |piece| {
                    self.code.bind_all("mark", marks, |marks| {
                        let dispelled = count.equals(height).then(self.dispel(source, from, piece));
                        seq([self.push(target, onto, to, level, piece, &Marks::all(marks.clone())), dispelled])
                    })
                })
            });
            let removed = self.code.range("level", 0, count, |_| self.pop(source, below, from, None));
            count.at_most(height).then(seq([copied, removed]))
        })
    }
}
