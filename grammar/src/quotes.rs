//! Finds the quote that is missing or curly.
//!
//! Strings may span lines, so a missing quote turns the rest of the file inside out and only shows at its end.

use crate::lexer::Lexeme;
use crate::token::{Texts, Token};
use crate::{Code, Diagnostic, Span};

/// The first curly quote inside brackets. Prose around the game may have what it likes.
pub(crate) fn curly(texts: &Texts, tokens: &[Token]) -> Option<Diagnostic> {
    let mut depth = 0;
    let index = tokens.iter().position(|token| {
        depth += i32::from(token.kind.opens()) - i32::from(token.kind.closes());
        depth > 0 && token.kind == Lexeme::CurlyQuote
    })?;
    let first = tokens[index].span;
    let error = Diagnostic::error(Code::CurlyQuote, "strings need straight quotes, and this is a curly quote")
        .help("type `\"` instead; word processors curl quotes as you type");
    let partner = tokens[index + 1..].iter().find(|token| token.kind != Lexeme::Word);
    Some(match partner.filter(|token| token.kind == Lexeme::CurlyQuote) {
        Some(last) => {
            let content = texts.written(Span { start: first.end, end: last.span.start, ..first });
            let string = first.to(last.span);
            error.primary(string, "curly quotes").suggest(string, format!("\"{content}\""))
        }
        None => error.primary(first, "curly quote").suggest(first, "\""),
    })
}

/// The string that most likely lacks its closing quote, in a file already known to be broken.
pub(crate) fn unclosed(texts: &Texts, tokens: &[Token]) -> Option<Diagnostic> {
    // A quote with a word stuck to its right was meant to open the next string.
    let ends_at_an_opening_quote = |index: usize| {
        texts.of(&tokens[index]).contains(['\n', '(', ')'])
            && tokens.get(index + 1).is_some_and(|next| {
                !next.spaced && next.kind == Lexeme::Word && texts.of(next).starts_with(char::is_alphanumeric)
            })
    };
    let (_, string) = tokens.iter().enumerate().find(|&(index, token)| {
        token.kind == Lexeme::UnclosedStr || (token.kind == Lexeme::Str && ends_at_an_opening_quote(index))
    })?;
    let line = texts.of(string).split(['\r', '\n']).next().unwrap_or_default();
    let span = Span { end: string.span.start + line.len() as u32, ..string.span };
    let help = if line.contains(['”', '“']) {
        "close it with a straight `\"`, not a curly quote"
    } else if string.span.end == span.end {
        "the file ends first: add a `\"`, or check whether the file was cut short"
    } else {
        "add a `\"`"
    };
    let error = Diagnostic::error(Code::UnclosedString, "this string has no closing quote");
    Some(error.primary(span, "it starts here").help(help))
}
