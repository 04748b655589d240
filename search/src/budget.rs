//! How long a player may think about one move.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    Time(Duration),
    /// Playouts, or for alpha-beta the positions looked at. Only this kind repeats exactly.
    Iterations(u64),
}

impl Budget {
    pub(crate) fn shared_by(self, threads: usize) -> Self {
        match self {
            Self::Time(_) => self,
            Self::Iterations(all) => Self::Iterations(all.div_ceil(threads.max(1) as u64)),
        }
    }
}

pub(crate) struct Meter {
    budget: Budget,
    began: Instant,
    spent: u64,
    /// When to look at the clock again, which costs as much as a short iteration does.
    next_look: u64,
}

impl Meter {
    pub fn start(budget: Budget) -> Self {
        Self { budget, began: Instant::now(), spent: 0, next_look: 1 }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Takes one more iteration, if there is room for it. There always is for the first.
    pub fn tick(&mut self) -> bool {
        let has_room = match self.budget {
            Budget::Iterations(most) => self.spent < most.max(1),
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
