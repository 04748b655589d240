//! An analysis as text: a report on one game, a table of several, or CSV.

use super::Row;
use crate::analysis::{Analysis, Figures};
use crate::text::{aligned, printable};

/// An example game that is longer than this is cut short in a report.
const MOST_MOVES_SHOWN: usize = 120;

/// Each figure's name and value.
pub fn lines(figures: &Figures) -> Vec<(String, String)> {
    let seat = if figures.wins_by_colour.is_some() { "seat " } else { "P" };
    let mut lines = vec![("games".to_owned(), figures.games.to_string())];
    lines.extend((1..).zip(&figures.wins).map(|(player, wins)| (format!("{seat}{player} wins"), wins.to_string())));
    lines.extend(
        (1..)
            .zip(figures.wins_by_colour.iter().flatten())
            .map(|(player, wins)| (format!("colour P{player} wins"), wins.to_string())),
    );
    let [shortest, longest] =
        [figures.lengths.keys().next(), figures.lengths.keys().next_back()].map(|length| length.copied().unwrap_or(0));
    let rest = [
        (if figures.wins.len() == 1 { "not won" } else { "draws" }, figures.draws.to_string()),
        ("ended by the limit", figures.ended_by_limit.to_string()),
        ("moves in a game", format!("{:.1} ({shortest} to {longest})", figures.mean_length)),
        ("legal moves", format!("{:.1}", figures.branching)),
        ("board used", format!("{:.0}%", 100.0 * figures.board_used)),
    ];
    lines.extend(rest.map(|(name, value)| (name.to_owned(), value)));
    if figures.games == 0 {
        lines[1..].iter_mut().for_each(|(_, value)| "unknown".clone_into(value));
    }
    lines
}

/// Two sets of figures under two headings.
pub fn side_by_side(headings: [String; 2], figures: [&Figures; 2]) -> Vec<Vec<String>> {
    let [left, right] = figures.map(lines);
    let rows = left.into_iter().map(|(name, value)| {
        let other = right.iter().find(|line| line.0 == name).map(|line| line.1.clone());
        vec![name, value, other.unwrap_or_default()]
    });
    std::iter::once([String::new()].into_iter().chain(headings).collect()).chain(rows).collect()
}

pub fn both_kinds(analysis: &Analysis) -> Vec<Vec<String>> {
    side_by_side(
        ["random".to_owned(), format!("skilled ({}, {} playouts a move)", analysis.player, analysis.iterations)],
        [&analysis.random, &analysis.skilled],
    )
}

pub fn report(analysis: &Analysis) -> String {
    let mut text = format!("{}, with 95% confidence intervals\n\n{}", analysis.game, aligned(&both_kinds(analysis)));
    if let Some(score) = analysis.thinking {
        text += &format!("\nThinking eight times as long scores {score}.\n");
    }
    if !analysis.unused_rules.is_empty() {
        text += "\nRules that never fired:\n";
        text.extend(analysis.unused_rules.iter().map(|rule| format!("  line {}: {}\n", rule.line, rule.text)));
    }
    text += "\nExample games (--save FOLDER keeps them):\n";
    for example in &analysis.examples {
        let moves = &example.record.moves;
        let rest = if moves.len() > MOST_MOVES_SHOWN { format!(" … ({} moves)", moves.len()) } else { String::new() };
        text += &format!("  {}: {}{rest}\n", example.name, moves[..moves.len().min(MOST_MOVES_SHOWN)].join(" "));
    }
    text + "\n" + &analysis.findings.join("\n") + "\n"
}

pub fn comparison(rows: &[Row]) -> String {
    let headings =
        ["", "P1 wins, random", "P1 wins, skilled", "draws, skilled", "moves", "legal moves", "thinking scores"];
    let cells = |row: &Row| match &row.result {
        Err(error) => vec![row.title(), format!("error: {}", printable(error))],
        Ok((_, Analysis { random, skilled, thinking, .. })) => vec![
            row.title(),
            random.wins[0].to_string(),
            skilled.wins[0].to_string(),
            skilled.draws.to_string(),
            format!("{:.1}", skilled.mean_length),
            format!("{:.1}", skilled.branching),
            thinking.map(|score| score.to_string()).unwrap_or_default(),
        ],
    };
    aligned(&std::iter::once(headings.map(str::to_owned).into()).chain(rows.iter().map(cells)).collect::<Vec<_>>())
}

#[rustfmt::skip]
pub const CSV_HEADINGS: [&str; 23] = [
    "file", "option", "error", "game", "players", "iterations",
    "random_games", "random_p1_wins", "random_draws", "random_ended_by_limit", "random_length", "random_branching", "random_board_used",
    "skilled_games", "skilled_p1_wins", "skilled_draws", "skilled_ended_by_limit", "skilled_length", "skilled_branching", "skilled_board_used",
    "thinking_score", "unused_rules", "version",
];

pub fn csv_row(row: &Row) -> Vec<String> {
    // A spreadsheet would run text that starts like a formula.
    let text = |text: &str| {
        format!("{}{}", if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" }, printable(text))
    };
    let mut cells = vec![
        text(&row.file),
        text(row.item.as_deref().unwrap_or_default()),
        text(row.result.as_ref().err().map_or("", String::as_str)),
    ];
    if let Ok((_, analysis)) = &row.result {
        cells.extend([text(&analysis.game), analysis.players.to_string(), analysis.iterations.to_string()]);
        for kind in [&analysis.random, &analysis.skilled] {
            let numbers = [
                kind.wins[0].value,
                kind.draws.value,
                kind.ended_by_limit.value,
                kind.mean_length,
                kind.branching,
                kind.board_used,
            ];
            cells.extend(std::iter::once(kind.games.to_string()).chain(numbers.map(|number| format!("{number:.4}"))));
        }
        let thinking = analysis.thinking.map(|score| format!("{:.4}", score.value));
        cells.extend([
            thinking.unwrap_or_default(),
            analysis.unused_rules.len().to_string(),
            analysis.version.to_string(),
        ]);
    }
    cells.resize(CSV_HEADINGS.len(), String::new());
    cells
}
