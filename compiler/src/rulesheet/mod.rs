//! The second front end: Gamemaster's rulesheets.
//!
//! [`check`] sorts the relations and refuses a sheet with no clear meaning, [`ground`] puts values in place of the
//! variables, and [`lower`] turns what is left into the IR.

mod board;
mod check;
mod formulas;
mod ground;
mod lower;
mod terms;

use ludc_grammar::{Code, Diagnostic, Parsed, Selection};

use crate::{Compilation, guarded};

/// One fact that can hold in a position.
#[derive(Clone, Debug)]
pub struct Fact {
    pub text: String,
    /// Whether the drawing of the board shows it.
    pub is_drawn: bool,
}

type Fallible<T> = Result<T, Box<Diagnostic>>;

fn too_large(what: &str, limit: usize) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(Code::LimitExceeded, format!("the rulesheet is past the limit of {limit} {what}")))
}

pub(crate) fn compile(text: &str, selection: &Selection) -> Compilation {
    let mut parsed = Parsed::default();
    let stages = || {
        if !selection.options.is_empty() || selection.ruleset.is_some() {
            return Err(vec![Diagnostic::error(Code::UnknownOption, "a rulesheet has no options and no rulesets")]);
        }
        let sentences = ludc_grammar::rulesheet::parse(text, &mut parsed.map).map_err(|error| vec![*error])?;
        let relations = check::relations(text, &sentences)?;
        let grounded = ground::ground(&sentences, &relations).map_err(|error| vec![*error])?;
        lower::rules(&sentences, &relations, &grounded).map_err(|error| vec![*error])
    };
    let result = guarded(stages).unwrap_or_else(|bug| Err(vec![*bug]));
    parsed.metadata = result.as_ref().map(|rules| board::colours(&rules.equipment)).unwrap_or_default();
    let diagnostics = result.as_ref().err().cloned().unwrap_or_default();
    Compilation { parsed, checked: None, rules: result.ok(), diagnostics }
}
