//! What the solver can prove of a game's start, in a share of an analysis's time.

use std::ops::ControlFlow;

use super::Played;
use super::clock::Clock;
use crate::internals::StateInternals;
use crate::solving::{Pause, Solution, Solver, Value};
use crate::{Error, Game, Refusal, State};

/// A win within so many moves, of both players together, is very short.
const VERY_SHORT: u16 = 7;
/// The shares of the time for a short win and for the whole game.
const FOR_QUICK_WIN: f64 = 0.02;
const FOR_SOLUTION: f64 = 0.4;

#[derive(Default)]
pub(super) struct Proof {
    pub solution: Option<Solution>,
    /// The end of a game in which one side forces a very short win.
    pub quick_win: Option<State>,
    /// For the first seat.
    pub value: Option<Value>,
}

impl Proof {
    /// With no time on the clock, `work` is about how many moves each search may make.
    pub fn attempt(game: &Game, random: &[Played], clock: &Clock, work: u64) -> Result<Self, Error> {
        let mut start = game.start(0)?;
        // What is proved of one random set-up says nothing of the others.
        if !has_one_start(game)? {
            return Ok(Self::default());
        }
        let is_first_to_move = start.mover().map(|mover| start.seat_of(mover));
        let is_first_to_move = is_first_to_move.transpose()? == Some(1);
        let megabytes = clock.share(1.0).map_or(16, |time| (8 * time.as_secs() as usize).clamp(8, 256));
        let Ok(solver) = Solver::of(&start, megabytes) else { return Ok(Self::default()) };
        let quick = within(clock, FOR_QUICK_WIN, work / 2, |pause| solver.quick_win(VERY_SHORT, pause))?.flatten();
        let effort = if quick.is_some() { 0.3 } else { hope(random) };
        let solution =
            within(clock, FOR_SOLUTION * effort, (work as f64 * effort) as u64, |pause| solver.solve(pause))?;
        let value = solution.as_ref().and_then(|solution| solution.value).or(quick.as_ref().map(|quick| quick.0));
        let for_first_seat = |value| match (value, is_first_to_move) {
            (Value::Win, false) => Value::Loss,
            (Value::Loss, false) => Value::Win,
            _ => value,
        };
        Ok(Self { solution, quick_win: quick.map(|quick| quick.1), value: value.map(for_first_seat) })
    }
}

/// Whether every game begins in the same position, with the same moves.
pub(super) fn has_one_start(game: &Game) -> Result<bool, Error> {
    const SEEDS: u64 = 40;
    let (first, mut other) = (game.start(0)?, game.start(0)?);
    for seed in 1..SEEDS {
        other.seed = seed;
        other.restart()?;
        if other.position() != first.position() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// How much of its time the solver deserves, by the number of digits in the count of games that could be played.
fn hope(random: &[Played]) -> f64 {
    let digits = |played: &Played| {
        let plies = played.moves.len().max(1) as f64;
        plies * libm::log10((played.choices as f64 / plies).max(1.0))
    };
    match random.iter().map(digits).sum::<f64>() / random.len().max(1) as f64 {
        ..16.0 => 1.0,
        ..32.0 => 0.4,
        _ => 0.05,
    }
}

/// There is no answer if the system has no room for the solver's table.
fn within<T>(
    clock: &Clock,
    share: f64,
    work: u64,
    search: impl FnOnce(Pause) -> Result<T, Refusal>,
) -> Result<Option<T>, Error> {
    const MOVES_BETWEEN_PAUSES: u64 = 64;
    let time = clock.share(share);
    let mut pauses = 0..if time.is_some() { u64::MAX } else { work / MOVES_BETWEEN_PAUSES };
    let found = clock.stint(time, |stint| {
        search(&mut || {
            if pauses.next().is_none() || stint.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    });
    match found {
        Err(Refusal::Game(problems)) => Err(Error::Game(problems)),
        found => Ok(found.ok()),
    }
}
