//! `ludc.Player`

use ludc_library::{Budget, STRATEGY_NAMES};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::in_play;
use crate::game::Game;
use crate::state::{Move, State};
use crate::waiting::{cancellably, counted, duration};

/// A computer player for any seat of one game. It sees nothing that the rules hide from the mover.
///
/// It thinks for `seconds` on all cores, or else for `iterations` on one, which repeats exactly. The default is 1,000.
#[pyclass(module = "ludc")]
pub struct Player(ludc_library::Player);

#[pymethods]
impl Player {
    #[new]
    #[pyo3(signature = (game, strategy = "mcts", *, seconds = None, iterations = None, seed = 0))]
    fn new(
        py: Python<'_>,
        game: Game,
        strategy: &str,
        seconds: Option<f64>,
        iterations: Option<u64>,
        seed: u64,
    ) -> PyResult<Self> {
        let Some(&(_, strategy)) = STRATEGY_NAMES.iter().find(|known| known.0 == strategy) else {
            let names = STRATEGY_NAMES.map(|known| known.0);
            return Err(PyValueError::new_err(format!("the strategy is one of {names:?}, not {strategy:?}")));
        };
        let budget = match (seconds, iterations) {
            (Some(_), Some(_)) => return Err(PyValueError::new_err("give seconds or iterations, not both")),
            (Some(seconds), None) => Budget::Time(duration(seconds)?),
            (None, iterations) => Budget::Iterations(counted("iterations", iterations.unwrap_or(1_000), u64::MAX)?),
        };
        Ok(Self(py.detach(|| ludc_library::Player::new(&game, strategy, budget, seed))))
    }

    /// The move that it would play.
    fn choose(&mut self, py: Python<'_>, state: PyRef<'_, State>) -> PyResult<Move> {
        let inner = &state.inner;
        let chosen = cancellably(py, |cancelled| self.0.choose_unless(inner, cancelled))?;
        Ok(state.offer(chosen.map_err(in_play)?))
    }
}
