//! What can be said of a game's text without playing it.

use std::sync::Arc;

use ludc_compiler::PRELUDE;
use ludc_compiler::lint::review;
use ludc_grammar::{Diagnostic, Selection};

use crate::{Error, Problem, Source};

/// What to look for besides the usual.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    /// Warn of each extension that Ludii would not load.
    pub portable: bool,
    /// Also check each item of each option, one at a time.
    pub all_options: bool,
}

/// The errors and the warnings.
pub fn problems(source: Source, selection: &Selection, extras: Extras) -> Vec<Problem> {
    Problem::all(diagnostics(&source, selection, extras), &Arc::new(source))
}

/// The same with their spans and suggestions, for an editor.
pub fn diagnostics(source: &Source, selection: &Selection, extras: Extras) -> Vec<Diagnostic> {
    let selection = source.with_subgames(selection);
    let chosen = review(&source.text, &selection, extras.portable);
    let mut known = chosen.diagnostics;
    for option in chosen.parsed.options.iter().filter(|_| extras.all_options) {
        for (_, item) in option.items.iter().enumerate().filter(|(index, _)| *index != option.chosen) {
            let (item, mut variant) = (format!("{}/{item}", option.category), selection.clone());
            variant.options.push(item.clone());
            for mut found in review(&source.text, &variant, extras.portable).diagnostics {
                if !known.iter().any(|known| known.code == found.code && known.primary == found.primary) {
                    found.message += &format!(" (with the option `{item}`)");
                    known.push(found);
                }
            }
        }
    }
    known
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
