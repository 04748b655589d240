//! The moves that led to a position, and enough of the earlier positions to go back to any of them.
//!
//! A short game keeps every position. In a long game on a large board they would fill the memory, so only some stay, as
//! *checkpoints*: all of the latest, and ever fewer further back. Any other is reached by playing on from the
//! checkpoint before it, with the same chance as the first time. That leaves new checkpoints on the way, so undoing a
//! whole game of `n` moves replays each about `log n` times.

use std::sync::Arc;

use super::Ply;
use crate::{Game, Move};

/// Checkpoints are thinned out when they take more memory than this.
const ROOMY_BYTES: usize = 8 << 20;

/// Thinning keeps this many of the latest positions. It keeps every second position twice as far back, every
/// fourth position four times as far, and so on.
const RECENT: usize = 8;

/// What decides the chance in a move, or in the set-up.
#[derive(Clone, Default)]
pub struct Luck {
    /// The seed of the game at that time.
    pub seed: u64,
    /// The faces that the dice are made to show.
    pub dice: Option<Arc<[u32]>>,
    /// The outcome of each draw. If they are given, they decide all the chance.
    pub outcomes: Option<Arc<[u32]>>,
}

/// A move that was played.
#[derive(Clone)]
pub(super) struct Step {
    pub chosen: Move,
    pub mover: Option<usize>,
    pub luck: Luck,
    /// How the move is written, which depends on the other legal moves. It is noted when its position is dropped.
    spelling: Option<Arc<str>>,
}

#[derive(Clone)]
struct Checkpoint {
    /// How many moves came before it.
    moves: usize,
    ply: Arc<Ply>,
}

#[derive(Clone, Default)]
pub(super) struct History {
    /// Of the set-up.
    first_luck: Luck,
    steps: Vec<Step>,
    /// Oldest first. The first position is always among them, once a move has been played.
    checkpoints: Vec<Checkpoint>,
    checkpoint_bytes: usize,
}

impl History {
    pub fn new(first_luck: Luck) -> Self {
        Self { first_luck, ..Self::default() }
    }

    /// That of the set-up, and then that of each move.
    pub fn lucks(&self) -> impl Iterator<Item = &Luck> {
        std::iter::once(&self.first_luck).chain(self.steps.iter().map(|step| &step.luck))
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Notes a move, and the position that it was played in.
    pub fn push(&mut self, game: &Game, from: Arc<Ply>, chosen: Move, luck: Luck) {
        self.steps.push(Step { chosen, mover: from.mover, luck, spelling: None });
        self.keep(game, self.steps.len() - 1, from);
    }

    /// Forgets the last move, and gives the position that it was played in.
    ///
    /// `replay` is given a position, how many moves led to it and the step from it, and gives the next position.
    pub fn pop(
        &mut self,
        game: &Game,
        mut replay: impl FnMut(&Ply, usize, &Step) -> Option<Arc<Ply>>,
    ) -> Option<Arc<Ply>> {
        let wanted = self.steps.len().checked_sub(1)?;
        while let Some(latest) = self.checkpoints.last().filter(|latest| latest.moves < wanted) {
            let next = replay(&latest.ply, latest.moves, &self.steps[latest.moves])?;
            self.keep(game, latest.moves + 1, next);
        }
        let Checkpoint { ply, .. } = self.checkpoints.pop()?;
        self.checkpoint_bytes -= ply.bytes();
        self.steps.pop();
        Some(ply)
    }

    /// Each move, written so that it can be found again.
    pub fn spellings(&self, game: &Game) -> Vec<String> {
        let spell = |(moves, step): (usize, &Step)| match &step.spelling {
            Some(spelling) => spelling.to_string(),
            None => {
                let index = self.checkpoints.partition_point(|checkpoint| checkpoint.moves < moves);
                self.checkpoints[index].ply.spell(game, step.chosen)
            }
        };
        self.steps.iter().enumerate().map(spell).collect()
    }

    fn keep(&mut self, game: &Game, moves: usize, ply: Arc<Ply>) {
        self.checkpoint_bytes += ply.bytes();
        self.checkpoints.push(Checkpoint { moves, ply });
        if self.checkpoint_bytes <= ROOMY_BYTES {
            return;
        }
        let is_spare = |checkpoint: &mut Checkpoint| {
            let age = moves - checkpoint.moves;
            checkpoint.moves > 0 && age >> checkpoint.moves.trailing_zeros() >= RECENT
        };
        for dropped in self.checkpoints.extract_if(.., is_spare) {
            self.checkpoint_bytes -= dropped.ply.bytes();
            let step = &mut self.steps[dropped.moves];
            step.spelling.get_or_insert_with(|| dropped.ply.spell(game, step.chosen).into());
        }
    }
}
