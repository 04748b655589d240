//! Puts a quick test before a slide that only asks whether it meets a piece, as a search for check does.
//!
//! ```text
//! before:  any(rooks & slide(king, empty))
//! after:   any(rooks & @reach[king]) and any(rooks & slide(king, empty))
//! ```
//!
//! A slide never leaves its rays, so the second test cannot hold unless the first does. Mostly no such piece is in line.

use ludc_ir::{Expr, Intrinsic, Op, Table};

use crate::optimiser::Optimiser;

pub(crate) fn run(optimiser: &mut Optimiser) {
    optimiser
        .each_body(|_, body, _| body.rewrite(&mut |expr| pretest(&expr).map_or(expr.clone(), |test| test.and(&expr))));
}

fn pretest(test: &Expr) -> Option<Expr> {
    let (Op::Any, [sites]) = test.parts() else { return None };
    (*sites.op() == Op::Intersect && sites.is_quick()).then(|| widened(sites))?.map(|sites| sites.any())
}

/// An intersection with the slide in it replaced by all of its rays.
fn widened(sites: &Expr) -> Option<Expr> {
    match sites.parts() {
        (Op::Intrinsic(Intrinsic::Slide(rays)), [from, _]) => Some(Table::new("reach", rays.reach()).lookup(from)),
        (Op::Intersect, [a, b]) => widened(a).map(|a| a.intersect(b)).or_else(|| widened(b).map(|b| a.intersect(b))),
        _ => None,
    }
}
