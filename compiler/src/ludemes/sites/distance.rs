//! Distances, in steps between neighbours or in the steps that a piece may take.

use std::sync::Arc;

use ludc_ir::{Op, SiteSet, Table, Var};

use super::Locus;
use crate::lower::Stance;
use crate::ludemes::clauses::{FromClause, Then, ToClause};
use crate::ludemes::prelude::*;
use crate::ludemes::range::{INFINITY, Range};

/// A `(step …)` that measures distances and is never played.
struct Stride {
    directions: Dirs,
    condition: Option<Lazy<Expr>>,
}

kind!(Stride, "a `(step …)`");

/// The steps that a distance is measured in. Only their directions and the condition on `(to)` matter.
#[ludeme("step")]
fn stride(
    _: &mut Lowering,
    _from: Option<FromClause>,
    directions: Option<Dirs>,
    to: ToClause,
    #[named] _stack: Option<bool>,
    _then: Option<Lazy<Then>>,
) -> Stride {
    Stride { directions: directions.unwrap_or_default(), condition: to.condition }
}

impl Stride {
    /// Runs `body` with 1, 2, 3… and the sites that the piece on `origin` reaches in that many steps, until it leaves or
    /// there are none. As in Ludii, a site can be given again one step later.
    fn each_ring(
        &self,
        cx: &mut Lowering,
        kind: Option<SiteType>,
        origin: &Expr,
        new_rotation: &Option<Lazy<Expr>>,
        body: impl FnOnce(&mut Lowering, &Expr, &Expr, Var) -> Expr,
    ) -> Expr {
        let rotation = cx.mark(crate::lower::Mark::Rotation, kind, origin);
        let most = 2 * cx.board(kind).len() + 2;
        let walk = |cx: &mut Lowering, rotation: Expr, turn: &dyn Fn(&mut Lowering, &Expr) -> Expr| {
            let stance = Stance { facing: None, piece_at: Some(origin.clone()), rotation: Some(rotation) };
            cx.local("ring", origin.single(), |cx, ring| {
                cx.local("seen", origin.single(), |cx, seen| {
                    cx.block(|cx, done| {
                        cx.range("steps", 1, most, |cx, steps| {
                            let turn = turn(cx, steps);
                            let onward = self.onward(cx, kind, &ring.get(), &stance, turn).without(seen);
                            let advance = cx.bind("onward", onward, |_, onward| {
                                Expr::seq([
                                    seen.set(seen.get().union(steps.equals(1).choose(onward, ring))),
                                    ring.set(onward),
                                ])
                            });
                            Expr::seq([
                                advance,
                                ring.get().any().negated().then(done.leave()),
                                body(cx, steps, &ring.get(), done),
                            ])
                        })
                    })
                })
            })
        };
        match new_rotation {
            None => walk(cx, rotation, &|_, _| Expr::unit()),
            // Ludii turns the piece once for each site that it steps from, after the first.
            Some(new) => cx.local("rotation", rotation, |cx, rotation| {
                walk(cx, rotation.get(), &|cx, steps| {
                    steps.greater(1).then(
                        cx.bind("old", rotation, |cx, old| rotation.set(cx.given(&[(Register::Value, old)], new))),
                    )
                })
            }),
        }
    }

    /// The sites a step from any of these. `turn` runs before each.
    fn onward(&self, cx: &mut Lowering, kind: Option<SiteType>, sites: &Expr, stance: &Stance, turn: Expr) -> Expr {
        let (from, _) = cx.with_unknown("from", |_, from| from.clone());
        let (to, passes) = cx.with_unknown("to", |cx, to| {
            cx.holds(&[(Register::From, &from.get()), (Register::To, to)], &self.condition)
        });
        let headings = cx.headings_in_stance(&self.directions, kind, &from.get(), stance);
        let mut stepped = |sites: &Expr| {
            to.filter(cx.by_compass(&headings, |cx, compass| cx.neighbours(compass, kind).around(sites)), &passes)
        };
        let (all_at_once, of_one) = (stepped(sites), stepped(&from.get().single()));
        if turn.is_unit() && !all_at_once.uses(from) {
            return all_at_once;
        }
        cx.accumulate("onward", Expr::no_sites(), |_, all| {
            from.for_each(sites, Expr::seq([turn, all.set(all.get().union(of_one))]))
        })
    }
}

/// The neighbours that a step may go to.
fn measure(cx: &Lowering) -> Relation {
    cx.features.distance.unwrap_or(Relation::Orthogonal)
}

/// The distance from a site to each other; zero to one that cannot be reached.
fn distances_from(cx: &mut Lowering, kind: Option<SiteType>, site: usize) -> Arc<[u32]> {
    let (kind, relation) = (cx.kind(kind), measure(cx));
    cx.cached(("distances", kind, site), |cx| {
        cx.count_work(cx.equipment.board.sites(kind).len() / 16);
        cx.equipment.board.sites(kind).distances(site, relation).into()
    })
}

/// On a larger board, a table for every pair of sites would be too large, so distances are found in play.
const MOST_SITES_TABULATED: usize = 2_048;

/// Runs `body` on the sites at each distance from a site, from zero up. It is given the distance, the sites, and a
/// label to leave by.
fn each_plain_ring(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    from: &Expr,
    body: impl FnOnce(&Expr, &Expr, Var) -> Expr,
) -> Expr {
    let (board, relation) = (cx.board(kind), measure(cx));
    let neighbours = cx.cached(("measured steps", cx.kind(kind)), |cx| {
        let sites = cx.equipment.board.sites(cx.kind(kind));
        Table::of_sets(
            "neighbours",
            board.iter().map(|site| sites.neighbours(site, relation).iter().copied().collect()),
        )
    });
    cx.local("ring", from.single().intersect(board.clone()), |cx, ring| {
        cx.local("reached", ring, |cx, reached| {
            cx.block(|cx, done| {
                cx.range("steps", 0, board.len(), |_, steps| {
                    Expr::seq([
                        ring.get().any().negated().then(done.leave()),
                        body(steps, &ring.get(), done),
                        ring.set(neighbours.around(ring).without(reached)),
                        reached.set(reached.get().union(ring)),
                    ])
                })
            })
        })
    })
}

fn distance(cx: &mut Lowering, kind: Option<SiteType>, from: &Expr, to: &Expr) -> Expr {
    let count = cx.board(kind).len();
    let row =
        |cx: &mut Lowering, from| distances_from(cx, kind, from).iter().map(|&steps| steps as i32).collect::<Vec<_>>();
    if let Some(from) = from.as_int() {
        let row = if (0..count as i64).contains(&from) { row(cx, from as usize) } else { Vec::new() };
        return Table::of_ints("distance", row, 0).at(to);
    }
    if count > MOST_SITES_TABULATED {
        return cx.bind("to", to, |cx, to| {
            cx.block(|cx, arrived| {
                let search =
                    each_plain_ring(cx, kind, from, |steps, ring, _| ring.contains(to).then(arrived.break_with(steps)));
                Expr::seq([search, 0.into()])
            })
        });
    }
    let table = cx.cached(("distance table", cx.kind(kind)), |cx| {
        Table::of_ints("distance", (0..count).flat_map(|from| row(cx, from)), 0)
    });
    cx.bind("to", to, |_, to| to.at_least(0).and(to.less(count)).choose(table.at(from.times(count).plus(to)), 0))
}

/// The fewest steps from a site to another, or to the nearest of a region.
///
/// ```lud
/// (= (count Steps (from) (to)) 2)
/// ```
#[ludeme("count Steps", uses(measures_distance(call)))]
fn count_steps(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    /// Which neighbours a step may go to; `Adjacent` if left out. A site out of reach is then at no distance.
    _relation: Option<Relation>,
    /// The steps that may be taken instead. A site out of reach is then at `Infinity`.
    step: Option<Stride>,
    /// The rotation for each further step, given the old one as `(value)`.
    #[named]
    new_rotation: Option<Lazy<Int>>,
    from: Int,
    to: Locus,
) -> Int {
    cx.bind("from", from, |cx, from| {
        if let (None, (Op::Single, [to])) = (&step, to.0.parts()) {
            return distance(cx, kind, from, to);
        }
        cx.bind("goal", to.0, |cx, goal| {
            let fewest = match step {
                None => cx.accumulate("fewest", INFINITY, |cx, fewest| {
                    cx.each("to", goal, |cx, to| fewest.set(fewest.get().min(distance(cx, kind, from, to))))
                }),
                Some(step) => cx.block(|cx, arrived| {
                    let search = step.each_ring(cx, kind, from, &new_rotation, |_, steps, ring, _| {
                        ring.intersect(goal).any().then(arrived.break_with(steps))
                    });
                    Expr::seq([goal.contains(from).then(arrived.break_with(0)), search, INFINITY.into()])
                }),
            };
            from.at_least(0).and(goal.any()).choose(fewest, 0)
        })
    })
}

/// Ludii finds the greatest distance by counting up in one pass over the sites, and may stop short of it.
fn farthest(distances: &[u32]) -> u32 {
    distances.iter().fold(0, |farthest, &steps| farthest + u32::from(farthest < steps))
}

/// [`band`] for a site and a range that are known only in play, on a board that is too large for a table of them all.
fn band_in_play(cx: &mut Lowering, kind: Option<SiteType>, from: &Expr, min: &Expr, max: &Expr) -> Expr {
    let reach = cx.cached(("farthest", cx.kind(kind)), |cx| {
        let board = cx.board(kind);
        Table::of_ints("farthest", board.iter().map(|from| farthest(&distances_from(cx, kind, from)) as i32), 0)
    });
    cx.accumulate("found", Expr::no_sites(), |cx, found| {
        each_plain_ring(cx, kind, from, |steps, ring, done| {
            Expr::seq([
                steps.greater(max.min(reach.at(from))).then(done.leave()),
                steps.at_least(min).then(found.set(found.get().union(ring))),
            ])
        })
    })
}

/// The sites whose distance from `from` is in a range.
fn band(cx: &mut Lowering, kind: Option<SiteType>, from: usize, min: i64, max: i64) -> SiteSet {
    let distances = distances_from(cx, kind, from);
    let farthest = farthest(&distances);
    let is_within = |&site: &usize| {
        (distances[site] > 0 || site == from) && (min..=max.min(farthest.into())).contains(&distances[site].into())
    };
    (0..distances.len()).filter(is_within).collect()
}

/// The sites whose distance from a site is in a range. The other arguments are those of `(count Steps …)`.
///
/// ```lud
/// (sites Distance from:(last To) (exact 2))
/// ```
#[ludeme("sites Distance", uses(measures_distance(call)))]
fn at_distance(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    _relation: Option<Relation>,
    step: Option<Stride>,
    #[named] new_rotation: Option<Lazy<Int>>,
    #[named] from: Int,
    /// Ludii finds nothing if it starts below zero, as `(max …)` does.
    range: Range,
) -> Sites {
    let board = cx.board(kind);
    cx.bind_all("distance", [from, range.min, range.max], |cx, [from, min, max]| {
        let sites = match (step, from.as_int().filter(|&from| board.contains(from)), min.as_int().zip(max.as_int())) {
            (Some(step), ..) => cx.accumulate("found", Expr::no_sites(), |cx, found| {
                step.each_ring(cx, kind, from, &new_rotation, |_, steps, ring, done| {
                    Expr::seq([
                        steps.at_least(min).then(found.set(found.get().union(ring))),
                        steps.at_least(max).then(done.leave()),
                    ])
                })
            }),
            (None, Some(from), Some((min, max))) => band(cx, kind, from as usize, min, max).into(),
            (None, _, Some((min, max))) => {
                let bands =
                    |cx: &mut Lowering| Table::of_sets("band", board.iter().map(|from| band(cx, kind, from, min, max)));
                cx.cached(("band", cx.kind(kind), min, max), bands).at(from)
            }
            (None, ..) if board.len() > MOST_SITES_TABULATED / 2 => band_in_play(cx, kind, from, min, max),
            (None, ..) => {
                let (balls, radii) = cx.cached(("balls", cx.kind(kind)), |cx| {
                    let radii = board
                        .iter()
                        .filter_map(|from| distances_from(cx, kind, from).iter().max().copied())
                        .max()
                        .unwrap_or(0) as usize
                        + 1;
                    cx.count_work(radii * board.len() * board.len() / 64);
                    let pairs = (0..radii).flat_map(|radius| board.iter().map(move |from| (radius, from)));
                    (
                        Table::of_sets("within", pairs.map(|(radius, from)| band(cx, kind, from, 0, radius as i64))),
                        radii,
                    )
                });
                let ball = |radius: Expr| balls.at(radius.max(-1).min(radii - 1).times(board.len()).plus(from));
                ball(max.clone()).without(ball(min.minus(1)))
            }
        };
        Expr::from(board.clone()).contains(from).and(min.at_least(0)).choose(sites, Expr::no_sites())
    })
}
