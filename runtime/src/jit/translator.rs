//! Where each slot lives while a function runs, and how it is read and written.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{AbiParam, Block, FuncRef, Function, InstBuilder, MemFlagsData, Signature};
use cranelift_codegen::ir::{Opcode, SourceLoc, Value, types};
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder, FunctionBuilderContext, Variable};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::bytecode::{Instr, Unit};
use crate::memory::{Array, Layout, Slot, Storage};

/// The words of a set, the lowest first.
pub(super) type Words = SmallVec<[Value; 6]>;

/// Wider sets would only be spilled.
pub(super) const WIDEST_IN_REGISTERS: usize = 6;

pub(super) const MEMORY: MemFlagsData = MemFlagsData::new().with_notrap();

pub(super) struct Translator<'a> {
    pub builder: FunctionBuilder<'a>,
    pub unit: &'a Unit,
    pub layout: &'a Layout,
    /// The address of the machine's memory.
    pub base: Value,
    /// The words of a set that can hold a site. The others are always zero.
    pub words: usize,
    /// Whether PDEP may be used.
    pub deposits: bool,
    /// Whether every slot stays in memory. The quick register allocator would store each at the end of every block anyway,
    /// and its time grows with the blocks times the values that are live across them.
    is_hurried: bool,
    /// Whether the instruction being translated is [proven](Unit::proven).
    pub proven: bool,
    /// Whether it seldom runs.
    pub is_cold: bool,
    pub callees: Vec<FuncRef>,
    /// Returns its parameter.
    pub exit: Block,
    /// For a site that was found in a set, the set of it alone.
    pub singles: FxHashMap<Value, Words>,
    /// The sets that take part in algebra, not only in questions about one site.
    pub read_whole: FxHashSet<Slot>,
    /// The batches and the moves in the buffer. It is empty when an entry is called, and only an entry adds to it.
    pub counts: [Variable; 2],
    registers: FxHashMap<Slot, Variable>,
    /// The values that Cranelift may work out wherever it likes.
    floating: FxHashSet<Value>,
}

impl<'a> Translator<'a> {
    pub fn new(
        function: &'a mut Function,
        workspace: &'a mut FunctionBuilderContext,
        unit: &'a Unit,
        layout: &'a Layout,
        callees: Vec<FuncRef>,
        deposits: bool,
        is_hurried: bool,
    ) -> Self {
        let mut builder = FunctionBuilder::new(function, workspace);
        let (entry, exit) = (builder.create_block(), builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.append_block_param(exit, types::I32);
        builder.set_cold_block(exit);
        builder.switch_to_block(entry);
        builder.seal_block(entry);
        builder.set_srcloc(SourceLoc::new(0));
        let (base, words) = (builder.block_params(entry)[0], layout.sites.div_ceil(64).max(1));
        let operands = |instr: &Instr| match *instr {
            Instr::Union { a, b, .. } | Instr::Intersect { a, b, .. } | Instr::Without { a, b, .. } => Some([a, b]),
            Instr::Meets { a, b, .. } | Instr::JumpMeets { a, b, .. } | Instr::Shift { a, b, .. } => Some([a, b]),
            _ => None,
        };
        let read_whole = unit.code.iter().filter_map(operands).flatten().collect();
        let counts = [(); 2].map(|()| builder.declare_var(types::I64));
        let zero = builder.ins().iconst(types::I64, 0);
        counts.iter().for_each(|&count| builder.def_var(count, zero));
        let (singles, registers, floating) = Default::default();
        Self {
            builder,
            unit,
            layout,
            base,
            words,
            deposits,
            is_hurried,
            proven: false,
            is_cold: false,
            callees,
            exit,
            singles,
            read_whole,
            counts,
            registers,
            floating,
        }
    }

    pub fn ins(&mut self) -> FuncInstBuilder<'_, 'a> {
        self.builder.ins()
    }

    pub fn constant(&mut self, value: i64) -> Value {
        self.ins().iconst(types::I64, value)
    }

    fn storage(&self, slot: Slot) -> Storage {
        slot.index().checked_sub(self.unit.base).map_or(Storage::Block, |at| self.unit.storage[at])
    }

    /// The value of a slot that is a constant.
    pub fn known(&self, slot: Slot) -> Option<i64> {
        (self.storage(slot) == Storage::Constant).then(|| self.unit.image[slot.index() - self.unit.base] as i64)
    }

    pub fn is_in_memory(&self, slot: Slot) -> bool {
        match self.storage(slot) {
            Storage::Constant | Storage::Block => true,
            Storage::Scalar => self.is_hurried,
            Storage::Set => self.is_hurried || self.words > WIDEST_IN_REGISTERS,
        }
    }

    fn register(&mut self, slot: Slot) -> Variable {
        *self.registers.entry(slot).or_insert_with(|| self.builder.declare_var(types::I64))
    }

    pub fn load_word(&mut self, slot: Slot) -> Value {
        self.builder.ins().load(types::I64, MEMORY, self.base, offset(slot))
    }

    pub fn store_word(&mut self, slot: Slot, value: Value) {
        self.builder.ins().store(MEMORY, value, self.base, offset(slot));
    }

    pub fn get(&mut self, slot: Slot) -> Value {
        match self.known(slot) {
            Some(value) => self.constant(value),
            None if self.is_in_memory(slot) => self.load_word(slot),
            None => {
                let register = self.register(slot);
                self.builder.use_var(register)
            }
        }
    }

    pub fn put(&mut self, slot: Slot, value: Value) {
        if !self.is_in_memory(slot) {
            let register = self.register(slot);
            self.builder.def_var(register, value);
            let dfg = &self.builder.func.dfg;
            let opcode = dfg.value_def(value).inst().map(|instruction| dfg.insts[instruction].opcode());
            self.floating.extend(opcode.filter(|&opcode| opcode != Opcode::Iconst && !opcode.is_call()).map(|_| value));
        } else if slot != Layout::SINK {
            self.store_word(slot, value);
        }
    }

    pub fn put_flag(&mut self, slot: Slot, flag: Value) {
        let flag = self.ins().uextend(types::I64, flag);
        self.put(slot, flag);
    }

    pub fn get_set(&mut self, slot: Slot) -> Words {
        (0..self.words).map(|at| self.get(slot.plus(at))).collect()
    }

    pub fn put_set(&mut self, slot: Slot, words: &[Value]) {
        words.iter().enumerate().for_each(|(at, &word)| self.put(slot.plus(at), word));
    }

    /// The words of an integer or a set that are not in memory.
    fn words_in_registers(&self, slot: Slot) -> Vec<Slot> {
        let words = if self.storage(slot) == Storage::Set { self.words } else { 1 };
        (0..words).map(|at| slot.plus(at)).filter(|&word| !self.is_in_memory(word)).collect()
    }

    /// Makes sure that memory holds an integer or a set, for a routine to read.
    pub fn spill(&mut self, slot: Slot) {
        for word in self.words_in_registers(slot) {
            let value = self.get(word);
            self.store_word(word, value);
        }
    }

    /// Fetches an integer or a set that other code has left in memory.
    pub fn reload(&mut self, slot: Slot) {
        for word in self.words_in_registers(slot) {
            let value = self.load_word(word);
            self.put(word, value);
        }
    }

    /// A store is the cheapest use of a value that Cranelift will not move.
    pub fn pin(&mut self, slot: Slot) {
        for word in self.words_in_registers(slot) {
            let value = self.get(word);
            let value = self.builder.func.dfg.resolve_aliases(value);
            if self.floating.remove(&value) {
                self.store_word(word, value);
            }
        }
    }

    /// How to read an array. A constant table may be read later than it was asked for: nothing is moved to earlier.
    pub fn access(&self, array: Array) -> MemFlagsData {
        if self.storage(array.start) == Storage::Constant { MEMORY.with_readonly().with_can_move() } else { MEMORY }
    }

    /// The address of memory, moved on by `index` elements.
    pub fn indexed(&mut self, index: Value, bytes: usize) -> Value {
        let distance = self.ins().imul_imm_s(index, bytes as i64);
        self.builder.ins().iadd(self.base, distance)
    }

    /// The index if it is below `len`, else `len`.
    pub fn clamped(&mut self, index: Value, len: usize) -> Value {
        if self.proven {
            return index;
        }
        let len = self.constant(len as i64);
        self.ins().umin(index, len)
    }

    /// The address to which the offset of the array must be added to write an element. Outside the array it leads to
    /// the sink.
    pub fn writable(&mut self, array: Array, index: Slot, bytes: usize) -> Value {
        let index = self.get(index);
        let mut distance = self.ins().imul_imm_s(index, bytes as i64);
        if !self.proven {
            let is_inside = self.is_below(index, array.len as usize);
            let sink = self.constant((offset(Layout::SINK) - offset(array.start)).into());
            distance = self.ins().select(is_inside, distance, sink);
        }
        self.builder.ins().iadd(self.base, distance)
    }

    /// Whether the value is in `0..end`.
    pub fn is_below(&mut self, value: Value, end: usize) -> Value {
        self.ins().icmp_imm_s(IntCC::UnsignedLessThan, value, end as i64)
    }

    /// Calls an `extern "C"` function whose parameters and result all have 64 bits.
    pub fn call_rust(&mut self, function: *const (), args: &[Value]) -> Value {
        let mut signature = Signature::new(self.builder.func.signature.call_conv);
        signature.params.resize(args.len(), AbiParam::new(types::I64));
        signature.returns.push(AbiParam::new(types::I64));
        let (signature, address) = (self.builder.import_signature(signature), self.address(function));
        let call = self.ins().call_indirect(signature, address, args);
        self.builder.inst_results(call)[0]
    }

    pub fn address(&mut self, pointer: *const ()) -> Value {
        self.constant(pointer.expose_provenance() as i64)
    }
}

/// The distance of a slot from the start of memory, in bytes.
pub(super) fn offset(slot: Slot) -> i32 {
    i32::try_from(slot.index() * 8).expect("memory is under two gigabytes")
}
