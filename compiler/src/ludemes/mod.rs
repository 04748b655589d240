//! Every ludeme, each declared once as a function. See [`ludc_macros::ludeme`].

mod board;
pub mod clauses;
mod directions;
mod equipment;
pub mod prelude;
pub mod range;
