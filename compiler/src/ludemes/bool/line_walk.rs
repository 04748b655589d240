//! Lines that are followed site by site, for the questions that depend on more than which sites belong.

use crate::code::{append, maybe};
use crate::lower::{Ray, pyramid, rays};
use crate::ludemes::prelude::*;
use crate::ludemes::sites::passing_or_filled;

/// How many sites the longest straight line has.
///
/// ```lud
/// (count SizeBiggestLine Orthogonal if:(= (who at:(to)) Mover))
/// ```
#[ludeme("count SizeBiggestLine", uses(newer))]
fn longest_line(
    cx: &Lowering,
    kind: Option<SiteType>,
    /// `Adjacent` if left out.
    direction: Option<Direction>,
    /// What each of its sites, as `(to)`, must pass. If left out, any piece will do.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
) -> Int {
    let [ahead, behind] = cx.tables.all_line_halves(kind, direction.unwrap_or(Direction::Adjacent));
    cx.code.bind("members", passing_or_filled(cx, kind, condition), |members| {
        let extend = |ray: &Ray, length: Variable<Int>| {
            rays::along(cx, ray, &ray.length(), |_, site, stop| {
                members.contains(site).choose(length.increase(1), stop.leave())
            })
        };
        cx.code.accumulate("longest", 0, |longest| {
            cx.code.each("site", members, |site| {
                rays::each_ray_of(cx, &ahead, site, |ray| {
                    let length = cx.code.accumulate("length", 1, |length| {
                        seq([
                            extend(ray, length),
                            rays::each_ray_of(cx, &behind, &ray.index, |back| extend(back, length)),
                        ])
                    });
                    longest.set(longest.get().max(length))
                })
            })
        })
    })
}

/// An `(is Line …)` with the arguments that came with Ludii 1.3.13.
pub(super) struct Walk<'w> {
    pub kind: Option<SiteType>,
    pub direction: Direction,
    pub length: &'w Int,
    pub exact: &'w Bool,
    pub contiguous: &'w Bool,
    /// How many different pieces the line must hold.
    pub variety: Option<&'w Int>,
    pub is_visible: &'w Bool,
    pub goes_both_ways: &'w Bool,
}

/// What has been met along one line.
#[derive(Clone, Copy)]
struct Tally {
    length: Variable<Int>,
    pieces: Variable<Ints>,
}

impl Walk<'_> {
    /// Whether a line runs through `site`, made of it and of sites that `belongs` accepts.
    pub fn finds_line(&self, cx: &Lowering, site: &Int, belongs: &dyn Fn(&Int) -> Bool) -> Bool {
        let [ahead, behind] = cx.tables.all_line_halves(self.kind, self.direction);
        let covered = self.is_visible.choose(pyramid::covered(cx, self.kind), Sites::none());
        cx.code.bind("covered", covered, |covered| {
            let search = cx.code.block(|found| {
                let lines = rays::each_ray_of(cx, &ahead, site, |ray| {
                    self.with_tally(cx, site, |tally| {
                        let check = self.is_met(tally).then(found.break_with(true));
                        let follow = |ray: &Ray, minds_links: bool| {
                            cx.code.local("previous", site, |previous| {
                                rays::along(cx, ray, &ray.length(), |_, to, stop| {
                                    let is_cut = Bool::from(minds_links).and(self.is_cut(cx, &previous.get(), to));
                                    let counted = seq([
                                        previous.set(to),
                                        self.count(cx, tally, to),
                                        self.exact.negated().then(check.clone()),
                                    ]);
                                    seq([
                                        covered.contains(to).then(stop.leave()),
                                        belongs(to)
                                            .and(is_cut.negated())
                                            .choose(counted, self.contiguous.then(stop.leave())),
                                    ])
                                })
                            })
                        };
                        // Ludii looks for a cut link only on the first half of a line.
                        let back = rays::each_ray_of(cx, &behind, &ray.index, |back| follow(back, false));
                        seq([follow(ray, true), self.goes_both_ways.then(back), check.clone()])
                    })
                });
                lines.giving(false)
            });
            covered.contains(site).negated().and(search)
        })
    }

    fn with_tally(&self, cx: &Lowering, site: &Int, body: impl FnOnce(Tally) -> Statement) -> Statement {
        cx.code.local("length", 0, |length| {
            cx.code.local("pieces", Ints::empty(), |pieces| {
                let tally = Tally { length, pieces };
                seq([self.count(cx, tally, site), body(tally)])
            })
        })
    }

    fn count(&self, cx: &Lowering, tally: Tally, site: &Int) -> Statement {
        let piece = cx.pieces.what(self.kind, site);
        let noted = self.variety.map(|_| tally.pieces.get().find(&piece).less(0).then(append(tally.pieces, &piece)));
        seq([tally.length.increase(1), maybe(noted)])
    }

    fn is_met(&self, tally: Tally) -> Bool {
        let is_varied = self.variety.map_or(true.into(), |variety| tally.pieces.get().length().at_least(variety));
        tally.length.get().equals(self.length).and(is_varied)
    }

    /// Whether balls fill all the sites above the link between two others.
    fn is_cut(&self, cx: &Lowering, one: &Int, other: &Int) -> Bool {
        let bridge = pyramid::bridge(cx, self.kind, one, other);
        self.is_visible.and(bridge.any()).and(bridge.without(cx.pieces.filled(self.kind)).any().negated())
    }
}
