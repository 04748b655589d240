//! The operations that read a whole array.

use ludc_ir::Binary;

use super::Routine;
use crate::memory::{Array, Layout, Slot};

/// The indexes at which an array holds a value.
pub(crate) fn sites_with(dst: Slot, array: Array, width: usize, value: Slot, layout: &Layout) -> Routine {
    let (set_words, len) = (layout.set_words, layout.sites.min(array.len as usize));
    let (bits, lanes) = (width * 8, 8 / width);
    // A word holds several elements, which are compared at once. The multiplier gathers a bit from each.
    let ones = (0..lanes).fold(0, |ones, lane| ones | 1u64 << (lane * bits));
    let gather = (0..lanes).fold(0, |gather, lane| gather | 1u64 << (64 - lanes - lane * (bits - 1)));
    let low_bits = ones * ((1 << (bits - 1)) - 1);
    let scan = Routine::plain(&[value], move |mut memory, _, _| {
        let value = memory.int(value);
        let fits = value << (64 - bits) >> (64 - bits) == value;
        let pattern = ones * (value as u64 & ((1 << bits) - 1));
        for at in 0..set_words {
            let count = if fits { len.saturating_sub(at * 64).min(64) } else { 0 };
            let mut found = 0;
            if count > 0 {
                let words = memory.words(array.start.plus(at * bits), (count * width).div_ceil(8));
                for (index, word) in words.iter().enumerate() {
                    let differences = word ^ pattern;
                    let equal = !(((differences & low_bits) + low_bits) | differences) >> (bits - 1) & ones;
                    found |= equal.wrapping_mul(gather) >> (64 - lanes) << (index * lanes);
                }
                found &= u64::MAX >> (64 - count);
            }
            *memory.word_mut(dst.plus(at)) = found;
        }
        0
    });
    scan.writing(dst)
}

/// Folds a value of fixed size into a hash.
pub(crate) fn hash(hash: Slot, value: Slot, words: usize) -> Routine {
    Routine::plain(&[hash, value], move |memory, _, _| {
        memory.words(value, words).iter().fold(memory.int(hash), |hash, &word| Binary::Mix.apply(hash, word as i64))
    })
}
