//! Turns the text of a `.lud` file into a syntax tree. It knows no ludeme and does no I/O.
//!
//! **Internal to `ludc`**: depend on that crate, because this one's API changes without notice.
//!
//! The stages, in order: `lexer`, `brackets`, `options` and `rulesets`, `defines` and `expand`, then `tree`, where
//! pest parses the expanded text. Later crates rely on three promises:
//! - The tree is the one that Ludii's textual expansion gives.
//! - Every node leads back to what the author typed, through [`SourceMap`].
//! - Any text gives a tree or an error, within the [`limits`].
//!
//! Start at [`parse`].
//!
//! ```
//! use ludc_grammar::{Selection, parse};
//!
//! let text = r#"(define "Row" {0..#1}) (game "Demo" (sites ("Row" 2)))"#;
//! let parsed = parse(text, "", &Selection::default());
//! assert_eq!(parsed.expanded(), "(game \"Demo\" (sites {0 1 2}))\n");
//! ```

mod brackets;
mod code;
mod decode;
mod defines;
mod diagnostic;
mod expand;
mod format;
mod layout;
pub mod lexer;
pub mod limits;
mod node;
mod options;
mod parse;
mod quotes;
mod ranges;
mod release;
mod rulesets;
pub mod rulesheet;
mod source_map;
mod token;
mod tree;
pub mod written;

pub use code::Code;
pub use decode::{decode, encode_like, is_readable_in_full, text_of};
pub use diagnostic::{Diagnostic, Severity, Suggestion, nearest};
pub use format::{format, one_line};
pub use node::{Label, Node, NodeKind};
pub use options::{OptionGroup, Selection};
pub use parse::{Parsed, parse, with_options_chosen};
pub use release::Release;
pub use source_map::{Call, FileId, Origin, SourceMap, Span};

/// The result of a stage that cannot go on after a mistake. The box keeps the happy path small.
type Fallible<T> = Result<T, Box<Diagnostic>>;
