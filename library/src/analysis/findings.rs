//! Says in plain sentences what the figures show. A claim is made only if the whole interval supports it.

use super::{Analysis, Estimate};

fn percent(rate: Estimate) -> String {
    let percent = 100.0 * rate.value;
    format!(
        "{percent:.digits$}%",
        digits = usize::from(percent > 0.0 && !(1.0..99.0).contains(&percent) && percent < 100.0)
    )
}

fn seat(index: usize) -> String {
    ["the first player", "the second player", "the third player"]
        .get(index)
        .map_or(format!("player {}", index + 1), |&name| name.to_owned())
}

pub(super) fn of(analysis: &Analysis) -> Vec<String> {
    let Analysis { random, skilled, .. } = analysis;
    if random.games + skilled.games == 0 {
        return vec![
            "There was no time to finish any game, so nothing is known: allow more with --seconds.".to_owned(),
        ];
    }
    let mut findings = Vec::from_iter(balance(analysis));
    let drawn = analysis.examples.iter().any(|example| example.name == "first-draw");
    if analysis.players > 1 {
        findings.push(match (drawn, random.draws.value + skilled.draws.value > 0.0) {
            (true, _) if skilled.draws.low > 0.5 => {
                format!("Skilled players draw {} of their games.", percent(skilled.draws))
            }
            (true, _) => format!(
                "The game can be drawn: {} of random games and {} of skilled ones were.",
                percent(random.draws),
                percent(skilled.draws)
            ),
            (false, true) => "The only draws came from the limit on a game's length.".to_owned(),
            (false, false) => format!("None of {} games was drawn.", random.games + skilled.games),
        });
    }
    if random.ended_by_limit.value + skilled.ended_by_limit.value > 0.0 {
        let (random, skilled) = (percent(random.ended_by_limit), percent(skilled.ended_by_limit));
        findings.push(format!("{random} of random games and {skilled} of skilled ones ran into the limit on their length: consider a rule that forces progress."));
    }
    let even = 1.0 / analysis.players as f64;
    findings.extend(analysis.thinking.map(|score| match score {
        _ if score.low > even => {
            format!("Thinking pays: a player who thinks eight times as long scores {}.", percent(score))
        }
        _ if score.high < even + 0.1 => format!(
            "Thinking eight times as long scores only {}: the game may be shallow, or ruled by luck.",
            percent(score)
        ),
        _ => "There were too few games to tell whether more thinking wins more.".to_owned(),
    }));
    let unused =
        random.site_use.iter().zip(&skilled.site_use).filter(|(random, skilled)| *random + *skilled == 0.0).count();
    if unused * 4 > random.site_use.len() && random.board_used > 0.0 {
        findings.push(format!("No move ever went to {unused} of the board's {} sites.", random.site_use.len()));
    }
    if !analysis.unused_rules.is_empty() {
        let mut lines: Vec<_> = analysis.unused_rules.iter().map(|rule| rule.line.to_string()).collect();
        lines.dedup();
        let subject = if lines.len() == 1 { "A rule on line" } else { "Rules on lines" };
        findings.push(format!("{subject} {} never fired.", lines.join(", ")));
    }
    findings
}

fn balance(Analysis { skilled, players, .. }: &Analysis) -> Option<String> {
    if skilled.games == 0 {
        return Some("There was no time to finish a skilled game: allow more with --seconds.".to_owned());
    }
    let (best, &wins) = skilled.wins.iter().enumerate().max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
    if *players == 1 {
        return Some(format!("A skilled player wins {} of the time.", percent(wins)));
    }
    let fair = skilled.wins.iter().map(|wins| wins.value).sum::<f64>() / *players as f64;
    Some(if wins.low > fair + 0.03 {
        let advice = if best == 0 && *players == 2 && skilled.wins_by_colour.is_none() {
            ": consider the swap rule"
        } else {
            ""
        };
        format!("With skilled play {} wins {}{advice}.", seat(best), percent(wins))
    } else if wins.high < fair + 0.12 {
        "With skilled play no seat has a large advantage.".to_owned()
    } else {
        format!(
            "{} skilled games are too few to tell whether the seats are fair: allow more with --seconds or --games.",
            skilled.games
        )
    })
}
