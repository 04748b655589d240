//! Edits of a plane with stacks. Every site, level and piece passed here is a constant or a bound name.

use ludc_ir::{Expr, Var};

use super::{Marks, Plane, Stack};
use crate::lower::Lowering;
use crate::lower::build::{delete, delete_at, insert, insert_at};

impl Plane {
    /// The arrays whose entries rise and sink with a piece.
    fn columns(&self, stack: Stack) -> impl Iterator<Item = Var> {
        self.marks.into_iter().flatten().chain([stack.pieces])
    }

    fn copy_level(&self, stack: Stack, site: &Expr, from: &Expr, to: &Expr) -> Expr {
        Expr::seq(self.columns(stack).map(|array| array.store(self.slot(site, to), array.load(self.slot(site, from)))))
    }
}

impl Lowering {
    /// Brings what is kept about the top of a stack up to date.
    fn retop(&mut self, plane: Plane, stack: Stack, site: &Expr) -> Expr {
        self.bind("top", stack.pieces.load(plane.top_slot(site)), |cx, top| {
            let occupancy =
                plane.height(site).greater(0).choose(insert(plane.occupied, site), delete(plane.occupied, site));
            Expr::seq([cx.relist(plane, site, top), occupancy])
        })
    }

    /// Slips a piece in at a level, or puts it on top. A mark that is not given keeps what the slot last held.
    pub(super) fn push(
        &mut self,
        plane: Plane,
        stack: Stack,
        site: &Expr,
        level: Option<&Expr>,
        piece: &Expr,
        marks: &Marks,
    ) -> Expr {
        let too_tall = self.fault(format!("a stack has more than {} pieces", stack.capacity));
        self.bind("height", plane.height(site), |cx, height| {
            let at = level.unwrap_or(height);
            let room = cx.range("raised", 0, level.map_or(0.into(), |level| height.minus(level)), |cx, raised| {
                cx.bind("level", height.minus(raised), |_, level| plane.copy_level(stack, site, &level.minus(1), level))
            });
            let filled = cx.bind("slot", plane.slot(site, at), |_, slot| {
                Expr::seq([stack.pieces.store(slot, piece), plane.set_marks(slot, marks)])
            });
            let listed = cx.bind("owner", cx.owner_of(piece), |_, owner| {
                Expr::seq([
                    insert_at(stack.within_by_owner, owner, site),
                    insert_at(stack.within_by_piece, piece, site),
                ])
            });
            let top = match level {
                Some(_) => cx.retop(plane, stack, site),
                None => Expr::seq([cx.relist(plane, site, piece), insert(plane.occupied, site)]),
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
            exists
                .and(level.map_or(true.into(), |level| level.at_most(height).and(level.at_least(0))))
                .then(Expr::seq(grown))
        })
    }

    /// Takes out the piece at a level, or the top one. A level above the top means the top.
    ///
    /// When it is given a level, Ludii leaves the marks of the old top in its slot, for the next piece to inherit.
    pub(super) fn pop(&mut self, plane: Plane, stack: Stack, site: &Expr, level: Option<&Expr>) -> Expr {
        self.bind("top", plane.height(site).minus(1), |cx, top| {
            let at = level.map_or(top.clone(), |level| level.min(top).max(0));
            let popped = cx.bind("level", at, |cx, at| {
                cx.bind("piece", stack.pieces.load(plane.slot(site, at)), |cx, piece| {
                    let closed = match level {
                        Some(_) => {
                            cx.range("level", at, top, |_, level| plane.copy_level(stack, site, &level.plus(1), level))
                        }
                        None => plane.clear_marks(&plane.slot(site, top)),
                    };
                    let lowered = [closed, stack.pieces.store(plane.slot(site, top), 0), stack.height.store(site, top)];
                    Expr::seq(
                        lowered
                            .into_iter()
                            .chain([cx.retop(plane, stack, site), cx.forget(plane, stack, site, piece, top)]),
                    )
                })
            });
            top.at_least(0).then(popped)
        })
    }

    /// Takes the site out of the sets of a piece and its owner, unless the stack holds more of theirs.
    fn forget(&mut self, plane: Plane, stack: Stack, site: &Expr, piece: &Expr, height: &Expr) -> Expr {
        let mut unless_found = |sets: Var, key: fn(&Self, &Expr) -> Expr| {
            self.bind("gone", key(self, piece), |cx, gone| {
                cx.block(|cx, found| {
                    let search = cx.range("level", 0, height, |cx, level| {
                        key(cx, &stack.pieces.load(plane.slot(site, level))).equals(gone).then(found.leave())
                    });
                    Expr::seq([search, delete_at(sets, gone, site)])
                })
            })
        };
        Expr::seq([
            unless_found(stack.within_by_owner, Self::owner_of),
            unless_found(stack.within_by_piece, |_, piece| piece.clone()),
        ])
    }

    /// Moves the top `count` pieces of a stack with their marks, keeping their order unless they go in at a level.
    pub(super) fn move_levels(
        &mut self,
        (source, from): (Plane, &Expr),
        (target, to): (Plane, &Expr),
        level: Option<&Expr>,
        count: &Expr,
    ) -> Expr {
        let Some((below, onto)) = source.stack.zip(target.stack) else { return Expr::unit() };
        self.bind("height", source.height(from), |cx, height| {
            let copied = cx.range("level", height.minus(count), height, |cx, at| {
                let slot = source.slot(from, at);
                let marks = source
                    .marks
                    .map(|marks| marks.filter(|_| level.is_none()).map_or(0.into(), |marks| marks.load(&slot)));
                cx.bind("piece", below.pieces.load(&slot), |cx, piece| {
                    cx.bind_all("mark", marks, |cx, marks| {
                        cx.push(target, onto, to, level, piece, &Marks(marks.clone().map(Some)))
                    })
                })
            });
            let removed = cx.range("level", 0, count, |cx, _| cx.pop(source, below, from, None));
            count.at_most(height).then(Expr::seq([copied, removed]))
        })
    }
}
