//! Writes the buffer of moves inline, in the VM's format.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};

use super::translator::{MEMORY, Translator};
use crate::error::MAX_BATCHES;
use crate::memory::moves::{self, ARGUMENTS, HEADER, INDEX_BYTES, MOVES_BEFORE};
use crate::memory::{Layout, Slot};

/// The bytes of the index that one store fills.
const STRIDE: usize = 16;
/// The index serves a position with at most so many moves, in so many batches.
const MOST_INDEXED: i64 = (INDEX_BYTES - 2 * STRIDE) as i64;
const MOST_INDEXED_BATCHES: i64 = 256;

impl Translator<'_> {
    pub fn emit(&mut self, sites: Slot, batch: u32) {
        let batch = &self.unit.batches[batch as usize];
        let (buffer, [index, before]) =
            (self.load_word(Layout::BUFFER), self.counts.map(|count| self.builder.use_var(count)));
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
        self.set_counts([batches, moves]);
        if self.keeps_index() {
            self.index_moves(buffer, [before, moves], index, batch.most_sites);
        }
        if !self.proven {
            let is_full = self.ins().icmp_imm_s(IntCC::UnsignedGreaterThan, batches, MAX_BATCHES as i64);
            self.fault_if(is_full, batch.overflow);
        }
    }

    /// The VM does not write the index.
    fn keeps_index(&self) -> bool {
        self.unit.draws && !self.unit.has_moves_in_regions
    }

    pub fn reload_counts(&mut self) {
        let counts = [Layout::BATCHES, Layout::MOVES].map(|slot| self.load_word(slot));
        self.counts.into_iter().zip(counts).for_each(|(register, count)| self.builder.def_var(register, count));
    }

    fn draw_by_routine(&mut self, dst: Slot) {
        let args = [self.base, self.load_word(Layout::SCRATCH)];
        let effect = self.call_rust(moves::drawer(self.layout.set_words) as *const (), &args);
        self.put(dst, effect);
    }

    /// Notes in the index that the moves `first..end` are in this batch. The next batch overwrites what runs over.
    fn index_moves(&mut self, buffer: Value, [first, end]: [Value; 2], batch: Value, most_sites: usize) {
        let batch = self.ins().ireduce(types::I8, batch);
        let fill = if most_sites > 1 { self.ins().splat(types::I8X16, batch) } else { batch };
        let strides = most_sites.div_ceil(STRIDE).clamp(1, 2);
        let write_from = |this: &mut Self, first: Value| {
            let last = this.constant(MOST_INDEXED);
            let at = this.ins().umin(first, last);
            let address = this.ins().iadd(buffer, at);
            for stride in 0..strides {
                this.ins().store(MEMORY, fill, address, (stride * STRIDE) as i32 - INDEX_BYTES as i32);
            }
        };
        write_from(self, first);
        if most_sites <= strides * STRIDE {
            return;
        }
        let (more, done) = (self.builder.create_block(), self.builder.create_block());
        let from = self.builder.append_block_param(more, types::I64);
        let go_on_after = |this: &mut Self, first: Value| {
            let next = this.ins().iadd_imm_s(first, (strides * STRIDE) as i64);
            let is_left = this.ins().icmp(IntCC::UnsignedLessThan, next, end);
            this.ins().brif(is_left, more, &[next.into()], done, []);
        };
        go_on_after(self, first);
        self.builder.set_cold_block(more);
        self.builder.switch_to_block(more);
        write_from(self, from);
        go_on_after(self, from);
        self.builder.seal_block(more);
        self.go_on_in(done);
    }

    pub fn clear_moves(&mut self) {
        let zero = self.constant(0);
        self.set_counts([zero; 2]);
        self.store_word(Layout::DRAWN_BATCH, zero);
    }

    /// Each batch waits for the counts of the one before, so they are kept in registers as well as in memory.
    fn set_counts(&mut self, counts: [Value; 2]) {
        for ((register, slot), count) in self.counts.into_iter().zip([Layout::BATCHES, Layout::MOVES]).zip(counts) {
            self.builder.def_var(register, count);
            self.store_word(slot, count);
        }
    }

    /// The first draw from a position goes by the index. Any other is left to the VM's routine, which picks alike.
    pub fn draw(&mut self, dst: Slot) {
        if !self.keeps_index() {
            return self.draw_by_routine(dst);
        }
        let [by_routine, done] = [(); 2].map(|()| self.builder.create_block());
        let [moves, batches, drawn] =
            [Layout::MOVES, Layout::BATCHES, Layout::DRAWN_BATCH].map(|slot| self.load_word(slot));
        let last = self.ins().iadd_imm_s(moves, -1);
        self.jump_if(drawn, true, by_routine);
        for (value, most) in [(last, MOST_INDEXED - 1), (batches, MOST_INDEXED_BATCHES)] {
            let is_beyond = self.ins().icmp_imm_s(IntCC::UnsignedGreaterThan, value, most);
            self.jump_if(is_beyond, true, by_routine);
        }
        let effect = self.draw_by_index(moves);
        self.put(dst, effect);
        self.ins().jump(done, []);

        self.builder.set_cold_block(by_routine);
        self.go_on_in(by_routine);
        self.draw_by_routine(dst);
        self.ins().jump(done, []);
        self.go_on_in(done);
    }

    /// Gives the effect.
    fn draw_by_index(&mut self, moves: Value) -> Value {
        let (chosen, buffer) = (self.random_below(moves), self.load_word(Layout::BUFFER));
        let entry = self.ins().iadd(buffer, chosen);
        let index = self.ins().uload8(types::I64, MEMORY, entry, -(INDEX_BYTES as i32));
        let distance = self.builder.ins().imul_imm_s(index, 8 * self.layout.batch_words() as i64);
        let address = self.ins().iadd(buffer, distance);
        let word = |this: &mut Self, at: usize| this.ins().load(types::I64, MEMORY, address, 8 * at as i32);

        let (before, header) = (word(self, MOVES_BEFORE), word(self, HEADER));
        let sites: Vec<_> = (0..self.words).map(|at| word(self, ARGUMENTS + self.layout.arguments + at)).collect();
        let rank = self.ins().isub(chosen, before);
        let site = self.nth_site(&sites, rank).site;
        for at in 0..self.layout.arguments {
            let (base, zero) = (word(self, ARGUMENTS + at), self.constant(0));
            let moves_with_site = self.ins().band_imm_s(header, 1 << (32 + at));
            let offset = self.ins().select(moves_with_site, site, zero);
            let sum = self.ins().iadd(base, offset);
            let sum = self.ins().ireduce(types::I32, sum);
            let argument = self.ins().sextend(types::I64, sum);
            self.store_word(Layout::DRAWN.plus(at), argument);
        }
        let drawn = self.ins().iadd_imm_s(index, 1);
        self.store_word(Layout::DRAWN_BATCH, drawn);
        self.store_word(Layout::DRAWN_SITE, site);
        self.ins().band_imm_s(header, i64::from(u32::MAX))
    }
}
