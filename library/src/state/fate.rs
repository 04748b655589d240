//! Chance that is settled beforehand, so that a game from another program can be played again as it went there.

use serde::{Deserialize, Serialize};

use crate::Game;

/// What takes the place of a game's seed in one move, or in the set-up. Like the seed, it goes by the number of the move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fate {
    /// The index of the face on which each die lands, in the roll that decides the next legal moves too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dice: Option<Vec<u32>>,
    /// It decides all other chance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
}

impl Fate {
    pub(crate) fn suits(&self, game: &Game) -> bool {
        self.dice.as_ref().is_none_or(|throw| game.has_throw(throw))
    }
}
