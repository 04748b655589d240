//! How a session treats its game beyond the rules: who thinks, what follows a move, and which records it knows.
//!
//! Go alone needs more than the default. Its needs are all in [`Go`], so a session never asks which game it has.

use std::collections::hash_map::{Entry, HashMap};

use ludc_grammar::Selection;

use crate::cli::picture::standing;
use crate::cli::{Failure, Outcome};
use crate::goban::{self, Adviser, sgf};
use crate::record::{Person, Record};
use crate::{Budget, Error, Game, Move, Player, State, Strategy};

type Compile<'a> = &'a dyn Fn(Selection) -> Result<Game, Error>;
type Writer = fn(&mut State, &[Person]) -> Result<String, Error>;

/// A host keeps computer players, so it serves only the game that it was made for.
pub(super) trait Host: Send {
    /// The move that a computer player would make.
    fn choose(&mut self, state: &State, strategy: Strategy, budget: Budget) -> Result<Move, Error>;

    /// The name of the strategy that takes a new seat.
    fn default_strategy(&self) -> &'static str {
        "mcts"
    }

    /// Makes any moves that follow on the players' behalf from the one just played.
    fn follow_up(&mut self, _state: &mut State, _played: Move, _budget: Budget) -> Result<(), Error> {
        Ok(())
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
    fn load(&self, text: &str, compile: Compile) -> Outcome<(State, Vec<Person>)> {
        load_record(text, compile)
    }
}

pub(super) fn of(game: Option<&Game>) -> Box<dyn Host> {
    if game.is_some_and(goban::is_asked_for) { Box::new(Go::default()) } else { Box::new(General::default()) }
}

fn load_record(text: &str, compile: Compile) -> Outcome<(State, Vec<Person>)> {
    let record = Record::parse(text).map_err(Failure::Usage)?;
    Ok((record.replay(&compile(record.selection())?)?, record.people))
}

#[derive(Default)]
struct General {
    players: HashMap<Strategy, Player>,
}

impl Host for General {
    fn choose(&mut self, state: &State, strategy: Strategy, budget: Budget) -> Result<Move, Error> {
        let new = || Player::new(&state.game, strategy, budget, state.seed);
        let player = self.players.entry(strategy).or_insert_with(new);
        player.set_budget(budget);
        player.choose(state)
    }
}

#[derive(Default)]
struct Go {
    advisers: HashMap<Strategy, Adviser>,
}

impl Go {
    fn adviser(&mut self, state: &State, strategy: Strategy, budget: Budget) -> Result<&mut Adviser, Error> {
        let adviser = match self.advisers.entry(strategy) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Adviser::new(&state.game, strategy, budget, state.seed)?),
        };
        adviser.set_budget(budget);
        Ok(adviser)
    }
}

impl Host for Go {
    fn choose(&mut self, state: &State, strategy: Strategy, budget: Budget) -> Result<Move, Error> {
        self.adviser(state, strategy, budget)?.choose(state, &false.into())
    }

    fn default_strategy(&self) -> &'static str {
        "grave"
    }

    /// When the game comes to its count, the groups that look dead are marked, for the players to correct.
    fn follow_up(&mut self, state: &mut State, played: Move, budget: Budget) -> Result<(), Error> {
        if goban::point_of(played) == Some(None) && goban::is_marking(state) {
            let dead = self.adviser(state, Strategy::Grave, budget)?.dead(state, &false.into())?;
            goban::mark_dead(state, &dead)?;
        }
        Ok(())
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

    fn load(&self, text: &str, compile: Compile) -> Outcome<(State, Vec<Person>)> {
        if !sgf::is_sgf(text) {
            return load_record(text, compile);
        }
        let reading = sgf::Reading::of(text)?;
        Ok((reading.replay(&compile(reading.selection())?)?, reading.people()))
    }
}
