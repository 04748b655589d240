//! `ludc.Game`

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ludc_library::analysis::{Effort, Request, analyse};
use ludc_library::concepts::Concepts;
use ludc_library::internals::GameInternals;
use ludc_library::playouts::{Amount, Origin, Playouts};
use ludc_library::{Refusal, cores};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyDict, PyType};

use crate::errors::{diagnostics, in_play};
use crate::player::strategy_named;
use crate::recipe::{Compiled, Recipe};
use crate::state::State;
use crate::waiting::{cancellably, counted, duration, with_checks};
use crate::{hashed, imported};

/// The version of what `__reduce__` gives, here and in the other classes.
pub const PICKLE_VERSION: u32 = 1;

/// A function of `ludc._pickling`, and its arguments.
pub type Reduced<'py, T> = PyResult<(Bound<'py, PyAny>, T)>;

pub const MAX_THREADS: u64 = 1_024;

/// The rules of one game, ready to play. Make one with `ludc.compile` or `ludc.load`.
#[pyclass(module = "ludc", frozen, from_py_object)]
#[derive(Clone)]
pub struct Game(pub Arc<Compiled>);

impl std::ops::Deref for Game {
    type Target = ludc_library::Game;

    fn deref(&self) -> &ludc_library::Game {
        &self.0.game
    }
}

impl Game {
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn player(&self, number: usize) -> PyResult<usize> {
        match (1..=self.players()).contains(&number) {
            true => Ok(number),
            false => Err(PyValueError::new_err(format!("the players are 1 to {}, and not {number}", self.players()))),
        }
    }

    pub fn playouts_from<'py>(
        &self,
        py: Python<'py>,
        from: Option<&Origin>,
        count: u64,
        seed: u64,
    ) -> PyResult<Bound<'py, PyAny>> {
        static TOTALS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let run = Playouts { game: self, from, amount: Amount::Games(count), seed };
        let totals = with_checks(py, |is_cancelled| run.play_here(is_cancelled))?.map_err(in_play)?;
        TOTALS.import(py, "ludc._records", "Totals")?.call1((totals.playouts, totals.plies, totals.wins, totals.draws))
    }
}

#[pymethods]
impl Game {
    /// The name that the game gives itself.
    #[getter]
    fn name(&self) -> &str {
        self.0.game.name()
    }

    /// How many players there are. They are numbered from 1.
    #[getter]
    pub fn players(&self) -> usize {
        self.0.game.players()
    }

    /// The text that it was compiled from.
    #[getter]
    fn text(&self) -> &str {
        &self.0.recipe.text
    }

    /// Each option by name, with its items and the one in force.
    #[getter]
    fn options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (class, options) = (imported(py, "ludc._records", "Option")?, PyDict::new(py));
        for group in &self.lowered().options {
            options.set_item(&group.category, class.call1((&group.items, group.items.get(group.chosen)))?)?;
        }
        Ok(options)
    }

    /// What was doubtful in the text. `ludc.check` looks for more.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        diagnostics(py, self.0.game.warnings())
    }

    /// The pips on each face of each die.
    #[getter]
    fn dice(&self) -> Vec<Vec<i32>> {
        self.0.game.dice()
    }

    /// Whether the rules keep anything from a player.
    #[getter]
    fn has_secrets(&self) -> bool {
        self.0.game.has_secrets()
    }

    /// What kind of game it is, as numbers by name, always in the same order. The first use plays some random games.
    #[getter]
    fn concepts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        py.detach(|| Concepts::of(self)).map_err(in_play)?.named().into_py_dict(py)
    }

    /// The first position. `seed` decides all chance, but for dice whose faces, from 0, are given in `throw`.
    #[pyo3(signature = (seed = 0, *, throw = None))]
    fn start(&self, py: Python<'_>, seed: u64, throw: Option<Vec<u32>>) -> PyResult<State> {
        py.detach(|| State::start(self, seed, throw)).map_err(in_play)
    }

    /// Plays so many uniformly random games, on one core.
    #[pyo3(signature = (count, *, seed = 0))]
    fn playouts<'py>(&self, py: Python<'py>, count: u64, seed: u64) -> PyResult<Bound<'py, PyAny>> {
        self.playouts_from(py, None, count, seed)
    }

    /// The report of `ludc analyze --json`. With `games`, it ignores `seconds` and repeats exactly.
    /// `count` holds the tests of `--count`.
    #[pyo3(signature = (*, seconds = 8.0, games = None, iterations = None, seed = 0, threads = None, player = "auto", count = Vec::new()))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn analyze<'py>(
        &self,
        py: Python<'py>,
        seconds: f64,
        games: Option<u64>,
        iterations: Option<u64>,
        seed: u64,
        threads: Option<u64>,
        player: &str,
        count: Vec<String>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let player = strategy_named(player)?.into();
        let effort = Effort {
            time: duration(seconds)?,
            games: games.map(|games| counted("games", games, 100_000)).transpose()?,
            iterations: iterations.map(|iterations| counted("iterations", iterations, u64::MAX)).transpose()?,
            threads: threads
                .map(|threads| counted("threads", threads, MAX_THREADS))
                .transpose()?
                .map_or_else(cores, |n| n as usize),
            seed,
        };
        let request = Request { questions: count, ..Request::new(player, effort) };
        let analysis = cancellably(py, |cancelled| {
            analyse(self, &request, &|_| {
                if cancelled.load(Relaxed) { Break(()) } else { Continue(()) }
            })
        })?;
        let analysis = analysis.map_err(|refusal| match refusal {
            Refusal::Request(reason) => PyValueError::new_err(reason),
            Refusal::Game(_) => in_play(refusal.into()),
        })?;
        imported(py, "json", "loads")?.call1((analysis.json(),))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.is(other)
    }

    fn __hash__(&self) -> u64 {
        hashed(&self.0.recipe)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (u32, Recipe)> {
        Ok((imported(py, "ludc._pickling", "game")?, (PICKLE_VERSION, self.0.recipe.clone())))
    }

    fn __repr__(&self) -> String {
        format!("<ludc.Game {:?}>", self.name())
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.start(py, 0, None)?.svg(None)
    }
}
