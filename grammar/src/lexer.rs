//! Splits a file, as written, into lexemes. Comments are kept, and any text can be lexed.
//!
//! Lexemes are smaller than the language's words: `<=` is two and `P#1` is two. Options and defines paste text
//! together, so what a word is can only be decided after expansion, by the pest grammar.

use std::ops::Range;

use logos::Logos;

/// The kinds of lexeme. White space, which includes non-breaking and zero-width spaces, is skipped.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\s\u{200B}\u{FEFF}]+")]
pub enum Lexeme {
    /// From `//` to the end of the line.
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    Comment,
    /// `(`
    #[token("(")]
    Open,
    /// `)`
    #[token(")")]
    Close,
    /// `{`
    #[token("{")]
    OpenList,
    /// `}`
    #[token("}")]
    CloseList,
    /// `<`, which starts an option's tag or argument, or compares.
    #[token("<")]
    Less,
    /// `>`, which ends an option's tag or argument, or compares.
    #[token(">")]
    Greater,
    /// A string with its quotes. It may span lines, and `\"` does not end it.
    #[token("\"", rest_of_string)]
    Str,
    /// A quote that nothing closes, with the rest of the file.
    UnclosedStr,
    /// A word processor's quote.
    #[regex("[“”„‘’]")]
    CurlyQuote,
    /// `#1` to `#9`. As in Ludii, `#10` is `#1` with a zero pasted on.
    #[regex("#[1-9]")]
    Parameter,
    /// Anything else, up to and including a colon.
    #[regex(r#"[^\s\u{200B}\u{FEFF}(){}<>"“”„‘’#/:]+:?|[#/:]"#)]
    Word,
}

impl Lexeme {
    /// Whether this is `(` or `{`.
    pub fn opens(self) -> bool {
        matches!(self, Lexeme::Open | Lexeme::OpenList)
    }

    /// Whether this is `)` or `}`.
    pub fn closes(self) -> bool {
        matches!(self, Lexeme::Close | Lexeme::CloseList)
    }
}

/// The lexemes of `text`, each with its bytes.
pub fn lex(text: &str) -> impl Iterator<Item = (Lexeme, Range<usize>)> {
    // Every character starts some lexeme, so only `rest_of_string` can fail.
    Lexeme::lexer(text).spanned().map(|(lexeme, range)| (lexeme.unwrap_or(Lexeme::UnclosedStr), range))
}

fn rest_of_string(lexer: &mut logos::Lexer<Lexeme>) -> bool {
    let rest = lexer.remainder();
    let quote = rest.match_indices('"').map(|(index, _)| index).find(|&index| !rest[..index].ends_with('\\'));
    lexer.bump(quote.map_or(rest.len(), |index| index + 1));
    quote.is_some()
}
