//! Uniformly random games, played to their end.
//!
//! A run is cut into tasks, so that one seed gives the same totals on any number of threads.

use std::sync::PoisonError;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use ludc_compiler::observe::View;
use ludc_ir::{Entry, Fault, Var};
use ludc_runtime::Machine;
pub use ludc_runtime::{Position as Origin, Totals};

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
    pub from: Option<&'a Origin>,
    pub amount: Amount,
    pub seed: u64,
}

impl Playouts<'_> {
    /// Once `cancelled` is set, it gives the totals so far.
    pub fn play(&self, pool: &mut Pool, cancelled: &AtomicBool) -> Result<Totals, Error> {
        let parts = Tasks::share(self.game, pool, self.seed, |machine, tasks| {
            self.play_tasks(machine, tasks, &mut || cancelled.load(Relaxed))
        })?;
        let mut totals = Totals { wins: vec![0; self.game.players()], ..Totals::default() };
        parts.iter().for_each(|part| totals.add(part));
        Ok(totals)
    }

    /// The same games on the caller's thread, with next to no cost in setting out. `is_cancelled` is asked between tasks.
    pub fn play_here(&self, is_cancelled: &mut dyn FnMut() -> bool) -> Result<Totals, Error> {
        let spares = || self.game.spare_machines.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = spares().pop();
        let mut machine = spare.unwrap_or_else(|| Machine::new(&self.game.executable));
        let totals = self.play_tasks(&mut machine, &Tasks::new(self.seed), is_cancelled);
        spares().push(machine);
        totals.map_err(|fault| self.game.lowered.fault(fault))
    }

    fn play_tasks(
        &self,
        machine: &mut Machine,
        tasks: &Tasks,
        is_cancelled: &mut dyn FnMut() -> bool,
    ) -> Result<Totals, Fault> {
        let most = most_from_one_start(self.game);
        let mut totals = Totals { wins: vec![0; self.game.players()], ..Totals::default() };
        while let Some(task) = tasks.next(machine) {
            let count = match self.amount {
                Amount::Games(all) => games_in_task(all, most, task),
                Amount::Time(began, time) if task > 0 && began.elapsed() >= time => 0,
                Amount::Time(..) => (totals.playouts / 64).clamp(1, most),
            };
            if count == 0 || is_cancelled() {
                break;
            }
            match self.from {
                Some(origin) => machine.load(origin),
                None => machine.start()?,
            }
            totals.add(&machine.playouts(count)?);
        }
        Ok(totals)
    }
}

/// A copy of a state's position, for playouts to start from.
pub fn origin(state: &State) -> Origin {
    state.position().clone()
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
