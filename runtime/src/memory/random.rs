//! The random numbers of both back ends: wyrand, whose whole state is one counter.
//!
//! The bits are worked out one draw ahead, so that a draw waits for only one multiplication. That matters just after a
//! mispredicted branch, when the processor has nothing else to do.

use super::{Layout, Memory};

pub(crate) const STEP: u64 = 0xa076_1d64_78bd_642f;
pub(crate) const SCRAMBLE: u64 = 0xe703_7ed1_a0b4_28db;

/// Uniform in `0..count`, to within one part in 2⁶⁴; zero if that is empty.
#[inline(always)]
pub(crate) fn below(memory: &mut Memory, count: u64) -> u64 {
    let ahead = next(memory.word_mut(Layout::RANDOM));
    let bits = std::mem::replace(memory.word_mut(Layout::RANDOM_BITS), ahead);
    ((u128::from(bits) * u128::from(count)) >> 64) as u64
}

#[inline(always)]
fn next(state: &mut u64) -> u64 {
    *state = state.wrapping_add(STEP);
    let product = u128::from(*state) * u128::from(*state ^ SCRAMBLE);
    (product >> 64) as u64 ^ product as u64
}

/// The counter for a seed. It is scrambled, so that related seeds give unrelated games.
pub(crate) fn seeded(mut seed: u64) -> u64 {
    next(&mut seed)
}

/// Puts the generator among a machine's words at this counter.
pub(crate) fn start(words: &mut [u64], mut counter: u64) {
    words[Layout::RANDOM_BITS.index()] = next(&mut counter);
    words[Layout::RANDOM.index()] = counter;
}
