//! Says in plain sentences what the figures show. A claim is made only if the whole interval supports it.

use std::collections::BTreeSet;

use super::openings::fairest;
use super::verdict::{Doubt, Kind, Verdict};
use super::{Analysis, Estimate};
use crate::Game;
use crate::player::nature_of;
use crate::text::counted;

const MORE_TIME: &str = "allow more with --seconds";

fn percent(rate: Estimate) -> String {
    let percent = 100.0 * rate.value;
    if percent > 0.0 && percent < 0.05 {
        return "under 0.1%".to_owned();
    }
    format!(
        "{percent:.digits$}%",
        digits = usize::from(percent > 0.0 && !(1.0..99.0).contains(&percent) && percent < 100.0)
    )
}

/// `seat` is from 1.
fn seat_name(seat: usize) -> String {
    let ordinal = ["first", "second", "third", "fourth"].get(seat - 1);
    ordinal.map_or(format!("player {seat}"), |ordinal| format!("the {ordinal} player"))
}

pub(super) fn of(analysis: &Analysis, game: &Game) -> Vec<String> {
    if analysis.random.games + analysis.skilled.games == 0 {
        return vec![format!("There was no time to finish any game, so nothing is known: {MORE_TIME}.")];
    }
    let mut findings = vec![verdict(analysis)];
    findings.extend(analysis.flaws.iter().map(|flaw| format!("A possible flaw. {}", flaw.text)));
    findings.extend(
        [repeats(analysis), swap_rule(analysis, game), depth(analysis, game), draws(analysis)].into_iter().flatten(),
    );
    findings.extend(endless_games(analysis));
    findings.extend([unused_sites(analysis), unused_rules(analysis)].into_iter().flatten());
    findings
}

/// A verdict in a few words.
pub(super) fn headline(Verdict { kind, seat, doubt, .. }: Verdict) -> String {
    let seat = seat.map_or(String::new(), |seat| format!("P{seat}"));
    match (kind, doubt) {
        (Kind::Win, _) => format!("{seat} wins (proved)"),
        (Kind::Draw, _) => "drawn (proved)".to_owned(),
        (Kind::Advantage, _) => format!("{seat} is favoured"),
        (Kind::Drawish, _) => "mostly drawn".to_owned(),
        (Kind::Even, _) => "even".to_owned(),
        (Kind::Solitaire, _) => "one player".to_owned(),
        (_, Some(Doubt::EvenSoFar)) => "not settled; even so far".to_owned(),
        _ if !seat.is_empty() => format!("not settled; leans to {seat}"),
        _ => "not settled".to_owned(),
    }
}

fn verdict(analysis: &Analysis) -> String {
    let Analysis { verdict: Verdict { kind, seat, doubt, score }, iterations, strong, .. } = analysis;
    let (who, strength) = (seat_name(seat.unwrap_or(1)), format!("{iterations} {} a move", analysis.unit()));
    match kind {
        Kind::Win => return format!("Proved: with perfect play {who} wins."),
        Kind::Draw => return "Proved: with perfect play the game is a draw.".to_owned(),
        _ => {}
    }
    let Some(score) = score.map(Estimate::in_percent) else {
        return format!("Not settled: there was no time to finish a game between players who think; {MORE_TIME}.");
    };
    let at_random = analysis.baseline.scores[seat.unwrap_or(1) - 1]
        .estimate()
        .map(|score| format!(", against {} in random play", percent(score)));
    let record = format!("{score} at the top levels{}", at_random.unwrap_or_default());
    let standing = match (seat, kind, doubt) {
        (Some(_), ..) => format!("play leans to {who}, who scores {record}"),
        (None, Kind::Even, _) | (None, _, Some(Doubt::EvenSoFar)) => format!("P1 scores {record}"),
        (None, ..) => format!("{who} scores {record}"),
    };
    match (kind, doubt) {
        (Kind::Solitaire, _) => format!("A player with up to {strength} wins {record}."),
        (Kind::Advantage, _) => {
            format!("The game favours {who}, who scores {record}. That is from play, and no proof.")
        }
        (Kind::Drawish, _) => format!(
            "Players with up to {strength} draw {} of their games. That is from play, and no proof.",
            strong.draws
        ),
        (Kind::Even, _) => {
            format!("The seats are even to within six points, and stronger play does not change that: {standing}.")
        }
        (_, Some(Doubt::WeakPlayers)) => {
            format!(
                "Not settled: with {strength} the players are too weak to judge this game; {MORE_TIME}, or raise --iterations."
            )
        }
        (_, Some(Doubt::Quirk)) => {
            format!("Not settled: {standing}. That gap may only be a quirk of these players; {MORE_TIME}.")
        }
        (_, Some(Doubt::Changing)) => {
            format!("Not settled: stronger play is still changing the results. So far {standing}.")
        }
        (_, Some(Doubt::Leaning)) => format!("Not settled, but {standing}. To be sure, {MORE_TIME}."),
        (_, Some(Doubt::EvenSoFar)) => {
            format!(
                "Not settled, but even so far: {standing}. Players with more than {strength} may yet find an advantage."
            )
        }
        _ => format!("Not settled: the games are too few. So far {standing}; {MORE_TIME}."),
    }
}

fn repeats(Analysis { strong, feel, verdict, .. }: &Analysis) -> Option<String> {
    let different = (strong.variety * feel.games as f64).round();
    (feel.games > 0 && strong.variety < 0.5 && !matches!(verdict.kind, Kind::Win | Kind::Draw | Kind::Solitaire))
        .then(|| format!("The players keep to few lines: only {different} of their {} games differ.", feel.games))
}

/// A swap rule helps only if some first move leaves the game about even.
fn swap_rule(analysis: &Analysis, game: &Game) -> Option<String> {
    let has_swap = game.lowered.rules.features.swaps;
    let moves =
        fairest(&analysis.openings).into_iter().map(|opening| opening.moves[0].as_str()).collect::<Vec<_>>().join(", ");
    match (has_swap, moves.is_empty()) {
        _ if !analysis.could_use_swap(game) || analysis.openings.is_empty() => None,
        (true, false) => Some(format!("With the swap rule, the fairest first moves look to be {moves}.")),
        (false, false) => Some(format!("A swap rule might help: the fairest first moves look to be {moves}.")),
        (_, true) => Some("No first move looks near to even, so a swap rule would only hand the lead over.".to_owned()),
    }
}

fn depth(analysis: &Analysis, game: &Game) -> Option<String> {
    /// A doubling that gains less is of little use.
    const LITTLE_ELO: f64 = 60.0;
    let (depth, thinking) = (analysis.depth?, analysis.thinking?);
    let gain = format!(
        "the Elo of each doubling is {}, and eight times as long scores {}",
        depth.with_signs(),
        thinking.in_percent()
    );
    let why = match analysis.verdict.kind {
        Kind::Win | Kind::Draw | Kind::Drawish => "the players may be near to perfect already",
        _ if !nature_of(game).is_certain() => "luck decides most games",
        Kind::Advantage => "the seat may count for more than skill",
        _ => "the game may be shallow, or beyond these players",
    };
    Some(if depth.low > 0.0 || thinking.low > analysis.strong.fair_score {
        format!("Thinking pays: {gain}.")
    } else if depth.high < LITTLE_ELO && analysis.verdict.doubt != Some(Doubt::WeakPlayers) {
        format!("More thinking gains little, so {why}: {gain}.")
    } else if analysis.verdict.seat.is_some() && analysis.verdict.score.is_some_and(|score| score.low > 0.75) {
        "The seat counts for so much that these games cannot tell what more thinking is worth.".to_owned()
    } else {
        "There were too few games to tell whether more thinking wins more.".to_owned()
    })
}

fn draws(Analysis { baseline, ladder, skilled, players, examples, .. }: &Analysis) -> Option<String> {
    let (at_random, games) = (baseline.draws.estimate()?, ladder.iter().map(|level| level.games).sum::<usize>());
    let has = |name: &str| examples.iter().any(|example| example.name == name);
    let at_top =
        if skilled.games > 0 { format!(", and {} at the top level", percent(skilled.draws)) } else { String::new() };
    Some(match (has("first-draw"), has("move-limit")) {
        _ if *players == 1 => return None,
        (true, _) => format!("The game can be drawn: {} of random games were{at_top}.", percent(at_random)),
        (false, true) => "The only draws came from the limit on a game's length.".to_owned(),
        (false, false) if at_random.value > 0.0 => format!("Of random games, {} had no winner.", percent(at_random)),
        (false, false) => format!("None of {} games was drawn.", baseline.games + games),
    })
}

fn endless_games(Analysis { random, skilled, .. }: &Analysis) -> Option<String> {
    let kinds = [(random, "of random games"), (skilled, "of games at the top level")];
    let endless = kinds.iter().filter(|(figures, _)| figures.ended_by_limit.value > 0.0);
    let shares: Vec<_> = endless.map(|(figures, kind)| format!("{} {kind}", percent(figures.ended_by_limit))).collect();
    (!shares.is_empty()).then(|| {
        format!("{} ran into the limit on their length: consider a rule that forces progress.", shares.join(" and "))
    })
}

fn unused_sites(Analysis { random, skilled, .. }: &Analysis) -> Option<String> {
    let unused = std::iter::zip(&random.site_use, &skilled.site_use)
        .filter(|(random, skilled)| *random + *skilled == 0.0)
        .count();
    (unused * 4 > random.site_use.len() && random.board_used > 0.0)
        .then(|| format!("No move ever went to {unused} of the board's {} sites.", random.site_use.len()))
}

fn unused_rules(analysis: &Analysis) -> Option<String> {
    let rules = analysis.unused_rules.iter().map(|rule| rule.line);
    let lines: BTreeSet<_> = rules.chain(analysis.coverage.unused.iter().map(|branch| branch.line)).collect();
    let lines: Vec<_> = lines.iter().map(usize::to_string).collect();
    let subject = if lines.len() == 1 { "line" } else { "lines" };
    (!lines.is_empty()).then(|| format!("Some of the rules on {subject} {} never fired.", lines.join(", ")))
}

/// The flaws by name, and how many rules never fired.
pub(super) fn warnings(analysis: &Analysis) -> String {
    let unused = analysis.unused_rules.len() + analysis.coverage.unused.len();
    let flaws = analysis.flaws.iter().map(|flaw| flaw.name.to_owned());
    flaws.chain((unused > 0).then(|| counted(unused, "unused rule"))).collect::<Vec<_>>().join(", ")
}
