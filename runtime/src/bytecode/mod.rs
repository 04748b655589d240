//! Linear register code, made from the IR's trees and consumed by both back ends.
//!
//! A machine has one flat memory of words, and every operand is a [`Slot`] in it: state, constants and temporaries
//! alike, so reading any of them costs no instruction. The [`Layout`] comes first, and each [`Unit`] owns a stretch
//! after it.
//!
//! The back ends check no bounds, and rely on these promises:
//! - Every slot lies in the layout or in the unit's own stretch, with room for what the instruction reads or writes.
//! - Every array is followed by one more element, which is what an index out of range reads.
//! - Every jump stays in its function, and no function runs off its end.

mod arrays;
mod batches;
mod calls;
mod conditions;
mod control;
mod frame;
mod instr;
mod library;
mod lower;
mod marks;
mod proofs;
mod regions;
mod work;

use std::ops::Range;
use std::sync::LazyLock;

use ludc_ir::{Fault, FunctionId, Program};

pub(crate) use instr::Instr;
pub use marks::Marker;

use crate::Backend;
use crate::error::MAX_WORK;
use crate::intrinsics::{Routine, Tables};
use crate::memory::{Array, Batch, Layout, Slot, Storage};

/// The code of one entry and of all that it calls.
#[derive(Default)]
pub(crate) struct Unit {
    pub code: Vec<Instr>,
    /// For each instruction, whether its index or site is known to be in range, or its sum not to wrap.
    pub proven: Vec<bool>,
    /// The instructions that start a branch which is seldom taken, in order.
    pub seldom: Vec<usize>,
    /// For each site, the set of it alone. Only machine code for sets of several words has the table.
    pub singles: Option<Array>,
    /// The entry comes first.
    pub functions: Vec<Function>,
    /// Where the unit's stretch of memory starts.
    pub base: usize,
    /// What that stretch holds before the first call.
    pub image: Vec<u64>,
    /// What each word of the stretch is used for.
    pub storage: Vec<Storage>,
    pub batches: Vec<Batch>,
    /// The targets of each [`Instr::Switch`].
    pub switches: Vec<Vec<u32>>,
    pub regions: Vec<Region>,
    pub routines: Vec<Routine>,
    pub faults: Vec<Fault>,
    pub marker: Marker,
    /// Whether a function can call itself, directly or not.
    pub is_recursive: bool,
    /// Whether it draws from the moves that it adds, and whether a region adds or draws any.
    pub draws: bool,
    pub has_moves_in_regions: bool,
}

impl Unit {
    /// The indexes of a function's instructions, but for those of its regions.
    pub fn native_code(&self, function: &Function) -> impl Iterator<Item = usize> + use<'_> {
        let (first, end) = (function.code.start, function.code.end);
        std::iter::successors(Some(first), move |&at| {
            let next = if let Instr::Interpret { region } = self.code[at] {
                self.regions[region as usize].code.end
            } else {
                at + 1
            };
            (next < end).then_some(next)
        })
    }

    /// The indexes of the functions that machine code can call, the entry first.
    pub fn native_functions(&self) -> Vec<usize> {
        let (mut found, mut explored) = (vec![0], 0);
        while let Some(&caller) = found.get(explored) {
            for at in self.native_code(&self.functions[caller]) {
                if let Instr::Call { function } = self.code[at]
                    && !found.contains(&(function as usize))
                {
                    found.push(function as usize);
                }
            }
            explored += 1;
        }
        found
    }

    /// Where the instruction at this index may jump.
    pub fn targets(&self, at: usize) -> impl Iterator<Item = u32> + use<'_> {
        let mut instr = self.code[at];
        let cases = if let Instr::Switch { switch, .. } = instr { &self.switches[switch as usize][..] } else { &[] };
        instr.target_mut().copied().into_iter().chain(cases.iter().copied())
    }
}

/// Code within a function that machine code leaves to the VM. It ends with a return.
#[derive(Default)]
pub(crate) struct Region {
    pub code: Range<usize>,
    /// The slots from outside that it may read, and those that it may write.
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
}

pub(crate) struct Function {
    pub code: Range<usize>,
    /// Where the caller leaves the arguments.
    pub params: Vec<Slot>,
    pub result: Slot,
}

/// What a unit is made for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    /// The back end that the code is tuned for. The VM can run either kind.
    pub backend: Backend,
    /// The steps of work that one move may take.
    pub budget: u64,
    /// Whether even the work that cannot use up the budget is counted.
    pub counts_all: bool,
    /// Whether code for the JIT checks every bound that it relies on, to test the reasoning behind them.
    pub checks_proofs: bool,
    /// Whether the code tells its [`Marker`] which rule is running.
    pub marks_rules: bool,
}

impl Target {
    pub fn of(backend: Backend) -> Self {
        static CHECKS_PROOFS: LazyLock<bool> = LazyLock::new(|| std::env::var_os("LUDC_CHECK_PROOFS").is_some());
        Self { backend, budget: MAX_WORK, counts_all: false, checks_proofs: *CHECKS_PROOFS, marks_rules: false }
    }
}

/// Gives each unit its own stretch of memory, and lets the units share their tables.
pub(crate) struct Linker {
    end: usize,
    tables: Tables,
}

impl Linker {
    pub fn after(layout: &Layout) -> Self {
        Self { end: layout.image.len(), tables: Tables::default() }
    }

    pub fn lower(&mut self, program: &Program, layout: &Layout, root: FunctionId, target: Target) -> Unit {
        let unit = lower::Lowering::new(program, layout, &mut self.tables, self.end, target).unit(root);
        self.tables.end_unit();
        self.end += unit.image.len();
        unit
    }
}
