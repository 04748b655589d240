//! The clock of WebAssembly, where that of the standard library panics.
//!
//! It is lent by the program and not imported, so that the library needs nothing of its host.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

static CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

/// `clock` gives the time since any fixed moment. Only the first call counts.
pub fn use_clock(clock: fn() -> Duration) {
    _ = CLOCK.set(clock);
}

#[derive(Clone, Copy, Debug)]
pub struct Instant(Duration);

impl Instant {
    /// With no clock, each reading counts as a millisecond, so that a timed search still ends.
    pub fn now() -> Self {
        static READINGS: AtomicU64 = AtomicU64::new(0);
        Self(CLOCK.get().map_or_else(|| Duration::from_millis(READINGS.fetch_add(1, Relaxed)), |clock| clock()))
    }

    pub fn elapsed(&self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }
}
