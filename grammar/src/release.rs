//! Which release of Ludii a game was written for. Where releases differ, its `(version "…")` decides how it plays.

use crate::lexer::Lexeme;
use crate::token::{Texts, Token};

/// A version of Ludii, such as 1.3.13. None, where a game names none, is earlier than any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release([u32; 3]);

impl Release {
    /// The release in which `(pin …)` came to hold back a ball that moves.
    pub const V1_3_13: Self = Self([1, 3, 13]);

    /// Reads `1.3.13`, or `1.4`.
    pub(crate) fn from_text(text: &str) -> Option<Self> {
        let numbers: Vec<u32> = text.trim().split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        Some(Self(std::array::from_fn(|at| numbers.get(at).copied().unwrap_or(0))))
    }

    /// The one that the `(metadata …)` forms name.
    pub(crate) fn named_in(texts: &Texts, metadata: &[Vec<Token>]) -> Option<Self> {
        let mut triples = metadata.iter().flat_map(|form| form.windows(3));
        let version = triples.find(|start| texts.head(start) == Some("version") && start[2].kind == Lexeme::Str);
        version.and_then(|start| Self::from_text(texts.unquoted(&start[2])))
    }
}
