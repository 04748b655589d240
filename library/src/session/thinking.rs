//! Searches, which run on a copy of the position so that the session is free meanwhile.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use super::host::Host;
use crate::player::stop_if;
use crate::{Budget, Error, Move, Player, State, Strategy};

/// A position to think about.
pub struct Search {
    pub state: State,
    pub budget: Budget,
    pub host: &'static dyn Host,
    pub thinker: Arc<Mutex<dyn Thinker>>,
    /// The session sets this when the answer is no longer wanted.
    pub cancelled: Arc<AtomicBool>,
}

impl Search {
    /// The move that a computer player would make.
    pub fn choose(&self, strategy: Strategy) -> Result<Move, Error> {
        stop_if(&self.cancelled)?;
        let mut thinker = self.thinker.lock().unwrap_or_else(PoisonError::into_inner);
        thinker.choose(self, strategy)
    }

    /// The position after a move that has been played on the copy, and after all that follows from it.
    pub fn follow_up(mut self, played: Move) -> Result<State, Error> {
        if self.host.needs_follow_up(&self.state, played) {
            stop_if(&self.cancelled)?;
            let mut thinker = self.thinker.lock().unwrap_or_else(PoisonError::into_inner);
            thinker.follow_up(&mut self.state, self.budget, &self.cancelled)?;
        }
        Ok(self.state)
    }
}

/// Keeps computer players from one move to the next, so it serves only one compiled game.
pub trait Thinker: Send {
    fn choose(&mut self, search: &Search, strategy: Strategy) -> Result<Move, Error>;

    /// Makes the moves that [`Host::needs_follow_up`] asks for.
    fn follow_up(&mut self, _state: &mut State, _budget: Budget, _cancelled: &AtomicBool) -> Result<(), Error> {
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Players(HashMap<Strategy, Player>);

impl Thinker for Players {
    fn choose(&mut self, search: &Search, strategy: Strategy) -> Result<Move, Error> {
        let Search { state, budget, cancelled, .. } = search;
        let new = || Player::new(&state.game, strategy, *budget, state.seed);
        let player = self.0.entry(strategy).or_insert_with(new);
        player.set_budget(*budget);
        player.choose_unless(state, cancelled)
    }
}
