//! Inlining: puts the body of a function in the place of its call, where the caller's constants can reach it.
//!
//! ```text
//! before:  fn is_free(site): not (taken has site)     if is_free(to) { … }
//! after:   if { let site = to; not (taken has site) } { … }
//! ```
//!
//! The arguments are bound first, so each is still evaluated once and in order. A recursive function stays a function.

use ludc_ir::{Callee, Expr, FunctionId, Op, Program, Turn, Var};

use crate::context::{Context, Snapshot};
use crate::dead::{drop_dead_stores, read_by_callees};
use crate::optimiser::Optimiser;
use crate::rename::freshen;
use crate::tidy::tidy;
use crate::tries::without_tries;

/// A body of this many nodes is copied wherever it is called.
const SMALL: usize = 250;
/// A larger one is copied only if all the copies together have no more nodes than this.
const GROWTH: usize = 2000;

/// Also removes each `try`, which is cheapest once the calls inside it are gone.
pub(crate) fn run(optimiser: &mut Optimiser) {
    let (program, start) = (&mut *optimiser.program, &optimiser.start);
    let inliner = Inliner::new(program);
    for id in Inliner::callees_first(program) {
        let mut body = inliner.flattened(program, start, &program.functions[id].body.clone());
        if program.functions[id].entry.is_none() {
            // Whether a function is small enough to copy depends on its size once tidied.
            body = tidy(&mut Context::new(&mut program.vars, program.sites, start), &body, &[]);
        }
        program.functions[id].body = body;
    }
    let mut turns = std::mem::take(&mut program.turns);
    for body in turns.iter_mut().flat_map(Turn::bodies_mut) {
        *body = inliner.flattened(program, start, body);
    }
    program.turns = turns;
    program.update_faults_of_calls();
}

struct Inliner {
    calls: Vec<usize>,
    is_recursive: Vec<bool>,
}

impl Inliner {
    fn new(program: &Program) -> Self {
        let mut calls = vec![0; program.functions.len()];
        for body in program.bodies().filter(|body| body.uses(Var::ANY_STATE)) {
            body.visit(&mut |expr| {
                if let Op::Call(callee) = expr.op() {
                    calls[callee.id.0] += 1;
                }
            });
        }
        let recurses = |id: usize| program.callees([&program.functions[id].body]).contains(&FunctionId(id));
        Self { is_recursive: (0..calls.len()).map(recurses).collect(), calls }
    }

    /// The functions, each after those that it calls unless they also call it.
    fn callees_first(program: &Program) -> Vec<usize> {
        let mut order: Vec<usize> = (0..program.functions.len()).collect();
        order.sort_by_cached_key(|&id| {
            let callees = program.callees([&program.functions[id].body]);
            (callees.iter().filter(|callee| callee.0 != id).count(), !callees.contains(&FunctionId(id)))
        });
        order
    }

    /// The body with its calls inlined, and with no `try`.
    fn flattened(&self, program: &mut Program, start: &Snapshot, body: &Expr) -> Expr {
        let body = self.inline(program, body);
        let mut vars = std::mem::take(&mut program.vars);
        let body = without_tries(&mut vars, &body, Some(&|code| read_by_callees(program, [code])));
        program.vars = vars;
        let mut cx = Context::new(&mut program.vars, program.sites, start);
        let body = drop_dead_stores(&mut cx, &body);
        freshen(cx.vars, &body)
    }

    /// The bodies that are copied are not searched for more calls: they have had their turn.
    fn inline(&self, program: &mut Program, expr: &Expr) -> Expr {
        if !expr.uses(Var::ANY_STATE) {
            return expr.clone();
        }
        let expr = expr.map(|arg| self.inline(program, arg));
        let &Op::Call(Callee { id: FunctionId(id), .. }) = expr.op() else { return expr };
        let function = &program.functions[id];
        let (size, calls) = (function.body.size(), self.calls[id]);
        let pays = size <= SMALL || size.saturating_mul(calls.saturating_sub(1)) <= GROWTH;
        // A body that changes the position and restores it would look as if it changed it for good.
        if self.is_recursive[id] || !pays || !function.body.is_read_only() {
            return expr;
        }
        let params: Vec<Var> = function.params.iter().map(|&param| program.vars.add_like(param, param.class)).collect();
        let names = function.params.iter().copied().zip(params.iter().copied()).collect();
        let body = crate::rename::replace(&freshen(&mut program.vars, &function.body), &names);
        params.iter().zip(expr.args()).rev().fold(body, |body, (param, arg)| param.bind(arg, body))
    }
}
