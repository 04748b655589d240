//! The transposition table, which all the threads of a search share. An entry is one word, so it needs no lock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    AtMost = 1,
    AtLeast = 2,
    Exact = 3,
}

/// What an earlier search found for a position.
#[derive(Clone, Copy)]
pub(super) struct Known {
    /// It takes 18 bits.
    pub value: i32,
    pub bound: Bound,
    /// From 0 to 127.
    pub depth: i32,
    /// The top of the best move's key.
    pub best: u16,
}

/// Where each field starts. The top of the position's key fills the rest.
const BOUND: u32 = 18;
const DEPTH: u32 = 20;
const BEST: u32 = 27;
const CHECK: u32 = 43;

#[derive(Default)]
pub(crate) struct Table(Vec<AtomicU64>);

impl Table {
    /// Makes it large enough for a search of so many positions. If it has to grow, it forgets all.
    pub fn reserve(&mut self, positions: u64) {
        let entries = positions.clamp(1 << 12, 1 << 23).next_power_of_two() as usize;
        if self.0.len() < entries {
            self.0 = (0..entries).map(|_| AtomicU64::new(0)).collect();
        }
    }

    #[inline]
    fn place(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize & (self.0.len() - 1)]
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Known> {
        let entry = self.place(key).load(Relaxed);
        let bound =
            [None, Some(Bound::AtMost), Some(Bound::AtLeast), Some(Bound::Exact)][(entry >> BOUND & 3) as usize];
        Some(Known {
            bound: bound.filter(|_| entry >> CHECK == key >> CHECK)?,
            value: (entry as i32) << (32 - BOUND) >> (32 - BOUND),
            depth: (entry >> DEPTH & 127) as i32,
            best: (entry >> BEST) as u16,
        })
    }

    #[inline]
    pub(super) fn put(&self, key: u64, known: Known) {
        let value = known.value as u64 & ((1 << BOUND) - 1);
        let rest = (known.bound as u64) << BOUND | (known.depth as u64) << DEPTH | u64::from(known.best) << BEST;
        self.place(key).store(key >> CHECK << CHECK | rest | value, Relaxed);
    }
}
