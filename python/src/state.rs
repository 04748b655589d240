//! `ludc.State` and `ludc.Move`

use ludc::bindings::{GameInternals, Speller, StateInternals};
use ludc_runtime::Position;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::in_play;
use crate::game::{Game, PICKLE_VERSION, Reduced};
use crate::{hashed, imported};

/// A move that is legal in one position. `str(move)` writes it so that `State.play` finds it again.
#[pyclass(module = "ludc", frozen)]
pub struct Move {
    pub inner: ludc::Move,
    speller: Speller,
}

#[pymethods]
impl Move {
    fn __str__(&self) -> String {
        (self.speller)(self.inner)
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

/// What decided the chance on the way to one position.
#[derive(Clone)]
pub struct Luck {
    pub seed: u64,
    pub throw: Option<Vec<u32>>,
}

/// The seed of the moves to come, each move so far, and the seed and the throw of the start and of each move.
type Pickled = (u32, Game, u64, Vec<String>, Vec<(u64, Option<Vec<u32>>)>);

/// A position of a game, and the positions that led to it. Make one with `Game.start`.
#[pyclass(module = "ludc")]
#[derive(Clone)]
pub struct State {
    /// The game that it is a position of.
    #[pyo3(get)]
    pub game: Game,
    pub inner: ludc::State,
    /// It decides the chance of the moves to come. Set it on a copy, so that a search cannot foresee the dice.
    #[pyo3(get, set)]
    seed: u64,
    /// For the start, and then for each move.
    luck: Vec<Luck>,
}

impl State {
    pub fn start(game: &Game, luck: Luck) -> Result<Self, ludc::Error> {
        let inner = match &luck.throw {
            Some(throw) => game.start_with_throw(luck.seed, throw)?,
            None => game.0.game.start(luck.seed)?,
        };
        Ok(Self { game: game.clone(), inner, seed: luck.seed, luck: vec![luck] })
    }

    pub fn offer(&self, chosen: ludc::Move) -> Move {
        Move { inner: chosen, speller: self.inner.speller() }
    }

    fn essence(&self) -> Position {
        let executable = self.game.executable();
        let find = || ludc_passes::leftovers(executable.program());
        executable.without(self.inner.position(), self.game.0.leftovers.get_or_init(find))
    }

    fn viewer(&self, viewer: Option<usize>) -> PyResult<Option<usize>> {
        viewer.map(|viewer| self.game.player(viewer)).transpose()
    }
}

#[pymethods]
impl State {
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
        let players = self.game.players();
        (1..=players).map(|player| Ok(self.inner.seat_of(player).map_err(in_play)?.clamp(1, players) - 1)).collect()
    }

    /// By agent, from -1 to 1. All are zero until the game is over.
    #[getter]
    fn rewards(&mut self) -> PyResult<Vec<f64>> {
        let mut rewards = vec![0.0; self.game.players()];
        for (player, agent) in self.agents()?.into_iter().enumerate() {
            rewards[agent] = self.inner.ranks().map_or(0.0, |ranks| ludc_learning::reward(ranks, player));
        }
        Ok(rewards)
    }

    /// The moves that the mover may make. There are none only when the game is over.
    fn legal_moves(&self) -> Vec<Move> {
        let speller = self.inner.speller();
        self.inner.legal_moves().iter().map(|&inner| Move { inner, speller: speller.clone() }).collect()
    }

    /// Plays a legal move, or one written as text such as `"B2"`. Dice that are rolled show the faces in `throw`.
    #[pyo3(signature = (r#move, *, throw = None))]
    fn play(&mut self, r#move: &Bound<'_, PyAny>, throw: Option<Vec<u32>>) -> PyResult<()> {
        let chosen = match (r#move.cast::<Move>(), r#move.extract::<&str>()) {
            (Ok(given), _) => given.get().inner,
            (_, Ok(text)) => self.inner.find_move(text).map_err(in_play)?,
            _ => {
                return Err(PyTypeError::new_err(
                    "a move is a ludc.Move or a str; Encoding.move turns an action into one",
                ));
            }
        };
        self.inner.set_seed(self.seed);
        match &throw {
            Some(throw) => self.inner.play_with_throw(chosen, throw),
            None => self.inner.play(chosen),
        }
        .map_err(in_play)?;
        self.luck.push(Luck { seed: self.seed, throw });
        Ok(())
    }

    /// Takes back the last move. False if there is none.
    fn undo(&mut self) -> bool {
        self.inner.undo() && self.luck.pop().is_some()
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
        let (game, position) = slf.try_borrow().map(|state| (state.game.clone(), state.inner.position().clone()))?;
        game.playouts_from(slf.py(), Some(&position), count, seed)
    }

    /// A drawing. With a `viewer`, it leaves out what the rules hide from that player.
    #[pyo3(signature = (viewer = None))]
    pub fn svg(&mut self, viewer: Option<usize>) -> PyResult<String> {
        self.inner.svg(self.viewer(viewer)?).map_err(in_play)
    }

    /// A drawing for a terminal. With a `viewer`, it leaves out what the rules hide from that player.
    #[pyo3(signature = (viewer = None))]
    fn text(&mut self, viewer: Option<usize>) -> PyResult<String> {
        self.inner.text(self.viewer(viewer)?).map_err(in_play)
    }

    fn _repr_svg_(&mut self) -> PyResult<String> {
        self.svg(None)
    }

    fn __str__(&mut self) -> PyResult<String> {
        self.text(None)
    }

    fn __repr__(&self) -> String {
        format!("<ludc.State of {:?} at move {}>", self.game.name(), self.luck.len() - 1)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.game.is(&other.game) && self.essence() == other.essence()
    }

    fn __hash__(&self) -> u64 {
        hashed(self.essence())
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    /// It stores the moves and not the position, whose layout may change with any release.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, Pickled> {
        let luck = self.luck.iter().map(|luck| (luck.seed, luck.throw.clone())).collect();
        let stored = (PICKLE_VERSION, self.game.clone(), self.seed, self.moves_played(), luck);
        Ok((imported(py, "ludc._pickling", "state")?, stored))
    }
}
