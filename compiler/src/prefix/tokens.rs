//! Splits text that may stop anywhere into the tokens that are whole, and the rest.

use ludc_grammar::NodeKind;
use ludc_grammar::lexer::{Lexeme, lex};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token<'t> {
    Open,
    OpenList,
    Close,
    CloseList,
    /// Without its colon.
    Label(&'t str),
    Word(&'t str),
    /// Without its quotes.
    Str(&'t str),
}

/// The tokens, and the word, string or comment that more text could still add to.
pub(super) fn split(text: &str) -> (Vec<Token<'_>>, &str) {
    let mut tokens = Vec::new();
    let mut word: Option<std::ops::Range<usize>> = None;
    for (kind, range) in lex(text) {
        let piece = &text[range.clone()];
        let is_in_word =
            matches!(kind, Lexeme::Word | Lexeme::Less | Lexeme::Greater | Lexeme::Parameter | Lexeme::CurlyQuote);
        let ended = word.take_if(|word| !is_in_word || word.end < range.start);
        tokens.extend(ended.map(|word| Token::Word(&text[word])));
        match kind {
            Lexeme::Open => tokens.push(Token::Open),
            Lexeme::OpenList => tokens.push(Token::OpenList),
            Lexeme::Close => tokens.push(Token::Close),
            Lexeme::CloseList => tokens.push(Token::CloseList),
            Lexeme::Str => tokens.push(Token::Str(&piece[1..piece.len() - 1])),
            Lexeme::Comment | Lexeme::UnclosedStr if range.end == text.len() => return (tokens, piece),
            Lexeme::Comment => {}
            _ if word.is_none() && piece.ends_with(':') => tokens.push(Token::Label(&piece[..piece.len() - 1])),
            _ => word = Some(word.map_or(range.start, |word| word.start)..range.end),
        }
    }
    tokens.extend(word.take_if(|word| word.end < text.len()).map(|word| Token::Word(&text[word])));
    (tokens, word.map_or("", |word| &text[word]))
}

/// What a word is as an argument. A whole number that is too large is nothing.
pub(super) fn literal(word: &str) -> Option<NodeKind> {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return Some(NodeKind::Name(word.to_owned()));
    }
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return word.parse().ok().map(NodeKind::Int);
    }
    let number: f64 = word.strip_suffix(['f', 'F']).unwrap_or(word).parse().ok()?;
    number.is_finite().then_some(NodeKind::Float(number))
}

/// Whether a word is replaced before the game is checked, as `<Board:size>`, `P#1` and `0..7` are.
pub(super) fn is_expanded(word: &str) -> bool {
    (word.contains('<') && word.contains('>')) || word.contains('#') || word.contains("..")
}

/// Whether more text could make it such a word, or a comment.
pub(super) fn may_become_expanded(start: &str) -> bool {
    let starts_range = start.strip_suffix('.').is_some_and(|first| first.is_empty() || first.parse::<i32>().is_ok());
    start.contains(['<', '#']) || start.contains("..") || start.ends_with('/') || starts_range
}
