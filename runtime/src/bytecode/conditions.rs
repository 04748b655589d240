//! Lowers conditions, as jumps wherever their value is not itself needed.

use ludc_ir::{Binary, Expr, Op, Type};

use super::Instr;
use super::lower::{Label, Lowering};
use crate::memory::Slot;

impl Lowering<'_> {
    /// Jumps if the test comes out as `when`, and else goes on.
    pub fn branch(&mut self, test: &Expr, when: bool, to: Label) {
        self.briefly(|this| this.attributed(test, |this| this.jump_on(test, when, to)));
    }

    fn jump_on(&mut self, test: &Expr, when: bool, to: Label) {
        match test.parts() {
            (&Op::Bool(value), _) if value == when => self.emit(Instr::Jump { to }),
            (Op::Bool(_), _) => {}
            (Op::Not, [inner]) => self.branch(inner, !when, to),
            (op @ (Op::And | Op::Or), [a, b]) => {
                let (decisive, end) = (*op == Op::Or, self.label());
                self.branch(a, decisive, if decisive == when { to } else { end });
                self.scoped(|this| this.branch(b, when, to));
                self.place(end);
            }
            (Op::If, [inner, then, otherwise]) => {
                let (skip, end) = (self.label(), self.label());
                self.branch(inner, false, skip);
                self.scoped(|this| this.branch(then, when, to));
                self.emit(Instr::Jump { to: end });
                self.place(skip);
                self.scoped(|this| this.branch(otherwise, when, to));
                self.place(end);
            }
            (&Op::Let(var), [value, body]) => self.bind(var, value, body, |this| this.branch(body, when, to)),
            (Op::Seq, [statements @ .., last]) => {
                statements.iter().for_each(|statement| self.statement(statement));
                self.branch(last, when, to);
            }
            (&Op::Binary(op), [a, b]) if op.is_comparison() => {
                let [a, b] = self.operands([a, b]);
                self.emit(match (op, when) {
                    (Binary::Eq, true) | (Binary::Ne, false) => Instr::JumpEq { a, b, to },
                    (Binary::Eq | Binary::Ne, _) => Instr::JumpNe { a, b, to },
                    (Binary::Lt, true) => Instr::JumpLt { a, b, to },
                    (Binary::Lt, false) => Instr::JumpLe { a: b, b: a, to },
                    (_, true) => Instr::JumpLe { a, b, to },
                    (_, false) => Instr::JumpLt { a: b, b: a, to },
                });
            }
            (Op::Contains, [sites, site]) => {
                let (proven, [a, site]) = (self.is_site(site), self.operands([sites, site]));
                self.emit_proven(Instr::JumpContains { when, a, site, to }, proven);
            }
            (Op::Any, [sites]) => self.jump_on_any(sites, when, to),
            _ => {
                let (a, b) = (self.value(test), self.frame.int(0));
                self.emit(if when { Instr::JumpNe { a, b, to } } else { Instr::JumpEq { a, b, to } });
            }
        }
    }

    fn jump_on_any(&mut self, sites: &Expr, when: bool, to: Label) {
        match sites.parts() {
            (&Op::Filter(var), [sites, test]) if stops_early(test) => {
                let found = if when { to } else { self.label() };
                self.for_each(var, sites, test, |this, _| this.branch(test, true, found));
                if !when {
                    self.emit(Instr::Jump { to });
                    self.place(found);
                }
            }
            _ => {
                let [a, b] = self.factors(sites);
                self.emit(Instr::JumpMeets { when, a, b, to });
            }
        }
    }

    /// The value of a `not`, an `and`, an `or` or an `any`.
    pub fn flag(&mut self, test: &Expr, dst: Slot) {
        match test.parts() {
            (Op::Not, [inner]) => {
                let (a, b) = (self.value(inner), self.frame.int(0));
                self.emit(Instr::Binary { op: Binary::Eq, dst, a, b });
            }
            (op @ (Op::And | Op::Or), [a, b]) if self.is_cheap(b) => {
                let [a, b] = self.operands([a, b]);
                self.emit(Instr::Binary { op: if *op == Op::Or { Binary::BitOr } else { Binary::BitAnd }, dst, a, b });
            }
            (Op::Any, [sites]) if !matches!(sites.parts(), (Op::Filter(_), [_, test]) if stops_early(test)) => {
                let [a, b] = self.factors(sites);
                self.emit(Instr::Meets { dst, a, b });
            }
            _ => {
                let (fails, end, no, yes) = (self.label(), self.label(), self.frame.int(0), self.frame.int(1));
                self.branch(test, false, fails);
                self.copy(Type::Bool, dst, yes);
                self.emit(Instr::Jump { to: end });
                self.place(fails);
                self.copy(Type::Bool, dst, no);
                self.place(end);
            }
        }
    }
}

/// Whether a search may stop at the first hit: the test changes nothing that outlives it.
fn stops_early(test: &Expr) -> bool {
    test.writes().iter().all(|var| var.class == ludc_ir::Class::Bound)
}
