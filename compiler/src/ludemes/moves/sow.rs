//! Sowing, as in mancala.

use ludc_ir::{SiteSet, Table, statics};

use super::combine::{keeping_last_move, stepping};
use super::prelude::*;
use crate::code::MAX_ITERATIONS;
use crate::equipment::Track;
use crate::position::Style;
use crate::tables::{Route, SowingTracks, Sowings};

/// Takes the seeds of a site and drops them one by one along a track.
///
/// ```lud
/// (move Select (from (sites Board) if:(> (count at:(from)) 0)) (then (sow)))
/// ```
#[ludeme("sow", uses(counts, sows))]
fn sow(
    cx: &Lowering,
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
    let (tracks, equipment) = (cx.tables.sowing(), cx.equipment);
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
    let track = Table::of_ints("track", (-1..=cx.equipment.shared() as i32).map(chosen), -1)
        .at(owner.unwrap_or((-1).into()).plus(1));
    let moves = cx.code.bind("start", start.unwrap_or(cx.state.last_to.get()), |start| {
        let count = count.unwrap_or_else(|| cx.pieces.count(None, start));
        let first = tracks.first.at(track.times(equipment.total_sites).plus(start));
        let (keeps_first, skips_start) =
            (cx.with(&[(Register::From, start)], |cx| cx.lower_or(&origin, false)), include_self == Some(false));
        cx.code.bind_all("sowing", [count, start.at_least(0).choose(first, -1)], |[count, first]| {
            let outer = [Register::To, Register::Value].map(|register| cx.scope.get(register));
            let actions = cx.code.local("step", first, |step| {
                cx.code.local("last", &outer[0], |last| {
                    cx.code.local("left", &outer[1], |left| {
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
                        let stepwise = seq([step.set(first), sowing.seeds(cx, &keeps_first)]);
                        let sown = sowing.by_table(cx, &track, &keeps_first, &stepwise).unwrap_or(stepwise);
                        let Some(apply) = apply.filter(|_| cx.scope.purpose.effects) else { return sown };
                        let harvest = sowing.harvest(cx, &condition, &apply, backtracking.as_ref(), forward.as_ref());
                        cx.code.in_sequence(|play| seq([play(&sown), play(&harvest)]))
                    })
                })
            });
            track.at_least(0).and(first.at_least(0).or(count.at_most(0))).then(cx.offer(actions).done())
        })
    });
    followed_by(moves, then)
}

struct Sowing<'a> {
    kind: Option<SiteType>,
    tracks: &'a SowingTracks,
    start: &'a Int,
    count: &'a Int,
    /// The step and the site that the last seed fell on, and how many were in hand then.
    step: Variable<Int>,
    last: Variable<Int>,
    left: Variable<Int>,
    num_per_hole: Option<Lazy<Int>>,
    sow_effect: Option<Lazy<Moves>>,
    skip_if: Option<Lazy<Bool>>,
    skips_start: bool,
}

impl Sowing<'_> {
    /// Marked code that sows.
    fn seeds(&self, cx: &Lowering, keeps_first: &Bool) -> Statement {
        let [next_step, next_site] = &self.tracks.onward;
        let advance = seq([self.last.set(next_site.at(self.step)), self.step.set(next_step.at(self.step))]);
        cx.code.local("sown", 0, |sown| {
            let at_start = cx.with(&[(Register::From, self.start)], |cx| self.drop_seeds(cx, self.start, sown));
            let rest = cx.code.block(|done| {
                cx.code.counting(0.into(), self.count.minus(1), |index| {
                    cx.code.bind("left", self.count.minus(index), |left| {
                        let found = match &self.skip_if {
                            None => advance.clone(),
                            Some(skips) => cx.code.block(|found| {
                                cx.code.range("skipped", 0, MAX_ITERATIONS + 1, |_| {
                                    let is_skipped = cx.code.bind("to", self.last, |to| {
                                        cx.given(&[(Register::To, to), (Register::Value, left)], skips)
                                    });
                                    seq([advance.clone(), is_skipped.negated().then(found.leave())])
                                })
                            }),
                        };
                        // When Ludii steps over the first site, `(to)` goes on meaning that site.
                        let is_stepped_over = Bool::from(self.skips_start).and(self.last.get().equals(self.start));
                        let dropped = cx.code.bind_all(
                            "to",
                            [self.last.get(), is_stepped_over.choose(next_site.at(self.step), self.last)],
                            |[seen, site]| {
                                cx.with(&[(Register::To, seen), (Register::Value, left)], |cx| {
                                    self.drop_seeds(cx, site, sown)
                                })
                            },
                        );
                        let stepped = is_stepped_over.then(self.step.set(next_step.at(self.step)));
                        seq([
                            sown.get().at_least(self.count).then(done.leave()),
                            self.left.set(left),
                            found,
                            dropped,
                            stepped,
                        ])
                    })
                })
            });
            seq([keeps_first.then(seq([at_start, self.last.set(self.start)])), rest])
        })
    }

    /// The same as `stepwise`, but with each short sowing looked up, if the rules are plain enough for that.
    fn by_table(&self, cx: &Lowering, track: &Int, keeps_first: &Bool, stepwise: &Statement) -> Option<Statement> {
        // Chance is seeded by the order in which the rules are first lowered, which must not depend on the style.
        let is_allowed = cx.features.style == Style::Tables && !cx.features.luck && cx.scope.purpose.effects;
        let is_plain = self.sow_effect.is_none() && cx.lower_or(&self.num_per_hole, 1).as_int() == Some(1);
        let is_on_board = cx.equipment.kind(self.kind) == cx.equipment.kind(None);
        (is_allowed && is_plain && is_on_board && cx.pieces.can_sow_at_once()).then_some(())?;

        let (to, left) = (cx.code.unknown("to"), cx.code.unknown("left"));
        let registers = [(Register::To, &to.get()), (Register::Value, &left.get())];
        let is_skipped = self.skip_if.as_ref().map_or(false.into(), |skips| cx.given(&registers, skips));
        (is_skipped.ir().is_inert() && !is_skipped.uses(left)).then_some(())?;
        let (track, keeps_first) = (usize::try_from(track.as_int()?).ok()?, keeps_first.as_bool()?);
        let route =
            Route { track, keeps_first, skips_start: self.skips_start, skipped: usually_skipped(cx, to, &is_skipped) };
        let sowings = Sowings::of(self.tracks, cx.equipment.total_sites, &route);

        let kept = usize::from(keeps_first);
        let is_covered = self.count.greater(kept).and(self.count.at_most(sowings.most.at(self.start)));
        let number = sowings.first.at(self.start).plus(self.count).max(0).min(sowings.count - 1);
        Some(cx.code.bind("sowing", number, |number| {
            let is_surprise =
                Sites::from(route.skipped.clone()).contains(to.get()).choose(is_skipped.negated(), &is_skipped);
            let goes_as_usual = to.filter(sowings.passed.at(number), is_surprise).any().negated();
            let sown = cx.actions().sow(
                &sowings,
                [self.start, self.count, number].map(Int::clone),
                |[start, seeds, number]| {
                    cx.code.range("seed", number.minus(seeds), number, |earlier| {
                        cx.code.bind("to", sowings.site.at(earlier.plus(1)), |to| {
                            cx.code.settle(&self.move_seed(cx, start, to))
                        })
                    })
                },
            );
            let ended = [
                self.step.set(sowings.step.at(number)),
                self.last.set(sowings.seen.at(number)),
                self.left.set(1 + kept),
            ];
            is_covered.and(goes_as_usual).choose(seq([seq(ended), sown]), stepwise)
        }))
    }

    /// A site keeps its own marks when a seed falls on it.
    fn move_seed(&self, cx: &Lowering, from: &Int, to: &Int) -> Statement {
        let marks = Marks::from_fn(|mark| {
            let [before, there] = [from, to].map(|site| cx.pieces.mark(mark, self.kind, site));
            Some(before.equals(&there).choose(-1, &there))
        });
        cx.actions().transfer(&Place::new(self.kind, from), &Place::new(self.kind, to), &Transfer::One(marks))
    }

    fn drop_seeds(&self, cx: &Lowering, site: &Int, sown: Variable<Int>) -> Statement {
        let effects = maybe(self.sow_effect.as_ref().map(|effect| {
            let moves = cx.for_purpose(Purpose { all_at_once: true, ..cx.scope.purpose }, |cx| cx.lower(effect));
            consume(&cx.code.unnested(&moves), &mut |offer| offer.actions)
        }));
        let moved = self.move_seed(cx, self.start, site);
        // Without other effects the marks cannot change on the way, so they may be read late, which needs no notes.
        let moved = if effects.is_empty() { cx.code.settle(&moved).marked() } else { moved };
        let each = cx.lower_or(&self.num_per_hole, 1);
        let dropped = cx.code.bind("each", each, |each| {
            let due = if each.as_int() == Some(1) { each.clone() } else { each.min(self.count.minus(sown)) };
            seq([sown.get().less(self.count).then(cx.code.range("seed", 0, due, |_| moved)), sown.increase(each)])
        });
        seq([effects, dropped])
    }

    /// Marked code for what follows the sowing. Every capture in a row is worked out before the first is made.
    fn harvest(
        &self,
        cx: &Lowering,
        condition: &Option<Lazy<Bool>>,
        apply: &Lazy<Moves>,
        backtracking: Option<&Lazy<Bool>>,
        forward: Option<&Lazy<Bool>>,
    ) -> Statement {
        let from_start = [(Register::From, self.start)];
        let applied = |cx: &Lowering| {
            let mentions_last = apply.any(|call| call.is("then") && call.args[0].mentions("last"));
            let step = cx.with(&from_start, |cx| stepping(cx, apply, mentions_last));
            if mentions_last { keeping_last_move(cx, || step) } else { step }
        };
        let Some(goes_on) = backtracking.or(forward) else {
            return self.at(cx, self.last, |cx| cx.holds(&[], condition).then(applied(cx)));
        };
        let [step_table, site_table] = if backtracking.is_some() { &self.tracks.backward } else { &self.tracks.onward };
        cx.code.local("step", self.step, |step| {
            cx.code.local("to", self.last, |to| {
                cx.code.block(|done| {
                    cx.code.range("taken", 0, self.tracks.longest, |taken| {
                        let unless_going_on =
                            self.at(cx, to, |cx| cx.given(&from_start, goes_on)).negated().then(done.leave());
                        let is_due = cx.code.bind(
                            "from",
                            taken.equals(0).choose(cx.scope.get(Register::From), self.start),
                            |from| self.at(cx, to, |cx| cx.holds(&[(Register::From, from)], condition)),
                        );
                        let is_last =
                            if backtracking.is_some() { to.get().equals(self.start) } else { to.get().equals(-1) };
                        let moved =
                            [to.set(site_table.at(step)), step.set(step_table.at(step)), is_last.then(done.leave())];
                        seq([
                            is_due.choose(self.at(cx, to, applied), done.leave()),
                            unless_going_on.clone(),
                            seq(moved),
                            unless_going_on,
                        ])
                    })
                })
            })
        })
    }
}

impl Sowing<'_> {
    /// Lowers `body` with `(to)` at a site of the harvest, and `(value)` as sowing left it.
    fn at<T: Typed>(&self, cx: &Lowering, to: Variable<Int>, body: impl FnOnce(&Lowering) -> T) -> T {
        cx.code.bind_all("to", [to.get(), self.left.get()], |[to, left]| {
            cx.with(&[(Register::To, to), (Register::Value, left)], body)
        })
    }
}

/// A guess at the sites that get no seed: those that are skipped whatever is on the board, when turns go round as usual.
fn usually_skipped(cx: &Lowering, to: Unknown, is_skipped: &Bool) -> SiteSet {
    let next = cx.scope.mover % cx.equipment.players + 1;
    let is_skipped = is_skipped.ir().substitute(cx.state.next.var(), &next.into());
    (0..cx.equipment.total_sites).filter(|&site| statics::value(&is_skipped, Some((to.0, site))) == Some(1)).collect()
}
