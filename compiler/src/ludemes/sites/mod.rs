//! The ludemes that give a region, and the few numbers and conditions that are worked out in the same way as one.

mod algebra;
mod around;
mod board;
mod distance;
mod equipment;

mod groups;
mod hops;
mod position;
mod rays;
mod walk;

pub use around::require_board;
pub use board::set_of;
pub use groups::passing_or_filled;

pub use position::container_sites;
