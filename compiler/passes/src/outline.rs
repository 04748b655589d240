//! Outlining: makes one function of each large look-ahead that stands in several places.
//!
//! "Play this move and see whether the king is safe" is written out for every piece, and again for every search for a
//! reply. Most of those copies differ only in the names of their variables.
//!
//! ```text
//! before:  if try { move(a, b); safe } { … }     if try { move(c, d); safe } { … }
//! after:   if look_ahead(a, b) { … }             if look_ahead(c, d) { … }
//! ```
//!
//! A `try` leaves the position as it was, which is all that a function must promise.

use ludc_ir::{Callee, Class, Expr, Function, FunctionId, Op, Source, Type, Var, Vars};
use rustc_hash::FxHashMap;

use crate::optimiser::Optimiser;
use crate::rename::{Standard, freshen, replace};

/// A smaller look-ahead gains more from knowing its surroundings than it costs to repeat.
const LARGE: usize = 120;

pub(crate) fn run(optimiser: &mut Optimiser) {
    let program = &mut *optimiser.program;
    let mut outliner = Outliner { first: program.functions.len(), ..Outliner::default() };
    program.rewrite(|vars, body| outliner.expr(vars, body));
    program.functions.extend(outliner.functions);
}

#[derive(Default)]
struct Outliner {
    /// The index that the first new function will have.
    first: usize,
    functions: Vec<Function>,
    known: FxHashMap<Standard, FunctionId>,
}

impl Outliner {
    fn expr(&mut self, vars: &mut Vars, expr: &Expr) -> Expr {
        // One that calls a function changes the position itself for a while, which would hide what its surroundings know.
        let is_worth_it = |expr: &Expr| expr.size() >= LARGE || expr.uses(Var::ANY_STATE);
        if expr.is_quick() || !is_worth_it(expr) {
            return expr.clone();
        }
        let expr = expr.map(|arg| self.expr(vars, arg));
        if *expr.op() != Op::Try || !expr.is_read_only() || expr.ty() == Type::Unit || !is_worth_it(&expr) {
            return expr;
        }
        let mut seen = Vec::new();
        let Some(key) = Standard::of([&expr], &mut seen) else { return expr };
        let free: Vec<Var> = seen.into_iter().filter(|&var| expr.uses(var)).collect();
        let id = *self.known.entry(key).or_insert_with(|| {
            let params: Vec<Var> = free.iter().map(|&var| vars.add_like(var, Class::Bound)).collect();
            let body = freshen(vars, &expr);
            let body = replace(&body, &free.iter().copied().zip(params.iter().copied()).collect());
            self.functions.push(Function {
                name: format!("look_ahead_{}", self.functions.len() + 1),
                entry: None,
                params,
                body,
                source: Source::default(),
            });
            FunctionId(self.first + self.functions.len() - 1)
        });
        Expr::new(Op::Call(Callee::new(id, &expr)), free.into_iter().map(Var::get))
    }
}
