//! Arithmetic, arrays and random numbers. Each has the meaning that the VM gives it.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};
use ludc_ir::Binary;

use super::translator::{MEMORY, Translator, offset};
use crate::bytecode::Instr;
use crate::memory::{Layout, Slot, random};

extern "C" fn power(base: i64, exponent: i64) -> i64 {
    Binary::Pow.apply(base, exponent)
}

/// # Safety
///
/// Both addresses have room for the words.
unsafe extern "C" fn copy_words(to: *mut u64, from: *const u64, words: usize) -> i64 {
    // SAFETY: the caller's promise.
    unsafe { std::ptr::copy(from, to, words) };
    0
}

impl Translator<'_> {
    pub fn integer_instruction(&mut self, instr: Instr) {
        let (dst, value) = match instr {
            Instr::Copy { dst, a } => (dst, self.get(a)),
            Instr::CopyWords { dst, a, words } => return self.copy_words(dst, a, words as usize),
            Instr::Add { dst, a, b } => (dst, self.binary(Binary::Add, a, b)),
            Instr::Binary { op, dst, a, b } => (dst, self.binary(op, a, b)),
            Instr::Select { dst, test, a, b } => {
                let [test, a, b] = [test, a, b].map(|slot| self.get(slot));
                (dst, self.ins().select(test, a, b))
            }
            Instr::Random { dst, count } => (dst, self.random(count)),
            Instr::Load { width, dst, array, index } => {
                let index = self.get(index);
                let index = self.clamped(index, array.len as usize);
                let (address, access) = (self.indexed(index, width.into()), self.access(array));
                let (start, ins) = (offset(array.start), self.ins());
                let element = match width {
                    1 => ins.sload8(types::I64, access, address, start),
                    2 => ins.sload16(types::I64, access, address, start),
                    4 => ins.sload32(access, address, start),
                    _ => ins.load(types::I64, access, address, start),
                };
                (dst, element)
            }
            Instr::Store { width, array, index, a } => {
                let (address, value) = (self.writable(array, index, width.into()), self.get(a));
                let element = self.ins().ireduce(element_type(width), value);
                self.ins().store(MEMORY, element, address, offset(array.start));
                return;
            }
            Instr::Field { dst, a, first, length } => {
                let word = self.get(a);
                let from_first = self.ins().ushr_imm_s(word, i64::from(first));
                (dst, self.ins().band_imm_s(from_first, (u64::MAX >> (64 - length)) as i64))
            }
            Instr::Item { dst, list, index } => {
                let [length, index, none] = [self.get(list), self.get(index), self.constant(-1)];
                let is_inside = self.ins().icmp(IntCC::UnsignedLessThan, index, length);
                // Before the first item lies the length, which is safe to read.
                let index = self.ins().select(is_inside, index, none);
                let address = self.indexed(index, 4);
                let item = self.ins().sload32(MEMORY, address, offset(list.plus(1)));
                (dst, self.ins().select(is_inside, item, none))
            }
            _ => return self.set_instruction(instr),
        };
        self.put(dst, value);
    }

    fn copy_words(&mut self, dst: Slot, source: Slot, words: usize) {
        const MOST_UNROLLED: usize = 32;
        if words > MOST_UNROLLED {
            let [to, from] =
                [dst, source].map(|slot| self.builder.ins().iadd_imm_s(self.base, i64::from(offset(slot))));
            let words = self.constant(words as i64);
            self.call_rust(copy_words as *const (), &[to, from, words]);
            return;
        }
        for at in (0..words).step_by(2) {
            let ty = if at + 1 < words { types::I64X2 } else { types::I64 };
            let value = self.builder.ins().load(ty, MEMORY, self.base, offset(source.plus(at)));
            self.builder.ins().store(MEMORY, value, self.base, offset(dst.plus(at)));
        }
    }

    fn binary(&mut self, op: Binary, a: Slot, b: Slot) -> Value {
        let is_safe_divisor = self.known(b).is_some_and(|divisor| divisor as i32 > 0);
        let (a, b) = (self.get(a), self.get(b));
        let condition = match op {
            Binary::Add if self.proven => return self.ins().iadd(a, b),
            Binary::Sub if self.proven => return self.ins().isub(a, b),
            Binary::Mul if self.proven => return self.ins().imul(a, b),
            Binary::Shl if self.proven => return self.ins().ishl(a, b),
            Binary::Shr if self.proven => return self.ins().ushr(a, b),
            Binary::Min => return self.ins().smin(a, b),
            Binary::Max => return self.ins().smax(a, b),
            Binary::BitAnd => return self.ins().band(a, b),
            Binary::BitOr => return self.ins().bor(a, b),
            Binary::Ones => {
                let shared = self.ins().band(a, b);
                return self.ins().popcnt(shared);
            }
            Binary::NthOne => return self.nth_one(a, b),
            Binary::Pow => return self.call_rust(power as *const (), &[a, b]),
            Binary::Mix => {
                let both = self.ins().bxor(a, b);
                let (salt, factor) = (self.constant(Binary::MIX_SALT as i64), self.constant(Binary::MIX_FACTOR as i64));
                let salted = self.ins().bxor(both, salt);
                return self.folded_product(salted, factor);
            }
            Binary::Eq => IntCC::Equal,
            Binary::Ne => IntCC::NotEqual,
            Binary::Lt => IntCC::SignedLessThan,
            Binary::Le => IntCC::SignedLessThanOrEqual,
            _ => {
                let [a, b] = [a, b].map(|value| self.ins().ireduce(types::I32, value));
                let value = self.narrow(op, a, b, is_safe_divisor);
                return self.ins().sextend(types::I64, value);
            }
        };
        let flag = self.ins().icmp(condition, a, b);
        self.ins().uextend(types::I64, flag)
    }

    fn nth_one(&mut self, word: Value, n: Value) -> Value {
        let (bit, count, zero) = (self.nth_bit(word, n), self.ins().popcnt(word), self.constant(0));
        let exists = self.ins().icmp(IntCC::UnsignedLessThan, n, count);
        let bit = self.ins().select(exists, bit, zero);
        self.ins().ctz(bit)
    }

    /// The operations that wrap at 32 bits.
    fn narrow(&mut self, op: Binary, a: Value, b: Value, is_safe_divisor: bool) -> Value {
        match op {
            Binary::Add => self.ins().iadd(a, b),
            Binary::Sub => self.ins().isub(a, b),
            Binary::Mul => self.ins().imul(a, b),
            Binary::Shl => self.ins().ishl(a, b),
            Binary::Shr => self.ins().sshr(a, b),
            Binary::Div if is_safe_divisor => self.ins().sdiv(a, b),
            Binary::Rem if is_safe_divisor => self.ins().srem(a, b),
            _ => {
                let by_zero = self.ins().icmp_imm_s(IntCC::Equal, b, 0);
                let by_minus_one = self.ins().icmp_imm_s(IntCC::Equal, b, -1);
                let is_least = self.ins().icmp_imm_s(IntCC::Equal, a, i64::from(i32::MIN));
                let overflows = self.ins().band(by_minus_one, is_least);
                let fails = self.ins().bor(by_zero, overflows);
                let [zero, one] = [0, 1].map(|value| self.ins().iconst(types::I32, value));
                let (a, b) = (self.ins().select(fails, zero, a), self.ins().select(fails, one, b));
                self.narrow(op, a, b, true)
            }
        }
    }

    /// The two halves of a 128-bit product, xored.
    fn folded_product(&mut self, a: Value, b: Value) -> Value {
        let [a, b] = [a, b].map(|value| self.ins().uextend(types::I128, value));
        let product = self.ins().imul(a, b);
        let (low, high) = self.ins().isplit(product);
        self.ins().bxor(high, low)
    }

    fn random(&mut self, count: Slot) -> Value {
        let mut count = self.get(count);
        if !self.proven {
            let zero = self.constant(0);
            count = self.ins().smax(count, zero);
        }
        self.random_below(count)
    }

    pub fn random_below(&mut self, count: Value) -> Value {
        let [bits, state] = [Layout::RANDOM_BITS, Layout::RANDOM].map(|slot| self.load_word(slot));
        let [step, scramble] = [random::STEP, random::SCRAMBLE].map(|value| self.constant(value as i64));
        let state = self.ins().iadd(state, step);
        self.store_word(Layout::RANDOM, state);
        let scrambled = self.ins().bxor(state, scramble);
        let ahead = self.folded_product(state, scrambled);
        self.store_word(Layout::RANDOM_BITS, ahead);
        self.ins().umulhi(bits, count)
    }
}

fn element_type(width: u8) -> types::Type {
    match width {
        1 => types::I8,
        2 => types::I16,
        _ => types::I32,
    }
}
