//! Loop-invariant code motion: works out before a loop what is the same in every round.
//!
//! ```text
//! before:  for from in rooks { emit … slide(from, all - occupied) }
//! after:   let same = all - occupied; for from in rooks { emit … slide(from, same) }
//! ```
//!
//! The expression must have no effect, and read nothing that the loop writes. It then runs even if the loop does not, so
//! it must also be cheap, unless every round would evaluate it.

use ludc_ir::{Class, Expr, Intrinsic, Op, Type, Var, VarSet};

use crate::context::Context;
use crate::optimiser::Optimiser;

pub(crate) fn run(optimiser: &mut Optimiser) {
    optimiser.each_body(|cx, body, _| hoist(cx, body));
}

fn hoist(cx: &mut Context, expr: &Expr) -> Expr {
    if expr.is_quick() {
        return expr.clone();
    }
    let (op, args) = expr.parts();
    let Some((body, items)) = args.split_last().filter(|_| op.is_loop()) else { return expr.map(|arg| hoist(cx, arg)) };
    let mut varying = expr.writes().clone();
    varying.add_all(body.writes());
    op.binder().into_iter().for_each(|var| varying.insert(var));
    let mut hoister = Hoister { cx, varying, found: Vec::new() };
    let body = hoister.expr(body, true);
    let found = hoister.found;
    let inner = expr.with_args(items.iter().chain([&body]).map(|arg| hoist(cx, arg)).collect::<Vec<_>>());
    found.iter().rev().fold(inner, |inner, (value, var)| var.bind(hoist(cx, value), inner))
}

struct Hoister<'a, 'b> {
    cx: &'a mut Context<'b>,
    varying: VarSet,
    found: Vec<(Expr, Var)>,
}

impl Hoister<'_, '_> {
    /// `is_certain` says that every round evaluates it.
    fn expr(&mut self, expr: &Expr, is_certain: bool) -> Expr {
        if is_worth_keeping(expr) && expr.is_inert() && !expr.reads().depends_on_any(&self.varying) {
            if let Some(known) = self.found.iter().find(|known| known.0 == *expr) {
                return known.1.get();
            }
            // A variable holds only sites, which a shift does not until it has been masked.
            let is_masked = expr.ty() != Type::Sites || self.cx.extent(expr).is_subset(&self.cx.all);
            // A call may recurse for ever, or fail, where the loop would not have made it.
            if is_masked && ((is_certain && !expr.uses(Var::ANY_STATE)) || is_cheap(expr)) {
                let var = self.cx.vars.add("same", expr.ty(), Class::Bound);
                self.found.push((expr.clone(), var));
                return var.get();
            }
        }
        let op = expr.op();
        op.binder().into_iter().for_each(|var| self.varying.insert(var));
        let (mut is_certain, last) = (is_certain, expr.args().len().saturating_sub(1));
        let arg = |(at, arg): (usize, &Expr)| {
            let is_branch = at > 0 && matches!(op, Op::If | Op::Switch | Op::And | Op::Or);
            let done = self.expr(arg, is_certain && !is_branch && !(op.is_loop() && at == last));
            is_certain &= !arg.writes().iter().any(|var| var.class == Class::Marker && var != Var::MOVES);
            done
        };
        expr.with_args(expr.args().iter().enumerate().map(arg).collect::<Vec<_>>())
    }
}

fn is_worth_keeping(expr: &Expr) -> bool {
    let is_plain_read = matches!(expr.parts(), (_, []) | (Op::Load(_) | Op::Single | Op::Not, [_]) if expr.size() <= 2);
    !is_plain_read && (expr.ty() == Type::Sites || (matches!(expr.ty(), Type::Int | Type::Bool) && expr.size() > 3))
}

fn is_cheap(expr: &Expr) -> bool {
    let is_slow = |expr: &Expr| match expr.op() {
        Op::Intrinsic(intrinsic) => {
            !matches!(intrinsic, Intrinsic::Neighbours(_) | Intrinsic::Length | Intrinsic::Item)
        }
        _ => false,
    };
    expr.is_speculable() && !expr.mentions(&is_slow)
}
