//! Bounds that no game can pass, on its length and on its final scores. Each is the tightest that can be proved.

mod exploration;
mod filling;

use ludc_compiler::lower::{MOVE_LIMIT, TURN_LIMIT};

use crate::Game;

#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// Each choice of a simultaneous move counts as one.
    pub most_moves: usize,
    /// The lowest and the highest score that a player can end with.
    pub scores: [i32; 2],
    /// What the final scores add up to, if that is known to be the same in every game.
    pub sum_of_scores: Option<i64>,
}

impl Extent {
    /// A match has none.
    pub fn of(game: &Game) -> Option<Self> {
        let unexplored = || Self {
            most_moves: filling::bound(game).unwrap_or(usize::MAX).min(limit(game)),
            scores: [i32::MIN, i32::MAX],
            sum_of_scores: None,
        };
        let is_one_game = game.lowered.rules.subgames.is_empty();
        is_one_game.then(|| *game.extent.get_or_init(|| exploration::explore(game).unwrap_or_else(unexplored)))
    }
}

/// Where the game is called a draw.
fn limit(game: &Game) -> usize {
    let (features, players) = (&game.lowered.rules.features, game.players());
    let has_short_turns = game.lowered.tree.is_some() && !features.changes_next && players > 1;
    let moves = if has_short_turns { MOVE_LIMIT.min(TURN_LIMIT * players) } else { MOVE_LIMIT };
    if features.simultaneous { moves * players } else { moves }
}
