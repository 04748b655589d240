//! Makes sure that no set holds a number which is no site.
//!
//! Machine code uses the members of a set as indexes, without a check. A shift can move a member past the last site,
//! and the passes drop the mask that prevents it wherever they can tell that it is needless. Where that does not follow
//! from the code alone, the mask is put back:
//!
//! ```text
//! before:  for to in shift(pawns, +8) { … }
//! after:   for to in shift(pawns, +8) & all { … }
//! ```

use rustc_hash::FxHashMap;

use crate::{Bounds, Expr, Intrinsic, Op, Program, SiteSet, Type, statics};

pub fn add_missing_masks(program: &mut Program) {
    let mut masker = Masker { all: SiteSet::first(program.sites), table_fits: FxHashMap::default() };
    program.rewrite(|_, body| masker.masked(body));
}

struct Masker {
    all: SiteSet,
    /// For each operation with a table, whether that names only sites.
    table_fits: FxHashMap<Op, bool>,
}

impl Masker {
    /// The same code, but if its value is a set, that holds only sites.
    fn masked(&mut self, expr: &Expr) -> Expr {
        let expr = self.with_masked_operands(expr);
        if expr.ty() == Type::Sites && self.may_overflow(&expr) { expr.intersect(self.all.clone()) } else { expr }
    }

    /// Set algebra passes stray numbers on without harm, so only its final result needs a mask.
    fn with_masked_operands(&mut self, expr: &Expr) -> Expr {
        match expr.op() {
            Op::Union | Op::Intersect | Op::Without | Op::Shift(_) => expr.map(|arg| self.with_masked_operands(arg)),
            _ => expr.map(|arg| self.masked(arg)),
        }
    }

    fn may_overflow(&mut self, sites: &Expr) -> bool {
        match sites.parts() {
            (Op::Union, [a, b]) => self.may_overflow(a) || self.may_overflow(b),
            (Op::Intersect, [a, b]) => self.may_overflow(a) && self.may_overflow(b),
            (Op::Without, [a, _]) | (Op::Shift(..=0), [a]) => self.may_overflow(a),
            (&Op::Shift(by), [a]) => {
                let members = statics::extent(a, None, &self.all, &|_| Bounds::ANY);
                self.may_overflow(a) || !members.shifted(by).is_subset(&self.all)
            }
            (op @ (Op::Row(_) | Op::Intrinsic(_)), _) => {
                let end = self.all.end();
                !*self.table_fits.entry(op.clone()).or_insert_with(|| end_of_table(op) <= end)
            }
            _ => false,
        }
    }
}

/// One more than the highest number that the operation can take from its table.
fn end_of_table(op: &Op) -> usize {
    match op {
        Op::Row(table) | Op::Intrinsic(Intrinsic::Neighbours(table)) => {
            table.0.iter().map(SiteSet::end).max().unwrap_or(0)
        }
        Op::Intrinsic(Intrinsic::Slide(rays) | Intrinsic::Flank(rays) | Intrinsic::Flankers(rays)) => {
            rays.0.iter().flatten().flatten().map(|&site| usize::from(site) + 1).fold(rays.0.len(), usize::max)
        }
        _ => 0,
    }
}
