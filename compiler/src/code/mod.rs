//! Builds the IR: variables, loops, lists, and the generators of moves. Nothing here knows a board or a position.
//!
//! Start at [`Builder`], then read `offer.rs` for how moves are represented.

mod builder;
mod draft;
mod lists;
mod offer;
mod queue;
mod settle;

pub use builder::{MAX_ITERATIONS, delete, delete_at, insert, insert_at, maybe};
pub use draft::{Builder, Doubled, Draft};
pub use lists::{Range, append, listed_set, written_items};
pub use offer::{KIND_SHIFT, Offer, amend, consume, self_contained, without_deferral, yields};
