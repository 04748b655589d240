//! The clean-up that follows most other passes: fold what is known, and clear away what that leaves unused.

use ludc_ir::Expr;

use crate::context::Context;
use crate::optimiser::{Known, Optimiser};
use crate::{dead, propagate, rename, searches, sink};

pub(crate) fn run(optimiser: &mut Optimiser) {
    optimiser.each_body(tidy);
}

pub(crate) fn tidy(cx: &mut Context, body: &Expr, known: Known) -> Expr {
    let body = propagate::propagate(cx, body, known);
    let body = dead::drop_dead_stores(cx, &body);
    let body = sink::sink(cx, &body);
    searches::searches(cx, &body)
}

/// Tidies what a pass has made of a body, unless that is the body as it was.
pub(crate) fn tidy_if_changed(cx: &mut Context, before: &Expr, after: Expr, known: Known) -> Expr {
    if after == *before {
        return after;
    }
    // The pass may have copied code, and `propagate` needs each variable to be bound only once.
    let after = rename::freshen(cx.vars, &after);
    tidy(cx, &after, known)
}
