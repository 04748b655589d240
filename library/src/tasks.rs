//! Shares numbered tasks among threads. Each task has a seed of its own, so it does not matter which thread takes it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use ludc_ir::{Binary, Fault};
use ludc_runtime::Machine;

use crate::{Error, Game, Pool};

pub(crate) struct Tasks {
    seed: u64,
    taken: AtomicU64,
    has_failed: AtomicBool,
}

impl Tasks {
    pub fn new(seed: u64) -> Self {
        Self { seed, taken: AtomicU64::new(0), has_failed: AtomicBool::new(false) }
    }

    /// Runs `work` once on each thread of the pool, with a machine of its own.
    pub fn share<T: Send>(
        game: &Game,
        pool: &mut Pool,
        seed: u64,
        work: impl Fn(&mut Machine, &Self) -> Result<T, Fault> + Sync,
    ) -> Result<Vec<T>, Error> {
        let tasks = Self::new(seed);
        let results = pool.run(0..pool.threads(), |_| {
            work(&mut Machine::new(&game.executable), &tasks).inspect_err(|_| tasks.has_failed.store(true, Relaxed))
        });
        results.into_iter().collect::<Result<_, _>>().map_err(|fault| game.lowered.fault(fault))
    }

    /// The number of the next task, for which the machine has been seeded. There is none once a thread has failed.
    pub fn next(&self, machine: &mut Machine) -> Option<u64> {
        let task = self.taken.fetch_add(1, Relaxed);
        machine.seed(Binary::Mix.apply(Binary::Mix.apply(self.seed as i64, 0), task as i64) as u64);
        (!self.has_failed.load(Relaxed)).then_some(task)
    }
}
