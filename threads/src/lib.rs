//! Runs one job on each of several threads, and gives the results in the order of the jobs.
//!
//! **Internal to ludc.** This API is not stable.
//!
//! The first job runs on the caller's thread, so a single job starts no thread. Nor does WebAssembly, where the jobs
//! run in turn. Rayon's global pool is never used: it would not survive a `fork`, which Python's `multiprocessing` does.

#![forbid(unsafe_code)]

#[cfg(target_family = "wasm")]
mod clock;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

#[cfg(target_family = "wasm")]
pub use clock::{Instant, use_clock};
use rayon_core::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// How many threads the processor can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Runs each job on a thread of its own. If the system refuses the threads, the jobs run in turn.
pub fn fan_out<J: Send, T: Send>(jobs: impl IntoIterator<Item = J>, work: impl Fn(J) -> T + Sync) -> Vec<T> {
    let jobs = Vec::from_iter(jobs);
    Pool::new(jobs.len()).unwrap_or_default().run(jobs, work)
}

/// Runs two jobs of different kinds, at once if there are two threads for them.
pub fn both<A: Send, B: Send>(
    threads: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if threads < 2 {
        return (first(), second());
    }
    let (mut a, mut b) = (None, None);
    let jobs: [Box<dyn FnOnce() + Send>; 2] = [Box::new(|| a = Some(first())), Box::new(|| b = Some(second()))];
    fan_out(jobs, |job| job());
    a.zip(b).expect("both jobs have run")
}

/// Runs `work` with a flag that is set once `time` has passed. If the system refuses a thread, it is never set.
pub fn with_alarm<T>(time: Option<Duration>, work: impl FnOnce(&AtomicBool) -> T) -> T {
    let has_rung = &AtomicBool::new(false);
    std::thread::scope(|scope| {
        // Dropping the sender wakes the alarm, also when `work` panics.
        let (_is_working, done) = mpsc::channel::<()>();
        if let Some(time) = time {
            let wait = move || has_rung.store(done.recv_timeout(time) == Err(RecvTimeoutError::Timeout), Relaxed);
            _ = std::thread::Builder::new().spawn_scoped(scope, wait);
        }
        work(has_rung)
    })
}

/// Threads that are kept from one run to the next. The default has only the caller's.
#[derive(Default)]
pub struct Pool {
    helpers: Option<Helpers>,
}

/// The threads of a pool besides the caller's.
struct Helpers {
    threads: ThreadPool,
    /// The process that started them. A child of `fork` inherits the pool but not its threads.
    process: u32,
}

impl Pool {
    /// `threads` counts the caller's.
    pub fn new(threads: usize) -> Result<Self, ThreadPoolBuildError> {
        if threads <= 1 || cfg!(target_family = "wasm") {
            return Ok(Self::default());
        }
        let threads = ThreadPoolBuilder::new().num_threads(threads - 1).build()?;
        Ok(Self { helpers: Some(Helpers { threads, process: std::process::id() }) })
    }

    /// How many jobs it runs at once.
    pub fn threads(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, |helpers| helpers.threads.current_num_threads())
    }

    /// Job `n` runs on thread `n`. With more jobs than threads, it goes round again.
    pub fn run<J: Send, T: Send>(&mut self, jobs: impl IntoIterator<Item = J>, work: impl Fn(J) -> T + Sync) -> Vec<T> {
        let slots: Vec<_> = jobs.into_iter().map(|job| Mutex::new((Some(job), None))).collect();
        self.on_each_thread(&|thread, threads| {
            for slot in slots.iter().skip(thread).step_by(threads) {
                let (job, result) = &mut *slot.lock().unwrap_or_else(PoisonError::into_inner);
                *result = job.take().map(&work);
            }
        });
        slots.into_iter().filter_map(|slot| slot.into_inner().unwrap_or_else(PoisonError::into_inner).1).collect()
    }

    /// Calls `work` with each thread's index, and the number of threads.
    fn on_each_thread(&mut self, work: &(dyn Fn(usize, usize) + Sync)) {
        if self.is_inherited() {
            *self = Self::new(self.threads()).unwrap_or_default();
        }
        let threads = self.threads();
        let Some(helpers) = &self.helpers else { return work(0, threads) };
        // A broadcast, because work stealing could leave two timed searches to one thread.
        helpers.threads.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| work(helper.index() + 1, threads));
            work(0, threads);
        });
    }

    fn is_inherited(&self) -> bool {
        self.helpers.as_ref().is_some_and(|helpers| helpers.process != std::process::id())
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Stopping the helpers takes their locks, and one may have been held at the moment of the fork.
        if self.is_inherited() {
            std::mem::forget(self.helpers.take());
        }
    }
}
