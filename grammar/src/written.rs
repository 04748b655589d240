//! A file's brackets as the author typed them, before options and defines, with its comments.
//!
//! Any text gives a tree, so the formatter and the editor can share it. A bracket that is left open ends where the
//! next one opens in the first column, or else with the file.

use std::ops::Range;

use crate::lexer::{Lexeme, lex};
use crate::limits::MAX_DEPTH;

/// A lexeme, or a pair of brackets with what is between them.
#[derive(Clone, Debug)]
pub struct Written<'t> {
    /// For brackets, the opening one.
    pub kind: Lexeme,
    /// The lexeme's text.
    pub text: &'t str,
    /// From the lexeme to the end of the closing bracket, if there is one.
    pub range: Range<usize>,
    /// What is between the brackets.
    pub inside: Vec<Written<'t>>,
    /// The closing bracket. It is empty if there is none.
    pub closer: &'t str,
}

impl<'t> Written<'t> {
    /// What is between the brackets, without comments.
    pub fn items(&self) -> impl Iterator<Item = &Self> {
        self.inside.iter().filter(|item| item.kind != Lexeme::Comment)
    }

    /// The word after an opening round bracket.
    pub fn head(&self) -> Option<&'t str> {
        self.items()
            .next()
            .filter(|first| self.kind == Lexeme::Open && first.kind == Lexeme::Word)
            .map(|word| word.text)
    }

    /// A string's text without its quotes.
    pub fn string(&self) -> Option<&'t str> {
        (self.kind == Lexeme::Str).then(|| &self.text[1..self.text.len() - 1])
    }

    /// The string that follows the head, which names a define, a piece or a phase.
    pub fn title(&self) -> Option<&Self> {
        self.items().nth(1).filter(|second| second.kind == Lexeme::Str)
    }

    /// Shows `see` this and everything in it, in the order of the file.
    pub fn visit<'a>(&'a self, see: &mut impl FnMut(&'a Self)) {
        see(self);
        self.inside.iter().for_each(|item| item.visit(see));
    }
}

/// What is at the top of a file. Brackets nested past [`MAX_DEPTH`] are taken for words.
pub fn written(text: &str) -> Vec<Written<'_>> {
    let trusts_margin = !pairs_up(text);
    let (mut top, mut open): (_, Vec<Written>) = (Vec::new(), Vec::new());
    let mut flattened = 0_usize;
    for (kind, range) in lex(text) {
        if trusts_margin && kind == Lexeme::Open && text[..range.start].ends_with('\n') {
            close_all(&mut open, &mut top, range.start);
        }
        let mut item = Written { kind, text: &text[range.clone()], range, inside: Vec::new(), closer: "" };
        if kind.opens() && open.len() < MAX_DEPTH {
            open.push(item);
            continue;
        }
        if kind.opens() || (kind.closes() && flattened > 0) {
            flattened = if kind.opens() { flattened + 1 } else { flattened - 1 };
            item.kind = Lexeme::Word;
        } else if let Some(group) = open.pop_if(|_| kind.closes()) {
            item = Written { range: group.range.start..item.range.end, closer: item.text, ..group };
        }
        open.last_mut().map_or(&mut top, |group| &mut group.inside).push(item);
    }
    close_all(&mut open, &mut top, text.len());
    top
}

fn pairs_up(text: &str) -> bool {
    lex(text).map(|(kind, _)| i64::from(kind.opens()) - i64::from(kind.closes())).sum::<i64>() == 0
}

fn close_all<'t>(open: &mut Vec<Written<'t>>, top: &mut Vec<Written<'t>>, end: usize) {
    while let Some(mut group) = open.pop() {
        group.range.end = end;
        open.last_mut().map_or(&mut *top, |outer| &mut outer.inside).push(group);
    }
}

/// Every `(define "Name" …)` among `top`, at any depth, with its name.
pub fn defines<'w, 't>(top: &'w [Written<'t>]) -> Vec<(&'t str, &'w Written<'t>)> {
    let mut found = Vec::new();
    for item in top {
        item.visit(&mut |form| {
            found.extend(
                form.title().filter(|_| form.head() == Some("define")).and_then(|title| Some((title.string()?, form))),
            );
        });
    }
    found
}
