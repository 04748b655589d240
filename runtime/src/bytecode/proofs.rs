//! Finds the checks that machine code can leave out.

use ludc_ir::{Binary, Bounds, Expr, Op};

use super::Instr;
use super::lower::Lowering;
use crate::Backend;

impl Lowering<'_> {
    fn lies_in(&self, expr: &Expr, bounds: Bounds) -> bool {
        self.backend == Backend::Jit && Bounds::of(expr, &self.program.vars, self.layout.sites).is_within(bounds)
    }

    pub fn is_site(&self, expr: &Expr) -> bool {
        self.lies_in(expr, Bounds::below(self.layout.sites))
    }

    /// Whether `instr`, which works out `expr`, is [proven](super::Unit::proven).
    pub fn needs_no_check(&self, expr: &Expr, instr: Instr) -> bool {
        const SMALL: Bounds = Bounds::new(1 - (1 << 30), (1 << 30) - 1);
        let is_index = |len: u32| self.lies_in(&expr.args()[0], Bounds::below(len as usize));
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
            (_, (op, _)) => *op == Op::Pick,
        }
    }

    /// Whether the single site that is added to a set, or taken from it, is on the board.
    fn adds_site(&self, change: &Expr) -> bool {
        let single = std::iter::once(change).chain(change.args().iter().rev()).find(|set| *set.op() == Op::Single);
        single.is_some_and(|single| self.is_site(&single.args()[0]))
    }
}
