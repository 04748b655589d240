//! A [`Game`] and its [`State`]s as a learner sees them: observations, actions and rewards.

use std::sync::{Arc, Mutex, PoisonError};

use ludc_ir::Entry;
pub use ludc_learning::{Chance, Outputs};
use ludc_runtime::Machine;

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

/// The chance in the set-up, and that in a move.
pub fn chance(game: &Game) -> [Chance; 2] {
    let (rules, program) = (&game.lowered.rules, game.executable.program());
    program.with_stack_for(|| [Entry::Start, Entry::Apply].map(|entry| Chance::of(rules, program, entry)))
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
    machine: Mutex<Machine>,
}

impl Encoding {
    /// `levels` is how much of each stack is shown. `spare` is how many actions are kept for moves that read alike.
    pub fn new(game: &Game, levels: usize, spare: Option<usize>) -> Result<Self, Error> {
        let rules = &game.lowered.rules;
        let make = || ludc_learning::Encoding::new(rules, &game.turns, &game.executable, levels, spare);
        let inner = rules.program.with_stack_for(make).map_err(|error| explained(game, error))?;
        Ok(Self { game: game.clone(), machine: Mutex::new(inner.machine()), inner: Arc::new(inner) })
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
        let mut machine = self.machine.lock().unwrap_or_else(PoisonError::into_inner);
        let seen = self.inner.observe(&mut machine, state.position(), viewer, &mut planes);
        seen.map(|()| planes).map_err(|fault| explained(&self.game, fault))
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

    pub fn seeds(&self) -> impl Iterator<Item = u64> {
        self.inner.seeds()
    }
}
