//! Orders the instructions of each block so that few values are live at once.
//!
//! Cranelift's optimiser leaves every load where it was, and puts all arithmetic off until its result is needed. A long
//! chain such as `a[i] & b[j] & c[k] & …` then loads everything first, and spills most of it. It also shares each
//! constant between all of its uses, which holds a register for a number that takes one instruction to make.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{Block, Function, Inst, InstBuilder, InstructionData, Opcode, Value};

pub(super) fn schedule(function: &mut Function) {
    function.dfg.resolve_all_aliases();
    let blocks: Vec<Block> = function.layout.blocks().collect();
    let mut uses = SecondaryMap::<Value, u32>::new();
    for instruction in blocks.iter().flat_map(|&block| function.layout.block_insts(block)) {
        function.dfg.inst_values(instruction).for_each(|value| uses[value] += 1);
    }
    for block in blocks {
        let instructions: Vec<Inst> = function.layout.block_insts(block).collect();
        instructions.iter().for_each(|&instruction| hoist(function, block, instruction, &uses));
        instructions.iter().for_each(|&instruction| repeat_constants(function, instruction));
    }
}

fn constant(function: &Function, value: Value) -> Option<i64> {
    match function.dfg.insts[function.dfg.value_def(value).inst()?] {
        InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.bits()),
        _ => None,
    }
}

/// Moves arithmetic up to just after its last operand, if it is the only use of one. That frees a register for each that
/// it takes.
fn hoist(function: &mut Function, block: Block, instruction: Inst, uses: &SecondaryMap<Value, u32>) {
    let opcode = function.dfg.insts[instruction].opcode();
    let has_effect =
        opcode.can_load() || opcode.can_store() || opcode.can_trap() || opcode.is_call() || opcode.is_terminator();
    // A comparison is made again wherever its flag is used.
    if has_effect
        || opcode.other_side_effects()
        || opcode == Opcode::Icmp && function.dfg.ctrl_typevar(instruction).is_int()
    {
        return;
    }
    let operands =
        || function.dfg.inst_args(instruction).iter().copied().filter(|&value| constant(function, value).is_none());
    let made_here =
        |value: Value| function.dfg.value_def(value).inst().filter(|&by| function.layout.inst_block(by) == Some(block));
    let ends_a_life = operands().any(|value| uses[value] == 1 && made_here(value).is_some());
    let last = operands().filter_map(made_here).max_by(|&a, &b| function.layout.pp_cmp(a, b));
    if let Some(next) = last
        .filter(|_| ends_a_life)
        .and_then(|last| function.layout.next_inst(last))
        .filter(|&next| next != instruction)
    {
        function.layout.remove_inst(instruction);
        function.layout.insert_inst(instruction, next);
    }
}

/// Gives the instruction a copy of each constant that it uses. Those that fit in the instruction then cost nothing.
fn repeat_constants(function: &mut Function, instruction: Inst) {
    let mut values: smallvec::SmallVec<[Value; 8]> = function.dfg.inst_values(instruction).collect();
    for value in &mut values {
        if let Some(number) = constant(function, *value) {
            let ty = function.dfg.value_type(*value);
            *value = FuncCursor::new(function).at_inst(instruction).ins().iconst(ty, number);
        }
    }
    function.dfg.overwrite_inst_values(instruction, values.into_iter());
}
