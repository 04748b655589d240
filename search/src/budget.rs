//! How long a player may think about one move.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use ludc_threads::Instant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    Time(Duration),
    /// Playouts, or for alpha-beta the positions looked at.
    Iterations(u64),
    /// About so many nanoseconds, by the game's [`Costs`](crate::Costs) and not by the clock.
    Work(u64),
}

impl Budget {
    pub(crate) fn shared_by(self, threads: usize) -> Self {
        match self {
            Self::Time(_) => self,
            Self::Iterations(all) => Self::Iterations(all.div_ceil(threads.max(1) as u64)),
            Self::Work(all) => Self::Work(all.div_ceil(threads.max(1) as u64)),
        }
    }
}

/// Tells one thread of a search when to stop.
#[derive(Clone)]
pub(crate) struct Meter<'a> {
    budget: Budget,
    pub cancelled: &'a AtomicBool,
    began: Instant,
    spent: u64,
    work: u64,
    /// When to look at the clock again, which costs as much as a short iteration does.
    next_look: u64,
}

impl<'a> Meter<'a> {
    pub fn start(budget: Budget, cancelled: &'a AtomicBool) -> Self {
        Self { budget, cancelled, began: Instant::now(), spent: 0, work: 0, next_look: 1 }
    }

    /// For loops that make many moves within one iteration.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Like [`is_cancelled`](Self::is_cancelled), but also true once the time is up. It looks at the clock.
    pub fn is_overdue(&self) -> bool {
        self.is_cancelled() || matches!(self.budget, Budget::Time(most) if self.began.elapsed() >= most)
    }

    /// [`tick`](Self::tick), for a search that has done so much work since it last asked.
    #[inline]
    pub fn tick_after(&mut self, work: u64) -> bool {
        self.work += work;
        self.tick()
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Takes one more iteration, if there is room for it. There is for the first, unless the search is cancelled.
    #[inline]
    pub fn tick(&mut self) -> bool {
        let has_room = match self.budget {
            _ if self.is_cancelled() => false,
            Budget::Iterations(most) => self.spent < most.max(1),
            Budget::Work(most) => self.spent == 0 || self.work < most,
            Budget::Time(_) if self.spent < self.next_look => true,
            Budget::Time(most) => {
                let is_early = self.began.elapsed() < most;
                self.next_look = self.spent + u64::from(is_early) * (self.spent / 64).clamp(1, 32);
                is_early
            }
        };
        self.spent += u64::from(has_room);
        has_room
    }
}
