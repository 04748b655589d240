//! Shuffles what a player cannot see, so that a search can plan on one guess after another and learn nothing.

use ludc_ir::{Expr, Op};

use super::{HiddenData, Marks, Plane};
use crate::lower::Lowering;
use crate::observe::kinds_in_use;

/// The index of the mask that hides a site as a whole.
const WHOLE: usize = 6;

impl Lowering {
    /// Exchanges at random the contents of those places that look alike to a player.
    pub(crate) fn shuffle_secrets(&mut self, player: &Expr) -> Expr {
        let kinds = kinds_in_use(self.kind(None), self.features.kinds).filter(|_| self.features.hidden);
        let planes: Vec<_> = kinds.map(|kind| self.plane(Some(kind))).collect();
        Expr::seq(planes.into_iter().map(|plane| {
            self.local("secrets", Expr::ints([]), |cx, secrets| {
                cx.range("site", 0, plane.len, |cx, site| {
                    cx.range("level", 0, plane.stack.map_or(1.into(), |_| plane.height(site)), |cx, level| {
                        cx.bind_all(
                            "slot",
                            [plane.slot(site, level), cx.look_of(plane, &plane.slot(site, level), player)],
                            |cx, [slot, look]| {
                                // Each place swaps with one of those so far that look like it, which shuffles each kind evenly.
                                let partner = cx.accumulate("partner", slot, |cx, partner| {
                                    cx.local("alike", 1, |cx, alike| {
                                        cx.each("other", secrets, |cx, other| {
                                            let picked =
                                                alike.get().unary(Op::Random).equals(0).then(partner.set(other));
                                            cx.look_of(plane, other, player)
                                                .equals(look)
                                                .then(Expr::seq([alike.increase(1), picked]))
                                        })
                                    })
                                });
                                let swapped =
                                    cx.bind("partner", partner, |cx, partner| cx.exchange(plane, slot, partner));
                                look.differs(0).then(Expr::seq([swapped, secrets.set(secrets.get().push(slot))]))
                            },
                        )
                    })
                })
            })
        }))
    }

    /// A number that is the same for places which a player cannot tell apart, and zero for one that hides nothing.
    fn look_of(&self, plane: Plane, slot: &Expr, player: &Expr) -> Expr {
        let Some(masks) = plane.hidden else { return 0.into() };
        let hides = |index: usize| masks[index].load(slot).has_bit(player);
        let piece = plane.stack.map_or(plane.what, |stack| stack.pieces).load(slot);
        let owner = hides(HiddenData::Who as usize).choose(0, self.owner_of(&piece));
        let seen = hides(HiddenData::What as usize).choose(owner.times(2).plus(piece.equals(0).to_int()), &piece);
        let pattern = Expr::sum_of((0..WHOLE).map(|index| hides(index).choose(1 << index, 0)));
        hides(WHOLE).choose(-1, pattern.equals(0).choose(0, seen.times(1 << WHOLE).plus(&pattern)))
    }

    fn exchange(&mut self, plane: Plane, first: &Expr, second: &Expr) -> Expr {
        let contents = |slot: &Expr| {
            let [state, rotation, value] = plane.marks.map(|marks| marks.map_or(0.into(), |marks| marks.load(slot)));
            let count = plane.count.map_or(plane.what.load(slot).differs(0).to_int(), |counts| counts.load(slot));
            [plane.stack.map_or(plane.what, |stack| stack.pieces).load(slot), count, state, rotation, value]
        };
        let put = |cx: &mut Self, slot: &Expr, [piece, count, marks @ ..]: &[Expr; 5]| {
            let marks = Marks(marks.clone().map(Some));
            match plane.stack {
                None => Expr::seq([
                    cx.relist(plane, slot, piece),
                    plane.set_count(slot, count),
                    plane.set_marks(slot, &marks),
                ]),
                Some(stack) => {
                    cx.bind_all("at", [slot.modulo(plane.len), slot.divided_by(plane.len)], |cx, [site, level]| {
                        Expr::seq([
                            cx.pop(plane, stack, site, Some(level)),
                            cx.push(plane, stack, site, Some(level), piece, &marks),
                        ])
                    })
                }
            }
        };
        self.bind_all("first", contents(first), |cx, one| {
            cx.bind_all("second", contents(second), |cx, other| {
                Expr::seq([put(cx, first, other), put(cx, second, one)])
            })
        })
    }
}
