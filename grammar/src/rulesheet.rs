//! Reads Gamemaster's rulesheets, the `.hrf` files, in which a game is a logic program.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;

use crate::limits::{MAX_DEPTH, MAX_FILE_BYTES};
use crate::source_map::Trail;
use crate::{Code, Diagnostic, Fallible, Origin, SourceMap, Span};
use generated::{Rule, Sheet};

#[allow(missing_docs)]
mod generated {
    #[derive(pest_derive::Parser)]
    #[grammar = "rulesheet.pest"]
    pub struct Sheet;
}

/// A variable, or a name with any number of arguments.
#[derive(Clone, Debug)]
pub struct Term<'t> {
    /// As it was written.
    pub name: &'t str,
    /// A variable has no arguments.
    pub is_variable: bool,
    /// What stands in its brackets.
    pub args: Vec<Term<'t>>,
    /// The whole term.
    pub span: Span,
}

/// A condition or an effect.
#[derive(Clone, Debug)]
pub struct Literal<'t> {
    /// Whether it has no `~`.
    pub is_positive: bool,
    /// Never a variable.
    pub atom: Term<'t>,
}

/// A fact, a rule or an operation.
#[derive(Clone, Debug)]
pub struct Sentence<'t> {
    /// What it makes true, or the action that it is about.
    pub head: Term<'t>,
    /// All of these must hold.
    pub conditions: Vec<Literal<'t>>,
    /// Only an operation has any.
    pub effects: Vec<Literal<'t>>,
    /// The whole sentence.
    pub origin: Origin,
}

/// Whether a text is meant as a rulesheet rather than as ludemes.
pub fn is_rulesheet(text: &str) -> bool {
    let start = text.trim_start();
    let is_like_one = start.starts_with('%')
        || start.starts_with(char::is_lowercase) && (text.contains("role(") || text.contains("role ("));
    is_like_one && !text.contains("(game \"")
}

/// An error if the text is a rulesheet, for something that can only be `done` to ludemes.
pub fn refuse(text: &str, done: &str) -> Fallible<()> {
    let error = || Box::new(Diagnostic::error(Code::Unsupported, format!("a rulesheet cannot be {done}")));
    if is_rulesheet(text) { Err(error()) } else { Ok(()) }
}

/// The sentences of a rulesheet.
pub fn parse<'t>(text: &'t str, map: &mut SourceMap) -> Fallible<Vec<Sentence<'t>>> {
    check_limits(text)?;
    let sheet = Sheet::parse(Rule::sheet, text).map_err(|error| explain(text, &error))?;
    let sentences = sheet.flat_map(Pair::into_inner).filter(|pair| pair.as_rule() == Rule::sentence);
    Ok(sentences.map(|pair| sentence(pair, map)).collect())
}

/// The error for a sheet that lacks a relation, which a comment may have swallowed.
pub fn lacks(text: &str, relation: &str) -> Diagnostic {
    let error = Diagnostic::error(Code::NoGame, format!("the rulesheet has no `{relation}`"));
    let is_swallowed = |&(at, _): &(usize, &str)| {
        text[..at].rsplit(['\n', '\r']).next().is_some_and(|line| line.len() > 80 && line.contains('%'))
    };
    match text.match_indices(relation).take(100).find(is_swallowed) {
        Some((at, _)) => error
            .primary(span(at, at + relation.len()), "this is inside a comment")
            .help("the text seems to have lost its line breaks, and a `%` comment runs to the end of its line"),
        None => error,
    }
}

fn span(start: usize, end: usize) -> Span {
    Span { start: start as u32, end: end as u32, ..Span::default() }
}

fn check_limits(text: &str) -> Fallible<()> {
    let too_much = |message: String| Box::new(Diagnostic::error(Code::LimitExceeded, message));
    if text.len() > MAX_FILE_BYTES {
        return Err(too_much(format!("the rulesheet is longer than the limit of {MAX_FILE_BYTES} bytes")));
    }
    let (mut depth, mut closer) = (0_usize, None);
    for (at, letter) in text.char_indices() {
        match (closer, letter) {
            (Some(_), '\n' | '\r') | (Some('"'), '"') => closer = None,
            (None, '%' | '"') => closer = Some(letter),
            (None, '(') if depth == MAX_DEPTH => {
                let error = too_much(format!("terms are nested deeper than the limit of {MAX_DEPTH}"));
                return Err(Box::new(error.primary(span(at, at + 1), "here")));
            }
            (None, '(') => depth += 1,
            (None, ')') => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

fn explain(text: &str, error: &pest::error::Error<Rule>) -> Box<Diagnostic> {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let Some(found) = text[at..].chars().next() else {
        let end = text.trim_end().len();
        let error = Diagnostic::error(Code::UnexpectedText, "the rulesheet ends in the middle of a sentence");
        return Box::new(error.primary(span(end, end), "here"));
    };
    let place = span(at, at + found.len_utf8());
    let wants_term =
        matches!(&error.variant, ErrorVariant::ParsingError { positives, .. } if positives.contains(&Rule::variable));
    let is_script = "{<;=/.#".contains(found) && ["function", "{", "</"].iter().any(|sign| text[at..].contains(sign));
    Box::new(match is_script {
        true => Diagnostic::error(Code::UnexpectedText, "a stylesheet follows the rules")
            .primary(place, "this is JavaScript or HTML")
            .help("remove everything after the last rule"),
        false => Diagnostic::error(Code::UnexpectedText, "this does not fit in a rulesheet")
            .primary(
                place,
                if wants_term { "a name or a variable should be here" } else { "the sentence cannot go on like this" },
            )
            .help(
                "a sentence is `fact`, `head :- a & ~b` or `action :: condition ==> effects`, with its brackets closed",
            ),
    })
}

/// A pair takes in the space and the comments after it, up to where its optional parts would be.
fn span_of(pair: &Pair<Rule>) -> Span {
    let names =
        pair.clone().into_inner().flatten().filter(|part| matches!(part.as_rule(), Rule::name | Rule::variable));
    let (whole, last) = (pair.as_span(), names.last().map_or(pair.as_span().end(), |name| name.as_span().end()));
    let closers = &whole.as_str()[last - whole.start()..];
    span(whole.start(), last + closers.split('%').next().unwrap_or_default().trim_end().len())
}

fn term(pair: Pair<'_, Rule>) -> Term<'_> {
    let (span, whole, is_variable) = (span_of(&pair), pair.as_str(), pair.as_rule() == Rule::variable);
    let mut parts = pair.into_inner();
    Term { name: parts.next().map_or(whole, |name| name.as_str()), is_variable, args: parts.map(term).collect(), span }
}

fn literals(pair: Pair<'_, Rule>) -> Vec<Literal<'_>> {
    let literal = |pair| {
        let mut parts = Pair::into_inner(pair);
        Some(Literal { atom: term(parts.next_back()?), is_positive: parts.next().is_none() })
    };
    pair.into_inner().filter_map(literal).collect()
}

fn sentence<'t>(pair: Pair<'t, Rule>, map: &mut SourceMap) -> Sentence<'t> {
    let origin = map.add_origin(span_of(&pair), Trail::default());
    let mut parts = pair.into_inner();
    let head = term(parts.next().expect("a sentence starts with its head"));
    let (conditions, effects) = match parts.next() {
        Some(operation) if operation.as_rule() == Rule::operation => {
            let mut lists = operation.into_inner().map(literals).rev();
            let effects = lists.next().unwrap_or_default();
            (lists.next().unwrap_or_default(), effects)
        }
        body => (body.map(literals).unwrap_or_default(), Vec::new()),
    };
    Sentence { head, conditions, effects, origin }
}
