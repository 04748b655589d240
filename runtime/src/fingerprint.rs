//! Hashes of positions that are long enough to stand for them.

use std::ops::Range;

use ludc_ir::Binary;

use crate::canonical::Canoniser;
use crate::{Mark, Position};

/// Hashes the positions of one executable, history included. [`Executable::fingerprinter`](crate::Executable) makes one.
pub struct Fingerprinter {
    /// For each word of a position up to the last that does not count, all ones if it does.
    masks: Vec<u64>,
    canoniser: Canoniser,
    words: Vec<u64>,
}

impl Fingerprinter {
    pub(crate) fn new(blanks: Vec<Range<usize>>, canoniser: Canoniser) -> Self {
        let mut masks = vec![u64::MAX; blanks.iter().map(|blank| blank.end).max().unwrap_or(0)];
        blanks.iter().for_each(|blank| masks[blank.clone()].fill(0));
        Self { masks, canoniser, words: Vec::new() }
    }

    /// A shorter and quicker hash, with no history and no likeness. It is for searches that can bear to mistake one position for another.
    #[inline]
    pub fn key(&self, mark: &Mark) -> u64 {
        let (masked, rest) = mark.0.words.split_at(self.masks.len());
        let words = masked.iter().zip(&self.masks).map(|(word, mask)| word & mask).chain(rest.iter().copied());
        // The words are mixed apart from one another, so the processor can work on several at once.
        let (mut salt, mut sum) = (0_i64, 0_i64);
        words.for_each(|word| {
            salt = salt.wrapping_add(Binary::MIX_FACTOR as i64);
            sum = sum.wrapping_add(Binary::Mix.apply(salt, word as i64));
        });
        Binary::Mix.apply(sum, 0) as u64
    }

    pub fn of(&mut self, position: &Position) -> u128 {
        self.words.clone_from(&position.words);
        self.words.iter_mut().zip(&self.masks).for_each(|(word, mask)| *word &= mask);
        self.canoniser.apply(&mut self.words);
        self.words.extend(position.history.iter().map(|&hash| hash as u64));
        xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(&self.words))
    }
}
