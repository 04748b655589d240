//! Finds the checks that machine code can leave out, and adds those that it must make in their place.
//!
//! The bounds of variables have been confirmed from the code. A promise ([`Op::Within`] or [`Op::Pick`]) cannot be,
//! so it is checked where it is made, by a branch that is never taken unless the compiler has a bug.

use ludc_ir::{Binary, Bounds, Expr, Op, Type};

use super::Instr;
use super::lower::Lowering;
use crate::Backend;
use crate::error::fault;
use crate::memory::Slot;

impl Lowering<'_> {
    fn lies_in(&self, expr: &Expr, bounds: Bounds) -> bool {
        self.backend == Backend::Jit && Bounds::of(expr, &self.program.vars, self.layout.sites).is_within(bounds)
    }

    pub fn is_index(&self, expr: &Expr, len: usize) -> bool {
        self.lies_in(expr, Bounds::below(len))
    }

    pub fn is_site(&self, expr: &Expr) -> bool {
        self.is_index(expr, self.layout.sites)
    }

    pub fn must_check(&self, value: &Expr, promised: Bounds) -> bool {
        self.backend == Backend::Jit && !self.lies_in(value, promised)
    }

    pub fn promised_value(&mut self, value: &Expr, promised: Bounds) -> Slot {
        let slot = self.value(value);
        if self.must_check(value, promised) {
            self.check(slot, promised);
        }
        slot
    }

    /// If there is no such site, the quick way to pick it gives some other number, which may be no site.
    pub fn pick(&mut self, sites: &Expr, n: &Expr, dst: Slot) {
        let ([a, n], site) = (self.operands([sites, n]), self.temporary(Type::Int));
        self.emit_proven(Instr::Nth { dst: site, a, n }, true);
        self.check(site, Bounds::below(self.layout.sites));
        self.copy(Type::Int, dst, site);
    }

    /// When proofs are being tested, checks that an integer is within the bounds that were found for it.
    pub fn check_proof(&mut self, expr: &Expr, slot: Slot) {
        if self.target.checks_proofs && self.backend == Backend::Jit && expr.ty() == Type::Int && !expr.is_constant() {
            let bounds = Bounds::of(expr, &self.program.vars, self.layout.sites);
            if bounds.is_within(Bounds::INT) {
                self.check(slot, bounds);
            }
        }
    }

    /// The verifier has made sure that a promise's bounds fit in 32 bits.
    fn check(&mut self, a: Slot, bounds: Bounds) {
        let message = "ludc misjudged the range of a number here: please report this bug, and use the VM meanwhile";
        let fault = self.index_of(fault(message, self.source));
        self.emit(Instr::Check { a, low: bounds.low as i32, high: bounds.high as i32, fault });
    }

    /// Whether `instr`, which works out `expr`, is [proven](super::Unit::proven).
    pub fn needs_no_check(&self, expr: &Expr, instr: Instr) -> bool {
        const SMALL: Bounds = Bounds::new(1 - (1 << 30), (1 << 30) - 1);
        let is_index = |len: u32| self.is_index(&expr.args()[0], len as usize);
        match (instr, expr.parts()) {
            (Instr::Load { array, .. } | Instr::Store { array, .. }, _) => is_index(array.len),
            (Instr::LoadSet { array, .. } | Instr::StoreSet { array, .. }, _) => is_index(array.len),
            (Instr::StoreSite { array, .. }, (_, [_, value])) => is_index(array.len) && self.adds_site(value),
            (Instr::Insert { .. } | Instr::Remove { .. }, _) => self.adds_site(expr),
            (_, (Op::Contains, [_, site])) => self.is_site(site),
            (_, (Op::Binary(Binary::Add | Binary::Sub), args)) => args.iter().all(|arg| self.lies_in(arg, SMALL)),
            (_, (Op::Binary(Binary::Mul), _)) => self.lies_in(expr, SMALL),
            (_, (Op::Binary(op @ (Binary::Shl | Binary::Shr)), [value, by])) => {
                let room = if *op == Binary::Shl {
                    by.as_int().map_or(0, |by| i64::from(i32::MAX) >> (by & 31))
                } else {
                    i32::MAX.into()
                };
                self.lies_in(by, Bounds::below(32)) && self.lies_in(value, Bounds::new(0, room))
            }
            (_, (Op::Random, [count])) => self.lies_in(count, Bounds::new(0, i64::MAX)),
            _ => false,
        }
    }

    /// Whether the single site that is added to a set, or taken from it, is on the board.
    fn adds_site(&self, change: &Expr) -> bool {
        let single = std::iter::once(change).chain(change.args().iter().rev()).find(|set| *set.op() == Op::Single);
        single.is_some_and(|single| self.is_site(&single.args()[0]))
    }
}
