//! The page of `ludc serve`, and its server: a game in the browser, beside its source.
//!
//! **Internal to ludc.** The server holds one session. The page shows it, and keeps nothing of its own but unsaved
//! text. No request names a file, so the only one that is ever written is the game's. Start at `server.rs`.
//!
//! All but `http.rs` also runs in the browser itself, in an exported file.

#![forbid(unsafe_code)]

mod action;
mod advice;
pub mod assets;
mod crew;
mod desk;
mod document;
mod errand;
#[cfg(not(target_family = "wasm"))]
mod http;
mod server;
mod snapshot;
mod writing;

pub use action::Action;
pub use crew::{Crew, Task};
pub use desk::Desk;
pub use document::{Document, Save};
pub use errand::{Errand, Finding};
#[cfg(not(target_family = "wasm"))]
pub use http::serve;
pub use server::{Client, Server};
