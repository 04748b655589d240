//! Makes one function of each large look-ahead that stands in several places.
//!
//! "Play this move and see whether the king is safe" is written out for every piece, and again for every search for a
//! reply. Most of those copies differ only in the names of their variables.

use ludc_ir::{Class, Expr, Function, FunctionId, Op, Program, Type, Var, Vars};
use rustc_hash::FxHashMap;

/// A smaller look-ahead gains more from knowing its surroundings than it costs to repeat.
const LARGE: usize = 120;

pub(crate) fn outline(program: &mut Program) {
    let mut outliner = Outliner { first: program.functions.len(), ..Outliner::default() };
    program.rewrite(|vars, body| outliner.expr(vars, body));
    program.functions.extend(outliner.functions);
}

#[derive(Default)]
struct Outliner {
    /// The index that the first new function will have.
    first: usize,
    functions: Vec<Function>,
    known: FxHashMap<Expr, FunctionId>,
    /// The name that the n-th variable of any look-ahead is compared under.
    standard: FxHashMap<(usize, Type, Class), Var>,
}

impl Outliner {
    fn expr(&mut self, vars: &mut Vars, expr: &Expr) -> Expr {
        if expr.is_speculable() || expr.size() < LARGE {
            return expr.clone();
        }
        let expr = expr.map(|arg| self.expr(vars, arg));
        if *expr.op() != Op::Try || !expr.is_pure() || expr.ty() == Type::Unit || expr.size() < LARGE {
            return expr;
        }
        let mut seen = Vec::new();
        let Some(key) = self.standardised(vars, &expr, &mut seen) else { return expr };
        let free: Vec<Var> = seen.into_iter().filter(|&var| expr.uses(var)).collect();
        let id = *self.known.entry(key).or_insert_with(|| {
            let params: Vec<Var> = free.iter().map(|&var| vars.add_like(var, Class::Bound)).collect();
            let body = crate::rename::freshen(vars, &expr);
            let body = crate::rename::replace(&body, &free.iter().copied().zip(params.iter().copied()).collect());
            self.functions.push(Function {
                name: format!("look_ahead_{}", self.functions.len() + 1),
                entry: None,
                params,
                body,
            });
            FunctionId(self.first + self.functions.len() - 1)
        });
        Expr::new(Op::Call(id, expr.ty()), free.into_iter().map(Var::get))
    }

    /// The code with its variables named by the order in which they are `seen`. A local array has a size too, so code
    /// with one is left alone.
    fn standardised(&mut self, vars: &mut Vars, expr: &Expr, seen: &mut Vec<Var>) -> Option<Expr> {
        let mut op = expr.op().clone();
        if let Some(var) = op.var().filter(|var| !matches!(var.class, Class::State | Class::Port)) {
            if matches!(var.ty, Type::Array | Type::SitesArray) {
                return None;
            }
            let at = seen.iter().position(|&known| known == var).unwrap_or_else(|| {
                seen.push(var);
                seen.len() - 1
            });
            op = op.with_var(|_| {
                *self.standard.entry((at, var.ty, var.class)).or_insert_with(|| vars.add("", var.ty, var.class))
            });
        }
        let args: Option<Vec<_>> = expr.args().iter().map(|arg| self.standardised(vars, arg, seen)).collect();
        Some(Expr::new(op, args?))
    }
}
