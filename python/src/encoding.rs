//! `ludc.Encoding` and `ludc.Position`

use ludc_library::learning::{self, Choices, Snapshot, Space};
use ludc_library::parts::is_rulesheet;
use numpy::{PyArray1, PyArray2, PyArray3, PyArray4, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::errors::in_learning;
use crate::game::{Game, PICKLE_VERSION, Reduced};
use crate::imported;
use crate::state::{Move, State};

/// Of the observations and the masks of one call.
const MAX_BYTES: u64 = 1 << 32;
/// The version of the pickles that brought in `view`, `actions` and `stacks`. An encoding that needs none has the first.
const PICKLE_VERSION_WITH_CHOICES: u32 = 2;

/// The words of each choice. The first is the default.
const VIEWS: [(&str, bool); 2] = [("board", false), ("mover", true)];
const SPACES: [(&str, Space); 3] = [("grid", Space::Grid), ("tight", Space::Tight), ("distinct", Space::Distinct)];
const STACKS: [(&str, bool); 2] = [("planes", false), ("rows", true)];

fn chosen<T: Copy>(name: &str, word: &str, words: &[(&str, T)]) -> PyResult<T> {
    words.iter().find(|known| known.0 == word).map(|known| known.1).ok_or_else(|| {
        let known: Vec<_> = words.iter().map(|known| format!("'{}'", known.0)).collect();
        PyValueError::new_err(format!("{name} is {}, not {word:?}", known.join(" or ")))
    })
}

/// A position of a `VectorEnv`, with its seed and without the moves that led to it. It never changes.
#[pyclass(module = "ludc", frozen)]
pub struct Position {
    pub inner: Snapshot,
    /// The encoding that it belongs to.
    #[pyo3(get)]
    pub encoding: Py<Encoding>,
}

#[pymethods]
impl Position {
    /// The player to move, from 1.
    #[getter]
    fn mover(&self) -> Option<usize> {
        self.inner.mover()
    }

    fn __repr__(&self) -> String {
        format!("<ludc.Position of {:?}>", self.encoding.get().game.name())
    }
}

/// What can be observed, or put in a `VectorEnv`.
pub enum Given<'a, 'py> {
    Position(&'a Snapshot),
    State(PyRef<'py, State>),
}

impl<'a, 'py> Given<'a, 'py> {
    pub fn of(given: &'a Bound<'py, PyAny>, encoding: &Py<Encoding>) -> PyResult<Self> {
        if let Ok(position) = given.cast::<Position>().map(Bound::get) {
            let is_own = position.encoding.is(encoding);
            let foreign =
                || PyValueError::new_err("the position belongs to another Encoding: share one among environments");
            return is_own.then_some(Self::Position(&position.inner)).ok_or_else(foreign);
        }
        match given.cast::<State>() {
            Ok(state) => Ok(Self::State(state.try_borrow()?)),
            Err(_) => {
                Err(PyTypeError::new_err(format!("expected a State or a Position, not {}", given.get_type().name()?)))
            }
        }
    }
}

/// Observations and masks, with a row for each state.
type Observed<'py> = (Bound<'py, PyArray4<f32>>, Bound<'py, PyAny>);

/// A game's positions as planes, and its moves as the indexes of a fixed action space.
///
/// `levels` is how much of each stack is shown, from the bottom. `spare` is how many indexes are kept for moves that
/// read like another in their position.
///
/// With `view="mover"`, each player is shown the game as if they were the first. `actions="tight"` keeps only the actions
/// that the rules can give, and `actions="distinct"` also gives moves that read alike an action each. `stacks="rows"`
/// lays the levels of the stacks out as rows.
#[pyclass(module = "ludc", frozen)]
pub struct Encoding {
    /// The game that it encodes.
    #[pyo3(get)]
    game: Game,
    levels: usize,
    /// `view`, `actions` and `stacks`
    words: [String; 3],
    pub inner: learning::Encoding,
}

#[pymethods]
impl Encoding {
    #[new]
    #[pyo3(signature = (game, *, levels = 8, spare = None, view = "board", actions = "grid", stacks = "planes"))]
    fn new(
        py: Python<'_>,
        game: Game,
        levels: usize,
        spare: Option<usize>,
        view: &str,
        actions: &str,
        stacks: &str,
    ) -> PyResult<Self> {
        let choices = Choices {
            levels,
            spare,
            is_movers_view: chosen("view", view, &VIEWS)?,
            space: chosen("actions", actions, &SPACES)?,
            stacks_as_rows: chosen("stacks", stacks, &STACKS)?,
        };
        let inner = py.detach(|| learning::Encoding::new(&game, &choices)).map_err(in_learning)?;
        Ok(Self { game, levels, words: [view, actions, stacks].map(str::to_owned), inner })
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

    /// The observations and the masks of any `State`s and `Position`s, with a row for each.
    fn observe<'py>(slf: &Bound<'py, Self>, states: &Bound<'py, PyAny>) -> PyResult<Observed<'py>> {
        let (py, this, states) = (slf.py(), slf.get(), states.try_iter()?.collect::<PyResult<Vec<_>>>()?);
        let (size, actions) = (this.inner.planes().size(), this.action_count());
        let bytes = states.len() as u64 * (size_of::<f32>() * size + actions) as u64;
        if bytes > MAX_BYTES {
            let reason =
                format!("they would take {bytes} bytes, and the limit is {MAX_BYTES}: observe fewer at a time");
            return Err(PyValueError::new_err(reason));
        }
        let (planes, rows, columns) = this.shape();
        let observations = PyArray4::<f32>::zeros(py, [states.len(), planes, rows, columns], false);
        let masks = PyArray2::<u8>::zeros(py, [states.len(), actions], false);
        let (mut all_planes, mut all_masks) = (observations.readwrite(), masks.readwrite());
        let rows = all_planes.as_slice_mut()?.chunks_mut(size).zip(all_masks.as_slice_mut()?.chunks_mut(actions));
        for (given, (planes, mask)) in states.iter().zip(rows) {
            let shown = match Given::of(given, slf.as_unbound())? {
                Given::Position(snapshot) => this.inner.show(snapshot, planes, mask),
                Given::State(state) => this.inner.show_state(&state.inner, planes, mask),
            };
            shown.map_err(in_learning)?;
        }
        Ok((observations, masks.call_method1("view", ("bool",))?))
    }

    /// The identity, and the rotations and reflections that are proved to keep the rules and the first position.
    ///
    /// With `keep_start=False`, they need keep only the rules.
    #[pyo3(signature = (*, keep_start = true))]
    fn symmetries<'py>(&self, py: Python<'py>, keep_start: bool) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (class, all) = (imported(py, "ludc._symmetry", "Symmetry")?, py.detach(|| self.inner.symmetries()));
        let wanted = all.into_iter().filter(|symmetry| symmetry.keeps_start || !keep_start);
        wanted.map(|symmetry| class.call1((symmetry.cells, symmetry.actions, symmetry.keeps_start))).collect()
    }

    /// A hash of how each action reads.
    #[getter]
    fn _digest(&self) -> u64 {
        self.inner.actions().digest(self.game.players())
    }

    /// Whether the compiler finds the actions, so that another release may number them otherwise.
    #[getter]
    fn _needs_digest(&self) -> bool {
        self.words != [VIEWS[0].0, SPACES[0].0, STACKS[0].0] || is_rulesheet(&self.game.0.recipe.text)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, Bound<'py, PyAny>> {
        let (game, levels, spare) = (self.game.clone(), self.levels, self.spare());
        let stored = if !self._needs_digest() {
            (PICKLE_VERSION, game, levels, spare).into_bound_py_any(py)
        } else {
            (PICKLE_VERSION_WITH_CHOICES, game, levels, spare, self.words.clone(), self._digest()).into_bound_py_any(py)
        };
        Ok((imported(py, "ludc._pickling", "encoding")?, stored?))
    }

    fn __repr__(&self) -> String {
        format!("<ludc.Encoding of {:?}: shape {:?}, {} actions>", self.game.name(), self.shape(), self.action_count())
    }
}
