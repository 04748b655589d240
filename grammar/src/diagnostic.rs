//! Errors and warnings as plain data, so that the terminal, JSON and editors can each draw them their own way.

use crate::{Code, FileId, Origin, SourceMap, Span};

/// A longer trail through defines hides the mistake instead of explaining it.
const MAX_TRAIL_LABELS: usize = 3;

/// Whether a diagnostic stops the game from being compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The game cannot be played.
    Error,
    /// The game can be played, though perhaps not as its author meant.
    Warning,
}

/// An edit that an editor can apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// The text to replace; empty for an insertion.
    pub span: Span,
    /// What to put there.
    pub replacement: String,
    /// If not, only the author may make it. If so, `check --fix` makes it unless another edit would do as well.
    pub is_plausible: bool,
}

/// What is wrong, where, and what to do next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether it stops the game.
    pub severity: Severity,
    /// The kind of problem.
    pub code: Code,
    /// The problem, in a game designer's words.
    pub message: String,
    /// Where the problem is. One that concerns the whole file has no place.
    pub primary: Option<(Span, String)>,
    /// Other places that explain it.
    pub secondary: Vec<(Span, String)>,
    /// What to do next.
    pub help: Option<String>,
    /// An edit that is likely to mend it.
    pub suggestion: Option<Suggestion>,
}

impl Diagnostic {
    /// A problem that stops the game.
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            primary: None,
            secondary: Vec::new(),
            help: None,
            suggestion: None,
        }
    }

    /// A problem that does not stop the game.
    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// Whether it stops the game.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Says where the problem is.
    pub fn primary(mut self, span: Span, text: impl Into<String>) -> Self {
        self.primary = Some((span, text.into()));
        self
    }

    /// Adds a place that explains the problem.
    pub fn secondary(mut self, span: Span, text: impl Into<String>) -> Self {
        self.secondary.push((span, text.into()));
        self
    }

    /// Says what to do next.
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help = Some(text.into());
        self
    }

    /// Offers an edit, with "did you mean" as the help unless there is one. The prelude is never edited.
    pub fn suggest(mut self, span: Span, replacement: impl Into<String>) -> Self {
        let replacement = replacement.into();
        self.help.get_or_insert_with(|| format!("did you mean `{replacement}`?"));
        self.suggestion = (span.file == FileId::Game).then_some(Suggestion { span, replacement, is_plausible: true });
        self
    }

    /// Says what to do next, unless something has been said.
    pub fn or_help(mut self, text: impl FnOnce() -> String) -> Self {
        self.help.get_or_insert_with(text);
        self
    }

    /// Marks the edit as one that only the author can judge.
    pub fn doubtful(mut self) -> Self {
        self.suggestion.iter_mut().for_each(|suggestion| suggestion.is_plausible = false);
        self
    }

    /// Points at the author's own text for `origin`, and labels its way through defines and options.
    /// Every span that this adds is in the game's file.
    pub fn at(mut self, map: &SourceMap, origin: Origin, text: impl Into<String>) -> Self {
        let written = map.in_game(origin);
        let mut shown = vec![written];
        for (span, label) in map.trail_labels(origin) {
            if span.file == FileId::Game && !shown.contains(&span) && shown.len() <= MAX_TRAIL_LABELS {
                shown.push(span);
                self.secondary.push((span, label));
            }
        }
        self.help = self.help.or_else(|| map.omission(origin));
        self.primary(written, text)
    }
}

/// The candidate that `name` is most likely a slip for, if any is close. A slip of case alone is the closest.
pub fn nearest<'a, S>(name: &str, candidates: impl IntoIterator<Item = &'a S>) -> Option<&'a str>
where
    S: AsRef<str> + ?Sized + 'a,
{
    // Edit distance is quadratic, so the longer the name, the fewer candidates there is time for.
    let affordable = 2_000_000 / name.len().max(20).saturating_pow(2);
    let lowercase = name.to_lowercase();
    let tolerance = name.len().div_ceil(3);
    candidates
        .into_iter()
        .map(AsRef::as_ref)
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .take(affordable)
        .map(|candidate| (strsim::osa_distance(&lowercase, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < name.len())
        .min_by_key(|&(distance, candidate)| (distance, strsim::osa_distance(name, candidate), candidate))
        .map(|(_, candidate)| candidate)
}
