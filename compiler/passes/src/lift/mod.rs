//! Vectorisation over sites: turns loops into set algebra, so that a step of every pawn is one shift and one mask.
//!
//! ```text
//! before:  for from in pawns { if empty has @forward[from] { emit #1(from, @forward[from]) } }
//! after:   emit #1(each, each+8) for each of pawns & shift(empty, -8)
//! ```
//!
//! This is sound where the rounds of the loop are independent (`independence.rs`), so that their order does not matter.
//! The order of the moves does change, which nothing may rely on. Inner loops go first. A loop is replaced only where an
//! estimate of the cost says that it pays, and a test that cannot be lifted stays a loop over the sites that pass the others.

mod conditions;
mod independence;
mod loops;

use std::collections::BTreeMap;

use ludc_ir::{Expr, Op, SiteSet, Type, Var};

pub(crate) use independence::{is_independent, stays_on_site};

use crate::context::Context;
use crate::optimiser::{Known, Optimiser};
use crate::tidy::tidy_if_changed;

/// A step in more directions than this is better taken one site at a time.
const MOST_SHIFTS: usize = 18;
/// Limits the directions that one loop is taken apart into, weighted by the size of their tests.
const BUDGET: usize = 400;

pub(crate) fn run(optimiser: &mut Optimiser) {
    optimiser.each_body(lift_and_tidy);
}

/// Lifting an inner loop can leave an outer one ready, once it has been tidied.
pub(crate) fn lift_and_tidy(cx: &mut Context, body: &Expr, known: Known) -> Expr {
    const ROUNDS: usize = 3;
    let mut body = body.clone();
    for _ in 0..ROUNDS {
        let lifted = lift(cx, &body);
        let lifted = tidy_if_changed(cx, &body, lifted, known);
        if std::mem::replace(&mut body, lifted) == body {
            break;
        }
    }
    body
}

fn lift(cx: &mut Context, expr: &Expr) -> Expr {
    if expr.is_quick() {
        return expr.clone();
    }
    let expr = expr.map(|arg| lift(cx, arg));
    let (&(Op::For(site) | Op::Filter(site)), [sites, body]) = expr.parts() else { return expr };
    if sites.ty() != Type::Sites || !sites.is_pure() {
        return expr;
    }
    let extent = cx.extent(sites).intersect(&cx.all);
    let mut lifter = Lifter { cx, site, budget: 0, expands: false };
    let mut best = expr.clone();
    // Taking each direction apart does not always pay, so the loop is also tried without.
    for expands in [false, true] {
        (lifter.budget, lifter.expands) = (BUDGET, expands);
        let lifted = match expr.op() {
            Op::Filter(_) => body.is_read_only().then(|| lifter.filter(sites, &extent, body)),
            _ => lifter.for_each(sites, &extent, body),
        };
        if let Some(lifted) = lifted.filter(|lifted| lifter.cx.cost(lifted) < lifter.cx.cost(&best)) {
            best = lifted;
        }
        if !best.mentions(&|expr| expr.op().binder() == Some(site)) {
            break;
        }
    }
    best.in_place_of(&expr)
}

/// Works on one loop.
struct Lifter<'a, 'b> {
    cx: &'a mut Context<'b>,
    /// The loop's variable.
    site: Var,
    /// How many more directions may be taken apart.
    budget: usize,
    expands: bool,
}

impl Lifter<'_, '_> {
    fn at(&self, site: usize) -> ludc_ir::statics::At {
        Some((self.site, site))
    }

    /// The members that a set can have, by their distance from the loop's site: for each distance, the sites of
    /// `extent` from which there can be one.
    fn offsets(&mut self, members: &Expr, extent: &SiteSet) -> Option<BTreeMap<i32, SiteSet>> {
        let mut offsets = BTreeMap::<i32, SiteSet>::new();
        for from in extent.iter().filter(|_| self.expands) {
            for to in self.cx.extent_at(members, self.at(from)).iter().filter(|&to| to < self.cx.sites) {
                offsets.entry(to as i32 - from as i32).or_default().insert(from);
                if offsets.len() > MOST_SHIFTS {
                    return None;
                }
            }
        }
        self.budget = self.budget.checked_sub(offsets.len() * members.size().div_ceil(8))?;
        self.expands.then_some(offsets)
    }
}
