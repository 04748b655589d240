//! Matches a syntax tree against the table of ludemes.
//!
//! A game that fits takes one quick pass ([`matcher`]). Only one that does not is looked at again, to find the
//! smallest set of mistakes that explains it.

mod matcher;
mod tree;

use std::ops::Deref;

use ludc_grammar::{Code, Diagnostic, Node, SourceMap};

use matcher::Matcher;
pub use tree::{Arg, Call, Value};

use crate::signature::{Category, Lazy, table};

/// A game whose every form fits a ludeme. It dereferences to its root.
pub struct Checked {
    root: Arg,
}

impl Checked {
    /// The `(game …)` or `(match …)`, ready for lowering. `C` is what those ludemes return.
    pub fn game<C: Category>(&self) -> Lazy<C::Value> {
        Lazy::new::<C>(&self.root)
    }
}

impl Deref for Checked {
    type Target = Arg;

    fn deref(&self) -> &Arg {
        &self.root
    }
}

/// Checks the `(game …)` or `(match …)` form.
pub fn check(game: &Node, map: &SourceMap) -> Result<Checked, Vec<Diagnostic>> {
    let mut matcher = Matcher::default();
    let forms = table().forms(game.head().unwrap_or_default());
    match forms.iter().find_map(|form| matcher.fit_form(game, form)) {
        Some(root) => Ok(Checked { root }),
        None => Err(vec![Diagnostic::error(Code::NoMatchingForm, "no form fits").at(map, game.origin, "here")]),
    }
}
