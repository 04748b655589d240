//! Takes whole tokens one at a time, and keeps a frame for each bracket that is open.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use ludc_grammar::NodeKind;
use ludc_grammar::limits::MAX_DEPTH;
use ludc_grammar::written::{defines, written};

use super::choices::NEVER;
use super::frame::Frame;
use super::tokens::{Token, is_expanded, literal};
use crate::PRELUDE;
use crate::check::proper_spelling;

/// The forms that are taken out of a file before the game is read.
pub(super) const DECLARATIONS: [&str; 4] = ["define", "option", "rulesets", "metadata"];

static BUILT_IN: LazyLock<BTreeSet<&str>> =
    LazyLock::new(|| defines(&written(PRELUDE)).into_iter().map(|(name, _)| name).collect());

#[derive(Clone, Default)]
pub(super) struct Reader {
    pub frames: Vec<Frame>,
    /// Whether the last token was a `(` that waits for its head.
    pub awaits_head: bool,
    /// How many brackets are open in a declaration or in a call of a define. What is in them is not judged.
    pub unjudged: usize,
    awaits_name_of_define: bool,
    defines: Arc<BTreeSet<String>>,
    pub has_game: bool,
    /// Whether something was let through without knowing what it stands for.
    pub has_guessed: bool,
    pub is_dead: bool,
}

impl Reader {
    pub fn take(&mut self, token: Token) {
        if self.is_dead {
            return;
        }
        if self.unjudged > 0 {
            self.pass_over(token);
        } else if std::mem::take(&mut self.awaits_head) {
            self.take_head(token);
        } else if token == Token::Open {
            self.awaits_head = true;
        } else if self.frames.is_empty() {
            self.take_outside(token);
        } else {
            self.take_argument(token);
        }
        let is_stuck = self.frames.last().is_some_and(|frame| frame.cost() >= NEVER);
        self.is_dead |= is_stuck || self.frames.len() + self.unjudged > MAX_DEPTH;
    }

    pub fn takes_anything(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.open_slots().iter().any(|slot| slot.choices.takes_anything))
    }

    fn opened_by(&self, head: &str) -> Frame {
        self.frames.last().map_or_else(|| Frame::root(head), |frame| Frame::form(&frame.open_slots(), head))
    }

    fn pass_over(&mut self, token: Token) {
        let is_name = std::mem::replace(&mut self.awaits_name_of_define, token == Token::Word("define"));
        match token {
            Token::Open | Token::OpenList => self.unjudged += 1,
            Token::Close | Token::CloseList => self.unjudged -= 1,
            Token::Str(name) if is_name => drop(Arc::make_mut(&mut self.defines).insert(name.to_owned())),
            _ => {}
        }
    }

    fn take_head(&mut self, token: Token) {
        match token {
            Token::Word(head) if DECLARATIONS.contains(&head) => {}
            _ if self.frames.is_empty() && self.has_game => self.guess(),
            // Ludii ignores any other form outside the game.
            Token::Word(head) if self.frames.is_empty() && !matches!(head, "game" | "match") => self.has_guessed = true,
            _ if self.takes_anything() => self.guess(),
            // Ludii overlooks a colon after the head.
            Token::Word(head) | Token::Label(head) if !is_expanded(head) => {
                self.has_guessed |= token != Token::Word(head);
                return self.frames.push(self.opened_by(head));
            }
            Token::OpenList | Token::CloseList => self.is_dead = true,
            _ => self.guess(),
        }
        self.unjudged = 1;
        self.pass_over(token);
    }

    /// Words between the forms of a file are ignored.
    fn take_outside(&mut self, token: Token) {
        self.has_guessed = true;
        self.is_dead = matches!(token, Token::Close | Token::CloseList);
        self.unjudged = usize::from(token == Token::OpenList);
    }

    fn take_argument(&mut self, token: Token) {
        let Some(mut frame) = self.frames.pop() else { return };
        match token {
            Token::Close | Token::CloseList => return self.close(&frame, token == Token::CloseList),
            Token::OpenList => {
                let list = Frame::list(&frame.open_slots());
                self.frames.push(std::mem::replace(&mut frame, list));
            }
            // Ludii takes no notice of a label inside a list.
            Token::Label(_) if frame.is_list() => self.has_guessed = true,
            Token::Label(label) => self.has_guessed |= frame.label.replace(label.to_owned()).is_some(),
            Token::Word(word) if !is_expanded(word) => frame = self.after_word(&frame, word),
            Token::Str(text) if let Some(after) = self.after_string(&frame, text) => frame = after,
            _ => {
                frame = frame.after_unknown();
                self.has_guessed = true;
            }
        }
        self.frames.push(frame);
    }

    /// None if the string is a define. One that does not fit as a string may be a define that is declared further on.
    fn after_string(&self, frame: &Frame, text: &str) -> Option<Frame> {
        let after = frame.after_literal(&NodeKind::Str(text.to_owned()));
        let is_define = self.defines.contains(text) || BUILT_IN.contains(text) || after.cost() >= NEVER;
        (!is_define).then_some(after)
    }

    fn after_word(&mut self, frame: &Frame, word: &str) -> Frame {
        let proper = proper_spelling(word);
        self.has_guessed |= proper.is_some();
        let literal = literal(proper.as_deref().unwrap_or(word));
        self.is_dead |= literal.is_none();
        literal.map_or_else(|| frame.clone(), |literal| frame.after_literal(&literal))
    }

    fn close(&mut self, inner: &Frame, is_list: bool) {
        // A label with no value is dropped.
        self.has_guessed |= inner.label.is_some();
        self.is_dead = inner.is_list() != is_list || inner.endings().next().is_none();
        match self.frames.last_mut() {
            Some(outer) => *outer = outer.after_bracket(inner),
            None => self.has_game = true,
        }
    }

    fn guess(&mut self) {
        self.has_guessed = true;
        match self.frames.last_mut() {
            Some(frame) => *frame = frame.after_unknown(),
            None => self.has_game = true,
        }
    }
}
