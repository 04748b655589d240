//! `ludc.Player`

use std::time::Duration;

use ludc_library::internals::PlayerInternals;
use ludc_library::study::Course;
use ludc_library::{Budget, STRATEGY_NAMES, Strategy};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::in_play;
use crate::game::Game;
use crate::imported;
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
    #[pyo3(signature = (game, strategy = "auto", *, seconds = None, iterations = None, seed = 0))]
    fn new(
        py: Python<'_>,
        game: Game,
        strategy: &str,
        seconds: Option<f64>,
        iterations: Option<u64>,
        seed: u64,
    ) -> PyResult<Self> {
        let strategy = strategy_named(strategy)?;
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

    /// An `Appraisal` of each legal move: first the one that it would play, and then the others from the best down.
    fn appraise<'py>(&mut self, py: Python<'py>, state: PyRef<'_, State>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (inner, class) = (&state.inner, imported(py, "ludc._records", "Appraisal")?);
        let appraisals = cancellably(py, |cancelled| self.0.appraise_unless(inner, cancelled))?.map_err(in_play)?;
        let made = appraisals.into_iter().map(|appraisal| {
            let (mut later, mut line) = (State::clone(&state), Vec::new());
            for (&before, &played) in std::iter::once(&appraisal.played).chain(&appraisal.line).zip(&appraisal.line) {
                later.inner.play(before).map_err(in_play)?;
                line.push(later.offer(played));
            }
            class.call1((state.offer(appraisal.played), appraisal.worth, line))
        });
        made.collect()
    }

    /// Learns the game now, by self-play on one core for at most about so long. Zero is no learning at all.
    #[pyo3(signature = (seconds = 5.0))]
    fn learn(&mut self, py: Python<'_>, seconds: f64) -> PyResult<()> {
        let time = if seconds == 0.0 { Duration::ZERO } else { duration(seconds)? };
        self.0.set_course(Course { time, ..Course::default() });
        cancellably(py, |cancelled| self.0.prepare(cancelled))?.map_err(in_play)
    }
}

pub fn strategy_named(name: &str) -> PyResult<Strategy> {
    let names = STRATEGY_NAMES.map(|known| known.0);
    let found = STRATEGY_NAMES.iter().find(|known| known.0 == name).map(|known| known.1);
    found.ok_or_else(|| PyValueError::new_err(format!("the strategy is one of {names:?}, not {name:?}")))
}
