//! The capture of whole groups, as in Go.

use ludc_ir::{Rays, Table};

use super::capture::{is_victim, taken};
use super::prelude::*;
use crate::lower::build::delete;

/// Takes each group beside a site that has no empty site next to it.
///
/// ```lud
/// (move Add (to (sites Empty)) (then
///     (enclose Orthogonal (between if:(is Enemy (who at:(between))) (apply (remove (between)))))))
/// ```
#[ludeme("enclose")]
fn enclose(
    cx: &mut Lowering,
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
    let moves = cx.starting_at_last(&from, |cx, _, from| {
        let headings = cx.headings(&directions.unwrap_or_default(), kind, from);
        if headings.fixed().is_none() {
            cx.refuse("directions that change during play");
        }
        let (steps, board) = (cx.neighbours(&headings.compasses[0], kind), Expr::from(cx.board(kind)));
        let is_member = |cx: &mut Lowering, site: &Expr| is_victim(cx, &between.condition, Register::Between, site);
        let members = cx.passing(kind, is_member).unwrap_or_else(|| cx.filter("between", &board, is_member));
        let allowed = num_exception.unwrap_or(0.into());
        let needs_ring = between.condition.as_ref().is_some_and(|rule| rule.mentions("is Empty"));
        let enclosed = cx.bind("members", members, |cx, members| {
            cx.bind("gaps", board.without(cx.filled(kind)).without(members), |cx, gaps| {
                let within = allowed.greater(0).choose(members.union(gaps), members);
                cx.accumulate("enclosed", Expr::no_sites(), |cx, enclosed| {
                    cx.each("seed", steps.at(from).intersect(&within), |cx, seed| {
                        let group = cx.bind("group", steps.flood(seed.single(), &within), |cx, group| {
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
        cx.what(kind, from)
            .differs(0)
            .then(cx.each("between", enclosed, |cx, site| taken(cx, &between.apply, Register::Between, site)))
    });
    followed_by(moves, then)
}

/// For each site, those one step away in Ludii's order, each as a ray of its own.
fn ordered_steps(cx: &mut Lowering, compass: &Compass, kind: Option<SiteType>) -> Table<Rays> {
    cx.cached(("ordered steps", compass.clone(), cx.kind(kind)), |cx| {
        let sites = cx.equipment.board.sites(cx.kind(kind));
        let fan = |site| {
            compass.at(site).iter().flat_map(|&heading| sites.steps(site, heading)).map(|&to| vec![to as u16]).collect()
        };
        Table::new(compass.name(), Rays((0..sites.len()).map(fan).collect()))
    })
}

/// When empty sites can be enclosed, the pieces round a group must form a chain.
///
/// Ludii walks from the first such piece that it meets, always to the first neighbour that is left, and never turns back.
/// So it misses some chains, and Mig Mang depends on which.
fn is_ringed(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    compass: &Compass,
    from: &Expr,
    group: &Sites,
    ring: Sites,
) -> Bool {
    let (steps, touching) = (ordered_steps(cx, compass, kind), ordered_steps(cx, &Compass::of([Direction::All]), kind));
    let first_in = |cx: &mut Lowering, steps: &Table<Rays>, site: &Expr, sites: &Sites| {
        cx.block(|cx, found| {
            let search =
                cx.each_ray_of(steps, site, |_, ray| sites.contains(ray.site(1)).then(found.break_with(ray.site(1))));
            Expr::seq([search, (-1).into()])
        })
    };
    let seed = first_in(cx, &steps, from, group);
    cx.local("ring", ring, |cx, ring| {
        let start = cx.local("met", Expr::ints([]).push(seed), |cx, met| {
            cx.block(|cx, found| {
                let search = cx.range("index", 0, group.count(), |cx, index| {
                    cx.each_ray_of(&steps, &met.get().item(index), |cx, ray| {
                        cx.bind("site", ray.site(1), |_, site| {
                            let is_new = group.contains(site).and(met.get().find(site).less(0));
                            ring.get()
                                .contains(site)
                                .choose(found.break_with(site), is_new.then(met.set(met.get().push(site))))
                        })
                    })
                });
                Expr::seq([search, (-1).into()])
            })
        });
        cx.local("walker", start, |cx, walker| {
            let walk = cx.repeat(|cx, stuck| {
                let onward = first_in(cx, &touching, &walker.get(), &ring.get());
                Expr::seq([walker.get().less(0).then(stuck.leave()), delete(ring, &walker.get()), walker.set(onward)])
            });
            Expr::seq([walk, ring.get().any().negated()])
        })
    })
}
