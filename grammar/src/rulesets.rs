//! Reads `(rulesets {(ruleset "Ruleset/Name" {"Heading/Item"…})…})`: named sets of options.
//!
//! A ruleset applies only when asked for. Its `*` is a hint for Ludii's menus, and Ludii's loader ignores it too.

use crate::lexer::Lexeme;
use crate::options::{offer, starred_forms};
use crate::token::{Texts, Token};
use crate::{Code, Diagnostic, Fallible, Span, nearest};

pub(crate) struct Ruleset {
    /// The name as written, usually with a `Ruleset/` prefix.
    pub name: String,
    /// The items that it chooses, and where each is written.
    pub options: Vec<(String, Span)>,
}

/// The rulesets of one `(rulesets …)` form.
pub(crate) fn declare(texts: &Texts, form: &[Token]) -> Vec<Ruleset> {
    let ruleset = |(tokens, _): (&[Token], usize)| {
        // `variations:` lists alternatives that the ruleset allows but does not choose.
        let chosen = tokens.iter().take_while(|token| texts.of(token) != "variations:");
        let strings = chosen.filter(|token| token.kind == Lexeme::Str);
        let mut strings = strings.map(|token| (texts.unquoted(token).to_owned(), token.span));
        Some(Ruleset { name: strings.next()?.0, options: strings.collect() })
    };
    starred_forms(texts, form, "ruleset").into_iter().filter_map(ruleset).collect()
}

/// The ruleset called `wanted`. The prefix may be left out, and so may a closing remark such as ` (Described)`.
pub(crate) fn find<'r>(rulesets: &'r [Ruleset], wanted: &str) -> Fallible<&'r Ruleset> {
    fn unprefixed(name: &str) -> &str {
        name.strip_prefix("Ruleset/").unwrap_or(name)
    }
    fn unremarked(name: &str) -> &str {
        unprefixed(name.rsplit_once(" (").map_or(name, |(name, _)| name))
    }
    let short = unprefixed(wanted);
    let exact = rulesets.iter().find(|ruleset| unprefixed(&ruleset.name) == short);
    exact.or_else(|| rulesets.iter().find(|ruleset| unremarked(&ruleset.name) == short)).ok_or_else(|| {
        let names = rulesets.iter().map(|ruleset| ruleset.name.as_str());
        let choices: Vec<String> = names.clone().map(|name| unprefixed(name).to_owned()).collect();
        let guess = nearest(short, names.flat_map(|name| [unprefixed(name), unremarked(name)]));
        let error = Diagnostic::error(Code::UnknownRuleset, format!("this game has no ruleset `{wanted}`"));
        error.help(offer(guess, &choices, "rulesets")).into()
    })
}
