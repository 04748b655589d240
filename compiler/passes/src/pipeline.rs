//! The order of the passes.
//!
//! One pass leaves work for another, so most are followed by [`tidy`], and state is dropped again whenever its last
//! reader may have gone. Lifting comes late, once constants and bounds have made the loops plain.
//! Start at [`optimise`].

use ludc_ir::{Expr, FunctionId, Program, Turn, Var, VarSet, ranges};

use crate::context::{Context, Snapshot};
use crate::inline::Inliner;
use crate::propagate::propagate;
use crate::split::Splitter;
use crate::{
    constants, dead, hoist, invariants, lift, merge, outline, planes, premises, rename, searches, sink, tries, unroll,
};

/// A larger program would take seconds to optimise in full.
pub(crate) const MOST_NODES: usize = 50_000;

/// Is shown the program after each stage, with the stage's name.
pub type Watcher<'a> = &'a mut dyn FnMut(&'static str, &Program);

pub(crate) fn optimise(program: &mut Program, watch: Watcher) {
    merge::merge_effects(program);
    watch("merge", program);
    let start = constants::first_position(program);
    let is_settled = constants::settle_start(program, &start);
    let mut pipeline = Pipeline { program, start, watch, largest: usize::MAX };
    pipeline.stage("outline", |this| outline::outline(this.program));
    pipeline.stage("inline", Pipeline::inline);
    pipeline.stage("dead_state", Pipeline::drop_dead_state);
    pipeline.stage("constants", |this| constants::fold_constant_state(this.program, &this.start, is_settled));
    pipeline.largest = largest_affordable(pipeline.program);
    pipeline.stage("propagate", Pipeline::tidy_all);
    pipeline.stage("unroll", |this| {
        let mut growth = unroll::GROWTH;
        this.each_body(|cx, body, known| then_tidy(|cx, body| unroll::unroll(cx, body, &mut growth), cx, body, known));
    });
    pipeline.stage("split", |this| this.split(false));
    pipeline.stage("ranges", |this| {
        this.drop_dead_state();
        ranges::infer(this.program);
        if this.largest == usize::MAX {
            invariants::infer(this.program, &this.start);
        }
        this.tidy_all();
    });
    pipeline.stage("premises", |this| {
        let program = &mut *this.program;
        let mut cx = Context::new(&mut program.vars, program.sites, &this.start).with_laws(&program.laws);
        for turn in program.turns.iter_mut().filter(|_| this.largest == usize::MAX) {
            let known = known_at(program.mover, &program.invariants, turn);
            premises::apply_premises(&mut cx, turn, &known);
        }
        this.each_body(|cx, body, _| dead::drop_dead_stores(cx, body));
    });
    pipeline.stage("split", |this| {
        this.drop_dead_state();
        this.split(true);
        this.drop_dead_state();
        this.tidy_all();
    });
    pipeline.stage("lift", |this| this.each_body(lift_and_tidy));
    pipeline.stage("planes", |this| {
        let before = this.program.vars.count();
        planes::keep_as_sets(this.program, &mut this.start);
        if this.program.vars.count() > before {
            this.each_body(|cx, body, known| {
                let body = tidy(cx, body, known);
                lift_and_tidy(cx, &body, known)
            });
        }
    });
    pipeline.stage("hoist", |this| {
        this.drop_dead_state();
        this.each_body(|cx, body, _| hoist::hoist(cx, body));
    });
}

struct Pipeline<'a> {
    program: &'a mut Program,
    start: Snapshot,
    watch: Watcher<'a>,
    /// A body of more nodes than this is left as it is.
    largest: usize,
}

/// In a very large program, only as many of the smallest bodies are optimised as there is time for.
fn largest_affordable(program: &Program) -> usize {
    let mut sizes: Vec<usize> = program.bodies().map(Expr::size).collect();
    sizes.sort_unstable();
    // The tables of a large board make each node slower to reason about.
    let (mut total, weight) = (0, 1 + program.sites / 400);
    sizes
        .into_iter()
        .find(|size| {
            total += size;
            total * weight > MOST_NODES
        })
        .map_or(usize::MAX, |size| size - 1)
}

/// The variables whose values are known where a body starts.
type Known<'a> = &'a [(Var, i64)];

/// Folds what is known, and clears away what that leaves unused.
pub(crate) fn tidy(cx: &mut Context, body: &Expr, known: Known) -> Expr {
    let body = propagate(cx, body, known);
    let body = dead::drop_dead_stores(cx, &body);
    let body = sink::sink(cx, &body);
    searches::searches(cx, &body)
}

fn then_tidy(pass: impl FnOnce(&mut Context, &Expr) -> Expr, cx: &mut Context, body: &Expr, known: Known) -> Expr {
    let changed = pass(cx, body);
    if changed == *body {
        return changed;
    }
    let changed = rename::freshen(cx.vars, &changed);
    tidy(cx, &changed, known)
}

/// Optimises code that is to be added to a program which has been optimised already.
pub fn optimise_addition(program: &mut Program, code: &Expr) -> Expr {
    let start = Snapshot::default();
    let mut cx = Context::new(&mut program.vars, program.sites, &start);
    let code = rename::freshen(cx.vars, code);
    let code = tidy(&mut cx, &code, &[]);
    lift_and_tidy(&mut cx, &code, &[])
}

/// Lifting an inner loop can leave an outer one ready, once it has been tidied.
fn lift_and_tidy(cx: &mut Context, body: &Expr, known: Known) -> Expr {
    const ROUNDS: usize = 3;
    let mut body = body.clone();
    for _ in 0..ROUNDS {
        let lifted = then_tidy(lift::lift, cx, &body, known);
        if std::mem::replace(&mut body, lifted) == body {
            break;
        }
    }
    body
}

impl Pipeline<'_> {
    fn stage(&mut self, name: &'static str, run: impl FnOnce(&mut Self)) {
        run(self);
        self.program.update_faults_of_calls();
        (self.watch)(name, self.program);
    }

    fn each_body(&mut self, mut change: impl FnMut(&mut Context, &Expr, Known) -> Expr) {
        let (program, largest) = (&mut *self.program, self.largest);
        let mut change = |cx: &mut Context, body: &Expr, known: Known| {
            if body.size() > largest { body.clone() } else { change(cx, body, known) }
        };
        let mut cx = Context::new(&mut program.vars, program.sites, &self.start).with_laws(&program.laws);
        for turn in &mut program.turns {
            let mut known = known_at(program.mover, &program.invariants, turn);
            turn.moves = change(&mut cx, &turn.moves, &known);
            turn.effects
                .iter_mut()
                .flat_map(|effect| effect.bodies_mut())
                .for_each(|body| *body = change(&mut cx, body, &known));
            known.retain(|&(var, _)| turn.effects.iter().all(|effect| !effect.body.writes().contains(var)));
            turn.finish = change(&mut cx, &turn.finish, &known);
        }
        for function in program.functions.iter_mut().filter(|function| function.entry.is_none()) {
            function.body = change(&mut cx, &function.body, &[]);
        }
    }

    fn tidy_all(&mut self) {
        self.each_body(tidy);
    }

    /// Also removes each `try`, which is cheapest once the calls inside it are gone.
    fn inline(&mut self) {
        let (inliner, program) = (Inliner::new(self.program), &mut *self.program);
        let prepare = |program: &mut Program, body: &Expr| {
            let body = inliner.inline(program, body);
            let mut vars = std::mem::take(&mut program.vars);
            let body = tries::without_tries(&mut vars, &body, Some(&|code| read_by_callees(program, [code])));
            program.vars = vars;
            let mut cx = Context::new(&mut program.vars, program.sites, &self.start);
            let body = dead::drop_dead_stores(&mut cx, &body);
            rename::freshen(cx.vars, &body)
        };
        for id in Inliner::callees_first(program) {
            let mut body = prepare(program, &program.functions[id].body.clone());
            if program.functions[id].entry.is_none() {
                let mut cx = Context::new(&mut program.vars, program.sites, &self.start);
                body = tidy(&mut cx, &body, &[]);
            }
            program.functions[id].body = body;
        }
        let mut turns = std::mem::take(&mut program.turns);
        turns.iter_mut().flat_map(|turn| turn.bodies_mut()).for_each(|body| *body = prepare(program, body));
        program.turns = turns;
    }

    fn drop_dead_state(&mut self) {
        drop_dead_state(self.program, &self.start);
    }

    /// The arrays whose elements the laws give can wait until those have done their work.
    fn split(&mut self, is_last: bool) {
        let program = &mut *self.program;
        let entries = || program.functions.iter().filter(|function| function.entry.is_some()).map(|entry| &entry.body);
        let hot = program.bodies().filter(|&body| !entries().any(|entry| std::ptr::eq(entry, body)));
        let mut splitter = Splitter::new(&program.vars, hot, entries().chain(&program.ranks).chain([&program.over]));
        let elements = program.laws.iter().filter_map(|law| law.element).filter(|_| !is_last);
        elements.for_each(|(array, _)| splitter.keep_whole(array));
        let laws =
            program.laws.iter_mut().flat_map(|law| law.sets.iter_mut().map(|set| &mut set.0).chain([&mut law.sites]));
        let turns = program.turns.iter_mut().flat_map(|turn| turn.bodies_mut());
        let bodies = turns.chain(program.functions.iter_mut().map(|function| &mut function.body));
        let mut cx = Context::new(&mut program.vars, program.sites, &self.start);
        bodies
            .chain(laws)
            .chain(&mut program.ranks)
            .chain([&mut program.over])
            .for_each(|body| *body = splitter.split(&mut cx, body));
        for (array, elements) in splitter.elements {
            let values = self.start.get(&array).cloned().unwrap_or_default();
            self.start.extend(elements.into_iter().zip(values.into_iter().map(|value| vec![value])));
        }
    }
}

/// What the functions that `code` calls may read of the position.
pub(crate) fn read_by_callees<'a>(program: &'a Program, code: impl IntoIterator<Item = &'a Expr>) -> VarSet {
    let mut read = VarSet::default();
    program.callees(code).iter().for_each(|id| read.add_all(program.functions[id.0].body.reads()));
    read
}

/// A function keeps its place, so that no call has to be renumbered.
pub(crate) fn empty_unused_functions(program: &mut Program) {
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

/// The variables whose values are known when a turn starts.
pub(crate) fn known_at(mover: Var, invariants: &[Vec<(Var, i64)>], turn: &Turn) -> Vec<(Var, i64)> {
    let promised = turn.mover.and_then(|player| invariants.get(player - 1)).into_iter().flatten().copied();
    turn.mover.map(|player| (mover, player as i64)).into_iter().chain(promised).collect()
}

pub(crate) fn drop_dead_state(program: &mut Program, start: &Snapshot) {
    empty_unused_functions(program);
    let mut needed = program.over.reads().clone();
    program.ranks.iter().for_each(|rank| needed.add_all(rank.reads()));
    needed.insert(program.mover);
    let turns = program.turns.iter_mut().flat_map(|turn| turn.bodies_mut());
    let mut bodies: Vec<_> = turns.chain(program.functions.iter_mut().map(|function| &mut function.body)).collect();
    dead::drop_unread_state(&mut Context::new(&mut program.vars, program.sites, start), &mut bodies, needed);
    // What is no longer kept up cannot be relied on.
    let mut read = VarSet::default();
    program.bodies().chain(&program.ranks).chain([&program.over]).for_each(|body| read.add_all(body.reads()));
    program.invariants.iter_mut().for_each(|known| known.retain(|&(var, _)| read.contains(var)));
}
