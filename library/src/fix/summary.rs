//! Tells the author what `check --fix` did, and what it left to them.

use super::{Edit, Fixed};
use crate::Source;
use crate::text::counted;

/// How many characters are shown on each side of an edit.
const CONTEXT: usize = 30;

/// The most characters that are shown of one choice.
const WIDTH: usize = 110;

impl Fixed {
    /// `source` holds the fixed text.
    pub fn summary(&self, source: &Source) -> String {
        let mut summary = match self.changes {
            0 => format!("Changed nothing in {}.\n", source.name),
            changes => format!("Made {} in {}.\n", counted(changes, "change"), source.name),
        };
        for (found, edits) in &self.guesses {
            let line = found.primary.as_ref().map_or(1, |(span, _)| source.place(*span).0);
            let errors = self.guesses.iter().filter(|(other, _)| other.is_error()).count();
            let unless =
                if edits.len() == 1 && found.is_error() && errors > 1 { " while other errors remain" } else { "" };
            summary += &format!(
                "Left {} on line {line}, because a repair would be a guess{unless}. It could be:\n",
                found.code
            );
            for edit in edits {
                summary += &format!("    line {}: {}\n", source.line_of(edit.range.start) + 1, edit.preview(source));
            }
        }
        summary
    }
}

impl Edit {
    /// How an editor's menu shows it.
    pub fn title(&self, source: &Source) -> String {
        let is_word = !self.range.is_empty() && self.text.contains(char::is_alphabetic);
        // A bracket alone would not tell one choice from the next.
        let shown = if is_word { ludc_grammar::one_line(&self.text, 40) } else { self.preview(source) };
        format!("Change to `{shown}`")
    }

    /// The edited text with a little of what is around it, on one line.
    fn preview(&self, source: &Source) -> String {
        let Source { text, .. } = source;
        let [first, last] = [self.range.start, self.range.end].map(|offset| source.line(source.line_of(offset)));
        let start = text.floor_char_boundary(self.range.start.saturating_sub(CONTEXT)).max(first.start);
        let end = text.floor_char_boundary(self.range.end + CONTEXT).min(last.end);
        let ellipsis = |omitted: &str| if omitted.trim().is_empty() { "" } else { "…" };
        let edited = [&text[start..self.range.start], &self.text, &text[self.range.end..end]].concat();
        let edited = ludc_grammar::one_line(&edited, WIDTH);
        let after = if edited.ends_with('…') { "" } else { ellipsis(&text[end..last.end]) };
        format!("{}{edited}{after}", ellipsis(&text[first.start..start]))
    }
}
