//! What ludc adds for games of Go: the names of points, a player that knows when to pass, dead stones, SGF and GTP.
//!
//! **Internal to ludc.** No rule is here. A game asks for all this with `(goban)` in its metadata, and must then have
//! the options and the proposals that `docs/go.md` lists.

#![forbid(unsafe_code)]

mod adviser;
mod goban;
pub mod gtp;
mod host;
mod setup;
mod sgf;
mod transcript;
mod verdict;

pub use host::{host_of, load};
