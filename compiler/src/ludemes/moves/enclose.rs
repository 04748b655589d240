//! The capture of whole groups, as in Go.

use ludc_ir::{Rays, Table};

use super::capture::{is_victim, taken};
use super::prelude::*;
use crate::code::delete;
use crate::lower::{directions, rays};

/// Takes each group beside a site that has no empty site next to it.
///
/// ```lud
/// (move Add (to (sites Empty)) (then
///     (enclose Orthogonal (between if:(is Enemy (who at:(between))) (apply (remove (between)))))))
/// ```
#[ludeme("enclose")]
fn enclose(
    cx: &Lowering,
    kind: Option<SiteType>,
    /// Where the last move ended, if left out.
    from: Option<FromClause>,
    /// `Adjacent` if left out.
    directions: Option<Dirs>,
    /// The pieces of a group, and what happens to each.
    between: Option<BetweenClause>,
    /// How many empty sites may be enclosed with a group.
    #[named]
    num_exception: Option<Int>,
    then: Option<Then>,
) -> Moves {
    let between = between.unwrap_or_default();
    let moves = starting_at_last(cx, &from, |_, from| {
        let headings = directions::headings(cx, &directions.unwrap_or_default(), kind, from);
        if headings.fixed().is_none() {
            cx.diagnostics.refuse("directions that change during play");
        }
        let (steps, board) =
            (cx.tables.neighbours(&headings.compasses[0], kind), Sites::from(cx.equipment.whole_board(kind)));
        let is_member = |site: &Int| is_victim(cx, &between.condition, Register::Between, site);
        let members =
            cx.pieces.passing(kind, is_member).unwrap_or_else(|| cx.code.filter("between", &board, is_member));
        let allowed = num_exception.unwrap_or(0.into());
        let needs_ring = between.condition.as_ref().is_some_and(|rule| rule.mentions("is Empty"));
        let enclosed = cx.code.bind("members", members, |members| {
            cx.code.bind("gaps", board.without(cx.pieces.filled(kind)).without(members), |gaps| {
                let within = allowed.greater(0).choose(members.union(gaps), members);
                cx.code.accumulate("enclosed", Sites::none(), |enclosed| {
                    cx.code.each("seed", steps.at(from).intersect(&within), |seed| {
                        let group = cx.code.bind("group", steps.flood(seed.single(), &within), |group| {
                            let is_shut = allowed.greater(0).choose(
                                group.intersect(gaps).count().at_most(&allowed),
                                // Written out, so that the search can stop at the first gap.
                                steps.around(steps.flood(seed.single(), &within)).intersect(gaps).any().negated(),
                            );
                            let is_ringed = if needs_ring {
                                is_ringed(
                                    cx,
                                    kind,
                                    &headings.compasses[0],
                                    from,
                                    group,
                                    steps.around(group).without(group),
                                )
                            } else {
                                true.into()
                            };
                            is_shut.and(is_ringed).then(enclosed.set(enclosed.get().union(group)))
                        });
                        // Most groups are seen to be alive at their first stone.
                        let breathes = allowed.at_most(0).and(steps.at(seed).intersect(gaps).any());
                        breathes.or(enclosed.get().contains(seed)).negated().then(group)
                    })
                })
            })
        });
        cx.pieces
            .what(kind, from)
            .differs(0)
            .then(cx.code.each("between", enclosed, |site| taken(cx, &between.apply, Register::Between, site)))
    });
    followed_by(moves, then)
}

/// When empty sites can be enclosed, the pieces round a group must form a chain.
///
/// Ludii walks from the first such piece that it meets, always to the first neighbour that is left, and never turns back.
/// So it misses some chains, and Mig Mang depends on which.
fn is_ringed(cx: &Lowering, kind: Option<SiteType>, compass: &Compass, from: &Int, group: &Sites, ring: Sites) -> Bool {
    let (steps, touching) =
        (cx.tables.ordered_steps(compass, kind), cx.tables.ordered_steps(&Compass::of([Direction::All]), kind));
    let first_in = |steps: &Table<Rays>, site: &Int, sites: &Sites| {
        cx.code.block(|found| {
            let search = rays::each_ray_of(cx, steps, site, |ray| {
                sites.contains(ray.site(1)).then(found.break_with(ray.site(1)))
            });
            search.giving(-1)
        })
    };
    let seed = first_in(&steps, from, group);
    cx.code.local("ring", ring, |ring| {
        let start = cx.code.local("met", Ints::empty().push(seed), |met| {
            cx.code.block(|found| {
                let search = cx.code.range("index", 0, group.count(), |index| {
                    rays::each_ray_of(cx, &steps, &met.get().item(index), |ray| {
                        cx.code.bind("site", ray.site(1), |site| {
                            let is_new = group.contains(site).and(met.get().find(site).less(0));
                            ring.get()
                                .contains(site)
                                .choose(found.break_with(site), is_new.then(met.set(met.get().push(site))))
                        })
                    })
                });
                search.giving(-1)
            })
        });
        cx.code.local("walker", start, |walker| {
            let walk = cx.code.repeat(|stuck| {
                let onward = first_in(&touching, &walker.get(), &ring.get());
                seq([walker.get().less(0).then(stuck.leave()), delete(ring, &walker.get()), walker.set(onward)])
            });
            walk.giving(ring.get().any().negated())
        })
    })
}
