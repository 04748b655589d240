//! The result of a game, by agent. An agent is whoever started in a seat, and keeps its number through a swap.

use ludc_runtime::Fault;

use crate::bench::Bench;
use crate::budget::Meter;

/// A bit for each agent who ranked first. With none, the game was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outcome(u32);

impl Outcome {
    /// From 1.
    pub fn winners(self) -> impl Iterator<Item = usize> {
        (0..u32::BITS - self.0.leading_zeros()).filter(move |bit| self.0 >> bit & 1 == 1).map(|bit| bit as usize + 1)
    }

    /// From 0 to 1.
    pub fn worth(self, agent: usize, players: usize) -> f32 {
        match self.0 {
            0 if players > 1 => 1.0 / players as f32,
            winners => (winners >> (agent - 1) & 1) as f32,
        }
    }
}

impl Bench {
    #[inline]
    pub fn agent(&mut self, player: usize) -> Result<usize, Fault> {
        if self.nature.has_swaps { self.machine.agent(player) } else { Ok(player) }
    }

    /// The agent to move, unless the game is over.
    pub fn agent_to_move(&mut self) -> Result<Option<usize>, Fault> {
        self.machine.mover()?.map(|mover| self.agent(mover)).transpose()
    }

    /// The outcome of a game that is over.
    pub fn outcome(&mut self) -> Result<Outcome, Fault> {
        let mut winners = 0;
        for player in 1..=self.players {
            winners |= u32::from(self.machine.doubled_rank(player)? == 2) << (self.agent(player)? - 1);
        }
        Ok(Outcome(winners))
    }

    /// The outcome of random play from here. The position is lost.
    pub fn playout(&mut self, meter: &Meter) -> Result<Outcome, Fault> {
        if !self.nature.has_swaps {
            return self.machine.playout_unless(meter.cancelled).map(Outcome);
        }
        let mut agents = [0; 32];
        for (player, agent) in (1..=self.players).zip(&mut agents) {
            *agent = self.agent(player)?;
        }
        let winners = self.machine.playout_unless(meter.cancelled)?;
        Ok(Outcome((0..self.players).map(|index| (winners >> index & 1) << (agents[index] - 1)).sum()))
    }
}
