//! Shares numbered tasks among threads. Each task has a seed of its own, so it does not matter which thread takes it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use clap::Args;
use ludc_ir::Fault;
use ludc_runtime::Machine;

use super::{Failure, Outcome};
use crate::Game;
use crate::playouts::task_seed;

#[derive(Args)]
pub(super) struct Threads {
    /// How many threads share the work
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1_024))]
    threads: u16,
}

pub(super) struct Tasks {
    seed: u64,
    taken: AtomicU64,
    has_failed: AtomicBool,
}

impl Tasks {
    /// The number of the next task, for which the machine has been seeded. There is none once a thread has failed.
    pub fn next(&self, machine: &mut Machine) -> Option<u64> {
        let task = self.taken.fetch_add(1, Relaxed);
        machine.seed(task_seed(self.seed, task));
        (!self.has_failed.load(Relaxed)).then_some(task)
    }
}

impl Threads {
    /// Runs `work` on each thread, with a machine of its own. The entries that it calls must have been prepared.
    pub fn run<T: Send>(
        &self,
        game: &Game,
        seed: u64,
        work: impl Fn(&mut Machine, &Tasks) -> Result<T, Fault> + Sync,
    ) -> Outcome<Vec<T>> {
        let tasks = Tasks { seed, taken: AtomicU64::new(0), has_failed: AtomicBool::new(false) };
        let give_up = || tasks.has_failed.store(true, Relaxed);
        let worker = || work(&mut Machine::new(&game.executable), &tasks).inspect_err(|_| give_up());
        std::thread::scope(|scope| {
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, worker).inspect_err(|_| give_up());
            let others: Result<Vec<_>, _> = (1..self.threads).map(spawn).collect();
            let others =
                others.map_err(|error| Failure::Usage(format!("cannot start {} threads: {error}", self.threads)))?;
            let own = worker();
            let others =
                others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            Ok(std::iter::once(own)
                .chain(others)
                .collect::<Result<_, _>>()
                .map_err(|fault| game.lowered.fault(fault))?)
        })
    }
}
