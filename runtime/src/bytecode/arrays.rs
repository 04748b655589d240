//! Lowers the work on a whole array, which machine code does many elements at a time.
//!
//! Two loops are vectorised: `for site in sites { array[site] = value }`, and
//! `for at in 0..length { array[at] = array[at] + @table[row + at] }`.

use ludc_ir::{Binary, Expr, Op, SiteSet, Type, Var};

use super::Instr;
use super::lower::{Lowering, NOWHERE};
use crate::Backend;
use crate::intrinsics::arrays::{self, Comparison, Elements};
use crate::memory::Slot;

impl Lowering<'_> {
    /// The first elements of an array, up to `most`.
    fn elements(&self, array: Var, most: usize) -> Elements {
        let info = &self.program.vars[array];
        Elements { start: self.slot(array), width: info.width, len: info.len.min(most) }
    }

    pub fn scan(&mut self, array: Var, comparison: Comparison, value: &Expr, dst: Slot) {
        let (value, elements) = (self.value(value), self.elements(array, self.layout.sites));
        self.routine(NOWHERE, arrays::scan(dst, elements, comparison, value, self.layout.set_words));
    }

    /// Lowers a loop as vectors, if it can be, and tells whether it did.
    pub fn vectorised(&mut self, repeated: &Expr) -> bool {
        let (Some(counter), [items @ .., body]) = (repeated.op().binder(), repeated.args()) else { return false };
        // A few vectors are too little work to count.
        let statement = match body.parts() {
            (Op::Seq, [spend, statement]) if matches!(spend.op(), Op::Spend(..)) => statement,
            _ => body,
        };
        let (&Op::Store(array), [index, value]) = statement.parts() else { return false };
        if self.backend != Backend::Jit || array.ty != Type::Array || index.as_var() != Some(counter) {
            return false;
        }
        match items {
            [sites] if sites.ty() == Type::Sites => self.fill(array, counter, sites, value),
            [start, end] if start.as_int() == Some(0) => self.add_row(array, counter, [start, end, body], value),
            _ => None,
        }
        .is_some()
    }

    fn fill(&mut self, array: Var, site: Var, sites: &Expr, value: &Expr) -> Option<()> {
        let elements = self.elements(array, self.layout.sites);
        if !elements.are_few() || !value.is_speculable() || value.uses(site) || value.uses(array) {
            return None;
        }
        let is_short = elements.len < self.layout.sites;
        let sites = if is_short { sites.intersect(SiteSet::first(elements.len)) } else { sites.clone() };
        let [sites, value] = self.operands([&sites, value]);
        self.routine(NOWHERE, arrays::fill(elements, sites, value));
        Some(())
    }

    fn add_row(&mut self, array: Var, at: Var, [first, end, body]: [&Expr; 3], value: &Expr) -> Option<()> {
        let (Op::Binary(Binary::Add), [old, addend]) = value.parts() else { return None };
        let (Op::Lookup(table), [index]) = addend.parts() else { return None };
        let (Op::Binary(Binary::Add), [row, offset]) = index.parts() else { return None };
        let elements = self.elements(array, usize::try_from(end.as_int()?).ok()?);
        let is_fixed = row.is_speculable() && !row.uses(at) && !row.uses(array);
        let last_row = table.values.len().checked_sub(elements.len)?;
        if *old != array.load(at) || offset.as_var() != Some(at) || !is_fixed || !elements.are_few() {
            return None;
        }
        let (start, _) = Some(self.lookup_table(table)).filter(|&(_, width)| usize::from(width) == elements.width)?;
        let (row, outside, done) = (self.value(row), self.label(), self.label());
        let (zero, last_row) = (self.frame.int(0), self.frame.int(last_row as i64));
        self.emit(Instr::JumpLt { a: row, b: zero, to: outside });
        self.emit(Instr::JumpLt { a: last_row, b: row, to: outside });
        self.routine(NOWHERE, arrays::add_row(elements, start, row));
        self.emit(Instr::Jump { to: done });
        self.place(outside);
        self.mark_seldom();
        self.for_range(at, first, end, body);
        self.place(done);
        Some(())
    }
}
