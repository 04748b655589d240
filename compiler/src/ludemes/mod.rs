//! Every ludeme, each declared once as a function. See [`ludc_macros::ludeme`].

mod board;
mod bool;
mod cards;
pub mod clauses;
mod constants;
mod directions;
pub mod dominoes;
mod equipment;
pub mod int;
pub mod ints;
mod locus;
mod lookahead;
mod moves;
mod naming;
pub mod players;
pub mod prelude;
pub mod puzzle;
mod pyramid;
pub mod range;
mod rules;
pub mod sites;
