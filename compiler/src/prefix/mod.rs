//! What may follow the start of a game's text, so that a language model can be kept to games that type-check.
//!
//! The checker asks whether a whole form fits. This keeps every overload that still could, one token at a time, and
//! knows for each how few tokens would finish the game. The answer is exact for plain text. Defines, options and ranges
//! are expanded before a game is checked, so they are let through, and the answer then errs towards yes.

mod choices;
mod frame;
mod offers;
mod reader;
mod tokens;

use ludc_grammar::limits::MAX_FILE_BYTES;

pub use choices::Choices;
pub use offers::Offer;
use offers::Offers;
use reader::{DECLARATIONS, Reader};
use tokens::{may_become_expanded, split};

/// The start of a game's text, which may stop in the middle of a word.
#[derive(Clone, Default)]
pub struct Prefix {
    reader: Reader,
    unfinished: String,
    length: usize,
}

/// Whether a prefix leads to a game that type-checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prospect {
    /// It is such a game.
    Complete,
    /// It can be finished.
    Open,
    /// That depends on what a define, an option or other loose writing stands for.
    Unsure,
    /// It has a mistake.
    Dead,
}

impl Prefix {
    pub fn push(&mut self, text: &str) {
        self.length += text.len();
        self.reader.is_dead |= self.length > MAX_FILE_BYTES;
        if self.reader.is_dead {
            return self.unfinished.clear();
        }
        let text = std::mem::take(&mut self.unfinished) + text;
        let (tokens, unfinished) = split(&text);
        tokens.into_iter().for_each(|token| self.reader.take(token));
        unfinished.clone_into(&mut self.unfinished);
    }

    /// The word, string or comment in which the text stops.
    pub fn unfinished(&self) -> &str {
        &self.unfinished
    }

    /// What may come next, or what the unfinished token may become. Each has the fewest tokens that then finish the game.
    pub fn offers(&self) -> impl Iterator<Item = (Offer, u32)> {
        Offers::after(&self.reader, &self.unfinished).costs.into_iter()
    }

    pub fn prospect(&self) -> Prospect {
        let Self { reader, unfinished, .. } = self;
        let is_outside = reader.frames.is_empty() && !reader.awaits_head;
        let is_between_tokens = unfinished.is_empty() || unfinished.starts_with("//");
        if reader.is_dead {
            Prospect::Dead
        } else if reader.unjudged > 0 {
            Prospect::Unsure
        } else if is_between_tokens && is_outside && reader.has_game {
            if reader.has_guessed { Prospect::Unsure } else { Prospect::Complete }
        } else if (is_between_tokens && !reader.awaits_head) || self.has_offer(is_between_tokens) {
            if reader.has_guessed { Prospect::Unsure } else { Prospect::Open }
        } else if is_between_tokens || is_outside || self.may_be_loose() {
            Prospect::Unsure
        } else {
            Prospect::Dead
        }
    }

    fn has_offer(&self, is_between_tokens: bool) -> bool {
        !Offers::after(&self.reader, if is_between_tokens { "" } else { &self.unfinished }).costs.is_empty()
    }

    /// Whether the unfinished token may yet be let through, though it is not on offer.
    fn may_be_loose(&self) -> bool {
        let Self { reader, unfinished, .. } = self;
        if unfinished.starts_with('"') || may_become_expanded(unfinished) || reader.takes_anything() {
            return true;
        }
        if reader.awaits_head {
            return reader.frames.is_empty() || DECLARATIONS.iter().any(|word| word.starts_with(unfinished));
        }
        let is_label_in_list = reader.frames.last().is_some_and(|frame| frame.is_list())
            && unfinished.starts_with(|first: char| first.is_ascii_lowercase());
        let in_other_case = |offer: &Offer| match offer {
            Offer::Word(word) => word.to_ascii_lowercase().starts_with(&unfinished.to_ascii_lowercase()),
            _ => false,
        };
        is_label_in_list || Offers::after(reader, "").costs.keys().any(in_other_case)
    }
}
