//! What must hold in every random game. A game that breaks it is shrunk to a short one that still does.

use ludc_runtime::scrambled;

use super::Failure;
use crate::diagram::{picture, standing};
use crate::internals::StateInternals;
use crate::workbench::Bench;
use crate::{Error, State};

const USUAL_GAMES: usize = 200;
/// Shrinking stops after playing so many moves.
const SHRINKING_MOVES: usize = 300_000;

/// A test is named by its index among the expressions.
#[derive(Clone, Copy)]
pub(super) enum Property {
    Always(usize),
    Finally(usize),
    NeverDraw,
}

/// Plays from one position, and always goes back to it.
struct Trial<'a> {
    bench: Option<&'a Bench>,
    state: State,
    moves_before: usize,
}

/// The games go on from `state`.
pub(super) fn first_broken(
    properties: &[(usize, Property)],
    bench: Option<&Bench>,
    state: State,
    games: Option<usize>,
) -> Result<Option<Failure>, Error> {
    let (first_seed, games) = (state.seed, games.unwrap_or(USUAL_GAMES) as u64);
    let mut trial = Trial { bench, moves_before: state.history().count(), state };
    for &(line, property) in properties {
        let mut failures = Vec::new();
        for seed in (0..games).map(|game| first_seed.wrapping_add(game)) {
            failures.extend(trial.random_game(property, seed)?.map(|moves| (seed, moves)));
        }
        let count = failures.len();
        if let Some((seed, moves)) = failures.into_iter().min_by_key(|(_, moves)| moves.len()) {
            let moves = trial.shrunk(property, seed, moves)?;
            return Ok(Some((
                line,
                format!("{count} of {games} random games break this. {}", trial.story(seed, &moves)?),
            )));
        }
    }
    Ok(None)
}

impl Trial<'_> {
    fn rewind(&mut self, seed: u64) {
        while self.state.history().count() > self.moves_before && self.state.undo() {}
        self.state.set_seed(seed);
    }

    fn is_broken(&mut self, property: Property) -> Result<bool, Error> {
        let is_over = self.state.mover().is_none();
        let mut has_failed = |test| self.bench.map_or(Ok(0), |bench| bench.read(&mut self.state, test, 0));
        Ok(match property {
            Property::Always(test) => has_failed(test)? != 0,
            Property::Finally(test) => is_over && has_failed(test)? != 0,
            Property::NeverDraw => self.state.ranks().is_some_and(|ranks| ranks.len() > 1 && !ranks.contains(&1.0)),
        })
    }

    /// The moves up to the one that breaks the property, if any does.
    fn random_game(&mut self, property: Property, seed: u64) -> Result<Option<Vec<String>>, Error> {
        self.rewind(seed);
        for ply in 0.. {
            if self.is_broken(property)? {
                return Ok(Some(self.state.moves_played().split_off(self.moves_before)));
            }
            let legal = self.state.legal_moves();
            let Some(index) = (scrambled(seed, ply) as usize).checked_rem(legal.len()) else { break };
            self.state.play(legal[index])?;
        }
        Ok(None)
    }

    /// The same for given moves, of which those that are not legal are skipped.
    fn given_game(&mut self, property: Property, seed: u64, moves: &[String]) -> Result<Option<Vec<String>>, Error> {
        self.rewind(seed);
        for written in moves {
            let by_its_sites = || self.state.find_move(written.split('=').next().unwrap_or_default());
            let Ok(next) = self.state.find_move(written).or_else(|_| by_its_sites()) else { continue };
            self.state.play(next)?;
            if self.is_broken(property)? {
                return Ok(Some(self.state.moves_played().split_off(self.moves_before)));
            }
        }
        Ok(None)
    }

    /// Leaves out runs of moves, ever shorter ones, for as long as the rest still break the property (delta debugging).
    fn shrunk(&mut self, property: Property, seed: u64, mut moves: Vec<String>) -> Result<Vec<String>, Error> {
        let (mut run, mut played) = (moves.len().next_power_of_two() / 2, 0);
        while run > 0 {
            let mut start = 0;
            while start + run <= moves.len() && played < SHRINKING_MOVES {
                played += moves.len();
                match self.given_game(property, seed, &[&moves[..start], &moves[start + run..]].concat())? {
                    Some(shorter) => moves = shorter,
                    None => start += run.div_ceil(2),
                }
            }
            run /= 2;
        }
        Ok(moves)
    }

    /// The moves as a line of a script, and the position that they reach.
    fn story(&mut self, seed: u64, moves: &[String]) -> Result<String, Error> {
        self.rewind(seed);
        self.state.play_written(moves)?;
        let quoted = |written: &String| if written.contains(' ') { format!("\"{written}\"") } else { written.clone() };
        let line = Vec::from_iter(moves.iter().map(quoted)).join(" ");
        let has_chance = self.state.game.lowered.rules.has_chance();
        let luck = if has_chance { format!(", with the chance of seed {seed} from here on") } else { String::new() };
        Ok(format!("One is{luck}:\nplay {line}\n{}{}", picture(&mut self.state, None)?, standing(&self.state)))
    }
}
