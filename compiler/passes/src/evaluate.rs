//! Works out constants by running the VM, so that each operation has one meaning.

use ludc_ir::{Class, Entry, Expr, Function, Program, Type, Var, Vars};
use ludc_runtime::{Backend, Executable, MAX_WORK, Machine};
use rustc_hash::FxHashMap;

/// The value of an expression that reads and writes nothing outside itself, on a board of so many sites. There is none
/// if it does, or if it ends in a fault.
pub fn evaluate(vars: &Vars, sites: usize, expr: &Expr) -> Option<Expr> {
    if expr.is_constant() {
        return Some(expr.clone());
    }
    if !expr.reads().is_empty() || !expr.is_read_only() || matches!(expr.ty(), Type::Array | Type::SitesArray) {
        return None;
    }
    // A game has thousands of variables, which would take longer to copy than the expression takes to run.
    let mut own = Vars::default();
    let expr = import(vars, &mut own, &mut FxHashMap::default(), expr);
    let result = own.add("result", expr.ty(), Class::Port);
    let body = crate::tries::without_tries(&mut own, &result.set(expr), None);
    let start = Function::entry(Entry::Start, Vec::new(), body);
    let program = Program {
        name: String::new(),
        players: 0,
        sites,
        site_names: Vec::new(),
        vars: own,
        mover: result,
        over: true.into(),
        ranks: Vec::new(),
        invariants: Vec::new(),
        laws: Vec::new(),
        indexes: Vec::new(),
        turns: Vec::new(),
        functions: vec![start],
    };
    started(&program)?.read(result).pop()
}

/// A machine that holds the first position, unless setting it up faults or is too much work to do while compiling.
pub(crate) fn started(program: &Program) -> Option<Machine> {
    let mut machine = Machine::new(&Executable::with_budget(program, Backend::Vm, MAX_WORK / 20).ok()?);
    machine.start().ok().map(|()| machine)
}

fn import(from: &Vars, to: &mut Vars, names: &mut FxHashMap<Var, Var>, expr: &Expr) -> Expr {
    let op = expr.op().with_var(|var| {
        *names.entry(var).or_insert_with(|| {
            let new = to.add("", var.ty, var.class);
            to[new] = ludc_ir::VarInfo { var: new, ..from[var].clone() };
            new
        })
    });
    Expr::new(op, expr.args().iter().map(|arg| import(from, to, names, arg)).collect::<Vec<_>>())
}
