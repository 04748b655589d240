//! What the library reports.

use std::fmt;
use std::sync::Arc;

use ludc_grammar::{Code, Diagnostic, Span};
use serde::Serialize;

use crate::source::Source;

/// Why something could not be done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The game's text has mistakes, or its rules failed during play. At least one of the problems is an error.
    Game(Vec<Problem>),
    /// The move is not legal in this position, or the text fits no legal move or several.
    Move(String),
    /// The back end that was asked for is not in this build or cannot run on this processor.
    Backend(String),
    /// The caller cancelled the search.
    Cancelled,
    /// An [`Agent`](crate::Agent) failed to give a legal move in time, for this reason.
    Forfeit(String),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Game(problems) => problems.iter().try_for_each(|problem| problem.fmt(formatter)),
            Self::Move(reason) | Self::Backend(reason) | Self::Forfeit(reason) => formatter.write_str(reason),
            Self::Cancelled => formatter.write_str("the search was cancelled"),
        }
    }
}

impl std::error::Error for Error {}

/// An error or a warning about a game's text. It displays as `ludc check` draws it, without colour.
#[derive(Clone)]
pub struct Problem {
    pub(crate) diagnostic: Diagnostic,
    pub(crate) source: Arc<Source>,
}

impl Problem {
    pub(crate) fn all(diagnostics: Vec<Diagnostic>, source: &Arc<Source>) -> Vec<Self> {
        diagnostics.into_iter().map(|diagnostic| Self { diagnostic, source: Arc::clone(source) }).collect()
    }

    /// Whether it stops the game. If not, it is a warning.
    pub fn is_error(&self) -> bool {
        self.diagnostic.is_error()
    }

    /// The kind of problem, such as `E0203`, which `ludc doc` explains.
    pub fn code(&self) -> &'static str {
        self.diagnostic.code.as_str()
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.diagnostic.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.diagnostic.help.as_deref()
    }

    /// Its line and its column in characters, both from 1, unless it concerns the whole file.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.diagnostic.primary.as_ref().map(|(span, _)| self.source.place(*span))
    }
}

/// A stretch of a game's text, for programs. `start` and `end` count the bytes of the text in UTF-8, from 0.
#[derive(Serialize)]
pub struct Extent {
    start: usize,
    end: usize,
    /// A line and a column, as [`Problem::place`] counts them.
    from: (usize, usize),
    /// The place just after it.
    to: (usize, usize),
}

impl Extent {
    fn of(span: Span, source: &Source) -> Self {
        let bytes = source.bytes(span);
        let (from, to) = (source.place(span), source.place(Span { start: span.end, ..span }));
        Self { start: bytes.start, end: bytes.end, from, to }
    }
}

/// A change to the text that may mend a problem.
#[derive(Serialize)]
pub struct Edit {
    span: Extent,
    replacement: String,
    /// If not, it is a guess that only the author can judge.
    plausible: bool,
}

/// The methods of [`Problem`] that are not public.
#[doc(hidden)]
pub trait ProblemInternals {
    /// What messages call the text that it is in.
    fn file(&self) -> &str;
    /// Whether the caller chose an option or a ruleset that the game lacks.
    fn is_bad_selection(&self) -> bool;
    /// The problem as a terminal shows it.
    fn drawn(&self, in_colour: bool) -> String;
    /// The message and its line: `unknown word (line 3)`.
    fn in_one_line(&self) -> String;
    /// The text that it is about, unless that is the whole file.
    fn span(&self) -> Option<Extent>;
    fn edit(&self) -> Option<Edit>;
}

impl ProblemInternals for Problem {
    fn file(&self) -> &str {
        &self.source.name
    }

    fn is_bad_selection(&self) -> bool {
        // If the game's own text asked for it, the problem has a place.
        matches!(self.diagnostic.code, Code::UnknownOption | Code::UnknownRuleset) && self.place().is_none()
    }

    fn drawn(&self, in_colour: bool) -> String {
        self.source.draw(&self.diagnostic, in_colour)
    }

    fn in_one_line(&self) -> String {
        match self.place() {
            Some((line, _)) => format!("{} (line {line})", self.message()),
            None => self.message().to_owned(),
        }
    }

    fn span(&self) -> Option<Extent> {
        self.diagnostic.primary.as_ref().map(|(span, _)| Extent::of(*span, &self.source))
    }

    fn edit(&self) -> Option<Edit> {
        self.diagnostic.suggestion.as_ref().map(|suggestion| Edit {
            span: Extent::of(suggestion.span, &self.source),
            replacement: suggestion.replacement.clone(),
            plausible: suggestion.is_plausible,
        })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.drawn(false))
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} at {:?}: {}", self.code(), self.place(), self.message())
    }
}
