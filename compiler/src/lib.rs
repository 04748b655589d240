//! Checks a Ludii game and lowers it to the typed IR. It does no I/O.
//!
//! **Internal to `ludc`**: depend on that crate, because this one's API changes without notice.

mod advice;
pub mod assist;
pub mod check;
mod compile;
pub mod equipment;
pub mod lint;
pub mod lower;
mod ludemes;
pub mod observe;
mod rulesheet;
pub mod signature;
pub mod trace;

pub use compile::{Compilation, PRELUDE, bug, compile, compile_watched, guarded, title};
pub use lower::Rules;
