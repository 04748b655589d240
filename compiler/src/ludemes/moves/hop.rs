//! Jumps over other pieces.

use super::prelude::*;
use crate::lower::{Headings, Ray, directions, effects, rays};

/// Moves a piece in a straight line over one or more hurdles.
///
/// ```lud
/// (move Hop Diagonal (between if:(is Occupied (between)) (apply (remove (between)))) (to if:(is Empty (to))))
/// ```
#[ludeme("move Hop", "hop", uses(stacks if call.is_true("stack")))]
fn hop(
    cx: &Lowering,
    from: Option<FromClause>,
    /// `Adjacent` if left out.
    directions: Option<Dirs>,
    /// The hurdles: one, unless it has a range.
    between: Option<BetweenClause>,
    /// The sites that the piece may cross and land on. If its `apply` has a condition, the piece lands only on the first
    /// site that it cannot cross, and only if that condition holds there.
    to: ToClause,
    /// Moves the whole stack.
    #[named]
    stack: Option<bool>,
    then: Option<Then>,
) -> Moves {
    // Ludii takes no notice of a region here.
    let from =
        from.map(|from| FromClause { location: from.location.filter(|at| matches!(at, Either::Right(_))), ..from });
    let has_hurdles = between.as_ref().is_none_or(|between| between.condition.is_some());
    let between = between.unwrap_or_default();
    let moves = starting_at(cx, &from, cx.scope.get(Register::From), |from, site| {
        let directions = directions.unwrap_or_default();
        let headings = directions::headings(cx, &directions, from.kind, site);
        let Range { min, max } = range_or(cx, &between, 1, 1);
        let limits = [cx.lower_or(&between.before, 0), min, max, cx.lower_or(&between.after, 0)];
        let journey = Journey { kind: from.kind, from: site.clone(), level: None, whole_stack: stack.unwrap_or(false) };
        cx.code.bind_all("limit", limits, |limits| {
            let hop = Hop { journey, between: &between, to: &to, limits };
            cx.with(&[(Register::From, site)], |cx| {
                let steps = maybe(
                    (limits[1].equals(0).as_bool() != Some(false))
                        .then(|| limits[1].equals(0).then(hop.steps(cx, &directions))),
                );
                let jumps = maybe(has_hurdles.then(|| limits[2].greater(0).then(hop.jumps(cx, &headings))));
                cx.holds(&[], &from.condition).then(seq([steps, jumps]))
            })
        })
    });
    followed_by(moves, then)
}

struct Hop<'a> {
    journey: Journey,
    between: &'a BetweenClause,
    to: &'a ToClause,
    /// The most sites before the hurdles, the fewest and the most hurdles, and the most extra sites after them.
    limits: &'a [Int; 4],
}

impl Hop<'_> {
    fn is_hurdle(&self, cx: &Lowering, site: &Int) -> Bool {
        cx.holds(&[(Register::Between, site)], &self.between.condition)
    }

    fn is_open(&self, cx: &Lowering, site: &Int) -> Bool {
        cx.holds(&[(Register::To, site)], &self.to.condition)
    }

    /// A hop over no hurdle.
    fn steps(&self, cx: &Lowering, directions: &Dirs) -> Moves {
        let targets = rays::steps(cx, directions, self.journey.kind, &self.journey.from);
        cx.code.each("to", targets, |to| {
            let side_effects = cx.with(&[(Register::To, to)], |cx| applying(cx, &self.between.apply));
            self.is_open(cx, to).then(self.journey.to(cx, to, &side_effects).done())
        })
    }

    fn jumps(&self, cx: &Lowering, headings: &Headings) -> Moves {
        let (Journey { kind, from, .. }, [before, ..]) = (&self.journey, self.limits);
        if self.limits.each_ref().map(Int::as_int) == [0, 1, 1, 0].map(Some) {
            return each_pair(cx, headings, *kind, from, |hurdle, to| {
                let landing = cx.with(&[(Register::Between, hurdle)], |cx| {
                    self.land(cx, to, Moves::none(), |cx, each| each(cx, hurdle))
                });
                self.is_hurdle(cx, hurdle).then(landing)
            });
        }
        rays::each_ray(cx, headings, *kind, from, |ray| {
            rays::along(cx, ray, &before.max(0).plus(1), |first, site, stop| {
                let cleared = cx.with(&[(Register::Between, site)], |cx| self.clear(cx, ray, first));
                let is_blocked = cx.with(&[(Register::Between, site)], |cx| self.is_open(cx, site)).negated();
                self.is_hurdle(cx, site)
                    .choose(seq([cleared, stop.leave()]), before.greater(0).and(is_blocked).then(stop.leave()))
            })
        })
    }

    /// The hops over the run of hurdles that starts `first` steps along a ray, and over each long enough part of it.
    fn clear(&self, cx: &Lowering, ray: &Ray, first: &Int) -> Moves {
        let [_, min, max, after] = self.limits;
        let run = cx.code.accumulate("hurdles", 1, |run| {
            cx.code.block(|end| {
                cx.code.range(
                    "further",
                    1,
                    max.as_int().map_or_else(|| max.clone(), |max| max.min(super::FAR.into()).into()),
                    |further| {
                        cx.code.bind("between", ray.site(first.plus(further)), |site| {
                            site.at_least(0).and(self.is_hurdle(cx, site)).choose(run.increase(1), end.leave())
                        })
                    },
                )
            })
        });
        cx.code.bind("run", run, |run| {
            cx.code.range("hurdles", min, run.plus(1), |hurdles| {
                cx.code.block(|stop| {
                    let nearest = first.plus(hurdles);
                    cx.code.range("steps", &nearest, nearest.plus(after.max(0)).min(ray.length()).plus(1), |steps| {
                        let is_own_site = min.less(0).and(steps.at_most(0));
                        cx.code.bind("to", is_own_site.choose(&self.journey.from, ray.site(steps)), |to| {
                            // The furthest hurdle's effects come first.
                            self.land(cx, to, stop.leave(), |cx, each| {
                                cx.code.range("back", 0, hurdles, |back| {
                                    cx.code.bind("between", ray.site(nearest.minus(back).minus(1)), |hurdle| {
                                        each(cx, hurdle)
                                    })
                                })
                            })
                        })
                    })
                })
            })
        })
    }

    /// The move to `to`, if there is one, and then `blocked` if the piece cannot go on. `hurdles` goes through them.
    fn land(
        &self,
        cx: &Lowering,
        to: &Int,
        blocked: Moves,
        hurdles: impl Fn(&Lowering, &dyn Fn(&Lowering, &Int) -> Statement) -> Statement,
    ) -> Moves {
        let is_open = self.is_open(cx, to);
        cx.with(&[(Register::To, to)], |cx| {
            let arrival = seq([
                hurdles(cx, &|cx, hurdle| note_between(cx, hurdle)),
                effects::side_effects(cx, self.to.apply.effect.as_ref()),
            ]);
            if let Some(stops) = &self.to.apply.condition {
                let landing = cx.lower(stops).then(self.journey.to(cx, to, &arrival).done());
                return is_open.negated().then(seq([landing, blocked]));
            }
            let passed = hurdles(cx, &|cx, hurdle| {
                cx.with(&[(Register::Between, hurdle)], |cx| applying(cx, &self.between.apply))
            });
            is_open.choose(self.journey.to(cx, to, &seq([passed, arrival])).done(), blocked)
        })
    }
}
