//! Uniformly random games, played to their end.
//!
//! A run is cut into tasks, so that one seed gives the same totals on any number of threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use ludc_compiler::observe::View;
use ludc_ir::{Entry, Fault, Var};
use ludc_runtime::Machine;
pub use ludc_runtime::Totals;

use crate::player::stop_if;
use crate::tasks::Tasks;
use crate::{Error, Game, Pool, State};

/// How much to play.
#[derive(Clone, Copy)]
pub enum Amount {
    Games(u64),
    /// Games are begun for this long after the instant. At least one is played.
    Time(Instant, Duration),
}

/// A run of playouts.
pub struct Playouts<'a> {
    pub game: &'a Game,
    /// A position of the game to start from, in place of the first.
    pub from: Option<&'a State>,
    pub amount: Amount,
    pub seed: u64,
}

impl Playouts<'_> {
    /// Once `cancelled` is set, it gives the totals so far.
    pub fn play(&self, pool: &mut Pool, cancelled: &AtomicBool) -> Result<Totals, Error> {
        let parts =
            Tasks::share(self.game, pool, self.seed, |machine, tasks| self.play_tasks(machine, tasks, cancelled))?;
        let mut totals = Totals { wins: vec![0; self.game.players()], ..Totals::default() };
        parts.iter().for_each(|part| totals.add(part));
        Ok(totals)
    }

    fn play_tasks(&self, machine: &mut Machine, tasks: &Tasks, cancelled: &AtomicBool) -> Result<Totals, Fault> {
        let (most, mut totals) = (most_from_one_start(self.game), Totals::default());
        while let Some(task) = tasks.next(machine) {
            let count = match self.amount {
                Amount::Games(all) => games_in_task(all, most, task),
                Amount::Time(began, time) if task > 0 && began.elapsed() >= time => 0,
                Amount::Time(..) => (totals.playouts / 64).clamp(1, most),
            };
            if count == 0 || cancelled.load(Relaxed) {
                break;
            }
            match self.from {
                Some(state) => machine.load(state.position()),
                None => machine.start()?,
            }
            totals.add(&machine.playouts(count)?);
        }
        Ok(totals)
    }
}

/// Translates the code of playouts now, so that a timed run does not include that.
pub fn prepare(game: &Game) {
    [Entry::Start, Entry::Playouts, Entry::Tally].into_iter().for_each(|entry| game.executable.prepare(entry));
}

/// How many of `all` games fall to a task that may have at most `most`. It is zero after the last.
fn games_in_task(all: u64, most: u64, task: u64) -> u64 {
    let each = (all / 256).clamp(1, most);
    all.saturating_sub(task.saturating_mul(each)).min(each)
}

/// A set-up that involves chance is made again every few games.
fn most_from_one_start(game: &Game) -> u64 {
    let program = game.executable.program();
    let is_random =
        program.entry(Entry::Start).is_some_and(|id| program.functions[id.0].body.writes().contains(Var::CHANCE));
    if is_random { 8 } else { 1 << 14 }
}

/// The last position of one playout after another from `state`, without end.
pub fn endings(state: &State, seed: u64, cancelled: &AtomicBool) -> impl Iterator<Item = Result<View, Error>> {
    let (lowered, mut machine) = (&state.game.lowered, Machine::new(&state.game.executable));
    machine.seed(seed);
    std::iter::repeat_with(move || {
        stop_if(cancelled)?;
        machine.load(state.position());
        machine.playout().and_then(|_| lowered.rules.view(&mut machine)).map_err(|fault| lowered.fault(fault))
    })
}
