//! The plots of a report.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::chart::{Axis, Chart};
use crate::analysis::ladder::Level;
use crate::analysis::statistics::{Sample, Unit};
use crate::analysis::{Analysis, Estimate};

const COLOURS: [&str; 5] = ["#2f62bd", "#c4571a", "#2c8a57", "#8a4fb3", "#a3831a"];
const GREY: &str = "#7c8492";

fn in_percent(share: Estimate) -> Estimate {
    share.map(|share| 100.0 * share)
}

fn levels<'a>(analysis: &Analysis, levels: impl IntoIterator<Item = &'a Level>) -> Axis {
    Axis::named(&format!("{} a move", analysis.unit()), levels.into_iter().map(Level::name))
}

/// Each seat's score, and the draws, at each level.
pub(super) fn balance(analysis: &Analysis) -> Markup {
    let (players, all) = (&analysis.players, || std::iter::once(&analysis.baseline).chain(&analysis.ladder));
    let chart = Chart { across: levels(analysis, all()), up: Axis::percent("Score") };
    let of_seat = |seat: usize| {
        (format!("P{}", seat + 1), COLOURS[seat], all().map(|level| level.scores[seat].estimate()).collect())
    };
    let mut curves: Vec<(String, &str, Vec<Option<Estimate>>)> =
        (0..if *players == 2 { 1 } else { COLOURS.len().min(*players) }).map(of_seat).collect();
    if all().any(|level| level.draws.mean() > 0.0) {
        curves.push(("draws".to_owned(), GREY, all().map(|level| level.draws.estimate()).collect()));
    }
    chart.drawn(html! {
        @if *players > 1 { (chart.reference(100.0 * analysis.strong.fair_score)) }
        @for (nth, (name, colour, points)) in curves.iter().enumerate() {
            // Bars that stood at the same place would hide one another.
            @let shift = 0.1 * (nth as f64 - (curves.len() - 1) as f64 / 2.0);
            @let placed = || (0..).zip(points).filter_map(|(at, point)| Some((f64::from(at) + shift, in_percent((*point)?))));
            (chart.line(placed().map(|(at, point)| (at, point.value)), colour))
            @for (at, point) in placed() { (chart.estimate(at, point, colour)) }
            (chart.key(curves.len() - 1 - nth, name, colour))
        }
    })
}

pub(super) fn depth(analysis: &Analysis) -> Markup {
    let gains = || (0..).zip(&analysis.ladder).filter_map(|(at, level)| Some((f64::from(at), level.elo?)));
    let reach = gains().flat_map(|(_, gain)| [gain.low, gain.high]).chain([0.0, 100.0]);
    let chart = Chart {
        across: levels(analysis, &analysis.ladder),
        up: Axis::covering("Elo gained by thinking twice as long", reach, 1.0, ""),
    };
    chart.drawn(html! { (chart.reference(0.0)) @for (at, gain) in gains() { (chart.estimate(at, gain, COLOURS[0])) } })
}

pub(super) fn chances(chances: &[(usize, f64)]) -> Markup {
    let points = || chances.iter().map(|&(moves, chance)| (moves as f64, 100.0 * chance));
    let across = Axis::covering("moves made", points().map(|point| point.0).chain([0.0]), 1.0, "");
    let chart = Chart { across, up: Axis::percent("P1's chance") };
    chart.drawn(html! { (chart.reference(50.0)) (chart.line(points(), COLOURS[0])) })
}

pub(super) fn lengths(lengths: &BTreeMap<usize, usize>) -> Markup {
    const MOST_BARS: usize = 30;
    let [shortest, longest] =
        [lengths.keys().next(), lengths.keys().next_back()].map(|length| length.copied().unwrap_or(0));
    let step = (longest - shortest) / MOST_BARS + 1;
    let mut bars: BTreeMap<usize, usize> = BTreeMap::new();
    lengths.iter().for_each(|(length, games)| *bars.entry(length - (length - shortest) % step).or_default() += games);
    let span = |first: usize| first as f64 - 0.5..=(first + step) as f64 - 0.5;
    let across =
        Axis::covering("moves in a game", [(shortest as f64 - 1.0).max(0.0), (longest + step) as f64], 1.0, "");
    let chart =
        Chart { across, up: Axis::covering("Games", bars.values().map(|&games| games as f64).chain([0.0]), 1.0, "") };
    chart.drawn(html! { @for (&first, &games) in &bars { (chart.bar(span(first), games as f64, COLOURS[0])) } })
}

/// One measure of each variant.
pub(super) fn variants(measure: &str, names: &[String], samples: &[Option<Sample>]) -> Markup {
    /// So many letters fit along the axis.
    const LETTERS: usize = 48;
    let is_share = samples.iter().flatten().any(|sample| sample.unit != Unit::Number);
    let known = (0..).zip(samples).filter_map(|(at, sample)| Some((f64::from(at), sample.as_ref()?.estimate()?)));
    let points: Vec<_> = known.map(|(at, point)| (at, if is_share { in_percent(point) } else { point })).collect();
    let reach = points.iter().flat_map(|(_, point)| [point.low, point.high]);
    let up = if is_share { Axis::covering(measure, reach, 1.0, "%") } else { Axis::covering(measure, reach, 0.01, "") };
    // Files and items differ at their ends.
    let names: Vec<&str> = names.iter().map(|name| name.rsplit(['/', '\\']).next().unwrap_or(name)).collect();
    let short =
        |name: &&str| name.chars().skip(name.chars().count().saturating_sub((LETTERS / names.len()).max(2))).collect();
    let chart = Chart { across: Axis::named("", names.iter().map(short)), up };
    chart.drawn(html! { @for &(at, point) in &points { (chart.estimate(at, point, COLOURS[0])) } })
}
