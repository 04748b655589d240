//! Shows a game to a learner: each position as planes of numbers, and each move as an index.
//!
//! **Internal to ludc.** This API is not stable, but the planes and the indexes are: trained models depend on them.
//!
//! An [`Encoding`] is worked out once for a game. A [`Fleet`] steps many games with it.

#![forbid(unsafe_code)]

mod actions;
mod bits;
mod chance;
mod fleet;
mod legal;
mod planes;
mod survey;

use std::sync::Arc;

pub use actions::Actions;
pub use chance::Chance;
pub use fleet::{Fleet, Outputs};
use ludc_compiler::Rules;
use ludc_ir::{Fault, Turn};
use ludc_runtime::{Executable, Machine, Position};
pub use planes::Planes;

/// The most indexes of an action space, and the most numbers in one observation.
pub const MAX_SIZE: usize = 1 << 25;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The game or the request cannot be served.
    #[error("{0}")]
    Refused(String),
    #[error("action {action} is not legal in game {game}")]
    Illegal { game: usize, action: i64 },
    #[error("{}", .0.message)]
    Fault(Fault),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

fn within_limit(size: usize, what: &str) -> Result<(), Error> {
    match size {
        ..=MAX_SIZE => Ok(()),
        _ => Err(Error::Refused(format!("the game would have {size} {what}, and the limit is {MAX_SIZE}"))),
    }
}

/// The planes and the action space of one game.
pub struct Encoding {
    pub planes: Planes,
    pub actions: Actions,
    /// The game's program with one more entry, which leaves its positions as they were.
    executable: Arc<Executable>,
    has_swaps: bool,
    start_chance: Chance,
}

impl Encoding {
    /// `turns` are those that `executable` was assembled from. `levels` is how much of each stack is shown.
    pub fn new(
        rules: &Rules,
        turns: &[Turn],
        executable: &Executable,
        levels: usize,
        spare: Option<usize>,
    ) -> Result<Self, Error> {
        if !rules.subgames.is_empty() {
            return Err(Error::Refused("a `(match …)` changes its board, so encode each of its games".to_owned()));
        }
        let actions = Actions::new(rules, turns, spare)?;
        let (planes, executable) = Planes::new(rules, levels, executable.program().clone())?;
        use ludc_ir::Entry::{Agent, Allowed, Apply, Label, Moves, Standing, Start, Survey};
        [Agent, Allowed, Apply, Label, Moves, Standing, Start, Survey]
            .into_iter()
            .for_each(|entry| executable.prepare(entry));
        let start_chance = Chance::of(rules, executable.program(), Start);
        Ok(Self { planes, actions, executable, start_chance, has_swaps: rules.features.swaps })
    }

    pub fn players(&self) -> usize {
        self.executable.program().players
    }

    /// A machine on which any position of the game can be loaded and observed.
    pub fn machine(&self) -> Machine {
        Machine::new(&self.executable)
    }

    /// Writes what a player sees of a position.
    pub fn observe(&self, machine: &mut Machine, of: &Position, viewer: usize, out: &mut [f32]) -> Result<(), Fault> {
        machine.load(of);
        self.planes.draw(machine, viewer, out)
    }
}

/// What a finished game is worth to one player (from 0): the share of the others whom they beat, less the share of
/// those who beat them. Alone, it is 1 for a win and else -1.
pub fn reward(ranks: &[f64], player: usize) -> f64 {
    // A player who was given no rank comes last.
    let rank = |at: usize| if ranks[at] > 0.0 { ranks[at] } else { f64::INFINITY };
    match ranks.len() {
        1 if ranks[0] == 1.0 => 1.0,
        1 => -1.0,
        all => (0..all).map(|other| rank(other).total_cmp(&rank(player)) as i32).sum::<i32>() as f64 / (all - 1) as f64,
    }
}
