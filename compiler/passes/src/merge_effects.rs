//! Merges the effects of a large game that are the same but for the names of their variables.
//!
//! ```text
//! before:  emit #1(a); emit #2(b)     #1(to): add(to)    #2(site): add(site)
//! after:   emit #1(a); emit #1(b)     #1(to): add(to)
//! ```
//!
//! Two effects are merged only if their guards, bodies and labels are all equal, so no move changes. A small game keeps
//! its effects apart, because each then has more preconditions of its own.

use ludc_ir::Expr;
use rustc_hash::FxHashMap;

use crate::optimiser::Optimiser;
use crate::rename::{Standard, renumber_effects};

const LARGE: usize = 36_000;

pub(crate) fn run(optimiser: &mut Optimiser) {
    let program = &mut *optimiser.program;
    if program.size() < LARGE {
        return;
    }
    let mut standard = Standard::default();
    for turn in &mut program.turns {
        let (mut known, mut places) = (FxHashMap::default(), vec![0]);
        for effect in turn.effects.split_off(1) {
            let parts = effect.bodies();
            let mut seen = effect.arguments.clone();
            let key: Option<Vec<Expr>> = parts.map(|part| standard.form(&mut program.vars, part, &mut seen)).collect();
            let next = turn.effects.len() as u32;
            places.push(key.map_or(next, |key| *known.entry((key, effect.arguments.len())).or_insert(next)));
            if places.last() == Some(&next) {
                turn.effects.push(effect);
            }
        }
        turn.moves = renumber_effects(&turn.moves, &|effect| places[effect as usize]);
    }
}
