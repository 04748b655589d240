//! `ludc.State` and `ludc.Move`

use ludc_library::internals::StateInternals;
use ludc_library::{Speller, diagram, learning, playouts, svg};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::in_play;
use crate::game::{Game, PICKLE_VERSION, Reduced};
use crate::{hashed, imported};

/// A move that is legal in one position. `str(move)` writes it so that `State.play` finds it again.
#[pyclass(module = "ludc", frozen)]
pub struct Move {
    pub inner: ludc_library::Move,
    speller: Speller,
}

#[pymethods]
impl Move {
    fn __str__(&self) -> String {
        self.speller.spell(self.inner)
    }

    fn __repr__(&self) -> String {
        format!("<ludc.Move {}>", self.__str__())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.inner == other.inner
    }

    fn __hash__(&self) -> u64 {
        hashed(self.inner)
    }
}

/// That of a pickled state in which some chance was given draw by draw, as OpenSpiel gives it.
const VERSION_WITH_OUTCOMES: u32 = 3;

/// A position of a game, and the positions that led to it. Make one with `Game.start`.
#[pyclass(module = "ludc")]
#[derive(Clone)]
pub struct State {
    /// The game that it is a position of.
    #[pyo3(get)]
    pub game: Game,
    pub inner: ludc_library::State,
}

impl State {
    pub fn start(game: &Game, seed: u64, throw: Option<Vec<u32>>) -> Result<Self, ludc_library::Error> {
        let inner = match throw {
            Some(throw) => game.start_with_throw(seed, &throw)?,
            None => game.0.game.start(seed)?,
        };
        Ok(Self { game: game.clone(), inner })
    }

    pub fn offer(&self, chosen: ludc_library::Move) -> Move {
        Move { inner: chosen, speller: self.inner.speller() }
    }

    /// The move that a `Move` or a text stands for.
    pub fn move_of(&self, given: &Bound<'_, PyAny>) -> PyResult<ludc_library::Move> {
        match (given.cast::<Move>(), given.extract::<&str>()) {
            (Ok(given), _) => Ok(given.get().inner),
            (_, Ok(text)) => self.inner.find_move(text).map_err(in_play),
            _ => Err(PyTypeError::new_err("a move is a ludc.Move or a str; Encoding.move turns an action into one")),
        }
    }

    fn viewer(&self, viewer: Option<usize>) -> PyResult<Option<usize>> {
        viewer.map(|viewer| self.game.player(viewer)).transpose()
    }
}

#[pymethods]
impl State {
    /// It decides the chance of the moves to come. Set it on a copy, so that a search cannot foresee the dice.
    #[getter]
    fn seed(&self) -> u64 {
        self.inner.seed()
    }

    #[setter]
    fn set_seed(&mut self, seed: u64) {
        self.inner.set_seed(seed);
    }

    /// The player to move, from 1, or None once the game is over.
    #[getter]
    fn mover(&self) -> Option<usize> {
        self.inner.mover()
    }

    /// Whether the game has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.inner.mover().is_none()
    }

    /// Each player's rank once the game is over. The winner's is 1, and a draw between two is `[1.5, 1.5]`.
    #[getter]
    fn ranks(&self) -> Option<&[f64]> {
        self.inner.ranks()
    }

    /// The agent, from 0, who plays as each player. Only a swap makes it other than `[0, 1, ...]`.
    #[getter]
    fn agents(&mut self) -> PyResult<Vec<usize>> {
        learning::agents(&mut self.inner).map_err(in_play)
    }

    /// By agent, from -1 to 1. All are zero until the game is over.
    #[getter]
    fn rewards(&mut self) -> PyResult<Vec<f64>> {
        learning::rewards(&mut self.inner).map_err(in_play)
    }

    /// The moves that the mover may make. There are none only when the game is over.
    fn legal_moves(&self) -> Vec<Move> {
        let speller = self.inner.speller();
        self.inner.legal_moves().iter().map(|&inner| Move { inner, speller: speller.clone() }).collect()
    }

    /// Plays a legal move, or one written as text such as `"B2"`. Dice that are rolled show the faces in `throw`.
    #[pyo3(signature = (r#move, *, throw = None))]
    fn play(&mut self, r#move: &Bound<'_, PyAny>, throw: Option<Vec<u32>>) -> PyResult<()> {
        let chosen = self.move_of(r#move)?;
        match &throw {
            Some(throw) => self.inner.play_with_throw(chosen, throw),
            None => self.inner.play(chosen),
        }
        .map_err(in_play)
    }

    /// Takes back the last move. False if there is none.
    fn undo(&mut self) -> bool {
        self.inner.undo()
    }

    /// A state that goes on by itself, with the same moves behind it and the same seed.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// The moves so far, as text.
    fn moves_played(&self) -> Vec<String> {
        self.inner.moves_played()
    }

    /// Each player's score. All are zero in a game that keeps none.
    fn scores(&mut self) -> PyResult<Vec<i32>> {
        self.inner.scores().map_err(in_play)
    }

    /// The pieces on the board and in the hands, hidden ones too. Those of one site are listed from the bottom up.
    fn pieces<'py>(&mut self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (class, pieces) = (imported(py, "ludc._records", "Piece")?, self.inner.pieces().map_err(in_play)?);
        pieces.into_iter().map(|piece| class.call1((piece.site, piece.name, piece.owner, piece.count))).collect()
    }

    /// The facts that hold in a position of a rulesheet.
    fn facts(&mut self) -> PyResult<Vec<String>> {
        self.inner.facts().map_err(in_play)
    }

    /// Plays so many uniformly random games from here, on one core.
    #[pyo3(signature = (count, *, seed = 0))]
    fn playouts<'py>(slf: &Bound<'py, Self>, count: u64, seed: u64) -> PyResult<Bound<'py, PyAny>> {
        // Copies, so that other threads may go on using the state.
        let (game, origin) = slf.try_borrow().map(|state| (state.game.clone(), playouts::origin(&state.inner)))?;
        game.playouts_from(slf.py(), Some(&origin), count, seed)
    }

    /// A drawing. With a `viewer`, it leaves out what the rules hide from that player.
    #[pyo3(signature = (viewer = None))]
    pub fn svg(&mut self, viewer: Option<usize>) -> PyResult<String> {
        let viewer = self.viewer(viewer)?;
        svg::position(&mut self.inner, viewer).map_err(in_play)
    }

    /// A drawing for a terminal. With a `viewer`, it leaves out what the rules hide from that player.
    #[pyo3(signature = (viewer = None))]
    fn text(&mut self, viewer: Option<usize>) -> PyResult<String> {
        let viewer = self.viewer(viewer)?;
        diagram::picture(&mut self.inner, viewer).map_err(in_play)
    }

    fn _repr_svg_(&mut self) -> PyResult<String> {
        self.svg(None)
    }

    fn __str__(&mut self) -> PyResult<String> {
        self.text(None)
    }

    fn __repr__(&self) -> String {
        format!("<ludc.State of {:?} at move {}>", self.game.name(), self.inner.history().count())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.game.is(&other.game) && self.inner.identity() == other.inner.identity()
    }

    fn __hash__(&self) -> u64 {
        hashed(self.inner.identity())
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    /// It stores the moves and not the position, whose layout may change with any release.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, Bound<'py, PyAny>> {
        let luck: Vec<_> = self.inner.lucks().map(|luck| (luck.seed, luck.dice.as_deref().map(Vec::from))).collect();
        let outcomes: Vec<_> = self.inner.lucks().map(|luck| luck.outcomes.as_deref().map(Vec::from)).collect();
        let (game, seed, moves) = (self.game.clone(), self.seed(), self.moves_played());
        let stored = match outcomes.iter().any(Option::is_some) {
            true => (VERSION_WITH_OUTCOMES, game, seed, moves, luck, outcomes).into_bound_py_any(py)?,
            false => (PICKLE_VERSION, game, seed, moves, luck).into_bound_py_any(py)?,
        };
        Ok((imported(py, "ludc._pickling", "state")?, stored))
    }
}
