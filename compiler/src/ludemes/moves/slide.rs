//! Moves along a line or a track until something is in the way.

use ludc_ir::Table;

use super::FAR;
use super::prelude::*;
use crate::lower::{Headings, directions, effects, rays};

/// Moves a piece any distance in a straight line, or along a track.
///
/// ```lud
/// (move Slide Orthogonal (to if:(is Enemy (who at:(to))) (apply (remove (to)))))
/// ```
#[ludeme("move Slide", "slide", uses(stacks if call.is_true("stack")))]
fn slide(
    cx: &Lowering,
    from: Option<FromClause>,
    /// A track to follow, or `"AllTracks"`.
    track: Option<String>,
    /// `Adjacent` if left out.
    directions: Option<Lazy<Dirs>>,
    /// The sites that the piece may cross and stop on: the empty ones, if left out.
    between: Option<BetweenClause>,
    /// The sites that end the slide, and that the piece may stop on too. To rule some sites out, use `(to (apply if:…))`.
    to: Option<ToClause>,
    /// Moves the whole stack.
    #[named]
    stack: Option<bool>,
    then: Option<Then>,
) -> Moves {
    let (between, to) = (between.unwrap_or_default(), to.unwrap_or_default());
    let moves = starting_at(cx, &from, cx.scope.get(Register::From), |from, site| {
        let min = range_or(cx, &between, -1, FAR).min;
        cx.with(&[(Register::From, site)], |cx| {
            let (kind, whole_stack) = (from.kind, stack.unwrap_or(false));
            let level = from.level.as_ref().map(|level| cx.lower(level)).filter(|_| cx.features.stacks && !whole_stack);
            super::lingering::read_once(cx, level, |level| {
                let is_level = level.as_ref().map_or(true.into(), |level| level.at_least(-1));
                let max = range_or(cx, &between, -1, FAR).max;
                let moves = cx.code.bind_all("limit", [min, max], |[min, max]| {
                    let journey = Journey { kind, from: site.clone(), level, whole_stack };
                    let slide = Slide { journey, between: &between, to: &to, min, max };
                    if let Some(track) = &track {
                        return slide.on_tracks(cx, track);
                    }
                    let directions = directions.as_ref().map(|directions| cx.lower(directions)).unwrap_or_default();
                    let headings = directions::headings(cx, &directions, kind, site);
                    slide.as_sets(cx, &headings).unwrap_or_else(|| slide.site_by_site(cx, &headings))
                });
                is_level.and(cx.holds(&[], &from.condition)).then(moves)
            })
        })
    });
    followed_by(moves, then)
}

struct Slide<'a> {
    journey: Journey,
    between: &'a BetweenClause,
    to: &'a ToClause,
    min: &'a Int,
    max: &'a Int,
}

impl Slide<'_> {
    fn may_cross(&self, cx: &Lowering, site: &Int) -> Bool {
        match &self.between.condition {
            Some(condition) => cx.given(&[(Register::To, site), (Register::Between, site)], condition),
            None => cx.pieces.empty(None).contains(site),
        }
    }

    fn ends_slide(&self, cx: &Lowering, site: &Int) -> Bool {
        self.to.condition.as_ref().map_or(false.into(), |condition| cx.given(&[(Register::To, site)], condition))
    }

    /// The move to a site, if the clause's `apply` allows it. `passed` and `trail` are the actions along the way.
    fn arrive(&self, cx: &Lowering, to: &Int, has_effect: bool, passed: &Statement, trail: &Statement) -> Moves {
        cx.with(&[(Register::To, to)], |cx| {
            let arrival = effects::side_effects(cx, self.to.apply.effect.as_ref().filter(|_| has_effect));
            let offer = self.journey.to(cx, to, &seq([passed.clone(), arrival])).before(trail);
            cx.holds(&[], &self.to.apply.condition).then(offer.done())
        })
    }

    /// In Ludii a stack, or a piece from inside one, has its effect only where it is stopped.
    fn always_has_effect(&self) -> bool {
        self.journey.level.is_none() && !self.journey.whole_stack
    }

    /// All the slides at once, if the rules say nothing about the way there.
    fn as_sets(&self, cx: &Lowering, headings: &Headings) -> Option<Moves> {
        let (Journey { kind, from, .. }, apply) = (&self.journey, &self.to.apply);
        let minds_way = [self.to.condition.as_deref(), apply.condition.as_deref(), apply.effect.as_deref()]
            .into_iter()
            .flatten()
            .any(|rule| rule.mentions("between"));
        let has_minimum = self.min.as_int().is_none_or(|min| min > 1);
        let has_actions = self.between.trail.is_some() || self.between.apply.effect.is_some() || cx.features.between;
        if minds_way
            || keeps_order(cx)
            || has_actions
            || (apply.effect.is_some() && !self.always_has_effect())
            || (has_minimum && self.to.condition.is_some())
        {
            return None;
        }
        let open = cx.pieces.passing(*kind, |site| self.may_cross(cx, site))?;
        let ends = cx.pieces.passing(*kind, |site| self.ends_slide(cx, site))?;
        let is_measured = has_minimum || !self.max.is_constant();
        let within = if is_measured { Some(Rings::of(cx, headings.fixed()?, *kind)?) } else { None };
        let longest = self.max.as_int().map_or(usize::MAX, |max| max.max(0) as usize);
        let reached =
            headings.by_compass(|compass| cx.tables.rays(compass, *kind, longest).slide(from, &open.without(&ends)));
        let mut targets = reached.intersect(open.union(&ends));
        if let Some(rings) = within {
            targets = targets.intersect(rings.within(from, self.max)).without(rings.within(from, &self.min.minus(1)));
        }
        Some(cx.code.each("to", targets, |to| self.arrive(cx, to, true, &Statement::nothing(), &Statement::nothing())))
    }

    fn site_by_site(&self, cx: &Lowering, headings: &Headings) -> Moves {
        let (kind, from) = (self.journey.kind, &self.journey.from);
        rays::each_ray(cx, headings, kind, from, |ray| {
            rays::along(cx, ray, self.max, |steps, to, stop| {
                let passed = cx.code.range("back", 1, steps, |back| {
                    cx.code.bind("between", ray.site(steps.minus(back)), |site| {
                        let effects = cx.with(&[(Register::To, to), (Register::Between, site)], |cx| {
                            applying(cx, &self.between.apply)
                        });
                        seq([effects, note_between(cx, site)])
                    })
                });
                let trail = maybe(self.between.trail.as_ref().map(|piece| {
                    let piece = Added::one(&cx.given(&[(Register::To, to)], piece));
                    cx.code.range("steps", 0, steps, |at| {
                        cx.actions().add(&Place::new(kind, &at.equals(0).choose(from, ray.site(at))), &piece)
                    })
                }));
                let is_far_enough = self.min.at_most(steps);
                let previous = steps.equals(1).choose(cx.scope.get(Register::Between), ray.site(steps.minus(1)));
                let stopped = cx.code.bind("between", previous, |previous| {
                    cx.with(&[(Register::Between, previous)], |cx| {
                        let stops = is_far_enough.and(self.ends_slide(cx, to));
                        stops.then(seq([self.arrive(cx, to, true, &passed, &trail), stop.leave()]))
                    })
                });
                let crossed = cx.with(&[(Register::Between, to)], |cx| {
                    self.arrive(cx, to, self.always_has_effect(), &passed, &trail)
                });
                seq([stopped, self.may_cross(cx, to).choose(is_far_enough.then(crossed), stop.leave())])
            })
        })
    }

    /// On `"AllTracks"` a piece may only stop once it has gone round a loop.
    fn on_tracks(&self, cx: &Lowering, name: &str) -> Moves {
        let (equipment, needs_bump) = (cx.equipment, name == "AllTracks");
        let mut fans = vec![Vec::new(); equipment.total_sites];
        let mut unbumped = Vec::new();
        let tracks = equipment.tracks.iter().filter(|track| needs_bump || track.name == name);
        for (steps, start) in tracks.flat_map(|track| (0..track.steps.len()).map(move |start| (&track.steps, start))) {
            if cx.limits.count_work(steps.len() / 4).is_err() {
                return Moves::none();
            }
            let passed = (0..steps.len() - 1)
                .map(|later| &steps[(start + later) % steps.len()])
                .take_while(|step| step.next >= 0);
            let too_near = if needs_bump { passed.clone().take_while(|step| step.bump == 0).count() } else { 0 };
            if let Some(fan) = fans.get_mut(steps[start].site as usize) {
                fan.push(passed.map(|step| step.next as u16).collect());
                unbumped.push((steps[start].site, too_near as i32));
            }
        }
        unbumped.sort_by_key(|&(site, _)| site);
        let unbumped = Table::of_ints("unbumped", unbumped.into_iter().map(|(_, steps)| steps), 0);
        rays::each_ray_of(cx, &Table::new(name, ludc_ir::Rays(fans)), &self.journey.from, |ray| {
            rays::along(cx, ray, self.max, |steps, to, stop| {
                let [stopped, crossed] = cx.with(&[(Register::To, to)], |cx| {
                    let arrival = effects::side_effects(cx, self.to.apply.effect.as_ref());
                    let crossed = cx
                        .holds(&[], &self.to.apply.condition)
                        .then(self.journey.to(cx, to, &Statement::nothing()).done());
                    [seq([self.journey.to(cx, to, &arrival).done(), stop.leave()]), crossed]
                });
                let may_stop = steps.greater(unbumped.at(&ray.index)).and(self.min.at_most(steps));
                seq([
                    may_stop.then(self.ends_slide(cx, to).choose(stopped, crossed)),
                    self.may_cross(cx, to).negated().then(stop.leave()),
                ])
            })
        })
    }
}

/// For each distance and site, the sites on its rays that are no further than that.
struct Rings {
    table: Table<ludc_ir::Relation>,
    sites: usize,
}

impl Rings {
    /// There are none if two rays from a site meet, or if the table would be large.
    fn of(cx: &Lowering, compass: &Compass, kind: Option<SiteType>) -> Option<Self> {
        const LARGEST: usize = 4_096;
        let (rays, reach) = (cx.tables.rays(compass, kind, usize::MAX), cx.tables.reach(compass, kind, usize::MAX));
        let (sites, longest) = (rays.0.len(), rays.0.iter().flatten().map(Vec::len).max().unwrap_or(0));
        let are_apart =
            rays.0.iter().zip(&reach.0).all(|(fan, all)| fan.iter().map(Vec::len).sum::<usize>() == all.len());
        (are_apart && sites * longest <= LARGEST).then(|| {
            let table = cx.tables.within_steps(compass, kind, longest);
            Self { table, sites }
        })
    }

    fn within(&self, site: &Int, steps: &Int) -> Sites {
        self.table.at(steps.min(self.table.0.len() / self.sites - 1).max(0).times(self.sites).plus(site))
    }
}

/// Puts a piece on any site that can be reached in a straight line.
///
/// ```lud
/// (move Shoot (piece "Disc1"))
/// ```
#[ludeme("move Shoot", "shoot")]
fn shoot(
    cx: &Lowering,
    piece: PieceClause,
    /// Where the last move ended, if left out.
    from: Option<FromClause>,
    /// `Adjacent` if left out.
    direction: Option<Direction>,
    between: Option<BetweenClause>,
    /// The sites that the piece may cross and land on: the empty ones, if left out.
    to: Option<ToClause>,
    then: Option<Then>,
) -> Moves {
    if between.is_some() {
        let warning = Diagnostic::warning(Code::IgnoredText, "a shot takes no notice of `(between …)`");
        cx.diagnostics.report_argument("between", warning.help("put the condition in `(to if:…)`"));
    }
    let is_open = |cx: &Lowering, site: &Int| match &to {
        Some(to) => cx.holds(&[(Register::To, site)], &to.condition),
        None => cx.pieces.empty(None).contains(site),
    };
    let moves = starting_at_last(cx, &from, |kind, from| {
        let rays = cx.tables.rays(&Compass::of([direction.unwrap_or(Direction::Adjacent)]), kind, usize::MAX);
        let piece = piece.pieces.first().map_or((-1).into(), |piece| piece_number(cx, piece));
        cx.code.bind("piece", piece, |piece| {
            let shot = |to: &Int| {
                let added = cx.actions().add(&Place::new(kind, to), &Added::one(piece));
                cx.offer_at(kind, to, added).reading(MoveKind::Piece, piece).done()
            };
            let looks_back =
                to.as_ref().and_then(|to| to.condition.as_ref()).is_some_and(|test| test.mentions("between"));
            piece.at_least(0).then(match cx.pieces.passing(kind, |to| is_open(cx, to)).filter(|_| !looks_back) {
                Some(open) => cx.code.each("to", rays.slide(from, &open).intersect(open), shot),
                None => rays::each_ray_of(cx, &rays, from, |ray| {
                    rays::along(cx, ray, &FAR.into(), |steps, to, stop| {
                        let previous =
                            steps.equals(1).choose(cx.scope.get(Register::Between), ray.site(steps.minus(1)));
                        let is_open = cx.code.bind("between", previous, |previous| {
                            cx.with(&[(Register::Between, previous)], |cx| is_open(cx, to))
                        });
                        is_open.choose(shot(to), stop.leave())
                    })
                }),
            })
        })
    });
    followed_by(moves, then)
}
