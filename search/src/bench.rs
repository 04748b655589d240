//! One thread's means of trying moves out.

use std::sync::Arc;

use ludc_runtime::{Executable, Fault, Machine};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::Root;

/// What a search must allow for in a game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nature {
    /// One move can lead to several positions.
    pub has_chance: bool,
    /// Not every player sees the whole position.
    pub has_secrets: bool,
    /// Players can change seats.
    pub has_swaps: bool,
}

impl Nature {
    /// Whether a player can always tell which position a move leads to.
    pub fn is_certain(self) -> bool {
        !self.has_chance && !self.has_secrets
    }
}

pub(crate) struct Bench {
    pub machine: Machine,
    pub nature: Nature,
    pub players: usize,
    pub random: Xoshiro256PlusPlus,
}

impl Bench {
    pub fn new(executable: &Arc<Executable>, nature: Nature, random: &mut Xoshiro256PlusPlus) -> Self {
        let mut machine = Machine::new(executable);
        machine.seed(random.random());
        Self { machine, nature, players: executable.program().players, random: Xoshiro256PlusPlus::from_rng(random) }
    }

    /// Goes to the root, as its mover might imagine it.
    pub fn imagine(&mut self, root: &Root) -> Result<(), Fault> {
        self.machine.load(root.position);
        if self.nature.has_secrets { self.machine.guess(root.mover) } else { Ok(()) }
    }
}
