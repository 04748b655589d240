//! The operators that make one graph from others, as methods of [`Graph`](crate::Graph).
//!
//! They differ in ways that show in a board's numbering. Some keep the cells that they are given, some find them
//! afresh, and some sort the result. Each says which.

mod combine;
mod cut;
mod derive;
mod edit;
mod split;
mod transform;

pub use edit::{Addition, Removal, VertexRef};
