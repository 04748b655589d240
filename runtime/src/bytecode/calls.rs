//! Lowers functions and the calls between them.
//!
//! Each function has one fixed frame, so that an operand is always a plain slot. Only a call that may come back to
//! the caller pays for recursion: it sets aside the slots that are in use, and brings them back afterwards.

use ludc_ir::{Expr, FunctionId, Op, SiteSet, Source, Table, Type, Var};

use super::frame::Shape;
use super::lower::{Lowering, NOWHERE};
use super::{Function, Instr, Unit};
use crate::budget;
use crate::error::{MAX_DEPTH, fault};
use crate::intrinsics::stack;
use crate::memory::{Layout, Slot, Storage};

impl Lowering<'_> {
    pub fn unit(mut self, root: FunctionId) -> Unit {
        let program = self.program;
        self.members = vec![root];
        self.members.extend(program.callees([&program.functions[root.0].body]).into_iter().filter(|&id| id != root));
        for id in self.members.clone() {
            let function = &program.functions[id.0];
            let params = function.params.iter().map(|&param| self.mailbox(self.shape_of(param))).collect();
            let result = self.mailbox(self.shape(function.body.ty()));
            self.unit.functions.push(Function { code: 0..0, params, result });
        }
        if self.backend == crate::Backend::Jit && program.sites > 64 {
            let singles = (0..program.sites).map(|site| SiteSet::from_iter([site]));
            self.unit.singles = Some(self.row_table(&Table::of_sets("singles", singles)));
        }
        let mut bodies: Vec<Expr> = self.members.iter().map(|&id| self.body_for_backend(id)).collect();
        let thoroughness = if self.target.counts_all {
            budget::Thoroughness::FULL
        } else {
            budget::Thoroughness::for_budget(self.target.budget)
        };
        self.worst_case = budget::charge(program, self.layout, thoroughness, &self.members, &mut bodies);
        let is_charge = |expr: &Expr| matches!(expr.op(), Op::Spend(..));
        self.is_charged = bodies.iter().any(|body| body.mentions(&is_charge));
        bodies.iter().enumerate().for_each(|(index, body)| self.function(index, body));
        self.resolve_labels();
        Unit { image: self.frame.image, storage: self.frame.storage, ..self.unit }
    }

    /// A slot through which two functions pass a value.
    fn mailbox(&mut self, shape: Shape) -> Slot {
        self.frame.reserve(Shape { storage: Storage::Block, ..shape })
    }

    fn body_for_backend(&self, id: FunctionId) -> Expr {
        let is_native = Expr::from(self.backend == crate::Backend::Jit);
        let mut choose = |expr: Expr| if *expr.op() == Op::IsNative { is_native.clone() } else { expr };
        self.program.functions[id.0].body.rewrite(&mut choose)
    }

    fn function(&mut self, index: usize, body: &Expr) {
        self.current = self.members[index];
        let function = &self.program.functions[self.current.0];
        self.source = function.source;
        let (start, result) = (self.unit.code.len(), self.unit.functions[index].result);
        // The arguments move to the frame if another call could overwrite them, or if the JIT can hold them there.
        let moves_in = self.backend == crate::Backend::Jit || self.may_return_here(self.current);
        self.briefly(|this| {
            for (&param, mut slot) in function.params.iter().zip(this.unit.functions[index].params.clone()) {
                if moves_in && body.uses(param) {
                    let mailbox = std::mem::replace(&mut slot, this.temporary_of(this.shape_of(param)));
                    this.pass(param, slot, mailbox);
                }
                this.bindings.insert(param, slot);
            }
            this.scoped(|this| this.compute(body, result));
        });
        self.emit(Instr::Return);
        self.frame.end_function();
        self.unit.functions[index].code = start..self.unit.code.len();
    }

    fn pass(&mut self, param: Var, dst: Slot, a: Slot) {
        match param.ty {
            Type::Array | Type::SitesArray => {
                self.emit(Instr::CopyWords { dst, a, words: self.shape_of(param).words as u32 });
            }
            ty => self.copy(ty, dst, a),
        }
    }

    /// Whether running `callee` can lead to a call of the function being lowered.
    fn may_return_here(&self, callee: FunctionId) -> bool {
        self.program.callees([&self.program.functions[callee.0].body]).contains(&self.current)
    }

    pub fn call(&mut self, id: FunctionId, args: &[Expr], ty: Type, dst: Slot) {
        let index = self.members.iter().position(|&member| member == id).expect("a unit holds all of its callees");
        let (params, result) = (self.unit.functions[index].params.clone(), self.unit.functions[index].result);
        let values = self.all_operands(args);
        for ((&param, mailbox), value) in self.program.functions[id.0].params.iter().zip(params).zip(values) {
            self.pass(param, mailbox, value);
        }
        if self.may_return_here(id) {
            self.call_recursively(index as u32);
        } else {
            self.emit(Instr::Call { function: index as u32 });
        }
        self.copy(ty, dst, result);
    }

    fn call_recursively(&mut self, function: u32) {
        self.unit.is_recursive = true;
        let callee = self.program.functions[self.members[function as usize].0].source;
        let source = if callee == Source::default() { self.source } else { callee };
        let in_use = self.temporaries.iter().copied().chain(self.kept.iter().map(|kept| (kept.slot, kept.shape)));
        let in_use: Vec<_> = in_use.map(|(slot, shape)| (slot, shape.words)).collect();
        let (limit, up, down) = (self.frame.int(MAX_DEPTH as i64), self.frame.int(1), self.frame.int(-1));
        let allowed = self.label();
        self.emit(Instr::JumpLt { a: Layout::DEPTH, b: limit, to: allowed });
        self.fail(fault(format!("the rules call themselves more than {MAX_DEPTH} deep"), source));
        self.place(allowed);
        self.emit(Instr::Add { dst: Layout::DEPTH, a: Layout::DEPTH, b: up });
        self.routine(NOWHERE, stack::set_aside(in_use.clone()));
        self.emit(Instr::Call { function });
        self.routine(NOWHERE, stack::bring_back(in_use));
        self.emit(Instr::Add { dst: Layout::DEPTH, a: Layout::DEPTH, b: down });
    }

    /// Replaces each label with its place in the code, going straight to the end of a chain of jumps.
    fn resolve_labels(&mut self) {
        const LONGEST_CHAIN: usize = 8;
        let follow = |place: u32, _| match self.unit.code.get(place as usize) {
            Some(&Instr::Jump { to }) => self.labels[to as usize],
            _ => place,
        };
        let places: Vec<_> = self.labels.iter().map(|&place| (0..LONGEST_CHAIN).fold(place, follow)).collect();
        let jumps = self.unit.code.iter_mut().filter_map(Instr::target_mut);
        jumps.chain(self.unit.switches.iter_mut().flatten()).for_each(|to| *to = places[*to as usize]);
    }
}
