//! Shuffles what a player cannot see, so that a search can plan on one guess after another and learn nothing.

use ludc_ir::typed::*;

use crate::position::{HiddenData, Marks, Pieces, Plane, kinds_in_use};

/// By slot, a bit for each player who cannot see.
#[derive(Clone, Copy, Debug)]
pub struct Hidden {
    /// By [`HiddenData`].
    pub(super) parts: [Array<Int>; HiddenData::VALUES.len()],
    /// For the site as a whole.
    pub(super) whole: Array<Int>,
}

impl Hidden {
    /// With no `data`, those for the site as a whole.
    pub(in crate::position) fn masks(&self, data: Option<HiddenData>) -> Array<Int> {
        data.map_or(self.whole, |data| self.parts[data as usize])
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Array<Int>> {
        self.parts.into_iter().chain([self.whole])
    }
}

impl Pieces<'_> {
    /// Exchanges at random the contents of those places that look alike to a player.
    pub fn shuffle_secrets(&self, player: &Int) -> Statement {
        let kinds = kinds_in_use(self.equipment.kind(None), self.features.kinds).filter(|_| self.features.hidden);
        let planes: Vec<_> = kinds.map(|kind| self.plane(Some(kind))).collect();
        seq(planes.into_iter().map(|plane| {
            self.code.local("secrets", Ints::empty(), |secrets| {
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
                                            let picked = alike.get().random_below().equals(0).then(partner.set(other));
                                            self.look_of(plane, other, player)
                                                .equals(look)
                                                .then(seq([alike.increase(1), picked]))
                                        })
                                    })
                                });
                                let swapped =
                                    self.code.bind("partner", partner, |partner| self.exchange(plane, slot, partner));
                                look.differs(0).then(seq([swapped, secrets.set(secrets.get().push(slot))]))
                            },
                        )
                    })
                })
            })
        }))
    }

    /// A number that is the same for places which a player cannot tell apart, and zero for one that hides nothing.
    fn look_of(&self, plane: Plane, slot: &Int, player: &Int) -> Int {
        let Some(hidden) = plane.hidden else { return 0.into() };
        let hides = |data: HiddenData| hidden.masks(Some(data)).load(slot).has_bit(player);
        let piece = plane.stack.map_or(plane.what, |stack| stack.pieces).load(slot);
        let owner = hides(HiddenData::Who).choose(0, self.owner_of(&piece));
        let seen = hides(HiddenData::What).choose(owner.times(2).plus(piece.equals(0).to_int()), &piece);
        let pattern = Int::sum_of(HiddenData::VALUES.iter().map(|&data| hides(data).choose(1 << data as i32, 0)));
        let look = pattern.equals(0).choose(0, seen.times(1 << HiddenData::VALUES.len()).plus(&pattern));
        hidden.whole.load(slot).has_bit(player).choose(-1, look)
    }

    fn exchange(&self, plane: Plane, first: &Int, second: &Int) -> Statement {
        let contents = |slot: &Int| {
            let [state, rotation, value] =
                plane.marks.into_array().map(|marks| marks.map_or(0.into(), |marks| marks.load(slot)));
            let count = plane.count.map_or(plane.what.load(slot).differs(0).to_int(), |counts| counts.load(slot));
            [plane.stack.map_or(plane.what, |stack| stack.pieces).load(slot), count, state, rotation, value]
        };
        let put = |slot: &Int, [piece, count, marks @ ..]: &[Int; 5]| {
            let marks = Marks::all(marks.clone());
            match plane.stack {
                None => {
                    seq([self.relist(plane, slot, piece), plane.set_count(slot, count), plane.set_marks(slot, &marks)])
                }
                Some(stack) => {
                    self.code.bind_all("at", [slot.modulo(plane.len), slot.divided_by(plane.len)], |[site, level]| {
                        seq([
                            self.pop(plane, stack, site, Some(level)),
                            self.push(plane, stack, site, Some(level), piece, &marks),
                        ])
                    })
                }
            }
        };
        self.code.bind_all("first", contents(first), |one| {
            self.code.bind_all("second", contents(second), |other| seq([put(first, other), put(second, one)]))
        })
    }
}
