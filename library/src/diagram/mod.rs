//! Boards and positions as a terminal shows them.

mod board;
mod grid;
mod position;

pub use board::board;
pub(crate) use grid::draw;
pub(crate) use position::offered;
pub use position::{legal_moves, picture, standing};
