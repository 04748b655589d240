//! Shuffles what a player cannot see, so that a search can plan on one guess after another and learn nothing.

use ludc_ir::{Expr, Op};

use crate::position::{HiddenData, Marks, Pieces, Plane, kinds_in_use};

/// The index of the mask that hides a site as a whole.
const WHOLE: usize = 6;

impl Pieces<'_> {
    /// Exchanges at random the contents of those places that look alike to a player.
    pub fn shuffle_secrets(&self, player: &Expr) -> Expr {
        let kinds = kinds_in_use(self.equipment.kind(None), self.features.kinds).filter(|_| self.features.hidden);
        let planes: Vec<_> = kinds.map(|kind| self.plane(Some(kind))).collect();
        Expr::seq(planes.into_iter().map(|plane| {
            self.code.local("secrets", Expr::ints([]), |secrets| {
                self.code.range("site", 0, plane.len, |site| {
                    self.code.range("level", 0, plane.stack.map_or(1.into(), |_| plane.height(site)), |level| {
                        self.code.bind_all(
                            "slot",
                            [plane.slot(site, level), self.look_of(plane, &plane.slot(site, level), player)],
                            |[slot, look]| {
                                // Each place swaps with one of those so far that look like it, which shuffles each kind evenly.
                                let partner = self.code.accumulate("partner", slot, |partner| {
                                    self.code.local("alike", 1, |alike| {
                                        self.code.each("other", secrets, |other| {
                                            let picked =
                                                alike.get().unary(Op::Random).equals(0).then(partner.set(other));
                                            self.look_of(plane, other, player)
                                                .equals(look)
                                                .then(Expr::seq([alike.increase(1), picked]))
                                        })
                                    })
                                });
                                let swapped =
                                    self.code.bind("partner", partner, |partner| self.exchange(plane, slot, partner));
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

    fn exchange(&self, plane: Plane, first: &Expr, second: &Expr) -> Expr {
        let contents = |slot: &Expr| {
            let [state, rotation, value] = plane.marks.map(|marks| marks.map_or(0.into(), |marks| marks.load(slot)));
            let count = plane.count.map_or(plane.what.load(slot).differs(0).to_int(), |counts| counts.load(slot));
            [plane.stack.map_or(plane.what, |stack| stack.pieces).load(slot), count, state, rotation, value]
        };
        let put = |slot: &Expr, [piece, count, marks @ ..]: &[Expr; 5]| {
            let marks = Marks(marks.clone().map(Some));
            match plane.stack {
                None => Expr::seq([
                    self.relist(plane, slot, piece),
                    plane.set_count(slot, count),
                    plane.set_marks(slot, &marks),
                ]),
                Some(stack) => {
                    self.code.bind_all("at", [slot.modulo(plane.len), slot.divided_by(plane.len)], |[site, level]| {
                        Expr::seq([
                            self.pop(plane, stack, site, Some(level)),
                            self.push(plane, stack, site, Some(level), piece, &marks),
                        ])
                    })
                }
            }
        };
        self.code.bind_all("first", contents(first), |one| {
            self.code.bind_all("second", contents(second), |other| Expr::seq([put(first, other), put(second, one)]))
        })
    }
}
