//! Walks a function's instructions, and translates the jumps and the calls.

use std::collections::BTreeMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, JumpTableData, Value, types};
use cranelift_codegen::isa::TargetFrontendConfig;

use super::translator::{MEMORY, Translator};
use crate::bytecode::{Function, Instr};
use crate::memory::{Layout, Slot};

/// An instruction that something jumps to.
struct Target {
    block: Block,
    /// The last instruction that jumps here. After it the block can be sealed.
    last_jump: usize,
    is_reached: bool,
    /// Whether only code that seldom runs has jumped here so far.
    is_cold: bool,
}

type Targets = BTreeMap<u32, Target>;

impl Translator<'_> {
    pub fn function(mut self, function: &Function, config: TargetFrontendConfig) {
        let mut targets = Targets::new();
        for at in self.unit.native_code(function) {
            for to in self.unit.targets(at) {
                let block = targets.get(&to).map_or_else(|| self.builder.create_block(), |target| target.block);
                targets.insert(to, Target { block, last_jump: at, is_reached: false, is_cold: true });
            }
        }
        let mut is_open = true;
        for at in self.unit.native_code(function) {
            // A loop may be entered in the middle, so its top counts as reached.
            let target = targets.get(&(at as u32));
            if let Some(target) = target.filter(|target| is_open || target.is_reached || target.last_jump >= at) {
                if is_open {
                    self.ins().jump(target.block, []);
                }
                self.builder.switch_to_block(target.block);
                self.is_cold = target.is_reached && target.is_cold && (self.is_cold || !is_open);
                if target.last_jump < at {
                    self.builder.seal_block(target.block);
                }
                is_open = true;
            }
            if is_open {
                self.proven = self.unit.proven[at];
                self.is_cold |=
                    self.unit.seldom.binary_search(&at).is_ok() || matches!(self.unit.code[at], Instr::Fault { .. });
                if let Some(block) = self.builder.current_block().filter(|&block| self.is_cold && !self.is_entry(block))
                {
                    self.builder.set_cold_block(block);
                }
                is_open = self.instruction(self.unit.code[at], &targets);
                for to in self.unit.targets(at) {
                    targets.entry(to).and_modify(|target| {
                        (target.is_reached, target.is_cold) = (true, target.is_cold && self.is_cold)
                    });
                }
            }
        }
        self.builder.switch_to_block(self.exit);
        let status = self.builder.block_params(self.exit)[0];
        self.ins().return_(&[status]);
        self.builder.seal_all_blocks();
        self.builder.finalize(config);
    }

    /// Tells whether the next instruction can follow this one.
    fn instruction(&mut self, instr: Instr, targets: &Targets) -> bool {
        let block = |to: u32| targets[&to].block;
        match instr {
            Instr::Jump { to } => _ = self.ins().jump(block(to), []),
            Instr::JumpEq { a, b, to } => self.compare_and_jump(IntCC::Equal, a, b, block(to)),
            Instr::JumpNe { a, b, to } => self.compare_and_jump(IntCC::NotEqual, a, b, block(to)),
            Instr::JumpLt { a, b, to } => self.compare_and_jump(IntCC::SignedLessThan, a, b, block(to)),
            Instr::JumpLe { a, b, to } => self.compare_and_jump(IntCC::SignedLessThanOrEqual, a, b, block(to)),
            Instr::JumpContains { when, a, site, to } => {
                let test = self.contains(a, site);
                self.jump_if(test, when, block(to));
            }
            Instr::JumpMeets { when, a, b, to } => {
                let test = self.overlap(a, b);
                self.jump_if(test, when, block(to));
            }
            Instr::NextSite { dst, rest, to } => self.next_site(dst, rest, block(to)),
            Instr::NextInt { counter, end, to } => {
                let old = self.get(counter);
                let new = self.ins().iadd_imm_s(old, 1);
                self.put(counter, new);
                self.compare_and_jump(IntCC::SignedLessThan, counter, end, block(to));
            }
            Instr::Switch { index, switch } => {
                self.switch(index, self.unit.switches[switch as usize].iter().map(|&to| block(to)).collect());
            }
            Instr::Call { function } => {
                let call = self.builder.ins().call(self.callees[function as usize], &[self.base]);
                let status = self.builder.inst_results(call)[0];
                self.exit_if(status, status);
            }
            Instr::Interpret { region } => self.interpret(&self.unit.regions[region as usize]),
            Instr::Return => self.leave(0),
            Instr::Fault { fault } => self.leave(fault + 1),
            Instr::Check { a, low, high, fault } => {
                let value = self.get(a);
                let above_low = self.ins().iadd_imm_s(value, -i64::from(low));
                let span = self.constant(i64::from(high) - i64::from(low));
                let is_outside = self.ins().icmp(IntCC::UnsignedGreaterThan, above_low, span);
                self.fault_if(is_outside, fault);
            }
            Instr::Spend { steps, fault } => {
                let before = self.load_word(Layout::WORK_LEFT);
                let left = self.ins().iadd_imm_s(before, -i64::from(steps));
                self.store_word(Layout::WORK_LEFT, left);
                let is_spent = self.ins().icmp_imm_s(IntCC::SignedLessThan, left, 0);
                self.fault_if(is_spent, fault);
            }
            Instr::StopIfCancelled { fault } => {
                let flag = self.load_word(Layout::CANCELLED);
                let is_set = self.ins().atomic_load(types::I8, MEMORY, flag);
                self.fault_if(is_set, fault);
            }
            Instr::Pin { a } => self.pin(a),
            Instr::Mark { source } => {
                let marker = self.constant(self.unit.marker.address() as i64);
                let source = self.ins().iconst(types::I32, i64::from(source));
                self.ins().store(MEMORY, source, marker, 0);
            }
            Instr::Routine { dst, routine } => self.routine(dst, routine),
            Instr::Emit { a, batch } => self.emit(a, batch),
            Instr::ClearMoves => self.clear_moves(),
            Instr::Draw { dst } => self.draw(dst),
            _ => self.integer_instruction(instr),
        }
        instr.falls_through()
    }

    fn is_entry(&self, block: Block) -> bool {
        self.builder.func.layout.entry_block().is_none_or(|entry| entry == block)
    }

    fn leave(&mut self, status: u32) {
        let status = self.ins().iconst(types::I32, i64::from(status));
        self.ins().return_(&[status]);
    }

    pub fn fault_if(&mut self, test: Value, fault: u32) {
        let (failure, next) = (self.builder.create_block(), self.builder.create_block());
        self.builder.set_cold_block(failure);
        self.ins().brif(test, failure, [], next, []);
        self.go_on_in(failure);
        self.leave(fault + 1);
        self.go_on_in(next);
    }

    pub fn exit_if(&mut self, test: Value, status: Value) {
        let next = self.builder.create_block();
        self.builder.ins().brif(test, self.exit, &[status.into()], next, []);
        self.go_on_in(next);
    }

    /// Goes on in a block whose predecessors are all known.
    pub fn go_on_in(&mut self, block: Block) {
        self.builder.switch_to_block(block);
        self.builder.seal_block(block);
    }

    pub fn jump_if(&mut self, test: Value, when: bool, to: Block) {
        let next = self.builder.create_block();
        let (yes, no) = if when { (to, next) } else { (next, to) };
        self.ins().brif(test, yes, [], no, []);
        self.go_on_in(next);
    }

    fn compare_and_jump(&mut self, condition: IntCC, a: Slot, b: Slot, to: Block) {
        let (a, b) = (self.get(a), self.get(b));
        let test = self.ins().icmp(condition, a, b);
        self.jump_if(test, true, to);
    }

    fn switch(&mut self, index: Slot, cases: Vec<Block>) {
        // A few branches are predicted better than one indirect jump.
        const MOST_BRANCHES: usize = 5;
        let (index, (&last, others)) = (self.get(index), cases.split_last().expect("a switch has a case"));
        if others.len() <= MOST_BRANCHES {
            for (at, &case) in (0..).zip(others) {
                let test = self.ins().icmp_imm_s(IntCC::Equal, index, at);
                self.jump_if(test, true, case);
            }
            self.ins().jump(last, []);
            return;
        }
        let dfg = &mut self.builder.func.dfg;
        let calls: Vec<_> = others.iter().map(|&case| dfg.block_call(case, [])).collect();
        let table = JumpTableData::new(dfg.block_call(last, []), &calls);
        let (table, index) = (self.builder.create_jump_table(table), self.ins().ireduce(types::I32, index));
        self.ins().br_table(index, table);
    }

    fn routine(&mut self, dst: Slot, routine: u32) {
        let routine = &self.unit.routines[routine as usize];
        if let Some(recipe) = &routine.recipe {
            return self.follow(recipe, &routine.reads, routine.writes.unwrap_or(dst));
        }
        routine.reads.iter().for_each(|&slot| self.spill(slot));
        let args = [self.address(routine.closure()), self.base, self.load_word(Layout::SCRATCH)];
        let value = self.call_rust(routine.entrance as *const (), &args);
        routine.writes.into_iter().for_each(|set| self.reload(set));
        self.put(dst, value);
    }
}
