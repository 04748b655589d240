//! `ludc.Game`

use std::sync::Arc;

use ludc::bindings::{GameInternals, Request};
use ludc_ir::Entry;
use ludc_learning::Chance;
use ludc_runtime::Position;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{diagnostics, in_play};
use crate::recipe::{Compiled, Recipe};
use crate::state::{Luck, State};
use crate::waiting::{counted, duration, interruptibly};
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
    type Target = ludc::Game;

    fn deref(&self) -> &ludc::Game {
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
        position: Option<&Position>,
        count: u64,
        seed: u64,
    ) -> PyResult<Bound<'py, PyAny>> {
        let totals = interruptibly(py, |watch| self.0.game.playouts(position, count, seed, watch))?.map_err(in_play)?;
        imported(py, "ludc._records", "Totals")?.call1((totals.playouts, totals.plies, totals.wins, totals.draws))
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
        &self.0.recipe.1
    }

    /// Each option by name, with its items and the one in force.
    #[getter]
    fn options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (class, options) = (imported(py, "ludc._records", "Option")?, PyDict::new(py));
        for group in self.option_groups() {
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
        self.rules().features.hidden || self.rules().features.simultaneous
    }

    /// The chance in the set-up, and that in a move.
    #[getter]
    fn _chance(&self) -> [&'static str; 2] {
        let name_of = |entry| match Chance::of(self.rules(), self.executable().program(), entry) {
            Chance::None => "none",
            Chance::Dice => "dice",
            Chance::Other => "other",
        };
        self.executable().program().with_stack_for(|| [Entry::Start, Entry::Apply].map(name_of))
    }

    /// The first position. `seed` decides all chance, but for dice whose faces, from 0, are given in `throw`.
    #[pyo3(signature = (seed = 0, *, throw = None))]
    fn start(&self, py: Python<'_>, seed: u64, throw: Option<Vec<u32>>) -> PyResult<State> {
        py.detach(|| State::start(self, Luck { seed, throw })).map_err(in_play)
    }

    /// Plays so many uniformly random games, on one core.
    #[pyo3(signature = (count, *, seed = 0))]
    fn playouts<'py>(&self, py: Python<'py>, count: u64, seed: u64) -> PyResult<Bound<'py, PyAny>> {
        self.playouts_from(py, None, count, seed)
    }

    /// The report of `ludc analyze --json`. With `games`, it ignores `seconds` and repeats exactly.
    #[pyo3(signature = (*, seconds = 6.0, games = None, iterations = None, seed = 0, threads = None))]
    fn analyze<'py>(
        &self,
        py: Python<'py>,
        seconds: f64,
        games: Option<u64>,
        iterations: Option<u64>,
        seed: u64,
        threads: Option<u64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let request = Request {
            time: duration(seconds)?,
            games: games.map(|games| counted("games", games, 100_000)).transpose()?,
            iterations: iterations.map(|iterations| counted("iterations", iterations, u64::MAX)).transpose()?,
            threads: threads.map(|threads| counted("threads", threads, MAX_THREADS)).transpose()?.map(|n| n as usize),
            seed,
        };
        let report = interruptibly(py, |watch| self.analysis(request, watch))?.map_err(in_play)?;
        imported(py, "json", "loads")?.call1((report,))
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
