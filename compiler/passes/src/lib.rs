//! Makes a game's IR fast, and assembles it into the functions that the host calls.
//!
//! **Internal to ludc.** This API is not stable.
//!
//! A front end hands over plain code that visits one site at a time. [`optimise`] rewrites it, and [`assemble`] makes
//! a program that the runtime can run. No pass knows a ludeme or a game.

mod assemble;
mod evaluate;
mod rename;

use ludc_ir::Program;

pub use assemble::assemble;
pub use evaluate::evaluate;

/// How hard to work on a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// The rules as the front end wrote them: the oracle for the passes.
    None,
    Full,
}

/// Rewrites the turns and the functions, which stay in place.
pub fn optimise(program: &mut Program, level: Level) {
    if level == Level::Full {
        program.rewrite(rename::freshen);
    }
}
