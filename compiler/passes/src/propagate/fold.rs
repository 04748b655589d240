//! Simplifies one pure operation, given what is known of its operands.

use ludc_ir::{Binary, Bounds, Expr, Op, SiteSet, Type};

use super::Propagator;
use ludc_ir::statics;

impl Propagator<'_, '_> {
    pub(super) fn fold(&mut self, expr: Expr) -> Expr {
        if expr.is_constant() {
            return expr;
        }
        self.facts
            .value(&expr)
            .cloned()
            .or_else(|| self.by_bounds(&expr))
            .or_else(|| self.by_algebra(&expr))
            .unwrap_or(expr)
    }

    fn by_algebra(&self, expr: &Expr) -> Option<Expr> {
        let laws = if self.facts.is_lawful { self.cx.laws } else { &[] };
        matches!(expr.op(), Op::Union | Op::Intersect | Op::Without)
            .then(|| super::algebra::shorten(expr, &self.cx.all, laws))?
    }

    pub(super) fn extent(&self, sites: &Expr) -> SiteSet {
        statics::extent(sites, None, &self.cx.all, &|index| self.bounds(index))
    }

    /// How much more `b` is than `a`, if they are one number with two constants added, as in `height - 1` and `height`.
    pub(super) fn distance(&self, a: &Expr, b: &Expr) -> Option<i64> {
        fn split(sum: &Expr) -> (&Expr, i64) {
            match sum.parts() {
                (Op::Binary(Binary::Add), [base, offset]) if let Some(offset) = offset.as_int() => (base, offset),
                _ => (sum, 0),
            }
        }
        let ((base, first), (same, second)) = (split(a), split(b));
        let cannot_wrap = || {
            [self.bounds(base), Bounds::around([first, second])].iter().all(|part| part.is_within(Bounds::of_width(2)))
        };
        (base == same && base.ty() == Type::Int && base.is_inert() && cannot_wrap()).then_some(second - first)
    }

    fn by_bounds(&self, expr: &Expr) -> Option<Expr> {
        match expr.parts() {
            (&Op::Binary(op), [a, b]) if op.is_comparison() => {
                let by_offsets = || self.distance(a, b).map(|distance| op.apply(0, distance) != 0);
                Bounds::compare(op, self.bounds(a), self.bounds(b)).or_else(by_offsets).map(Expr::from)
            }
            (&Op::Binary(op @ (Binary::Min | Binary::Max)), [a, b]) => {
                let is_ordered = |a, b| Bounds::compare(Binary::Le, self.bounds(a), self.bounds(b)) == Some(true);
                let [least, most] = [[a, b], [b, a]].into_iter().find(|[a, b]| is_ordered(a, b))?;
                Some(if op == Binary::Min { least } else { most }.clone())
            }
            (Op::Contains, [sites, site]) => self.is_member(sites, site).map(Expr::from),
            (op @ (Op::Union | Op::Without), [sites, single]) if *single.op() == Op::Single => {
                (self.is_member(sites, &single.args()[0])? == (*op == Op::Union)).then(|| sites.clone())
            }
            (Op::Intersect, [sites, mask]) => {
                let (mask, extent) = (mask.as_sites()?, self.extent(sites));
                if extent.is_subset(mask) {
                    Some(sites.clone())
                } else {
                    extent.intersect(mask).is_empty().then(Expr::no_sites)
                }
            }
            (Op::Without, [sites, mask]) => {
                self.extent(sites).intersect(mask.as_sites()?).is_empty().then(|| sites.clone())
            }
            (Op::Any, [sites]) if *sites.op() == Op::Single => {
                self.bounds(&sites.args()[0]).is_within(Bounds::below(self.cx.sites)).then(|| true.into())
            }
            (Op::Get(_) | Op::Load(_) | Op::Lookup(_), _) if expr.ty() == Type::Int => {
                let bounds = self.bounds(expr);
                (bounds.low == bounds.high).then(|| bounds.low.into())
            }
            _ => None,
        }
    }
}
