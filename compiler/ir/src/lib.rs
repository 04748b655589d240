//! The typed intermediate representation of ludc, as data.
//!
//! **Internal to ludc.** Neither this API nor the IR's text is stable.
//!
//! A [`Program`] is a set of [`Expr`] trees over [`Var`]iables. Everything is an expression, statements included,
//! and every operation is total: an index out of range reads a default, and dividing by zero gives zero. A rule that
//! must fail says so with [`Op::Fault`], which counts as a write. So a pass may move, repeat or drop any expression
//! that writes nothing.
//!
//! Expressions are only ever made by [`Expr::new`], which folds constants. Start at [`Op`].

mod bounds;
mod build;
mod expr;
mod label;
mod masks;
mod op;
mod print;
mod program;
pub mod ranges;
mod simplify;
mod site_set;
mod stack;
pub mod statics;
mod table;
pub mod typed;
mod var;
mod verify;

pub use bounds::Bounds;
pub use expr::Expr;
pub use label::{Label, MoveKind};
pub use masks::add_missing_masks;
pub use op::{Binary, Callee, Fault, Intrinsic, LineRule, MoveField, Op};
pub use program::{Effect, Entry, Function, FunctionId, Index, Law, MAX_ARGUMENTS, Program, Tally, Turn};
pub use site_set::SiteSet;
pub use stack::{with_stack, with_stack_bytes, with_stack_for_levels};
pub use table::{Connection, IntTable, Line, Lines, Ray, Rays, Relation, Shift, Table};
pub use var::{Class, Source, Type, Var, VarInfo, VarSet, Vars};
pub use verify::verify;
