//! Sowing, as in mancala.

use ludc_ir::Table;

use super::combine::{keeping_last_move, stepping};
use super::prelude::*;
use crate::code::MAX_ITERATIONS;
use crate::equipment::Track;
use crate::tables::SowingTracks;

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
                        let sown = seq([step.set(first), sowing.seeds(cx, &keeps_first)]);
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

    fn drop_seeds(&self, cx: &Lowering, site: &Int, sown: Variable<Int>) -> Statement {
        let effects = maybe(self.sow_effect.as_ref().map(|effect| {
            let moves = cx.for_purpose(Purpose { all_at_once: true, ..cx.scope.purpose }, |cx| cx.lower(effect));
            consume(&cx.code.unnested(&moves), &mut |offer| offer.actions)
        }));
        // A site keeps its own marks when a seed falls on it.
        let marks = Marks::from_fn(|mark| {
            let [before, there] = [self.start, site].map(|site| cx.pieces.mark(mark, self.kind, site));
            Some(before.equals(&there).choose(-1, &there))
        });
        let moved = cx.actions().transfer(
            &Place::new(self.kind, self.start),
            &Place::new(self.kind, site),
            &Transfer::One(marks),
        );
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
