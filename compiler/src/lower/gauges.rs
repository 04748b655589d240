//! The numbers, apart from the pieces, that decide what happens next. A learner must be shown them.

use ludc_ir::typed::*;
use ludc_ir::{Turn, Var, VarSet};

use super::{Lowering, phases};

/// One such number. [`Question::Gauge`](crate::observe::Question::Gauge) reads it.
#[derive(Clone, Debug)]
pub struct Gauge {
    pub name: String,
    pub is_site: bool,
    pub is_die: bool,
    /// It is what a die will show, where the rules roll it while they list the moves.
    pub is_rolled_ahead: bool,
}

/// Only those that the rules read, so showing them keeps no state that would otherwise be dropped.
pub(super) fn gauges_of(cx: &Lowering, turns: &[Turn]) -> Vec<(Gauge, Int)> {
    let effects = || turns.iter().flat_map(|turn| &turn.effects);
    let functions = cx.code.functions().clone();
    let helpers = functions.iter().map(|function| &function.body);
    let generators = turns.iter().map(|turn| &turn.moves).chain(effects().map(|effect| &effect.guard));
    let mut read: VarSet = generators.chain(helpers).flat_map(|code| code.reads().iter()).collect();
    // Every game reads its counters in order to keep them up, but these are read only where the author asks.
    let authors: VarSet = cx
        .names
        .variables()
        .into_iter()
        .chain([cx.state.player_values.var(), cx.state.amounts.var(), cx.state.pot.var()])
        .collect();
    for body in effects().map(|effect| &effect.body) {
        let is_asked = |var: &Var| authors.contains(*var) || *var == cx.state.moves_this_turn.var();
        body.reads().iter().filter(is_asked).for_each(|var| read.insert(var));
    }
    for turn in turns {
        turn.finish.reads().iter().filter(|&var| authors.contains(var)).for_each(|var| read.insert(var));
    }

    let state = cx.state;
    let number = |name: &str, variable: Variable<Int>| (name.to_owned(), variable.var(), variable.get());
    let mut all = vec![
        ("phase".to_owned(), state.phases.var(), phases::phase_of(cx, &state.mover.get())),
        number("moves", state.moves),
        number("turns", state.turns),
        number("moves this turn", state.moves_this_turn),
        number("previous mover", state.prev),
        number("pending", state.pending_count),
        number("pot", state.pot),
    ];
    for (number, die) in (1..).zip(cx.equipment.die_sites()) {
        all.push((format!("die {number} left"), state.dice.var(), state.dice.load(die.index)));
        all.push((format!("die {number} thrown"), state.rolled.var(), die.pips(&state.rolled.load(die.index))));
    }
    all.extend(
        (1..=cx.equipment.players).map(|at| (format!("amount of P{at}"), state.amounts.var(), state.amounts.load(at))),
    );
    // The rules do not say who may know these, so they could give a secret away.
    if !cx.features.hidden {
        let values = state.player_values;
        all.extend((1..=cx.equipment.players).map(|at| (format!("value of P{at}"), values.var(), values.load(at))));
        all.extend(
            cx.names
                .variables()
                .into_iter()
                .map(|var| number(&format!("variable {}", cx.code.vars()[var].name), Variable::new(var))),
        );
        all.extend([number("counter", state.counter), number("pending value", state.pending_value)]);
        all.extend([number("last from", state.last_from), number("last to", state.last_to)]);
    }
    let gauge = |(name, var, value)| {
        let is_site = [state.last_from.var(), state.last_to.var()].contains(&var);
        let is_rolled_ahead = var == state.rolled.var();
        (Gauge { name, is_site, is_die: is_rolled_ahead || var == state.dice.var(), is_rolled_ahead }, value)
    };
    all.into_iter().filter(|(_, var, _)| read.contains(*var)).map(gauge).collect()
}
