//! A chart's axes, and the marks that can be put between them.

use std::ops::RangeInclusive;

use maud::{Markup, html};

use crate::analysis::Estimate;
use crate::svg::tenths;

/// The edges of the area between the axes, in the drawing's own units.
const LEFT: f64 = 50.0;
const RIGHT: f64 = 370.0;
const TOP: f64 = 22.0;
const BOTTOM: f64 = 190.0;

pub(super) struct Axis {
    title: String,
    range: RangeInclusive<f64>,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// One that has room for all the numbers, with ticks at round ones that are at least `finest` apart.
    pub fn covering(title: &str, numbers: impl IntoIterator<Item = f64>, finest: f64, suffix: &str) -> Self {
        let (least, most) =
            numbers.into_iter().fold((f64::MAX, f64::MIN), |(least, most), it| (least.min(it), most.max(it)));
        let (least, most) = if least <= most { (least, most) } else { (0.0, 0.0) };
        let rough = ((most - least) / 5.0).max(finest);
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|digit| digit * power)
            .into_iter()
            .find(|&step| step >= rough * 0.999)
            .unwrap_or(rough);
        let first = (least / step).floor() as i64;
        let last = ((most / step).ceil() as i64).max(first + 1);
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let ticks = (first..=last).map(|nth| nth as f64 * step).map(|at| (at, format!("{at:.decimals$}{suffix}")));
        Self { title: title.to_owned(), range: first as f64 * step..=last as f64 * step, ticks: ticks.collect() }
    }

    pub fn percent(title: &str) -> Self {
        let ticks = [0.0, 25.0, 50.0, 75.0, 100.0].map(|at| (at, format!("{at}%")));
        Self { title: title.to_owned(), range: 0.0..=100.0, ticks: ticks.into() }
    }

    /// The nth name stands at n.
    pub fn named(title: &str, names: impl IntoIterator<Item = String>) -> Self {
        let ticks: Vec<_> = names.into_iter().enumerate().map(|(at, name)| (at as f64, name)).collect();
        Self { title: title.to_owned(), range: -0.5..=ticks.len().max(1) as f64 - 0.5, ticks }
    }

    fn share(&self, number: f64) -> f64 {
        ((number - self.range.start()) / (self.range.end() - self.range.start())).clamp(0.0, 1.0)
    }
}

pub(super) struct Chart {
    pub across: Axis,
    pub up: Axis,
}

impl Chart {
    fn x(&self, number: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * self.across.share(number)
    }

    fn y(&self, number: f64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * self.up.share(number)
    }

    pub fn drawn(&self, marks: Markup) -> Markup {
        html! {
            svg class="chart" viewBox="0 0 380 228" role="img" aria-label=(self.up.title) text-anchor="middle" {
                @for (at, name) in &self.up.ticks {
                    path d={ "M" (LEFT) " " (tenths(self.y(*at))) "H" (RIGHT) } stroke="#e4e6ea" {}
                    text x=(LEFT - 5.0) y=(tenths(self.y(*at) + 4.0)) text-anchor="end" { (name) }
                }
                @for (at, name) in &self.across.ticks {
                    text x=(tenths(self.x(*at))) y=(BOTTOM + 15.0) { (name) }
                }
                path d={ "M" (LEFT) " " (TOP) "V" (BOTTOM) "H" (RIGHT) } stroke="#5b6270" fill="none" {}
                text x=((LEFT + RIGHT) / 2.0) y=(BOTTOM + 32.0) font-weight="600" { (self.across.title) }
                text y="11" text-anchor="start" font-weight="600" { (self.up.title) }
                (marks)
            }
        }
    }

    /// A dashed line across, at a height that the marks are to be compared with.
    pub fn reference(&self, height: f64) -> Markup {
        html! { path d={ "M" (LEFT) " " (tenths(self.y(height))) "H" (RIGHT) } stroke="#5b6270" stroke-dasharray="4 3" {} }
    }

    pub fn line(&self, points: impl IntoIterator<Item = (f64, f64)>, colour: &str) -> Markup {
        let points: Vec<_> = points.into_iter().map(|(x, y)| format!("{:.1},{:.1}", self.x(x), self.y(y))).collect();
        html! { polyline points=(points.join(" ")) stroke=(colour) stroke-width="2" fill="none" {} }
    }

    /// A dot, on a bar that spans its interval.
    pub fn estimate(&self, at: f64, Estimate { value, low, high }: Estimate, colour: &str) -> Markup {
        let x = tenths(self.x(at));
        html! {
            path d={ "M" (x) " " (tenths(self.y(low))) "V" (tenths(self.y(high))) } stroke=(colour) stroke-width="5" opacity="0.35" {}
            circle cx=(x) cy=(tenths(self.y(value))) r="3.5" fill=(colour) {}
        }
    }

    pub fn bar(&self, across: RangeInclusive<f64>, height: f64, colour: &str) -> Markup {
        let (left, top) = (self.x(*across.start()), self.y(height));
        let width = (self.x(*across.end()) - left - 1.0).max(1.0);
        html! { rect x=(tenths(left)) y=(tenths(top)) width=(tenths(width)) height=(tenths(BOTTOM - top)) fill=(colour) {} }
    }

    /// The nth entry of a key, counted from the right.
    pub fn key(&self, nth: usize, name: &str, colour: &str) -> Markup {
        html! { text x=(RIGHT - 58.0 * nth as f64) y="11" text-anchor="end" font-weight="600" { tspan fill=(colour) { "● " (name) } } }
    }
}
