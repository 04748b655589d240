//! Distances, in steps between neighbours or in the steps that a piece may take.

use ludc_ir::Table;

use crate::code::Range;
use crate::lower::{Stance, directions};
use crate::ludemes::clauses::{FromClause, Then, ToClause};
use crate::ludemes::locus::Locus;
use crate::ludemes::prelude::*;
use crate::ludemes::range::INFINITY;
use crate::position::Mark;

/// A `(step …)` that measures distances and is never played.
struct Stride {
    directions: Dirs,
    condition: Option<Lazy<Bool>>,
}

kind!(Stride, "a `(step …)`");

/// The steps that a distance is measured in. Only their directions and the condition on `(to)` matter.
#[ludeme("step")]
fn stride(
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
        cx: &Lowering,
        kind: Option<SiteType>,
        origin: &Int,
        new_rotation: &Option<Lazy<Int>>,
        body: impl FnOnce(&Int, &Sites, Exit<Statement>) -> Statement,
    ) -> Statement {
        let rotation = cx.pieces.mark(Mark::Rotation, kind, origin);
        let most = 2 * cx.equipment.whole_board(kind).len() + 2;
        let walk = |rotation: Int, turn: &dyn Fn(&Lowering, &Int) -> Statement| {
            let stance = Stance { facing: None, piece_at: Some(origin.clone()), rotation: Some(rotation) };
            cx.code.local("ring", origin.single(), |ring| {
                cx.code.local("seen", origin.single(), |seen| {
                    cx.code.block(|done| {
                        cx.code.range("steps", 1, most, |steps| {
                            let turn = turn(cx, steps);
                            let onward = self.onward(cx, kind, &ring.get(), &stance, turn).without(seen);
                            let advance = cx.code.bind("onward", onward, |onward| {
                                seq([
                                    seen.set(seen.get().union(steps.equals(1).choose(onward, ring))),
                                    ring.set(onward),
                                ])
                            });
                            seq([
                                advance,
                                ring.get().any().negated().then(done.leave()),
                                body(steps, &ring.get(), done),
                            ])
                        })
                    })
                })
            })
        };
        match new_rotation {
            None => walk(rotation, &|_, _| Statement::nothing()),
            // Ludii turns the piece once for each site that it steps from, after the first.
            Some(new) => cx.code.local("rotation", rotation, |rotation| {
                walk(rotation.get(), &|cx, steps| {
                    steps.greater(1).then(
                        cx.code.bind("old", rotation, |old| rotation.set(cx.given(&[(Register::Value, old)], new))),
                    )
                })
            }),
        }
    }

    /// The sites a step from any of these. `turn` runs before each.
    fn onward(&self, cx: &Lowering, kind: Option<SiteType>, sites: &Sites, stance: &Stance, turn: Statement) -> Sites {
        let from = cx.code.unknown("from");
        let (to, passes) = cx
            .code
            .with_unknown("to", |to| cx.holds(&[(Register::From, &from.get()), (Register::To, to)], &self.condition));
        let headings = directions::headings_in_stance(cx, &self.directions, kind, &from.get(), stance);
        let stepped = |sites: &Sites| {
            to.filter(headings.by_compass(|compass| cx.tables.neighbours(compass, kind).around(sites)), &passes)
        };
        let (all_at_once, of_one) = (stepped(sites), stepped(&from.get().single()));
        if turn.is_empty() && !all_at_once.uses(from) {
            return all_at_once;
        }
        cx.code.accumulate("onward", Sites::none(), |all| {
            from.for_each(sites, seq([turn, all.set(all.get().union(of_one))]))
        })
    }
}

/// On a larger board, a table for every pair of sites would be too large, so distances are found in play.
const MOST_SITES_TABULATED: usize = 2_048;

/// Runs `body` on the sites at each distance from a site, from zero up. It is given the distance, the sites, and a
/// label to leave by.
fn each_plain_ring(
    cx: &Lowering,
    kind: Option<SiteType>,
    from: &Int,
    body: impl FnOnce(&Int, &Sites, Exit<Statement>) -> Statement,
) -> Statement {
    let board = cx.equipment.whole_board(kind);
    let neighbours = cx.tables.measured_steps(kind);
    cx.code.local("ring", from.single().intersect(board.clone()), |ring| {
        cx.code.local("reached", ring, |reached| {
            cx.code.block(|done| {
                cx.code.range("steps", 0, board.len(), |steps| {
                    seq([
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

fn distance(cx: &Lowering, kind: Option<SiteType>, from: &Int, to: &Int) -> Int {
    let count = cx.equipment.whole_board(kind).len();
    let row = |from| cx.tables.distances_from(kind, from).iter().map(|&steps| steps as i32).collect::<Vec<_>>();
    if let Some(from) = from.as_int() {
        let row = if (0..count as i64).contains(&from) { row(from as usize) } else { Vec::new() };
        return Table::of_ints("distance", row, 0).at(to);
    }
    if count > MOST_SITES_TABULATED {
        return cx.code.bind("to", to, |to| {
            cx.code.block(|arrived| {
                let search =
                    each_plain_ring(cx, kind, from, |steps, ring, _| ring.contains(to).then(arrived.break_with(steps)));
                search.giving(0)
            })
        });
    }
    let table = cx.tables.distance_table(kind);
    cx.code.bind("to", to, |to| to.at_least(0).and(to.less(count)).choose(table.at(from.times(count).plus(to)), 0))
}

/// The fewest steps from a site to another, or to the nearest of a region.
///
/// ```lud
/// (= (count Steps (from) (to)) 2)
/// ```
#[ludeme("count Steps", uses(measures_distance(call)))]
fn count_steps(
    cx: &Lowering,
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
    cx.code.bind("from", from, |from| {
        if let (None, Some(to)) = (&step, &to.0.as_single()) {
            return distance(cx, kind, from, to);
        }
        cx.code.bind("goal", to.0, |goal| {
            let fewest = match step {
                None => cx.code.accumulate("fewest", INFINITY, |fewest| {
                    cx.code.each("to", goal, |to| fewest.set(fewest.get().min(distance(cx, kind, from, to))))
                }),
                Some(step) => cx.code.block(|arrived| {
                    let search = step.each_ring(cx, kind, from, &new_rotation, |steps, ring, _| {
                        ring.intersect(goal).any().then(arrived.break_with(steps))
                    });
                    seq([goal.contains(from).then(arrived.break_with(0)), search]).giving(INFINITY)
                }),
            };
            from.at_least(0).and(goal.any()).choose(fewest, 0)
        })
    })
}

/// [`band`] for a site and a range that are known only in play, on a board that is too large for a table of them all.
fn band_in_play(cx: &Lowering, kind: Option<SiteType>, from: &Int, min: &Int, max: &Int) -> Sites {
    let reach = cx.tables.greatest_distances(kind);
    cx.code.accumulate("found", Sites::none(), |found| {
        each_plain_ring(cx, kind, from, |steps, ring, done| {
            seq([
                steps.greater(max.min(reach.at(from))).then(done.leave()),
                steps.at_least(min).then(found.set(found.get().union(ring))),
            ])
        })
    })
}

/// The sites whose distance from a site is in a range. The other arguments are those of `(count Steps …)`.
///
/// ```lud
/// (sites Distance from:(last To) (exact 2))
/// ```
#[ludeme("sites Distance", uses(measures_distance(call)))]
fn at_distance(
    cx: &Lowering,
    kind: Option<SiteType>,
    _relation: Option<Relation>,
    step: Option<Stride>,
    #[named] new_rotation: Option<Lazy<Int>>,
    #[named] from: Int,
    /// Ludii finds nothing if it starts below zero, as `(max …)` does.
    range: Range,
) -> Sites {
    let board = cx.equipment.whole_board(kind);
    cx.code.bind_all("distance", [from, range.min, range.max], |[from, min, max]| {
        let sites = match (step, from.as_int().filter(|&from| board.contains(from)), min.as_int().zip(max.as_int())) {
            (Some(step), ..) => cx.code.accumulate("found", Sites::none(), |found| {
                step.each_ring(cx, kind, from, &new_rotation, |steps, ring, done| {
                    seq([
                        steps.at_least(min).then(found.set(found.get().union(ring))),
                        steps.at_least(max).then(done.leave()),
                    ])
                })
            }),
            (None, Some(from), Some((min, max))) => cx.tables.band(kind, from as usize, min, max).into(),
            (None, _, Some((min, max))) => cx.tables.bands(kind, min, max).at(from),
            (None, ..) if board.len() > MOST_SITES_TABULATED / 2 => band_in_play(cx, kind, from, min, max),
            (None, ..) => {
                let (balls, radii) = cx.tables.balls(kind);
                let ball = |radius: Int| balls.at(radius.max(-1).min(radii - 1).times(board.len()).plus(from));
                ball(max.clone()).without(ball(min.minus(1)))
            }
        };
        Sites::from(board.clone()).contains(from).and(min.at_least(0)).choose(sites, Sites::none())
    })
}
