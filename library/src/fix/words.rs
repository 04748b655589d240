//! A word that is misspelt. Its rivals are the other words that it could be a slip for.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use ludc_compiler::PRELUDE;
use ludc_compiler::signature::table;
use ludc_grammar::Code;
use ludc_grammar::lexer::{Lexeme, lex};
use strsim::osa_distance;

use super::trial::Trials;
use super::{Edit, Verdict, shapes};

/// Comparing words takes quadratic time, and nobody types one this long.
const MAX_WORD_BYTES: usize = 100;

/// Every head, keyword, label and name of the language.
static LANGUAGE: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    let mut words = BTreeSet::from(["define", "option", "item"]);
    for form in table().all() {
        words.extend(form.spelling.split(' '));
        for parameter in form.ludeme.parameters {
            words.extend(parameter.label);
            let shapes = parameter.shape.lists().into_iter().chain([parameter.shape]);
            words.extend(shapes.flat_map(|shape| shape.names()));
        }
    }
    words
});

/// An edit that changes the letters of one word, and nothing else.
pub(super) struct Respelling<'t> {
    range: Range<usize>,
    written: &'t str,
    meant: String,
}

impl<'t> Respelling<'t> {
    pub fn of(text: &'t str, edit: &Edit) -> Option<Self> {
        let old = &text[edit.range.clone()];
        if !old
            .split(is_letter)
            .filter(|gap| !gap.is_empty())
            .eq(edit.text.split(is_letter).filter(|gap| !gap.is_empty()))
        {
            return None;
        }
        let pairs = words_in(old).zip(words_in(&edit.text));
        let changed: Vec<_> = pairs.filter(|((_, written), (_, meant))| written != meant).collect();
        let [((at, written), (_, meant))] = changed[..] else { return None };
        let start = edit.range.start + at;
        Some(Self { range: start..start + written.len(), written, meant: meant.to_owned() })
    }

    pub fn verdict(&self, trials: &mut Trials, text: &str, code: Code) -> Verdict {
        let compiles = code == Code::NoSuchItem;
        let suggested = Edit::new(self.range.clone(), &self.meant);
        let after = trials.trouble(&suggested.applied_to(text), compiles);
        if self.written.len() > MAX_WORD_BYTES || after >= trials.trouble(text, compiles) {
            return Verdict::Guesses(Vec::new());
        }
        let distance = distance(self.written, &self.meant);
        let mut working = vec![suggested];
        for rival in near_words(text, self.range.clone(), &self.meant, distance) {
            if !trials.is_spent() && trials.trouble(&rival.applied_to(text), compiles) <= after {
                working.push(rival);
            }
        }
        // `(Next)` may be `(next)`, or what is left of `(score Next)`. Only a game with no other error can tell.
        let is_quoted = text[..self.range.start].ends_with('"');
        let is_known = if is_quoted { quoted_uses(text, self.written) > 1 } else { LANGUAGE.contains(self.written) };
        let start = self.range.start - usize::from(is_quoted);
        let heads = if is_known { shapes::dropped_heads(text, start) } else { Vec::new() };
        working.extend(trials.fitting(text, heads.iter().cloned()));
        let is_tested = heads.is_empty() || after.is_well_formed();
        if is_tested && self.is_slip(text, code) { Verdict::among(working) } else { Verdict::Guesses(working) }
    }

    /// Whether the word looks mistyped, and not chosen.
    fn is_slip(&self, text: &str, code: Code) -> bool {
        let Self { written, meant, .. } = self;
        let distance = distance(written, meant);
        // A digit says which player or which piece, so `Player1` is no slip for `Player`.
        let is_close = distance <= 2 && 3 * distance < written.len() && digits(written) == digits(meant);
        let is_another_word = distance > 0 && LANGUAGE.contains(written) && code != Code::NoSuchItem;
        // Of a name that is declared once and used once, either may be the one that is misspelt.
        let uses = |name: &str| quoted_uses(text, name);
        let is_outvoted = match code {
            Code::NoSuchItem => uses(meant) > uses(written),
            // Whichever it is, the game plays the same. A built-in define is declared elsewhere.
            Code::UnknownDefine => uses(meant) == 0 || uses(meant) >= uses(written),
            _ => true,
        };
        let is_doubled = text[..self.range.start].trim_end().rsplit([' ', '(']).next() == Some(written);
        is_close && !is_another_word && is_outvoted && !is_doubled
    }
}

/// The edits that put another word at `range`: each is about as near to what is written there as `meant`, which is
/// `nearest` slips away, or else starts with it.
pub(super) fn near_words(text: &str, range: Range<usize>, meant: &str, nearest: usize) -> Vec<Edit> {
    let written = &text[range.clone()];
    let is_near = |word: &str| match nearest {
        _ if word.len() > MAX_WORD_BYTES => false,
        _ if word.starts_with(written) => true,
        0 => distance(written, word) == 0 || osa_distance(written, word) == 1,
        // `P1` for `Player1`.
        _ if digits(word) == digits(written) && stem(word) != word && written.starts_with(stem(word)) => true,
        _ => distance(written, word) <= nearest + usize::from(digits(word) == digits(written)),
    };
    // A piece is declared as `Pawn`, so `Pawn1` need not be anywhere in the text.
    let owned = [1, 2].map(|owner| format!("{}{owner}", stem(meant)));
    let own_words = words_in(text).chain(words_in(PRELUDE)).map(|(_, word)| word);
    let known: BTreeSet<&str> =
        own_words.chain(LANGUAGE.iter().copied()).chain(owned.iter().map(String::as_str)).collect();
    let rivals = known.into_iter().filter(|&word| word != written && word != meant && is_near(word));
    rivals.map(|word| Edit::new(range.clone(), word)).collect()
}

/// How many strings have this name in them, with or without an owner's number.
fn quoted_uses(text: &str, name: &str) -> usize {
    let strings = lex(text).filter(|(kind, _)| *kind == Lexeme::Str);
    strings.filter(|(_, range)| words_in(&text[range.clone()]).any(|(_, word)| stem(word) == stem(name))).count()
}

/// Each run of letters and digits, with where it starts.
pub(super) fn words_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|letter| !is_letter(letter)).filter(|word| !word.is_empty());
    words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// How many slips of the fingers apart two words are, leaving case aside.
fn distance(a: &str, b: &str) -> usize {
    osa_distance(&a.to_lowercase(), &b.to_lowercase())
}

fn digits(word: &str) -> String {
    word.matches(char::is_numeric).collect()
}

/// A word without the number at its end.
fn stem(word: &str) -> &str {
    word.trim_end_matches(char::is_numeric)
}
