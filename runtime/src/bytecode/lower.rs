//! Turns expressions into instructions: the bookkeeping, and the operations on plain values.
//!
//! Everything rests on one promise of [`Lowering::compute`]: it writes its destination last, after every read. So an
//! assignment is computed straight into its variable, and a list or a set is then edited in place.

use ludc_ir::{Binary, Expr, Fault, FunctionId, IntTable, Op, Program, Relation, SiteSet, Source, Table, Type, Var};
use rustc_hash::FxHashMap;

use super::frame::{Frame, Shape};
use super::marks::Marks;
use super::{Instr, Target, Unit};
use crate::Backend;
use crate::intrinsics::arrays::Comparison;
use crate::intrinsics::{Tables, lists};
use crate::memory::{Array, Layout, Slot, Storage, pack};

/// A place in the code that may not be known yet.
pub(super) type Label = u32;

/// The destination of a value that nobody reads.
pub(super) const NOWHERE: Slot = Layout::SINK;

/// A variable named by [`Op::Keep`].
pub(super) struct Kept {
    var: Var,
    pub slot: Slot,
    pub shape: Shape,
    hidden: Option<Slot>,
}

pub(super) struct Lowering<'a> {
    pub program: &'a Program,
    pub layout: &'a Layout,
    pub tables: &'a mut Tables,
    pub backend: Backend,
    pub target: Target,
    /// Whether the unit counts its work.
    pub is_charged: bool,
    /// The most steps of work that one move could be.
    pub worst_case: u64,
    /// The innermost rule that is known to hold the code being lowered.
    pub source: Source,
    pub marks: Marks,
    pub unit: Unit,
    pub frame: Frame,
    /// The functions of the unit, and the one being lowered.
    pub members: Vec<FunctionId>,
    pub current: FunctionId,
    pub labels: Vec<u32>,
    /// The enclosing blocks: each one's label in the IR, its end, and where its value goes.
    pub blocks: Vec<(Var, Label, Slot)>,
    pub bindings: FxHashMap<Var, Slot>,
    /// In use until the expression that asked for them is done.
    pub temporaries: Vec<(Slot, Shape)>,
    /// In use until the enclosing branch is done.
    pub kept: Vec<Kept>,
    rows: FxHashMap<Table<Relation>, Slot>,
    lookups: FxHashMap<Table<IntTable>, (Slot, u8)>,
}

impl<'a> Lowering<'a> {
    pub fn new(program: &'a Program, layout: &'a Layout, tables: &'a mut Tables, base: usize, target: Target) -> Self {
        Self {
            program,
            layout,
            tables,
            backend: target.backend,
            target,
            is_charged: false,
            worst_case: 0,
            source: Source::default(),
            marks: Marks::new(target.marks_rules),
            unit: Unit { base, ..Unit::default() },
            frame: Frame::starting_at(base),
            members: Vec::new(),
            current: FunctionId(0),
            labels: Vec::new(),
            blocks: Vec::new(),
            bindings: layout.globals.clone(),
            temporaries: Vec::new(),
            kept: Vec::new(),
            rows: FxHashMap::default(),
            lookups: FxHashMap::default(),
        }
    }

    pub fn emit(&mut self, instr: Instr) {
        self.emit_proven(instr, false);
    }

    pub fn emit_proven(&mut self, instr: Instr, proven: bool) {
        if let Some(mark) = self.marks.before(instr) {
            self.unit.code.push(mark);
            self.unit.proven.push(false);
        }
        self.unit.code.push(instr);
        self.unit.proven.push(proven);
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(u32::MAX);
        self.labels.len() as Label - 1
    }

    pub fn place(&mut self, label: Label) {
        self.marks.forget();
        self.labels[label as usize] = self.unit.code.len() as u32;
    }

    /// Notes that the code from here on seldom runs.
    pub fn mark_seldom(&mut self) {
        self.unit.seldom.push(self.unit.code.len());
    }

    pub fn fail(&mut self, fault: Fault) {
        let fault = self.index_of(fault);
        self.emit(Instr::Fault { fault });
    }

    /// Where the unit keeps a fault.
    pub fn index_of(&mut self, fault: Fault) -> u32 {
        if self.unit.faults.last() != Some(&fault) {
            self.unit.faults.push(fault);
        }
        self.unit.faults.len() as u32 - 1
    }

    pub fn shape(&self, ty: Type) -> Shape {
        Shape { words: self.layout.words(ty), storage: Storage::of(ty) }
    }

    pub fn shape_of(&self, var: Var) -> Shape {
        Shape { words: self.layout.words_of(&self.program.vars[var]), storage: Storage::of(var.ty) }
    }

    pub fn temporary(&mut self, ty: Type) -> Slot {
        self.temporary_of(self.shape(ty))
    }

    pub fn temporary_of(&mut self, shape: Shape) -> Slot {
        let slot = self.frame.take(shape);
        self.temporaries.push((slot, shape));
        slot
    }

    /// Frees the temporaries that `lower` asks for.
    pub fn briefly(&mut self, lower: impl FnOnce(&mut Self)) {
        let outer = self.temporaries.len();
        lower(self);
        self.release_temporaries(outer);
    }

    fn release_temporaries(&mut self, outer: usize) {
        for (slot, shape) in self.temporaries.drain(outer..).rev() {
            self.frame.release(slot, shape);
        }
    }

    /// Lowers code that may not run, so that what it keeps is forgotten afterwards.
    pub fn scoped(&mut self, lower: impl FnOnce(&mut Self)) {
        let outer = self.kept.len();
        lower(self);
        self.forget_kept(outer);
    }

    fn forget_kept(&mut self, outer: usize) {
        for kept in self.kept.split_off(outer).into_iter().rev() {
            self.frame.release(kept.slot, kept.shape);
            self.unbind(kept.var, kept.hidden);
        }
    }

    pub fn bound(&mut self, var: Var, slot: Slot, lower: impl FnOnce(&mut Self)) {
        let (hidden, outer) = (self.bindings.insert(var, slot), self.source);
        self.source = Some(self.program.vars[var].source).filter(|&own| own != Source::default()).unwrap_or(outer);
        lower(self);
        self.source = outer;
        self.unbind(var, hidden);
    }

    fn unbind(&mut self, var: Var, hidden: Option<Slot>) {
        match hidden {
            Some(slot) => self.bindings.insert(var, slot),
            None => self.bindings.remove(&var),
        };
    }

    pub fn slot(&self, var: Var) -> Slot {
        *self.bindings.get(&var).unwrap_or_else(|| panic!("`{}` is not in scope", self.program.vars[var].name))
    }

    pub fn array(&self, var: Var) -> Array {
        Array { start: self.slot(var), len: self.program.vars[var].len as u32 }
    }

    fn set_constant(&mut self, sites: &SiteSet) -> Slot {
        // Machine code relies on every member of a set being a site.
        let clipped = (sites.end() > self.layout.sites).then(|| sites.intersect(&SiteSet::first(self.layout.sites)));
        self.frame.sets([clipped.as_ref().unwrap_or(sites)], self.layout.set_words)
    }

    pub fn no_sites(&mut self) -> Slot {
        self.set_constant(&SiteSet::default())
    }

    /// A slot that holds the value now. It may be a variable's own, which must not be written through it.
    pub fn value(&mut self, expr: &Expr) -> Slot {
        let slot = self.unchecked_value(expr);
        self.check_proof(expr, slot);
        slot
    }

    fn unchecked_value(&mut self, expr: &Expr) -> Slot {
        match expr.op() {
            Op::Bool(value) => self.frame.int((*value).into()),
            Op::Int(value) => self.frame.int(*value),
            Op::Sites(sites) => self.set_constant(sites),
            Op::Ints(items) => {
                self.frame.constant(&[vec![items.len() as u64], pack(items.iter().copied(), 4)].concat())
            }
            Op::Get(var) => self.slot(*var),
            &Op::Within(promised) if expr.is_stable() => self.promised_value(&expr.args()[0], promised),
            &Op::Keep(var) => {
                let shape = self.shape_of(var);
                let slot = self.frame.take(shape);
                self.compute(&expr.args()[0], slot);
                let hidden = self.bindings.insert(var, slot);
                self.kept.push(Kept { var, slot, shape, hidden });
                slot
            }
            _ => self.fresh(expr),
        }
    }

    /// A new temporary that holds the value.
    pub fn fresh(&mut self, expr: &Expr) -> Slot {
        let slot = self.temporary(expr.ty());
        self.compute(expr, slot);
        slot
    }

    /// A slot that still holds the value once `later` has run.
    pub fn lasting<'e>(&mut self, expr: &Expr, later: impl IntoIterator<Item = &'e Expr>) -> Slot {
        let changes = expr.as_var().is_some_and(|var| later.into_iter().any(|later| later.writes().contains(var)));
        if changes { self.fresh(expr) } else { self.value(expr) }
    }

    pub fn operands<const N: usize>(&mut self, args: [&Expr; N]) -> [Slot; N] {
        std::array::from_fn(|at| self.lasting(args[at], args[at + 1..].iter().copied()))
    }

    pub fn all_operands(&mut self, args: &[Expr]) -> Vec<Slot> {
        (0..args.len()).map(|at| self.lasting(&args[at], &args[at + 1..])).collect()
    }

    /// Two sets whose intersection is `sites`.
    pub fn factors(&mut self, sites: &Expr) -> [Slot; 2] {
        match sites.parts() {
            (Op::Intersect, [a, b]) => self.operands([a, b]),
            _ => [self.value(sites); 2],
        }
    }

    pub fn copy(&mut self, ty: Type, dst: Slot, a: Slot) {
        match ty {
            _ if dst == a || dst == NOWHERE => {}
            Type::Unit => {}
            Type::Bool | Type::Int => self.emit(Instr::Copy { dst, a }),
            Type::Sites => self.emit(Instr::CopySet { dst, a }),
            Type::Ints => self.routine(NOWHERE, lists::copy(dst, a, self.layout.list_capacity)),
            Type::Array | Type::SitesArray => panic!("an array can only be copied to a variable"),
        }
    }

    /// Gives a value to `dst`, which has the shape of `var`.
    pub fn assign(&mut self, var: Var, dst: Slot, value: &Expr) {
        if !matches!(var.ty, Type::Array | Type::SitesArray) {
            return self.compute(value, dst);
        }
        let (shape, source) = (self.shape_of(var), value.as_var());
        assert!(source.is_some_and(|source| self.shape_of(source) == shape), "an array is copied from its like");
        let a = self.value(value);
        self.emit(Instr::CopyWords { dst, a, words: shape.words as u32 });
    }

    pub fn statement(&mut self, expr: &Expr) {
        if expr.ty() == Type::Unit {
            self.compute(expr, NOWHERE);
        } else {
            self.briefly(|this| _ = this.value(expr));
        }
    }

    /// Leaves the value in `dst`, which is written last.
    pub fn compute(&mut self, expr: &Expr, dst: Slot) {
        expr.with_stack_for(|| self.attributed(expr, |this| this.operation(expr, dst)));
    }

    fn operation(&mut self, expr: &Expr, dst: Slot) {
        let outer = self.temporaries.len();
        match expr.parts() {
            (Op::Unit | Op::Assume(..), _) => {}
            (Op::Seldom, _) => self.mark_seldom(),
            // A list starts with its length.
            (Op::Ints(items), _) if items.is_empty() => self.compute(&0.into(), dst),
            (Op::Bool(_) | Op::Int(_) | Op::Sites(_) | Op::Ints(_) | Op::Get(_) | Op::Keep(_), _) => {
                let a = self.value(expr);
                self.copy(expr.ty(), dst, a);
            }
            (&Op::Set(var), [value]) => self.assign(var, self.slot(var), value),
            (&Op::Let(var), [value, body]) if let Some(home) = self.home_of(var, body) => {
                self.compute(value, home);
                self.bound(var, home, |this| this.compute(body, dst));
            }
            (&Op::Let(var), [value, body]) => self.bind(var, value, body, |this| this.compute(body, dst)),
            (Op::Seq, [statements @ .., last]) => {
                statements.iter().for_each(|statement| self.statement(statement));
                self.compute(last, dst);
            }
            (Op::If, [test, then, otherwise]) => self.choose(test, then, otherwise, dst),
            (Op::Select, [test, then, otherwise]) => {
                let [test, a, b] = self.operands([test, then, otherwise]);
                self.select_slots(then.ty(), dst, test, [a, b]);
            }
            (&Op::Within(promised), [value]) if self.must_check(value, promised) => {
                let a = self.promised_value(value, promised);
                self.copy(Type::Int, dst, a);
            }
            (Op::Within(_), [value]) => self.compute(value, dst),
            (Op::Pick, [sites, n]) if self.backend == Backend::Jit => self.pick(sites, n, dst),
            (&Op::Spend(steps, source), _) => self.spend(steps, source),
            (Op::Interpreted, [body]) => self.interpreted(body, dst),
            (Op::NewMove, _) => self.new_move(),
            (Op::Switch, [index, cases @ ..]) => self.switch(index, cases, dst),
            (Op::For(_) | Op::Range(_), _) if self.vectorised(expr) => {}
            (&Op::For(var), [items, body]) => self.for_each(var, items, body, |this, _| this.statement(body)),
            (&Op::Range(var), [start, end, body]) => self.for_range(var, start, end, body),
            (&Op::Filter(var), [sites, test]) => self.filter(var, sites, test, dst),
            (Op::Loop(_), [body]) => self.repeat(body),
            (&Op::Block(label), [body]) => self.block(label, body, dst),
            (&Op::Break(label), [value]) => self.leave(label, value),
            (&Op::Call(callee), args) => self.call(callee.id, args, callee.result, dst),
            (Op::Fault(fault), _) => self.fail(Fault::clone(fault)),
            (Op::Not | Op::And | Op::Or | Op::Any, _) => self.flag(expr, dst),
            (Op::Count, [sites]) => self.count(sites, dst),
            (&Op::Roll(die), [faces]) => self.roll(die, faces, dst),
            (Op::Intrinsic(intrinsic), args) => self.intrinsic(intrinsic, args, dst),
            (&Op::SitesWith(var), [value]) => self.scan(var, Comparison::Equal, value, dst),
            (&Op::SitesAbove(var), [value]) => self.scan(var, Comparison::Above, value, dst),
            (&Op::Drawn(argument), _) => self.copy(Type::Int, dst, Layout::DRAWN.plus(argument as usize)),
            _ => {
                let instr = self.instruction(expr, dst);
                self.emit_proven(instr, self.needs_no_check(expr, instr));
            }
        }
        self.release_temporaries(outer);
    }

    /// Lowers the operands of an operation that is one instruction, and gives that instruction.
    fn instruction(&mut self, expr: &Expr, dst: Slot) -> Instr {
        match expr.parts() {
            (&Op::Binary(op), [a, b]) => {
                let [a, b] = self.operands([a, b]);
                if op == Binary::Add { Instr::Add { dst, a, b } } else { Instr::Binary { op, dst, a, b } }
            }
            (Op::Random, [count]) => Instr::Random { dst, count: self.value(count) },
            (Op::Lookup(table), [index]) => {
                let (start, width) = self.lookup_table(table);
                let array = Array { start, len: table.values.len() as u32 };
                Instr::Load { width, dst, array, index: self.value(index) }
            }
            (Op::Row(table), [index]) => Instr::LoadSet { dst, array: self.row_table(table), index: self.value(index) },
            (&Op::Load(var), [index]) => {
                let (index, array) = (self.value(index), self.array(var));
                match var.ty {
                    Type::SitesArray => Instr::LoadSet { dst, array, index },
                    _ => Instr::Load { width: self.program.vars[var].width as u8, dst, array, index },
                }
            }
            (&Op::Store(var), [index, value]) => self.store(var, index, value),
            (Op::Single, [site]) => Instr::Insert { dst, a: self.no_sites(), site: self.value(site) },
            (op @ (Op::Union | Op::Intersect | Op::Without), [a, b]) => self.algebra(op, a, b, dst),
            (&Op::Shift(by), [sites]) => {
                let [a, b] = self.factors(sites);
                Instr::Shift { dst, a, b, by }
            }
            (Op::Contains, [sites, site]) => {
                let [a, site] = self.operands([sites, site]);
                Instr::Contains { dst, a, site }
            }
            (Op::Nth | Op::Pick, [sites, n]) => {
                let [a, n] = self.operands([sites, n]);
                Instr::Nth { dst, a, n }
            }
            (&Op::Emit(effect), arguments) => self.batch(effect, 0, &SiteSet::first(1).into(), arguments),
            (&Op::EmitAll { effect, moving }, [sites, arguments @ ..]) => self.batch(effect, moving, sites, arguments),
            (Op::ClearMoves, _) => Instr::ClearMoves,
            (Op::Draw, _) => {
                self.unit.draws = true;
                Instr::Draw { dst }
            }
            (op, _) => panic!("the compiler left {op:?} in a function"),
        }
    }

    fn algebra(&mut self, op: &Op, a: &Expr, b: &Expr, dst: Slot) -> Instr {
        match (op, a.parts(), b.parts()) {
            (Op::Union | Op::Without, _, (Op::Single, [site])) => {
                let [a, site] = self.operands([a, site]);
                if *op == Op::Union { Instr::Insert { dst, a, site } } else { Instr::Remove { dst, a, site } }
            }
            (Op::Union, (Op::Single, [site]), _) => {
                let [site, a] = self.operands([site, b]);
                Instr::Insert { dst, a, site }
            }
            _ => match (op, self.operands([a, b])) {
                (Op::Union, [a, b]) => Instr::Union { dst, a, b },
                (Op::Intersect, [a, b]) => Instr::Intersect { dst, a, b },
                (_, [a, b]) => Instr::Without { dst, a, b },
            },
        }
    }

    fn store(&mut self, var: Var, index: &Expr, value: &Expr) -> Instr {
        let array = self.array(var);
        // An index that is kept here is read by its name in the value.
        let same_index = if let Op::Keep(name) = index.op() { name.get() } else { index.clone() };
        if let (op @ (Op::Union | Op::Without), [old, change]) = value.parts()
            && let (Op::Single, [site]) = change.parts()
            && *old == var.load(&same_index)
            && same_index.is_pure()
            && !site.writes().contains(var)
        {
            let [index, site] = self.operands([index, site]);
            return Instr::StoreSite { present: *op == Op::Union, array, index, site };
        }
        let [index, a] = self.operands([index, value]);
        match var.ty {
            Type::SitesArray => Instr::StoreSet { array, index, a },
            _ => Instr::Store { width: self.program.vars[var].width as u8, array, index, a },
        }
    }

    pub fn row_table(&mut self, table: &Table<Relation>) -> Array {
        let beyond = SiteSet::default();
        let place = || self.frame.sets(table.0.iter().chain([&beyond]), self.layout.set_words);
        Array { start: *self.rows.entry(table.clone()).or_insert_with(place), len: table.0.len() as u32 }
    }

    /// Where the table is, and the bytes of an element.
    pub fn lookup_table(&mut self, table: &Table<IntTable>) -> (Slot, u8) {
        *self.lookups.entry(table.clone()).or_insert_with(|| {
            let items = table.values.iter().copied().chain([table.default]);
            let width = if items.clone().all(|item| i16::try_from(item).is_ok()) { 2 } else { 4 };
            (self.frame.constant(&pack(items, width)), width as u8)
        })
    }
}
