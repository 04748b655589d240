//! The lines through each site, for `(is Line …)` and its like.

use ludc_board::{Direction, SiteType};
use ludc_ir::{IntTable, Line, Lines, Rays, Relation, SiteSet, Table};

use super::Tables;

impl Tables<'_> {
    pub fn lines(&self, kind: SiteType, direction: Direction) -> Table<Lines> {
        self.memos.lines.get((kind, direction), || {
            let sites = self.equipment.board.sites(kind);
            let ray = |radial: &[usize]| radial.iter().skip(1).map(|&site| site as u16).collect();
            let line = |line: &ludc_board::Line| Line {
                ahead: ray(&line.radial),
                behind: ray(line.opposite.as_deref().unwrap_or_default()),
            };
            Table::new(
                "lines",
                Lines((0..sites.len()).map(|site| sites.lines(site, direction).iter().map(line).collect()).collect()),
            )
        })
    }

    /// For each site, those that are in line with it.
    pub fn in_line(&self, kind: Option<SiteType>, direction: Direction) -> Table<Relation> {
        let lines = self.lines(self.equipment.kind(kind), direction);
        let of_site = |lines: &Vec<Line>| {
            lines
                .iter()
                .flat_map(|line| line.ahead.iter().chain(&line.behind))
                .map(|&site| site.into())
                .collect::<SiteSet>()
        };
        self.memos
            .in_line
            .get((self.equipment.kind(kind), direction), || Table::of_sets("in_line", lines.0.iter().map(of_site)))
    }

    /// By site, the one so many steps along its line of this index, or -1. Steps behind are negative.
    pub fn along_line(&self, kind: Option<SiteType>, direction: Direction, line: usize, steps: i32) -> Table<IntTable> {
        let reached = |lines: &Vec<Line>| {
            let ray = if steps > 0 { &lines.get(line)?.ahead } else { &lines.get(line)?.behind };
            ray.get(steps.unsigned_abs() as usize - 1).map(|&site| i32::from(site))
        };
        let lines = self.lines(self.equipment.kind(kind), direction);
        Table::of_ints("along", lines.0.iter().map(|lines| reached(lines).unwrap_or(-1)), -1)
    }

    /// By pair of sites, how far along their line the second is from the first.
    pub fn offsets_in_line(&self, kind: Option<SiteType>, direction: Direction) -> Table<IntTable> {
        let lines = self.lines(self.equipment.kind(kind), direction);
        let count = lines.0.len();
        self.memos.offsets_in_line.get((self.equipment.kind(kind), direction), || {
            if self.limits.count_work(count * count / 8).is_err() {
                return Table::of_ints("offsets", [], 0);
            }
            let mut offsets = vec![0; count * count];
            for (from, line) in
                lines.0.iter().enumerate().flat_map(|(from, lines)| lines.iter().map(move |line| (from, line)))
            {
                let along = (1..).zip(&line.ahead).chain((1..).map(|steps: i32| -steps).zip(&line.behind));
                along.for_each(|(steps, &to)| offsets[from * count + usize::from(to)] = steps);
            }
            Table::of_ints("offsets", offsets, 0)
        })
    }

    /// Like [`line_halves`](Self::line_halves), with the lines that end at the site too. Their other half is empty.
    pub fn all_line_halves(&self, kind: Option<SiteType>, direction: Direction) -> [Table<Rays>; 2] {
        let kind = self.equipment.kind(kind);
        self.memos.both_halves.get((kind, direction), || {
            let lines = self.lines(kind, direction);
            let ahead = lines.0.iter().map(|fan| fan.iter().map(|line| line.ahead.clone()).collect());
            let behind = lines.0.iter().flatten().map(|line| vec![line.behind.clone()]);
            [Table::new("ahead", Rays(ahead.collect())), Table::new("behind", Rays(behind.collect()))]
        })
    }

    /// By site, one half of each line through it. Then, by the number of such a half, the other half.
    pub fn line_halves(&self, kind: SiteType, direction: Direction) -> [Table<Rays>; 2] {
        self.memos.line_halves.get((kind, direction), || {
            let (sites, half) = (self.equipment.board.sites(kind), |radial: &Vec<usize>| {
                radial[1..].iter().map(|&site| site as u16).collect()
            });
            let lines = |site| {
                sites
                    .lines(site, direction)
                    .iter()
                    .filter_map(|line| Some((half(&line.radial), half(line.opposite.as_ref()?))))
            };
            let ahead = (0..sites.len()).map(|site| lines(site).map(|line| line.0).collect()).collect();
            [
                Table::new("ahead", Rays(ahead)),
                Table::new("behind", Rays((0..sites.len()).flat_map(lines).map(|line| vec![line.1]).collect())),
            ]
        })
    }
}
