//! Hands a region of cold code to the VM. Both work on the same memory, so only the registers have to be passed.

use cranelift_codegen::ir::{InstBuilder, types};

use super::translator::Translator;
use crate::bytecode::{Region, Unit};
use crate::memory::{Layout, Memory, Scratch};
use crate::vm::interpreter;

/// Gives zero, or one more than the index of a fault.
///
/// # Safety
///
/// The memory holds the unit, whose layout has so many sites and words of a set, and a region starts at `start`.
unsafe extern "C" fn interpret(
    unit: &Unit,
    start: usize,
    memory: Memory,
    scratch: &mut Scratch,
    sites: usize,
    set_words: usize,
) -> u64 {
    // SAFETY: the caller's promise.
    let outcome = unsafe { interpreter(set_words)(unit, start, sites, memory, scratch) };
    outcome.err().map_or(0, |fault| u64::from(fault) + 1)
}

impl Translator<'_> {
    pub fn interpret(&mut self, region: &Region) {
        region.inputs.iter().for_each(|&slot| self.spill(slot));
        let [unit, scratch] = [Layout::UNIT, Layout::SCRATCH].map(|slot| self.load_word(slot));
        let [start, sites, set_words] =
            [region.code.start, self.layout.sites, self.layout.set_words].map(|number| self.constant(number as i64));
        let status = self.call_rust(interpret as *const (), &[unit, start, self.base, scratch, sites, set_words]);
        let status = self.ins().ireduce(types::I32, status);
        self.exit_if(status, status);
        region.outputs.iter().for_each(|&slot| self.reload(slot));
        if self.unit.has_moves_in_regions {
            self.reload_counts();
        }
    }
}
