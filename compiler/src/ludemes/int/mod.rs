//! The ludemes that give a number.

mod arithmetic;
mod board;
mod census;
mod context;
mod dice;
mod piece;
mod state;
mod track;

pub use board::{column, container_named, labelled, row};
pub use census::Census;
pub use track::{on_track, once_round};
