//! Ludii's saved games, which it calls trials.
//!
//! A trial lists each move as the *actions* that it came to, such as moving a piece or setting a score. Ludii loads one
//! by carrying those out, and never asks its rules. A move of ludc's has no such list, so both ways go through a
//! [`model::Model`] of the position that actions can be carried out on:
//!
//! - To read, [`follow`] finds the legal move, and the dice, that lead where the actions do.
//! - To write, [`compose`] finds actions that lead where the move does.

mod action;
mod changes;
mod compose;
mod file;
mod follow;
mod model;
mod pieces;

use std::path::Path;

pub use compose::{Written, write};
use file::Trial;
use ludc_compiler::ledger::Ledger;
use ludc_grammar::Selection;
use ludc_grammar::rulesheet::is_rulesheet;
use ludc_passes::Level;

use crate::internals::{GameInternals, StateInternals};
use crate::record::{Compile, Resumed, Sitting, explain_missing_option};
use crate::{Error, Game, Lowered, Refusal, Settings, Source, State};

pub fn is_trial(text: &str) -> bool {
    text.trim_start().starts_with("game=")
}

/// The end of a trial, in the game that `compile` makes with the trial's options.
pub fn load(text: &str, compile: Compile) -> Result<(Resumed, Sitting), Refusal> {
    let trial = Trial::parse(text).map_err(Refusal::Request)?;
    let context = format!("this trial of \"{}\" has options that do not fit", trial.game);
    let selection = Selection { options: trial.options.clone(), ..Selection::default() };
    let game = compile(selection).map_err(|error| explain_missing_option(error, &context))?;
    let stranger = (!is_named(&game, &trial.game))
        .then(|| format!("this is a trial of \"{}\", not of \"{}\"", trial.game, game.name()));
    let (copy, ledger) = with_ledger(&game)?;
    let (mut followed, doubt) = match (follow::follow(&trial, &copy, &ledger), &stranger) {
        (Err(Error::Move(misfit)), Some(stranger)) => return Err(Refusal::new(format!("{stranger}, and {misfit}"))),
        (outcome, _) => outcome?,
    };
    let state = same_game_in(&game, &mut followed)?;
    let resigned = trial.forfeiter.filter(|_| state.mover().is_some() && game.players() == 2);
    let warnings = [
        stranger.map(|stranger| stranger + ", though its moves fit here"),
        doubt,
        other_ending(&trial, &state).filter(|_| resigned.is_none()),
    ];
    let warnings = Vec::from_iter(warnings.into_iter().flatten());
    Ok((Resumed::with_warnings(state, &warnings), Sitting { resigned, ..Sitting::default() }))
}

/// A trial names the file of its rules, which may have been renamed after its game since.
fn is_named(game: &Game, path: &str) -> bool {
    let letters = |name: &str| String::from_iter(name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()));
    let stem = |path: &str| {
        letters(
            &Path::new(&path.replace('\\', "/")).with_extension("").file_name().unwrap_or_default().to_string_lossy(),
        )
    };
    [letters(game.name()), stem(&game.lowered.source.name)].contains(&stem(path))
}

/// How the trial's result differs from that of the rules, if it does.
fn other_ending(trial: &Trial, state: &State) -> Option<String> {
    let moves = trial.moves.len();
    match (&trial.ranks, state.ranks()) {
        (Some(_), None) => Some(format!("the trial is over after move {moves}, but by these rules the game goes on")),
        (None, Some(_)) if trial.is_complete => {
            Some(format!("by these rules the game is over after move {moves}, but the trial is not"))
        }
        (Some(theirs), Some(ours)) if !theirs.is_empty() && theirs != ours => {
            Some(format!("after move {moves} the trial ranks the players {theirs:?}, but these rules give {ours:?}"))
        }
        (None, _) if !trial.is_complete => {
            Some(format!("the file stops after move {moves}, and may have been cut short"))
        }
        _ => None,
    }
}

/// A copy of a game whose books can be read.
fn with_ledger(game: &Game) -> Result<(Game, Ledger), Error> {
    let (source, rules) = (&game.lowered.source, &game.lowered.rules);
    let kinds = [
        (is_rulesheet(&source.text), "a rulesheet"),
        (!rules.subgames.is_empty(), "a match"),
        (rules.features.puzzle, "a deduction puzzle"),
        (rules.features.simultaneous || rules.features.simulation, "a game whose players do not take turns"),
    ];
    if let Some((_, kind)) = kinds.into_iter().find(|(holds, _)| *holds) {
        return Err(Error::Move(format!("ludc neither reads nor writes trials of {kind}")));
    }
    let (lowered, ledger) = Lowered::watched(Source::clone(source), game.selection(), Ledger::default())?;
    Ok((Game::from_lowered(lowered, &Settings { level: Level::None, ..Settings::default() })?, ledger))
}

/// Plays a game again in another copy of its rules.
fn same_game_in(game: &Game, played: &mut State) -> Result<State, Error> {
    let mut state = played.replayed_in(game)?;
    check_alike(&mut state, played)?;
    Ok(state)
}

fn check_alike(copy: &mut State, state: &mut State) -> Result<(), Error> {
    let is_alike = copy.view()? == state.view()? && copy.mover() == state.mover();
    is_alike.then_some(()).ok_or_else(|| Error::Move("the game went another way when it was played again".to_owned()))
}
