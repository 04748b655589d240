//! A game's text as a tree of typed parts, for programs that write games.

mod parts;
mod variation;

use ludc_compiler::check::{capitalise, check};
pub use ludc_compiler::prefix::{Offer, Prefix, Prospect};
use ludc_compiler::{PRELUDE, guarded};
use ludc_grammar::limits::MAX_FILE_BYTES;
use ludc_grammar::{Diagnostic, Node, Parsed, Selection, format, parse, rulesheet};
use ludc_ir::with_stack;
pub use parts::Part;
pub use variation::Change;

use crate::{Error, Problem, Source};

/// A game that type-checks, with its options, defines and ranges expanded.
pub struct Description {
    text: String,
    game: Node,
    metadata: Vec<Node>,
    /// Each comes before its children, so the game is the first.
    parts: Vec<Part>,
}

impl Description {
    pub fn parse(source: Source, selection: &Selection) -> Result<Self, Error> {
        let read = with_stack(|| guarded(|| Self::read(&source.text, selection)).unwrap_or_else(|bug| Err(vec![*bug])));
        read.map_err(|errors| Error::Game(Problem::all(errors, &source.into())))
    }

    fn read(text: &str, selection: &Selection) -> Result<Self, Vec<Diagnostic>> {
        rulesheet::refuse(text, "made a tree").map_err(|refusal| vec![*refusal])?;
        let mut written = parse(text, PRELUDE, selection);
        capitalise(&mut written, text);
        let Some(game) = written.game.as_ref() else { return Err(errors_of(written)) };
        let checked = check(game, &written, text)?;
        // Read again, to learn where each part is in the text that is printed.
        let text = printed(&written);
        let mut reread = parse(&text, "", &Selection::default());
        let Some(printed_game) = reread.game.take() else {
            return Err(errors_of(reread).into_iter().map(once_expanded).collect());
        };
        let parts = parts::list(&checked, &printed_game, &written.map, &reread.map);
        Ok(Self { text, game: printed_game, metadata: reread.metadata, parts })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The game with other text in the place of one part. The part keeps its label, unless the text is empty.
    pub fn replace(&self, part: usize, text: &str) -> Result<Self, Error> {
        let Part { span, label, .. } = &self.parts[part];
        // Otherwise `4) (` would reach out of its place.
        format(text)
            .map_err(|error| Error::Game(Problem::all(vec![*error], &Source::new("the new text", text).into())))?;
        let dropped = label.as_ref().filter(|_| text.trim().is_empty()).map_or(0, |label| label.len() + ":".len());
        // The new text may end in a comment.
        let end = if text.contains("//") { "\n" } else { "" };
        let whole = [&self.text[..span.start - dropped], text, end, &self.text[span.end..]].concat();
        Self::parse(Source::new("game", whole), &Selection::default())
    }
}

/// Indented, unless that would be too large to read again.
fn printed(parsed: &Parsed) -> String {
    let on_one_line = || parsed.game.iter().chain(&parsed.metadata).map(|form| format!("{form}\n")).collect();
    Some(parsed.expanded()).filter(|text| text.len() <= MAX_FILE_BYTES).unwrap_or_else(on_one_line)
}

/// An error in the printed text, which the author has not seen.
fn once_expanded(error: Diagnostic) -> Diagnostic {
    Diagnostic::error(error.code, format!("once it is expanded, {}", error.message))
}

fn errors_of(parsed: Parsed) -> Vec<Diagnostic> {
    parsed.diagnostics.into_iter().filter(Diagnostic::is_error).collect()
}
