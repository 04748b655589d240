//! How a session treats its game beyond the rules: who thinks, what follows a move, and which records it knows.
//!
//! A front end that knows more of some games, as that for Go does, supplies a host for them. So a session never asks
//! which game it has.

use std::sync::{Arc, Mutex};

use ludc_grammar::text_of;

use super::thinking::{Players, Thinker};
use crate::diagram::standing;
use crate::narration::{self, Reason, Remarks};
use crate::record::{Compile, Record, Resumed, Sitting, is_sgf};
use crate::{Error, Game, Move, Refusal, State, trial};

/// Gives the host of a game that needs more than the [`General`] one.
pub type FindHost = fn(&Game) -> Option<&'static dyn Host>;
pub type Writer = fn(&mut State, &Sitting) -> Result<String, Error>;

pub trait Host: Sync {
    /// Computer players that have yet to see a game.
    fn thinker(&self) -> Arc<Mutex<dyn Thinker>> {
        Arc::new(Mutex::new(Players::default()))
    }

    /// The name of the strategy that takes a new seat.
    fn default_strategy(&self) -> &'static str {
        "auto"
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

    /// What the game's players call a site, or a move that is written with one.
    fn site_name(&self, usual: &str) -> String {
        usual.to_owned()
    }

    /// A legal move in words, where the usual ones will not do.
    fn words(&self, _state: &State, _legal: Move) -> Option<String> {
        None
    }

    /// What the mover, who is called `name`, should do now.
    fn prompt(&self, state: &mut State, name: &str) -> Result<String, Error> {
        narration::prompt(state, name)
    }

    /// Why the game is over.
    fn reason(&self, state: &mut State) -> Result<Reason, Error> {
        narration::reason(state)
    }

    /// What to say of a position in place of the commentator, whose figures may be the rules' bookkeeping.
    fn remarks(&self, _state: &mut State) -> Result<Option<Remarks>, Error> {
        Ok(None)
    }

    /// Whether an option is one for people to choose.
    fn offers_option(&self, _name: &str) -> bool {
        true
    }

    /// How a game was lost that the rules have not ended. `result` is what its record says, if anything.
    fn defeat(&self, loser: &str, result: Option<&str>) -> String {
        result.map_or_else(|| format!("{loser} resigned"), |result| format!("The record gives the result as {result}"))
    }

    fn sgf_writer(&self) -> Option<Writer> {
        None
    }

    /// The end of a saved game, and who played it.
    fn load(&self, bytes: &[u8], compile: Compile) -> Result<(Resumed, Sitting), Refusal> {
        let text = text_of(bytes);
        if trial::is_trial(&text) {
            return trial::load(&text, compile);
        }
        if is_sgf(&text) {
            return Err(Refusal::new("SGF is only for games of Go"));
        }
        let record = Record::parse(&text).map_err(Refusal::Request)?;
        Ok((record.resume(compile)?, record.sitting))
    }
}

/// The host of any game.
pub struct General;

impl Host for General {}
