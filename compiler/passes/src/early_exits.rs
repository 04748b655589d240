//! Leaves a turn's `finish` as soon as the game has ended, so that the code which goes on never meets that case.
//!
//! ```text
//! before:  if won { over = true }; if not over { mover = 2 }
//! after:   if won { over = true; break 'game }; if not over { mover = 2 }
//! ```
//!
//! An exit is added only where the rest of the code, run with `over` true, would do nothing. `propagate` then removes
//! the later tests of `over`.

use ludc_ir::{Expr, Op, Type, Var};

use crate::context::{Context, steps};
use crate::propagate::propagate_if;

/// Adds `exit` wherever `over` has just been made true and nothing more would happen.
pub(crate) fn with_exits(cx: &mut Context, finish: &Expr, over: &Expr, exit: &Expr) -> Expr {
    Marker { cx, over, exit, last_blocks: Vec::new() }.tail(finish)
}

struct Marker<'a, 'b> {
    cx: &'a mut Context<'b>,
    over: &'a Expr,
    exit: &'a Expr,
    /// The blocks after which nothing happens in a game that is over.
    last_blocks: Vec<Var>,
}

impl Marker<'_, '_> {
    /// Nothing happens after `code` in a game that is over.
    fn tail(&mut self, code: &Expr) -> Expr {
        if !self.over.reads().depends_on_any(code.writes()) || code.ty() != Type::Unit {
            return code.clone();
        }
        match code.parts() {
            (Op::If | Op::Switch | Op::Let(_), [first, rest @ ..]) => {
                code.with_args(std::iter::once(first.clone()).chain(rest.iter().map(|arm| self.tail(arm))))
            }
            (&Op::Block(label), _) => {
                self.last_blocks.push(label);
                code.map(|body| self.tail(body))
            }
            (Op::Seq | Op::Set(_), _) => self.sequence(steps(code), true),
            _ => code.clone(),
        }
    }

    fn sequence(&mut self, all: &[Expr], is_tail: bool) -> Expr {
        let is_last_break = |step: &Expr| matches!(step.op(), Op::Break(label) if self.last_blocks.contains(label));
        let leaves = all.last().is_some_and(is_last_break);
        let (code, leave) = all.split_at(all.len() - usize::from(leaves));
        if (is_tail || leaves) && self.ends_game(code) {
            return Expr::seq(code.iter().chain([self.exit]).cloned());
        }
        let (mut is_tail, mut done) = (is_tail || leaves, leave.to_vec());
        for step in code.iter().rev() {
            done.push(if is_tail && !matches!(step.op(), Op::Set(_)) {
                self.tail(step)
            } else {
                self.before_breaks(step)
            });
            is_tail = is_tail && propagate_if(self.cx, self.over, step).is_unit();
        }
        Expr::seq(done.into_iter().rev())
    }

    /// More may happen after `code`, unless it breaks.
    fn before_breaks(&mut self, code: &Expr) -> Expr {
        match code.op() {
            _ if !self.last_blocks.iter().any(|&label| code.writes().contains(label)) => code.clone(),
            Op::Seq if code.ty() == Type::Unit => self.sequence(code.args(), false),
            _ => code.map(|part| self.before_breaks(part)),
        }
    }

    /// Whether the last change to what `over` reads is one that makes it true.
    fn ends_game(&self, code: &[Expr]) -> bool {
        let last = code.iter().rfind(|step| self.over.reads().depends_on_any(step.writes()));
        last.is_some_and(|last| match last.parts() {
            (&Op::Set(var), [value]) if value.is_constant() => self.over.substitute(var, value).as_bool() == Some(true),
            _ => false,
        })
    }
}
