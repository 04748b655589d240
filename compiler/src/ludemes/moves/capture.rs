//! Captures along straight lines. Each gives one move for each piece that it takes.

use ludc_ir::{Class, Intrinsic, Rays, Table, Type};

use super::FAR;
use super::prelude::*;

/// Whether a site holds a victim. Without a condition, Ludii asks whether the site's number is an enemy's.
pub(super) fn is_victim(cx: &mut Lowering, condition: &Option<Lazy<Bool>>, register: Register, site: &Expr) -> Bool {
    condition.as_ref().map_or(cx.is_enemy(site), |condition| cx.given(&[(register, site)], condition))
}

/// Whether a site closes a trap, with the like default.
fn is_ally(cx: &mut Lowering, to: &ToClause, site: &Expr) -> Bool {
    to.condition.as_ref().map_or(cx.is_friend(site), |condition| cx.given(&[(Register::To, site)], condition))
}

pub(super) fn taken(cx: &mut Lowering, apply: &Apply, register: Register, site: &Expr) -> Moves {
    cx.with(&[(register, site)], |cx| cx.apply_or_remove(apply, None, site))
}

/// Takes each line of pieces that lies between a site and another piece.
///
/// ```lud
/// (move Add (to (sites Empty)) (then
///     (custodial (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Friend (who at:(to)))))))
/// ```
#[ludeme("custodial")]
fn custodial(
    cx: &mut Lowering,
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
    let is_trapped = |cx: &mut Lowering, site: &Expr| is_victim(cx, &between.condition, Register::Between, site);
    let take = |cx: &mut Lowering, end: &Expr, site: &Expr| {
        cx.with(&[(Register::To, end)], |cx| taken(cx, &between.apply, Register::Between, site))
    };
    let moves = cx.starting_at_last(&from, |cx, kind, from| {
        let headings = cx.headings(&direction.map(Dirs::from).unwrap_or_default(), kind, from);
        let Range { min, max } = cx.range_or(&between, 0, FAR);
        if max.as_int() == Some(1) {
            return min.less(2).then(cx.each_pair(&headings, kind, from, |cx, site, end| {
                let is_closed = cx.with(&[(Register::Between, site)], |cx| is_ally(cx, &to, end));
                is_trapped(cx, site).and(is_closed).then(take(cx, end, site))
            }));
        }
        let end = cx.fresh("to", Type::Int, Class::Bound);
        let (closes, rays) = (is_ally(cx, &to, &end.get()), cx.rays(&headings.compasses[0], kind, usize::MAX));
        let longest = rays.0.iter().flatten().map(Vec::len).max().unwrap_or(0) as i64;
        let is_unlimited = max.as_int().is_some_and(|max| max >= longest) && min.as_int().is_some_and(|min| min <= 1);
        let edge_closes = cx.tests_as_sets(&closes).substitute(end, &(-1).into()).as_bool() != Some(false);
        let minds_end = to.condition.as_ref().is_some_and(|rule| rule.mentions("between"));
        let site = cx.fresh("between", Type::Int, Class::Bound);
        let each = take(cx, &end.get(), &site.get());
        if is_unlimited
            && !edge_closes
            && !minds_end
            && !each.uses(end)
            && let Some((trapped, ends)) = cx.passing(kind, is_trapped).zip(cx.as_set(end, &closes, kind))
        {
            return site.for_each(Expr::intrinsic(Intrinsic::Flank(rays), [from.clone(), trapped, ends]), each);
        }
        cx.each_ray(&headings, kind, from, |cx, ray| {
            let run = cx.run_along(ray, &max, is_trapped);
            cx.bind("run", run, |cx, run| {
                let all = cx.range("steps", 1, run.plus(1), |_, steps| site.bind(ray.site(steps), each));
                let closed = cx.bind("between", ray.site(run.plus(1).min(&max).min(ray.length())), |cx, last| {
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
    cx: &mut Lowering,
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
    let (to, Range { min, max }) = (to.unwrap_or_default(), cx.range_or(&between.unwrap_or_default(), 1, 1));
    let is_target = |cx: &mut Lowering, site: &Expr| is_victim(cx, &to.condition, Register::To, site);
    let moves = cx.starting_at_last(&from, |cx, kind, from| {
        let (direction, kind) = (direction.unwrap_or(Direction::Adjacent), cx.kind(kind));
        let [ahead, behind] = cx.cached(("halves", direction, kind), |cx| {
            let (sites, half) = (cx.equipment.board.sites(kind), |radial: &Vec<usize>| {
                radial[1..].iter().map(|&site| site as u16).collect()
            });
            let lines = |site| {
                sites
                    .lines(site, direction)
                    .iter()
                    .filter_map(|line| Some((half(&line.radial), half(line.opposite.as_ref()?))))
            };
            let ahead = (0..sites.len()).map(|site| lines(site).map(|line| line.0).collect()).collect();
            [
                Table::new("ahead", Rays(ahead)),
                Table::new("behind", Rays((0..sites.len()).flat_map(lines).map(|line| vec![line.1]).collect())),
            ]
        });
        cx.each_ray_of(&ahead, from, |cx, ahead| {
            cx.each_ray_of(&behind, &ahead.index, |cx, behind| {
                let runs = [behind, ahead].map(|ray| cx.run_along(ray, &max, is_target));
                cx.bind_all("run", runs, |cx, runs| {
                    let sides = [behind, ahead].into_iter().zip(runs).map(|(ray, run)| {
                        cx.along(ray, run, |cx, _, site, _| taken(cx, &to.apply, Register::To, site))
                    });
                    runs[0].at_least(&min).and(runs[1].at_least(&min)).then(Expr::seq(sides))
                })
            })
        })
    });
    followed_by(moves, then)
}

/// Takes each neighbour of a site that is hemmed in on all its other sides.
#[ludeme("surround")]
fn surround(
    cx: &mut Lowering,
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
    cx.drop_then(&then);
    let (between, to) = (between.unwrap_or_default(), to.unwrap_or_default());
    let needed = with.and_then(|with| Some(cx.piece_number(with.pieces.first()?))).unwrap_or((-1).into());
    cx.starting_at(&from, cx.get(Register::From), |cx, clause, from| {
        let around = cx.neighbours(&Compass::of([relation.unwrap_or(Relation::Adjacent).into()]), clause.kind);
        cx.each("between", around.at(from), |cx, site| {
            let open = cx.with(&[(Register::Between, site)], |cx| {
                cx.filter("to", around.at(site).without(from.single()), |cx, side| is_ally(cx, &to, side).negated())
            });
            let has_needed =
                needed.less(0).or(cx.sites_of_on_top(clause.kind, &needed).intersect(around.at(site)).any());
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
    cx: &mut Lowering,
    /// Where the last move ended, if left out.
    from: Option<FromClause>,
    /// That of the last move, if left out.
    directions: Option<Dirs>,
    /// The pieces that are taken, and what happens to each.
    to: Option<ToClause>,
    then: Option<Lazy<Then>>,
) -> Moves {
    cx.drop_then(&then);
    let (to, state) = (to.unwrap_or_default(), cx.state);
    cx.starting_at_last(&from, |cx, kind, from| {
        let onward = Dirs::Towards { kind: cx.kind(kind), from: state.last_from.get(), to: state.last_to.get() };
        let headings = cx.headings(&directions.unwrap_or(onward), kind, from);
        cx.each_ray(&headings, kind, from, |cx, ray| {
            cx.along(ray, &FAR.into(), |cx, _, site, stop| {
                let nowhere = Expr::from(-1);
                let moves = cx.with(&[(Register::From, &nowhere), (Register::To, site)], |cx| {
                    cx.apply_or_remove(&to.apply, kind, &nowhere)
                });
                is_victim(cx, &to.condition, Register::To, site).choose(moves, stop.leave())
            })
        })
    })
}

impl Lowering {
    /// How many sites at the start of a ray pass a test, up to `most`.
    fn run_along(&mut self, ray: &crate::lower::Ray, most: &Expr, test: impl FnOnce(&mut Self, &Expr) -> Bool) -> Int {
        self.accumulate("run", 0, |cx, run| {
            cx.along(ray, most, |cx, steps, site, stop| test(cx, site).choose(run.set(steps), stop.leave()))
        })
    }
}
