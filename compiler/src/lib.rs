//! Checks a Ludii game and lowers it to the typed IR. It does no I/O.
//!
//! **Internal to `ludc`**: depend on that crate, because this one's API changes without notice.

pub mod check;
pub mod equipment;
pub mod lower;
pub mod ludemes;
pub mod signature;
