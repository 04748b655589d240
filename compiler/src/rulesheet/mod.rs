//! The second front end: Gamemaster's rulesheets.
//!
//! [`check`] sorts the relations and refuses a sheet with no clear meaning, [`ground`] puts values in place of the
//! variables, and [`lower`] turns what is left into the IR.

mod board;
mod check;
mod formulas;
mod ground;
mod hexagons;
mod lower;
mod terms;

use ludc_grammar::{Code, Diagnostic, Parsed, Selection};

use crate::lower::Rules;

type Fallible<T> = Result<T, Box<Diagnostic>>;

fn too_large(what: &str, limit: usize) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(Code::LimitExceeded, format!("the rulesheet is past the limit of {limit} {what}")))
}

/// Also gives `parsed` its map of the text, and the colours of the pieces.
pub(crate) fn compile(text: &str, selection: &Selection, parsed: &mut Parsed) -> Result<Rules, Vec<Diagnostic>> {
    if !selection.options.is_empty() || selection.ruleset.is_some() {
        return Err(vec![Diagnostic::error(Code::UnknownOption, "a rulesheet has no options and no rulesets")]);
    }
    let sentences = ludc_grammar::rulesheet::parse(text, &mut parsed.map).map_err(|error| vec![*error])?;
    let relations = check::relations(text, &sentences)?;
    let grounded = ground::ground(&sentences, &relations).map_err(|error| vec![*error])?;
    let rules = lower::rules(&sentences, &relations, &grounded).map_err(|error| vec![*error])?;
    parsed.metadata = board::colours(&rules.equipment);
    Ok(rules)
}
