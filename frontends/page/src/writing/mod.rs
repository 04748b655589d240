//! The answers that help an author. Only the page reads them.
//!
//! None changes the session. Those that may be slow come in two steps: `of` copies what is needed from the desk, and
//! `answer` does the work without it.

mod assist;
mod inquiry;
mod offsets;
mod review;
mod study;

pub(super) use assist::{completions, hover};
pub(super) use inquiry::Inquiry;
pub(super) use review::Review;
pub(super) use study::Study;
