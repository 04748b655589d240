//! Writes out the intrinsics that are simple on this board, where a call would cost more than the work.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Endianness, InstBuilder, MemFlagsData, Value, types};
use ludc_ir::Shift;

use super::translator::{MEMORY, Translator, Words, offset};
use crate::intrinsics::{MaskTable, Recipe};
use crate::memory::Slot;

const TABLE: MemFlagsData = MEMORY.with_readonly().with_can_move();

impl Translator<'_> {
    /// Leaves a flag or a set in `dst`.
    pub fn follow(&mut self, recipe: &Recipe, operands: &[Slot], dst: Slot) {
        match recipe {
            Recipe::Steps(shifts) => {
                let reached = self.steps(shifts, operands[0]);
                self.put_set(dst, &reached);
            }
            Recipe::StepsByBytes(unions) => {
                let reached = self.steps_by_bytes(unions, operands[0]);
                self.put(dst, reached);
            }
            &Recipe::Scan(elements, comparison) => {
                let found = self.scan(elements, comparison, operands[0]);
                self.put_set(dst, &found);
            }
            &Recipe::Push { list, capacity } => {
                let has_fitted = self.push(list, capacity, operands[0]);
                self.put_flag(dst, has_fitted);
            }
            &Recipe::Fill(elements) => self.fill(elements, operands[0], operands[1]),
            &Recipe::AddRow(elements, table) => self.add_row(elements, table, operands[0]),
            Recipe::Slide { rising, falling } => {
                let (site, open) = (self.get(operands[0]), self.get_set(operands[1]));
                let reached = self.slide(rising, falling, site, &open);
                self.put_set(dst, &reached);
            }
            Recipe::Windows(windows) => {
                let (site, sites) = (self.get(operands[0]), self.get(operands[1]));
                let is_covered = self.covers(windows, site, sites);
                self.put_flag(dst, is_covered);
            }
        }
    }

    fn steps(&mut self, shifts: &[Shift], sites: Slot) -> Words {
        let (sites, zero) = (self.get_set(sites), self.constant(0));
        let mut reached = Words::from_elem(zero, self.words);
        for shift in shifts {
            let masks = shift.from.words().iter().copied().chain(std::iter::repeat(0));
            let movers: Words =
                sites.iter().zip(masks).map(|(&word, mask)| self.ins().band_imm_s(word, mask as i64)).collect();
            for (all, moved) in reached.iter_mut().zip(self.shifted(&movers, shift.by)) {
                *all = self.ins().bor(*all, moved);
            }
        }
        reached
    }

    /// Tells whether there was room. If not, play stops, so the list may lose its last item.
    fn push(&mut self, list: Slot, capacity: usize, item: Slot) -> Value {
        let (length, item, last) = (self.load_word(list), self.get(item), self.constant(capacity as i64 - 1));
        let at = self.ins().umin(length, last);
        let (address, longer) = (self.indexed(at, 4), self.ins().iadd_imm_s(at, 1));
        self.ins().istore32(MEMORY, item, address, offset(list.plus(1)));
        self.store_word(list, longer);
        self.is_below(length, capacity)
    }

    fn steps_by_bytes(&mut self, unions: &MaskTable, sites: Slot) -> Value {
        let (sites, start) = (self.get(sites), self.address(unions.masks.as_ptr().cast()));
        (0..unions.sites).fold(self.constant(0), |reached, at| {
            let rest = self.ins().ushr_imm_s(sites, 8 * at as i64);
            let byte = self.ins().band_imm_s(rest, 0xff);
            let distance = self.ins().ishl_imm_s(byte, 3);
            let address = self.ins().iadd(start, distance);
            let union = self.ins().load(types::I64, TABLE, address, (8 * unions.per_site * at) as i32);
            self.ins().bor(reached, union)
        })
    }

    /// The address of the site's masks.
    fn masks(&mut self, table: &MaskTable, site: Value) -> Value {
        let (start, end) = (self.address(table.masks.as_ptr().cast()), self.constant(table.sites as i64));
        let row = self.ins().umin(site, end);
        let distance = self.ins().imul_imm_s(row, 8 * table.per_site as i64);
        self.ins().iadd(start, distance)
    }

    fn slide(&mut self, rising: &MaskTable, falling: &MaskTable, site: Value, open: &[Value]) -> Words {
        let zero = self.constant(0);
        let mut reached = Words::from_elem(zero, self.words);
        for (table, rises) in [(rising, true), (falling, false)] {
            let masks = self.masks(table, site);
            for first in (0..table.per_site).step_by(self.layout.set_words) {
                // The obstacles in the words that the ray has already crossed.
                let mut earlier = zero;
                for at in (0..open.len()).map(|at| if rises { at } else { open.len() - 1 - at }) {
                    let ray = self.ins().load(types::I64, TABLE, masks, 8 * (first + at) as i32);
                    let obstacles = self.ins().band_not(ray, open[at]);
                    let in_reach = if rises { self.up_to_lowest(obstacles) } else { self.down_to_highest(obstacles) };
                    let part = self.ins().band(ray, in_reach);
                    let part = self.ins().select(earlier, zero, part);
                    (reached[at], earlier) = (self.ins().bor(reached[at], part), self.ins().bor(earlier, obstacles));
                }
            }
        }
        reached
    }

    fn up_to_lowest(&mut self, word: Value) -> Value {
        let below = self.ins().iadd_imm_s(word, -1);
        self.ins().bxor(word, below)
    }

    fn down_to_highest(&mut self, word: Value) -> Value {
        let (word, top) = (self.ins().bor_imm_s(word, 1), self.constant(i64::MIN));
        let above = self.ins().clz(word);
        let highest = self.ins().ushr(top, above);
        self.ins().ineg(highest)
    }

    /// Tests two masks at a time.
    fn covers(&mut self, windows: &MaskTable, site: Value, sites: Value) -> Value {
        let (masks, one, zero) = (self.masks(windows, site), self.constant(1), self.constant(0));
        let own = self.ins().ishl(one, site);
        let others = self.ins().band_not(sites, own);
        let [others, zero] = [others, zero].map(|word| self.ins().splat(types::I64X2, word));
        let mut found = zero;
        for at in (0..windows.per_site as i32).step_by(2) {
            let pair = self.ins().load(types::I64X2, TABLE.with_endianness(Endianness::Little), masks, 8 * at);
            let missing = self.ins().band_not(pair, others);
            let is_whole = self.ins().icmp(IntCC::Equal, missing, zero);
            found = self.ins().bor(found, is_whole);
        }
        self.ins().vany_true(found)
    }
}
