//! Puts variants side by side, and tells which of their differences are more than noise.

use serde::Serialize;

use super::findings::{headline, warnings};
use super::statistics::{Belief, Sample, Unit};
use super::{Analysis, Estimate, Row};
use crate::text::{aligned, counted, printable};

/// The chance that variants which do not differ are said to, in any measure and any pair.
const FALSE_ALARMS: f64 = 0.01;
/// A measure from fewer games is not compared.
const FEWEST_GAMES: f64 = 12.0;
/// So many variants fit beside one another in a terminal.
const COLUMNS: usize = 4;

/// One measure in which a variant differs from another.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    pub measure: String,
    /// The other variant.
    pub from: String,
    /// This variant's figure less the other's.
    pub by: Estimate,
}

struct Measure {
    name: String,
    /// By variant.
    samples: Vec<Option<Sample>>,
    /// The higher and the lower variant of each pair that differs by more than noise.
    gaps: Vec<(usize, usize)>,
}

pub struct Comparison<'a> {
    names: Vec<String>,
    analyses: Vec<&'a Analysis>,
    measures: Vec<Measure>,
}

/// All that is measured at the strong levels, by name.
pub(super) fn measures_of(analysis: &Analysis) -> Vec<(String, Sample)> {
    let Analysis { strong, feel, players, .. } = analysis;
    // With two seats, one score says all.
    let seats = (1..).zip(&strong.scores).take(if *players == 2 { 1 } else { *players });
    let mut measures: Vec<_> = seats.map(|(seat, score)| (format!("P{seat} scores"), *score)).collect();
    let contest = [("draws", strong.draws), ("score with double the thinking", strong.doubling)];
    let named = contest.into_iter().filter(|_| *players > 1).chain(feel.measures());
    measures.extend(named.map(|(name, sample)| (name.to_owned(), sample)));
    measures.extend(
        analysis.counts.iter().map(|count| (format!("count of {}", printable(&count.expression)), count.per_game)),
    );
    measures.retain(|(_, sample)| sample.estimate().is_some());
    measures
}

/// With enough games any gap is more than noise, but no player would feel one smaller than this.
fn least_gap(sample: Sample) -> f64 {
    if sample.unit == Unit::Number { 0.08 * sample.mean() } else { 0.04 }
}

impl<'a> Comparison<'a> {
    /// The variants must have been [analysed alike](super::analyse_alike).
    pub fn of(variants: impl IntoIterator<Item = (String, &'a Analysis)>) -> Self {
        let (names, analyses): (Vec<String>, Vec<&Analysis>) = variants.into_iter().unzip();
        let mut measures: Vec<Measure> = Vec::new();
        for (variant, analysis) in analyses.iter().enumerate() {
            for (name, sample) in measures_of(analysis) {
                let at = measures.iter().position(|known| known.name == name).unwrap_or_else(|| {
                    measures.push(Measure { name, samples: vec![None; names.len()], gaps: Vec::new() });
                    measures.len() - 1
                });
                measures[at].samples[variant] = Some(sample);
            }
        }
        let mut comparison = Self { names, analyses, measures };
        comparison.find_gaps();
        comparison
    }

    /// Those that could be analysed, each named by as little as tells it from the others.
    pub fn of_rows(rows: &'a [Row]) -> Self {
        let is_one_file = rows.iter().all(|row| row.file == rows[0].file);
        let name = |row: &Row| match row.item.as_ref().and_then(|item| item.split_once('/')) {
            Some((_, item)) if is_one_file => printable(item),
            _ => row.title(),
        };
        Self::of(rows.iter().filter_map(|row| Some((name(row), &row.result.as_ref().ok()?.1))))
    }

    /// By how much one variant's figure exceeds another's, if both rest on enough games.
    fn gap(&self, measure: &Measure, (a, b): (usize, usize)) -> Option<Belief> {
        let trusted = |variant: usize| {
            let sample = measure.samples[variant]?.scaled(self.analyses[variant].strong.variety);
            (sample.count() >= FEWEST_GAMES).then(|| sample.belief())
        };
        Some(trusted(a)?.minus(trusted(b)?))
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let count = self.names.len();
        (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
    }

    /// Holm's method: of many tests, some would pass by luck, so each must clear a higher bar.
    fn find_gaps(&mut self) {
        let mut tests = Vec::new();
        for (at, measure) in self.measures.iter().enumerate() {
            tests.extend(self.pairs().filter_map(|pair| Some((at, pair, self.gap(measure, pair)?))));
        }
        tests.sort_by(|a, b| b.2.z().abs().total_cmp(&a.2.z().abs()));
        let passed = tests
            .iter()
            .enumerate()
            .take_while(|(rank, test)| test.2.p_value() * (tests.len() - rank) as f64 <= FALSE_ALARMS);
        for (_, &(at, (a, b), gap)) in passed {
            let measure = &mut self.measures[at];
            let matters = measure.samples[a].is_some_and(|sample| gap.mean.abs() >= least_gap(sample));
            measure.gaps.extend(matters.then_some(if gap.mean > 0.0 { (a, b) } else { (b, a) }));
        }
    }

    pub fn differences_of(&self, variant: usize) -> Vec<Difference> {
        let mut differences = Vec::new();
        for measure in &self.measures {
            let others = (0..self.names.len())
                .filter(|&other| [(variant, other), (other, variant)].iter().any(|pair| measure.gaps.contains(pair)));
            differences.extend(others.filter_map(|other| {
                let by = self.gap(measure, (variant, other))?.estimate();
                Some(Difference { measure: measure.name.clone(), from: self.names[other].clone(), by })
            }));
        }
        differences
    }

    /// A row of headings, and one for each measure. A star marks those in which some variants differ.
    pub(super) fn rows(&self) -> Vec<Vec<String>> {
        let row = |name: &str, cell: &dyn Fn(usize) -> String| {
            std::iter::once(name.to_owned()).chain((0..self.names.len()).map(cell)).collect()
        };
        let mut rows = vec![
            row("", &|variant| self.names[variant].clone()),
            row("verdict", &|variant| headline(self.analyses[variant].verdict)),
            row("games", &|variant| self.analyses[variant].feel.games.to_string()),
        ];
        if self.analyses.iter().any(|analysis| !warnings(analysis).is_empty()) {
            rows.insert(2, row("warnings", &|variant| warnings(self.analyses[variant])));
        }
        rows.extend(self.measures.iter().map(|measure| {
            let name = format!("{}{}", measure.name, if measure.gaps.is_empty() { "" } else { " *" });
            row(&name, &|variant| measure.samples[variant].map(|sample| sample.to_string()).unwrap_or_default())
        }));
        rows
    }

    /// Each measure's name, whether some variants differ in it, and its figures by variant.
    pub(super) fn measures(&self) -> impl Iterator<Item = (&str, bool, &[Option<Sample>])> {
        self.measures.iter().map(|measure| (measure.name.as_str(), !measure.gaps.is_empty(), &measure.samples[..]))
    }

    pub(super) fn names(&self) -> &[String] {
        &self.names
    }

    /// Who played.
    pub(super) fn terms(&self) -> String {
        let Some(first) = self.analyses.iter().find(|analysis| !analysis.ladder.is_empty()) else {
            return "There was no time for a game between players who think: allow more with --seconds.".to_owned();
        };
        let strong = first.ladder.iter().rev().take(super::ladder::STRONG_LEVELS).rev();
        let levels: Vec<_> = strong.map(|level| level.iterations.to_string()).collect();
        format!(
            "Every variant was played by {}, at {} {} a move.",
            first.player_in_full(),
            levels.join(", "),
            first.unit()
        )
    }

    pub fn findings(&self) -> Vec<String> {
        let mut findings: Vec<_> = self.measures.iter().filter_map(|measure| self.gaps_in_words(measure)).collect();
        if findings.is_empty() {
            findings.push("No difference in play is more than noise.".to_owned());
        }
        let unseen = |measure: &Measure| {
            let gaps = self.pairs().map(|pair| self.gap(measure, pair).map(Belief::estimate));
            let widest = gaps
                .map(|gap| gap.map(|gap| gap.high.max(-gap.low)))
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .reduce(f64::max)?;
            let sample = measure.samples.iter().flatten().next()?;
            let bound = if sample.unit == Unit::Number {
                sample.written(widest)
            } else {
                counted((100.0 * widest).ceil() as usize, "point")
            };
            Some(format!("{} ({bound})", measure.name))
        };
        let alike: Vec<_> = self.measures.iter().filter(|measure| measure.gaps.is_empty()).filter_map(unseen).collect();
        findings.extend((!alike.is_empty()).then(|| {
            format!("These show no clear difference, though one could be as large as this: {}.", alike.join(", "))
        }));
        findings.extend(self.caution());
        let is_learnt = self.analyses.iter().any(|analysis| analysis.has_learnt);
        findings.extend(is_learnt.then(|| {
            "Each variant's player has learnt its own evaluation, and that alone may cause such differences.".to_owned()
        }));
        findings
    }

    /// `"comebacks" differs by more than noise: Huge is above Flat, None; Flat is above None.`
    fn gaps_in_words(&self, measure: &Measure) -> Option<String> {
        let mut order: Vec<usize> = (0..self.names.len()).collect();
        let mean = |variant: usize| measure.samples[variant].map_or(0.0, |sample| sample.mean());
        order.sort_by(|&a, &b| mean(b).total_cmp(&mean(a)));
        let above = |&higher: &usize| {
            let lower: Vec<_> = order
                .iter()
                .filter(|&&lower| measure.gaps.contains(&(higher, lower)))
                .map(|&lower| self.names[lower].as_str())
                .collect();
            (!lower.is_empty()).then(|| format!("{} is above {}", self.names[higher], lower.join(", ")))
        };
        let claims: Vec<_> = order.iter().filter_map(above).collect();
        (!claims.is_empty()).then(|| format!("\"{}\" differs by more than noise: {}.", measure.name, claims.join("; ")))
    }

    /// Why a difference in the scores may mislead.
    fn caution(&self) -> Option<String> {
        if self.analyses.iter().any(|analysis| analysis.players != self.analyses[0].players) {
            return Some(
                "The variants are for different numbers of players, so their scores cannot be compared.".to_owned(),
            );
        }
        self.measures.iter().find(|measure| measure.name == "P1 scores" && !measure.gaps.is_empty())?;
        let size = |analysis: &&Analysis| analysis.skilled.mean_length * analysis.skilled.branching;
        let sizes = || self.analyses.iter().map(size).filter(|&size| size > 0.0);
        (sizes().reduce(f64::max)? > 2.0 * sizes().reduce(f64::min)?).then(|| {
            "The same thinking goes less far in a larger game, so a larger variant may only seem to be fairer."
                .to_owned()
        })
    }

    pub fn text(&self) -> String {
        let rows = self.rows();
        let block = |first: usize| {
            let cells = |row: &Vec<String>| row[..1].iter().chain(row[first..].iter().take(COLUMNS)).cloned().collect();
            aligned(&rows.iter().map(cells).collect::<Vec<_>>())
        };
        let blocks: Vec<_> = (1..=self.names.len()).step_by(COLUMNS).map(block).collect();
        format!("{}\n\n{}\n{}\n", self.terms(), blocks.join("\n"), self.findings().join("\n"))
    }
}
