//! Keeps each line of a large board as the bits of one integer, so that a run shows after a few shifts.
//!
//! ```text
//! before:  stones = stones | {to}; if line(to, stones, 5) { win }
//! after:   set `to`'s bit in its four lines; runs = whether any holds five in a row; if runs and line(…) { win }
//! ```
//!
//! If the lines through the newest piece hold no run of the length, that piece makes none. Only otherwise is the real test
//! made. So the bits may show more pieces than there are: a line that is too long for an integer is wound round it, and
//! pieces that go many at a time leave their bits behind.

use ludc_ir::{Class, Expr, IntTable, Intrinsic, Lines, Op, Table, Type, Var};
use rustc_hash::FxHashSet;

use super::{Fact, Scratch, all_named};
use crate::context::Context;

/// The bits of an integer that can be shifted.
const BITS: usize = 31;
const LONGEST_RUN: usize = 12;
const MOST_LINES_THROUGH: usize = 6;

/// The lines, the site and the length, if this asks for an unbroken line of a known length.
fn line_test(question: &Expr) -> Option<(&Table<Lines>, &Expr, usize)> {
    let (Op::Intrinsic(Intrinsic::Line(lines, rule)), [site, _, length]) = question.parts() else { return None };
    let length = usize::try_from(length.as_int()?).ok().filter(|&length| length >= 2)?;
    (rule.contiguous && site.is_quick()).then_some((lines, site, length))
}

pub(super) fn for_questions(cx: &mut Context, questions: &[Expr]) -> Option<Box<dyn Fact>> {
    // A board of one word is tested against masks, which needs no upkeep.
    let tests: Vec<_> = questions.iter().filter_map(line_test).filter(|_| cx.sites > 64).collect();
    // A long run holds a short one, so the shortest test serves all.
    let length = tests.iter().map(|&(.., length)| length.min(LONGEST_RUN)).min()?;
    let tables: FxHashSet<&Table<Lines>> = tests.iter().map(|&(lines, ..)| lines).collect();
    let mut lines: Vec<Vec<u16>> = tables.into_iter().flat_map(|table| whole_lines(table)).collect();
    lines.retain(|line| line.len() >= length);
    lines.sort_unstable();
    lines.dedup();
    Some(Box::new(Runs::new(cx, &lines, length)?))
}

fn whole_lines(lines: &Lines) -> FxHashSet<Vec<u16>> {
    let through = (0..).zip(&lines.0).flat_map(|(site, lines)| lines.iter().map(move |line| (site, line)));
    let whole = through.map(|(site, line)| {
        let mut sites: Vec<u16> = line.behind.iter().rev().chain(&[site]).chain(&line.ahead).copied().collect();
        if sites.first() > sites.last() {
            sites.reverse();
        }
        sites
    });
    whole.collect()
}

struct Runs {
    length: usize,
    longest_line: usize,
    /// The bits of each line. The first is a spare, for the sites that lie on fewer lines than others.
    words: Scratch,
    /// For each line through a site: its index, and the site's bits in it.
    through: Vec<[Table<IntTable>; 2]>,
    /// The site last added, and a number that is zero unless one of its lines then held a run.
    newest: Var,
    found: Var,
}

impl Runs {
    fn new(cx: &mut Context, lines: &[Vec<u16>], length: usize) -> Option<Self> {
        // On a line that is wound round, the first few places have a second bit, so that no run is cut in two.
        let turn = BITS + 1 - length;
        let wound = |at: usize| (at % turn..BITS).step_by(turn).fold(0, |bits, bit| bits | 1 << bit);
        let mut places = vec![Vec::new(); cx.sites];
        for (index, line) in (1..).zip(lines) {
            for (at, &site) in line.iter().enumerate() {
                places.get_mut(usize::from(site))?.push([index, if line.len() > BITS { wound(at) } else { 1 << at }]);
            }
        }
        let most = places.iter().map(Vec::len).max().filter(|&most| most <= MOST_LINES_THROUGH)?;
        let table = |nth: usize, part: usize| {
            let values = places.iter().map(|place| place.get(nth).map_or(0, |place| place[part]));
            Table::of_ints(["line", "bit"][part], values, 0)
        };
        let longest_line = lines.iter().map(Vec::len).max()?;
        let [newest, found] = ["newest", "runs"].map(|name| cx.vars.add(name, Type::Int, Class::Port));
        let words = Scratch::new(cx, "lines", lines.len() + 1, if longest_line < 16 { 2 } else { 4 });
        let through = (0..most).map(|nth| [table(nth, 0), table(nth, 1)]).collect();
        Some(Self { length, longest_line, words, through, newest, found })
    }

    /// Zero unless one of the lines holds a run. Two short lines fit in one integer, with a gap between them.
    fn runs_in(&self, cx: &mut Context, lines: &[Expr]) -> Expr {
        let together = lines.chunks(if self.longest_line < 16 { 2 } else { 1 }).map(|pair| match pair {
            [low, high] => high.shift_left(16).bit_or(low),
            _ => pair[0].clone(),
        });
        together.map(|bits| runs(cx, &bits, 1, self.length)).reduce(|a, b| a.bit_or(b)).unwrap_or(0.into())
    }
}

impl Fact for Runs {
    fn reset(&self) -> Expr {
        Expr::seq([self.words.clear(), self.newest.set(-1), self.found.set(1)])
    }

    fn add(&self, cx: &mut Context, site: &Expr) -> Expr {
        let words = self.words.array;
        let marked = self.through.iter().map(|[line, bit]| words.load(line.lookup(site)).bit_or(bit.lookup(site)));
        all_named(cx, "line", marked.collect(), |cx, lines| {
            let stores = self.through.iter().zip(lines).map(|([line, _], bits)| words.store(line.lookup(site), bits));
            Expr::seq(stores.chain([self.found.set(self.runs_in(cx, lines)), self.newest.set(site)]))
        })
    }

    fn remove(&self, site: &Expr) -> Expr {
        let words = self.words.array;
        let cleared = |[line, bit]: &[Table<IntTable>; 2]| {
            words
                .store(line.lookup(site), words.load(line.lookup(site)).bit_and(Expr::from(-1).minus(bit.lookup(site))))
        };
        if self.longest_line > BITS { Expr::unit() } else { Expr::seq(self.through.iter().map(cleared)) }
    }

    fn answer(&self, _: &mut Context, question: &Expr) -> Option<Expr> {
        let (_, site, _) = line_test(question)?;
        Some(site.differs(self.newest).or(self.found.get().differs(0)).and(question.seldom()))
    }
}

/// Given the bits that start a run of `known`, those that start one of `length`.
fn runs(cx: &mut Context, starts: &Expr, known: usize, length: usize) -> Expr {
    match known.min(length - known) {
        0 => starts.clone(),
        step => cx.named("run", starts, |cx, starts| {
            runs(cx, &starts.bit_and(starts.shift_right(step)), known + step, length)
        }),
    }
}
