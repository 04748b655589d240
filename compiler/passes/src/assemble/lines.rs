//! Keeps each line of a large board as one integer, so that a run shows after a few shifts.
//!
//! If the lines through the newest piece hold no run of the length, it makes none. Only otherwise is the real test made.

use ludc_ir::{Class, Expr, IntTable, Intrinsic, Lines, Op, Table, Type, Var};

use super::playouts::Upkeep;
use crate::context::Context;

const LONGEST_LINE: usize = 31;
const MOST_LINES_THROUGH: usize = 4;

pub(super) fn track_lines(cx: &mut Context, game: &Expr, upkeep: &mut Upkeep) -> Expr {
    let mut asked: Vec<(Table<Lines>, Var, i64)> = Vec::new();
    // A board of one word is tested against masks, which needs no upkeep.
    if cx.sites > 64 {
        game.visit(&mut |expr| {
            asked.extend(line_test(expr).map(|(lines, _, set, length)| (lines.clone(), set, length)))
        });
    }
    asked.sort_by_key(|&(_, set, length)| (set, length));
    asked.dedup_by_key(|(_, set, _)| *set);
    asked.into_iter().fold(game.clone(), |game, (lines, set, shortest)| {
        let is_other_change = |expr: &Expr| *expr.op() == Op::Set(set) && edit(expr, set).is_none();
        match (!game.mentions(&is_other_change)).then(|| Tracker::new(cx, &lines)).flatten() {
            Some(tracker) => tracker.serve(cx, &game, (&lines, set, shortest), upkeep),
            None => game,
        }
    })
}

/// The lines, the site, the set and the length.
fn line_test(expr: &Expr) -> Option<(&Table<Lines>, &Expr, Var, i64)> {
    let (Op::Intrinsic(Intrinsic::Line(lines, rule)), [site, set, length]) = expr.parts() else { return None };
    let (set, length) = (set.as_var().filter(|set| set.class == Class::State)?, length.as_int()?);
    (rule.contiguous && site.is_quick() && (2..=LONGEST_LINE as i64).contains(&length))
        .then_some((lines, site, set, length))
}

/// The one site that a statement adds to the set, or takes from it.
fn edit(statement: &Expr, set: Var) -> Option<(&Expr, bool)> {
    let (op, [value]) = statement.parts() else { return None };
    let (change @ (Op::Union | Op::Without), [old, single]) = value.parts() else { return None };
    let (Op::Single, [site]) = single.parts() else { return None };
    (*op == Op::Set(set) && old.as_var() == Some(set) && site.is_quick()).then_some((site, *change == Op::Union))
}

struct Tracker {
    /// A bit for each site of each line. The first is a spare, for the sites that lie on fewer lines than others.
    words: Var,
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

    fn serve(
        &self,
        cx: &mut Context,
        game: &Expr,
        (lines, set, shortest): (&Table<Lines>, Var, i64),
        upkeep: &mut Upkeep,
    ) -> Expr {
        let (first, site) = (cx.vars.add_like(self.words, Class::Port), cx.vars.add("site", Type::Int, Class::Bound));
        let [newest, runs] = ["newest", "runs"].map(|name| cx.vars.add(name, Type::Int, Class::Port));
        let cleared = site.for_range(0, cx.vars[first].len, self.words.store(site, 0));
        let added = self.add(cx, &site.get(), &mut |_, _| Expr::unit());
        upkeep.once.extend([cleared, site.for_each(set, added), first.set(self.words)]);
        upkeep.each_game.extend([self.words.set(first), newest.set(-1), runs.set(1)]);
        // On the VM the upkeep would cost more than it saves.
        let is_native = Expr::new(Op::IsNative, []);
        game.rewrite(&mut |expr| match (edit(&expr, set), line_test(&expr)) {
            (Some((site, true)), _) => {
                let found = self.add(cx, site, &mut |cx, words| self.runs_in(cx, words, shortest));
                Expr::seq([runs.set(is_native.choose(found, 1)), newest.set(site), expr.clone()])
            }
            (Some((site, false)), _) => Expr::seq([is_native.then(self.remove(site)), expr.clone()]),
            (_, Some((same, site, asked, _))) if same == lines && asked == set => {
                site.differs(newest).or(runs.get().differs(0)).and(expr.seldom())
            }
            _ => expr,
        })
    }

    /// Marks the site, and hands the lines through it to `then`.
    fn add(&self, cx: &mut Context, site: &Expr, then: &mut dyn FnMut(&mut Context, &[Var]) -> Expr) -> Expr {
        let names: Vec<Var> = self.through.iter().map(|_| cx.vars.add("line", Type::Int, Class::Bound)).collect();
        self.through.iter().zip(&names).rev().fold(then(cx, &names), |rest, ([line, bit], &name)| {
            name.bind(
                self.words.load(line.at(site)).bit_or(bit.at(site)),
                Expr::seq([self.words.store(line.at(site), name), rest]),
            )
        })
    }

    fn remove(&self, site: &Expr) -> Expr {
        Expr::seq(self.through.iter().map(|[line, bit]| {
            self.words.store(line.at(site), self.words.load(line.at(site)).bit_and(Expr::from(-1).minus(bit.at(site))))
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
