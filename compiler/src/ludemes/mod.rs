//! Every ludeme, each declared once as a function. See [`ludc_macros::ludeme`].

pub mod prelude;
