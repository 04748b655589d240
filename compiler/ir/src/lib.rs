//! The typed intermediate representation of ludc, as data.
//!
//! **Internal to ludc.** Neither this API nor the IR's text is stable.
//!
//! A [`Program`] is a set of [`Expr`] trees over [`Var`]iables. Everything is an expression, statements included,
//! and every operation is total: an index out of range reads a default, and dividing by zero gives zero. So a pass
//! may move or repeat any expression that writes nothing.
//!
//! Expressions are only ever made by [`Expr::new`], which folds constants. Start at [`Op`].

mod bounds;
mod build;
mod expr;
mod op;
mod print;
mod program;
mod simplify;
mod site_set;
mod table;
mod var;
mod verify;

pub use bounds::Bounds;
pub use expr::Expr;
pub use op::{Binary, Fault, Intrinsic, LineRule, MoveField, Op};
pub use program::{Effect, Entry, Function, FunctionId, Law, MAX_CAPTURES, MoveKind, Program, Tally, Turn};
pub use site_set::SiteSet;
pub use table::{Connection, IntTable, Line, Lines, Ray, Rays, Relation, Shift, Table};
pub use var::{Class, Source, Type, Var, VarInfo, VarSet, Vars};
pub use verify::verify;
