//! Code that is run for what it does.

use super::values::gathered;
use super::{Moves, Operand, Statement, Typed};
use crate::{Expr, Op};

/// Code with no value: a [`Statement`] or [`Moves`]. Loops and `if` take either, and give the same.
pub trait Runnable: Typed + From<Statement> {
    /// Whether it is known to do nothing.
    fn is_empty(&self) -> bool {
        self.ir().is_unit()
    }
}

impl Runnable for Statement {}
impl Runnable for Moves {}

/// The steps, one after the other.
pub fn seq<S: Runnable>(steps: impl IntoIterator<Item = S>) -> S {
    S::from_ir(Expr::seq(gathered(&mut steps.into_iter())))
}

impl Statement {
    pub fn nothing() -> Self {
        Self(Expr::unit())
    }

    /// Runs this, and then works out a value.
    pub fn giving<A: Operand>(self, value: A) -> A::Value {
        Typed::from_ir(Expr::seq([self.0, value.into_value().into_ir()]))
    }

    /// Marks this as one action of a move: see [`Op::Act`].
    pub fn marked(&self) -> Self {
        Self(self.0.unary(Op::Act))
    }

    /// [`marked`](Self::marked), with a second form for when an earlier action has changed what this one would read.
    pub fn marked_or(self, staged: Self) -> Self {
        Self(Expr::new(Op::Act, [self.0, staged.0]))
    }
}

impl Moves {
    pub fn none() -> Self {
        Self(Expr::unit())
    }
}

/// A generator may keep count of what it has found, or leave a loop. Such a step offers no move.
impl From<Statement> for Moves {
    fn from(statement: Statement) -> Self {
        Self(statement.0)
    }
}
