//! Why a front end's request was not carried out.

use std::fmt;

use crate::internals::ProblemInternals;
use crate::{Error, Problem};

/// Unlike the public [`Error`], it can hold any reason. It displays as one line.
#[derive(Debug)]
pub enum Refusal {
    /// The request was at fault.
    Request(String),
    /// The game was at fault.
    Game(Vec<Problem>),
}

impl Refusal {
    pub fn new(reason: impl Into<String>) -> Self {
        Self::Request(reason.into())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::Game(problems) => Self::Game(problems),
            other => Self::Request(other.to_string()),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Game(problems) => Self::Game(problems),
            Refusal::Request(reason) => Self::Move(reason),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Request(reason) => formatter.write_str(reason),
            Self::Game(problems) => {
                let first = problems.iter().find(|problem| problem.is_error());
                formatter.write_str(&first.map(Problem::in_one_line).unwrap_or_default())
            }
        }
    }
}
