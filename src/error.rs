//! What the library reports.

use std::fmt;
use std::sync::Arc;

use ludc_grammar::Diagnostic;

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
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Game(problems) => problems.iter().try_for_each(|problem| problem.fmt(formatter)),
            Self::Move(reason) | Self::Backend(reason) => formatter.write_str(reason),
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

    /// Whether the caller chose an option or a ruleset that the game lacks. One that the game asks for has a place.
    #[cfg(feature = "cli")]
    pub(crate) fn is_bad_selection(&self) -> bool {
        use ludc_grammar::Code::{UnknownOption, UnknownRuleset};
        matches!(self.diagnostic.code, UnknownOption | UnknownRuleset) && self.place().is_none()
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

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.source.draw(&self.diagnostic, false))
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} at {:?}: {}", self.code(), self.place(), self.message())
    }
}
