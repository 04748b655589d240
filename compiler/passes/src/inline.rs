//! Puts the bodies of functions in the place of their calls, where the caller's constants can reach them.

use ludc_ir::{Callee, Expr, FunctionId, Op, Program, Var};

use crate::rename::freshen;

/// A body of this many nodes is copied wherever it is called.
const SMALL: usize = 250;
/// A larger one is copied only if all the copies together have no more nodes than this.
const GROWTH: usize = 2000;

pub(crate) struct Inliner {
    calls: Vec<usize>,
    is_recursive: Vec<bool>,
}

impl Inliner {
    pub fn new(program: &Program) -> Self {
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
    pub fn callees_first(program: &Program) -> Vec<usize> {
        let mut order: Vec<usize> = (0..program.functions.len()).collect();
        order.sort_by_cached_key(|&id| {
            let callees = program.callees([&program.functions[id].body]);
            (callees.iter().filter(|callee| callee.0 != id).count(), !callees.contains(&FunctionId(id)))
        });
        order
    }

    /// The bodies that are copied are not searched for more calls: they have had their turn.
    pub fn inline(&self, program: &mut Program, expr: &Expr) -> Expr {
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
