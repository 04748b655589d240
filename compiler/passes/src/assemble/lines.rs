//! Keeps each line of a large board as one integer, so that a run shows after a few shifts.
//!
//! A line that holds no run of the length rules one out. Only otherwise is the real test made.

use ludc_ir::{Class, Expr, IntTable, Intrinsic, Lines, Op, Table, Type, Var};

use super::playouts::Upkeep;
use crate::context::{Context, mentions};

const LONGEST_LINE: usize = 31;
const MOST_LINES_THROUGH: usize = 4;

pub(super) fn track_lines(cx: &mut Context, game: &Expr, upkeep: &mut Upkeep) -> Expr {
    let mut asked: Vec<(Table<Lines>, Var)> = Vec::new();
    game.visit(&mut |expr| {
        asked.extend(line_test(expr).map(|(lines, _, set, _)| (lines.clone(), set)).filter(|new| !asked.contains(new)))
    });
    // On the VM the upkeep would cost more than it saves.
    let (mut game, is_native) = (game.clone(), Expr::new(Op::IsNative, []));
    // A board of one word is tested against masks, which needs no upkeep.
    for (lines, set) in asked.into_iter().filter(|_| cx.sites > 64).collect::<Vec<_>>() {
        let is_other_change = |expr: &Expr| *expr.op() == Op::Set(set) && edit(expr, set).is_none();
        let Some(tracker) = (!mentions(&game, &is_other_change)).then(|| Tracker::new(cx, &lines)).flatten() else {
            continue;
        };
        let (first, site) =
            (cx.vars.add_like(tracker.words, Class::Port), cx.vars.add("site", Type::Int, Class::Bound));
        let cleared = site.for_range(0, cx.vars[first].len, tracker.words.store(site, 0));
        upkeep.once.extend([cleared, site.for_each(set, tracker.change(&site.get(), true)), first.set(tracker.words)]);
        upkeep.each_game.push(tracker.words.set(first));
        game = game.rewrite(&mut |expr| match (edit(&expr, set), line_test(&expr)) {
            (Some((site, is_added)), _) => Expr::seq([is_native.then(tracker.change(site, is_added)), expr.clone()]),
            (_, Some((same, site, asked, length))) if *same == lines && asked == set => {
                is_native.negated().or(tracker.may_hold(cx, site, length)).and(&expr)
            }
            _ => expr,
        });
    }
    game
}

/// The lines, the site, the set and the length.
fn line_test(expr: &Expr) -> Option<(&Table<Lines>, &Expr, Var, i64)> {
    let (Op::Intrinsic(Intrinsic::Line(lines, rule)), [site, set, length]) = expr.parts() else { return None };
    let (set, length) = (set.as_var().filter(|set| set.class == Class::State)?, length.as_int()?);
    (rule.contiguous && site.is_speculable() && (2..=LONGEST_LINE as i64).contains(&length))
        .then_some((lines, site, set, length))
}

/// The one site that a statement adds to the set, or takes from it.
fn edit(statement: &Expr, set: Var) -> Option<(&Expr, bool)> {
    let (op, [value]) = statement.parts() else { return None };
    let (change @ (Op::Union | Op::Without), [old, single]) = value.parts() else { return None };
    let (Op::Single, [site]) = single.parts() else { return None };
    (*op == Op::Set(set) && old.as_var() == Some(set) && site.is_speculable()).then_some((site, *change == Op::Union))
}

struct Tracker {
    /// A bit for each site of each line. The first is a spare, for the sites that lie on fewer lines than others.
    words: Var,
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
        (cx.vars[words].len, cx.vars[words].width) = (all.len(), if longest < 16 { 2 } else { 4 });
        let table = |nth: usize, part: usize| {
            Table::of_ints(
                ["line", "bit"][part],
                places.iter().map(|place| place.get(nth).map_or(0, |place| place[part])),
                0,
            )
        };
        Some(Self { words, through: (0..most).map(|nth| [table(nth, 0), table(nth, 1)]).collect() })
    }

    fn change(&self, site: &Expr, is_added: bool) -> Expr {
        Expr::seq(self.through.iter().map(|[line, bit]| {
            let with = self.words.load(line.at(site)).bit_or(bit.at(site));
            self.words.store(line.at(site), if is_added { with } else { with.minus(bit.at(site)) })
        }))
    }

    /// The site itself counts, whether or not it is in the set.
    fn may_hold(&self, cx: &mut Context, site: &Expr, length: i64) -> Expr {
        let runs = self
            .through
            .iter()
            .map(|[line, bit]| runs(cx, &self.words.load(line.at(site)).bit_or(bit.at(site)), 1, length));
        runs.reduce(|a, b| a.bit_or(b)).map_or(false.into(), |runs| runs.differs(0))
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
