//! Lets the moves of a large game share an effect when theirs are the same but for the names of their variables.
//!
//! A small game keeps them apart, because each then knows more about the position that it will find.

use ludc_ir::{Expr, Program};
use rustc_hash::FxHashMap;

use crate::rename::{Standard, renumber_effects};

const LARGE: usize = 36_000;

pub(crate) fn merge_effects(program: &mut Program) {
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
