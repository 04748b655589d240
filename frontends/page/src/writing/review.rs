//! The errors and warnings that `ludc check` gives, with their spans and their fixes.

use ludc_library::Source;
use ludc_library::checking::{self, Extras};
use ludc_library::fix::{Edit, Judge, Verdict};
use ludc_library::parts::{Code, Diagnostic, Selection};
use serde_json::{Value, json};

use super::offsets::in_units;
use crate::desk::Desk;

/// Later problems are often the echo of an earlier one, and each costs time to place.
const MOST_PROBLEMS: usize = 100;

pub struct Review {
    source: Source,
    selection: Selection,
}

impl Review {
    /// The text is checked with the options that are being played.
    pub fn of(desk: &Desk, text: &str) -> Self {
        Self { source: desk.document.source().with_text(text), selection: desk.session.recipe().settings.selection }
    }

    pub fn answer(mut self, with_fixes: bool) -> Value {
        let mut found = checking::diagnostics(&self.source, &self.selection, Extras::default());
        if found.iter().any(is_about_selection) {
            // The edit has taken away an option that was chosen. The session then plays the defaults too.
            self.selection = Selection::default();
            found = checking::diagnostics(&self.source, &self.selection, Extras::default());
        }
        let selection = self.source.with_subgames(&self.selection);
        let mut judge = with_fixes.then(|| Judge::new(&selection));
        let shown = found.iter().take(MOST_PROBLEMS).map(|found| self.problem(found, judge.as_mut()));
        json!({"problems": Vec::from_iter(shown)})
    }

    fn problem(&self, found: &Diagnostic, judge: Option<&mut Judge>) -> Value {
        let Self { source, .. } = self;
        let span = found.primary.as_ref().map(|(span, _)| *span);
        let fixes = match judge.map(|judge| judge.verdict(&source.text, found)) {
            Some(Verdict::Sure(edit)) => vec![edit],
            Some(Verdict::Guesses(edits)) => edits,
            None => Vec::new(),
        };
        let fix = |edit: &Edit| json!({"title": edit.title(source), "range": in_units(&source.text, &edit.range), "text": edit.text});
        json!({
            "isError": found.is_error(),
            "message": found.message,
            "help": found.help,
            "place": span.map(|span| source.place(span)),
            "range": span.map(|span| in_units(&source.text, &source.first_line(span))),
            "mayHaveFixes": found.suggestion.is_some(),
            "fixes": Vec::from_iter(fixes.iter().map(fix)),
        })
    }
}

fn is_about_selection(found: &Diagnostic) -> bool {
    matches!(found.code, Code::UnknownOption | Code::UnknownRuleset) && found.primary.is_none()
}
