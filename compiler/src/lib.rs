//! Checks a Ludii game and lowers it to the typed IR. It does no I/O.
//!
//! **Internal to `ludc`**: depend on that crate, because this one's API changes without notice.

pub mod assist;
pub mod check;
mod code;
pub mod commentary;
mod compile;
pub mod coverage;
mod diagnostics;
pub mod equipment;
pub mod inquiry;
pub mod ledger;
pub mod lint;
pub mod lower;
mod ludemes;
mod memo;
pub mod observe;
mod position;
pub mod prefix;
mod rulesheet;
mod scope;
pub mod signature;
mod tables;
pub mod trace;

pub use compile::{
    Compilation, PRELUDE, bug, compile, compile_for_snapshot, compile_plainly, compile_watched, guarded, title,
};
pub use lower::Rules;
