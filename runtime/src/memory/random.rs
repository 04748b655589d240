//! The random numbers of both back ends: wyrand, whose whole state is one counter.

pub(crate) const STEP: u64 = 0xa076_1d64_78bd_642f;
pub(crate) const SCRAMBLE: u64 = 0xe703_7ed1_a0b4_28db;

/// Uniform in `0..count`, to within one part in 2⁶⁴; zero if that is empty.
#[inline(always)]
pub(crate) fn below(state: &mut u64, count: u64) -> u64 {
    ((u128::from(next(state)) * u128::from(count)) >> 64) as u64
}

#[inline(always)]
fn next(state: &mut u64) -> u64 {
    *state = state.wrapping_add(STEP);
    let product = u128::from(*state) * u128::from(*state ^ SCRAMBLE);
    (product >> 64) as u64 ^ product as u64
}

/// The state for a seed. It is scrambled, so that related seeds give unrelated games.
pub(crate) fn seeded(mut seed: u64) -> u64 {
    next(&mut seed)
}
