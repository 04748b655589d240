//! Propagates a move's preconditions into its effect.
//!
//! A generator offers a move only under some tests. Those tests still hold when the move is played, so the effect
//! need not make them again:
//!
//! ```text
//! before:  if not (taken has to) { emit #1(to) }     #1(to): if taken has to { remove(to) }; add(to)
//! after:   if not (taken has to) { emit #1(to) }     #1(to): add(to)
//! ```
//!
//! This is sound because nothing changes the position between listing a move and playing it. A look-ahead does change
//! it for a while, so tests of state that the generator writes are left out. Where several places emit one effect,
//! only the tests common to all of them are kept.

use ludc_ir::{Class, Effect, Expr, Turn, Var, VarSet};
use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::optimiser::{Known, Optimiser, known_at};
use crate::propagate::{Fact, facts_at_moves, propagate_given};
use crate::rename::replace;

/// The effect of a player who has no move. No generator emits it, so it has no preconditions.
const FORCED_PASS: usize = 0;

pub(crate) fn run(optimiser: &mut Optimiser) {
    if !optimiser.affords_all() {
        return;
    }
    let program = &mut *optimiser.program;
    let mut cx = Context::new(&mut program.vars, program.sites, &optimiser.start).with_laws(&program.laws);
    for turn in &mut program.turns {
        let known = known_at(program.mover, &program.invariants, turn);
        let preconditions = preconditions(&mut cx, turn, &known);
        for (index, effect) in turn.effects.iter_mut().enumerate() {
            match preconditions.get(&index) {
                Some(facts) => {
                    effect.bodies_mut().for_each(|body| *body = propagate_given(&mut cx, body, &known, facts))
                }
                None => (effect.guard, effect.body) = (true.into(), Expr::unit()),
            }
        }
    }
}

/// For each effect that can be played, what holds whenever it is.
fn preconditions(cx: &mut Context, turn: &Turn, known: Known) -> FxHashMap<usize, Vec<Fact>> {
    let mut common = FxHashMap::from_iter([(FORCED_PASS, Vec::new())]);
    facts_at_moves(cx, &turn.moves, known, &mut |effect, values, facts| {
        let here = as_seen_by(&turn.effects[effect], values, facts, turn.moves.writes());
        common.entry(effect).or_insert_with(|| here.clone()).retain(|fact| here.contains(fact));
    });
    common
}

/// The facts at one `emit`, restated in the effect's own names. `values` are the arguments that it is given there.
fn as_seen_by(effect: &Effect, values: &[Expr], facts: &[Fact], written_by_generator: &VarSet) -> Vec<Fact> {
    let is_lasting = |var: Var| var.class == Class::State && !written_by_generator.contains(var);
    let mut renamed: FxHashMap<Var, Var> = FxHashMap::default();
    let mut constants: Vec<Fact> = Vec::new();
    for (&argument, value) in effect.arguments.iter().zip(values) {
        match value.as_var() {
            Some(var) if var.class == Class::Bound || is_lasting(var) => _ = renamed.insert(var, argument),
            _ if value.is_constant() => constants.push((argument.get(), value.clone())),
            _ => {}
        }
    }
    let is_visible = |var: Var| is_lasting(var) || renamed.contains_key(&var);
    let visible = facts.iter().filter(|(expr, value)| value.is_constant() && expr.reads().iter().all(is_visible));
    visible.map(|(expr, value)| (replace(expr, &renamed), value.clone())).chain(constants).collect()
}
