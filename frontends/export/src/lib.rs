//! The file that `ludc export` writes: the page of `ludc serve`, with its server compiled to WebAssembly.
//!
//! **Internal to ludc.** This crate is compiled twice. In the command, [`page`] puts the file together. In the browser,
//! [`worker`] runs in two workers, which share no memory:
//!
//! ```text
//! page ── requests ──▶ desk ── errands ──▶ searcher
//! ```
//!
//! The *desk* is the server, and compiles. The *searcher* plays the computer's side on a copy of the game, and is
//! cancelled by being ended. A panic ends a worker too, so the page holds all that it takes to start either afresh.

#![deny(unsafe_code)]

mod carried;
#[cfg(not(target_family = "wasm"))]
mod file;
pub mod worker;

pub use carried::Carried;
#[cfg(not(target_family = "wasm"))]
pub use file::page;

/// This crate as WebAssembly, in zlib's format.
#[cfg(feature = "module")]
pub const MODULE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/module.wasm.zlib"));
