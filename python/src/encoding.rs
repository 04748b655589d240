//! `ludc.Encoding`, and the native half of `ludc.VectorEnv`

use std::sync::{Arc, Mutex, PoisonError};

use ludc::bindings::{GameInternals, StateInternals, parts_of};
use ludc_learning::Outputs;
use ludc_runtime::Machine;
use numpy::{PyArray1, PyArray3, PyArrayMethods, PyReadonlyArray1, PyReadwriteArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{in_learning, in_play};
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
    inner: Arc<ludc_learning::Encoding>,
    machine: Mutex<Machine>,
}

impl Encoding {
    fn check(&self, state: &State) -> PyResult<()> {
        self.game.is(&state.game).then_some(()).ok_or_else(|| PyValueError::new_err("the state is one of another game"))
    }

    fn numbered(&self, state: &State) -> PyResult<impl Iterator<Item = (usize, ludc::Move)> + use<>> {
        self.check(state)?;
        let moves = state.inner.legal_moves().iter().map(|&legal| (parts_of(legal).0, parts_of(legal).1, legal));
        let numbered = self.inner.actions.number(state.inner.mover().unwrap_or(1), moves);
        Ok(numbered
            .map_err(|error| in_learning(&self.game, error))?
            .into_iter()
            .map(|(action, _, legal)| (action, legal)))
    }
}

#[pymethods]
impl Encoding {
    #[new]
    #[pyo3(signature = (game, *, levels = 8, spare = None))]
    fn new(py: Python<'_>, game: Game, levels: usize, spare: Option<usize>) -> PyResult<Self> {
        let make = || ludc_learning::Encoding::new(game.rules(), game.turns(), game.executable(), levels, spare);
        let inner =
            py.detach(|| game.rules().program.with_stack_for(make)).map_err(|error| in_learning(&game, error))?;
        Ok(Self { machine: Mutex::new(inner.machine()), inner: Arc::new(inner), game, levels })
    }

    /// Of an observation: planes, rows and columns.
    #[getter]
    fn shape(&self) -> (usize, usize, usize) {
        self.inner.planes.shape().into()
    }

    /// The name of each plane.
    #[getter]
    fn planes(&self) -> &[String] {
        &self.inner.planes.names
    }

    /// The row and the column of each site, by its name, or by its number if an earlier site has that name.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (grid, cells) = (&self.inner.planes.grid, PyDict::new(py));
        for &(kind, site, cell) in &grid.sites {
            let name = self.game.site_name(kind, site);
            cells.set_item(
                if cells.contains(&name)? { site.to_string() } else { name },
                (cell / grid.columns, cell % grid.columns),
            )?;
        }
        Ok(cells)
    }

    /// The size of the action space.
    #[getter]
    fn action_count(&self) -> usize {
        self.inner.actions.count()
    }

    /// How many of the actions, at the end, are spare ones.
    #[getter]
    fn spare(&self) -> usize {
        self.inner.actions.spare().len()
    }

    /// What a player sees, as float32. The viewer is the mover if left out, or player 1 once the game is over.
    #[pyo3(signature = (state, viewer = None))]
    fn observation<'py>(&self, state: PyRef<'py, State>, viewer: Option<usize>) -> PyResult<Bound<'py, PyArray3<f32>>> {
        self.check(&state)?;
        let viewer = self.game.player(viewer.or(state.inner.mover()).unwrap_or(1))?;
        let mut planes = vec![0.0; self.inner.planes.size()];
        let seen = {
            let mut machine = self.machine.lock().unwrap_or_else(PoisonError::into_inner);
            self.inner.observe(&mut machine, state.inner.position(), viewer, &mut planes)
        };
        seen.map_err(|fault| in_learning(&self.game, fault))?;
        PyArray1::from_vec(state.py(), planes).reshape(self.inner.planes.shape())
    }

    /// True for each legal action.
    fn mask<'py>(&self, state: PyRef<'py, State>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let mut mask = vec![false; self.action_count()];
        self.numbered(&state)?.for_each(|(action, _)| mask[action] = true);
        Ok(PyArray1::from_vec(state.py(), mask))
    }

    /// The legal moves by their actions, in ascending order.
    fn actions<'py>(&self, state: PyRef<'py, State>) -> PyResult<Bound<'py, PyDict>> {
        let actions = PyDict::new(state.py());
        self.numbered(&state)?.try_for_each(|(action, legal)| actions.set_item(action, state.offer(legal)))?;
        Ok(actions)
    }

    /// The legal move that an action stands for.
    #[pyo3(name = "move")]
    fn move_of(&self, state: PyRef<'_, State>, action: i64) -> PyResult<Move> {
        let found = self.numbered(&state)?.find(|legal| legal.0 as i64 == action);
        let illegal = || in_play(ludc::Error::Move(format!("action {action} is not legal in this position")));
        Ok(state.offer(found.ok_or_else(illegal)?.1))
    }

    /// How an action reads when a player takes it. None for a spare one, or one that this player has no use for.
    fn describe(&self, action: usize, player: usize) -> PyResult<Option<String>> {
        Ok(self.inner.actions.label(self.game.player(player)?, action).map(|label| self.game.write(label)))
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
pub struct Fleet {
    game: Game,
    inner: ludc_learning::Fleet,
}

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
        let inner = ludc_learning::Fleet::new(encoding.inner.clone(), games as usize, threads as usize);
        Ok(Self { inner: inner.map_err(|error| in_learning(&encoding.game, error))?, game: encoding.game.clone() })
    }

    fn reset(&mut self, py: Python<'_>, seed: u64, mut out: Arrays<'_>) -> PyResult<()> {
        let (outputs, fleet) = (outputs(&mut out)?, &mut self.inner);
        py.detach(|| fleet.reset(seed, outputs)).map_err(|error| in_learning(&self.game, error))
    }

    fn step(&mut self, py: Python<'_>, actions: PyReadonlyArray1<'_, i64>, mut out: Arrays<'_>) -> PyResult<()> {
        let (actions, outputs, fleet) = (actions.as_slice()?, outputs(&mut out)?, &mut self.inner);
        py.detach(|| fleet.step(actions, outputs)).map_err(|error| in_learning(&self.game, error))
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(PyArray1::from_vec(py, self.inner.sample().map_err(|error| in_learning(&self.game, error))?))
    }

    fn seeds(&self) -> Vec<u64> {
        self.inner.seeds().collect()
    }
}
