//! Set algebra, a word at a time.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value, types};

use super::translator::{MEMORY, Translator, WIDEST_IN_REGISTERS, Words, offset};
use crate::bytecode::Instr;
use crate::memory::{Array, Slot};

/// A site that was picked from a set.
pub(super) struct Found {
    pub site: Value,
    /// Its bit, in its word.
    bit: Value,
    /// How many sites the set has.
    count: Value,
}

impl Translator<'_> {
    pub fn set_instruction(&mut self, instr: Instr) {
        let set_bytes = self.layout.set_words * 8;
        let (dst, words) = match instr {
            Instr::CopySet { dst, a } => (dst, self.get_set(a)),
            Instr::SelectSet { dst, test, a, b } => {
                let test = self.get(test);
                (dst, self.word_by_word(a, b, |this, a, b| this.ins().select(test, a, b)))
            }
            Instr::Union { dst, a, b } => (dst, self.word_by_word(a, b, |this, a, b| this.ins().bor(a, b))),
            Instr::Intersect { dst, a, b } => (dst, self.shared(a, b)),
            Instr::Without { dst, a, b } => (dst, self.word_by_word(a, b, |this, a, b| this.ins().band_not(a, b))),
            Instr::Shift { dst, a, b, by } => {
                let words = self.shared(a, b);
                (dst, self.shifted(&words, by))
            }
            Instr::Insert { dst, a, site } => return self.edit(true, dst, a, site),
            Instr::Remove { dst, a, site } => return self.edit(false, dst, a, site),
            Instr::LoadSet { dst, array, index } => {
                let index = self.get(index);
                (dst, self.row(array, index))
            }
            Instr::StoreSet { array, index, a } => {
                let address = self.writable(array, index, set_bytes);
                for (at, word) in self.get_set(a).into_iter().enumerate() {
                    self.ins().store(MEMORY, word, address, offset(array.start.plus(at)));
                }
                return;
            }
            Instr::StoreSite { present, array, index, site } => {
                let address = self.writable(array, index, set_bytes);
                return self.edit_in_memory(present, address, array.start, site);
            }
            Instr::Contains { dst, a, site } => {
                let bit = self.contains(a, site);
                return self.put(dst, bit);
            }
            Instr::Meets { dst, a, b } => {
                let overlap = self.overlap(a, b);
                let flag = self.ins().icmp_imm_s(IntCC::NotEqual, overlap, 0);
                return self.put_flag(dst, flag);
            }
            Instr::Count { dst, a } => {
                let words = self.get_set(a);
                let count = self.count(&words);
                return self.put(dst, count);
            }
            Instr::Nth { dst, a, n } if self.known(n) == Some(0) => return self.lowest(dst, a),
            Instr::Nth { dst, a, n } => return self.nth(dst, a, n),
            _ => unreachable!("{instr:?} does not work on sets"),
        };
        self.put_set(dst, &words);
    }

    fn word_by_word(&mut self, a: Slot, b: Slot, combine: impl Fn(&mut Self, Value, Value) -> Value) -> Words {
        let (a, b) = (self.get_set(a), self.get_set(b));
        a.into_iter().zip(b).map(|(a, b)| combine(self, a, b)).collect()
    }

    fn shared(&mut self, a: Slot, b: Slot) -> Words {
        if a == b { self.get_set(a) } else { self.word_by_word(a, b, |this, a, b| this.ins().band(a, b)) }
    }

    /// A word that is zero unless the sets share a site.
    pub fn overlap(&mut self, a: Slot, b: Slot) -> Value {
        self.shared(a, b).into_iter().reduce(|a, b| self.ins().bor(a, b)).expect("a set has a word")
    }

    pub fn count(&mut self, words: &[Value]) -> Value {
        let counts: Words = words.iter().map(|&word| self.ins().popcnt(word)).collect();
        counts.into_iter().reduce(|a, b| self.ins().iadd(a, b)).expect("a set has a word")
    }

    pub fn shifted(&mut self, words: &[Value], by: i32) -> Words {
        let (whole, part) = ((by >> 6) as isize, i64::from(by & 63));
        let word = |at: isize| words.get((at - whole) as usize).copied();
        let moved = |at: isize| {
            let high = word(at).map(|word| self.ins().ishl_imm_s(word, part));
            let low = word(at - 1).filter(|_| part > 0).map(|word| self.ins().ushr_imm_s(word, 64 - part));
            match (high, low) {
                (Some(high), Some(low)) => self.ins().bor(high, low),
                _ => high.or(low).unwrap_or_else(|| self.constant(0)),
            }
        };
        (0..words.len() as isize).map(moved).collect()
    }

    fn row(&mut self, array: Array, index: Value) -> Words {
        let index = self.clamped(index, array.len as usize);
        let (address, access) = (self.indexed(index, self.layout.set_words * 8), self.access(array));
        (0..self.words).map(|at| self.ins().load(types::I64, access, address, offset(array.start.plus(at)))).collect()
    }

    /// One if the number is a site, else zero.
    fn one_if_site(&mut self, site: Value) -> Value {
        if self.proven {
            return self.constant(1);
        }
        let is_site = self.is_below(site, self.layout.sites);
        self.ins().uextend(types::I64, is_site)
    }

    /// The address that is as far into memory as the word of the site is into its set.
    fn word_of(&mut self, address: Value, site: Value) -> Value {
        if self.words == 1 {
            return address;
        }
        let index = self.ins().ushr_imm_s(site, 6);
        let index = self.clamped(index, self.words - 1);
        let distance = self.ins().ishl_imm_s(index, 3);
        self.ins().iadd(address, distance)
    }

    fn single(&mut self, site: Value) -> Words {
        if let Some(single) = self.singles.get(&site) {
            return single.clone();
        }
        match self.unit.singles {
            Some(table) => self.row(table, site),
            None => {
                let one = self.one_if_site(site);
                std::iter::once(self.ins().ishl(one, site)).collect()
            }
        }
    }

    fn changed(&mut self, present: bool, word: Value, bit: Value) -> Value {
        if present { self.ins().bor(word, bit) } else { self.ins().band_not(word, bit) }
    }

    fn edit(&mut self, present: bool, dst: Slot, a: Slot, site: Slot) {
        // Until the address of one word is known, every later read of the whole set would have to wait.
        let is_one_word = self.words > WIDEST_IN_REGISTERS || (self.words > 2 && !self.read_whole.contains(&dst));
        if dst == a && is_one_word && self.is_in_memory(dst) {
            return self.edit_in_memory(present, self.base, dst, site);
        }
        let site = self.get(site);
        let (old, single) = (self.get_set(a), self.single(site));
        let new: Words = old.into_iter().zip(single).map(|(word, bit)| self.changed(present, word, bit)).collect();
        self.put_set(dst, &new);
    }

    fn edit_in_memory(&mut self, present: bool, address: Value, set: Slot, site: Slot) {
        let site = self.get(site);
        let (address, one) = (self.word_of(address, site), self.one_if_site(site));
        let (old, bit) = (self.ins().load(types::I64, MEMORY, address, offset(set)), self.ins().ishl(one, site));
        let new = self.changed(present, old, bit);
        self.ins().store(MEMORY, new, address, offset(set));
    }

    /// One or zero.
    pub fn contains(&mut self, set: Slot, site: Slot) -> Value {
        let known = self.known(site).and_then(|site| usize::try_from(site).ok()).filter(|&at| at < self.layout.sites);
        let site = self.get(site);
        let word = if let Some(site) = known {
            self.get(set.plus(site / 64))
        } else if self.words > 1 && self.is_in_memory(set) {
            let address = self.word_of(self.base, site);
            self.ins().load(types::I64, MEMORY, address, offset(set))
        } else {
            let words = self.get_set(set);
            (1..words.len()).fold(words[0], |lower, at| {
                let is_lower = self.is_below(site, 64 * at);
                self.ins().select(is_lower, lower, words[at])
            })
        };
        let (rest, one) = (self.ins().ushr(word, site), self.one_if_site(site));
        self.ins().band(rest, one)
    }

    fn lowest(&mut self, dst: Slot, set: Slot) {
        let mut site = self.constant(-1);
        for (at, word) in self.get_set(set).into_iter().enumerate().rev() {
            let within = self.ins().ctz(word);
            let found = self.ins().iadd_imm_s(within, 64 * at as i64);
            site = if self.proven && at + 1 == self.words { found } else { self.ins().select(word, found, site) };
        }
        self.put(dst, site);
    }

    /// If the set has no such site, only the count means anything.
    pub fn nth_site(&mut self, words: &[Value], n: Value) -> Found {
        let (mut word, mut rank, mut first) = (words[0], n, self.constant(0));
        let mut total = self.ins().popcnt(word);
        for (at, &later) in (0..).zip(words).skip(1) {
            let is_later = self.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, n, total);
            let (rest, start, count) = (self.ins().isub(n, total), self.constant(64 * at), self.ins().popcnt(later));
            word = self.ins().select(is_later, later, word);
            rank = self.ins().select(is_later, rest, rank);
            first = self.ins().select(is_later, start, first);
            total = self.ins().iadd(total, count);
        }
        let bit = self.nth_bit(word, rank);
        let within = self.ins().ctz(bit);
        Found { site: if words.len() == 1 { within } else { self.ins().iadd(first, within) }, bit, count: total }
    }

    fn nth(&mut self, dst: Slot, set: Slot, n: Slot) {
        let (words, n) = (self.get_set(set), self.get(n));
        let Found { mut site, bit, count } = self.nth_site(&words, n);
        if !self.proven {
            let (exists, none) = (self.ins().icmp(IntCC::UnsignedLessThan, n, count), self.constant(-1));
            site = self.ins().select(exists, site, none);
        } else if self.words == 1 {
            self.singles.insert(site, std::iter::once(bit).collect());
        }
        self.put(dst, site);
    }

    /// If `rest` has a site, moves its lowest to `dst` and jumps.
    pub fn next_site(&mut self, dst: Slot, rest: Slot, to: Block) {
        for at in 0..self.words {
            let (word, next) = (self.get(rest.plus(at)), self.builder.create_block());
            self.jump_if(word, false, next);
            let (within, fewer) = (self.ins().ctz(word), self.ins().iadd_imm_s(word, -1));
            let (site, left) = (self.ins().iadd_imm_s(within, 64 * at as i64), self.ins().band(word, fewer));
            self.put(rest.plus(at), left);
            self.put(dst, site);
            self.ins().jump(to, []);
            self.go_on_in(next);
        }
    }
}
