//! A seeded stream of random numbers, for choices that are the library's own and not a game's.

use ludc_runtime::scrambled;

pub(crate) struct DiceCup {
    seed: u64,
    used: u64,
}

impl DiceCup {
    pub fn new(seed: u64) -> Self {
        Self { seed, used: 0 }
    }

    pub fn word(&mut self) -> u64 {
        self.used += 1;
        scrambled(self.seed, self.used)
    }

    /// It is 0 if `count` is.
    pub fn below(&mut self, count: usize) -> usize {
        (self.word() % count.max(1) as u64) as usize
    }

    pub fn pick<'i, T>(&mut self, items: &'i [T]) -> Option<&'i T> {
        items.get(self.below(items.len()))
    }
}
