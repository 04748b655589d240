//! Tries edits on a game, within a budget.

use ludc_compiler::check::{check, is_well_formed};
use ludc_compiler::lint::review;
use ludc_compiler::{PRELUDE, guarded};
use ludc_grammar::lexer::{Lexeme, lex};
use ludc_grammar::written::{Written, written};
use ludc_grammar::{Diagnostic, Parsed, Selection, parse};

use super::Edit;
use super::brackets::pair_up;
use super::shapes::called_define;

/// The work allowed for one file, in bytes of text read. It is a few seconds' worth.
const BUDGET: usize = 150_000_000;

/// What one node of the expanded game costs to build and check, in bytes of text read.
const NODE_COST: usize = 100;

/// Compiling a game all the way costs about as much as checking it this many times.
const COMPILING_COST: usize = 20;

/// Two working repairs already show that there is a choice. A few more help the author to make it.
const MAX_CHOICES: usize = 4;

/// How far a game is from compiling. Less is better: an error of an earlier stage hides all those of later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Trouble {
    syntax_errors: usize,
    ludeme_errors: usize,
    other_errors: usize,
}

impl Trouble {
    /// Whether every form fits a ludeme.
    pub fn is_well_formed(self) -> bool {
        self.syntax_errors + self.ludeme_errors == 0
    }
}

pub(super) struct Trials<'s> {
    selection: &'s Selection,
    budget: usize,
}

impl<'s> Trials<'s> {
    pub fn new(selection: &'s Selection) -> Self {
        Self { selection, budget: BUDGET }
    }

    pub fn is_spent(&self) -> bool {
        self.budget == 0
    }

    fn spend(&mut self, work: usize) {
        self.budget = self.budget.saturating_sub(work);
    }

    /// The first few edits after which every form fits a ludeme. Of those that say the same, the tidiest is kept.
    pub fn fitting(&mut self, text: &str, edits: impl IntoIterator<Item = Edit>) -> Vec<Edit> {
        let mut found: Vec<(Edit, String)> = Vec::new();
        for edit in edits {
            if self.is_spent() || found.len() == MAX_CHOICES {
                break;
            }
            let edited = edit.applied_to(text);
            self.spend(edited.len());
            if !pair_up(&edited) {
                continue;
            }
            let twin = found.iter().position(|(_, known)| essence(known) == essence(&edited));
            let is_wanted = twin.is_none_or(|twin| clutter(&edited) < clutter(&found[twin].1));
            if is_wanted && self.fits(&edited) {
                match twin {
                    Some(twin) => found[twin] = (edit, edited),
                    None => found.push((edit, edited)),
                }
            }
        }
        found.into_iter().map(|(edit, _)| edit).collect()
    }

    fn fits(&mut self, text: &str) -> bool {
        let (parsed, _) = self.parse(text);
        parsed.game.is_some_and(|game| guarded(|| is_well_formed(&game)).unwrap_or(false))
    }

    /// Names of pieces and the like are looked up only if `compiles` is set, because that takes far longer.
    pub fn trouble(&mut self, text: &str, compiles: bool) -> Trouble {
        let errors_in = |found: &[Diagnostic]| found.iter().filter(|found| found.is_error()).count();
        let (parsed, cost) = self.parse(text);
        let mut trouble = Trouble { syntax_errors: errors_in(&parsed.diagnostics), ludeme_errors: 0, other_errors: 0 };
        if let Some(game) = &parsed.game {
            trouble.ludeme_errors =
                guarded(|| check(game, &parsed, text).err().map_or(0, |all| all.len())).unwrap_or(1);
            self.spend(cost);
        }
        if compiles && trouble.is_well_formed() {
            trouble.other_errors = errors_in(&review(text, self.selection, false).diagnostics);
            self.spend(cost * COMPILING_COST);
        }
        trouble
    }

    /// The parsed text, and what that cost. A short text may expand to a great deal.
    fn parse(&mut self, text: &str) -> (Parsed, usize) {
        let parsed = parse(text, PRELUDE, self.selection);
        let cost = PRELUDE.len() + text.len() + NODE_COST * parsed.map.origin_count();
        self.spend(cost);
        (parsed, cost)
    }
}

/// How often a text has `((` or `()`.
fn clutter(text: &str) -> usize {
    let kinds: Vec<Lexeme> = lex(text).map(|(kind, _)| kind).collect();
    kinds.windows(2).filter(|pair| matches!(pair, [Lexeme::Open, Lexeme::Open | Lexeme::Close])).count()
}

/// The lexemes of a text, without the brackets that say nothing.
fn essence(text: &str) -> Vec<&str> {
    let mut lexemes = Vec::new();
    for item in written(text).iter().filter(|item| item.kind != Lexeme::Comment) {
        add_essence(item, false, &mut lexemes);
    }
    lexemes
}

/// `is_passed` says whether the item is an argument of a define.
fn add_essence<'t>(item: &Written<'t>, is_passed: bool, lexemes: &mut Vec<&'t str>) {
    let start = lexemes.len();
    let calls_define = called_define(item).is_some();
    let mut kinds = Vec::new();
    for inner in item.items() {
        let before = lexemes.len();
        add_essence(inner, calls_define, lexemes);
        kinds.extend((lexemes.len() > before).then_some(inner.kind));
    }
    let is_needless = match kinds[..] {
        // As in `()`, `((to))` and `("Define")`.
        [] | [Lexeme::Open | Lexeme::Str] => true,
        // `((to) (from))` is two arguments of a ludeme, but one of a define.
        [Lexeme::Open, ..] => !is_passed,
        _ => false,
    };
    if item.kind != Lexeme::Open || !is_needless {
        lexemes.insert(start, item.text);
        lexemes.extend(item.kind.opens().then_some(item.closer));
    }
}
