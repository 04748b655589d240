//! Open lines: for each line that the rules ask about, how many of its places a player has partly filled and no enemy has
//! touched.
//!
//! The windows of one shape are counted all at once, by shifting the sets. On a square board there are four shapes.

use std::collections::{BTreeMap, BTreeSet};

use ludc_ir::{Expr, Intrinsic, Lines, SiteSet, Table, Type, Var};

use crate::design::{Design, belief};
use crate::reader::Reader;

const LONGEST: usize = 7;
const MOST_RULES: usize = 2;
/// A shape with fewer windows than this is quicker to count window by window.
const WORTH_SHIFTING: usize = 5;
const MOST_SHAPES: usize = 24;
const MOST_SINGLE_WINDOWS: usize = 300;

pub(super) fn open_lines(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    let mut rules: Vec<(Table<Lines>, usize)> = Vec::new();
    for (intrinsic, operands) in reader.intrinsics(player) {
        if let (Intrinsic::Line(lines, _), Some(length)) = (intrinsic, operands.get(2).and_then(Expr::as_int)) {
            let rule = (lines, length as usize);
            rules.extend(((2..=LONGEST).contains(&rule.1) && !rules.contains(&rule)).then_some(rule));
        }
    }
    let of_rule = |(index, (lines, length)): (usize, &(Table<Lines>, usize))| {
        design.with("own", reader.on_board(player), |design, own| {
            let open = reader.empty().union(&own);
            design.with("open", open, |design, open| {
                let counts: Vec<Var> = (0..*length).map(|_| design.local("windows", Type::Int)).collect();
                let counter = Counter { own, open, counts };
                let counting = counter.count(design, &windows(lines, *length, &reader.board));
                let code = Expr::seq([counting, counter.terms(design, player, index)]);
                counter.counts.iter().fold(code, |code, count| count.bind(0, code))
            })
        })
    };
    Expr::seq(rules.iter().take(MOST_RULES).enumerate().map(of_rule))
}

/// Each run of so many sites in line, in ascending order.
fn windows(lines: &Lines, length: usize, board: &SiteSet) -> BTreeSet<Vec<usize>> {
    let mut windows = BTreeSet::new();
    for (site, lines) in lines.0.iter().enumerate() {
        for ray in lines.iter().flat_map(|line| [&line.ahead, &line.behind]).filter_map(|ray| ray.get(..length - 1)) {
            let window: SiteSet = ray.iter().map(|&site| usize::from(site)).chain([site]).collect();
            windows.extend((window.len() == length && window.is_subset(board)).then(|| window.iter().collect()));
        }
    }
    windows
}

struct Counter {
    own: Expr,
    /// The sites that are the player's or empty.
    open: Expr,
    /// By how many of its sites the player has, from one, the number of open windows.
    counts: Vec<Var>,
}

impl Counter {
    fn count(&self, design: &mut Design, windows: &BTreeSet<Vec<usize>>) -> Expr {
        let mut shapes: BTreeMap<Vec<usize>, SiteSet> = BTreeMap::new();
        for window in windows {
            shapes.entry(window.iter().map(|site| site - window[0]).collect()).or_default().insert(window[0]);
        }
        let mut shapes = Vec::from_iter(shapes);
        shapes.sort_by_key(|(_, starts)| std::cmp::Reverse(starts.len()));
        let common = shapes.iter().take(MOST_SHAPES).take_while(|(_, starts)| starts.len() >= WORTH_SHIFTING).count();
        let (common, rare) = shapes.split_at(common);
        let at = |offsets: &[usize], start: usize| offsets.iter().map(|offset| start + offset).collect::<SiteSet>();
        let singles = rare.iter().flat_map(|(offsets, starts)| starts.iter().map(move |start| at(offsets, start)));
        let one_by_one = self.one_by_one(design, singles.take(MOST_SINGLE_WINDOWS).collect());
        Expr::seq(common.iter().map(|(offsets, starts)| self.all_at_once(design, offsets, starts)).chain([one_by_one]))
    }

    /// A window is known by its first site. `at_least[n]` holds the open ones that have over `n` of the player's pieces.
    fn all_at_once(&self, design: &mut Design, offsets: &[usize], starts: &SiteSet) -> Expr {
        let back = |sites: &Expr, offset: usize| sites.shifted(-(offset as i32));
        let open =
            offsets.iter().fold(Expr::from(starts.clone()), |open, &offset| open.intersect(back(&self.open, offset)));
        let at_least: Vec<Var> = offsets.iter().map(|_| design.local("at_least", Type::Sites)).collect();
        design.with("open", open, |design, open| {
            let add_site = |(before, &offset): (usize, &usize)| {
                design.with("has", back(&self.own, offset).intersect(&open), |_, has| {
                    let one_more = |n: usize| if n == 0 { has.clone() } else { has.intersect(at_least[n - 1]) };
                    Expr::seq((0..=before).rev().map(|n| at_least[n].set(one_more(n).union(at_least[n]))))
                })
            };
            let adding = Expr::seq(offsets.iter().enumerate().map(add_site));
            let exactly =
                |n: usize| at_least.get(n + 1).map_or(at_least[n].get(), |&more| at_least[n].get().without(more));
            let tallies = self.counts.iter().enumerate().map(|(n, count)| count.increase(exactly(n).count()));
            let code = Expr::seq([adding].into_iter().chain(tallies));
            at_least.iter().fold(code, |code, set| set.bind(Expr::no_sites(), code))
        })
    }

    fn one_by_one(&self, design: &mut Design, windows: Vec<SiteSet>) -> Expr {
        let (count, windows, index) =
            (windows.len(), Table::of_sets("windows", windows), design.bound("window", Type::Int));
        let window = windows.lookup(index);
        let pieces = window.without(&self.open).any().select(0, window.intersect(&self.own).count());
        let tally = design.with("pieces", pieces, |_, pieces| {
            Expr::seq((1..).zip(&self.counts).map(|(n, count)| count.increase(pieces.equals(n).select(1, 0))))
        });
        index.for_range(0, count, tally)
    }

    fn terms(&self, design: &mut Design, player: usize, rule: usize) -> Expr {
        let length = self.counts.len();
        let of_count = |(pieces, count): (usize, &Var)| {
            let (missing, name) = (length - pieces, ("windows", rule * (LONGEST + 1) + pieces));
            let worth = [0.3, 0.3, 0.1, 0.03, 0.008][missing.min(4)];
            let in_proportion = design.number(player, name, belief(worth, 2.0 * worth), count.get());
            // One threat can be parried, and two cannot.
            let threats = (1..=2)
                .contains(&missing)
                .then(|| design.levels(player, name, 2.0 / missing as f32, 3 * missing, count.get()));
            Expr::seq(threats.into_iter().chain([in_proportion]))
        };
        Expr::seq((1..).zip(&self.counts).map(of_count))
    }
}
