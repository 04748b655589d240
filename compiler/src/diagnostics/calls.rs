//! The stack of ludemes that are being lowered. It gives each message, variable and fault its place in the text.

use std::cell::RefCell;
use std::ops::Deref;

use ludc_grammar::Origin;

use crate::check::{Arg, Call, Value};

#[derive(Default)]
pub struct Calls {
    /// Outermost first. Each is a call or a coercion.
    stack: RefCell<Vec<Arg>>,
}

/// A call on the stack.
pub struct Running(Arg);

impl Deref for Running {
    type Target = Call;

    fn deref(&self) -> &Call {
        let Value::Call(call) = self.0.value() else { unreachable!("only calls are entered") };
        call
    }
}

impl Calls {
    pub fn enter(&self, call: &Arg) {
        self.stack.borrow_mut().push(call.clone());
    }

    pub fn leave(&self) {
        self.stack.borrow_mut().pop();
    }

    pub fn depth(&self) -> usize {
        self.stack.borrow().len()
    }

    /// The running ludeme and those round it, innermost first, without coercions.
    pub fn enclosing(&self) -> impl Iterator<Item = Running> {
        let calls = (0..self.depth()).rev().map(|level| Running(self.stack.borrow()[level].clone()));
        calls.filter(|call| !call.ludeme.is_coercion())
    }

    /// The running ludeme, as it was written.
    pub fn running(&self) -> Option<Running> {
        self.enclosing().next()
    }

    /// Where the running ludeme was written.
    pub fn origin(&self) -> Origin {
        self.stack.borrow().last().map(Arg::origin).unwrap_or_default()
    }

    /// Where the argument for a parameter of the running ludeme was written, or else the ludeme itself.
    pub fn origin_of(&self, parameter: &str) -> Origin {
        self.running().and_then(|call| call.arg(parameter).map(Arg::origin)).unwrap_or(self.origin())
    }

    /// Which of its spellings the running ludeme was written with.
    pub fn spelling(&self) -> &'static str {
        self.running().map_or("game", |call| call.spelling)
    }
}
