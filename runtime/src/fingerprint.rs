//! Hashes of positions that are long enough to stand for them.

use std::ops::Range;

use crate::Position;

/// Hashes the positions of one executable, history included. [`Executable::fingerprinter`](crate::Executable) makes one.
pub struct Fingerprinter {
    /// The words of a position that do not count.
    blanks: Vec<Range<usize>>,
    words: Vec<u64>,
}

impl Fingerprinter {
    pub(crate) fn new(blanks: Vec<Range<usize>>) -> Self {
        Self { blanks, words: Vec::new() }
    }

    pub fn of(&mut self, position: &Position) -> u128 {
        self.words.clone_from(&position.words);
        self.blanks.iter().for_each(|blank| self.words[blank.clone()].fill(0));
        self.words.extend(position.history.iter().map(|&hash| hash as u64));
        xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(&self.words))
    }
}
