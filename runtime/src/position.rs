//! The values that a host keeps between calls.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ludc_ir::MAX_ARGUMENTS;

/// A saved state of a game. It has meaning for every executable made from the same program, on either back end.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// The variables of fixed size, then each list without its spare room.
    pub(crate) words: Vec<u64>,
    pub(crate) history: Vec<i64>,
    /// Whatever changes the words must forget this, so that they are checked when they are loaded.
    pub(crate) saved_by: Identity,
}

/// Unlike a derived one, its `clone_from` reuses the buffers.
impl Clone for Position {
    fn clone(&self) -> Self {
        Self { words: self.words.clone(), history: self.history.clone(), saved_by: self.saved_by }
    }

    fn clone_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        self.history.clone_from(&source.history);
        self.saved_by = source.saved_by;
    }
}

/// Tells one executable from every other. It has no part in comparing positions, so all are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Identity(u64);

impl Identity {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Relaxed))
    }

    pub fn is(self, other: Self) -> bool {
        self.0 == other.0
    }
}

impl PartialEq for Identity {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Identity {}

impl Hash for Identity {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Position {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.history[..])
    }
}

/// A move: which effect plays it, and what its generator knew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    pub effect: u32,
    /// Those that the effect does not have are zero.
    pub arguments: [i32; MAX_ARGUMENTS],
}

impl Move {
    /// The only move of a player who has no other.
    pub const FORCED_PASS: Self = Self { effect: 0, arguments: [0; MAX_ARGUMENTS] };

    /// The move as an entry takes it: its effect, and then its arguments.
    #[inline]
    pub(crate) fn as_call(&self) -> impl Iterator<Item = i64> + '_ {
        std::iter::once(self.effect.into()).chain(self.arguments.iter().map(|&argument| argument.into()))
    }
}
