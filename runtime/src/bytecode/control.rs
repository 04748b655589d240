//! Lowers bindings, branches and loops.

use ludc_ir::{Binary, Expr, Op, Type, Var};

use super::Instr;
use super::lower::{Lowering, NOWHERE};
use crate::Backend;
use crate::memory::Slot;

impl Lowering<'_> {
    /// Runs `lower` on the body of a `let`.
    pub fn bind(&mut self, var: Var, value: &Expr, body: &Expr, lower: impl FnOnce(&mut Self)) {
        let is_written = |var: Var| body.writes().contains(var);
        let slot = if is_written(var) || value.as_var().is_some_and(is_written) {
            let slot = self.temporary_of(self.shape_of(var));
            self.assign(var, slot, value);
            slot
        } else {
            self.value(value)
        };
        self.bound(var, slot, lower);
    }

    /// If a value is at once assigned to a variable that then keeps it, the VM needs no other slot for it.
    pub fn home_of(&self, var: Var, body: &Expr) -> Option<Slot> {
        let (Op::Seq, [first, rest @ ..]) = body.parts() else { return None };
        let (&Op::Set(home), [value]) = first.parts() else { return None };
        let is_kept = value.as_var() == Some(var)
            && !body.writes().contains(var)
            && !rest.iter().any(|step| step.writes().contains(home));
        (self.backend == Backend::Vm && is_kept && matches!(var.ty, Type::Bool | Type::Int | Type::Sites))
            .then(|| self.slot(home))
    }

    pub fn choose(&mut self, test: &Expr, then: &Expr, otherwise: &Expr, dst: Slot) {
        if self.is_cheap(then) && self.is_cheap(otherwise) && then.ty() != Type::Unit {
            return self.select(test, then, otherwise, dst);
        }
        match then.parts() {
            (&Op::Set(var), [value]) if otherwise.is_unit() && self.prefers_select(test, value) => {
                return self.select(test, value, &var.get(), self.slot(var));
            }
            (&Op::Break(label), [value]) if otherwise.is_unit() && value.is_unit() => {
                return self.branch(test, true, self.enclosing(label).0);
            }
            _ => {}
        }
        let (skip, end) = (self.label(), self.label());
        self.branch(test, false, skip);
        self.scoped(|this| this.compute(then, dst));
        if !otherwise.is_unit() {
            self.emit(Instr::Jump { to: end });
        }
        self.place(skip);
        self.scoped(|this| this.compute(otherwise, dst));
        self.place(end);
    }

    /// Whether `if test { variable = value }` is better without its branch.
    fn prefers_select(&self, test: &Expr, value: &Expr) -> bool {
        // A constant is most often a flag or a result that is seldom set, and a branch lets later tests of it be
        // predicted.
        self.backend == Backend::Jit && !value.is_constant() && self.is_cheap(test) && self.is_cheap(value)
    }

    fn select(&mut self, test: &Expr, then: &Expr, otherwise: &Expr, dst: Slot) {
        let test = self.value(test);
        self.scoped(|this| {
            let [a, b] = this.operands([then, otherwise]);
            this.select_slots(then.ty(), dst, test, [a, b]);
        });
    }

    pub fn select_slots(&mut self, ty: Type, dst: Slot, test: Slot, [a, b]: [Slot; 2]) {
        self.emit(if ty == Type::Sites {
            Instr::SelectSet { dst, test, a, b }
        } else {
            Instr::Select { dst, test, a, b }
        });
    }

    /// Whether working out a value that may not be needed costs less than a branch that may be mispredicted.
    pub fn is_cheap(&self, expr: &Expr) -> bool {
        let mut budget = if self.backend == Backend::Jit { 12 } else { 1 };
        self.fits(expr, &mut budget)
    }

    fn fits(&self, expr: &Expr, budget: &mut usize) -> bool {
        let set_cost = if self.backend == Backend::Jit { self.layout.set_words } else { 1 };
        let cost = match expr.op() {
            Op::Bool(_) | Op::Int(_) | Op::Sites(_) | Op::Drawn(_) | Op::Keep(_) => 0,
            Op::Get(var) if matches!(var.ty, Type::Bool | Type::Int | Type::Sites) => 0,
            Op::Binary(Binary::Div | Binary::Rem | Binary::Pow) => return false,
            Op::Not | Op::And | Op::Or | Op::Binary(_) | Op::Lookup(_) => 1,
            Op::Load(_) | Op::If if expr.ty() != Type::Sites => 1,
            Op::Load(_) | Op::If | Op::Row(_) | Op::Single | Op::Shift(_) | Op::Contains | Op::Any | Op::Count => {
                set_cost
            }
            Op::Union | Op::Intersect | Op::Without => set_cost,
            _ => return false,
        };
        let Some(left) = budget.checked_sub(cost) else { return false };
        *budget = left;
        expr.args().iter().all(|arg| self.fits(arg, budget))
    }

    pub fn switch(&mut self, index: &Expr, cases: &[Expr], dst: Slot) {
        let index = self.value(index);
        let (starts, end): (Vec<_>, _) = (cases.iter().map(|_| self.label()).collect(), self.label());
        self.emit(Instr::Switch { index, switch: self.unit.switches.len() as u32 });
        self.unit.switches.push(starts.clone());
        for (case, start) in cases.iter().zip(starts) {
            self.place(start);
            self.scoped(|this| this.compute(case, dst));
            self.emit(Instr::Jump { to: end });
        }
        self.place(end);
    }

    /// Has what a loop's body reads worked out before the loop.
    fn pin_operands_of(&mut self, body: &Expr) {
        let is_native = self.backend == Backend::Jit;
        for var in body.reads().iter().filter(|&var| is_native && !body.writes().contains(var)) {
            if let Some(&a) = self.bindings.get(&var) {
                self.emit(Instr::Pin { a });
            }
        }
    }

    /// A loop over a set or a list. `lower` is given the slot of the item, and lowers `body`.
    pub fn for_each(&mut self, var: Var, items: &Expr, body: &Expr, lower: impl FnOnce(&mut Self, Slot)) {
        self.pin_operands_of(body);
        let (top, next) = (self.label(), self.label());
        let item = self.temporary(Type::Int);
        let step = if items.ty() == Type::Sites {
            let rest = self.fresh(items);
            self.emit(Instr::Jump { to: next });
            self.place(top);
            Instr::NextSite { dst: item, rest, to: top }
        } else {
            let (list, index, before) = (self.lasting(items, [body]), self.temporary(Type::Int), self.frame.int(-1));
            self.emit(Instr::Copy { dst: index, a: before });
            self.emit(Instr::Jump { to: next });
            self.place(top);
            self.emit(Instr::Item { dst: item, list, index });
            // A list starts with its length.
            Instr::NextInt { counter: index, end: list, to: top }
        };
        self.bound(var, item, |this| this.scoped(|this| lower(this, item)));
        self.place(next);
        self.emit(step);
    }

    pub fn for_range(&mut self, var: Var, start: &Expr, end: &Expr, body: &Expr) {
        self.pin_operands_of(body);
        let (top, done) = (self.label(), self.label());
        let (counter, end) = (self.fresh(start), self.lasting(end, [body]));
        self.emit(Instr::JumpLe { a: end, b: counter, to: done });
        self.place(top);
        self.bound(var, counter, |this| this.scoped(|this| this.statement(body)));
        self.emit(Instr::NextInt { counter, end, to: top });
        self.place(done);
    }

    pub fn filter(&mut self, var: Var, sites: &Expr, test: &Expr, dst: Slot) {
        let found = self.fresh(&Expr::no_sites());
        self.for_each(var, sites, test, |this, site| {
            if this.backend == Backend::Jit && this.is_cheap(test) {
                let site = this.value(&test.choose(var, -1));
                return this.emit(Instr::Insert { dst: found, a: found, site });
            }
            this.when(test, Instr::Insert { dst: found, a: found, site });
        });
        self.copy(Type::Sites, dst, found);
    }

    pub fn count(&mut self, sites: &Expr, dst: Slot) {
        if let (&Op::Filter(var), [sites, test]) = sites.parts() {
            let count = self.fresh(&0.into());
            self.for_each(var, sites, test, |this, _| {
                let hit = this.value(test);
                this.emit(Instr::Add { dst: count, a: count, b: hit });
            });
            return self.copy(Type::Int, dst, count);
        }
        let a = self.value(sites);
        self.emit(Instr::Count { dst, a });
    }

    fn when(&mut self, test: &Expr, instr: Instr) {
        let skip = self.label();
        self.branch(test, false, skip);
        self.emit_proven(instr, true);
        self.place(skip);
    }

    pub fn repeat(&mut self, body: &Expr) {
        self.pin_operands_of(body);
        let top = self.label();
        self.place(top);
        self.scoped(|this| this.compute(body, NOWHERE));
        self.emit(Instr::Jump { to: top });
    }

    pub fn block(&mut self, label: Var, body: &Expr, dst: Slot) {
        let end = self.label();
        self.blocks.push((label, end, dst));
        self.scoped(|this| this.compute(body, dst));
        self.blocks.pop();
        self.place(end);
    }

    pub fn leave(&mut self, label: Var, value: &Expr) {
        let (end, dst) = self.enclosing(label);
        self.compute(value, dst);
        self.emit(Instr::Jump { to: end });
    }

    /// The end of the block with this label, and where its value goes.
    fn enclosing(&self, label: Var) -> (u32, Slot) {
        let &(_, end, dst) = self.blocks.iter().rfind(|block| block.0 == label).expect("a break is inside its block");
        (end, dst)
    }

    pub fn roll(&mut self, die: u32, faces: &Expr, dst: Slot) {
        let (count, zero) = (self.value(faces), self.frame.int(0));
        let forced = Slot(self.layout.dice.start as u32 + die);
        let (free, end) = (self.label(), self.label());
        self.emit(Instr::JumpLt { a: forced, b: zero, to: free });
        self.emit(Instr::Copy { dst, a: forced });
        self.emit(Instr::Jump { to: end });
        self.place(free);
        self.emit(Instr::Random { dst, count });
        self.place(end);
    }
}
