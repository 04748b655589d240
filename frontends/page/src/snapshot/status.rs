//! What the page says above the board: what to do now, or else how the game ended.

use ludc_library::internals::StateInternals;
use ludc_library::narration::{self, Reason, Remarks};
use ludc_library::session::{Audience, Session};
use ludc_library::{Refusal, State, dice_on_table};
use serde_json::{Value, json};

use super::line::Line;

pub(super) fn of(session: &mut Session, remarks: &Remarks, line: &Line, audience: Audience) -> Result<Value, Refusal> {
    let (names, host) = (session.names()?, session.host);
    let (is_thinking, is_computers) = (session.is_computers_turn()?, session.computer_to_move()?.is_some());
    let play = session.play_mut()?;
    let Some(mover) = play.mover() else {
        let reason = match play.resigned() {
            Some(loser) => Reason { words: host.defeat(&names[loser - 1], play.recorded_result()), rule: None },
            None => host.reason(&mut play.state)?,
        };
        let tally =
            if play.resigned().is_some() { None } else { final_tally(&mut play.state, remarks, &names, host.point())? };
        let verdict = narration::verdict(&play.ranks().unwrap_or_default(), &names);
        return Ok(
            json!({"kind": "over", "words": verdict, "news": news(remarks, None, &names), "reason": reason.words, "tally": tally, "rule": reason.rule}),
        );
    };
    let name = &names[mover - 1];
    let (kind, words) = match () {
        () if audience.awaits_hand_over => ("hand-over", format!("Hand the screen to {name}")),
        () if is_thinking => ("thinking", format!("{name} is thinking…")),
        () if is_computers => ("paused", format!("{name} is to move")),
        () => ("prompt", host.prompt(&mut play.state, name)?),
    };
    let passer = line.last_move.as_ref().filter(|(player, words)| *player != mover && words == "Pass");
    let mut news = news(remarks, passer.map(|(player, _)| *player), &names);
    news.extend(throw(&mut play.state)?);
    news.extend(play.recorded_result().map(|result| format!("The record gives the result as {result}.")));
    news.extend(play.is_cut_short().then(|| "The next move of this game does not fit the edited rules.".to_owned()));
    Ok(json!({"kind": kind, "words": words, "name": name, "news": news}))
}

/// What the players ended with, such as `Score: Ada 3; Black 2`.
fn final_tally(state: &mut State, remarks: &Remarks, names: &[String], point: f64) -> Result<Option<String>, Refusal> {
    let scores = state.scores()?;
    let own =
        remarks.figures.iter().filter_map(|figure| Some((figure.name.as_str(), figure.player?, figure.value.clone())));
    let mut entries: Vec<(&str, usize, String)> = own.collect();
    if scores.iter().any(|&score| score != 0) {
        entries = (1..)
            .zip(scores)
            .map(|(player, score)| ("Score", player, (f64::from(score) / point).to_string()))
            .collect();
    }
    let each = Vec::from_iter(entries.iter().map(|(_, player, value)| format!("{} {value}", names[player - 1])));
    Ok(entries.first().map(|(subject, ..)| format!("{subject}: {}", each.join("; "))))
}

/// Sticks and shells are thrown by the handful, and only their sum matters.
fn throw(state: &mut State) -> Result<Option<String>, Refusal> {
    let dice = dice_on_table(state)?;
    let are_sticks = dice.len() > 1 && state.game().dice().iter().all(|faces| faces.iter().all(|&pips| pips <= 1));
    Ok(are_sticks.then(|| format!("The throw shows {}.", dice.iter().map(|die| die.pips).sum::<i32>())))
}

fn news(remarks: &Remarks, passer: Option<usize>, names: &[String]) -> Vec<String> {
    let note = |(about, text): &(Option<usize>, String)| match about {
        Some(player) => format!("{} {text}", names[player - 1]),
        None => text.clone(),
    };
    let passed = passer.map(|player| format!("{} passed.", names[player - 1]));
    passed.into_iter().chain(remarks.check.map(|_| "Check!".to_owned())).chain(remarks.notes.iter().map(note)).collect()
}
