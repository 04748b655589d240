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
///
/// As in Epilog, an operator is a name too: `and`, `or`, `not`, and `transition` for `==>`. A list is a chain of `cons`
/// that ends in `nil`.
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

/// What a sentence says of its head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `head :- condition`, or a fact, which has no body.
    Rule,
    /// `action :: effects`
    Operation,
    /// `function := value`
    Definition,
}

/// A fact, a rule, an operation or a definition.
#[derive(Clone, Debug)]
pub struct Sentence<'t> {
    /// Which of those it is.
    pub form: Form,
    /// What it makes true, or the action or the function that it is about.
    pub head: Term<'t>,
    /// All that follows the head.
    pub body: Option<Term<'t>>,
    /// The whole sentence.
    pub origin: Origin,
}

/// Each with its name as a term, from the loosest to the tightest.
const OPERATORS: [(&str, &str); 4] = [("==>", "transition"), ("|", "or"), ("&", "and"), ("!", "cons")];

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
    let sheet = Sheet::parse(Rule::sheet, text).map_err(|error| {
        let error = explain(text, &error);
        match open_brackets(text).ok().and_then(|open| open.first().copied()) {
            Some(at) => Box::new(error.secondary(span(at, at + 1), "this bracket is never closed")),
            None => error,
        }
    })?;
    let sentences = sheet.flat_map(Pair::into_inner).filter(|pair| pair.as_rule() == Rule::sentence);
    sentences.map(|pair| sentence(pair, map)).collect()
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

fn too_deep(place: Span) -> Box<Diagnostic> {
    let message = format!("terms are nested deeper than the limit of {MAX_DEPTH}");
    let error = Diagnostic::error(Code::LimitExceeded, message).primary(place, "here");
    Box::new(error.help("each item of a list lies one deeper than the one before"))
}

fn check_limits(text: &str) -> Fallible<()> {
    if text.len() > MAX_FILE_BYTES {
        let message = format!("the rulesheet is longer than the limit of {MAX_FILE_BYTES} bytes");
        return Err(Box::new(Diagnostic::error(Code::LimitExceeded, message)));
    }
    open_brackets(text).map(drop)
}

/// Where the brackets are that the text leaves open.
fn open_brackets(text: &str) -> Fallible<Vec<usize>> {
    let (mut open, mut closer) = (Vec::new(), None);
    for (at, letter) in text.char_indices() {
        match (closer, letter) {
            (Some(_), '\n' | '\r') | (Some('"'), '"') => closer = None,
            (None, '%' | '"') => closer = Some(letter),
            (None, '(' | '[') if open.len() == MAX_DEPTH => return Err(too_deep(span(at, at + 1))),
            (None, '(' | '[') => open.push(at),
            (None, ')' | ']') => drop(open.pop()),
            _ => {}
        }
    }
    Ok(open)
}

fn explain(text: &str, error: &pest::error::Error<Rule>) -> Box<Diagnostic> {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let Some(found) = text[at..].chars().next() else {
        let end = text.trim_end().len();
        let error = Diagnostic::error(Code::UnexpectedText, "the rulesheet ends in the middle of a sentence");
        return Box::new(error.primary(span(end, end), "here"));
    };
    let place = span(at, at + found.len_utf8());
    let wants_term = matches!(&error.variant, ErrorVariant::ParsingError { positives, .. } if positives.contains(&Rule::operand) || positives.contains(&Rule::variable));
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
    let last = match pair.as_rule() {
        Rule::compound => pair.clone().into_inner().next_back().map(|part| part.as_span().end()),
        _ => None,
    };
    span(pair.as_span().start(), last.unwrap_or(pair.as_span().end()))
}

/// A name for some terms, which covers them all.
fn applied<'t>(name: &'t str, args: Vec<Term<'t>>) -> Term<'t> {
    let span = Span { end: args[args.len() - 1].span.end, ..args[0].span };
    Term { name, is_variable: false, args, span }
}

fn term(pair: Pair<'_, Rule>, depth: usize) -> Fallible<Term<'_>> {
    let (whole, text, rule) = (span_of(&pair), pair.as_str(), pair.as_rule());
    if depth > MAX_DEPTH {
        return Err(too_deep(span(whole.start as usize, whole.start as usize + 1)));
    }
    let parts: Vec<_> = pair.into_inner().collect();
    match rule {
        Rule::expression => expression(&parts, depth),
        Rule::operand => {
            let negations = parts.len() - 1;
            let inner = term(parts[negations].clone(), depth + negations)?;
            let span = Span { end: inner.span.end, ..whole };
            Ok((0..negations).fold(inner, |inner, _| Term { span, ..applied("not", vec![inner]) }))
        }
        Rule::compound => {
            let args = parts.iter().filter(|part| part.as_rule() == Rule::expression);
            let args = args.map(|arg| term(arg.clone(), depth + 1)).collect::<Fallible<_>>()?;
            Ok(Term { name: parts[0].as_str(), is_variable: false, args, span: whole })
        }
        Rule::list => {
            let end = Term { name: "nil", is_variable: false, args: Vec::new(), span: whole };
            parts.into_iter().enumerate().try_rfold(end, |rest, (place, item)| {
                Ok(Term { span: whole, ..applied("cons", vec![term(item, depth + 1 + place)?, rest]) })
            })
        }
        _ => Ok(Term { name: text, is_variable: true, args: Vec::new(), span: whole }),
    }
}

/// `parts` are operands with operators between them. They are split at the loosest operator.
fn expression<'t>(parts: &[Pair<'t, Rule>], depth: usize) -> Fallible<Term<'t>> {
    let is = |part: &Pair<Rule>, sign: &str| part.as_rule() == Rule::operator && part.as_str() == sign;
    let Some(&(sign, name)) = OPERATORS.iter().find(|(sign, _)| parts.iter().any(|part| is(part, sign))) else {
        return term(parts[0].clone(), depth);
    };
    // `==>` and `!` take two operands, and group to the right.
    let most = if matches!(name, "and" | "or") { usize::MAX } else { 2 };
    let operands = parts.splitn(most, |part| is(part, sign)).map(|operand| expression(operand, depth + 1));
    Ok(applied(name, operands.collect::<Fallible<_>>()?))
}

fn sentence<'t>(pair: Pair<'t, Rule>, map: &mut SourceMap) -> Fallible<Sentence<'t>> {
    let mut parts = pair.into_inner();
    let head = term(parts.next().expect("a sentence starts with its head"), 0)?;
    let form = match parts.next().map(|neck| neck.as_str()) {
        Some("::") => Form::Operation,
        Some(":=") => Form::Definition,
        _ => Form::Rule,
    };
    let body = parts.next().map(|body| term(body, 0)).transpose()?;
    let origin = map.add_origin(Span { end: body.as_ref().unwrap_or(&head).span.end, ..head.span }, Trail::default());
    Ok(Sentence { form, head, body, origin })
}
