//! The order of the passes.
//!
//! One pass leaves work for another, so `tidy` and `dead_state` run several times. Lifting comes late, once constants
//! and bounds have made the loops simple.

use ludc_ir::{Expr, Program, ranges};

use crate::context::{Context, Snapshot};
use crate::optimiser::{Optimiser, VAST};
use crate::{
    common_subexpressions, constants, dead, hoist, inline, invariants, lazy_filters, lift, merge_effects,
    merge_similar, outline, planes, preconditions, pretests, propagate, rename, searches, sink, split_arrays,
    tests_as_sets, tidy, unroll,
};

/// A name, and what it does to the program.
type Pass = (&'static str, fn(&mut Optimiser));

const PIPELINE: &[Pass] = &[
    ("tests_as_sets", tests_as_sets::run),
    ("merge_effects", merge_effects::run),
    ("evaluate_start", constants::evaluate_start),
    ("outline", outline::run),
    ("merge_similar", merge_similar::run),
    ("inline", inline::run),
    ("dead_state", dead::drop_state),
    ("constant_state", constants::fold_constant_state),
    ("tidy", tidy::run),
    ("unroll", unroll::run),
    ("split_arrays", split_arrays::run_sparing_laws),
    ("dead_state", dead::drop_state),
    ("ranges", |optimiser| ranges::infer(optimiser.program)),
    ("invariants", invariants::run),
    ("tidy", tidy::run),
    ("preconditions", preconditions::run),
    ("dead_stores", dead::drop_stores),
    ("dead_state", dead::drop_state),
    ("split_arrays", split_arrays::run),
    ("dead_state", dead::drop_state),
    ("tidy", tidy::run),
    ("lift", lift::run),
    ("planes", planes::run),
    ("dead_state", dead::drop_state),
    ("lazy_filters", lazy_filters::run),
    ("pretests", pretests::run),
    ("hoist", hoist::run),
];

/// These run only as steps of `tidy` or of `assemble`. They have names so that each can be tested alone.
const STEPS: &[Pass] = &[
    ("propagate", |optimiser| optimiser.each_body(propagate::propagate)),
    ("merge_all_similar", merge_similar::run_regardless),
    ("sink", |optimiser| optimiser.each_body(|cx, body, _| sink::sink(cx, body))),
    ("searches", |optimiser| optimiser.each_body(|cx, body, _| searches::searches(cx, body))),
    ("common_subexpressions", |optimiser| optimiser.each_body(|cx, body, _| common_subexpressions::share(cx, body))),
];

pub(crate) fn optimise(program: &mut Program, watch: &mut dyn FnMut(&'static str, &Program)) {
    let mut optimiser = Optimiser::new(program);
    for (name, run) in PIPELINE {
        if is_affordable(name, optimiser.program.size()) {
            run(&mut optimiser);
            watch(name, optimiser.program);
        }
    }
}

/// A vast program gets only the passes that shrink it, until it is no longer vast.
fn is_affordable(pass: &str, nodes: usize) -> bool {
    /// Nothing would shrink this many in any reasonable time.
    const HOPELESS: usize = 4 * VAST;
    match nodes {
        ..VAST => true,
        VAST..HOPELESS => ["tests_as_sets", "merge_effects", "outline", "merge_similar"].contains(&pass),
        _ => pass == "tests_as_sets",
    }
}

/// Every name that [`run_passes`] takes. Some come more than once.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    PIPELINE.iter().chain(STEPS).map(|&(name, _)| name)
}

/// Runs only the passes with these names, in this order, for a test. An error is a name that no pass has.
pub fn run_passes<'a>(program: &mut Program, names: impl IntoIterator<Item = &'a str>) -> Result<(), &'a str> {
    let mut optimiser = Optimiser::new(program);
    for wanted in names {
        let (_, run) = PIPELINE.iter().chain(STEPS).find(|(name, _)| *name == wanted).ok_or(wanted)?;
        run(&mut optimiser);
    }
    Ok(())
}

/// Optimises code that is to be added to a program which has been optimised already.
pub fn optimise_addition(program: &mut Program, code: &Expr) -> Expr {
    let start = Snapshot::default();
    let mut cx = Context::new(&mut program.vars, program.sites, &start);
    let code = rename::freshen(cx.vars, code);
    let code = tidy::tidy(&mut cx, &code, &[]);
    lift::lift_and_tidy(&mut cx, &code, &[])
}
