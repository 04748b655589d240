//! How the players of an analysis depart from playing as well as they can.
//!
//! Alpha-beta against itself plays one game over and over, and a hundred such games say no more than one. So each player
//! of an analysis gets a taste of its own, a whim for each move, and a budget that wavers.

use std::sync::Arc;

use ludc_search::{Knowledge, Method};

use crate::Budget;

/// Each weight of the evaluation is up to this share larger or smaller.
const TASTE: f32 = 0.4;
/// The logits by which a move may look worse than the best and still be chosen, in the opening and after it.
const OPENING_PLIES: usize = 6;
const WHIMS: [f32; 2] = [0.15, 0.03];

/// The default is a player's best.
#[derive(Clone, Copy, Debug, Default)]
pub struct Manner {
    pub(crate) is_varied: bool,
    /// The search that `auto` must use, whichever did best in its trial.
    pub(crate) search: Option<Method>,
}

impl Manner {
    pub(crate) fn knowledge(self, learnt: Arc<Knowledge>, seed: u64) -> Arc<Knowledge> {
        if self.is_varied { learnt.varied(TASTE, seed) } else { learnt }
    }

    pub(crate) fn whim(self, ply: usize) -> f32 {
        if self.is_varied { WHIMS[usize::from(ply >= OPENING_PLIES)] } else { 0.0 }
    }

    /// From half of it to one and a half, so that a level is not tied to one depth of search.
    pub(crate) fn budget(self, budget: Budget, luck: u64) -> Budget {
        match budget {
            Budget::Iterations(count) if self.is_varied => {
                Budget::Iterations((count - count / 2).saturating_add(luck % (count | 1)))
            }
            _ => budget,
        }
    }
}
