//! An analysis as one page that needs nothing else.

use std::collections::BTreeMap;

use super::{Row, table};
use crate::Game;
use crate::analysis::{Analysis, Figures};
use crate::svg::{escaped, heat_map};

const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;max-width:60rem;margin:2rem auto;padding:0 1rem;color:#23272f}\
    table{border-collapse:collapse}td{padding:.15rem 1.5rem .15rem 0;border-bottom:1px solid #e4e6ea}tr:first-child{font-weight:600}\
    .plots{display:grid;grid-template-columns:repeat(auto-fit,minmax(17rem,1fr));gap:1.5rem;margin:1.5rem 0}figure{margin:0}\
    figcaption{color:#5b6270;font-size:.9rem}svg{width:100%;max-height:20rem}text{font-size:11px;fill:#23272f}\
    .findings{background:#f3f5f9;border-radius:.5rem;padding:1rem 2rem}.error{color:#b3261e}section{margin-bottom:3rem}";

pub(super) fn of(rows: &[Row]) -> String {
    let sections: String = rows
        .iter()
        .map(|row| match &row.result {
            Ok((game, analysis)) => section(row, game, analysis),
            Err(error) => format!(
                "<section><h1>{}</h1><p class=\"error\">{}</p></section>",
                escaped(&row.title()),
                escaped(error)
            ),
        })
        .collect();
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
         <title>ludc analysis</title><style>{STYLE}</style>\n{sections}\n</html>\n"
    )
}

fn wrapped(tag: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    items.into_iter().map(|item| format!("<{tag}>{}</{tag}>", escaped(item.as_ref()))).collect()
}

fn section(row: &Row, game: &Game, analysis: &Analysis) -> String {
    let figure = |svg: String, caption: String| format!("<figure>{svg}<figcaption>{caption}</figcaption></figure>");
    let plots: String = [("random", &analysis.random), ("skilled", &analysis.skilled)]
        .iter()
        .flat_map(|(kind, figures)| {
            [
                figure(results(figures), format!("Results of {kind} play, with 95% intervals")),
                figure(histogram(&figures.lengths), format!("Moves in a {kind} game")),
                figure(
                    heat_map(&game.lowered.rules.equipment, &figures.site_use),
                    format!("Where {kind} moves go: darker in more games"),
                ),
            ]
        })
        .collect();
    let rows: String =
        table::both_kinds(analysis).iter().map(|row| format!("<tr>{}</tr>", wrapped("td", row))).collect();
    let unused = wrapped("li", analysis.unused_rules.iter().map(|rule| format!("line {}: {}", rule.line, rule.text)));
    let unused = if unused.is_empty() { unused } else { format!("<h2>Rules that never fired</h2><ul>{unused}</ul>") };
    let examples = analysis.examples.iter().map(|example| {
        format!("<details><summary>{}</summary><pre>{}</pre></details>", example.name, escaped(&example.record.text()))
    });
    format!(
        "<section><h1>{}</h1><p>{}</p><ul class=\"findings\">{}</ul><div class=\"plots\">{plots}</div><table>{rows}</table>{unused}<h2>Example games</h2>{}</section>",
        escaped(&analysis.game),
        escaped(&row.title()),
        wrapped("li", &analysis.findings),
        examples.collect::<String>()
    )
}

fn results(figures: &Figures) -> String {
    let wins = (1..).zip(&figures.wins).map(|(seat, wins)| (format!("P{seat}"), wins, "#4c78c8"));
    let bars = (0..).zip(wins.chain([("none".to_owned(), &figures.draws, "#a5abb6")])).map(|(index, (name, rate, colour))| {
        let (y, [value, low, high]) = (10 + 34 * index, [rate.value, rate.low, rate.high].map(|share| 200.0 * share));
        format!(
            "<text y=\"{0}\">{name}</text><rect x=\"36\" y=\"{y}\" width=\"{value:.1}\" height=\"22\" rx=\"2\" fill=\"{colour}\"/>\
             <path d=\"M{1:.1} {2}H{3:.1}\" stroke=\"#23272f\" stroke-width=\"2\"/><text x=\"{4:.1}\" y=\"{0}\">{5:.0}%</text>",
            y + 15, 36.0 + low, y + 11, 36.0 + high, 42.0 + high, value / 2.0
        )
    });
    format!(
        "<svg viewBox=\"0 0 280 {}\" role=\"img\">{}</svg>",
        (44 + 34 * figures.wins.len()).max(170),
        bars.collect::<String>()
    )
}

fn histogram(lengths: &BTreeMap<usize, usize>) -> String {
    const MOST_BARS: usize = 30;
    let [shortest, longest] =
        [lengths.keys().next(), lengths.keys().next_back()].map(|length| length.copied().unwrap_or(0));
    let step = (longest - shortest) / MOST_BARS + 1;
    let mut counts = vec![0; (longest - shortest) / step + 1];
    lengths.iter().for_each(|(length, games)| counts[(length - shortest) / step] += games);
    let (width, most) = (280.0 / counts.len() as f64, counts.iter().copied().max().unwrap_or(0).max(1) as f64);
    let bars = (0..).zip(&counts).map(|(index, &count)| {
        let height = 140.0 * count as f64 / most;
        format!(
            "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{:.1}\" height=\"{height:.1}\" fill=\"#4c78c8\"/>",
            f64::from(index) * width,
            150.0 - height,
            width - 1.0
        )
    });
    format!(
        "<svg viewBox=\"0 0 280 170\" role=\"img\">{}<text y=\"165\">{shortest}</text><text x=\"280\" y=\"165\" text-anchor=\"end\">{longest}</text></svg>",
        bars.collect::<String>()
    )
}
