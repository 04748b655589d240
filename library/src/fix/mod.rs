//! Decides which repairs `check --fix` and an editor may make without asking.
//!
//! A diagnostic suggests the likeliest repair, and that is not enough. A wrong repair which happens to check gives
//! another game, with no error left to show it. So each suggestion is tried beside its *rivals*: the edits that would
//! undo some other single slip at that place. It is made only if it works and no rival does.
//!
//! ```text
//! (sites Emtpy)       Empty works, and no other word near it does    made
//! (result Player1 …)  Player and P1 both work                        left, with both shown
//! ```
//!
//! A game with only warnings already plays, and any repair might change how. So those are never made, except to
//! give a word the spelling that it is already read as.

mod brackets;
mod shapes;
mod summary;
mod trial;
mod words;

use std::ops::Range;

use ludc_compiler::lint::review;
use ludc_grammar::{Code, Diagnostic, Selection};

use self::trial::Trials;

/// The most repairs that are made to one file in one run.
const MAX_REPAIRS: usize = 100;

/// Text to put in place of some bytes of a game.
#[derive(Clone, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub(crate) fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    fn insertion(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }

    pub fn applied_to(&self, game: &str) -> String {
        [&game[..self.range.start], &self.text, &game[self.range.end..]].concat()
    }
}

/// What can be done about one diagnostic.
pub enum Verdict {
    /// The one plausible repair.
    Sure(Edit),
    /// Only the author can tell which of these is right, or whether any is. There may be none.
    Guesses(Vec<Edit>),
}

impl Verdict {
    /// The verdict when every plausible repair has been tried, and these are the ones that work.
    fn among(mut working: Vec<Edit>) -> Self {
        if working.len() == 1 { Self::Sure(working.remove(0)) } else { Self::Guesses(working) }
    }
}

/// Judges the repairs to one game. All its verdicts share one budget of work.
pub struct Judge<'s> {
    trials: Trials<'s>,
}

impl<'s> Judge<'s> {
    pub fn new(selection: &'s Selection) -> Self {
        Self { trials: Trials::new(selection) }
    }

    /// `found` is one of the diagnostics of `text`.
    pub fn verdict(&mut self, text: &str, found: &Diagnostic) -> Verdict {
        let suggestion = found.suggestion.as_ref().filter(|edit| text.get(edit.span.range()).is_some());
        let suggested = suggestion.map(|edit| Edit::new(edit.span.range(), &edit.replacement));
        let verdict = match suggested.clone() {
            Some(edit) if found.code == Code::OlderSpelling => return Verdict::Sure(edit),
            Some(edit) if found.is_error() && !self.trials.is_spent() => self.try_out(text, found.code, edit),
            _ => Verdict::Guesses(Vec::new()),
        };
        // Once the budget is spent, a rival may have gone untried.
        let is_settled = suggestion.is_some_and(|edit| edit.is_plausible) && !self.trials.is_spent();
        match verdict {
            Verdict::Sure(edit) if !is_settled => Verdict::Guesses(vec![edit]),
            Verdict::Guesses(edits) if edits.is_empty() => Verdict::Guesses(Vec::from_iter(suggested)),
            verdict => verdict,
        }
    }

    fn try_out(&mut self, text: &str, code: Code, suggested: Edit) -> Verdict {
        let (rules, trials) = (brackets::without_metadata(text), &mut self.trials);
        if suggested.range.end > rules.len() {
            return Verdict::Guesses(Vec::new());
        }
        match code {
            Code::UnclosedBracket | Code::ExtraBracket | Code::MismatchedBracket => {
                brackets::verdict(trials, rules, suggested)
            }
            // A pair of them can only be a string. One alone may be an apostrophe.
            Code::CurlyQuote if suggested.text.len() > 1 => Verdict::Sure(suggested),
            Code::CurlyQuote => Verdict::among(trials.fitting(rules, [suggested])),
            _ => match words::Respelling::of(rules, &suggested) {
                Some(respelling) => respelling.verdict(trials, rules, code),
                None => shapes::verdict(trials, rules, suggested),
            },
        }
    }
}

/// A game after every sure repair.
pub struct Fixed {
    pub text: String,
    pub changes: usize,
    /// Each problem that was left alone though there are ways to repair it, with those ways.
    guesses: Vec<(Diagnostic, Vec<Edit>)>,
}

impl Fixed {
    /// Gives words their capitals, all at once because an old file has many. Says whether there were any.
    fn respell(&mut self, diagnostics: &[Diagnostic]) -> bool {
        let respellings = diagnostics.iter().filter(|found| found.code == Code::OlderSpelling);
        let before = self.changes;
        for edit in respellings.filter_map(|found| found.suggestion.as_ref()) {
            // The word keeps its length, so the other spans stay true.
            self.text.replace_range(edit.span.range(), &edit.replacement);
            self.changes += 1;
        }
        self.changes > before
    }
}

/// Makes one repair at a time, because one mistake can hide the next.
pub fn fixed(text: &str, selection: &Selection) -> Fixed {
    let mut judge = Judge::new(selection);
    let mut fixed = Fixed { text: text.to_owned(), changes: 0, guesses: Vec::new() };
    'repairing: for _ in 0..MAX_REPAIRS {
        let diagnostics = review(&fixed.text, selection, false).diagnostics;
        if fixed.respell(&diagnostics) {
            continue;
        }
        for found in diagnostics {
            match judge.verdict(&fixed.text, &found) {
                Verdict::Sure(edit) => {
                    fixed =
                        Fixed { text: edit.applied_to(&fixed.text), changes: fixed.changes + 1, guesses: Vec::new() };
                    continue 'repairing;
                }
                Verdict::Guesses(edits) if edits.is_empty() => {}
                Verdict::Guesses(edits) => fixed.guesses.push((found, edits)),
            }
        }
        break;
    }
    fixed
}
