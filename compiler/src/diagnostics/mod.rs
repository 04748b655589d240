//! What lowering tells the author: errors and warnings, each at its place in the text.
//!
//! After an error a ludeme carries on with any sensible value, so that one run finds every mistake. Only going past
//! one of the [`Limits`] stops lowering.

mod calls;
mod limits;

use std::cell::RefCell;

pub use calls::{Calls, Running};
pub use limits::{Limited, Limits};
use ludc_grammar::limits::MAX_DIAGNOSTICS;
use ludc_grammar::{Code, Diagnostic, Origin, SourceMap};

pub struct Diagnostics<'a> {
    calls: &'a Calls,
    map: &'a SourceMap,
    found: RefCell<Vec<Diagnostic>>,
}

impl<'a> Diagnostics<'a> {
    pub fn new(calls: &'a Calls, map: &'a SourceMap) -> Self {
        Self { calls, map, found: RefCell::default() }
    }

    pub fn has_errors(&self) -> bool {
        self.found.borrow().iter().any(Diagnostic::is_error)
    }

    pub fn found(&self) -> Vec<Diagnostic> {
        self.found.borrow().clone()
    }

    /// Records a problem at the running ludeme.
    pub fn report(&self, diagnostic: Diagnostic) {
        self.report_at(self.calls.origin(), diagnostic);
    }

    /// Records a problem at the argument for a parameter of the running ludeme.
    pub fn report_argument(&self, parameter: &str, diagnostic: Diagnostic) {
        self.report_at(self.calls.origin_of(parameter), diagnostic);
    }

    /// Records a problem, at `origin` unless it has a place. A ludeme is lowered many times, and reported once.
    pub fn report_at(&self, origin: Origin, mut diagnostic: Diagnostic) {
        if diagnostic.primary.is_none() {
            diagnostic = diagnostic.at(self.map, origin, "here");
        }
        let mut found = self.found.borrow_mut();
        let alike = || found.iter().filter(|known| known.severity == diagnostic.severity);
        let is_repeat = |known: &Diagnostic| known.code == diagnostic.code && known.primary == diagnostic.primary;
        if alike().count() < MAX_DIAGNOSTICS && !alike().any(is_repeat) {
            found.push(diagnostic);
        }
    }

    /// Reports that the running ludeme has an argument that it cannot use.
    pub fn invalid(&self, message: impl Into<String>) {
        self.report(Diagnostic::error(Code::InvalidValue, message));
    }

    /// Reports that ludc cannot run `what`, a feature of the running ludeme.
    pub fn refuse(&self, what: impl AsRef<str>) {
        let message = format!("ludc cannot run {} in `({} …)` yet", what.as_ref(), self.calls.spelling());
        self.report(Diagnostic::error(Code::Unsupported, message));
    }
}
