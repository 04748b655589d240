//! An analysis as one page that needs nothing else, and runs no script.

mod chart;
mod plots;
mod stepper;

use maud::{Markup, PreEscaped, html};

use super::comparison::Comparison;
use super::coverage::Branch;
use super::openings::{Opening, by_site};
use super::{Analysis, Row, table};
use crate::Game;
use crate::svg::{Patch, finished, heat_map, shared_definitions};

/// [`crate::authored`] knows a report by this, and maud's own is in capitals.
const DOCTYPE: &str = "<!doctype html>\n";

/// The style sheet of the page, and of an [`excerpt`].
pub const STYLE: &str = include_str!("style.css");

/// The report on one game, as HTML to put into another page.
pub fn excerpt(row: &Row) -> String {
    finished(html! { (shared_definitions()) (of_row(0, row)) })
}

/// `comparison` is that of the rows, if they were analysed alike.
pub fn of(rows: &[Row], comparison: Option<&Comparison>) -> String {
    finished(html! {
        (PreEscaped(DOCTYPE))
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width";
            title { "ludc analysis" }
            style { (PreEscaped(STYLE)) }
            (shared_definitions())
            @if let Some(comparison) = comparison { section { (compared(comparison)) } }
            @for (number, row) in rows.iter().enumerate() { (of_row(number, row)) }
        }
    })
}

fn of_row(number: usize, row: &Row) -> Markup {
    html! {
        section {
            @match &row.result {
                Ok((game, analysis)) => { (section(number, row, game, analysis)) }
                Err(error) => { h1 { (row.title()) } p class="error" { (error) } }
            }
        }
    }
}

fn compared(comparison: &Comparison) -> Markup {
    html! {
        h1 { "The variants, side by side" }
        p class="note" { (comparison.terms()) }
        ul class="findings" { @for finding in comparison.findings() { li { (finding) } } }
        div class="plots" {
            @for (name, differs, samples) in comparison.measures() {
                (figure(plots::variants(name, comparison.names(), samples), if differs { "More than noise" } else { "No clear difference" }))
            }
        }
        (grid(&comparison.rows(), true))
    }
}

fn section(number: usize, row: &Row, game: &Game, analysis: &Analysis) -> Markup {
    let unused = table::unused(analysis);
    html! {
        h1 { (analysis.game) }
        p class="note" { (row.title()) ", played by " (analysis.player_in_full()) ". Brackets and bars are 95% confidence intervals." }
        div class="findings" {
            p class="verdict" { (analysis.findings[0]) }
            ul { @for finding in &analysis.findings[1..] { li { (finding) } } }
        }
        @if !analysis.ladder.is_empty() {
            h2 { "As the players grow stronger" }
            div class="plots" {
                (figure(plots::balance(analysis), "A lead that grows to the right is real. A draw counts as a share of a win."))
                @if analysis.players > 1 {
                    (figure(plots::depth(analysis), "What each level gains on the one below. A deep game keeps gaining."))
                }
            }
            (grid(&table::ladder(analysis), true))
            h2 { "How it feels to these players" }
            (grid(&table::feel(analysis), false))
        }
        h2 { "On the board" }
        div class="plots" { (boards(game, analysis)) }
        @if !analysis.openings.is_empty() { (grid(&table::notable_openings(game, analysis), false)) }
        @if let Some(typical) = analysis.examples.iter().find(|example| example.name == "typical") {
            h2 { "A typical game" }
            div class="plots" {
                (stepper::of(number, game, &typical.record, &analysis.typical_chances))
                div {
                    @if !analysis.typical_chances.is_empty() {
                        (figure(plots::chances(&analysis.typical_chances), "How the players saw this game."))
                    }
                    (figure(plots::lengths(&analysis.skilled.lengths), "The lengths of all the games at the top level."))
                }
            }
        }
        @if !unused.is_empty() {
            h2 { "Rules that never fired" }
            ul { @for line in &unused { li { (line) } } }
        }
        h2 { "More" }
        (appendix(analysis))
    }
}

fn boards(game: &Game, analysis: &Analysis) -> Markup {
    let equipment = &game.lowered.rules.equipment;
    let figures = if analysis.skilled.games > 0 { &analysis.skilled } else { &analysis.random };
    let openings = by_site(&analysis.openings, figures.site_urgency.len());
    let worth = |opening: &Option<&Opening>| {
        let opening = (*opening)?;
        let heat = opening.proved.map_or(opening.worth.mean(), |result| {
            if result == "win" { 1.0 } else { f64::from(result == "draw") / 2.0 }
        });
        Some(Patch { heat, label: table::mark(opening), note: format!("{}, {}", opening.moves[0], opening.worth) })
    };
    let urgency = |(&heat, used): (&f64, &f64)| {
        let note = format!(
            "used in {:.0}% of games, first after {:.0}% of the moves",
            100.0 * used,
            100.0 * (1.0 - heat / used)
        );
        (*used > 0.0).then_some(Patch { heat, label: String::new(), note })
    };
    let urgencies: Vec<_> = figures.site_urgency.iter().zip(&figures.site_use).map(urgency).collect();
    html! {
        @if openings.iter().any(Option::is_some) {
            @let caption = format!("First moves, by where they go. Darker is better; {}.", table::key_to_marks(analysis));
            (figure(heat_map(equipment, &openings.iter().map(worth).collect::<Vec<_>>()), &caption))
        }
        (figure(heat_map(equipment, &urgencies), "Where play goes. Darker sites are used sooner and in more games; grey ones never."))
    }
}

fn appendix(analysis: &Analysis) -> Markup {
    let branch = |branch: &Branch| {
        vec![format!("line {}", branch.line), branch.text.clone(), branch.kind.to_owned(), branch.games.to_string()]
    };
    let branches: Vec<_> = analysis.coverage.branches.iter().map(branch).collect();
    html! {
        details { summary { "Random play beside the top level" } (grid(&table::both_kinds(analysis), true)) }
        @if !branches.is_empty() {
            details { summary { "The share of " (analysis.coverage.games) " games that used each branch" } (grid(&branches, false)) }
        }
        @for example in &analysis.examples {
            details { summary { "Saved game: " (example.name) } pre { (example.record.text()) } }
        }
    }
}

fn figure(drawing: Markup, caption: &str) -> Markup {
    html! { figure { (drawing) figcaption { (caption) } } }
}

fn grid(rows: &[Vec<String>], has_headings: bool) -> Markup {
    html! {
        div class="wide" { table {
            @for (index, row) in rows.iter().enumerate() {
                tr { @for cell in row { @if index == 0 && has_headings { th { (cell) } } @else { td { (cell) } } } }
            }
        } }
    }
}
