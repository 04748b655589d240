//! Sowing, as in mancala.

use ludc_ir::{IntTable, Op, Table, Var};

use super::prelude::*;
use crate::equipment::{Track, TrackStep};

/// Takes the seeds of a site and drops them one by one along a track.
///
/// ```lud
/// (move Select (from (sites Board) if:(> (count at:(from)) 0)) (then (sow)))
/// ```
#[ludeme("sow", uses(counts, sows))]
fn sow(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    /// Where the last move ended, if left out.
    start: Option<Int>,
    /// How many seeds: all of them, if left out.
    #[named]
    count: Option<Int>,
    /// How many to drop on each site: one, if left out.
    #[named]
    num_per_hole: Option<Lazy<Int>>,
    /// The first track, if left out.
    track: Option<String>,
    /// Whose track of that name.
    #[named]
    owner: Option<Int>,
    /// When to do `apply`, with `(to)` as the last site.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
    /// What happens at each site, as `(to)`, before its seed falls.
    #[named]
    sow_effect: Option<Lazy<Moves>>,
    /// What happens once the seeds are sown.
    #[named]
    apply: Option<Lazy<Moves>>,
    /// Whether seeds fall on the first site when they come round to it, as they do if left out.
    #[named]
    include_self: Option<bool>,
    /// The first seed stays on the first site.
    #[named]
    origin: Option<Lazy<Bool>>,
    /// Sites, as `(to)`, that get no seed.
    #[named]
    skip_if: Option<Lazy<Bool>>,
    /// While this holds, `apply` goes on to the site before.
    #[named]
    backtracking: Option<Lazy<Bool>>,
    /// While this holds, `apply` goes on to the site after.
    #[named]
    forward: Option<Lazy<Bool>>,
    then: Option<Then>,
) -> Moves {
    let (tracks, equipment) =
        (cx.cached("sowing", |cx| Tracks::of(&cx.equipment.tracks, cx.equipment.total_sites)), cx.equipment.clone());
    let chosen = |owner: i32| {
        let fits = |candidate: &Track| {
            track.as_ref().is_none_or(|name| {
                if owner == -1 {
                    candidate.name == *name
                } else {
                    candidate.owner as i32 == owner && candidate.name.contains(name)
                }
            })
        };
        equipment.tracks.iter().position(fits).map_or(-1, |track| track as i32)
    };
    let track =
        Table::of_ints("track", (-1..=cx.shared() as i32).map(chosen), -1).at(owner.unwrap_or((-1).into()).plus(1));
    let moves = cx.bind("start", start.unwrap_or(cx.state.last_to.get()), |cx, start| {
        let count = count.unwrap_or_else(|| cx.count(None, start));
        let first = tracks.first.at(track.times(equipment.total_sites).plus(start));
        let (keeps_first, skips_start) =
            (cx.with(&[(Register::From, start)], |cx| cx.lower_or(&origin, false)), include_self == Some(false));
        cx.bind_all("sowing", [count, start.at_least(0).choose(first, -1)], |cx, [count, first]| {
            let outer = [Register::To, Register::Value].map(|register| cx.get(register));
            let actions = cx.local("step", first, |cx, step| {
                cx.local("last", &outer[0], |cx, last| {
                    cx.local("left", &outer[1], |cx, left| {
                        let sowing = Sowing {
                            kind,
                            tracks: &tracks,
                            start,
                            count,
                            step,
                            last,
                            left,
                            num_per_hole,
                            sow_effect,
                            skip_if,
                            skips_start,
                        };
                        let sown = Expr::seq([step.set(first), sowing.seeds(cx, &keeps_first)]);
                        let Some(apply) = apply.filter(|_| cx.scope.purpose.effects) else { return sown };
                        let harvest = sowing.harvest(cx, &condition, &apply, backtracking.as_ref(), forward.as_ref());
                        cx.in_sequence(|cx, play| Expr::seq([play(cx, &sown), play(cx, &harvest)]))
                    })
                })
            });
            track.at_least(0).and(first.at_least(0).or(count.at_most(0))).then(cx.offer(actions).done())
        })
    });
    followed_by(moves, then)
}

/// The steps of all the tracks, numbered together.
#[derive(Clone)]
struct Tracks {
    /// By `track * sites + site`, the first step there.
    first: Table<IntTable>,
    /// By step, the following step and its site, or -1.
    onward: [Table<IntTable>; 2],
    backward: [Table<IntTable>; 2],
    longest: usize,
}

impl Tracks {
    fn of(tracks: &[Track], sites: usize) -> Self {
        let starts = tracks.iter().scan(0, |start, track| Some(std::mem::replace(start, *start + track.steps.len())));
        let laid: Vec<_> = starts.zip(tracks).collect();
        let first = laid.iter().flat_map(|&(start, track)| {
            (0..sites).map(move |site| {
                track.steps.iter().position(|step| step.site == site as i32).map_or(-1, |at| (start + at) as i32)
            })
        });
        let neighbours = |name: &str, by: isize, site: fn(&TrackStep) -> i32| {
            let steps = laid.iter().flat_map(|&(start, track)| {
                let following =
                    move |at: usize| start + (at + track.steps.len()).wrapping_add_signed(by) % track.steps.len();
                track
                    .steps
                    .iter()
                    .enumerate()
                    .map(move |(at, step)| if site(step) == -1 { -1 } else { following(at) as i32 })
            });
            let sites = tracks.iter().flat_map(|track| &track.steps).map(site);
            [Table::of_ints(format!("{name}_step"), steps, -1), Table::of_ints(format!("{name}_site"), sites, -1)]
        };
        Self {
            first: Table::of_ints("first_step", first, -1),
            onward: neighbours("next", 1, |step| step.next),
            backward: neighbours("previous", -1, |step| step.previous),
            longest: tracks.iter().map(|track| track.steps.len()).max().unwrap_or(0),
        }
    }
}

struct Sowing<'a> {
    kind: Option<SiteType>,
    tracks: &'a Tracks,
    start: &'a Expr,
    count: &'a Expr,
    /// The step and the site that the last seed fell on, and how many were in hand then.
    step: Var,
    last: Var,
    left: Var,
    num_per_hole: Option<Lazy<Int>>,
    sow_effect: Option<Lazy<Moves>>,
    skip_if: Option<Lazy<Bool>>,
    skips_start: bool,
}

impl Sowing<'_> {
    /// Marked code that sows.
    fn seeds(&self, cx: &mut Lowering, keeps_first: &Bool) -> Expr {
        let [next_step, next_site] = &self.tracks.onward;
        let advance = Expr::seq([self.last.set(next_site.at(self.step)), self.step.set(next_step.at(self.step))]);
        cx.local("sown", 0, |cx, sown| {
            let at_start = cx.with(&[(Register::From, self.start)], |cx| self.drop_seeds(cx, self.start, sown));
            let rest = cx.block(|cx, done| {
                cx.counting(0.into(), self.count.minus(1), |cx, index| {
                    cx.bind("left", self.count.minus(index), |cx, left| {
                        let found = match &self.skip_if {
                            None => advance.clone(),
                            Some(skips) => cx.block(|cx, found| {
                                cx.range("skipped", 0, crate::lower::build::MAX_ITERATIONS + 1, |cx, _| {
                                    let is_skipped = cx.bind("to", self.last, |cx, to| {
                                        cx.given(&[(Register::To, to), (Register::Value, left)], skips)
                                    });
                                    Expr::seq([advance.clone(), is_skipped.negated().then(found.leave())])
                                })
                            }),
                        };
                        // When Ludii steps over the first site, `(to)` goes on meaning that site.
                        let is_stepped_over = Expr::from(self.skips_start).and(self.last.get().equals(self.start));
                        let dropped = cx.bind_all(
                            "to",
                            [self.last.get(), is_stepped_over.choose(next_site.at(self.step), self.last)],
                            |cx, [seen, site]| {
                                cx.with(&[(Register::To, seen), (Register::Value, left)], |cx| {
                                    self.drop_seeds(cx, site, sown)
                                })
                            },
                        );
                        let stepped = is_stepped_over.then(self.step.set(next_step.at(self.step)));
                        Expr::seq([
                            sown.get().at_least(self.count).then(done.leave()),
                            self.left.set(left),
                            found,
                            dropped,
                            stepped,
                        ])
                    })
                })
            });
            Expr::seq([keeps_first.then(Expr::seq([at_start, self.last.set(self.start)])), rest])
        })
    }

    fn drop_seeds(&self, cx: &mut Lowering, site: &Expr, sown: Var) -> Expr {
        let effects = maybe(self.sow_effect.as_ref().map(|effect| {
            let moves = cx.for_purpose(Purpose { all_at_once: true, ..cx.scope.purpose }, |cx| cx.lower(effect));
            consume(&cx.unnested(&moves), &mut |offer| offer.actions)
        }));
        // A site keeps its own marks when a seed falls on it.
        let marks = Mark::ALL.map(|mark| {
            let [before, there] = [self.start, site].map(|site| cx.mark(mark, self.kind, site));
            Some(before.equals(&there).choose(-1, &there))
        });
        let moved =
            cx.transfer(&Place::new(self.kind, self.start), &Place::new(self.kind, site), &Transfer::One(Marks(marks)));
        // Without other effects the marks cannot change on the way, so they may be read late, which needs no notes.
        let moved = if effects.is_unit() { cx.settle(&moved).unary(Op::Act) } else { moved };
        let each = cx.lower_or(&self.num_per_hole, 1);
        let dropped = cx.bind("each", each, |cx, each| {
            let due = if each.as_int() == Some(1) { each.clone() } else { each.min(self.count.minus(sown)) };
            Expr::seq([sown.get().less(self.count).then(cx.range("seed", 0, due, |_, _| moved)), sown.increase(each)])
        });
        Expr::seq([effects, dropped])
    }

    /// Marked code for what follows the sowing. Every capture in a row is worked out before the first is made.
    fn harvest(
        &self,
        cx: &mut Lowering,
        condition: &Option<Lazy<Bool>>,
        apply: &Lazy<Moves>,
        backtracking: Option<&Lazy<Bool>>,
        forward: Option<&Lazy<Bool>>,
    ) -> Expr {
        let at = |cx: &mut Lowering, to: Var, body: &dyn Fn(&mut Lowering) -> Expr| {
            cx.bind_all("to", [to.get(), self.left.get()], |cx, [to, left]| {
                cx.with(&[(Register::To, to), (Register::Value, left)], body)
            })
        };
        let from_start = [(Register::From, self.start)];
        let applied = |cx: &mut Lowering| {
            let mentions_last = apply.any(|call| call.is("then") && call.args[0].mentions("last"));
            let step = cx.with(&from_start, |cx| cx.stepping(apply, mentions_last));
            if mentions_last { cx.keeping_last_move(|_| step) } else { step }
        };
        let Some(goes_on) = backtracking.or(forward) else {
            return at(cx, self.last, &|cx| cx.holds(&[], condition).then(applied(cx)));
        };
        let [step_table, site_table] = if backtracking.is_some() { &self.tracks.backward } else { &self.tracks.onward };
        cx.local("step", self.step, |cx, step| {
            cx.local("to", self.last, |cx, to| {
                cx.block(|cx, done| {
                    cx.range("taken", 0, self.tracks.longest, |cx, taken| {
                        let unless_going_on =
                            at(cx, to, &|cx| cx.given(&from_start, goes_on)).negated().then(done.leave());
                        let is_due =
                            cx.bind("from", taken.equals(0).choose(cx.get(Register::From), self.start), |cx, from| {
                                at(cx, to, &|cx| cx.holds(&[(Register::From, from)], condition))
                            });
                        let is_last =
                            if backtracking.is_some() { to.get().equals(self.start) } else { to.get().equals(-1) };
                        let moved =
                            [to.set(site_table.at(step)), step.set(step_table.at(step)), is_last.then(done.leave())];
                        Expr::seq([
                            is_due.choose(at(cx, to, &applied), done.leave()),
                            unless_going_on.clone(),
                            Expr::seq(moved),
                            unless_going_on,
                        ])
                    })
                })
            })
        })
    }
}
