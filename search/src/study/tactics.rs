//! Finds out which moves are captures, by playing those of some random positions and counting the enemy's pieces.

use ludc_runtime::{Batch, Batches, Fault, Mark};
use rand::Rng;

use super::Allowance;
use crate::explorer::{Explorer, Status};

const MOST_POSITIONS: usize = 1_500;
/// Games are cut short, so that there are several.
const LONGEST_GAME: usize = 150;

/// Whether the moves of one effect are captures.
#[derive(Clone, Copy, Default)]
struct Habit {
    /// The argument that holds the site that a move goes to.
    destination: Option<usize>,
    /// For a move that goes elsewhere, and for one that goes onto an enemy.
    captures: [bool; 2],
}

#[derive(Clone, Default)]
pub(crate) struct Tactics {
    /// Whether some moves are captures, but not most.
    pub has_captures: bool,
    /// Whether a player who can capture mostly has no other move.
    pub forces_captures: bool,
    /// By player from 0, and effect.
    habits: Vec<Vec<Habit>>,
}

impl Habit {
    #[inline]
    fn lands_on(self, sites: &[u64], batch: Batch, site: u32) -> bool {
        self.destination.is_some_and(|argument| {
            let (base, step) = batch.argument(argument);
            let to = (base + step * i64::from(site)) as usize;
            sites.get(to / 64).is_some_and(|word| word >> (to % 64) & 1 == 1)
        })
    }
}

/// How many moves, or positions, of some kind there were, and in how many something held.
#[derive(Clone, Copy, Default)]
struct Count {
    all: u32,
    held: u32,
}

impl Count {
    fn add(&mut self, holds: bool) {
        (self.all, self.held) = (self.all + 1, self.held + u32::from(holds));
    }

    fn is_over(self, share: f32) -> bool {
        self.held as f32 > share * self.all as f32
    }
}

/// The captures seen so far.
struct Sightings {
    /// As [`Tactics::habits`] and then [`Habit::captures`].
    by_kind: Vec<Vec<[Count; 2]>>,
    of_all_moves: Count,
    /// Of the positions that have a capture, those that have nothing else.
    forced: Count,
}

impl Tactics {
    #[inline]
    pub fn is_capture(&self, mover: usize, batch: Batch, site: u32, enemies: &[u64]) -> bool {
        self.has_captures && {
            let habit = self.habits[mover - 1][batch.effect() as usize];
            habit.captures[usize::from(habit.lands_on(enemies, batch, site))]
        }
    }

    pub fn observe(explorer: &mut Explorer, allowance: &mut Allowance) -> Self {
        let habit = |&destination: &Option<usize>| Habit { destination, ..Habit::default() };
        let habits = explorer.profile().destinations.iter().map(|turn| turn.iter().map(habit).collect());
        let mut tactics = Self { habits: habits.collect(), ..Self::default() };
        let by_kind = tactics.habits.iter().map(|turn| vec![Default::default(); turn.len()]).collect();
        let mut seen = Sightings { by_kind, of_all_moves: Count::default(), forced: Count::default() };
        let mut positions = 0;
        while positions < MOST_POSITIONS && allowance.take(explorer) {
            // A game in which a rule fails has still shown something.
            positions += 1 + tactics.watch_game(explorer, &mut seen, allowance).unwrap_or(LONGEST_GAME);
        }
        for (habit, [elsewhere, onto]) in tactics.habits.iter_mut().flatten().zip(seen.by_kind.concat()) {
            habit.captures = [elsewhere.is_over(0.5), onto.all == 0 || onto.is_over(0.5)];
        }
        tactics.has_captures = seen.of_all_moves.held > 0 && !seen.of_all_moves.is_over(0.5);
        tactics.forces_captures = tactics.has_captures && seen.forced.is_over(0.8);
        tactics
    }

    /// Gives the game's length.
    fn watch_game(
        &self,
        explorer: &mut Explorer,
        seen: &mut Sightings,
        allowance: &mut Allowance,
    ) -> Result<usize, Fault> {
        let (mut mark, mut batches) = (Mark::default(), Batches::default());
        let (mut before, mut after, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        let pieces = |sites: &[u64]| sites.iter().map(|word| word.count_ones()).sum::<u32>();
        explorer.bench.machine.start()?;
        for ply in 0..LONGEST_GAME {
            let Status::Open(mover, _) = explorer.judge()? else { return Ok(ply) };
            explorer.find_enemies(mover, &mut before);
            explorer.bench.machine.mark(&mut mark);
            explorer.list_legal(&mut batches)?;
            moves.clear();
            batches.for_each(|batch, handle| {
                let is_onto = self.habits[mover - 1][batch.effect() as usize].lands_on(&before, batch, handle.site);
                moves.push((batches.get(handle), is_onto));
            });
            let mut captures = Count::default();
            for &(played, is_onto) in &moves {
                if !allowance.take(explorer) {
                    return Ok(ply);
                }
                explorer.play(played)?;
                if let Status::Open(..) = explorer.judge()? {
                    explorer.find_enemies(mover, &mut after);
                    let is_capture = pieces(&after) < pieces(&before);
                    seen.by_kind[mover - 1][played.effect as usize][usize::from(is_onto)].add(is_capture);
                    seen.of_all_moves.add(is_capture);
                    captures.add(is_capture);
                }
                explorer.bench.machine.return_to(&mark);
            }
            if captures.held > 0 {
                seen.forced.add(captures.held == captures.all);
            }
            let chosen = explorer.bench.random.random_range(0..moves.len());
            explorer.play(moves[chosen].0)?;
        }
        Ok(LONGEST_GAME)
    }
}
