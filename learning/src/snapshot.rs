//! Positions that are taken out of a fleet or out of a game in progress, to be observed or played on from.

use ludc_ir::Label;
use ludc_runtime::{Machine, Move, Position, scrambled};

use crate::legal::Legal;
use crate::{Encoding, Error};

/// A position with its legal actions, and with what decides its chance. It serves only the encoding that made it.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub(crate) position: Position,
    pub(crate) legal: Legal,
    /// There is none once the game is over.
    pub(crate) mover: Option<usize>,
    pub(crate) seed: u64,
    /// How many moves led to it.
    pub(crate) moves: usize,
}

impl Snapshot {
    pub fn mover(&self) -> Option<usize> {
        self.mover
    }

    /// Reuses the buffers.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.position.clone_from(&other.position);
        self.legal.copy_from(&other.legal);
        (self.mover, self.seed, self.moves) = (other.mover, other.seed, other.moves);
    }

    /// Gives it chance of its own, which depends on a seed and on its place among others.
    pub(crate) fn reseed(&mut self, seed: u64, place: usize) {
        self.seed = scrambled(seed, place as u64);
    }
}

/// A game in progress, as its host knows it.
pub struct Progress<'a> {
    pub position: &'a Position,
    pub mover: Option<usize>,
    pub seed: u64,
    pub moves: usize,
    /// Lists the legal moves.
    pub legal: &'a dyn Fn() -> Vec<(Move, Label)>,
}

/// One thread's means of playing and observing the positions of an encoding.
pub struct Observer {
    pub(crate) machine: Machine,
    /// The planes, before they are rearranged.
    pub(crate) drawn: Vec<f32>,
    /// Of the last game in progress that was looked at.
    legal: Legal,
}

impl Encoding {
    pub fn observer(&self) -> Observer {
        Observer { machine: Machine::new(&self.executable), drawn: Vec::new(), legal: Legal::default() }
    }

    /// Writes what a player sees of a position.
    pub fn observe(&self, observer: &mut Observer, of: &Position, viewer: usize, out: &mut [f32]) -> Result<(), Error> {
        observer.machine.load(of);
        Ok(self.planes.draw(&mut observer.machine, &mut observer.drawn, viewer, out)?)
    }

    /// Writes what the mover sees of a snapshot, and its mask.
    pub fn show(
        &self,
        observer: &mut Observer,
        of: &Snapshot,
        planes: &mut [f32],
        mask: &mut [u8],
    ) -> Result<(), Error> {
        mask.fill(0);
        of.mover.into_iter().for_each(|mover| of.legal.mark(&self.actions, mover, mask));
        self.observe(observer, &of.position, of.mover.unwrap_or(1), planes)
    }

    /// The same for a game in progress. Once that is over, the first player looks.
    pub fn show_progress(
        &self,
        observer: &mut Observer,
        of: &Progress,
        planes: &mut [f32],
        mask: &mut [u8],
    ) -> Result<(), Error> {
        self.take(observer, of, mask)?;
        Ok(self.planes.draw(&mut observer.machine, &mut observer.drawn, of.mover.unwrap_or(1), planes)?)
    }

    pub fn snapshot(&self, observer: &mut Observer, of: &Progress) -> Result<Snapshot, Error> {
        self.take(observer, of, &mut vec![0; self.actions.count()])?;
        let legal = observer.legal.clone();
        Ok(Snapshot { position: of.position.clone(), legal, mover: of.mover, seed: of.seed, moves: of.moves })
    }

    /// Loads a position, finds its legal actions, and marks them.
    fn take(
        &self,
        Observer { machine, legal, .. }: &mut Observer,
        of: &Progress,
        mask: &mut [u8],
    ) -> Result<(), Error> {
        machine.load(of.position);
        match of.mover {
            Some(mover) if !self.lists_by_chance => legal.find(machine, &self.actions, mover, mask),
            // Listing the moves again would draw others.
            _ => legal.list((of.legal)(), &self.actions, of.mover.unwrap_or(1), mask),
        }
    }
}
