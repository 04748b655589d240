//! Writes the buffer of moves inline, in the VM's format.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, types};

use super::translator::{MEMORY, Translator};
use crate::error::MAX_BATCHES;
use crate::memory::moves::{self, ARGUMENTS, HEADER, MOVES_BEFORE};
use crate::memory::{Layout, Slot};

impl Translator<'_> {
    pub fn emit(&mut self, sites: Slot, batch: u32) {
        let batch = &self.unit.batches[batch as usize];
        let [buffer, index, before] = [Layout::BUFFER, Layout::BATCHES, Layout::MOVES].map(|slot| self.load_word(slot));
        let distance = self.builder.ins().imul_imm_s(index, 8 * self.layout.batch_words() as i64);
        let (address, header) = (self.ins().iadd(buffer, distance), self.constant(batch.header as i64));

        let mut rest: Vec<_> = batch.arguments.iter().map(|&argument| self.get(argument)).collect();
        let sites = self.get_set(sites);
        rest.extend(&sites);
        rest.resize_with(self.layout.batch_words() - ARGUMENTS, || self.constant(0));
        for (at, word) in [(MOVES_BEFORE, before), (HEADER, header)].into_iter().chain((ARGUMENTS..).zip(rest)) {
            self.ins().store(MEMORY, word, address, 8 * at as i32);
        }

        let count = self.count(&sites);
        let is_used = self.ins().icmp_imm_s(IntCC::NotEqual, count, 0);
        let is_used = self.ins().uextend(types::I64, is_used);
        let (batches, moves) = (self.ins().iadd(index, is_used), self.ins().iadd(before, count));
        self.store_word(Layout::BATCHES, batches);
        self.store_word(Layout::MOVES, moves);
        if !self.proven {
            let is_full = self.ins().icmp_imm_s(IntCC::UnsignedGreaterThan, batches, MAX_BATCHES as i64);
            self.fault_if(is_full, batch.overflow);
        }
    }

    pub fn clear_moves(&mut self) {
        let zero = self.constant(0);
        [Layout::BATCHES, Layout::MOVES, Layout::DRAWN_BATCH].into_iter().for_each(|slot| self.store_word(slot, zero));
    }

    pub fn draw(&mut self, dst: Slot) {
        let args = [self.base, self.load_word(Layout::SCRATCH)];
        let effect = self.call_rust(moves::drawer(self.layout.set_words) as *const (), &args);
        self.put(dst, effect);
    }
}
