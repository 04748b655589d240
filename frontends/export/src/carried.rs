//! A game as an exported file holds it.

use ludc_library::parts::Selection;
use ludc_library::{Source, examples};
use serde::{Deserialize, Serialize};

/// The one that a playground opens with.
const FIRST_EXAMPLE: &str = "Catchup";

/// A text and one variant of it.
#[derive(Clone, PartialEq, Eq, Deserialize, Serialize)]
pub struct Carried {
    /// That of its file.
    pub name: String,
    pub text: String,
    pub subgames: Vec<String>,
    pub options: Vec<String>,
    pub ruleset: Option<String>,
}

impl Carried {
    pub fn new(Source { name, text, subgames, .. }: Source, Selection { options, ruleset, .. }: Selection) -> Self {
        Self { name, text, subgames, options, ruleset }
    }

    pub fn examples() -> Vec<Self> {
        let mut all = Vec::from_iter(examples::ALL);
        all.sort_by_key(|example| example.name != FIRST_EXAMPLE);
        let sources = all.iter().map(|example| Source::new(format!("{}.lud", example.name), example.text));
        sources.map(|source| Self::new(source, Selection::default())).collect()
    }

    pub fn source(&self) -> Source {
        let mut source = Source::new(&self.name, &self.text);
        source.subgames.clone_from(&self.subgames);
        source
    }

    pub fn selection(&self) -> Selection {
        Selection { options: self.options.clone(), ruleset: self.ruleset.clone(), ..Selection::default() }
    }
}
