//! Searches, which run on a copy of the position so that the session is free meanwhile.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use super::host::Host;
use crate::agent::{self, Entrant, Guest};
use crate::internals::PlayerInternals;
use crate::player::stop_if;
use crate::study::Course;
use crate::{Agent, Appraisal, Budget, Error, Move, Player, STRATEGY_NAMES, State, Strategy, threads_for};

/// What plays for a seat that no person has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Computer {
    Own(Strategy),
    Guest,
}

/// What the command that started a session has said about its computer players.
#[derive(Clone, Default)]
pub struct Company {
    /// Who takes a new seat, if not the host's usual player. Only this can bring in a guest.
    pub usual: Option<Entrant>,
    pub course: Option<Course>,
}

impl Company {
    pub fn guest(&self) -> Option<&Guest> {
        if let Some(Entrant::Guest(guest)) = &self.usual { Some(guest) } else { None }
    }
}

/// A position to think about.
#[derive(Clone)]
pub struct Search {
    pub state: State,
    pub budget: Budget,
    pub company: Company,
    /// The guest, once it has been asked for a move in this game.
    pub(super) guest: Arc<Mutex<Option<Box<dyn Agent + Send>>>>,
    pub host: &'static dyn Host,
    pub thinker: Arc<Mutex<dyn Thinker>>,
    /// The session sets this when the answer is no longer wanted.
    pub cancelled: Arc<AtomicBool>,
}

impl Search {
    /// One that no session has handed out.
    pub fn new(state: State, budget: Budget, company: Company, host: &'static dyn Host) -> Self {
        Self { state, budget, company, guest: Arc::default(), host, thinker: host.thinker(), cancelled: Arc::default() }
    }

    /// The move that a computer player would make.
    pub fn choose(&self, computer: Computer) -> Result<Move, Error> {
        stop_if(&self.cancelled)?;
        if let Computer::Own(strategy) = computer {
            return self.thinker.lock().unwrap_or_else(PoisonError::into_inner).choose(self, strategy);
        }
        let make = self.company.guest().ok_or_else(|| Error::Move("no program was given to play".to_owned()))?;
        let mut guest = self.guest.lock().unwrap_or_else(PoisonError::into_inner);
        let guest = guest.get_or_insert_with(|| make(&self.state.game));
        guest.allow(self.budget);
        agent::ask(&mut **guest, &self.state, &self.cancelled).map_err(|error| match error {
            Error::Forfeit(reason) => Error::Forfeit(format!("the program forfeits: {reason}")),
            other => other,
        })
    }

    /// What the host's usual player makes of each legal move, the best first.
    pub fn appraise(&self) -> Result<Vec<Appraisal>, Error> {
        let Self { state, budget, .. } = self;
        let usual = STRATEGY_NAMES.iter().find(|(name, _)| *name == self.host.default_strategy());
        let mut player = Player::new(&state.game, usual.map_or(Strategy::Auto, |it| it.1), *budget, state.seed);
        if let Some(course) = self.company.course {
            player.set_course(course);
        }
        player.appraise_unless(state, &self.cancelled)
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
pub(super) struct Players(HashMap<Strategy, Box<dyn Agent + Send>>);

impl Thinker for Players {
    fn choose(&mut self, search: &Search, strategy: Strategy) -> Result<Move, Error> {
        let Search { state, budget, cancelled, .. } = search;
        let new = || {
            Entrant::own(strategy, search.company.course).agent(&state.game, *budget, threads_for(*budget), state.seed)
        };
        let player = self.0.entry(strategy).or_insert_with(new);
        player.allow(*budget);
        player.choose_move(state, cancelled)
    }
}
