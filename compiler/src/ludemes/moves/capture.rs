//! Captures along straight lines. Each gives one move for each piece that it takes.

use super::FAR;
use super::prelude::*;
use crate::lower::{Ray, directions, rays};

/// Whether a site holds a victim. Without a condition, Ludii asks whether the site's number is an enemy's.
pub(super) fn is_victim(cx: &Lowering, condition: &Option<Lazy<Bool>>, register: Register, site: &Int) -> Bool {
    condition.as_ref().map_or(cx.scope.is_enemy(site), |condition| cx.given(&[(register, site)], condition))
}

/// Whether a site closes a trap, with the like default.
fn is_ally(cx: &Lowering, to: &ToClause, site: &Int) -> Bool {
    to.condition.as_ref().map_or(cx.scope.is_friend(site), |condition| cx.given(&[(Register::To, site)], condition))
}

pub(super) fn taken(cx: &Lowering, apply: &Apply, register: Register, site: &Int) -> Moves {
    cx.with(&[(register, site)], |cx| apply_or_remove(cx, apply, None, site))
}

/// Takes each line of pieces that lies between a site and another piece.
///
/// ```lud
/// (move Add (to (sites Empty)) (then
///     (custodial (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Friend (who at:(to)))))))
/// ```
#[ludeme("custodial")]
fn custodial(
    cx: &Lowering,
    /// Where the last move ended, if left out.
    from: Option<FromClause>,
    /// `Adjacent` if left out.
    direction: Option<Direction>,
    /// The pieces that are trapped, and what happens to each.
    between: Option<BetweenClause>,
    /// The piece at the far end.
    to: Option<ToClause>,
    then: Option<Then>,
) -> Moves {
    let (between, to) = (between.unwrap_or_default(), to.unwrap_or_default());
    let is_trapped = |site: &Int| is_victim(cx, &between.condition, Register::Between, site);
    let take = |end: &Int, site: &Int| {
        cx.with(&[(Register::To, end)], |cx| taken(cx, &between.apply, Register::Between, site))
    };
    let moves = starting_at_last(cx, &from, |kind, from| {
        let headings = directions::headings(cx, &direction.map(Dirs::from).unwrap_or_default(), kind, from);
        let Range { min, max } = range_or(cx, &between, 0, FAR);
        if max.as_int() == Some(1) {
            return min.less(2).then(each_pair(cx, &headings, kind, from, |site, end| {
                let is_closed = cx.with(&[(Register::Between, site)], |cx| is_ally(cx, &to, end));
                is_trapped(site).and(is_closed).then(take(end, site))
            }));
        }
        let end = cx.code.unknown("to");
        let (closes, rays) = (is_ally(cx, &to, &end.get()), cx.tables.rays(&headings.compasses[0], kind, usize::MAX));
        let longest = rays.0.iter().flatten().map(Vec::len).max().unwrap_or(0) as i64;
        let is_unlimited = max.as_int().is_some_and(|max| max >= longest) && min.as_int().is_some_and(|min| min <= 1);
        let edge_closes =
            cx.pieces.tests_as_sets(&closes).ir().substitute(end.0, &(-1).into()).as_bool() != Some(false);
        let minds_end = to.condition.as_ref().is_some_and(|rule| rule.mentions("between"));
        let site = cx.code.unknown("between");
        let each = take(&end.get(), &site.get());
        if is_unlimited
            && !edge_closes
            && !minds_end
            && !each.uses(end)
            && let Some((trapped, ends)) = cx.pieces.passing(kind, is_trapped).zip(cx.pieces.as_set(end, &closes, kind))
        {
            return site.for_each(rays.flank(from, &trapped, &ends), each);
        }
        rays::each_ray(cx, &headings, kind, from, |ray| {
            let run = run_along(cx, ray, &max, is_trapped);
            cx.code.bind("run", run, |run| {
                let all = cx.code.range("steps", 1, run.plus(1), |steps| site.bind(ray.site(steps), each));
                let closed = cx.code.bind("between", ray.site(run.plus(1).min(&max).min(ray.length())), |last| {
                    cx.with(&[(Register::Between, last)], |cx| is_ally(cx, &to, &end.get()))
                });
                // A single piece is not trapped against the edge when no longer line could be.
                let is_shut = max.greater(1).or(end.get().at_least(0));
                run.at_least(min.max(1)).then(end.bind(ray.site(run.plus(1)), is_shut.and(closed).then(all)))
            })
        })
    });
    followed_by(moves, then)
}

/// Takes the pieces on both sides of a site.
#[ludeme("intervene")]
fn intervene(
    cx: &Lowering,
    /// Where the last move ended, if left out.
    from: Option<FromClause>,
    /// `Adjacent` if left out.
    direction: Option<Direction>,
    /// How many pieces each side must and may have: one, if left out.
    between: Option<BetweenClause>,
    /// The pieces that are taken, and what happens to each.
    to: Option<ToClause>,
    then: Option<Then>,
) -> Moves {
    let (to, Range { min, max }) = (to.unwrap_or_default(), range_or(cx, &between.unwrap_or_default(), 1, 1));
    let is_target = |site: &Int| is_victim(cx, &to.condition, Register::To, site);
    let moves = starting_at_last(cx, &from, |kind, from| {
        let (direction, kind) = (direction.unwrap_or(Direction::Adjacent), cx.equipment.kind(kind));
        let [ahead, behind] = cx.tables.line_halves(kind, direction);
        rays::each_ray_of(cx, &ahead, from, |ahead| {
            rays::each_ray_of(cx, &behind, &ahead.index, |behind| {
                let runs = [behind, ahead].map(|ray| run_along(cx, ray, &max, is_target));
                cx.code.bind_all("run", runs, |runs| {
                    let sides = [behind, ahead].into_iter().zip(runs).map(|(ray, run)| {
                        rays::along(cx, ray, run, |_, site, _| taken(cx, &to.apply, Register::To, site))
                    });
                    runs[0].at_least(&min).and(runs[1].at_least(&min)).then(seq(sides))
                })
            })
        })
    });
    followed_by(moves, then)
}

/// Takes each neighbour of a site that is hemmed in on all its other sides.
#[ludeme("surround")]
fn surround(
    cx: &Lowering,
    from: Option<FromClause>,
    /// `Adjacent` if left out.
    relation: Option<Relation>,
    /// The piece that is hemmed in, and what happens to it.
    between: Option<BetweenClause>,
    /// The pieces round it.
    to: Option<ToClause>,
    /// How many sides may stay open.
    #[named]
    except: Option<Int>,
    /// A piece that must be among those round it.
    #[named]
    with: Option<PieceClause>,
    then: Option<Lazy<Then>>,
) -> Moves {
    drop_then(cx, &then);
    let (between, to) = (between.unwrap_or_default(), to.unwrap_or_default());
    let needed = with.and_then(|with| Some(piece_number(cx, with.pieces.first()?))).unwrap_or((-1).into());
    starting_at(cx, &from, cx.scope.get(Register::From), |clause, from| {
        let around = cx.tables.neighbours(&Compass::of([relation.unwrap_or(Relation::Adjacent).into()]), clause.kind);
        cx.code.each("between", around.at(from), |site| {
            let open = cx.with(&[(Register::Between, site)], |cx| {
                cx.code.filter("to", around.at(site).without(from.single()), |side| is_ally(cx, &to, side).negated())
            });
            let has_needed =
                needed.less(0).or(cx.pieces.sites_of_on_top(clause.kind, &needed).intersect(around.at(site)).any());
            let is_taken = is_victim(cx, &between.condition, Register::Between, site)
                .and(open.count().at_most(except.unwrap_or(0.into())))
                .and(has_needed);
            is_taken.then(taken(cx, &between.apply, Register::Between, site))
        })
    })
}

/// Takes the unbroken line of pieces in front of a site.
#[ludeme("directional")]
fn directional(
    cx: &Lowering,
    /// Where the last move ended, if left out.
    from: Option<FromClause>,
    /// That of the last move, if left out.
    directions: Option<Dirs>,
    /// The pieces that are taken, and what happens to each.
    to: Option<ToClause>,
    then: Option<Lazy<Then>>,
) -> Moves {
    drop_then(cx, &then);
    let (to, state) = (to.unwrap_or_default(), cx.state);
    starting_at_last(cx, &from, |kind, from| {
        let onward =
            Dirs::Towards { kind: cx.equipment.kind(kind), from: state.last_from.get(), to: state.last_to.get() };
        let headings = directions::headings(cx, &directions.unwrap_or(onward), kind, from);
        rays::each_ray(cx, &headings, kind, from, |ray| {
            rays::along(cx, ray, &FAR.into(), |_, site, stop| {
                let nowhere = Int::from(-1);
                let moves = cx.with(&[(Register::From, &nowhere), (Register::To, site)], |cx| {
                    apply_or_remove(cx, &to.apply, kind, &nowhere)
                });
                is_victim(cx, &to.condition, Register::To, site).choose(moves, stop.leave())
            })
        })
    })
}

/// How many sites at the start of a ray pass a test, up to `most`.
fn run_along(cx: &Lowering, ray: &Ray, most: &Int, test: impl FnOnce(&Int) -> Bool) -> Int {
    cx.code.accumulate("run", 0, |run| {
        rays::along(cx, ray, most, |steps, site, stop| test(site).choose(run.set(steps), stop.leave()))
    })
}
