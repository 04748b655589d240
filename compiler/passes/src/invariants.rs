//! Finds the constants that hold whenever a player is to move: who is next, that nobody has a rank yet, and so on.
//!
//! ```text
//! before:  finish of P1: mover = 2; phase = 1      moves of P2: if phase == 1 { … }
//! after:   the same, and "invariant of P2: phase == 1", with which `propagate` folds the test
//! ```
//!
//! It is a proof by induction. It starts from the constants of the first position, and drops any that some move which
//! does not end the game can change, until none is dropped.

use ludc_ir::{Class, Expr, Program, Turn, Type, Var};

use crate::context::{Context, Snapshot};
use crate::early_exits::with_exits;
use crate::optimiser::Optimiser;
use crate::propagate::constants_after;

type Constants = Vec<(Var, i64)>;

pub(crate) fn run(optimiser: &mut Optimiser) {
    if optimiser.affords_all() {
        infer(optimiser.program, &optimiser.start);
    }
}

fn infer(program: &mut Program, start: &Snapshot) {
    let Some(set_up) = program.entry(ludc_ir::Entry::Start) else { return };
    if !(1..).zip(&program.turns).all(|(player, turn)| turn.mover == Some(player)) {
        return;
    }
    let mut used = ludc_ir::VarSet::default();
    program.bodies().for_each(|body| used.add_all(body.reads()));
    let is_scalar = |var: &Var| var.class == Class::State && matches!(var.ty, Type::Int | Type::Bool);
    let initial: Constants = used.iter().filter(is_scalar).map(|var| (var, program.vars[var].initial)).collect();

    let mut cx = Context::new(&mut program.vars, program.sites, start);
    let (ended, effect) =
        (cx.vars.add("ended", Type::Unit, Class::Marker), cx.vars.add("effect", Type::Int, Class::Bound));
    let mut whole_move = |turn: &Turn| {
        let effects = effect.get().switch(turn.effects.iter().map(|effect| effect.body.clone()));
        let finish = with_exits(&mut cx, &turn.finish, &program.over, &ended.leave());
        Expr::seq([effects, finish, program.over.then(ended.leave())])
    };
    let moves: Vec<Expr> = program.turns.iter().map(&mut whole_move).collect();

    let mut found: Vec<Option<Constants>> = vec![None; moves.len()];
    let mut outcomes = vec![constants_after(&mut cx, &program.functions[set_up.0].body, &initial)];
    while let Some(outcome) = outcomes.pop() {
        let Some(outcome) = outcome else { continue };
        let mover = outcome.iter().find(|known| known.0 == program.mover).map(|known| known.1);
        for (player, (holds, code)) in
            (1..).zip(found.iter_mut().zip(&moves)).filter(|(player, _)| mover.is_none_or(|mover| mover == *player))
        {
            let mut kept = holds.clone().unwrap_or_else(|| outcome.clone());
            kept.retain(|known| known.0 != program.mover && outcome.contains(known));
            if holds.as_ref() != Some(&kept) {
                let promised = program.invariants.get(player as usize - 1).into_iter().flatten().copied();
                let known: Constants = kept.iter().copied().chain(promised).chain([(program.mover, player)]).collect();
                outcomes.push(constants_after(&mut cx, code, &known));
                *holds = Some(kept);
            }
        }
    }
    program.invariants.resize(found.len(), Vec::new());
    for (promised, found) in program.invariants.iter_mut().zip(found) {
        promised.extend(found.into_iter().flatten().filter(|known| !promised.contains(known)).collect::<Constants>());
    }
}
