//! The ludemes that give a number.

mod arithmetic;
mod board;
mod context;
mod piece;
mod state;
mod track;

pub use board::{column, container_named, labelled, row};
pub use piece::Census;
pub use track::{on_track, once_round};
