//! The capture of whole groups, as in Go.

use super::capture::{is_victim, taken};
use super::prelude::*;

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
                                steps.around(group).intersect(gaps).any().negated(),
                            );
                            let is_ringed = if needs_ring {
                                is_one_ring(cx, kind, &steps.around(group).without(group))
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

/// When empty sites can be enclosed, the pieces round them must all touch one another.
fn is_one_ring(cx: &mut Lowering, kind: Option<SiteType>, ring: &Sites) -> Bool {
    let touching = cx.neighbours(&Compass::of([Direction::All]), kind);
    cx.bind("ring", ring, |_, ring| {
        ring.any().and(ring.without(touching.flood(ring.nth(0).single(), ring)).any().negated())
    })
}
