//! Plays a series of games on several threads.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ludc_runtime::scrambled;
use ludc_threads::{fan_out, with_alarm};

use super::{Played, Referee};
use crate::agent::Entrant;
use crate::{Agent, Budget, Error, Game, State, Strategy};

/// Who plays. One player takes one seat, and another takes all the rest.
#[derive(Clone)]
pub struct Seating {
    pub first: (Entrant, Budget),
    pub others: (Entrant, Budget),
    /// Whether the first player moves on by one seat with each game.
    pub rotates: bool,
    /// The threads of each player.
    pub threads: usize,
    /// A game is drawn after so many moves.
    pub most_moves: Option<usize>,
}

impl Seating {
    pub fn all(entrant: impl Into<Entrant>, budget: Budget) -> Self {
        let seat = (entrant.into(), budget);
        Self { first: seat.clone(), others: seat, rotates: false, threads: 1, most_moves: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub games: u64,
    /// No game is begun after this, and one that takes twice as long is given up.
    pub time: Option<Duration>,
}

/// Hears the share of the work that is done, before each game and each skilled move. It may break to give up.
pub type Progress<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

/// Where one thread plays its games.
pub(super) struct Table {
    state: State,
    /// Somebody else's agents are kept from one game to the next.
    guests: [Option<Box<dyn Agent + Send>>; 2],
}

impl Table {
    pub fn new(game: &Game) -> Self {
        Self { state: State::new(game, 0), guests: [None, None] }
    }

    /// The game with this number in the series of this seed, unless it is called off or cancelled.
    pub fn play(
        &mut self,
        seating: &Seating,
        (seed, number): (u64, u64),
        is_called_off: &dyn Fn() -> bool,
        cancelled: &AtomicBool,
    ) -> Result<Option<Played>, Error> {
        let seats = [&seating.first, &seating.others];
        let [mut first, mut others] = [0, 1].map(|at| {
            // ludc's own players start afresh, so that a game does not depend on which thread plays it.
            let ((entrant, budget), seed) = (seats[at], scrambled(!scrambled(seed, number), at as u64 + 1));
            let mut kept = self.guests[at].take().filter(|_| matches!(entrant, Entrant::Guest(_)));
            kept.iter_mut().for_each(|guest| guest.allow(*budget));
            kept.unwrap_or_else(|| entrant.agent(&self.state.game, *budget, seating.threads, seed))
        });
        let Seating { rotates, most_moves, .. } = *seating;
        let referee = Referee { seed, rotates, most_moves, patience: None, is_called_off, cancelled };
        let played = referee.play(&mut self.state, number, [&mut *first, &mut *others]);
        self.guests = [Some(first), Some(others)];
        played
    }
}

/// The games that were finished, in order.
pub fn play_series(
    game: &Game,
    seating: Seating,
    limit: Limit,
    threads: usize,
    seed: u64,
    progress: Progress,
) -> Result<Vec<Played>, Error> {
    [&seating.first, &seating.others].iter().try_for_each(|(entrant, budget)| entrant.prepare(game, *budget))?;
    game.prepare_for_play();
    let is_random = matches!(seating.first.0, Entrant::Own(Strategy::Random, ..));
    let (began, next) = (Instant::now(), AtomicU64::new(0));
    let time_used = || limit.time.map_or(0.0, |time| began.elapsed().as_secs_f64() / time.as_secs_f64().max(1e-9));
    let work = |is_late: &AtomicBool| {
        let (mut table, mut finished) = (Table::new(game), Vec::new());
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let is_unwanted = || progress(time_used().max(number as f64 / limit.games as f64)).is_break();
            if number >= limit.games || (number > 0 && time_used() >= 1.0) || is_unwanted() {
                return Ok(finished);
            }
            let is_called_off = || time_used() >= 2.0 || (!is_random && is_unwanted());
            let played = table.play(&seating, (seed, number), &is_called_off, is_late);
            finished.extend(played.inspect_err(|_| next.store(limit.games, Ordering::Relaxed))?);
        }
    };
    let parts: Result<Vec<Vec<Played>>, Error> = with_alarm(limit.time.map(|time| time.saturating_mul(2)), |is_late| {
        fan_out(0..threads.max(1), |_| work(is_late)).into_iter().collect()
    });
    let mut games = parts?.concat();
    games.sort_by_key(|played| played.number);
    Ok(games)
}
