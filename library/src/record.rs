//! Saved games.
//!
//! A saved game holds no position, only the seed and the moves as people write them. So it stays readable, and it does
//! not depend on how a release lays out positions.

use std::collections::BTreeMap;

use ludc_grammar::Selection;
use serde::{Deserialize, Serialize};

use crate::internals::{GameInternals, ProblemInternals, StateInternals};
use crate::text::escape_json;
use crate::variant::chosen_items;
use crate::{Error, Fate, Game, State};

const FORMAT: &str = "ludc game";
/// Version 2 adds `fates`. A game that has none is written as version 1, which every release opens.
const VERSION: u32 = 2;

/// Compiles the variant of the rules that a saved game asks for.
pub type Compile<'a> = &'a dyn Fn(Selection) -> Result<Game, Error>;

/// A game as far as it was played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    format: String,
    version: u32,
    pub game: String,
    #[serde(default)]
    pub options: Vec<String>,
    #[serde(default)]
    pub ruleset: Option<String>,
    /// The item of every option that was in force, because the author may choose other defaults later.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    in_force: Vec<String>,
    /// As text, because JavaScript cannot hold every such number.
    seed: String,
    pub moves: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fates: Vec<Fate>,
    #[serde(flatten)]
    pub sitting: Sitting,
}

/// What the page knows of a game besides its moves. All of it may be left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sitting {
    /// By the seat that each started in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub people: Vec<Person>,
    /// Likewise: `person`, or the name of a computer player.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub seats: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variations: Vec<Variation>,
    /// The player who resigned after the last move, or who lost there in the way that `result` says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resigned: Option<usize>,
    /// The result that another program's record gave after the last move, such as `B+T`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    /// What else that record said of the game, such as its date, under the record's own names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub details: BTreeMap<String, String>,
}

/// Moves that were tried, off the way to the saved position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variation {
    /// The move that they follow, or 0 for the start. The game's moves are numbered from 1, and those of each variation
    /// in turn go on from there.
    pub after: usize,
    pub moves: Vec<String>,
}

/// Who played.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Person {
    pub name: String,
    pub rank: String,
    pub rank_is_certain: bool,
}

/// The end of a saved game.
pub struct Resumed {
    pub state: State,
    /// Why the saved game may not belong to these rules, though it fits them. The user must be told.
    pub warning: Option<String>,
}

impl Resumed {
    pub fn with_warnings(state: State, warnings: &[String]) -> Self {
        Self { state, warning: (!warnings.is_empty()).then(|| warnings.join("; ")) }
    }
}

/// Whether a text begins as a record in the Smart Game Format does.
pub fn is_sgf(text: &str) -> bool {
    text.trim_start().strip_prefix('(').is_some_and(|tree| tree.trim_start().starts_with(';'))
}

/// An option that the rules lack is no mistake in them, and the user did not ask for it.
pub fn explain_missing_option(error: Error, context: &str) -> Error {
    let Error::Game(problems) = &error else { return error };
    let Some(missing) = problems.iter().find(|problem| problem.is_bad_selection()) else { return error };
    Error::Move(format!("{context}: {}", missing.message()))
}

impl Record {
    pub fn of(state: &State) -> Self {
        let selection = &state.game.selection;
        Self {
            format: FORMAT.to_owned(),
            version: if state.fates().is_empty() { 1 } else { VERSION },
            game: state.game.name().to_owned(),
            options: selection.options.clone(),
            ruleset: selection.ruleset.clone(),
            in_force: chosen_items(&state.game.lowered.options),
            seed: state.seed.to_string(),
            moves: state.moves_played(),
            fates: state.fates().to_vec(),
            sitting: Sitting::default(),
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

    fn selection(&self) -> Selection {
        Selection { options: self.options.clone(), ruleset: self.ruleset.clone(), ..Selection::default() }
    }

    pub fn text(&self) -> String {
        escape_json(&serde_json::to_string_pretty(self).expect("a record is plain data")) + "\n"
    }

    /// Plays the moves again, in the game that `compile` makes with the saved options.
    ///
    /// A game of another name may be a renamed variant, so it is refused only if the options or the moves do not fit.
    pub fn resume(&self, compile: impl Fn(Selection) -> Result<Game, Error>) -> Result<Resumed, Error> {
        let context = format!("this was saved from \"{}\" with options that do not fit", self.game);
        let game = compile(self.selection()).map_err(|error| explain_missing_option(error, &context))?;
        let changed = self.items_not_in_force(&game);
        let as_saved = Selection { options: [&self.options[..], &changed].concat(), ..self.selection() };
        let game =
            if changed.is_empty() || game.name() != self.game { game } else { compile(as_saved).unwrap_or(game) };
        let mismatch = match self.items_not_in_force(&game).first() {
            _ if game.name() != self.game => {
                Some(format!("this was saved from \"{}\", not from \"{}\"", self.game, game.name()))
            }
            lost => lost.map(|item| format!("this was saved with \"{item}\", which the game no longer offers")),
        };
        match (self.replay(&game), mismatch) {
            (Ok(state), mismatch) => {
                Ok(Resumed { state, warning: mismatch.map(|mismatch| mismatch + ", though its moves are legal here") })
            }
            (Err(Error::Move(misfit)), Some(mismatch)) => Err(Error::Move(format!("{mismatch}, and {misfit}"))),
            (Err(error), _) => Err(error),
        }
    }

    fn items_not_in_force(&self, game: &Game) -> Vec<String> {
        let now = chosen_items(&game.lowered.options);
        self.in_force.iter().filter(|item| !now.contains(item)).cloned().collect()
    }

    fn replay(&self, game: &Game) -> Result<State, Error> {
        let seed = self
            .seed
            .parse()
            .map_err(|_| Error::Move(format!("the saved seed, `{}`, is not a whole number", self.seed)))?;
        if let Some(number) = self.fates.iter().position(|fate| !fate.suits(game)) {
            return Err(Error::Move(format!("the saved throw of move {number} does not fit the dice")));
        }
        let mut state = game.start_with_fates(seed, &self.fates)?;
        for (number, written) in (1..).zip(&self.moves) {
            let misfit = |error| Error::Move(format!("move {number} of the saved game does not fit: {error}"));
            state.play(state.find_move(written).map_err(misfit)?)?;
        }
        Ok(state)
    }
}
