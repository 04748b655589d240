//! The bounds that keep any text from costing more than a second or 200 MB.
//!
//! Ludii's library needs at most 170 kB, 44 brackets and 190,000 tokens (Kriegspiel). A refusal names the limit it met.

use crate::{Code, Diagnostic};

/// The size of a file, in bytes.
pub const MAX_FILE_BYTES: usize = 2 << 20;

/// How deep brackets nest after expansion. Later stages recurse over the tree and count on this.
pub const MAX_DEPTH: usize = 200;

/// How deep defines are declared inside one another. Calling one from another does not count.
pub const MAX_DEFINE_NESTING: usize = 3;

/// How many tokens a game has at any point of its expansion, the items of its ranges included.
pub const MAX_TOKENS: usize = 500_000;

/// The size of the expanded text, in bytes.
pub const MAX_EXPANDED_BYTES: usize = 8 << 20;

/// How many tokens the expansion of defines may visit in all.
pub const MAX_EXPANSION_STEPS: usize = 50_000_000;

/// How many calls, and arguments carried by calls, the source map may record.
pub const MAX_SUBSTITUTIONS: usize = 1_000_000;

/// How many items one range such as `0..7` or `"A1".."C3"` stands for.
pub const MAX_RANGE_ITEMS: usize = 10_000;

/// How many items all of a game's options have together, and how many one ruleset chooses.
pub const MAX_OPTION_ITEMS: usize = 5_000;

/// How many diagnostics one stage reports. More would bury the first.
pub const MAX_DIAGNOSTICS: usize = 50;

/// The refusal for `subject` going past `limit`, which is counted in `unit`.
pub(crate) fn exceeded(subject: &str, limit: usize, unit: &str) -> Diagnostic {
    Diagnostic::error(Code::LimitExceeded, format!("{subject} exceeds the limit of {limit} {unit}"))
}
