//! Picks the n-th set bit of a word: with PDEP where there is one, else with arithmetic.
//!
//! Cranelift has no PDEP, and a call would cost more than the rest of a simple game's move. But SARX takes the same
//! operands in the same encoding, and nothing else here shifts 64 signed bits by a variable. So the code asks for that
//! shift, and [`patch`] changes two bytes of it afterwards.

use cranelift_codegen::CompiledCode;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, SourceLoc, Value, types};

use super::translator::Translator;
use crate::bytecode::Layout;

const STAND_IN: u32 = 1;

/// Turns each stand-in into a PDEP. It fails if anything else looks like one: the function must then do without.
pub(super) fn patch(bytes: &mut [u8], code: &CompiledCode) -> bool {
    let is_shift = |bytes: &[u8]| matches!(*bytes, [0xc4, map, mode, 0xf7] if map & 0x1f == 2 && mode & 0x87 == 0x82);
    let found: Vec<usize> = (0..).zip(bytes.windows(4)).filter(|(_, at)| is_shift(at)).map(|(at, _)| at).collect();
    let marked = code.buffer.get_srclocs_sorted().iter().filter(|range| range.loc == SourceLoc::new(STAND_IN));
    let marked: Vec<_> = marked.map(|range| range.start as usize..range.end as usize).collect();
    if !found.iter().all(|at| marked.iter().any(|range| range.contains(at))) {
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
        let one = self.load_word(Layout::ONE);
        let (bit, ones) = (self.ins().ishl(one, n), self.ins().ineg(one));
        let word = self.ins().band(word, ones);
        self.builder.set_srcloc(SourceLoc::new(STAND_IN));
        let deposited = self.ins().sshr(word, bit);
        self.builder.set_srcloc(SourceLoc::new(0));
        deposited
    }

    fn nth_bit_by_halving(&mut self, word: Value, mut n: Value) -> Value {
        let mut index = self.constant(0);
        for half in [32, 16, 8, 4, 2, 1].into_iter().filter(|&half| half < self.layout.sites as i64) {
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
