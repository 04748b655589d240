//! The native half of `ludc.match`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ludc_library::internals::StateInternals;
use ludc_library::{Agent, Error, Match, Tally};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::errors::in_play;
use crate::game::Game;
use crate::state::State;
use crate::waiting::counted;

const MOST_GAMES: u64 = 1_000_000;

/// A Python function from a state to a move. It runs on the caller's thread.
struct Callable<'a, 'py> {
    function: Bound<'py, PyAny>,
    game: &'a Game,
    /// What is no fault of the agent's, such as Ctrl-C. It ends the match, and is raised again.
    interruption: Option<PyErr>,
    is_interrupted: &'a AtomicBool,
}

impl Agent for Callable<'_, '_> {
    fn choose_move(&mut self, state: &ludc_library::State, _: &AtomicBool) -> Result<ludc_library::Move, Error> {
        let (py, state) = (self.function.py(), State { game: self.game.clone(), inner: state.clone() });
        let mut copy = state.clone();
        // Otherwise the agent could play its copy on, and see the dice to come.
        copy.inner.set_seed(crate::hashed((state.inner.seed(), state.inner.history().count())));
        self.function.call1((copy,)).and_then(|answer| state.move_of(&answer)).map_err(|error| {
            let is_own_fault = error.is_instance_of::<PyException>(py)
                && !crate::imported(py, "ludc._errors", "RuleError").is_ok_and(|class| error.is_instance(py, &class));
            let reason = error.to_string();
            if !is_own_fault {
                self.interruption = Some(error);
                self.is_interrupted.store(true, Relaxed);
            }
            Error::Forfeit(reason)
        })
    }
}

/// The wins, draws and losses by seat, and each forfeit's game, agent and reason.
type Results = (Vec<(usize, usize, usize)>, Vec<(u64, bool, String)>);

#[pyfunction]
pub fn play_match<'py>(
    game: Game,
    agents: [Bound<'py, PyAny>; 2],
    games: u64,
    seed: u64,
    most_moves: Option<usize>,
) -> PyResult<Results> {
    let is_interrupted = &AtomicBool::new(false);
    let [mut first, mut second] =
        agents.map(|function| Callable { function, game: &game, interruption: None, is_interrupted });
    let mut contest = Match::new(&game, counted("games", games, MOST_GAMES)?);
    (contest.seed, contest.most_moves) = (seed, most_moves);
    let outcome = contest.play_unless(&mut first, &mut second, is_interrupted);
    if let Some(interruption) = first.interruption.or(second.interruption) {
        return Err(interruption);
    }
    let outcome = outcome.map_err(in_play)?;
    let by_seat = outcome.by_seat.iter().map(|&Tally { wins, draws, losses, .. }| (wins, draws, losses));
    Ok((by_seat.collect(), outcome.forfeits.into_iter().map(|it| (it.game, it.by_first, it.reason)).collect()))
}
