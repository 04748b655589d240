//! Every ludeme, each declared once as a function. See [`ludc_macros::ludeme`].

mod board;
mod equipment;
pub mod prelude;
pub mod range;
