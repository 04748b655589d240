//! Who has won, and by which rule.

use super::commentator::Script;
use super::names::{capitalised, listed};
use crate::internals::StateInternals;
use crate::{Error, State};

/// Why a game is over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reason {
    /// It is empty if the rule cannot be put in plain words.
    pub words: String,
    /// The line of the rule that ended it, and its text.
    pub rule: Option<(usize, String)>,
}

/// Such as `Ada wins`. Both lists are by player.
pub fn verdict(ranks: &[f64], names: &[String]) -> String {
    let best = ranks.iter().copied().fold(f64::INFINITY, f64::min);
    let winners: Vec<String> = names.iter().zip(ranks).filter(|it| *it.1 == best).map(|it| it.0.clone()).collect();
    match &winners[..] {
        [alone] if ranks.len() == 1 => format!("{alone} {}", if best == 1.0 { "wins" } else { "loses" }),
        _ if winners.len() == ranks.len() => "Draw".to_owned(),
        [winner] => format!("{winner} wins"),
        _ => format!("{} {}", listed(&winners, "and"), if best == 1.0 { "win" } else { "share first place" }),
    }
}

pub fn reason(state: &mut State) -> Result<Reason, Error> {
    let (game, said) = (state.game.clone(), |words: &str| Reason { words: words.to_owned(), rule: None });
    let lowered = &game.lowered;
    let (rules, reached_limit) = lowered.rules.endings(&mut state.machine).map_err(|fault| lowered.fault(fault))?;
    if reached_limit {
        return Ok(said("The game reached the limit on its length"));
    }
    // Where players go out one by one, several rules have had a part, and the position does not say which was last.
    let origins: Vec<_> = rules.iter().filter_map(|&rule| lowered.origin(rule)).collect();
    let Some(&origin) = origins.last() else {
        let all_passed = state.last_move().is_some_and(|last| last.label.move_kind() == ludc_ir::MoveKind::Pass);
        return Ok(said(if all_passed && lowered.rules.facts.is_empty() { "Everyone passed" } else { "" }));
    };
    let words = Script::of(&game).and_then(|script| script.commentary.ending(origin)).filter(|_| origins.len() == 1);
    let span = lowered.map.in_game(origin);
    Ok(Reason {
        words: capitalised(words.unwrap_or_default()),
        rule: Some((lowered.source.place(span).0, lowered.source.excerpt(span, 160))),
    })
}
