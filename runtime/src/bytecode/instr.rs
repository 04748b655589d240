//! The instruction set. The VM interprets it and the JIT translates it, so a new instruction needs a case in both.

use ludc_ir::Binary;

use crate::memory::{Array, Slot};

/// Every instruction reads all of its operands before it writes, so `dst` may be one of them. `to` is an index into
/// the unit's code.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub(crate) enum Instr {
    Copy { dst: Slot, a: Slot },
    CopyWords { dst: Slot, a: Slot, words: u32 },
    /// The commonest `Binary`, which saves the VM a second dispatch.
    Add { dst: Slot, a: Slot, b: Slot },
    Binary { op: Binary, dst: Slot, a: Slot, b: Slot },
    Select { dst: Slot, test: Slot, a: Slot, b: Slot },
    Random { dst: Slot, count: Slot },
    /// `width` is the bytes of an element.
    Load { width: u8, dst: Slot, array: Array, index: Slot },
    Store { width: u8, array: Array, index: Slot, a: Slot },
    /// The `length` bits of a word from bit `first`.
    Field { dst: Slot, a: Slot, first: u8, length: u8 },
    Item { dst: Slot, list: Slot, index: Slot },

    CopySet { dst: Slot, a: Slot },
    SelectSet { dst: Slot, test: Slot, a: Slot, b: Slot },
    Union { dst: Slot, a: Slot, b: Slot },
    Intersect { dst: Slot, a: Slot, b: Slot },
    Without { dst: Slot, a: Slot, b: Slot },
    /// Shifts the sites that `a` and `b` share.
    Shift { dst: Slot, a: Slot, b: Slot, by: i32 },
    Insert { dst: Slot, a: Slot, site: Slot },
    Remove { dst: Slot, a: Slot, site: Slot },
    LoadSet { dst: Slot, array: Array, index: Slot },
    StoreSet { array: Array, index: Slot, a: Slot },
    /// Puts a site into one set of an array, or takes it out.
    StoreSite { present: bool, array: Array, index: Slot, site: Slot },
    Contains { dst: Slot, a: Slot, site: Slot },
    /// Whether the sets share a site.
    Meets { dst: Slot, a: Slot, b: Slot },
    Count { dst: Slot, a: Slot },
    Nth { dst: Slot, a: Slot, n: Slot },

    /// Makes machine code work out an integer or a set here. Cranelift would put that off until its first use, and then
    /// do it in every round of a loop.
    Pin { a: Slot },
    /// Tells the unit's marker which rule is running.
    Mark { source: u32 },

    Jump { to: u32 },
    JumpEq { a: Slot, b: Slot, to: u32 },
    JumpNe { a: Slot, b: Slot, to: u32 },
    JumpLt { a: Slot, b: Slot, to: u32 },
    JumpLe { a: Slot, b: Slot, to: u32 },
    JumpContains { when: bool, a: Slot, site: Slot, to: u32 },
    JumpMeets { when: bool, a: Slot, b: Slot, to: u32 },
    /// If `rest` has a site, moves its lowest to `dst` and jumps.
    NextSite { dst: Slot, rest: Slot, to: u32 },
    /// Adds one to the counter, and jumps if it is still below `end`.
    NextInt { counter: Slot, end: Slot, to: u32 },
    Switch { index: Slot, switch: u32 },
    Call { function: u32 },
    /// Calls the code that follows, which is one of the unit's regions, and then goes on after it.
    Interpret { region: u32 },
    Return,
    Fault { fault: u32 },
    /// Faults unless `a` is in `low..=high`.
    Check { a: Slot, low: i32, high: i32, fault: u32 },
    /// Takes steps from the budget of work, and faults if that leaves less than none.
    Spend { steps: u32, fault: u32 },
    /// Faults if the flag that `Layout::CANCELLED` points to is set.
    StopIfCancelled { fault: u32 },
    /// Calls a Rust function, which knows its own operands.
    Routine { dst: Slot, routine: u32 },

    /// Adds a move for each site of `a`.
    Emit { a: Slot, batch: u32 },
    ClearMoves,
    Draw { dst: Slot },
}

impl Instr {
    /// Whether the next instruction can follow it.
    pub fn falls_through(self) -> bool {
        !matches!(self, Self::Jump { .. } | Self::Switch { .. } | Self::Return | Self::Fault { .. })
    }

    /// Where it may jump, unless it is a switch.
    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump { to }
            | Self::JumpEq { to, .. }
            | Self::JumpNe { to, .. }
            | Self::JumpLt { to, .. }
            | Self::JumpLe { to, .. }
            | Self::JumpContains { to, .. }
            | Self::JumpMeets { to, .. }
            | Self::NextSite { to, .. }
            | Self::NextInt { to, .. } => Some(to),
            _ => None,
        }
    }
}
