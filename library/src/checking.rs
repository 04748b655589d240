//! What can be said of a game's text before anybody plays it.

use std::sync::Arc;

use ludc_compiler::PRELUDE;
use ludc_compiler::lint::{drop_allowed, review};
use ludc_grammar::{Diagnostic, Parsed, Selection};

use crate::{Error, Problem, Source, rehearsal};

/// What to look for besides the usual.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    /// Warn of each extension that Ludii would not load.
    pub portable: bool,
    /// Also check each item of each option and each ruleset, one at a time.
    pub all_options: bool,
}

/// The errors and the warnings.
pub fn problems(source: Source, selection: &Selection, extras: Extras) -> Vec<Problem> {
    Problem::all(diagnostics(&source, selection, extras), &Arc::new(source))
}

/// The same with their spans and suggestions, for an editor.
pub fn diagnostics(source: &Source, selection: &Selection, extras: Extras) -> Vec<Diagnostic> {
    let (mut known, others) = of_variant(source, selection, extras.portable);
    for (name, variant) in others.into_iter().filter(|_| extras.all_options) {
        for mut found in of_variant(source, &variant, extras.portable).0 {
            if !known.iter().any(|known| known.code == found.code && known.primary == found.primary) {
                found.message += &format!(" (with the {name})");
                known.push(found);
            }
        }
    }
    known
}

/// What is wrong with one variant, and the other variants with what to call each.
fn of_variant(source: &Source, selection: &Selection, portable: bool) -> (Vec<Diagnostic>, Vec<(String, Selection)>) {
    let mut compilation = review(&source.text, &source.with_subgames(selection), portable);
    let others = other_variants(&compilation.parsed, selection);
    let mut found = std::mem::take(&mut compilation.diagnostics);
    if found.iter().any(Diagnostic::is_error) {
        return (found, others);
    }
    let mut in_play = rehearsal::warnings(source, selection, compilation);
    if !in_play.is_empty() {
        drop_allowed(&source.text, &mut in_play);
    }
    // These come last, because what goes wrong in play is often the result of a slip that has been found already.
    found.extend(in_play);
    (found, others)
}

fn other_variants(parsed: &Parsed, selection: &Selection) -> Vec<(String, Selection)> {
    let mut variants = Vec::new();
    for option in &parsed.options {
        for (_, item) in option.items.iter().enumerate().filter(|(index, _)| *index != option.chosen) {
            let (item, mut variant) = (format!("{}/{item}", option.category), selection.clone());
            variant.options.push(item.clone());
            variants.push((format!("option `{item}`"), variant));
        }
    }
    for ruleset in &parsed.rulesets {
        let name = ruleset.strip_prefix("Ruleset/").unwrap_or(ruleset);
        variants.push((format!("ruleset `{name}`"), Selection { ruleset: Some(ruleset.clone()), ..selection.clone() }));
    }
    variants
}

/// The text, laid out in the standard way.
pub fn formatted(source: &Source) -> Result<String, Error> {
    ludc_grammar::format(&source.text).map_err(|error| failure(vec![*error], source))
}

/// The game after its options and defines are expanded.
pub fn expanded(source: &Source, selection: &Selection) -> Result<String, Error> {
    ludc_grammar::rulesheet::refuse(&source.text, "expanded").map_err(|error| failure(vec![*error], source))?;
    let parsed = ludc_grammar::parse(&source.text, PRELUDE, selection);
    if parsed.game.is_some() { Ok(parsed.expanded()) } else { Err(failure(parsed.diagnostics, source)) }
}

fn failure(diagnostics: Vec<Diagnostic>, source: &Source) -> Error {
    Error::Game(Problem::all(diagnostics, &Arc::new(source.clone())))
}
