//! Makes a game's IR fast, and assembles it into the functions that the host calls.
//!
//! **Internal to ludc.** This API is not stable.
//!
//! A front end hands over plain code that visits one site at a time. [`optimise`] rewrites it, and [`assemble`] makes
//! a program that the runtime can run. No pass knows a ludeme or a game. `pipeline.rs` lists the passes in
//! order, and `tests/ir/` shows each on a small program.

mod assemble;
mod common_subexpressions;
mod constants;
mod context;
mod counters;
mod dead;
mod early_exits;
mod evaluate;
mod explain;
mod hoist;
mod inline;
mod invariants;
mod lazy_filters;
mod lift;
mod merge_effects;
mod merge_similar;
mod optimiser;
mod outline;
mod pipeline;
mod planes;
mod play_rules;
mod preconditions;
mod pretests;
mod propagate;
mod rename;
mod searches;
mod shortcuts;
mod sink;
mod split_arrays;
mod symmetry;
mod tests_as_sets;
mod tidy;
mod tries;
mod truth;
mod unify;
mod unroll;

use ludc_ir::{Program, with_stack_for_levels};

use optimiser::Optimiser;

pub use assemble::{MoveLog, assemble, assemble_with_log};
pub use counters::{Counter, counters};
pub use dead::{irrelevant_to_play, leftovers};
pub use evaluate::evaluate;
pub use explain::{Verdict, explain};
pub use pipeline::{optimise_addition, pass_names, run_passes};
pub use symmetry::{Reader, Shown, ShownSymmetry, Symmetries, shown_symmetries, symmetries};
pub use tests_as_sets::tests_as_sets;

/// How hard to work on a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// The rules as the front end wrote them, with only `tests_as_sets` applied: the oracle for the other passes.
    None,
    Full,
}

/// Rewrites the turns and the functions, which stay in place.
pub fn optimise(program: &mut Program, level: Level) {
    match level {
        Level::Full => optimise_watched(program, |_, _| {}),
        Level::None => with_stack_for_levels(program.depth(), || tests_as_sets::run(&mut Optimiser::new(program))),
    }
}

/// Optimises in full, and shows `watch` the program after each pass, with the name of the pass.
pub fn optimise_watched(program: &mut Program, mut watch: impl FnMut(&'static str, &Program)) {
    with_stack_for_levels(program.depth(), || pipeline::optimise(program, &mut watch));
}
