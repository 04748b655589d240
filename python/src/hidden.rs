//! What `ludc.openspiel` needs beyond an encoding: explicit chance, information states and bounds on a game.

use ludc_library::draws::{self, Dealt};
use ludc_library::extent::Extent;
use ludc_library::information::{self, Witness};
use ludc_library::internals::GameInternals;
use ludc_library::{diagram, secrets};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::in_play;
use crate::game::Game;
use crate::state::{Move, State};

/// The most outcomes that a draw can have in the set-up, and in a move.
#[pyfunction]
pub fn most_outcomes(py: Python<'_>, game: Game) -> PyResult<[u32; 2]> {
    py.detach(|| draws::most_outcomes(&game)).map_err(in_play)
}

/// The lowest and the highest final score, and the sum of all if that is fixed.
type Scores = (i32, i32, Option<i64>);

/// The most moves in a game, and the bounds on its scores if it keeps any. A match has none.
#[pyfunction]
pub fn extent(py: Python<'_>, game: Game) -> Option<(usize, Option<Scores>)> {
    let Extent { most_moves, scores: [lowest, highest], sum_of_scores } = py.detach(|| Extent::of(&game))?;
    Some((most_moves, game.lowered().rules.keeps_scores.then_some((lowest, highest, sum_of_scores))))
}

/// The first position if the outcomes decide it, or else how many the next draw has.
#[pyfunction]
pub fn start_with_outcomes(py: Python<'_>, game: Game, seed: u64, outcomes: Vec<u32>) -> PyResult<Py<PyAny>> {
    match draws::start_with_outcomes(&game, seed, &outcomes).map_err(in_play)? {
        Dealt::Done(inner) => State { game, inner }.into_py_any(py),
        Dealt::Draws(count) => count.into_py_any(py),
    }
}

/// Plays the move if the outcomes decide its chance, or else gives how many the next draw has.
#[pyfunction]
pub fn play_with_outcomes(state: &mut State, chosen: &Bound<'_, PyAny>, outcomes: Vec<u32>) -> PyResult<Option<u32>> {
    let chosen = state.move_of(chosen)?;
    Ok(match draws::play_with_outcomes(&mut state.inner, chosen, &outcomes).map_err(in_play)? {
        Dealt::Done(()) => None,
        Dealt::Draws(count) => Some(count),
    })
}

/// What an agent, or else the public, learnt from the set-up and from each move: a line of text, and the moves that
/// became known in full.
#[pyfunction]
pub fn memories(state: &State, agent: Option<usize>, skipped: usize) -> PyResult<Vec<(String, Vec<usize>)>> {
    let memories = information::memories(&state.inner, witness(state, agent)?, skipped).map_err(in_play)?;
    Ok(memories.into_iter().map(|memory| (memory.text, memory.known_moves)).collect())
}

/// The set-up and the moves of a game that the agent cannot tell from this one, each with the outcomes of its draws. The
/// moves are only to be compared with those of the new game.
#[pyfunction]
pub fn resample(py: Python<'_>, state: &State, agent: usize, seed: u64) -> PyResult<Vec<(Option<Move>, Vec<u32>)>> {
    let witness = witness(state, Some(agent))?;
    let steps = py.detach(|| information::resample(&state.inner, witness, seed)).map_err(in_play)?;
    Ok(steps.into_iter().map(|step| (step.chosen.map(|chosen| state.offer(chosen)), step.outcomes)).collect())
}

/// A drawing for a terminal of what every player can see.
#[pyfunction]
pub fn public_text(state: &mut State) -> PyResult<String> {
    diagram::picture_for(&mut state.inner, secrets::everyone(state.game.players())).map_err(in_play)
}

fn witness(state: &State, agent: Option<usize>) -> PyResult<Witness> {
    agent.map_or(Ok(Witness::Public), |agent| state.game.player(agent.saturating_add(1)).map(Witness::Seat))
}
