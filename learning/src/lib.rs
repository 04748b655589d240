//! Shows a game to a learner: each position as planes of numbers, and each move as an index.
//!
//! **Internal to ludc.** This API is not stable, but the planes and the indexes are: trained models depend on them.
//!
//! An [`Encoding`] is worked out once for a game. A [`Fleet`] steps many games with it, and a [`Snapshot`]
//! holds one of their positions.

#![forbid(unsafe_code)]

mod actions;
mod arrangement;
mod bits;
mod chance;
mod fleet;
mod legal;
mod planes;
mod snapshot;
mod survey;
mod symmetry;
mod viewpoint;

use std::sync::Arc;

pub use actions::{Actions, Space};
pub use chance::Chance;
pub use fleet::{Fleet, Outputs};
use ludc_compiler::Rules;
use ludc_ir::{Fault, Turn};
use ludc_runtime::{Executable, Machine};
pub use planes::Planes;
pub use snapshot::{Observer, Progress, Snapshot};
pub use symmetry::Symmetry;
use viewpoint::Viewpoint;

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

/// A game, in each of the forms that an encoding is worked out from.
#[derive(Clone, Copy)]
pub struct Compiled<'a> {
    pub rules: &'a Rules,
    /// Those that `executable` was assembled from.
    pub turns: &'a [Turn],
    pub executable: &'a Arc<Executable>,
}

/// How a game is to be encoded.
#[derive(Clone, Copy, Debug)]
pub struct Choices {
    /// How much of each stack is shown.
    pub levels: usize,
    /// How many actions are kept for moves that read alike, if not the usual number.
    pub spare: Option<usize>,
    /// Whether each player is shown the game as if they were the first.
    pub is_movers_view: bool,
    pub space: Space,
    /// Whether the levels of the stacks are rows of one plane, and not planes of their own.
    pub stacks_as_rows: bool,
}

/// The planes and the action space of one game.
pub struct Encoding {
    pub planes: Planes,
    pub actions: Actions,
    /// By player, from 0.
    viewpoints: Vec<Viewpoint>,
    /// The game's program with one more entry, which leaves its positions as they were.
    executable: Arc<Executable>,
    has_swaps: bool,
    start_chance: Chance,
    /// Whether chance has a part in listing the moves.
    lists_by_chance: bool,
}

impl Encoding {
    pub fn new(game: Compiled, choices: &Choices) -> Result<Self, Error> {
        let rules = game.rules;
        if !rules.subgames.is_empty() {
            return Err(Error::Refused("a `(match …)` changes its board, so encode each of its games".to_owned()));
        }
        let viewpoints = match choices.is_movers_view {
            true => Viewpoint::of_each_player(rules, &mut Machine::new(game.executable))?,
            false => vec![Viewpoint::plain(&rules.equipment); rules.program.players],
        };
        let actions = Actions::new(game, choices.space, choices.spare, &viewpoints)?;
        let (planes, executable) = Planes::new(rules, choices, &viewpoints, game.executable.program().clone())?;
        use ludc_ir::Entry::{Agent, Allowed, Apply, Label, Moves, Standing, Start, Survey};
        [Agent, Allowed, Apply, Label, Moves, Standing, Start, Survey]
            .into_iter()
            .for_each(|entry| executable.prepare(entry));
        let [start_chance, of_listing @ ..] =
            [Start, Moves, Allowed].map(|entry| Chance::of(rules, executable.program(), entry));
        let lists_by_chance = of_listing != [Chance::None; 2];
        Ok(Self {
            planes,
            actions,
            viewpoints,
            executable,
            start_chance,
            lists_by_chance,
            has_swaps: rules.features.swaps,
        })
    }

    pub fn players(&self) -> usize {
        self.executable.program().players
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
