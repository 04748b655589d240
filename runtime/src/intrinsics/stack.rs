//! Keeps a function's frame safe while a recursive call uses it.
//!
//! The routines declare no operands: what the JIT holds in registers is safe already.

use super::Routine;
use crate::memory::Slot;

/// Takes each slot with its number of words.
pub(crate) fn set_aside(slots: Vec<(Slot, usize)>) -> Routine {
    Routine::plain(&[], move |memory, scratch, _| {
        slots.iter().for_each(|&(slot, words)| scratch.stack.extend_from_slice(memory.words(slot, words)));
        0
    })
}

pub(crate) fn bring_back(slots: Vec<(Slot, usize)>) -> Routine {
    Routine::plain(&[], move |mut memory, scratch, _| {
        for &(slot, words) in slots.iter().rev() {
            let start = scratch.stack.len() - words;
            memory.words_mut(slot, words).copy_from_slice(&scratch.stack[start..]);
            scratch.stack.truncate(start);
        }
        0
    })
}
