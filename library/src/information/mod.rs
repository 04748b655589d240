//! Information states with perfect recall: all that a witness has seen of a game so far, and nothing else.
//!
//! That is each position as [`secrets`](crate::secrets) shows it, the witness's own legal and chosen moves, and what
//! showed of the other players' moves. Two games have the same text exactly if all of that is the same.

mod observation;
mod proposals;
mod resample;

use std::collections::BTreeMap;

pub use observation::Witness;
use observation::{Choice, Glimpse, Observation, glimpses};
pub use resample::{Step, resample};

use crate::internals::StateInternals;
use crate::{Error, State};

/// What a witness learnt from the set-up, or from one move.
pub struct Memory {
    /// One line: the moves that showed, and each fact that changed.
    pub text: String,
    /// The indexes of the moves that are now known in full.
    pub known_moves: Vec<usize>,
}

/// One memory for the set-up and one for each move, but for the first `skipped` of them.
pub fn memories(state: &State, witness: Witness, skipped: usize) -> Result<Vec<Memory>, Error> {
    let (game, mut earlier) = (&state.game, state.clone());
    let mut moves: Vec<_> =
        state.history().map(|(mover, played)| (mover, Choice { label: played.label, twin: 0 })).collect();
    if skipped > moves.len() {
        return Ok(Vec::new());
    }
    let observe = |state: &mut State| {
        let ply = state.ply();
        Observation::read(game, &mut state.machine, &ply, witness).map_err(|fault| game.lowered.fault(fault))
    };
    let mut after = observe(&mut earlier)?;
    let (mut facts_after, mut memories) = (after.facts(game), Vec::new());
    while let Some(played) = earlier.last_move().filter(|_| moves.len() >= skipped) {
        earlier.undo();
        let (before, last) = (observe(&mut earlier)?, moves.len() - 1);
        moves[last].1 = Choice::of(&earlier.ply(), played);
        let (seen, facts_before) = (glimpses(game, &moves, [&before, &after]), before.facts(game));
        let told = seen.iter().map(|&(index, glimpse)| format!("P{}: {}", moves[index].0, glimpse.text(game, &before)));
        let whole = seen.iter().filter(|(_, glimpse)| matches!(glimpse, Glimpse::Whole(_)));
        memories.push(Memory {
            text: Vec::from_iter(told.chain(changes(&facts_before, &facts_after))).join("; "),
            known_moves: whole.map(|&(index, _)| index).collect(),
        });
        moves.pop();
        (after, facts_after) = (before, facts_before);
    }
    if skipped == 0 {
        let text = Vec::from_iter(changes(&BTreeMap::new(), &facts_after)).join("; ");
        memories.push(Memory { text, known_moves: Vec::new() });
    }
    memories.reverse();
    Ok(memories)
}

/// A fact that no longer holds has nothing after its `=`.
fn changes(before: &BTreeMap<String, String>, after: &BTreeMap<String, String>) -> impl Iterator<Item = String> {
    let gone = before.keys().filter(|topic| !after.contains_key(*topic)).map(|topic| format!("{topic}="));
    let new = after.iter().filter(|&(topic, text)| before.get(topic) != Some(text));
    gone.chain(new.map(|(topic, text)| format!("{topic}={text}")))
}
