//! Anything that can take a seat: one of ludc's players, or somebody else's.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::internals::PlayerInternals;
use crate::manner::Manner;
use crate::study::Course;
use crate::{Budget, Error, Game, Move, Player, State, Strategy};

/// A player of your own, for a [`Match`](crate::Match). A closure from a state to a move is one.
pub trait Agent {
    /// One of the state's legal moves. The state holds the whole position, so in a game with secrets an agent is trusted
    /// not to look. Once `cancelled` is set the answer is no longer wanted, and it should return soon.
    ///
    /// # Errors
    /// Any but [`Error::Game`] forfeits the game, as a panic or an illegal move does.
    fn choose_move(&mut self, state: &State, cancelled: &AtomicBool) -> Result<Move, Error>;

    /// The playouts or positions that its last move took.
    #[doc(hidden)]
    fn iterations(&self) -> u64 {
        0
    }

    /// What it expected of its last move, from 0 for a loss to 1 for a win.
    #[doc(hidden)]
    fn worth(&self) -> Option<f32> {
        None
    }

    /// Sets how long it thinks, if it can be told.
    #[doc(hidden)]
    fn allow(&mut self, _budget: Budget) {}
}

impl<F: FnMut(&State) -> Move> Agent for F {
    fn choose_move(&mut self, state: &State, _: &AtomicBool) -> Result<Move, Error> {
        Ok(self(state))
    }
}

/// Makes an agent of somebody else's for a game. It is kept from one game to the next.
pub type Guest = Arc<dyn Fn(&Game) -> Box<dyn Agent + Send> + Send + Sync>;

/// Who is to take a seat.
#[derive(Clone)]
pub enum Entrant {
    /// One of ludc's own. With no course, it learns as its strategy usually does.
    Own(Strategy, Option<Course>, Manner),
    /// Somebody else's.
    Guest(Guest),
}

impl From<Strategy> for Entrant {
    fn from(strategy: Strategy) -> Self {
        Self::own(strategy, None)
    }
}

impl Entrant {
    /// One of ludc's own, which plays as well as it can.
    pub fn own(strategy: Strategy, course: Option<Course>) -> Self {
        Self::Own(strategy, course, Manner::default())
    }

    /// Has `auto` use this search, whichever did best in its trial.
    pub(crate) fn with_search(mut self, search: Option<ludc_search::Method>) -> Self {
        if let Self::Own(_, _, manner) = &mut self {
            manner.search = search;
        }
        self
    }

    /// Whether it is one of ludc's own with an evaluation, and has been given time to learn that.
    pub(crate) fn has_lesson(&self) -> bool {
        let has_evaluation = |strategy: Strategy| strategy.learns() || strategy == Strategy::Grave;
        matches!(*self, Self::Own(strategy, Some(course), _) if has_evaluation(strategy) && !course.time.is_zero())
    }

    /// What a report calls it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Own(strategy, ..) => crate::STRATEGY_NAMES.iter().find(|it| it.1 == *strategy).map_or("", |it| it.0),
            Self::Guest(_) => "program",
        }
    }

    /// One of ludc's own players, unless this is a guest.
    pub fn player(&self, game: &Game, budget: Budget, threads: usize, seed: u64) -> Option<Player> {
        let &Self::Own(strategy, course, manner) = self else { return None };
        let mut player = Player::on_threads(game, strategy, budget, threads, seed);
        course.into_iter().for_each(|course| player.set_course(course));
        player.set_manner(manner);
        Some(player)
    }

    /// An agent that has yet to see the game.
    pub fn agent(&self, game: &Game, budget: Budget, threads: usize, seed: u64) -> Box<dyn Agent + Send> {
        let mut agent = match self {
            Self::Own(..) => Box::new(self.player(game, budget, threads, seed).expect("it is one of ludc's own")),
            Self::Guest(make) => make(game),
        };
        agent.allow(budget);
        agent
    }

    /// Learns the game now, if there is anything to learn, so that no move has to wait for that.
    pub fn prepare(&self, game: &Game, budget: Budget) -> Result<(), Error> {
        self.player(game, budget, 1, 0).map_or(Ok(()), |mut player| player.prepare(&AtomicBool::new(false)))
    }
}

/// Asks an agent for its move, and makes an [`Error::Forfeit`] of whatever is its own fault.
pub fn ask(agent: &mut dyn Agent, state: &State, cancelled: &AtomicBool) -> Result<Move, Error> {
    let answer = catch_unwind(AssertUnwindSafe(|| agent.choose_move(state, cancelled))).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Error::Forfeit(format!("it panicked: {}", message.unwrap_or("no message")))
    })?;
    crate::player::stop_if(cancelled)?;
    match answer {
        Ok(chosen) if state.legal_moves().contains(&chosen) => Ok(chosen),
        Ok(chosen) => Err(Error::Forfeit(format!("it played {}, which is not legal", state.describe(chosen)))),
        Err(error @ Error::Game(_)) => Err(error),
        Err(error) => Err(Error::Forfeit(error.to_string())),
    }
}
