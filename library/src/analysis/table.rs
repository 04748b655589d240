//! An analysis as text: a report on one game, or a table of several.

use super::findings::{headline, warnings};
use super::openings::{Opening, by_site, fairest};
use super::{Analysis, Estimate, Figures, Row};
use crate::Game;
use crate::diagram::draw;
use crate::text::{aligned, counted, printable};

/// An example game that is longer than this is cut short in a report.
const MOST_MOVES_SHOWN: usize = 12;

/// Each figure's name and value.
fn lines(figures: &Figures) -> Vec<(String, String)> {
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

pub(super) fn both_kinds(analysis: &Analysis) -> Vec<Vec<String>> {
    side_by_side(["random".to_owned(), "top level".to_owned()], [&analysis.random, &analysis.skilled])
}

/// A row of headings, one for random play, and one for each level.
pub(super) fn ladder(analysis: &Analysis) -> Vec<Vec<String>> {
    let Analysis { players, .. } = analysis;
    let (seats, is_contest) = (1..=if *players == 2 { 1 } else { *players }, *players > 1);
    let row = |level: String, games: String, scores: Vec<String>, contest: [String; 2]| {
        [vec![level, games], scores, contest.into_iter().filter(|_| is_contest).collect()].concat()
    };
    let headings = seats.clone().map(|seat| format!("P{seat} scores")).collect();
    let mut rows =
        vec![row(analysis.unit().to_owned(), "games".to_owned(), headings, ["draws", "Elo gained"].map(str::to_owned))];
    let levels = std::iter::once(&analysis.baseline).chain(&analysis.ladder).filter(|level| level.games > 0);
    rows.extend(levels.map(|level| {
        let scores = seats.clone().map(|seat| level.scores[seat - 1].to_string()).collect();
        let contest = [level.draws.to_string(), level.elo.map(Estimate::with_signs).unwrap_or_default()];
        row(level.name(), level.games.to_string(), scores, contest)
    }));
    rows
}

/// The measures of the feel, the author's counts and the endings.
pub(super) fn feel(analysis: &Analysis) -> Vec<Vec<String>> {
    let known = analysis.feel.measures().into_iter().filter(|(_, sample)| sample.estimate().is_some());
    let mut rows: Vec<_> =
        known.map(|(name, sample)| vec![name.to_owned(), sample.to_string(), meaning(name).to_owned()]).collect();
    rows.extend(analysis.counts.iter().map(|count| {
        let note = format!("times a game; in {} of games: {}", count.games, printable(&count.expression));
        vec!["count".to_owned(), count.per_game.to_string(), note]
    }));
    rows.extend(analysis.feel.endings.iter().map(|ending| {
        let place = ending.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        vec!["ended by".to_owned(), ending.share.to_string(), format!("{place}{}", ending.text)]
    }));
    rows
}

fn meaning(measure: &str) -> &'static str {
    match measure {
        "changes of lead" => "in a game",
        "comebacks" => "of those who led at half-time lost",
        "decided after" => "of the moves",
        "winning margin" => "in the numbers that rank the players",
        "real choices" => "of turns had several good moves, and a bad one",
        _ => "",
    }
}

/// `W`, `D` or `L` if an opening's result is proved, `-` if it is only proved not to win, and else its worth in percent.
pub(super) fn mark(opening: &Opening) -> String {
    match opening.proved {
        Some("no win") => "-".to_owned(),
        Some(result) => result[..1].to_uppercase(),
        None => format!("{:.0}", 100.0 * opening.worth.mean()),
    }
}

/// What the marks of the openings mean.
pub(super) fn key_to_marks(Analysis { openings, openings_judged_by, .. }: &Analysis) -> String {
    let marks = [
        ("win", "W is a proved win"),
        ("draw", "D a proved draw"),
        ("loss", "L a proved loss"),
        ("no win", "- is proved not to win"),
    ];
    let has = |proved: Option<&str>| openings.iter().any(|opening| opening.proved == proved);
    let estimate =
        has(None).then(|| format!("a number is the opener's chance in percent, as {openings_judged_by} judge it"));
    marks
        .iter()
        .filter(|mark| has(Some(mark.0)))
        .map(|mark| mark.1.to_owned())
        .chain(estimate)
        .collect::<Vec<_>>()
        .join("; ")
}

/// The best openings, the worst and the fairest.
pub(super) fn notable_openings(game: &Game, analysis: &Analysis) -> Vec<Vec<String>> {
    const LISTED: usize = 3;
    let listed = |name: &str, openings: Vec<&Opening>| {
        let written = openings.iter().map(|opening| match opening.proved {
            Some(result) => format!("{} ({result})", opening.moves[0]),
            None => format!("{} {}", opening.moves[0], opening.worth),
        });
        vec![name.to_owned(), printable(&written.collect::<Vec<_>>().join(", "))]
    };
    let all = &analysis.openings;
    let mut rows = vec![listed("best", all.iter().take(LISTED).collect())];
    rows.extend((all.len() > LISTED).then(|| listed("worst", all[LISTED..].iter().rev().take(LISTED).collect())));
    rows.extend((analysis.could_use_swap(game) && !fairest(all).is_empty()).then(|| listed("fairest", fairest(all))));
    rows
}

fn openings(game: &Game, analysis: &Analysis) -> String {
    let board = &game.lowered.rules.equipment.board;
    let sites = board.sites(board.default_type());
    let best = by_site(&analysis.openings, sites.len());
    let map = draw(sites, |site| best[site].map_or("·".to_owned(), mark)).join("\n") + "\n";
    let map = if best.iter().any(Option::is_some) { map } else { String::new() };
    format!(
        "First moves, by where they go: {}\n{map}{}",
        key_to_marks(analysis),
        aligned(&notable_openings(game, analysis))
    )
}

/// Each rule or branch that no game used, as a line.
pub(super) fn unused(analysis: &Analysis) -> Vec<String> {
    let rules = analysis.unused_rules.iter().map(|rule| (rule.line, format!("line {}: {}", rule.line, rule.text)));
    let branches = analysis.coverage.unused.iter().map(|branch| {
        let what = if branch.kind == "happens" {
            "it never happens".to_owned()
        } else {
            format!("its condition never {}", branch.kind)
        };
        (
            branch.line,
            format!("line {}: {}: {what}, in {}", branch.line, branch.text, counted(analysis.coverage.games, "game")),
        )
    });
    let mut lines: Vec<_> = rules.chain(branches).collect();
    lines.sort_by_key(|line| line.0);
    lines.into_iter().map(|line| line.1).collect()
}

fn examples(analysis: &Analysis) -> String {
    let line = |example: &super::report::Example| {
        let moves = &example.record.moves;
        let rest = if moves.len() > MOST_MOVES_SHOWN { format!(" … ({} moves)", moves.len()) } else { String::new() };
        format!("  {}: {}{rest}\n", example.name, moves[..moves.len().min(MOST_MOVES_SHOWN)].join(" "))
    };
    format!("Example games (--save FOLDER keeps them):\n{}", analysis.examples.iter().map(line).collect::<String>())
}

pub fn report(game: &Game, analysis: &Analysis) -> String {
    let (unused, player) = (unused(analysis), analysis.player_in_full());
    let sections = [
        Some(format!("{}, with 95% confidence intervals\n", analysis.game)),
        Some(aligned(&both_kinds(analysis))),
        (!analysis.ladder.is_empty()).then(|| {
            format!(
                "The ladder: {player} against itself, with more and more {} for each move\n{}",
                analysis.unit(),
                aligned(&ladder(analysis))
            )
        }),
        (analysis.feel.games > 0).then(|| {
            format!(
                "How it feels to these players, in {} at the top levels\n{}",
                counted(analysis.feel.games, "game"),
                aligned(&feel(analysis))
            )
        }),
        (!analysis.openings.is_empty()).then(|| openings(game, analysis)),
        (!unused.is_empty()).then(|| format!("Rules that never fired:\n  {}\n", unused.join("\n  "))),
        (!analysis.examples.is_empty()).then(|| examples(analysis)),
        Some(format!("The verdict\n{}\n", analysis.findings.join("\n"))),
    ];
    sections.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// Games that were analysed apart, and so each by a player of its own.
pub fn overview(rows: &[Row]) -> String {
    let headings = ["", "verdict", "P1 scores", "draws", "moves", "Elo per doubling", "played by", "warnings"];
    let cells = |row: &Row| match &row.result {
        Err(error) => vec![row.title(), format!("error: {}", printable(error))],
        Ok((_, analysis)) => vec![
            row.title(),
            headline(analysis.verdict),
            analysis.strong.scores[0].to_string(),
            analysis.strong.draws.to_string(),
            format!("{:.1}", analysis.feel.length.mean()),
            analysis.depth.map(Estimate::with_signs).unwrap_or_default(),
            format!("{} at {}", analysis.player_in_full(), analysis.iterations),
            warnings(analysis),
        ],
    };
    aligned(&std::iter::once(headings.map(str::to_owned).into()).chain(rows.iter().map(cells)).collect::<Vec<_>>())
}
