//! Boards and positions as a terminal shows them.

mod board;
mod grid;
mod position;

pub use board::board;
pub(crate) use grid::{beside, draw, rows};
pub use position::{legal_moves, picture, picture_for, standing};
pub(crate) use position::{marks, offered};
