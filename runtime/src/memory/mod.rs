//! A machine's memory, which the VM, the JIT and the intrinsics share: how it is laid out, and unchecked access to it.

mod bits;
mod cpu;
mod history;
mod layout;
pub(crate) mod moves;
pub(crate) mod random;
mod script;
mod slot;
mod words;

pub(crate) use bits::{Bits, SET_WIDTHS, for_width};
#[cfg(feature = "jit")]
pub(crate) use cpu::has_quick_deposit;
pub(crate) use cpu::{Cpu, with_wide_features};
use history::History;
pub(crate) use layout::{Layout, Storage, USUAL_ITEMS, pack};
pub(crate) use moves::{Batch, MoveBuffer};
pub(crate) use script::Script;
pub use script::{Draw, MAX_DRAWS, MAX_OUTCOMES};
pub(crate) use slot::{Array, Slot};
pub(crate) use words::Memory;

/// All that running code needs and that has no fixed size.
pub(crate) struct Scratch {
    pub moves: MoveBuffer,
    pub history: History,
    /// The frames of the recursive calls under way.
    pub stack: Vec<u64>,
    /// Where the VM goes on after each call under way.
    pub returns: Vec<u32>,
    /// For an intrinsic's own use, while it runs.
    pub items: Vec<i32>,
    /// If there is one, the VM takes its chance from it.
    pub script: Option<Box<Script>>,
}

impl Scratch {
    pub fn new(layout: &Layout) -> Self {
        Self {
            moves: MoveBuffer::new(layout),
            history: History::default(),
            stack: Vec::new(),
            returns: Vec::new(),
            items: Vec::new(),
            script: None,
        }
    }
}
