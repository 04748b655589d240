//! `ludc.Encoding`, and the native half of `ludc.VectorEnv`

use ludc_library::learning::{self, Outputs};
use numpy::{PyArray1, PyArray3, PyArrayMethods, PyReadonlyArray1, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::errors::in_learning;
use crate::game::{Game, MAX_THREADS, PICKLE_VERSION, Reduced};
use crate::imported;
use crate::state::{Move, State};
use crate::waiting::counted;

const MAX_GAMES: u64 = 1 << 20;

/// A game's positions as planes, and its moves as the indexes of a fixed action space.
///
/// `levels` is how much of each stack is shown, from the bottom. `spare` is how many indexes are kept for moves that
/// read like another in their position.
#[pyclass(module = "ludc", frozen)]
pub struct Encoding {
    /// The game that it encodes.
    #[pyo3(get)]
    game: Game,
    levels: usize,
    inner: learning::Encoding,
}

#[pymethods]
impl Encoding {
    #[new]
    #[pyo3(signature = (game, *, levels = 8, spare = None))]
    fn new(py: Python<'_>, game: Game, levels: usize, spare: Option<usize>) -> PyResult<Self> {
        let inner = py.detach(|| learning::Encoding::new(&game, levels, spare)).map_err(in_learning)?;
        Ok(Self { game, levels, inner })
    }

    /// Of an observation: planes, rows and columns.
    #[getter]
    fn shape(&self) -> (usize, usize, usize) {
        self.inner.planes().shape().into()
    }

    /// The name of each plane.
    #[getter]
    fn planes(&self) -> &[String] {
        &self.inner.planes().names
    }

    /// The row and the column of each site, by its name, or by its number if an earlier site has that name.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.inner.cells().into_py_dict(py)
    }

    /// The size of the action space.
    #[getter]
    fn action_count(&self) -> usize {
        self.inner.actions().count()
    }

    /// How many of the actions, at the end, are spare ones.
    #[getter]
    fn spare(&self) -> usize {
        self.inner.actions().spare().len()
    }

    /// What a player sees, as float32. The viewer is the mover if left out, or player 1 once the game is over.
    #[pyo3(signature = (state, viewer = None))]
    fn observation<'py>(&self, state: PyRef<'py, State>, viewer: Option<usize>) -> PyResult<Bound<'py, PyArray3<f32>>> {
        self.inner.check(&state.inner).map_err(in_learning)?;
        let viewer = self.game.player(viewer.or(state.inner.mover()).unwrap_or(1))?;
        let planes = self.inner.observation(&state.inner, viewer).map_err(in_learning)?;
        PyArray1::from_vec(state.py(), planes).reshape(self.inner.planes().shape())
    }

    /// True for each legal action.
    fn mask<'py>(&self, state: PyRef<'py, State>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let mut mask = vec![false; self.action_count()];
        self.inner.legal(&state.inner).map_err(in_learning)?.for_each(|(action, _)| mask[action] = true);
        Ok(PyArray1::from_vec(state.py(), mask))
    }

    /// The legal moves by their actions, in ascending order.
    fn actions<'py>(&self, state: PyRef<'py, State>) -> PyResult<Bound<'py, PyDict>> {
        let actions = PyDict::new(state.py());
        self.inner
            .legal(&state.inner)
            .map_err(in_learning)?
            .try_for_each(|(action, legal)| actions.set_item(action, state.offer(legal)))?;
        Ok(actions)
    }

    /// The legal move that an action stands for.
    #[pyo3(name = "move")]
    fn move_of(&self, state: PyRef<'_, State>, action: i64) -> PyResult<Move> {
        Ok(state.offer(self.inner.move_of(&state.inner, action).map_err(in_learning)?))
    }

    /// How an action reads when a player takes it. None for a spare one, or one that this player has no use for.
    fn describe(&self, action: usize, player: usize) -> PyResult<Option<String>> {
        Ok(self.inner.describe(action, self.game.player(player)?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (u32, Game, usize, usize)> {
        Ok((
            imported(py, "ludc._pickling", "encoding")?,
            (PICKLE_VERSION, self.game.clone(), self.levels, self.spare()),
        ))
    }

    fn __repr__(&self) -> String {
        format!("<ludc.Encoding of {:?}: shape {:?}, {} actions>", self.game.name(), self.shape(), self.action_count())
    }
}

/// The arrays of a `Step`, with its masks seen as bytes.
type Arrays<'py> = (
    PyReadwriteArrayDyn<'py, f32>,
    PyReadwriteArrayDyn<'py, u8>,
    PyReadwriteArrayDyn<'py, i64>,
    PyReadwriteArrayDyn<'py, f32>,
    PyReadwriteArrayDyn<'py, bool>,
);

/// `ludc.VectorEnv` checks the arrays' shapes.
#[pyclass(module = "ludc._native")]
pub struct Fleet(learning::Fleet);

fn outputs<'a>((observations, masks, agents, rewards, ended): &'a mut Arrays<'_>) -> PyResult<Outputs<'a>> {
    Ok(Outputs {
        observations: observations.as_slice_mut()?,
        masks: masks.as_slice_mut()?,
        agents: agents.as_slice_mut()?,
        rewards: rewards.as_slice_mut()?,
        ended: ended.as_slice_mut()?,
    })
}

#[pymethods]
impl Fleet {
    #[new]
    fn new(encoding: &Encoding, games: u64, threads: u64) -> PyResult<Self> {
        let (games, threads) = (counted("games", games, MAX_GAMES)?, counted("threads", threads, MAX_THREADS)?);
        learning::Fleet::new(&encoding.inner, games as usize, threads as usize).map(Self).map_err(in_learning)
    }

    fn reset(&mut self, py: Python<'_>, seed: u64, mut out: Arrays<'_>) -> PyResult<()> {
        let (outputs, fleet) = (outputs(&mut out)?, &mut self.0);
        py.detach(|| fleet.reset(seed, outputs)).map_err(in_learning)
    }

    fn step(&mut self, py: Python<'_>, actions: PyReadonlyArray1<'_, i64>, mut out: Arrays<'_>) -> PyResult<()> {
        let (actions, outputs, fleet) = (actions.as_slice()?, outputs(&mut out)?, &mut self.0);
        py.detach(|| fleet.step(actions, outputs)).map_err(in_learning)
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(PyArray1::from_vec(py, self.0.sample().map_err(in_learning)?))
    }

    fn seeds(&self) -> Vec<u64> {
        self.0.seeds().collect()
    }
}
