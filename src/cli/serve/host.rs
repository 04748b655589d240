//! How a session treats its game beyond the rules: who thinks, what follows a move, and which records it knows.
//!
//! Go alone needs more than the default. Its needs are all met through [`Go`], so a session never asks which game it has.

use std::sync::{Arc, Mutex};

use ludc_grammar::Selection;

use super::thinking::{GoAdvisers, Players, Thinker};
use crate::cli::picture::standing;
use crate::cli::{Failure, Outcome};
use crate::goban::{self, sgf};
use crate::record::{Person, Record, Resumed};
use crate::{Error, Game, Move, State};

type Compile<'a> = &'a dyn Fn(Selection) -> Result<Game, Error>;
type Writer = fn(&mut State, &[Person]) -> Result<String, Error>;

pub(super) trait Host: Sync {
    /// Computer players that have yet to see a game.
    fn thinker(&self) -> Arc<Mutex<dyn Thinker>> {
        Arc::new(Mutex::new(Players::default()))
    }

    /// The name of the strategy that takes a new seat.
    fn default_strategy(&self) -> &'static str {
        "mcts"
    }

    /// Whether the thinker must make some moves on the players' behalf, after the one just played.
    fn needs_follow_up(&self, _state: &State, _played: Move) -> bool {
        false
    }

    /// Whether undo goes on past this position.
    fn undoes_past(&self, _state: &State) -> bool {
        false
    }

    /// How much of the game's score is shown as one point.
    fn point(&self) -> f64 {
        1.0
    }

    fn standing(&self, state: &mut State) -> Result<String, Error> {
        Ok(standing(state))
    }

    fn sgf_writer(&self) -> Option<Writer> {
        None
    }

    /// The end of a saved game, and who played it.
    fn load(&self, text: &str, compile: Compile) -> Outcome<(Resumed, Vec<Person>)> {
        load_record(text, compile)
    }
}

pub(super) fn of(game: Option<&Game>) -> &'static dyn Host {
    if game.is_some_and(goban::is_asked_for) { &Go } else { &General }
}

fn load_record(text: &str, compile: Compile) -> Outcome<(Resumed, Vec<Person>)> {
    let record = Record::parse(text).map_err(Failure::Usage)?;
    Ok((record.resume(compile)?, record.people))
}

struct General;

impl Host for General {}

struct Go;

impl Host for Go {
    fn thinker(&self) -> Arc<Mutex<dyn Thinker>> {
        Arc::new(Mutex::new(GoAdvisers::default()))
    }

    fn default_strategy(&self) -> &'static str {
        "grave"
    }

    /// The pass that brings the game to its count does.
    fn needs_follow_up(&self, state: &State, played: Move) -> bool {
        goban::point_of(played) == Some(None) && goban::is_marking(state)
    }

    fn undoes_past(&self, state: &State) -> bool {
        goban::is_marking(state)
    }

    fn point(&self) -> f64 {
        goban::POINT
    }

    fn standing(&self, state: &mut State) -> Result<String, Error> {
        let plain = standing(state);
        Ok(match state.mover() {
            None => format!("{plain}, {}", goban::result(goban::lead(state)?)),
            Some(_) if goban::is_marking(state) => format!("{plain}: click a group to mark it dead or alive"),
            Some(_) => plain,
        })
    }

    fn sgf_writer(&self) -> Option<Writer> {
        Some(|state, people| {
            let komi = goban::setting(&state.game, goban::KOMI);
            sgf::write(state, people, komi)
        })
    }

    fn load(&self, text: &str, compile: Compile) -> Outcome<(Resumed, Vec<Person>)> {
        if !sgf::is_sgf(text) {
            return load_record(text, compile);
        }
        let reading = sgf::Reading::of(text)?;
        let state = reading.replay(&compile(reading.selection())?)?;
        Ok((Resumed { state, warning: None }, reading.people()))
    }
}
