//! The tokens that expansion moves around, and the ways that every stage has of finding its way among them.
//!
//! Ludii expands text, so two tokens with no space between them may be one word in the end. Whoever moves or removes
//! a token must keep [`Token::spaced`] true to what the text would have been.

use crate::lexer::{Lexeme, lex};
use crate::source_map::Trail;
use crate::{FileId, Span};

/// A lexeme on its way through expansion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Lexeme,
    /// Whether white space comes before it.
    pub spaced: bool,
    pub span: Span,
    pub trail: Trail,
    /// For a string that had text pasted into it, which of [`Texts::pasted`] it reads now.
    pub pasted: Option<u32>,
    /// For a string that names a define, that define's index.
    pub callee: Option<u32>,
}

/// The text behind the tokens.
pub(crate) struct Texts<'a> {
    game: &'a str,
    prelude: &'a str,
    pasted: Vec<String>,
    pasted_bytes: usize,
}

impl<'a> Texts<'a> {
    pub fn new(game: &'a str, prelude: &'a str) -> Self {
        Self { game, prelude, pasted: Vec::new(), pasted_bytes: 0 }
    }

    pub fn file(&self, file: FileId) -> &'a str {
        match file {
            FileId::Game => self.game,
            FileId::Prelude => self.prelude,
        }
    }

    /// A file's tokens, without its comments.
    pub fn tokens(&self, file: FileId) -> Vec<Token> {
        let mut previous_end = 0;
        let token = |(kind, range): (Lexeme, std::ops::Range<usize>)| {
            let spaced = range.start != std::mem::replace(&mut previous_end, range.end);
            let span = Span { file, start: range.start as u32, end: range.end as u32 };
            Token { kind, spaced, span, trail: Trail::default(), pasted: None, callee: None }
        };
        lex(self.file(file)).filter(|(kind, _)| *kind != Lexeme::Comment).map(token).collect()
    }

    /// What the author typed at `span`.
    pub fn written(&self, span: Span) -> &'a str {
        &self.file(span.file)[span.range()]
    }

    /// What the token reads now.
    pub fn of(&self, token: &Token) -> &str {
        token.pasted.map_or_else(|| self.written(token.span), |index| &self.pasted[index as usize])
    }

    /// A string token's text without its quotes.
    pub fn unquoted(&self, token: &Token) -> &str {
        let text = self.of(token);
        &text[1..text.len() - 1]
    }

    /// Appends `tokens` to the inside of a string, where their own quotes have no place.
    pub fn paste_into(&self, string: &mut String, tokens: &[Token]) {
        for (index, token) in tokens.iter().enumerate() {
            if index > 0 && token.spaced {
                string.push(' ');
            }
            string.push_str(if token.kind == Lexeme::Str { self.unquoted(token) } else { self.of(token) });
        }
    }

    /// The string `token`, reading `text` (quotes included) from now on.
    pub fn reworded(&mut self, token: Token, text: String) -> Token {
        self.pasted_bytes += text.len();
        self.pasted.push(text);
        Token { pasted: Some(self.pasted.len() as u32 - 1), ..token }
    }

    /// The size of all the strings made by pasting, for the caller to hold within its limit.
    pub fn pasted_bytes(&self) -> usize {
        self.pasted_bytes
    }

    /// The first word of the form that `tokens` starts with.
    pub fn head(&self, tokens: &[Token]) -> Option<&str> {
        match tokens {
            [open, word, ..] if open.kind == Lexeme::Open && word.kind == Lexeme::Word => Some(self.of(word)),
            _ => None,
        }
    }

    /// Removes every `(head …)` from `tokens`, at any depth, and returns them in order.
    pub fn extract(&self, tokens: &mut Vec<Token>, head: &str) -> Vec<Vec<Token>> {
        let mut forms = Vec::new();
        let (mut read, mut kept) = (0, 0);
        while read < tokens.len() {
            if self.head(&tokens[read..]) == Some(head) {
                let length = group_length(&tokens[read..]);
                forms.push(tokens[read..read + length].to_vec());
                read += length;
                // The form parted its neighbours, and they must not run together into one word.
                tokens.get_mut(read).into_iter().for_each(|next| next.spaced = true);
            } else {
                tokens[kept] = tokens[read];
                (read, kept) = (read + 1, kept + 1);
            }
        }
        tokens.truncate(kept);
        forms
    }
}

/// How many tokens the first item has: a bracket and all up to its partner, or else one token.
pub(crate) fn group_length<'t>(tokens: impl IntoIterator<Item = &'t Token>) -> usize {
    let (mut depth, mut length) = (0, 0);
    for token in tokens {
        depth += i32::from(token.kind.opens()) - i32::from(token.kind.closes());
        length += 1;
        if depth <= 0 {
            break;
        }
    }
    length
}

/// What stands between a form's first `skipped` tokens and its closing bracket.
pub(crate) fn inside(form: &[Token], skipped: usize) -> &[Token] {
    form.get(skipped..form.len().saturating_sub(1)).unwrap_or_default()
}

/// The text from `first` to `last` if they travelled together, or else `first` alone.
pub(crate) fn extent(first: &Token, last: &Token) -> Span {
    if first.trail == last.trail { first.span.to(last.span) } else { first.span }
}
