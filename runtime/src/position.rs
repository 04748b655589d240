//! The values that a host keeps between calls.

use ludc_ir::MAX_CAPTURES;

/// A saved state of a game. It has meaning for every executable made from the same program, on either back end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// The variables of fixed size, then each list without its spare room.
    pub(crate) words: Vec<u64>,
    pub(crate) history: Vec<i64>,
}

/// A move: which effect plays it, and what its generator knew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    pub effect: u32,
    /// Those that the effect does not have are zero.
    pub captures: [i32; MAX_CAPTURES],
}

impl Move {
    /// The only move of a player who has no other.
    pub const FORCED_PASS: Self = Self { effect: 0, captures: [0; MAX_CAPTURES] };

    /// The move as the arguments of an entry.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = i64> + '_ {
        std::iter::once(self.effect.into()).chain(self.captures.iter().map(|&capture| capture.into()))
    }
}
