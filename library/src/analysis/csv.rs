//! An analysis as a row of CSV. It is a stored format: columns may be added at the end, but none may change.

use super::statistics::Sample;
use super::{Analysis, Row};
use crate::text::printable;

#[rustfmt::skip]
pub const HEADINGS: [&str; 38] = [
    "file", "option", "error", "game", "players", "iterations",
    "random_games", "random_p1_wins", "random_draws", "random_ended_by_limit", "random_length", "random_branching", "random_board_used",
    "skilled_games", "skilled_p1_wins", "skilled_draws", "skilled_ended_by_limit", "skilled_length", "skilled_branching", "skilled_board_used",
    "thinking_score", "unused_rules", "version",
    "player", "verdict", "verdict_seat", "elo_per_doubling", "strong_games", "strong_p1_score", "strong_length", "lead_changes", "comebacks",
    "decided_at", "margin", "real_choices", "flaws", "unused_branches", "counts",
];

pub fn row(row: &Row) -> Vec<String> {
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
        cells.extend(judgement(analysis));
    }
    cells.resize(HEADINGS.len(), String::new());
    cells
}

/// The cells from `player` on. One that holds a list has spaces between its items.
fn judgement(analysis: &Analysis) -> Vec<String> {
    let Analysis { verdict, feel, .. } = analysis;
    let mean = |sample: Sample| sample.estimate().map(|mean| format!("{:.4}", mean.value)).unwrap_or_default();
    let mut cells = vec![
        analysis.player_in_full(),
        serde_json::json!(verdict.kind).as_str().unwrap_or_default().to_owned(),
        verdict.seat.map(|seat| seat.to_string()).unwrap_or_default(),
        analysis.depth.map(|elo| format!("{:.1}", elo.value)).unwrap_or_default(),
        feel.games.to_string(),
        mean(analysis.strong.scores[0]),
    ];
    cells.extend(feel.measures().map(|(_, sample)| mean(sample)));
    cells.extend([
        analysis.flaws.iter().map(|flaw| flaw.name).collect::<Vec<_>>().join(" "),
        analysis.coverage.unused.len().to_string(),
        analysis.counts.iter().map(|count| mean(count.per_game)).collect::<Vec<_>>().join(" "),
    ]);
    cells
}
