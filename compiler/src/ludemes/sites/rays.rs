//! The sites along straight lines.

use ludc_ir::{Intrinsic, Table};

use super::Locus;
use crate::lower::Headings;
use crate::lower::build::insert;
use crate::ludemes::prelude::*;

choice! {
    /// What a line of sight gives.
    pub enum Sighted: "`Piece`, `Empty` or `Farthest`" { Piece, Empty, Farthest }
}

/// Along each ray, the open sites up to the first that is not open, and that one too.
fn slide(
    cx: &mut Lowering,
    headings: &Headings,
    kind: Option<SiteType>,
    site: &Expr,
    open: &Expr,
    longest: usize,
) -> Expr {
    cx.by_compass(headings, |cx, compass| {
        Expr::intrinsic(Intrinsic::Slide(cx.rays(compass, kind, longest)), [site.clone(), open.clone()])
    })
}

/// What can be seen from a site along straight lines: the first `Piece` of each, the `Empty` sites before it, or the
/// `Farthest` of those.
///
/// ```lud
/// (sites LineOfSight Piece at:(last To) Orthogonal)
/// ```
#[ludeme("sites LineOfSight")]
fn line_of_sight(
    cx: &mut Lowering,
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
    cx.bind("eye", at.unwrap_or(cx.state.last_to.get()), |cx, eye| {
        let (headings, open) = (cx.headings(&directions.unwrap_or_default(), None, eye), cx.unfilled(None));
        match sighted.unwrap_or(Sighted::Piece) {
            Sighted::Piece => slide(cx, &headings, None, eye, &open, usize::MAX).without(&open),
            Sighted::Empty => slide(cx, &headings, None, eye, &open, usize::MAX).intersect(&open),
            Sighted::Farthest => cx.accumulate("farthest", Expr::no_sites(), |cx, farthest| {
                cx.each_ray(&headings, None, eye, |cx, ray| {
                    let last = cx.accumulate("last", -1, |cx, last| {
                        cx.along(ray, &ray.length(), |_, _, site, stop| {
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
    cx: &mut Lowering,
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
    let (to, stops) = cx.with_unknown("to", |cx, to| cx.with(&[(Register::To, to)], |cx| cx.lower_or(&stop, false)));
    let is_kept = cx.with(&[(Register::To, &to.get())], |cx| cx.lower_or(&stop_included, false));
    let sets = cx.as_set(to, &stops, kind).zip(cx.as_set(to, &stops.and(is_kept.negated()), kind));
    cx.bind("distance", distance.unwrap_or(cx.board(kind).len().into()), |cx, distance| {
        cx.union_of_parts(&from.0, |cx, origin| {
            let headings = cx.headings(&directions.unwrap_or_default(), kind, origin);
            let along = match (sets, distance.as_int().map(|distance| distance.max(0) as usize)) {
                (_, Some(longest)) if stop.is_none() => cx.by_compass(&headings, |cx, compass| {
                    let key = ("within", compass.clone(), cx.kind(kind), longest);
                    cx.cached(key, |cx| {
                        Table::new(format!("along_{}", compass.name()), cx.rays(compass, kind, longest).reach())
                    })
                    .at(origin)
                }),
                (Some((ends, left_out)), Some(longest)) => {
                    slide(cx, &headings, kind, origin, &Expr::from(cx.board(kind)).without(ends), longest)
                        .without(left_out)
                }
                _ => cx.accumulate("along", Expr::no_sites(), |cx, along| {
                    cx.each_ray(&headings, kind, origin, |cx, ray| {
                        cx.along(ray, distance, |_, _, site, end| {
                            to.bind(
                                site,
                                stops.choose(
                                    Expr::seq([is_kept.then(insert(along, site)), end.leave()]),
                                    insert(along, site),
                                ),
                            )
                        })
                    })
                }),
            };
            along.union(included.unwrap_or(false.into()).choose(origin.single(), Expr::no_sites()))
        })
    })
}

/// The sites between two that are in a straight line.
#[ludeme("sites Between")]
fn between(
    cx: &mut Lowering,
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
    cx.bind_all("end", [from, to], |cx, [from, to]| {
        let headings = cx.headings(&directions.unwrap_or_default(), kind, from);
        let passed = cx.block(|cx, found| {
            let search = cx.each_ray(&headings, kind, from, |cx, ray| {
                cx.local("passed", Expr::no_sites(), |cx, passed| {
                    cx.along(ray, &ray.length(), |_, _, site, _| {
                        Expr::seq([site.equals(to).then(found.break_with(passed)), insert(passed, site)])
                    })
                })
            });
            Expr::seq([search, Expr::no_sites()])
        });
        let sites = cx.with(&[(Register::From, from), (Register::To, to)], |cx| {
            let ends = [(&from_included, from), (&to_included, to)]
                .map(|(wanted, end)| cx.lower_or(wanted, false).choose(end.single(), Expr::no_sites()));
            cx.filter("between", passed, |cx, between| cx.holds(&[(Register::Between, between)], &cond))
                .union(Expr::union_of(ends))
        });
        let board = Expr::from(cx.board(kind));
        board.contains(from).and(board.contains(to)).choose(sites, Expr::no_sites())
    })
}

/// The site some steps from another in a straight line. If the line is too short, it is that site itself.
///
/// ```lud
/// (is Empty (ahead (from) steps:2 N))
/// ```
#[ludeme("ahead")]
fn ahead(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    site: Int,
    /// One if left out.
    #[named]
    steps: Option<Int>,
    /// `Forward` if left out. `SameDirection` and `OppositeDirection` go by `(from)` and `(to)`, or else the last move.
    direction: Option<Dirs>,
) -> Int {
    let forward = Dirs::Relative { turns: vec![RelativeDirection::Forward], among: Relation::Adjacent, by_site: false };
    let end = |register, last: ludc_ir::Var| cx.get(register).equals(-1).choose(last, cx.get(register));
    let (from, to) = (end(Register::From, cx.state.last_from), end(Register::To, cx.state.last_to));
    let direction = match direction.unwrap_or(forward) {
        Dirs::Relative { turns, .. } if turns.first() == Some(&RelativeDirection::SameDirection) => {
            Dirs::Towards { kind: cx.kind(kind), from, to }
        }
        Dirs::Relative { turns, .. } if turns.first() == Some(&RelativeDirection::OppositeDirection) => {
            Dirs::Towards { kind: cx.kind(kind), from: to, to: from }
        }
        other => other,
    };
    cx.bind_all("ahead", [site, steps.unwrap_or(1.into())], |cx, [site, steps]| {
        let headings = cx.headings(&direction, kind, site).first_only();
        if let Some(steps) = steps.as_int() {
            return cx.by_compass(&headings, |cx, compass| {
                let table = cx.cached(("ahead", compass.clone(), cx.kind(kind), steps), |cx| {
                    let rays = cx.rays(compass, kind, steps.max(0) as usize);
                    let reached = |site: usize| {
                        rays.0.get(site)?.iter().find_map(|ray| ray.get(usize::try_from(steps - 1).ok()?))
                    };
                    Table::of_ints(
                        "ahead",
                        (0..rays.0.len().max(cx.equipment.total_sites))
                            .map(|site| reached(site).map_or(site as i32, |&to| to.into())),
                        -1,
                    )
                });
                table.at(site)
            });
        }
        cx.block(|cx, found| {
            let search = cx.each_ray(&headings, kind, site, |_, ray| {
                steps.greater(0).and(steps.at_most(ray.length())).then(found.break_with(ray.site(steps)))
            });
            Expr::seq([search, site.max(-1)])
        })
    })
}
