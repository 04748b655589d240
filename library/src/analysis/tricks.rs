//! Ways of playing that take no thought, and that a sound game should punish.

use std::sync::atomic::AtomicBool;

use ludc_ir::MoveKind;
use ludc_runtime::scrambled;

use super::mirror::Mirror;
use crate::internals::StateInternals;
use crate::{Agent, Error, Move, State};

#[derive(Clone)]
pub(super) enum Trick {
    /// Answer each move with its image. The first move of the game is one that is its own image.
    Copy(Mirror),
    /// Pass whenever the rules allow, and else move at random.
    Pass,
}

/// Plays a trick, and forfeits if it cannot.
pub(super) struct Trickster {
    trick: Trick,
    /// Of the moves at which it had a choice: how many were the trick, and how many were not.
    pub moves: [usize; 2],
}

impl Trickster {
    pub fn new(trick: &Trick) -> Self {
        Self { trick: trick.clone(), moves: [0; 2] }
    }
}

impl Agent for Trickster {
    fn choose_move(&mut self, state: &State, _: &AtomicBool) -> Result<Move, Error> {
        let legal = state.legal_moves();
        let pass = legal.iter().copied().find(|legal| legal.label.move_kind() == MoveKind::Pass);
        let (trick, otherwise) = match &self.trick {
            _ if legal.len() == 1 => return Ok(legal[0]),
            Trick::Pass => {
                let drawn = scrambled(state.seed, state.history().count() as u64) as usize % legal.len();
                (pass, Some(legal[drawn]))
            }
            Trick::Copy(mirror) => match move_to_copy(state) {
                Some(original) => (legal.iter().copied().find(|&copy| mirror.is_copy(copy, original)), None),
                None => (None, pass.or(legal.iter().copied().find(|&own| mirror.is_copy(own, own)))),
            },
        };
        self.moves[usize::from(trick.is_none())] += 1;
        trick.or(otherwise).ok_or_else(|| Error::Forfeit("it cannot copy".to_owned()))
    }
}

/// The nth move of a turn answers the nth move of the turn before.
fn move_to_copy(state: &State) -> Option<Move> {
    let history: Vec<(usize, Move)> = state.history().collect();
    let mut turns = history.chunk_by(|a, b| a.0 == b.0).rev().peekable();
    let made = turns.next_if(|turn| Some(turn[0].0) == state.mover()).map_or(0, <[_]>::len);
    Some(turns.next()?.get(made)?.1)
}
