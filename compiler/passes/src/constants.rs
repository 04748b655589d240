//! Constant folding of the position: runs the set-up while compiling, and folds the state that never changes afterwards.
//!
//! ```text
//! before:  start: for site in {0..3} { height[site] = site + 1 }     moves: if height[to] < 3 { … }
//! after:   start: height[0] = 1; …; height[3] = 4                    moves: if @height[to] < 3 { … }
//! ```
//!
//! The set-up is run on the VM, so it has its usual meaning. It is replaced by its result only if it involves no chance,
//! and a variable becomes a constant only if nothing else writes it.

use ludc_ir::{Class, Entry, Expr, Intrinsic, Op, Program, SiteSet, Table, Type, Var, VarSet};

use crate::context::Snapshot;
use crate::evaluate::started;
use crate::optimiser::Optimiser;
use crate::tries::without_tries;

pub(crate) fn evaluate_start(optimiser: &mut Optimiser) {
    optimiser.start = first_position(optimiser.program);
    optimiser.is_start_fixed = settle_start(optimiser.program, &optimiser.start);
}

/// A first position; it is the only one unless the set-up involves chance. It is empty if the set-up fails.
pub(crate) fn first_position(program: &Program) -> Snapshot {
    let Some(start) = program.entry(Entry::Start) else { return Snapshot::default() };
    let mut alone = Program { turns: Vec::new(), ..program.clone() };
    let needed = program.callees([&program.functions[start.0].body]);
    for (id, function) in alone.functions.iter_mut().enumerate() {
        let is_needed = id == start.0 || needed.iter().any(|callee| callee.0 == id);
        function.body = if is_needed { without_tries(&mut alone.vars, &function.body, None) } else { Expr::unit() };
    }
    let Some(machine) = started(&alone) else { return Snapshot::default() };
    let state = program.vars.iter().filter(|info| info.var.class == Class::State);
    let value = |info: &ludc_ir::VarInfo| match (machine.read(info.var), info.var.ty) {
        (values, _) if !values.is_empty() => values,
        (_, Type::Bool) => vec![(info.initial != 0).into()],
        (_, Type::Int) => vec![info.initial.into()],
        (_, Type::Array) => vec![info.initial.into(); info.len],
        (_, Type::SitesArray) => vec![Expr::no_sites(); info.len],
        (_, ty) => vec![Expr::zero(ty)],
    };
    state.map(|info| (info.var, value(info))).collect()
}

/// Replaces the set-up by its result, unless it does more than write the same position every time. Tells if it did.
fn settle_start(program: &mut Program, start: &Snapshot) -> bool {
    let Some(id) = program.entry(Entry::Start).filter(|_| !start.is_empty()) else { return false };
    let body = program.functions[id.0].body.clone();
    let has_effect = |expr: &Expr| matches!(expr.op(), Op::Random | Op::Roll(_) | Op::Intrinsic(Intrinsic::Remember));
    let callees = program.callees([&body]);
    let varies =
        callees.iter().map(|id| &program.functions[id.0].body).chain([&body]).any(|code| code.mentions(&has_effect));
    if varies || body.writes().iter().any(|var| var.class == Class::Port) {
        return false;
    }
    let mut writes = Vec::new();
    for var in body.writes().iter().filter(|var| var.class == Class::State) {
        let (values, initial) = (&start[&var], &mut program.vars[var].initial);
        match var.ty {
            Type::Int | Type::Bool => *initial = ludc_ir::statics::value(&values[0], None).unwrap_or(0),
            Type::Array | Type::SitesArray => {
                let blank = if var.ty == Type::Array { Expr::from(*initial) } else { Expr::no_sites() };
                let changed = values.iter().enumerate().filter(|(_, value)| **value != blank);
                writes.extend(changed.map(|(at, value)| var.store(at, value)));
            }
            _ => writes.push(var.set(&values[0])),
        }
    }
    program.functions[id.0].body = Expr::seq(writes);
    true
}

pub(crate) fn fold_constant_state(optimiser: &mut Optimiser) {
    let (program, start) = (&mut *optimiser.program, &optimiser.start);
    let set_up =
        program.entry(Entry::Start).filter(|_| optimiser.is_start_fixed).map(|id| &program.functions[id.0].body);
    let mut written = VarSet::default();
    for body in program.bodies().filter(|&body| set_up.is_none_or(|set_up| !std::ptr::eq(set_up, body))) {
        written.add_all(body.writes());
    }
    let names = start.keys().map(|&var| (var, program.vars[var].name.clone())).collect();
    let mut folder = Folder { start, written, sites: program.sites, names };
    program.rewrite(|_, body| folder.expr(body));
    program.over = folder.expr(&program.over);
    program.ranks = program.ranks.iter().map(|rank| folder.expr(rank)).collect();
}

struct Folder<'a> {
    start: &'a Snapshot,
    written: VarSet,
    sites: usize,
    names: rustc_hash::FxHashMap<Var, String>,
}

impl Folder<'_> {
    fn constant(&self, var: Var) -> Option<&[Expr]> {
        self.start.get(&var).filter(|_| !self.written.contains(var)).map(Vec::as_slice)
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        if !expr.reads().iter().any(|var| var.class == Class::State && self.constant(var).is_some()) {
            return expr.clone();
        }
        let expr = expr.map(|arg| self.expr(arg));
        if let Some(sites) = expr.as_sites() {
            return sites.intersect(&SiteSet::first(self.sites)).into();
        }
        let Some((var, values)) = expr.op().var().and_then(|var| Some((var, self.constant(var)?))) else { return expr };
        let ints = || values.iter().map(|value| value.as_int().unwrap_or(0) as i32);
        match (expr.parts(), var.ty) {
            ((Op::Load(_), [index]), Type::Array) => Table::of_ints(&self.names[&var], ints(), 0).lookup(index),
            ((Op::Load(_), [index]), _) => {
                Table::of_sets(&self.names[&var], values.iter().filter_map(|sites| sites.as_sites().cloned()))
                    .lookup(index)
            }
            ((Op::SitesWith(_), [value]), _) if value.is_constant() => {
                let holds = |&(_, held): &(usize, &Expr)| held == value;
                values.iter().enumerate().take(self.sites).filter(holds).map(|(at, _)| at).collect::<SiteSet>().into()
            }
            ((Op::Get(_), _), Type::Bool | Type::Int | Type::Sites | Type::Ints) => values[0].clone(),
            _ => expr,
        }
    }
}
