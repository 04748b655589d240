//! Places in a machine's memory.

/// The index of a word of a machine's memory, and so of the value that starts there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Slot(pub u32);

impl Slot {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn plus(self, words: usize) -> Self {
        Self(self.0 + words as u32)
    }
}

/// An array variable or a constant table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Array {
    pub start: Slot,
    pub len: u32,
}
