//! The sites along straight lines.

use crate::code::insert;
use crate::lower::{Headings, directions, rays};
use crate::ludemes::locus::Locus;
use crate::ludemes::prelude::*;

choice! {
    /// What a line of sight gives.
    pub enum Sighted: "`Piece`, `Empty` or `Farthest`" { Piece, Empty, Farthest }
}

/// Along each ray, the open sites up to the first that is not open, and that one too.
fn slide(
    cx: &Lowering,
    headings: &Headings,
    kind: Option<SiteType>,
    site: &Int,
    open: &Sites,
    longest: usize,
) -> Sites {
    headings.by_compass(|compass| cx.tables.rays(compass, kind, longest).slide(site, open))
}

/// What can be seen from a site along straight lines: the first `Piece` of each, the `Empty` sites before it, or the
/// `Farthest` of those. A piece that must slide as far as possible goes to `(sites LineOfSight Farthest at:(from))`.
///
/// ```lud
/// (sites LineOfSight Piece at:(last To) Orthogonal)
/// ```
#[ludeme("sites LineOfSight")]
fn line_of_sight(
    cx: &Lowering,
    /// `Piece` if left out.
    sighted: Option<Sighted>,
    /// Ludii always looks along the board's own kind of site.
    _kind: Option<SiteType>,
    /// `(last To)` if left out.
    #[named]
    at: Option<Int>,
    /// `Adjacent` if left out.
    directions: Option<Dirs>,
) -> Sites {
    cx.code.bind("eye", at.unwrap_or(cx.state.last_to.get()), |eye| {
        let (headings, open) =
            (directions::headings(cx, &directions.unwrap_or_default(), None, eye), cx.pieces.unfilled(None));
        match sighted.unwrap_or(Sighted::Piece) {
            Sighted::Piece => slide(cx, &headings, None, eye, &open, usize::MAX).without(&open),
            Sighted::Empty => slide(cx, &headings, None, eye, &open, usize::MAX).intersect(&open),
            Sighted::Farthest => cx.code.accumulate("farthest", Sites::none(), |farthest| {
                rays::each_ray(cx, &headings, None, eye, |ray| {
                    let last = cx.code.accumulate("last", -1, |last| {
                        rays::along(cx, ray, &ray.length(), |_, site, stop| {
                            open.contains(site).choose(last.set(site), stop.leave())
                        })
                    });
                    insert(farthest, &last)
                })
            }),
        }
    })
}

/// The sites in straight lines from a site, or from each site of a region.
///
/// ```lud
/// (sites Direction from:(last To) Orthogonal stop:(is Occupied (to)))
/// ```
#[ludeme("sites Direction")]
fn in_direction(
    cx: &Lowering,
    #[named] from: Locus,
    /// `Adjacent` if left out.
    directions: Option<Dirs>,
    /// Whether to take in the site that the lines start from.
    #[named]
    included: Option<Bool>,
    /// A line ends at the first `(to)` for which this holds.
    #[named]
    stop: Option<Lazy<Bool>>,
    /// Whether to take in that site.
    #[named]
    stop_included: Option<Lazy<Bool>>,
    /// The most steps in a line.
    #[named]
    distance: Option<Int>,
    kind: Option<SiteType>,
) -> Sites {
    let (to, stops) = cx.code.with_unknown("to", |to| cx.with(&[(Register::To, to)], |cx| cx.lower_or(&stop, false)));
    let is_kept = cx.with(&[(Register::To, &to.get())], |cx| cx.lower_or(&stop_included, false));
    let sets = cx.pieces.as_set(to, &stops, kind).zip(cx.pieces.as_set(to, &stops.and(is_kept.negated()), kind));
    cx.code.bind("distance", distance.unwrap_or(cx.equipment.whole_board(kind).len().into()), |distance| {
        cx.code.union_of_parts(&from.0, |origin| {
            let headings = directions::headings(cx, &directions.unwrap_or_default(), kind, origin);
            let along = match (sets, distance.as_int().map(|distance| distance.max(0) as usize)) {
                (_, Some(longest)) if stop.is_none() => {
                    headings.by_compass(|compass| cx.tables.reach(compass, kind, longest).at(origin))
                }
                (Some((ends, left_out)), Some(longest)) => slide(
                    cx,
                    &headings,
                    kind,
                    origin,
                    &Sites::from(cx.equipment.whole_board(kind)).without(ends),
                    longest,
                )
                .without(left_out),
                _ => cx.code.accumulate("along", Sites::none(), |along| {
                    rays::each_ray(cx, &headings, kind, origin, |ray| {
                        rays::along(cx, ray, distance, |_, site, end| {
                            to.bind(
                                site,
                                stops
                                    .choose(seq([is_kept.then(insert(along, site)), end.leave()]), insert(along, site)),
                            )
                        })
                    })
                }),
            };
            along.union(included.unwrap_or(false.into()).choose(origin.single(), Sites::none()))
        })
    })
}

/// The sites between two that are in a straight line.
#[ludeme("sites Between")]
fn between(
    cx: &Lowering,
    /// `Adjacent` if left out.
    directions: Option<Dirs>,
    kind: Option<SiteType>,
    #[named] from: Int,
    /// Whether to take in the first site, in line or not.
    #[named]
    from_included: Option<Lazy<Bool>>,
    #[named] to: Int,
    /// Whether to take in the second site, in line or not.
    #[named]
    to_included: Option<Lazy<Bool>>,
    /// A test of each site, as `(between)`.
    #[named]
    cond: Option<Lazy<Bool>>,
) -> Sites {
    cx.code.bind_all("end", [from, to], |[from, to]| {
        let headings = directions::headings(cx, &directions.unwrap_or_default(), kind, from);
        let passed = cx.code.block(|found| {
            let search = rays::each_ray(cx, &headings, kind, from, |ray| {
                cx.code.local("passed", Sites::none(), |passed| {
                    rays::along(cx, ray, &ray.length(), |_, site, _| {
                        seq([site.equals(to).then(found.break_with(passed)), insert(passed, site)])
                    })
                })
            });
            search.giving(Sites::none())
        });
        let sites = cx.with(&[(Register::From, from), (Register::To, to)], |cx| {
            let ends = [(&from_included, from), (&to_included, to)]
                .map(|(wanted, end)| cx.lower_or(wanted, false).choose(end.single(), Sites::none()));
            cx.code
                .filter("between", passed, |between| cx.holds(&[(Register::Between, between)], &cond))
                .union(Sites::union_of(ends))
        });
        let board = Sites::from(cx.equipment.whole_board(kind));
        board.contains(from).and(board.contains(to)).choose(sites, Sites::none())
    })
}

/// The site some steps from another in a straight line. If the line is too short, it is that site itself.
///
/// ```lud
/// (is Empty (ahead (from) steps:2 N))
/// ```
#[ludeme("ahead")]
fn ahead(
    cx: &Lowering,
    kind: Option<SiteType>,
    site: Int,
    /// One if left out.
    #[named]
    steps: Option<Int>,
    /// `Forward` if left out. `SameDirection` and `OppositeDirection` go by `(from)` and `(to)`, or else the last move.
    direction: Option<Dirs>,
) -> Int {
    let forward = Dirs::Relative { turns: vec![RelativeDirection::Forward], among: Relation::Adjacent, by_site: false };
    let end = |register, last: Variable<Int>| cx.scope.get(register).equals(-1).choose(last, cx.scope.get(register));
    let (from, to) = (end(Register::From, cx.state.last_from), end(Register::To, cx.state.last_to));
    let direction = match direction.unwrap_or(forward) {
        Dirs::Relative { turns, .. } if turns.first() == Some(&RelativeDirection::SameDirection) => {
            Dirs::Towards { kind: cx.equipment.kind(kind), from, to }
        }
        Dirs::Relative { turns, .. } if turns.first() == Some(&RelativeDirection::OppositeDirection) => {
            Dirs::Towards { kind: cx.equipment.kind(kind), from: to, to: from }
        }
        other => other,
    };
    cx.code.bind_all("ahead", [site, steps.unwrap_or(1.into())], |[site, steps]| {
        let headings = directions::headings(cx, &direction, kind, site).first_only();
        if let Some(steps) = steps.as_int() {
            return headings.by_compass(|compass| {
                let table = cx.tables.site_ahead(compass, kind, steps);
                table.at(site)
            });
        }
        cx.code.block(|found| {
            let search = rays::each_ray(cx, &headings, kind, site, |ray| {
                steps.greater(0).and(steps.at_most(ray.length())).then(found.break_with(ray.site(steps)))
            });
            search.giving(site.max(-1))
        })
    })
}
