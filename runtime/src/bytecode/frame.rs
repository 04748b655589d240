//! Hands out the slots of one unit.
//!
//! A slot is used again as soon as it is free: that keeps the VM's memory in the cache, and gives the JIT few
//! variables. It is only ever used again for the same kind of value, and within the same function.

use std::hash::BuildHasher;

use ludc_ir::SiteSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::memory::{Slot, Storage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub words: usize,
    pub storage: Storage,
}

#[derive(Default)]
pub(super) struct Frame {
    pub base: usize,
    pub image: Vec<u64>,
    pub storage: Vec<Storage>,
    /// By the hash of their words. Those of a large board are too many to keep twice.
    constants: FxHashMap<(u64, usize), Slot>,
    free: FxHashMap<Shape, Vec<Slot>>,
    /// The free slots of the other back end.
    set_aside: FxHashMap<Shape, Vec<Slot>>,
}

impl Frame {
    pub fn starting_at(base: usize) -> Self {
        Self { base, ..Self::default() }
    }

    /// A slot that is never used for anything else, and is zero at first.
    pub fn reserve(&mut self, shape: Shape) -> Slot {
        let start = self.image.len();
        self.image.resize(start + shape.words, 0);
        self.storage.resize(start + shape.words, shape.storage);
        Slot(u32::try_from(self.base + start).expect("memory is indexed by 32 bits"))
    }

    pub fn take(&mut self, shape: Shape) -> Slot {
        self.free.get_mut(&shape).and_then(Vec::pop).unwrap_or_else(|| self.reserve(shape))
    }

    pub fn release(&mut self, slot: Slot, shape: Shape) {
        self.free.entry(shape).or_default().push(slot);
    }

    /// Keeps the slots used so far from the functions that follow, which may run while those hold values.
    pub fn end_function(&mut self) {
        self.free.clear();
        self.set_aside.clear();
    }

    /// Goes from the slots of machine code to those of the regions that it leaves to the VM, or back.
    pub fn swap_pools(&mut self) {
        std::mem::swap(&mut self.free, &mut self.set_aside);
    }

    pub fn constant(&mut self, words: &[u64]) -> Slot {
        let key = (FxBuildHasher.hash_one(words), words.len());
        if let Some(&slot) = self.constants.get(&key)
            && self.image[slot.index() - self.base..].starts_with(words)
        {
            return slot;
        }
        let slot = self.reserve(Shape { words: words.len(), storage: Storage::Constant });
        self.image[slot.index() - self.base..].copy_from_slice(words);
        self.constants.insert(key, slot);
        slot
    }

    pub fn int(&mut self, value: i64) -> Slot {
        self.constant(&[value as u64])
    }

    /// The sets one after another, each in `set_words` words.
    pub fn sets<'a>(&mut self, sets: impl IntoIterator<Item = &'a SiteSet>, set_words: usize) -> Slot {
        let padded = |set: &'a SiteSet| set.words().iter().copied().chain(std::iter::repeat(0)).take(set_words);
        self.constant(&sets.into_iter().flat_map(padded).collect::<Vec<_>>())
    }
}
