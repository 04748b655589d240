//! Picks the n-th set bit of a word: with PDEP where that is quick, else with arithmetic.
//!
//! Cranelift has no PDEP, and a call would cost more than the rest of a simple game's move. But SARX takes the same
//! operands in the same encoding, and nothing else here shifts 64 signed bits by a variable. So the code asks for that
//! shift, and [`patch`] changes two bytes of it afterwards.

use std::ops::Range;

use cranelift_codegen::CompiledCode;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Function, Inst, InstBuilder, Opcode, SourceLoc, Value, types};

use super::translator::Translator;
use crate::memory::Layout;

const STAND_IN: u32 = 1;

/// Turns each stand-in into a PDEP, and tells whether it did. If not, the function must do without.
///
/// A stand-in that was left as a shift would pick a wrong site. So each one that Cranelift has kept in `function` must
/// be found in the machine code, where it was marked, and nothing else may look like one.
pub(super) fn patch(bytes: &mut [u8], code: &CompiledCode, function: &Function) -> bool {
    let instructions = function.layout.blocks().flat_map(|block| function.layout.block_insts(block));
    let stand_ins = instructions.filter(|&instruction| is_stand_in(function, instruction)).count();
    let marked = code.buffer.get_srclocs_sorted().iter().filter(|range| range.loc == SourceLoc::new(STAND_IN));
    let marked: Vec<_> = marked.map(|range| range.start as usize..range.end as usize).collect();
    patch_shifts(bytes, &marked, stand_ins)
}

/// It goes by the mark or by the operation, in case Cranelift has changed the other.
fn is_stand_in(function: &Function, instruction: Inst) -> bool {
    let dfg = &function.dfg;
    let is_wide_shift = dfg.insts[instruction].opcode() == Opcode::Sshr && dfg.ctrl_typevar(instruction) == types::I64;
    let is_constant =
        |value: Value| dfg.value_def(value).inst().is_some_and(|by| dfg.insts[by].opcode() == Opcode::Iconst);
    function.srcloc(instruction) == SourceLoc::new(STAND_IN)
        || (is_wide_shift && !is_constant(dfg.inst_args(instruction)[1]))
}

fn patch_shifts(bytes: &mut [u8], marked: &[Range<usize>], stand_ins: usize) -> bool {
    let is_shift = |bytes: &[u8]| matches!(*bytes, [0xc4, map, mode, 0xf7] if map & 0x1f == 2 && mode & 0x87 == 0x82);
    let found: Vec<usize> = (0..).zip(bytes.windows(4)).filter(|(_, at)| is_shift(at)).map(|(at, _)| at).collect();
    let is_marked = |at: &usize| marked.iter().any(|range| range.contains(at));
    if found.len() != stand_ins || !found.iter().all(is_marked) {
        return false;
    }
    for at in found {
        bytes[at + 2] |= 1;
        bytes[at + 3] = 0xf5;
    }
    true
}

impl Translator<'_> {
    /// The set bit of `word` that has `n` set bits below it, alone. If there is none, the result means nothing.
    pub fn nth_bit(&mut self, word: Value, n: Value) -> Value {
        if !self.deposits {
            return self.nth_bit_by_halving(word, n);
        }
        // Both operands depend on a number that Cranelift cannot know, so it cannot fold them as a shift's.
        let (one, zero) = (self.load_word(Layout::ONE), self.load_word(Layout::ZERO));
        let (bit, word) = (self.ins().ishl(one, n), self.ins().bor(word, zero));
        self.builder.set_srcloc(SourceLoc::new(STAND_IN));
        let deposited = self.ins().sshr(word, bit);
        self.builder.set_srcloc(SourceLoc::new(0));
        deposited
    }

    fn nth_bit_by_halving(&mut self, word: Value, mut n: Value) -> Value {
        let mut index = self.constant(0);
        for half in [32, 16, 8, 4, 2, 1] {
            let rest = self.ins().ushr(word, index);
            let low = self.ins().band_imm_s(rest, (1 << half) - 1);
            let below = self.ins().popcnt(low);
            let passed = self.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, n, below);
            let (further, fewer) = (self.ins().iadd_imm_s(index, half), self.ins().isub(n, below));
            (index, n) = (self.ins().select(passed, further, index), self.ins().select(passed, fewer, n));
        }
        let one = self.ins().iconst(types::I64, 1);
        self.ins().ishl(one, index)
    }
}

#[cfg(test)]
mod tests {
    use super::patch_shifts;

    const SARX: [u8; 5] = [0xc4, 0xe2, 0xf2, 0xf7, 0xc2];
    const PDEP: [u8; 5] = [0xc4, 0xe2, 0xf3, 0xf5, 0xc2];
    /// `sar rax, cl`, which Cranelift might choose one day.
    const SAR: [u8; 5] = [0x48, 0xd3, 0xf8, 0x90, 0x90];

    fn patched(first: [u8; 5], second: [u8; 5], marked: &[std::ops::Range<usize>]) -> Option<Vec<u8>> {
        let mut bytes = [first, second].concat();
        patch_shifts(&mut bytes, marked, marked.len()).then_some(bytes)
    }

    #[test]
    fn every_mark_is_patched_or_none_is() {
        assert_eq!(patched(SARX, SARX, &[0..5, 5..10]), Some([PDEP, PDEP].concat()));
        assert_eq!(patched(SARX, SAR, &[0..5, 5..10]), None);
        assert_eq!(patched(SARX, SARX, &[0..2, 2..5]), None);
    }
}
