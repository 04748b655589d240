//! Keeps each line of a large board as the bits of one integer, so that a run shows after a few shifts.
//!
//! ```text
//! before:  stones = stones | {to}; if line(to, stones, 5) { win }
//! after:   set `to`'s bit in its four lines; runs = whether any holds five in a row; if runs and line(…) { win }
//! ```
//!
//! If the lines through the newest piece hold no run of the length, that piece makes none. Only otherwise is the real test
//! made. It applies only if every change to the set adds or removes one site, so that the bits can follow it.

use ludc_ir::{Class, Expr, IntTable, Intrinsic, Lines, Op, Table, Type, Var};

use super::playouts::Upkeep;
use crate::context::Context;

const LONGEST_LINE: usize = 31;
const MOST_LINES_THROUGH: usize = 4;

pub(super) fn track_lines(cx: &mut Context, game: &Expr, upkeep: &mut Upkeep) -> Expr {
    // A board of one word is tested against masks, which needs no upkeep.
    if cx.sites <= 64 {
        return game.clone();
    }
    let mut tests: Vec<LineTest> = Vec::new();
    game.visit(&mut |expr| tests.extend(LineTest::of(expr)));
    // A long run holds a short one, so the shortest test of each set serves all of its tests.
    tests.sort_by_key(|test| (test.set, test.length));
    tests.dedup_by_key(|test| test.set);

    let mut game = game.clone();
    for shortest in tests {
        let is_other_change =
            |expr: &Expr| *expr.op() == Op::Set(shortest.set) && Edit::of(expr, shortest.set).is_none();
        if !game.mentions(&is_other_change)
            && let Some(tracker) = Tracker::new(cx, &shortest.lines)
        {
            game = tracker.serve(cx, &game, &shortest, upkeep);
        }
    }
    game
}

/// Whether a site and a set of the position make an unbroken line of a known length.
struct LineTest {
    lines: Table<Lines>,
    site: Expr,
    set: Var,
    length: i64,
}

impl LineTest {
    fn of(expr: &Expr) -> Option<Self> {
        let (Op::Intrinsic(Intrinsic::Line(lines, rule)), [site, set, length]) = expr.parts() else { return None };
        let (set, length) = (set.as_var().filter(|set| set.class == Class::State)?, length.as_int()?);
        let fits = rule.contiguous && site.is_quick() && (2..=LONGEST_LINE as i64).contains(&length);
        fits.then(|| Self { lines: lines.clone(), site: site.clone(), set, length })
    }
}

/// A statement that changes a set by one site.
enum Edit<'a> {
    Add(&'a Expr),
    Remove(&'a Expr),
}

impl<'a> Edit<'a> {
    fn of(statement: &'a Expr, set: Var) -> Option<Self> {
        let (op, [value]) = statement.parts() else { return None };
        let (change @ (Op::Union | Op::Without), [old, single]) = value.parts() else { return None };
        let (Op::Single, [site]) = single.parts() else { return None };
        let is_edit = *op == Op::Set(set) && old.as_var() == Some(set) && site.is_quick();
        is_edit.then_some(if *change == Op::Union { Self::Add(site) } else { Self::Remove(site) })
    }
}

struct Tracker {
    /// A bit for each site of each line. The first is a spare, for the sites that lie on fewer lines than others.
    words: Var,
    /// Whether two lines fit in one integer.
    is_short: bool,
    /// For each line through a site: its index, and the site's bit in it.
    through: Vec<[Table<IntTable>; 2]>,
}

impl Tracker {
    fn new(cx: &mut Context, lines: &Lines) -> Option<Self> {
        let mut all: Vec<Vec<u16>> = vec![Vec::new()];
        let mut indexes = rustc_hash::FxHashMap::default();
        for (site, line) in
            lines.0.iter().enumerate().flat_map(|(site, lines)| lines.iter().map(move |line| (site, line)))
        {
            let mut sites: Vec<u16> =
                line.behind.iter().rev().chain(&[site as u16]).chain(&line.ahead).copied().collect();
            if sites.first() > sites.last() {
                sites.reverse();
            }
            indexes.entry(sites.clone()).or_insert_with(|| all.push(sites));
        }
        let mut places = vec![Vec::new(); cx.sites];
        for (index, line) in (0..).zip(&all).filter(|(_, line)| line.len() > 1) {
            for (at, &site) in line.iter().enumerate() {
                places.get_mut(usize::from(site))?.push([index, 1i32.checked_shl(at as u32)?]);
            }
        }
        let (longest, most) = (all.iter().map(Vec::len).max()?, places.iter().map(Vec::len).max()?);
        if longest > LONGEST_LINE || most > MOST_LINES_THROUGH {
            return None;
        }
        let words = cx.vars.add("lines", Type::Array, Class::Port);
        (cx.vars[words].len, cx.vars[words].width) = (all.len(), 4);
        let table = |nth: usize, part: usize| {
            Table::of_ints(
                ["line", "bit"][part],
                places.iter().map(|place| place.get(nth).map_or(0, |place| place[part])),
                0,
            )
        };
        Some(Self {
            words,
            is_short: longest < 16,
            through: (0..most).map(|nth| [table(nth, 0), table(nth, 1)]).collect(),
        })
    }

    /// The game with the lines kept up, and with each test of the set put behind the quick one.
    fn serve(&self, cx: &mut Context, game: &Expr, shortest: &LineTest, upkeep: &mut Upkeep) -> Expr {
        let set = shortest.set;
        let (first, site) = (cx.vars.add_like(self.words, Class::Port), cx.vars.add("site", Type::Int, Class::Bound));
        let [newest, runs] = ["newest", "runs"].map(|name| cx.vars.add(name, Type::Int, Class::Port));
        let cleared = site.for_range(0, cx.vars[first].len, self.words.store(site, 0));
        let added = self.add(cx, &site.get(), &mut |_, _| Expr::unit());
        upkeep.once.extend([cleared, site.for_each(set, added), first.set(self.words)]);
        upkeep.each_game.extend([self.words.set(first), newest.set(-1), runs.set(1)]);
        // On the VM the upkeep would cost more than it saves.
        let is_native = Expr::new(Op::IsNative, []);
        game.rewrite(&mut |expr| match (Edit::of(&expr, set), LineTest::of(&expr)) {
            (Some(Edit::Add(site)), _) => {
                let found = self.add(cx, site, &mut |cx, words| self.runs_in(cx, words, shortest.length));
                Expr::seq([runs.set(is_native.choose(found, 1)), newest.set(site), expr.clone()])
            }
            (Some(Edit::Remove(site)), _) => Expr::seq([is_native.then(self.remove(site)), expr.clone()]),
            (_, Some(test)) if test.lines == shortest.lines && test.set == set => {
                test.site.differs(newest).or(runs.get().differs(0)).and(expr.seldom())
            }
            _ => expr,
        })
    }

    /// Marks the site, and hands the lines through it to `then`.
    fn add(&self, cx: &mut Context, site: &Expr, then: &mut dyn FnMut(&mut Context, &[Var]) -> Expr) -> Expr {
        let names: Vec<Var> = self.through.iter().map(|_| cx.vars.add("line", Type::Int, Class::Bound)).collect();
        self.through.iter().zip(&names).rev().fold(then(cx, &names), |rest, ([line, bit], &name)| {
            name.bind(
                self.words.load(line.lookup(site)).bit_or(bit.lookup(site)),
                Expr::seq([self.words.store(line.lookup(site), name), rest]),
            )
        })
    }

    fn remove(&self, site: &Expr) -> Expr {
        Expr::seq(self.through.iter().map(|[line, bit]| {
            self.words.store(
                line.lookup(site),
                self.words.load(line.lookup(site)).bit_and(Expr::from(-1).minus(bit.lookup(site))),
            )
        }))
    }

    /// Zero unless one of the lines holds a run. Two short lines fit in one integer, with a gap between them.
    fn runs_in(&self, cx: &mut Context, lines: &[Var], length: i64) -> Expr {
        let together = lines.chunks(if self.is_short { 2 } else { 1 }).map(|pair| match *pair {
            [low, high] => high.get().shift_left(16).bit_or(low),
            _ => pair[0].get(),
        });
        together.map(|bits| runs(cx, &bits, 1, length)).reduce(|a, b| a.bit_or(b)).unwrap_or(0.into())
    }
}

/// Given the bits that start a run of `known`, those that start one of `length`.
fn runs(cx: &mut Context, starts: &Expr, known: i64, length: i64) -> Expr {
    match known.min(length - known) {
        0 => starts.clone(),
        step => cx.named("run", starts, |cx, starts| {
            runs(cx, &starts.bit_and(starts.shift_right(step)), known + step, length)
        }),
    }
}
