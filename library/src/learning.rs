//! A [`Game`] and its [`State`]s as a learner sees them: observations, actions and rewards.

use std::sync::{Arc, Mutex, PoisonError};

pub use ludc_learning::{Choices, Outputs, Snapshot, Space, Symmetry};
use ludc_learning::{Compiled, Observer, Progress};

use crate::internals::StateInternals;
use crate::notation::Notation;
use crate::{Game, Move, State};

pub enum Error {
    /// The game or the request cannot be served.
    Refused(String),
    /// An action is not legal, or the rules failed.
    Play(crate::Error),
}

fn explained(game: &Game, error: impl Into<ludc_learning::Error>) -> Error {
    match error.into() {
        ludc_learning::Error::Fault(fault) => Error::Play(game.lowered.fault(fault)),
        ludc_learning::Error::Refused(reason) => Error::Refused(reason),
        illegal => Error::Play(crate::Error::Move(illegal.to_string())),
    }
}

/// The agent, from 0, who plays as each player. Only a swap makes it other than `[0, 1, …]`.
pub fn agents(state: &mut State) -> Result<Vec<usize>, crate::Error> {
    let players = state.game.players();
    (1..=players).map(|player| Ok(state.seat_of(player)?.clamp(1, players) - 1)).collect()
}

/// By agent, from -1 to 1. All are zero until the game is over.
pub fn rewards(state: &mut State) -> Result<Vec<f64>, crate::Error> {
    let mut rewards = vec![0.0; state.game.players()];
    for (player, agent) in agents(state)?.into_iter().enumerate() {
        rewards[agent] = state.ranks().map_or(0.0, |ranks| ludc_learning::reward(ranks, player));
    }
    Ok(rewards)
}

/// A game's positions as planes, and its moves as the indexes of a fixed action space.
pub struct Encoding {
    game: Game,
    inner: Arc<ludc_learning::Encoding>,
    observer: Mutex<Observer>,
}

fn compiled(game: &Game) -> Compiled<'_> {
    Compiled { rules: &game.lowered.rules, turns: &game.turns, executable: &game.executable }
}

impl Encoding {
    pub fn new(game: &Game, choices: &Choices) -> Result<Self, Error> {
        let make = || ludc_learning::Encoding::new(compiled(game), choices);
        let inner = game.lowered.rules.program.with_stack_for(make).map_err(|error| explained(game, error))?;
        Ok(Self { game: game.clone(), observer: Mutex::new(inner.observer()), inner: Arc::new(inner) })
    }

    /// The identity, and then those that are proved. It takes about as long as compiling the game.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        self.inner.symmetries(compiled(&self.game))
    }

    pub fn planes(&self) -> &ludc_learning::Planes {
        &self.inner.planes
    }

    pub fn actions(&self) -> &ludc_learning::Actions {
        &self.inner.actions
    }

    /// The row and the column of each site, by its name, or by its number if an earlier site has that name.
    pub fn cells(&self) -> Vec<(String, (usize, usize))> {
        let (grid, mut taken) = (&self.planes().grid, std::collections::HashSet::new());
        let cells = grid.sites.iter().map(|&(kind, site, cell)| {
            let name = Notation::Coordinates.site(&self.game.lowered.rules.equipment, kind, site as i64);
            let name = if taken.contains(&name) { site.to_string() } else { name };
            taken.insert(name.clone());
            (name, (cell / grid.columns, cell % grid.columns))
        });
        cells.collect()
    }

    /// Refuses a state that is not one of this game.
    pub fn check(&self, state: &State) -> Result<(), Error> {
        let is_own = Arc::ptr_eq(&self.game.executable, &state.game.executable);
        is_own.then_some(()).ok_or_else(|| Error::Refused("the state is one of another game".to_owned()))
    }

    /// What a player sees, plane after plane.
    pub fn observation(&self, state: &State, viewer: usize) -> Result<Vec<f32>, Error> {
        self.check(state)?;
        let mut planes = vec![0.0; self.planes().size()];
        self.with_observer(|observer| self.inner.observe(observer, state.position(), viewer, &mut planes))?;
        Ok(planes)
    }

    /// Writes what the mover sees, and the mask. Once the game is over, the first player looks.
    pub fn show_state(&self, state: &State, planes: &mut [f32], mask: &mut [u8]) -> Result<(), Error> {
        self.with_progress(state, |observer, progress| self.inner.show_progress(observer, progress, planes, mask))
    }

    /// The same for a snapshot of this encoding.
    pub fn show(&self, snapshot: &Snapshot, planes: &mut [f32], mask: &mut [u8]) -> Result<(), Error> {
        self.with_observer(|observer| self.inner.show(observer, snapshot, planes, mask))
    }

    pub fn snapshot(&self, state: &State) -> Result<Snapshot, Error> {
        self.with_progress(state, |observer, progress| self.inner.snapshot(observer, progress))
    }

    fn with_progress<T>(
        &self,
        state: &State,
        work: impl FnOnce(&mut Observer, &Progress) -> Result<T, ludc_learning::Error>,
    ) -> Result<T, Error> {
        self.check(state)?;
        let legal = &|| state.legal_moves().iter().map(|legal| (legal.raw, legal.label)).collect();
        let (position, mover, moves) = (state.position(), state.mover(), state.plies());
        self.with_observer(|observer| work(observer, &Progress { position, mover, seed: state.seed(), moves, legal }))
    }

    fn with_observer<T>(
        &self,
        work: impl FnOnce(&mut Observer) -> Result<T, ludc_learning::Error>,
    ) -> Result<T, Error> {
        let mut observer = self.observer.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut observer).map_err(|error| explained(&self.game, error))
    }

    /// The legal moves with their actions, in ascending order.
    pub fn legal(&self, state: &State) -> Result<impl Iterator<Item = (usize, Move)> + use<>, Error> {
        self.check(state)?;
        let moves = state.legal_moves().iter().map(|&legal| (legal.raw, legal.label, legal));
        let numbered = self.actions().number(state.mover().unwrap_or(1), moves);
        Ok(numbered
            .map_err(|error| explained(&self.game, error))?
            .into_iter()
            .map(|(action, _, legal)| (action, legal)))
    }

    /// The legal move that an action stands for.
    pub fn move_of(&self, state: &State, action: i64) -> Result<Move, Error> {
        let found = self.legal(state)?.find(|&(legal, _)| legal as i64 == action);
        let illegal = || Error::Play(crate::Error::Move(format!("action {action} is not legal in this position")));
        found.map(|(_, chosen)| chosen).ok_or_else(illegal)
    }

    /// How an action reads when a player takes it, unless it is a spare one or they have no use for it.
    pub fn describe(&self, action: usize, player: usize) -> Option<String> {
        let label = self.actions().label(player, action)?;
        Some(Notation::Coordinates.of_move(&self.game.lowered.rules, label))
    }
}

/// Many games of one kind, stepped together. [`ludc_learning::Fleet`] explains each method.
pub struct Fleet {
    game: Game,
    inner: ludc_learning::Fleet,
}

impl Fleet {
    pub fn new(encoding: &Encoding, games: usize, threads: usize) -> Result<Self, Error> {
        let inner = ludc_learning::Fleet::new(encoding.inner.clone(), games, threads);
        Ok(Self { inner: inner.map_err(|error| explained(&encoding.game, error))?, game: encoding.game.clone() })
    }

    pub fn reset(&mut self, seed: u64, outputs: Outputs) -> Result<(), Error> {
        self.inner.reset(seed, outputs).map_err(|error| explained(&self.game, error))
    }

    pub fn step(&mut self, actions: &[i64], outputs: Outputs) -> Result<(), Error> {
        self.inner.step(actions, outputs).map_err(|error| explained(&self.game, error))
    }

    pub fn sample(&mut self) -> Result<Vec<i64>, Error> {
        self.inner.sample().map_err(|error| explained(&self.game, error))
    }

    pub fn observe(&mut self, outputs: Outputs) -> Result<(), Error> {
        self.inner.observe(outputs).map_err(|error| explained(&self.game, error))
    }

    pub fn get(&self, game: usize) -> Result<Snapshot, Error> {
        self.inner.get(game).map_err(|error| explained(&self.game, error))
    }

    pub fn set(&mut self, positions: &[(usize, &Snapshot)], seed: Option<u64>) -> Result<(), Error> {
        self.inner.set(positions, seed).map_err(|error| explained(&self.game, error))
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.inner.copy_from(&other.inner);
    }

    pub fn seeds(&self) -> impl Iterator<Item = u64> {
        self.inner.seeds()
    }
}
