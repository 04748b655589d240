//! All that a front end can do with a game. The command, the language server, the page, Python, Go and Halma only
//! translate between this and their own protocols.
//!
//! **Internal to ludc.** The `ludc` crate re-exports [`Game`], [`State`] and the few types around them, so their
//! inherent methods are public for ever. Anything else that a front end needs of them goes in a trait of [`internals`],
//! or in a function of one of the modules here, which may all change.
//!
//! Nothing here prints or writes a file. Only [`loading`] and [`authored`] read one.

#![forbid(unsafe_code)]

#[warn(missing_docs)]
pub mod agent;
pub mod analysis;
pub mod authored;
pub mod checking;
pub mod concepts;
#[warn(missing_docs)]
mod contest;
pub mod description;
pub mod diagram;
mod dice_cup;
pub mod diff;
pub mod editing;
#[warn(missing_docs)]
mod error;
pub mod evaluation;
pub mod extent;
pub mod fix;
#[warn(missing_docs)]
mod game;
pub mod information;
#[cfg(feature = "learning")]
pub mod learning;
pub mod loading;
mod lowered;
mod manner;
pub mod narration;
pub mod notation;
pub mod perft;
#[warn(missing_docs)]
mod player;
pub mod playouts;
pub mod portable;
#[warn(missing_docs)]
mod position;
pub mod profile;
pub mod record;
mod refusal;
mod rehearsal;
pub mod script;
pub mod secrets;
pub mod session;
mod settings;
pub mod snapshot;
pub mod solving;
mod source;
#[warn(missing_docs)]
mod state;
pub mod study;
pub mod svg;
mod tasks;
pub mod text;
pub mod trace;
pub mod trial;
pub mod variant;
pub mod workbench;

pub use agent::Agent;
pub use contest::{Forfeit, Match, Outcome, Tally};
pub use error::{Error, Problem};
pub use game::Game;
pub use lowered::Lowered;
pub use ludc_examples as examples;
pub use ludc_threads::{Pool, cores};
pub use player::{Appraisal, Budget, Player, STRATEGY_NAMES, Strategy, threads_for};
pub use position::{Action, Position, Winners};
pub use refusal::Refusal;
pub use settings::{Backend, Options, Settings, fastest_backend};
pub use source::Source;
pub use state::{Fate, Luck, Move, Piece, ShownDie, Speller, State, dice_on_table, throw_behind};

/// The methods of the public types that only ludc's own front ends may call.
pub mod internals {
    pub use crate::error::ProblemInternals;
    pub use crate::game::GameInternals;
    pub use crate::player::PlayerInternals;
    pub use crate::state::{MoveInternals, StateInternals};
}

/// Chance as a row of draws, each with a few equally likely outcomes.
pub mod draws {
    pub use crate::state::{Dealt, most_outcomes, play_with_outcomes, start_with_outcomes};
}

/// What front ends need of the crates below, so that they depend on this one alone.
pub mod parts {
    pub use ludc_board::Relation;
    pub use ludc_compiler::assist::{index, look_up, reference, search};
    pub use ludc_compiler::equipment::Equipment;
    pub use ludc_compiler::guarded;
    pub use ludc_compiler::observe::View;
    pub use ludc_grammar::limits::MAX_FILE_BYTES;
    pub use ludc_grammar::rulesheet::is_rulesheet;
    pub use ludc_grammar::{Code, Diagnostic, Selection, decode, encode_like, is_readable_in_full, text_of};
    pub use ludc_ir::{MoveKind, with_stack};
    pub use ludc_passes::Level;
    pub use ludc_threads::Instant;
    #[cfg(target_family = "wasm")]
    pub use ludc_threads::use_clock;
}
