//! Shares out the time of an analysis. One of a fixed size has no deadlines, and each of its parts counts its work.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use ludc_threads::with_alarm;

use super::series::Progress;

pub(super) struct Clock<'a> {
    began: Instant,
    /// For each variant.
    time: Option<Duration>,
    variants: usize,
    progress: Progress<'a>,
    /// With no time, the thousandths of the work that are done.
    done: AtomicU64,
}

impl<'a> Clock<'a> {
    pub fn start(time: Option<Duration>, variants: usize, progress: Progress<'a>) -> Self {
        Self { began: Instant::now(), time, variants, progress, done: AtomicU64::new(0) }
    }

    /// A share of one variant's time.
    pub fn share(&self, share: f64) -> Option<Duration> {
        self.time.map(|time| time.mul_f64(share))
    }

    /// How long it is until this share of all the time has gone.
    pub fn until(&self, share: f64) -> Option<Duration> {
        self.share(share * self.variants as f64).map(|due| due.saturating_sub(self.began.elapsed()))
    }

    pub fn note_done(&self, share: f64) {
        self.done.store((share * 1e3) as u64, Relaxed);
    }

    /// Tells the caller how far the work has come, and hears whether it is still wanted.
    pub fn is_called_off(&self) -> bool {
        let done = match self.share(self.variants as f64) {
            Some(all) => self.began.elapsed().div_duration_f64(all).min(1.0),
            None => self.done.load(Relaxed) as f64 / 1e3,
        };
        (self.progress)(done).is_break()
    }

    /// Runs one part of the work, which is to end after `time`.
    pub fn stint<T>(&self, time: Option<Duration>, work: impl FnOnce(&Stint) -> T) -> T {
        with_alarm(time, |is_late| work(&Stint { clock: self, is_late }))
    }
}

pub(super) struct Stint<'a> {
    clock: &'a Clock<'a>,
    /// For searches, which stop once it is set.
    pub is_late: &'a AtomicBool,
}

impl Stint<'_> {
    pub fn is_over(&self) -> bool {
        self.is_late.load(Relaxed) || self.clock.is_called_off()
    }
}
