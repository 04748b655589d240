//! What can go wrong before play, and the limits that stop it.

use ludc_ir::{Fault, Source};

/// The most sites that a set can hold.
pub(crate) const MAX_SITES: usize = 4096;
/// The most batches of moves that one position can have.
pub(crate) const MAX_BATCHES: usize = 65_536;
/// The most moves that one position can have, if they are to be listed.
pub(crate) const MAX_MOVES: u64 = 1_000_000;
/// How deep recursive calls may nest.
pub(crate) const MAX_DEPTH: usize = 200;
/// The steps of work allowed for setting a game up, for listing the moves of one position, and for playing one move.
pub const MAX_WORK: u64 = 1_000_000_000;

/// Why a program cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the game has {0} sites, and the limit is {MAX_SITES}")]
    TooManySites(usize),
    #[error("the JIT is not available in this build or on this processor")]
    NoJit,
    /// A bug in the compiler, not in the game.
    #[error("the compiler made an invalid program: {0}")]
    Invalid(String),
}

pub(crate) fn fault(message: impl Into<String>, source: Source) -> Fault {
    Fault { message: message.into(), source }
}
