//! Saves a session's game, and keeps the games that others have taken the place of.

use serde::{Deserialize, Serialize};

use super::Session;
use crate::record::{Record, Sitting};
use crate::{Refusal, State};

/// The oldest is then forgotten.
const MOST_SHELVED: usize = 100;

/// A game that New game, an option or Load has put aside.
#[derive(Clone, Deserialize, Serialize)]
pub struct Shelved {
    /// No other game of the session has it.
    pub number: u64,
    pub moves: usize,
    pub options: Vec<String>,
    /// As a saved game.
    pub text: String,
}

impl Session {
    fn sitting(&mut self) -> Result<Sitting, Refusal> {
        let (people, seats) = self.seats.iter().map(|seat| (seat.person.clone(), seat.kind.clone())).unzip();
        let play = self.play_mut()?;
        Ok(Sitting {
            people,
            seats,
            variations: play.tree.variations(play.at),
            resigned: play.resigned(),
            result: play.recorded_result().map(str::to_owned),
            details: play.details.clone(),
        })
    }

    pub fn record(&mut self) -> Result<String, Refusal> {
        let mut record = Record::of(self.state()?);
        record.sitting = self.sitting()?;
        Ok(record.text())
    }

    pub fn sgf(&mut self) -> Result<String, Refusal> {
        let write = self.host.sgf_writer().ok_or_else(|| Refusal::new("SGF is only for games of Go"))?;
        let sitting = self.sitting()?;
        Ok(write(self.state()?, &sitting)?)
    }

    /// What a trial of Ludii's is written from. Writing one compiles the game again, so it is left to the caller.
    pub fn game_so_far(&mut self) -> Result<(State, Sitting), Refusal> {
        Ok((self.state()?.clone(), self.sitting()?))
    }

    /// Puts the present game aside, if it has any moves and is not there already.
    pub(super) fn shelve(&mut self) -> Result<(), Refusal> {
        let Some(play) = self.play.as_ref().filter(|play| play.tree.has_moves()) else { return Ok(()) };
        let moves = play.tree.path(play.at).len() + play.tree.sequel(play.at).count();
        let (options, text) = (play.state.game.selection.options.clone(), self.record()?);
        self.shelf.retain(|shelved| shelved.text != text);
        self.shelf.insert(0, Shelved { number: self.revision, moves, options, text });
        self.shelf.truncate(MOST_SHELVED);
        Ok(())
    }

    pub fn shelved(&self, number: u64) -> Result<String, Refusal> {
        let found = self.shelf.iter().find(|shelved| shelved.number == number);
        Ok(found.ok_or_else(|| Refusal::new("there is no such game"))?.text.clone())
    }
}
