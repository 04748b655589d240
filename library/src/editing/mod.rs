//! What an editor shows and does at a place in a game's text, which may be half written.
//!
//! Places are offsets in bytes, and descriptions are Markdown. Nothing here knows an editor's protocol.

mod names;
mod typing;

use ludc_grammar::written::{defines, written};
pub use names::{Symbol, SymbolKind, definition, outline, references, rename, renameable};
pub use typing::{Completion, CompletionKind, Signature, completions, hover, signatures};

use crate::fix::Edit;

/// The game under another name, which must be fit to stand in quotes. `None` if the text holds no game.
pub fn with_title(text: &str, name: &str) -> Option<String> {
    let top = written(text);
    let title = top.iter().find(|form| form.head() == Some("game"))?.title()?;
    Some(Edit::new(title.range.clone(), format!("\"{name}\"")).applied_to(text))
}

/// The game with another body for one of its defines. `None` if it has no such define.
pub fn with_define(text: &str, name: &str, body: &str) -> Option<String> {
    let top = written(text);
    let (_, define) = defines(&top).into_iter().find(|&(defined, _)| defined == name)?;
    Some(Edit::new(define.range.clone(), format!("(define \"{name}\" {body})")).applied_to(text))
}
