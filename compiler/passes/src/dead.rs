//! Dead code elimination: removes the writes that nothing reads.
//!
//! A front end keeps up all that any rule might ask for. `dead_state` removes the variables of the position that no rule
//! of this game depends on. `dead_stores` removes single writes that are overwritten, or go out of scope, unread.
//!
//! ```text
//! before:  last_to = to; turns = turns + 1; score = 0; score = count(mine)      (only `score` is read)
//! after:   score = count(mine)
//! ```
//!
//! A variable is live if the result, the mover, an answer to the host or a fault can depend on it. The right-hand side
//! of a dead write is kept if it has an effect of its own.

use ludc_ir::{Class, Entry, Expr, FunctionId, Op, Program, Var, VarSet};

use crate::context::{Context, Snapshot};
use crate::optimiser::Optimiser;

pub(crate) fn drop_state(optimiser: &mut Optimiser) {
    drop_dead_state(optimiser.program, &optimiser.start);
}

pub(crate) fn drop_stores(optimiser: &mut Optimiser) {
    optimiser.each_body(|cx, body, _| drop_dead_stores(cx, body));
}

pub(crate) fn drop_dead_state(program: &mut Program, start: &Snapshot) {
    empty_unused_functions(program);
    let mut needed = program.over.reads().clone();
    program.ranks.iter().for_each(|rank| needed.add_all(rank.reads()));
    needed.insert(program.mover);
    let turns = program.turns.iter_mut().flat_map(|turn| turn.bodies_mut());
    let mut bodies: Vec<_> = turns.chain(program.functions.iter_mut().map(|function| &mut function.body)).collect();
    drop_unread_state(&mut Context::new(&mut program.vars, program.sites, start), &mut bodies, needed);
    // What is no longer kept up cannot be relied on.
    let mut read = VarSet::default();
    program.bodies().chain(&program.ranks).chain([&program.over]).for_each(|body| read.add_all(body.reads()));
    program.invariants.iter_mut().for_each(|known| known.retain(|&(var, _)| read.contains(var)));
}

/// What the functions that `code` calls may read of the position.
pub(crate) fn read_by_callees<'a>(program: &'a Program, code: impl IntoIterator<Item = &'a Expr>) -> VarSet {
    let mut read = VarSet::default();
    program.callees(code).iter().for_each(|id| read.add_all(program.functions[id.0].body.reads()));
    read
}

/// A function keeps its place, so that no call has to be renumbered.
fn empty_unused_functions(program: &mut Program) {
    let helpers: Vec<_> = program
        .functions
        .iter()
        .filter(|function| function.entry.is_none())
        .map(|helper| &raw const helper.body)
        .collect();
    let called = program.callees(program.bodies().filter(|&body| !helpers.contains(&std::ptr::from_ref(body))));
    for (id, function) in program.functions.iter_mut().enumerate() {
        if function.entry.is_none() && !called.contains(&FunctionId(id)) {
            function.body = Expr::unit();
        }
    }
}

/// Removes from `bodies` the writes to every variable of the position on which neither `needed` nor anything else that
/// they do depends.
pub(crate) fn drop_unread_state(cx: &mut Context, bodies: &mut [&mut Expr], mut needed: VarSet) {
    let mut stripped: Vec<Expr> = Vec::new();
    let mut is_growing = true;
    while is_growing {
        let is_dead = |var: Var| var.class == Class::State && !needed.contains(var);
        let strip_one = |body: &&mut Expr| {
            let stripped = strip(cx, body, &is_dead);
            if stripped == **body { stripped } else { drop_dead_stores(cx, &stripped) }
        };
        stripped = bodies.iter().map(strip_one).collect();
        let read: Vec<Var> = stripped.iter().flat_map(|body| body.reads().iter()).filter(|&var| is_dead(var)).collect();
        is_growing = !read.is_empty();
        read.into_iter().for_each(|var| needed.insert(var));
    }
    bodies.iter_mut().zip(stripped).for_each(|(body, stripped)| **body = stripped);
}

fn strip(cx: &mut Context, expr: &Expr, is_dead: &impl Fn(Var) -> bool) -> Expr {
    if !expr.writes().iter().any(is_dead) {
        return expr.clone();
    }
    let args: Vec<_> = expr.args().iter().map(|arg| strip(cx, arg, is_dead)).collect();
    match *expr.op() {
        Op::Set(var) | Op::Store(var) | Op::Assume(var, _) if is_dead(var) => {
            Expr::seq(args.iter().map(|arg| cx.discard(arg)).collect::<Vec<_>>())
        }
        _ => expr.with_args(args),
    }
}

/// The position and the ports count as read afterwards.
pub(crate) fn drop_dead_stores(cx: &mut Context, expr: &Expr) -> Expr {
    drop_stores_unless_read(cx, expr, expr.writes().clone())
}

/// Only the variables in `live` count as read afterwards.
pub(crate) fn drop_stores_unless_read(cx: &mut Context, expr: &Expr, live: VarSet) -> Expr {
    let ports = live.iter().filter(|var| var.class == Class::Port).collect();
    Liveness { cx, live, ports, exits: Vec::new() }.expr(expr)
}

/// The variables that an assembled program sets afresh in each move before it reads them. Two positions that differ
/// only in these play alike.
pub fn leftovers(program: &Program) -> Vec<Var> {
    let is_question = |entry| !matches!(entry, Some(Entry::Start | Entry::Apply | Entry::Playouts));
    program.with_stack_for(|| unread_by(program, &is_question))
}

/// The variables that have no bearing on the legal moves or the result from now on, though they may be shown.
pub fn irrelevant_to_play(program: &Program) -> Vec<Var> {
    let decides_play =
        |entry| matches!(entry, None | Some(Entry::Moves | Entry::Allowed | Entry::Standing | Entry::Agent));
    program.with_stack_for(|| unread_by(program, &decides_play))
}

/// The variables that a move writes, and whose values never reach the functions that are picked by their entries.
fn unread_by(program: &Program, is_reader: &dyn Fn(Option<Entry>) -> bool) -> Vec<Var> {
    let (mut vars, start, mut live) = (program.vars.clone(), Snapshot::default(), VarSet::default());
    let mut cx = Context::new(&mut vars, program.sites, &start);
    let readers = program.functions.iter().filter(|function| is_reader(function.entry));
    readers.for_each(|function| live.add_all(function.body.reads()));
    let Some(apply) = program.entry(Entry::Apply).map(|id| &program.functions[id.0].body) else { return Vec::new() };
    loop {
        let mut liveness = Liveness { cx: &mut cx, live: live.clone(), ports: VarSet::default(), exits: Vec::new() };
        liveness.expr(apply);
        let found: VarSet = liveness.live.iter().filter(|&var| !live.contains(var)).collect();
        if found.is_empty() {
            // What a call reads is among the readers already, so `ANY_STATE` says nothing more.
            return apply.writes().iter().filter(|&var| var.class == Class::State && !live.contains(var)).collect();
        }
        live.add_all(&found);
    }
}

/// Walks the code backwards.
struct Liveness<'a, 'b> {
    cx: &'a mut Context<'b>,
    /// The variables whose values may still be read.
    live: VarSet,
    /// The ports that the host reads afterwards, which it may do after a fault too.
    ports: VarSet,
    /// What is live after each enclosing block.
    exits: Vec<(Var, VarSet)>,
}

impl Liveness<'_, '_> {
    fn expr(&mut self, expr: &Expr) -> Expr {
        let (op, args) = expr.parts();
        match (op, args) {
            (&Op::Set(var) | &Op::Store(var), _) if !self.live.depends_on(var) => {
                let effects = Expr::seq(args.iter().map(|arg| self.cx.discard(arg)).collect::<Vec<_>>());
                self.expr(&effects)
            }
            (&Op::Set(var), _) => {
                self.live.remove(var);
                self.in_order(expr)
            }
            (&Op::Let(var), [value, body]) => {
                let body = self.expr(body);
                let body = if body.writes().contains(var) { self.without_idle(var, &body) } else { body };
                self.live.remove(var);
                if value.is_pure() && !body.uses(var) && !body.writes().contains(var) {
                    return body;
                }
                expr.with_args([self.expr(value), body])
            }
            (Op::If | Op::Switch | Op::And | Op::Or, [test, cases @ ..]) => {
                let after = self.live.clone();
                let mut before = if matches!(op, Op::And | Op::Or) { after.clone() } else { VarSet::default() };
                let mut case = |case: &Expr| {
                    self.live.clone_from(&after);
                    let case = self.expr(case);
                    before.add_all(&self.live);
                    case
                };
                let cases: Vec<_> = cases.iter().map(&mut case).collect();
                self.live = before;
                if cases.iter().all(Expr::is_unit) && test.is_pure() {
                    return Expr::unit();
                }
                expr.with_args(std::iter::once(self.expr(test)).chain(cases))
            }
            (_, [items @ .., body]) if op.is_loop() => {
                self.read(body);
                for (label, live) in &self.exits {
                    if body.writes().contains(*label) {
                        self.live.add_all(live);
                    }
                }
                let around = self.live.clone();
                let body = self.expr(body);
                self.live = around;
                let mut args: Vec<_> = items.iter().rev().map(|item| self.expr(item)).collect();
                args.reverse();
                expr.with_args(args.into_iter().chain([body]))
            }
            (&Op::Block(label), _) => {
                self.exits.push((label, self.live.clone()));
                let block = self.in_order(expr);
                self.exits.pop();
                block
            }
            (&Op::Break(label), _) => {
                self.live = self.exits.iter().rfind(|exit| exit.0 == label).expect("a break has its block").1.clone();
                self.in_order(expr)
            }
            _ if expr.is_quick() && expr.size() < 16 => {
                self.read(expr);
                expr.clone()
            }
            _ => {
                match *op {
                    Op::Get(var) | Op::Load(var) | Op::SitesWith(var) | Op::SitesAbove(var) => self.live.insert(var),
                    Op::Call(..) => self.live.insert(Var::ANY_STATE),
                    _ => {}
                }
                if expr.may_fault() {
                    self.live.add_all(&self.ports);
                }
                self.in_order(expr)
            }
        }
    }

    fn read(&mut self, expr: &Expr) {
        expr.reads().iter().filter(|var| var.class != Class::Bound).for_each(|var| self.live.insert(var));
    }

    fn in_order(&mut self, expr: &Expr) -> Expr {
        let args: Vec<_> = expr.args().iter().rev().map(|arg| self.expr(arg)).collect();
        expr.with_args(args.into_iter().rev())
    }

    /// Removes a variable that is read only to update itself.
    fn without_idle(&mut self, var: Var, body: &Expr) -> Expr {
        let stripped = strip(self.cx, body, &|written| written == var);
        if stripped.uses(var) { body.clone() } else { stripped }
    }
}
