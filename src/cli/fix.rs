//! Makes the edits that diagnostics suggest. One mistake can hide the next, so it goes round until none is left.

use ludc_compiler::lint::review;
use ludc_grammar::{Code, Selection, Suggestion};

const MAX_ROUNDS: usize = 20;

/// The text after the safe edits, and how many there were.
pub(super) fn fixed(text: &str, selection: &Selection) -> (String, usize) {
    let (mut text, mut count) = (text.to_owned(), 0);
    // A bracket is placed by a guess from the indentation, which stands only if the game then makes sense.
    let mut before_guess = None;
    for _ in 0..MAX_ROUNDS {
        let review = review(&text, selection, false);
        before_guess = before_guess.filter(|_| review.checked.is_none());
        let mut edits: Vec<&Suggestion> = review
            .diagnostics
            .iter()
            .filter_map(|found| found.suggestion.as_ref())
            .filter(|edit| edit.is_safe)
            .collect();
        if edits.is_empty() {
            break;
        }
        let is_bracket = |code| matches!(code, Code::UnclosedBracket | Code::ExtraBracket | Code::MismatchedBracket);
        if review.diagnostics.iter().any(|found| is_bracket(found.code)) {
            before_guess.get_or_insert_with(|| (text.clone(), count));
        }
        edits.sort_by_key(|edit| edit.span.start);
        let mut untouched = u32::MAX;
        for edit in edits.into_iter().rev() {
            if edit.span.end < untouched && text.get(edit.span.range()).is_some() {
                text.replace_range(edit.span.range(), &edit.replacement);
                (untouched, count) = (edit.span.start, count + 1);
            }
        }
    }
    before_guess.unwrap_or((text, count))
}
