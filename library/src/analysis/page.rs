//! An analysis as one page that needs nothing else.

use std::collections::BTreeMap;

use maud::{Markup, PreEscaped, html};

use super::{Analysis, Figures, Row, table};
use crate::Game;
use crate::svg::{finished, heat_map, tenths};

/// [`crate::authored`] knows a report by this, and maud's own is in capitals.
const DOCTYPE: &str = "<!doctype html>\n";

const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;max-width:60rem;margin:2rem auto;padding:0 1rem;color:#23272f}\
    table{border-collapse:collapse}td{padding:.15rem 1.5rem .15rem 0;border-bottom:1px solid #e4e6ea}tr:first-child{font-weight:600}\
    .plots{display:grid;grid-template-columns:repeat(auto-fit,minmax(17rem,1fr));gap:1.5rem;margin:1.5rem 0}figure{margin:0}\
    figcaption{color:#5b6270;font-size:.9rem}svg{width:100%;max-height:20rem}text{font-size:11px;fill:#23272f}\
    .findings{background:#f3f5f9;border-radius:.5rem;padding:1rem 2rem}.error{color:#b3261e}section{margin-bottom:3rem}";

pub fn of(rows: &[Row]) -> String {
    finished(html! {
        (PreEscaped(DOCTYPE))
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width";
            title { "ludc analysis" }
            style { (PreEscaped(STYLE)) }
            @for row in rows {
                section {
                    @match &row.result {
                        Ok((game, analysis)) => { (section(row, game, analysis)) }
                        Err(error) => { h1 { (row.title()) } p class="error" { (error) } }
                    }
                }
            }
        }
    })
}

fn section(row: &Row, game: &Game, analysis: &Analysis) -> Markup {
    html! {
        h1 { (analysis.game) }
        p { (row.title()) }
        ul class="findings" { @for finding in &analysis.findings { li { (finding) } } }
        div class="plots" {
            @for (kind, figures) in [("random", &analysis.random), ("skilled", &analysis.skilled)] {
                figure { (results(figures)) figcaption { "Results of " (kind) " play, with 95% intervals" } }
                figure { (histogram(&figures.lengths)) figcaption { "Moves in a " (kind) " game" } }
                figure {
                    (heat_map(&game.lowered.rules.equipment, &figures.site_use))
                    figcaption { "Where " (kind) " moves go: darker in more games" }
                }
            }
        }
        table { @for row in table::both_kinds(analysis) { tr { @for cell in row { td { (cell) } } } } }
        @if !analysis.unused_rules.is_empty() {
            h2 { "Rules that never fired" }
            ul { @for rule in &analysis.unused_rules { li { "line " (rule.line) ": " (rule.text) } } }
        }
        h2 { "Example games" }
        @for example in &analysis.examples {
            details { summary { (example.name) } pre { (example.record.text()) } }
        }
    }
}

/// A bar for each seat's wins and one for the draws, each with its confidence interval.
fn results(figures: &Figures) -> Markup {
    let wins = (1..).zip(&figures.wins).map(|(seat, wins)| (format!("P{seat}"), wins, "#4c78c8"));
    let bars = wins.chain([("none".to_owned(), &figures.draws, "#a5abb6")]);
    html! {
        svg viewBox={ "0 0 280 " ((44 + 34 * figures.wins.len()).max(170)) } role="img" {
            @for (index, (name, rate, colour)) in bars.enumerate() {
                @let y = 10 + 34 * index;
                @let [value, low, high] = [rate.value, rate.low, rate.high].map(|share| 200.0 * share);
                text y=(y + 15) { (name) }
                rect x="36" y=(y) width=(tenths(value)) height="22" rx="2" fill=(colour) {}
                path d=(format!("M{:.1} {}H{:.1}", 36.0 + low, y + 11, 36.0 + high)) stroke="#23272f" stroke-width="2" {}
                text x=(tenths(42.0 + high)) y=(y + 15) { (format!("{:.0}%", value / 2.0)) }
            }
        }
    }
}

fn histogram(lengths: &BTreeMap<usize, usize>) -> Markup {
    const MOST_BARS: usize = 30;
    let [shortest, longest] =
        [lengths.keys().next(), lengths.keys().next_back()].map(|length| length.copied().unwrap_or(0));
    let step = (longest - shortest) / MOST_BARS + 1;
    let mut counts = vec![0; (longest - shortest) / step + 1];
    lengths.iter().for_each(|(length, games)| counts[(length - shortest) / step] += games);
    let (width, most) = (280.0 / counts.len() as f64, counts.iter().copied().max().unwrap_or(0).max(1) as f64);
    html! {
        svg viewBox="0 0 280 170" role="img" {
            @for (index, &count) in counts.iter().enumerate() {
                @let height = 140.0 * count as f64 / most;
                rect x=(tenths(index as f64 * width)) y=(tenths(150.0 - height))
                    width=(tenths(width - 1.0)) height=(tenths(height)) fill="#4c78c8" {}
            }
            text y="165" { (shortest) }
            text x="280" y="165" text-anchor="end" { (longest) }
        }
    }
}
