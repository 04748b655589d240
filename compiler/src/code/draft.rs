//! The variables and functions of a program that is still being written, and where in the text each comes from.

use std::cell::{Ref, RefCell, RefMut};
use std::sync::Arc;

use ludc_grammar::Origin;
use ludc_ir::typed::*;
use ludc_ir::{Class, Expr, Fault, Function, Op, Source, Type, Var, Vars};
use rustc_hash::FxHashMap;

use crate::diagnostics::{Calls, Diagnostics};

/// What all the games of a match share.
pub struct Draft {
    vars: RefCell<Vars>,
    functions: RefCell<Vec<Function>>,
    /// By [`Source`].
    origins: RefCell<Vec<Origin>>,
}

impl Default for Draft {
    fn default() -> Self {
        Self { vars: RefCell::default(), functions: RefCell::default(), origins: vec![Origin::default()].into() }
    }
}

/// The rules whose moves Ludii lists twice as one object, so that each `then` round them is added to it twice.
pub type Doubled = std::rc::Rc<RefCell<Vec<Source>>>;

/// Adds the code of one text to a [`Draft`]. What it makes is attributed to the running ludeme.
pub struct Builder<'a> {
    pub draft: &'a Draft,
    pub calls: &'a Calls,
    pub diagnostics: &'a Diagnostics<'a>,
    pub doubled: Doubled,
    sources: RefCell<FxHashMap<Origin, Source>>,
}

impl<'a> Builder<'a> {
    pub fn new(draft: &'a Draft, calls: &'a Calls, diagnostics: &'a Diagnostics<'a>) -> Self {
        Self { draft, calls, diagnostics, doubled: Doubled::default(), sources: RefCell::default() }
    }

    pub fn vars(&self) -> Ref<'a, Vars> {
        self.draft.vars.borrow()
    }

    pub fn vars_mut(&self) -> RefMut<'a, Vars> {
        self.draft.vars.borrow_mut()
    }

    pub fn functions(&self) -> RefMut<'a, Vec<Function>> {
        self.draft.functions.borrow_mut()
    }

    /// By [`Source`], the place in the text.
    pub fn origins(&self) -> RefMut<'a, Vec<Origin>> {
        self.draft.origins.borrow_mut()
    }

    /// The running ludeme's place, as the IR records it.
    pub fn source(&self) -> Source {
        let (origin, mut origins) = (self.calls.origin(), self.origins());
        *self.sources.borrow_mut().entry(origin).or_insert_with(|| {
            origins.push(origin);
            Source(origins.len() as u32 - 1)
        })
    }

    pub fn fresh(&self, name: &str, ty: Type, class: Class) -> Var {
        let mut vars = self.vars_mut();
        let var = vars.add(name, ty, class);
        vars[var].source = self.source();
        var
    }

    /// Stops play with an error at the running ludeme.
    pub fn fault(&self, message: impl Into<String>) -> Statement {
        let fault = Fault { message: message.into(), source: self.source() };
        Statement::from_ir(Expr::new(Op::Fault(Arc::new(fault)), []))
    }
}
