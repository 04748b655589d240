//! Works on whole arrays, sixteen bytes at a time.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{ConstantData, Endianness, InstBuilder, MemFlagsData, Type, Value, types};
use ludc_ir::Bounds;

use super::translator::{MEMORY, Translator, Words, offset};
use crate::intrinsics::arrays::{Comparison, Elements};
use crate::memory::Slot;

const BYTES: usize = 16;
const LANES: MemFlagsData = MemFlagsData::new().with_endianness(Endianness::Little);

/// The part of an array that one vector holds.
#[derive(Clone, Copy)]
struct Chunk {
    ty: Type,
    /// The index of its first element, and how many of its lanes hold one.
    first: usize,
    len: usize,
    /// Its distance from the start of the array, in bytes.
    distance: i32,
    /// The next word may be another variable's.
    is_one_word: bool,
}

fn chunks(elements: Elements) -> impl Iterator<Item = Chunk> {
    let Elements { width, len, .. } = elements;
    (0..len).step_by(BYTES / width).map(move |first| {
        let len = (len - first).min(BYTES / width);
        Chunk { ty: vector_type(width), first, len, distance: (first * width) as i32, is_one_word: len * width <= 8 }
    })
}

fn vector_type(width: usize) -> Type {
    match width {
        1 => types::I8X16,
        2 => types::I16X8,
        _ => types::I32X4,
    }
}

/// The bytes of a vector that has this number in each lane.
fn lanes(width: usize, number: impl Fn(usize) -> i64) -> ConstantData {
    (0..BYTES / width).flat_map(|lane| number(lane).to_le_bytes().into_iter().take(width)).collect()
}

impl Translator<'_> {
    pub fn scan(&mut self, elements: Elements, comparison: Comparison, value: Slot) -> Words {
        let (room, value) = (Bounds::of_width(elements.width), self.get(value));
        let limit = self.splat(elements, value);
        let condition = if comparison == Comparison::Equal { IntCC::Equal } else { IntCC::SignedGreaterThan };
        let zero = self.constant(0);
        let mut found = Words::from_elem(zero, self.words);
        // The outcomes of several chunks are narrowed to a byte each, and leave their vector together.
        for group in chunks(elements).collect::<Vec<_>>().chunks(elements.width) {
            let compare = |&chunk: &Chunk| {
                let held = self.load_chunk(self.base, elements.start, chunk);
                self.ins().icmp(condition, held, limit)
            };
            let mut outcomes: Vec<Value> = group.iter().map(compare).collect();
            for _ in 0..elements.width.ilog2() {
                outcomes = outcomes.chunks(2).map(|pair| self.ins().snarrow(pair[0], pair[pair.len() - 1])).collect();
            }
            let bits = self.ins().vhigh_bits(types::I32, outcomes[0]);
            let bits = self.ins().uextend(types::I64, bits);
            let placed = self.ins().ishl_imm_s(bits, (group[0].first % 64) as i64);
            found[group[0].first / 64] = self.ins().bor(found[group[0].first / 64], placed);
        }
        // A value that no element can hold has lost its high bits in the vector.
        let is_too_low = self.ins().icmp_imm_s(IntCC::SignedLessThan, value, room.low);
        let is_too_high = self.ins().icmp_imm_s(IntCC::SignedGreaterThan, value, room.high);
        let if_too_low = self.constant(if comparison == Comparison::Above { -1 } else { 0 });
        let every = ludc_ir::SiteSet::first(elements.len);
        for (at, word) in found.iter_mut().enumerate() {
            *word = self.ins().select(is_too_high, zero, *word);
            *word = self.ins().select(is_too_low, if_too_low, *word);
            *word = self.ins().band_imm_s(*word, every.word(at) as i64);
        }
        found
    }

    /// The set has no site beyond the elements.
    pub fn fill(&mut self, elements: Elements, sites: Slot, value: Slot) {
        let (sites, value) = (self.get_set(sites), self.get(value));
        let (value, width) = (self.splat(elements, value), elements.width);
        for chunk in chunks(elements) {
            // Each lane gets the byte of the set that holds its bit, and looks at that bit.
            let word = self.ins().scalar_to_vector(types::I64X2, sites[chunk.first / 64]);
            let word = self.ins().bitcast(types::I8X16, LANES, word);
            let places = lanes(1, |byte| ((chunk.first + byte / width) % 64 / 8) as i64);
            let places = self.builder.func.dfg.immediates.push(places);
            let spread = self.ins().shuffle(word, word, places);
            let spread = self.ins().bitcast(chunk.ty, LANES, spread);
            let own_bits = self.vector(chunk.ty, lanes(width, |lane| 1 << ((chunk.first + lane) % 8)));
            let own = self.ins().band(spread, own_bits);
            let is_member = self.ins().icmp(IntCC::Equal, own, own_bits);
            let old = self.load_chunk(self.base, elements.start, chunk);
            let new = self.ins().bitselect(is_member, value, old);
            self.store_chunk(elements.start, chunk, new);
        }
    }

    pub fn add_row(&mut self, elements: Elements, table: Slot, row: Slot) {
        let row = self.get(row);
        let address = self.indexed(row, elements.width);
        for chunk in chunks(elements) {
            let mut addends = self.load_chunk(address, table, chunk);
            if !(chunk.len * elements.width).is_multiple_of(8) {
                let inside = self.vector(chunk.ty, lanes(elements.width, |lane| -i64::from(lane < chunk.len)));
                addends = self.ins().band(addends, inside);
            }
            let old = self.load_chunk(self.base, elements.start, chunk);
            let new = self.ins().iadd(old, addends);
            self.store_chunk(elements.start, chunk, new);
        }
    }

    fn splat(&mut self, elements: Elements, value: Value) -> Value {
        let ty = vector_type(elements.width);
        let lane = self.ins().ireduce(ty.lane_type(), value);
        self.ins().splat(ty, lane)
    }

    fn vector(&mut self, ty: Type, bytes: ConstantData) -> Value {
        let constant = self.builder.func.dfg.constants.insert(bytes);
        self.ins().vconst(ty, constant)
    }

    fn load_chunk(&mut self, address: Value, start: Slot, chunk: Chunk) -> Value {
        let distance = offset(start) + chunk.distance;
        if !chunk.is_one_word {
            return self.ins().load(chunk.ty, MEMORY, address, distance);
        }
        let word = self.ins().load(types::I64, MEMORY, address, distance);
        let vector = self.ins().scalar_to_vector(types::I64X2, word);
        self.ins().bitcast(chunk.ty, LANES, vector)
    }

    fn store_chunk(&mut self, start: Slot, chunk: Chunk, mut vector: Value) {
        if chunk.is_one_word {
            let words = self.ins().bitcast(types::I64X2, LANES, vector);
            vector = self.ins().extractlane(words, 0);
        }
        self.builder.ins().store(MEMORY, vector, self.base, offset(start) + chunk.distance);
    }
}
