//! Saved games.
//!
//! A saved game holds no position, only the seed and the moves as people write them. So it stays readable, and it does
//! not depend on how a release lays out positions.

use ludc_grammar::Selection;
use serde::{Deserialize, Serialize};

use crate::{Error, Game, State};

const FORMAT: &str = "ludc game";
const VERSION: u32 = 1;

/// A game as far as it was played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Record {
    format: String,
    version: u32,
    pub game: String,
    #[serde(default)]
    pub options: Vec<String>,
    #[serde(default)]
    pub ruleset: Option<String>,
    /// As text, because JavaScript cannot hold every such number.
    seed: String,
    /// By the seat that each started in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub people: Vec<Person>,
    pub moves: Vec<String>,
}

/// Who played.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Person {
    pub name: String,
    pub rank: String,
    pub rank_is_certain: bool,
}

impl Record {
    pub fn of(state: &State) -> Self {
        let selection = &state.game.selection;
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            game: state.game.name().to_owned(),
            options: selection.options.clone(),
            ruleset: selection.ruleset.clone(),
            seed: state.seed.to_string(),
            people: Vec::new(),
            moves: state.moves_played(),
        }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Heading {
            format: String,
            version: u32,
        }
        let (text, unreadable) =
            (text.trim_start_matches('\u{feff}'), |error| format!("this is not a saved game: {error}"));
        match serde_json::from_str(text).map_err(unreadable)? {
            Heading { format, .. } if format != FORMAT => {
                Err(format!("this is not a saved game: its format is \"{format}\""))
            }
            Heading { version, .. } if version > VERSION => {
                Err(format!("this game was saved in version {version} of the format, by a later ludc"))
            }
            _ => serde_json::from_str(text).map_err(unreadable),
        }
    }

    pub fn selection(&self) -> Selection {
        Selection { options: self.options.clone(), ruleset: self.ruleset.clone(), ..Selection::default() }
    }

    pub fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect("a record is plain data") + "\n"
    }

    /// Plays the moves again. `game` must have been compiled with the record's options.
    pub fn replay(&self, game: &Game) -> Result<State, Error> {
        let seed = self
            .seed
            .parse()
            .map_err(|_| Error::Move(format!("the saved seed, `{}`, is not a whole number", self.seed)))?;
        let mut state = game.start(seed)?;
        for (number, written) in (1..).zip(&self.moves) {
            let misfit = |error| {
                Error::Move(format!("move {number} of the saved game of \"{}\" does not fit: {error}", self.game))
            };
            state.play(state.find_move(written).map_err(misfit)?)?;
        }
        Ok(state)
    }
}
