//! What can go wrong before play, and the limits that stop it.

use ludc_ir::{Fault, Source};

/// The most sites that a set can hold.
pub(crate) const MAX_SITES: usize = 4096;
/// The most batches of moves that one position can have.
pub(crate) const MAX_BATCHES: usize = 65_536;
/// How deep recursive calls may nest.
pub(crate) const MAX_DEPTH: usize = 200;

/// Why a program cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the game has {0} sites, and the limit is {MAX_SITES}")]
    TooManySites(usize),
    #[error("the JIT is not available in this build or on this processor")]
    NoJit,
}

/// A fault that belongs to no place in the game's text.
pub(crate) fn fault(message: impl Into<String>) -> Fault {
    Fault { message: message.into(), source: Source::default() }
}
