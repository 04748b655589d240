//! Plays a series of games on several threads.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ludc_ir::Source;
use ludc_runtime::scrambled;
use ludc_threads::{fan_out, with_alarm};

use crate::internals::StateInternals;
use crate::{Budget, Error, Game, Player, State, Strategy};

/// Who plays. One player takes one seat, and another takes all the rest.
#[derive(Clone, Copy, Debug)]
pub struct Seating {
    pub first: (Strategy, Budget),
    pub others: (Strategy, Budget),
    /// Whether the first player moves on by one seat with each game.
    pub rotates: bool,
    /// The threads of each player.
    pub threads: usize,
}

impl Seating {
    pub fn all(strategy: Strategy, budget: Budget) -> Self {
        Self { first: (strategy, budget), others: (strategy, budget), rotates: false, threads: 1 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub games: u64,
    /// No game is begun after this, and one that takes twice as long is given up.
    pub time: Option<Duration>,
}

/// What happened in one game.
#[derive(Clone, Debug, Default)]
pub struct Played {
    pub number: u64,
    pub seed: u64,
    /// The index of each move among the legal ones.
    pub moves: Vec<u32>,
    pub length: usize,
    /// The sum of the numbers of legal moves.
    pub choices: usize,
    /// The seat of the first player of the [`Seating`], from 1.
    pub first_seat: usize,
    /// A bit for each winner, from bit 1: by the seat that they started in, and by the colour that they ended with.
    pub winning_seats: u32,
    pub winning_colours: u32,
    pub reached_limit: bool,
    pub rules_used: BTreeSet<Source>,
    /// The sites of the board that moves went to.
    pub arrivals: Vec<u16>,
    /// The iterations of the first player, and the time that they took.
    pub effort: (u64, Duration),
}

impl Played {
    pub fn replay(&self, game: &Game) -> Result<State, Error> {
        let mut state = game.start(self.seed)?;
        self.moves.iter().try_for_each(|&index| state.play(state.legal_moves()[index as usize]))?;
        Ok(state)
    }

    /// What the first player earned: 1 for a win, and an equal share of that for a draw.
    pub fn score(&self, players: usize) -> f64 {
        if self.winning_seats == 0 {
            1.0 / players.max(2) as f64
        } else {
            f64::from(self.winning_seats >> self.first_seat & 1)
        }
    }
}

/// Hears the share of the work that is done, before each game and each skilled move. It may break to give up.
pub type Progress<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

/// The games that were finished, in order.
pub fn play_series(
    game: &Game,
    seating: Seating,
    limit: Limit,
    threads: usize,
    seed: u64,
    progress: Progress,
) -> Result<Vec<Played>, Error> {
    let (began, next) = (Instant::now(), AtomicU64::new(0));
    let time_used = || limit.time.map_or(0.0, |time| began.elapsed().as_secs_f64() / time.as_secs_f64().max(1e-9));
    let work = |is_late: &AtomicBool| {
        let (mut state, mut finished) = (game.start(seed)?, Vec::new());
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let is_called_off = || progress(time_used().max(number as f64 / limit.games as f64)).is_break();
            if number >= limit.games || (number > 0 && time_used() >= 1.0) || is_called_off() {
                return Ok(finished);
            }
            let is_overdue = || time_used() >= 2.0 || (seating.first.0 != Strategy::Random && is_called_off());
            let played = play_one(&mut state, seating, number, scrambled(seed, number), &is_overdue, is_late);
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

fn play_one(
    state: &mut State,
    seating: Seating,
    number: u64,
    seed: u64,
    is_overdue: &dyn Fn() -> bool,
    is_late: &AtomicBool,
) -> Result<Option<Played>, Error> {
    let game = state.game.clone();
    let rules = &game.lowered.rules;
    let first_seat = if seating.rotates { number as usize % game.players() + 1 } else { 1 };
    let mut played = Played { number, seed, first_seat, ..Played::default() };
    let mut players = [(seating.first, 1), (seating.others, 2)].map(|((strategy, budget), salt)| {
        Player::on_threads(&game, strategy, budget, seating.threads, scrambled(!seed, salt))
    });
    state.seed = seed;
    state.restart()?;
    while let Some(mover) = state.mover() {
        if is_overdue() {
            return Ok(None);
        }
        let (is_first, began) = (state.seat_of(mover)? == first_seat, Instant::now());
        let (chosen, choice) = match players[usize::from(!is_first)].think_unless(state, is_late) {
            Err(Error::Cancelled) => return Ok(None),
            thought => thought?,
        };
        if is_first && choice.iterations > 0 {
            played.effort = (played.effort.0 + choice.iterations, played.effort.1 + began.elapsed());
        }
        played.choices += state.legal_moves().len();
        played.moves.extend(state.legal_moves().iter().position(|&legal| legal == chosen).map(|index| index as u32));
        played.rules_used.extend(rules.move_rule(mover, chosen.raw.effect));
        played.arrivals.extend(chosen.destination(rules).map(|site| site as u16));
        state.play(chosen)?;
    }
    played.length = played.moves.len();
    for (player, rank) in (1..).zip(state.ranks().unwrap_or_default().to_vec()) {
        played.winning_colours |= u32::from(rank == 1.0) << player;
        played.winning_seats |= u32::from(rank == 1.0) << state.seat_of(player)?;
    }
    let (endings, reached_limit) = rules.endings(&mut state.machine).map_err(|fault| game.lowered.fault(fault))?;
    played.rules_used.extend(endings);
    Ok(Some(Played { reached_limit, ..played }))
}
