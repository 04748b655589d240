//! The limits on the work of lowering one game. `docs/limits.md` states them.
//!
//! Once a limit is exceeded, every later check fails too. So no further ludeme runs, and those that are running get
//! stand-ins for their remaining arguments, finish quickly, and have their results thrown away.

use std::cell::{Cell, OnceCell};

use ludc_grammar::{Code, Diagnostic, SourceMap};
use ludc_ir::Expr;

use super::Calls;

/// How many ludemes and list items may be lowered for one game. One that is used in many places counts each time.
const MAX_LOWERED_CALLS: usize = 2_000_000;

/// How many operations of the IR lowering may make.
const MAX_OPERATIONS: usize = 4_000_000;

/// How many one rule may have with its shared parts written out, which is what each pass has to walk.
const MAX_RULE_SIZE: usize = 20_000_000;

/// How deep ludemes may nest once the rules of pieces and regions are put where they are used.
const MAX_LOWERING_DEPTH: usize = 1_000;

/// How many vertices the graphs of one game may have together, counting the result of each operator.
const MAX_VERTICES_DRAWN: usize = 100_000;

/// The game is past a limit. [`Limits::error`] says which.
#[derive(Clone, Copy, Debug)]
pub struct LimitExceeded;

pub type Limited<T> = Result<T, LimitExceeded>;

pub struct Limits<'a> {
    calls: &'a Calls,
    map: &'a SourceMap,
    work: Cell<usize>,
    vertices_drawn: Cell<usize>,
    /// [`Expr::nodes_made`] when lowering began.
    earlier_nodes: usize,
    error: OnceCell<Diagnostic>,
}

impl<'a> Limits<'a> {
    pub fn new(calls: &'a Calls, map: &'a SourceMap) -> Self {
        let earlier_nodes = Expr::nodes_made();
        Self { calls, map, work: Cell::new(0), vertices_drawn: Cell::new(0), earlier_nodes, error: OnceCell::new() }
    }

    /// The error for the first limit that was exceeded.
    pub fn error(&self) -> Option<Diagnostic> {
        self.error.get().cloned()
    }

    /// Fails if any limit has been exceeded so far.
    pub fn check(&self) -> Limited<()> {
        if self.error.get().is_some() { Err(LimitExceeded) } else { Ok(()) }
    }

    /// Gives up on the game at the running ludeme. `message` names the limit.
    pub fn exceed(&self, message: String) {
        let error = Diagnostic::error(Code::LimitExceeded, message);
        self.error.get_or_init(|| error.at(self.map, self.calls.origin(), "reached here"));
    }

    /// Counts work that is about to be done, in units of one ludeme. If this fails, the work must be left undone.
    pub fn count_work(&self, steps: usize) -> Limited<()> {
        self.work.set(self.work.get().saturating_add(steps));
        if self.work.get() > MAX_LOWERED_CALLS {
            self.exceed(format!("the rules exceed the limit of {MAX_LOWERED_CALLS} ludemes once written out"));
        }
        self.check()
    }

    /// Counts the vertices of a graph that has just been drawn.
    pub fn count_vertices(&self, vertices: usize) -> Limited<()> {
        self.vertices_drawn.set(self.vertices_drawn.get() + vertices);
        if self.vertices_drawn.get() > MAX_VERTICES_DRAWN {
            self.exceed(format!(
                "the steps that build the board exceed the limit of {MAX_VERTICES_DRAWN} vertices in all"
            ));
        }
        self.check()
    }

    /// Counts the ludeme that has just been entered.
    pub fn before_call(&self) -> Limited<()> {
        if self.calls.depth() > MAX_LOWERING_DEPTH {
            self.exceed(format!("the rules exceed the limit of {MAX_LOWERING_DEPTH} levels: does one use itself?"));
        }
        self.count_work(1)
    }

    /// Checks the code made so far. `size` is that of the running ludeme's own.
    pub fn after_call(&self, size: usize) -> Limited<()> {
        let made = Expr::nodes_made().wrapping_sub(self.earlier_nodes);
        for (count, limit) in [(made, MAX_OPERATIONS), (size, MAX_RULE_SIZE)] {
            if count > limit {
                self.exceed(format!("the rules exceed the limit of {limit} operations once compiled"));
            }
        }
        self.check()
    }
}
