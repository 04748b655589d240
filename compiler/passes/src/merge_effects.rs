//! Merges the effects of a large game that are the same but for the names of their variables.
//!
//! ```text
//! before:  emit #1(a); emit #2(b)     #1(to): add(to)    #2(site): add(site)
//! after:   emit #1(a); emit #1(b)     #1(to): add(to)
//! ```
//!
//! Two effects are merged only if their guards, bodies and labels are all equal, so no move changes. A small game keeps
//! its effects apart, because each then has more preconditions of its own.

use ludc_ir::{Effect, Turn};
use rustc_hash::FxHashMap;

use crate::optimiser::Optimiser;
use crate::rename::{Standard, renumber_effects};

const LARGE: usize = 36_000;

pub(crate) fn run(optimiser: &mut Optimiser) {
    let program = &mut *optimiser.program;
    if program.size() < LARGE {
        return;
    }
    for turn in &mut program.turns {
        let firsts = first_equal_effects(turn);
        let kept: Vec<u32> =
            (0..).zip(&firsts).filter(|&(effect, &first)| effect == first).map(|(effect, _)| effect).collect();
        turn.effects = kept.iter().map(|&effect| turn.effects[effect as usize].clone()).collect();
        let place = |effect: u32| kept.partition_point(|&other| other < firsts[effect as usize]) as u32;
        turn.moves = renumber_effects(&turn.moves, &place);
    }
}

/// For each effect, the first that is equal to it. The forced pass stands alone.
pub(crate) fn first_equal_effects(turn: &Turn) -> Vec<u32> {
    let mut known = FxHashMap::default();
    let first = |(index, effect): (u32, &Effect)| {
        let key = Standard::of(effect.bodies(), &mut effect.arguments.clone());
        key.filter(|_| index > 0).map_or(index, |key| *known.entry((key, effect.arguments.len())).or_insert(index))
    };
    (0..).zip(&turn.effects).map(first).collect()
}
