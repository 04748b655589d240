//! Adds to the history of a game, and searches it.

use super::Routine;
use crate::memory::Slot;

pub(crate) fn remember(length: Slot, hash: Slot) -> Routine {
    Routine::plain(&[length, hash], move |memory, scratch, _| {
        scratch.history.truncate(memory.int(length).max(0) as usize);
        scratch.history.push(memory.int(hash));
        scratch.history.hashes().len() as i64
    })
}

pub(crate) fn seen(start: Slot, length: Slot, hash: Slot) -> Routine {
    Routine::plain(&[start, length, hash], move |memory, scratch, _| {
        scratch.history.holds(memory.int(hash), memory.int(start), memory.int(length)).into()
    })
}
