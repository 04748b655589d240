//! Keeps Ludii's order of events: all of a move's actions are worked out first, and applied afterwards.
//!
//! In *marked* code each change to the position is inside an `Act`, and all that stands outside must see the position
//! as it was at the start. Most often nothing outside reads what an earlier action wrote, and the marks are simply
//! dropped. Otherwise each action only notes its operands, and the changes are made at the end.

use ludc_ir::typed::*;
use ludc_ir::{Class, Expr, Op, Type, Var, VarSet};

use super::queue::{Queue, operands, restored};
use super::{Builder, yields};

/// Follows marked code in the order that it runs.
struct Scan<'a> {
    builder: &'a Builder<'a>,
    written: VarSet,
    is_stale: bool,
}

impl Scan<'_> {
    fn note_writes(&mut self, code: &Expr) {
        match code.parts() {
            (Op::Act, [change, ..]) => {
                change.writes().iter().filter(|var| var.class == Class::State).for_each(|var| self.written.insert(var))
            }
            (_, parts) => parts.iter().filter(|part| yields(part)).for_each(|part| self.note_writes(part)),
        }
    }

    /// A loop whose body ends behind a test of the position, with that test made for all the sites beforehand.
    fn with_test_first(&mut self, site: Var, sites: &Expr, body: &Expr) -> Option<Expr> {
        let (Op::Seq, [first @ .., last]) = body.parts() else { return None };
        let is_plain = sites.ty() == Type::Sites && first.iter().all(|step| *step.op() == Op::Act) && is_guarded(last);
        if !is_plain || last.args()[0].is_stable() {
            return None;
        }
        let [all, passed] = ["sites", "passed"].map(|name| self.builder.fresh(name, Type::Sites, Class::Bound));
        let body = Expr::seq(first.iter().cloned().chain([passed.get().contains(site).then(&last.args()[1])]));
        Some(all.bind(sites, passed.bind(site.filter(all, &last.args()[0]), site.for_each(all, body))))
    }

    /// Also picks one form of each action that has two.
    fn follow(&mut self, code: &Expr) -> Expr {
        if !yields(code) {
            self.is_stale |= code.reads().depends_on_any(&self.written);
            return code.clone();
        }
        match code.parts() {
            (Op::Act, [direct, staged]) if direct.reads().depends_on_any(&self.written) => self.follow(staged),
            (Op::Act, [change, ..]) => {
                self.note_writes(code);
                change.unary(Op::Act)
            }
            (Op::If | Op::Switch, [test, arms @ ..]) => {
                let test = self.follow(test);
                let before = self.written.clone();
                let arms = arms.iter().map(|arm| {
                    let others = std::mem::replace(&mut self.written, before.clone());
                    let arm = self.follow(arm);
                    self.written.add_all(&others);
                    arm
                });
                code.with_args(std::iter::once(test).chain(arms))
            }
            (&Op::For(site), [sites, body]) if sites.ty() == Type::Sites && is_guarded(body) => {
                self.follow(&site.for_each(site.filter(sites, &body.args()[0]), &body.args()[1]))
            }
            (&Op::For(site), [sites, body]) if let Some(tested) = self.with_test_first(site, sites, body) => {
                self.follow(&tested)
            }
            (op, [bounds @ .., body]) if op.is_loop() => {
                let bounds: Vec<_> = bounds.iter().map(|bound| self.follow(bound)).collect();
                self.note_writes(body);
                code.with_args(bounds.into_iter().chain([self.follow(body)]))
            }
            (op, _) => {
                self.is_stale |= *op == Op::Try;
                code.map(|part| self.follow(part))
            }
        }
    }
}

/// Whether a loop's body is behind a test that can be made for all the sites before the first is visited.
fn is_guarded(body: &Expr) -> bool {
    let (Op::If, [test, then, otherwise]) = body.parts() else { return false };
    let escapes = then.writes().iter().any(|var| var.class != Class::State && ![Var::MOVES, Var::FAULT].contains(&var));
    otherwise.is_unit() && test.is_read_only() && !escapes
}

fn unmarked(code: &Expr) -> Expr {
    match code.parts() {
        (Op::Act, [change]) => change.clone(),
        _ if yields(code) => code.map(unmarked),
        _ => code.clone(),
    }
}

/// Whether marked code does the same whenever it is run.
fn is_timeless(code: &Expr) -> bool {
    let is_settled = |var: Var| var.class == Class::Bound;
    match code.op() {
        Op::Act => true,
        Op::Try => false,
        _ if yields(code) => code.args().iter().all(is_timeless),
        _ => code.is_read_only() && code.reads().iter().all(is_settled),
    }
}

/// Rewrites marked code so that it only takes notes, and gathers the code that acts on them.
struct Postponer<'a> {
    builder: &'a Builder<'a>,
    /// What is bound outside, and so needs no note.
    outer: VarSet,
    notes: Vec<Var>,
    replay: Vec<Expr>,
}

impl Postponer<'_> {
    fn note(&mut self, name: &str, ty: Type) -> Var {
        self.notes.push(self.builder.fresh(name, ty, Class::Local));
        self.notes[self.notes.len() - 1]
    }

    fn postpone(&mut self, code: &Expr) -> Expr {
        match code.parts() {
            _ if !yields(code) => code.clone(),
            _ if is_timeless(code) => self.once(unmarked(code)),
            (&Op::For(item), [items, body]) if is_timeless(body) => {
                let name = self.builder.fresh("chosen", items.ty(), Class::Bound);
                name.bind(items, self.once(item.for_each(name, unmarked(body))))
            }
            (op, _) if op.is_loop() => {
                let mut queue = Queue::new(self.builder, self.outer.clone());
                let noting = self.enqueue(code, &mut queue);
                self.notes.push(queue.list);
                self.replay.push(queue.replay(self.builder));
                noting
            }
            _ => code.map(|part| self.postpone(part)),
        }
    }

    /// A change that is made at most once keeps its operands in variables.
    fn once(&mut self, mut change: Expr) -> Expr {
        let is_due = self.note("due", Type::Bool);
        let mut noting = vec![is_due.set(true)];
        for operand in operands(&change, &self.outer) {
            let note = self.note("noted", operand.ty);
            noting.push(note.set(operand));
            change = restored(self.builder, &change, operand, note.get());
        }
        self.replay.push(is_due.get().then(change));
        Expr::seq(noting)
    }

    fn enqueue(&mut self, code: &Expr, queue: &mut Queue) -> Expr {
        match code.op() {
            _ if !yields(code) => code.clone(),
            Op::Act => queue.entry(self.builder, &unmarked(code)),
            _ if is_timeless(code) && queue.can_hold(code) => queue.entry(self.builder, &unmarked(code)),
            _ => code.map(|part| self.enqueue(part, queue)),
        }
    }
}

impl Builder<'_> {
    /// Turns marked code into plain code.
    pub fn settle(&self, marked: &Statement) -> Statement {
        let mut scan = Scan { builder: self, written: VarSet::default(), is_stale: false };
        let marked = scan.follow(marked.ir());
        if !scan.is_stale {
            return Statement::from_ir(unmarked(&marked));
        }
        let mut postponer =
            Postponer { builder: self, outer: marked.reads().clone(), notes: Vec::new(), replay: Vec::new() };
        let noting = postponer.postpone(&marked);
        let code = Expr::seq(std::iter::once(noting).chain(postponer.replay));
        let notes = postponer.notes.into_iter().rev();
        Statement::from_ir(notes.fold(code, |code, note| note.bind(Expr::zero(note.ty), code)))
    }

    /// Marked code for steps that each see the position which the ones before have left.
    ///
    /// Ludii plays such steps on a copy of the position, and repeats their actions on the real one. That is needed only
    /// after other actions; otherwise they are just played. `steps` passes each step's marked code through its
    /// argument.
    pub fn in_sequence(&self, mut steps: impl FnMut(&dyn Fn(&Statement) -> Statement) -> Statement) -> Statement {
        let direct = steps(&|step| self.settle(step));
        let rehearsed = steps(&|step| seq([step.clone(), self.settle(step)])).tried();
        if direct.ir().is_inert() { Statement::nothing() } else { direct.marked_or(rehearsed) }
    }
}
