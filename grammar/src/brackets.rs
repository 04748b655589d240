//! Checks that brackets pair up, and when they do not, finds the one that the author got wrong.
//!
//! Counting only shows that something is missing by the end of the file. Indentation shows where: each place at which
//! it disagrees with the brackets suggests a repair, and the repair that leaves the least disagreement is reported.
//! A file whose brackets pair up is never judged by its indentation.

use std::cmp::Reverse;

use crate::lexer::{Lexeme, lex};
use crate::token::{Texts, Token};
use crate::{Code, Diagnostic, FileId, Span};

/// Trying a repair reads the whole file, so a long file has fewer tried.
const MAX_TOKENS_REREAD: usize = 10_000_000;
const TAB_WIDTH: usize = 4;

/// A change of one bracket. The numbers are indices of tokens.
#[derive(Clone, Copy, PartialEq)]
enum Repair {
    Insert { opener: usize, before: usize },
    Replace { opener: usize, closer: usize },
    Delete { closer: usize },
}

/// Where a token stands on the page.
#[derive(Clone, Copy)]
struct Place {
    line: usize,
    /// The indentation of its line.
    indent: usize,
    starts_line: bool,
}

/// What one reading of the file found.
#[derive(Default)]
struct Reading {
    /// What the indentation asks for.
    doubts: Vec<Repair>,
    /// What would get past the bracket at which reading stopped. Empty if all pair up.
    remedies: Vec<Repair>,
    stopped_at: usize,
    left_open: usize,
}

/// The index of the first token at which brackets fail to pair up; the length if some are left open.
pub(crate) fn first_unpaired(tokens: &[Token]) -> Option<usize> {
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind.opens() {
            open.push(token.kind);
        } else if token.kind.closes() && !open.pop().is_some_and(|opener| pairs(opener, token.kind)) {
            return Some(index);
        }
    }
    (!open.is_empty()).then_some(tokens.len())
}

/// The likeliest mistake among the brackets of the game's file, if they do not pair up.
pub(crate) fn mistake(texts: &Texts, tokens: &[Token]) -> Option<Diagnostic> {
    first_unpaired(tokens)?;
    if let Some(error) = hidden_by_comment(texts, tokens) {
        return Some(error);
    }
    let places = places(texts.file(FileId::Game), tokens);
    let Reading { doubts, remedies, .. } = read(tokens, &places, None);
    let affordable = MAX_TOKENS_REREAD / tokens.len();
    let repair = doubts.into_iter().take(affordable).chain(remedies).min_by_key(|&repair| {
        let reading = read(tokens, &places, Some(repair));
        (Reverse(reading.stopped_at), reading.left_open, reading.doubts.len())
    })?;
    let unopened =
        if let Repair::Delete { closer } = repair { missing_opener(texts, tokens, &places, closer) } else { None };
    Some(unopened.unwrap_or_else(|| describe(texts, tokens, repair)))
}

/// A comment that ends with the very brackets that the file lacks.
fn hidden_by_comment(texts: &Texts, tokens: &[Token]) -> Option<Diagnostic> {
    let text = texts.file(FileId::Game);
    let comments = lex(text)
        .filter(|(kind, range)| *kind == Lexeme::Comment && text[range.clone()].trim_end().ends_with([')', '}']));
    comments.take(MAX_TOKENS_REREAD / tokens.len() / 10).find_map(|(_, range)| {
        let comment = text[range.clone()].trim_end();
        let surplus = comment.matches([')', '}']).count().checked_sub(comment.matches(['(', '{']).count())?;
        let words = comment.trim_end_matches([')', '}', ' ']);
        let cut = comment.rmatch_indices([')', '}']).take(surplus).last().filter(|(cut, _)| *cut >= words.len())?.0;
        let (before, after) =
            tokens.split_at(tokens.partition_point(|token| (token.span.start as usize) < range.start));
        let brackets: Vec<Token> = lex(&comment[cut..]).map(|(kind, _)| Token { kind, ..tokens[0] }).collect();
        first_unpaired(&[before, &brackets, after].concat()).is_none().then(|| {
            let span =
                Span { file: FileId::Game, start: range.start as u32, end: (range.start + comment.len()) as u32 };
            let hidden = &comment[cut..];
            Diagnostic::error(
                Code::UnclosedBracket,
                format!("a closing `{hidden}` is missing, because it is inside a comment"),
            )
            .primary(span, format!("this comment hides `{hidden}`"))
            .help("a comment runs to the end of its line: move the bracket before the `//`")
            .suggest(span, format!("{hidden} {}", comment[..cut].trim_end()))
        })
    })
}

/// The opening bracket that a spare closing one was meant for, if something shows where that belongs.
fn missing_opener(texts: &Texts, tokens: &[Token], places: &[Place], closer: usize) -> Option<Diagnostic> {
    let (at, bracket, edit) = if tokens[closer].kind == Lexeme::Close {
        // A word with a small letter is a ludeme, and a ludeme follows a bracket.
        let is_bare_ludeme = |&index: &usize| {
            let (word, before) = (texts.of(&tokens[index]), tokens[..index].last().map(|before| before.kind));
            let is_alone = tokens[index].spaced || index == 0 || texts.of(&tokens[index - 1]).ends_with(':');
            word.starts_with(char::is_lowercase)
                && word.chars().all(char::is_alphabetic)
                && is_alone
                && !matches!(before, Some(Lexeme::Open | Lexeme::Less))
                && tokens[index + 1].kind != Lexeme::Greater
        };
        let top = (0..closer)
            .rfind(|&index| places[index].starts_line && places[index].indent == 0 && !tokens[index].kind.closes());
        let word = tokens[(top.unwrap_or(0)..closer).rfind(is_bare_ludeme)?].span;
        (word, "(", Span { end: word.start, ..word })
    } else {
        let lines_up = |&index: &usize| places[index].starts_line && places[index].indent <= places[closer].indent;
        let first = (0..closer)
            .rfind(lines_up)
            .filter(|&first| places[closer].starts_line && places[first].indent == places[closer].indent)?;
        let line = (first..closer).take_while(|&index| places[index].line == places[first].line);
        let last = line.last().filter(|&last| !tokens[last].kind.closes() && tokens[last].kind != Lexeme::OpenList)?;
        let span = tokens[first].span.to(tokens[last].span);
        (span, "{", Span { start: span.end, ..span })
    };
    let place = if bracket == "(" { "before" } else { "after" };
    let error = Diagnostic::error(
        Code::ExtraBracket,
        format!("an opening `{bracket}` is missing, so a closing one is unmatched"),
    )
    .primary(at, format!("it seems to belong {place} this"))
    .secondary(tokens[closer].span, "one closing bracket too many by this point");
    let spaced = if bracket == "{" && !texts.written(at).ends_with(':') { " {" } else { bracket };
    Some(error.help(format!("add `{bracket}`, or remove the extra closing bracket")).suggest(edit, spaced))
}

fn pairs(opener: Lexeme, closer: Lexeme) -> bool {
    (opener == Lexeme::Open) == (closer == Lexeme::Close)
}

fn places(text: &str, tokens: &[Token]) -> Vec<Place> {
    let mut place = Place { line: 0, indent: 0, starts_line: true };
    let mut gap_start = 0;
    let mut next = |token: &Token| {
        let gap = &text[gap_start..token.span.start as usize];
        place.starts_line = gap_start == 0 || gap.contains(['\n', '\r']);
        if place.starts_line {
            let margin = gap.rsplit(['\n', '\r']).next().unwrap_or_default();
            place.line += 1;
            place.indent = margin.chars().map(|space| if space == '\t' { TAB_WIDTH } else { 1 }).sum();
        }
        gap_start = token.span.end as usize;
        place
    };
    tokens.iter().map(&mut next).collect()
}

fn read(tokens: &[Token], places: &[Place], repair: Option<Repair>) -> Reading {
    let mut reading = Reading::default();
    let mut open: Vec<usize> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match repair {
            Some(Repair::Insert { before, .. }) if before == index => drop(open.pop()),
            Some(Repair::Delete { closer }) if closer == index => continue,
            _ => {}
        }
        reading.doubts.extend(open.last().and_then(|&opener| doubt(tokens, places, opener, index)));
        if token.kind.opens() {
            open.push(index);
        } else if token.kind.closes() {
            let delete = Repair::Delete { closer: index };
            reading.remedies = match open.pop() {
                Some(opener) if pairs(tokens[opener].kind, token.kind) => continue,
                Some(opener) if repair == Some(Repair::Replace { opener, closer: index }) => continue,
                Some(opener) => {
                    vec![Repair::Replace { opener, closer: index }, Repair::Insert { opener, before: index }, delete]
                }
                None => vec![delete],
            };
            return Reading { stopped_at: index, ..reading };
        }
    }
    if matches!(repair, Some(Repair::Insert { before, .. }) if before == tokens.len()) {
        open.pop();
    }
    reading.remedies.extend(open.last().map(|&opener| Repair::Insert { opener, before: tokens.len() }));
    Reading { stopped_at: tokens.len(), left_open: open.len(), ..reading }
}

/// What the indentation asks for at token `index`, given that the brackets put it inside `opener`.
fn doubt(tokens: &[Token], places: &[Place], opener: usize, index: usize) -> Option<Repair> {
    let (outer, here) = (places[opener], places[index]);
    // A closing bracket may line up with its partner's line; anything else inside is indented further.
    let looks_inside = |index: usize| {
        places[index].indent > outer.indent || (places[index].indent == outer.indent && tokens[index].kind.closes())
    };
    if here.starts_line && !looks_inside(index) {
        return Some(Repair::Insert { opener, before: index });
    }
    if !tokens[index].kind.closes() {
        return None;
    }
    let closes_early = if here.line == outer.line {
        outer.starts_line && places.get(index + 1).is_some_and(|next| next.starts_line && next.indent > outer.indent)
    } else if here.starts_line {
        here.indent > outer.indent
    } else {
        places[opener].starts_line
            && places.get(index + 1).is_some_and(|next| next.starts_line)
            && looks_inside(index + 1)
    };
    closes_early.then_some(Repair::Delete { closer: index })
}

fn describe(texts: &Texts, tokens: &[Token], repair: Repair) -> Diagnostic {
    let partner = |opener: usize| if tokens[opener].kind == Lexeme::Open { ")" } else { "}" };
    match repair {
        Repair::Delete { closer } => {
            let (span, found) = (tokens[closer].span, texts.of(&tokens[closer]));
            Diagnostic::error(Code::ExtraBracket, format!("there is an extra `{found}`"))
                .primary(span, "one closing bracket too many by this point")
                .help("remove it or an earlier one, or add the opening bracket that it was meant for")
                .suggest(span, "")
        }
        Repair::Replace { opener, closer } => {
            let (span, found, wanted) = (tokens[closer].span, texts.of(&tokens[closer]), partner(opener));
            Diagnostic::error(
                Code::MismatchedBracket,
                format!("mismatched brackets: expected `{wanted}`, found `{found}`"),
            )
            .primary(span, format!("this should be `{wanted}`"))
            .secondary(tokens[opener].span, "to close this")
            .suggest(span, wanted)
        }
        Repair::Insert { opener, before } => unclosed(texts, tokens, opener, before, partner(opener)),
    }
}

fn unclosed(texts: &Texts, tokens: &[Token], opener: usize, before: usize, wanted: &str) -> Diagnostic {
    let opening = if texts.head(&tokens[opener..]).is_some() && !tokens[opener + 1].spaced {
        tokens[opener].span.to(tokens[opener + 1].span)
    } else {
        tokens[opener].span
    };
    let message = format!("`{}` is missing its closing `{wanted}`", texts.written(opening));
    let error = Diagnostic::error(Code::UnclosedBracket, message);
    let last = tokens[before - 1].span;
    let gap_end = tokens.get(before).map_or(texts.file(FileId::Game).len() as u32, |next| next.span.start);
    if let Some(comment) = swallowing_comment(texts, Span { end: gap_end, ..opening }, wanted) {
        return error
            .primary(comment, format!("this comment hides a `{wanted}`"))
            .secondary(opening, "opened here")
            .help("a comment runs to the end of its line: move the bracket before the `//`");
    }
    let help = if before == tokens.len() {
        format!("the file ends first: add `{wanted}`, or check whether the file was cut short")
    } else {
        format!("add `{wanted}`")
    };
    let error = error.primary(opening, "never closed").help(help).suggest(Span { start: last.end, ..last }, wanted);
    if last.end == opening.end { error } else { error.secondary(last, "it seems to end after this") }
}

/// The last comment in `region` that ends with a closing bracket which it did not open.
fn swallowing_comment(texts: &Texts, region: Span, wanted: &str) -> Option<Span> {
    let text = texts.written(region);
    let swallows = |comment: &str| {
        comment.trim_end().ends_with([')', '}'])
            && comment.matches(wanted).count() > comment.matches(if wanted == ")" { '(' } else { '{' }).count()
    };
    let (_, range) =
        lex(text).filter(|(kind, range)| *kind == Lexeme::Comment && swallows(&text[range.clone()])).last()?;
    Some(Span { start: region.start + range.start as u32, end: region.start + range.end as u32, ..region })
}
