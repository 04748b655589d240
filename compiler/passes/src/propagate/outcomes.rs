//! What follows from a test coming out one way or the other.

use ludc_ir::{Binary, Bounds, Class, Expr, Op, Type};

use super::Propagator;

impl Propagator<'_, '_> {
    /// Whether a short statement does nothing anyway when its test fails, such as taking a piece off an empty site.
    pub(super) fn is_needless(&mut self, test: &Expr, statement: &Expr) -> bool {
        const SHORT: usize = 48;
        let is_plain = statement.writes().iter().all(|var| var.class != Class::Marker);
        if *test.op() != Op::Contains || !test.is_speculable() || !is_plain || statement.size() > SHORT {
            return false;
        }
        let before = self.facts.clone();
        self.assume(test, false);
        let is_idle = self.expr(statement).is_unit();
        self.facts = before;
        is_idle
    }

    pub(super) fn either(&mut self, test: &Expr, then: &Expr, otherwise: &Expr) -> [Expr; 2] {
        let before = self.facts.clone();
        self.assume(test, true);
        let then = self.expr(then);
        let after_then = std::mem::replace(&mut self.facts, before);
        self.assume(test, false);
        let otherwise = self.expr(otherwise);
        self.facts.join(after_then);
        [then, otherwise]
    }

    /// Takes note that a test, which has just been evaluated, came out one way.
    pub(super) fn assume(&mut self, test: &Expr, outcome: bool) {
        match test.parts() {
            (&Op::Bool(value), _) => self.facts.is_unreachable |= value != outcome,
            _ if !test.is_read_only() => {}
            (Op::Not, [inner]) => self.assume(inner, !outcome),
            (op @ (Op::And | Op::Or), args) if outcome == (*op == Op::And) => {
                args.iter().for_each(|arg| self.assume(arg, outcome));
            }
            (Op::And | Op::Or, [a, b]) if test.size() <= 32 => {
                self.assume_either(a, b, outcome);
                self.facts.learn(test.clone(), outcome.into());
            }
            (Op::Binary(Binary::Ne | Binary::Lt | Binary::Le), _) if !outcome => self.assume(&test.negated(), true),
            (Op::Binary(Binary::Eq), [a, b]) if !outcome => self.assume(&a.differs(b), true),
            (&Op::Binary(op), [a, b]) => {
                self.facts.learn(test.clone(), true.into());
                self.facts.learn(test.negated(), false.into());
                self.narrow(op, a, b);
            }
            (Op::Contains, [sites, site]) => self.assume_member(sites, site, outcome),
            _ => self.facts.learn(test.clone(), outcome.into()),
        }
    }

    /// Takes note of what follows both from one test coming out this way, and from only the other doing so.
    pub(super) fn assume_either(&mut self, a: &Expr, b: &Expr, outcome: bool) {
        let before = self.facts.clone();
        self.assume(a, outcome);
        let first = std::mem::replace(&mut self.facts, before);
        self.assume(a, !outcome);
        self.assume(b, outcome);
        self.facts.join(first);
    }

    /// Takes note of a comparison that holds.
    fn narrow(&mut self, op: Binary, a: &Expr, b: &Expr) {
        if op == Binary::Eq && b.is_constant() {
            self.facts.learn(a.clone(), b.clone());
        }
        let (left, right, gap) = (self.bounds(a), self.bounds(b), i64::from(op == Binary::Lt));
        let limits = match op {
            Binary::Eq => [right, left],
            Binary::Ne if right.low == right.high => {
                let [low, high] = [left.low, left.high].map(|end| i64::from(end == right.low));
                [Bounds::new(left.low.saturating_add(low), left.high.saturating_sub(high)), Bounds::ANY]
            }
            Binary::Ne => return,
            _ => [
                Bounds::new(i64::MIN, right.high.saturating_sub(gap)),
                Bounds::new(left.low.saturating_add(gap), i64::MAX),
            ],
        };
        for (side, limit) in [a, b].into_iter().zip(limits) {
            if let Some(var) = side.as_var().filter(|var| var.ty == Type::Int) {
                self.facts.limit(var, self.bounds_of(var).meet(limit));
            }
        }
    }
}
