//! Iterative deepening with a table of positions. All the other players count as one opponent.
//!
//! It plans on one guess at what is hidden, and on one throw of the dice for each line.

use std::hash::BuildHasher;

use ludc_runtime::{Fault, Move, Position};
use rand::seq::SliceRandom;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::budget::Meter;
use crate::{Bench, Root, Verdict};

/// More than any position is worth. A win is worth less by one for each ply until then.
const WIN: i64 = 1 << 40;
const DEEPEST: usize = 64;
const MOST_KNOWN: usize = 1 << 20;

/// What an earlier search found for a position.
#[derive(Clone, Copy)]
struct Known {
    depth: usize,
    bounds: (i64, i64),
    best: Move,
}

#[derive(Default)]
struct Level {
    position: Position,
    moves: Vec<Move>,
    /// The move that last cut a search short at this ply.
    killer: Option<Move>,
}

#[derive(Default)]
pub(crate) struct Search {
    known: FxHashMap<u64, Known>,
    levels: Vec<Level>,
    agent: usize,
    /// Whether some line was cut off before the end of the game.
    is_unfinished: bool,
}

/// Why a search stops early.
enum Stop {
    OutOfBudget,
    Cancelled,
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Search {
    pub fn deepen(&mut self, bench: &mut Bench, root: &Root, meter: &mut Meter) -> Result<Verdict, Fault> {
        bench.imagine(root)?;
        let (position, mut possible) = (bench.machine.position(), Vec::new());
        bench.machine.legal_moves(&mut possible)?;
        let mut order: Vec<usize> = (0..root.legal.len())
            .filter(|&index| !bench.nature.has_secrets || possible.contains(&root.legal[index]))
            .collect();
        order.shuffle(&mut bench.random);
        self.agent = bench.agent(root.mover)?;
        self.known.clear();
        self.levels.resize_with(DEEPEST + 1, Level::default);
        let mut finished = 0;
        'deepening: for depth in 1..=DEEPEST {
            let mut best = -2 * WIN;
            self.is_unfinished = false;
            for at in 0..order.len() {
                bench.machine.load(&position);
                bench.machine.apply(root.legal[order[at]])?;
                match self.value(bench, meter, 1, depth - 1, (best, 2 * WIN)) {
                    Ok(value) if value > best => {
                        best = value;
                        order[..=at].rotate_right(1);
                    }
                    Ok(_) => {}
                    Err(Stop::OutOfBudget | Stop::Cancelled) => break 'deepening,
                    Err(Stop::Fault(fault)) => return Err(fault),
                }
            }
            finished = depth;
            if best.abs() > WIN / 2 || !self.is_unfinished {
                break;
            }
        }
        let support = (0..root.legal.len()).map(|index| f64::from(order.first() == Some(&index))).collect();
        Ok(Verdict { support, depth: finished })
    }

    fn estimate(&self, bench: &mut Bench) -> Result<i64, Fault> {
        let mut lead = 0;
        for player in 1..=bench.players {
            let weight = if bench.agent(player)? == self.agent { (bench.players as i64 - 1).max(1) } else { -1 };
            lead += weight * bench.machine.worth(player)?;
        }
        Ok(lead)
    }

    /// The worth of the machine's position, or a bound on it if that lies outside `window`.
    fn value(
        &mut self,
        bench: &mut Bench,
        meter: &mut Meter,
        ply: usize,
        depth: usize,
        window: (i64, i64),
    ) -> Result<i64, Stop> {
        if !meter.tick() {
            return Err(Stop::OutOfBudget);
        }
        let Some(agent) = bench.agent_to_move()? else {
            let worth = bench.outcome()?.worth(self.agent, bench.players);
            return Ok((i64::from(worth == 1.0) - i64::from(worth == 0.0)) * (WIN - ply as i64));
        };
        if depth == 0 {
            self.is_unfinished = true;
            return Ok(self.estimate(bench)?);
        }
        let mut level = std::mem::take(&mut self.levels[ply]);
        let value = self.best_of(bench, meter, &mut level, agent == self.agent, (ply, depth), window);
        self.levels[ply] = level;
        value
    }

    fn best_of(
        &mut self,
        bench: &mut Bench,
        meter: &mut Meter,
        level: &mut Level,
        is_own: bool,
        (ply, depth): (usize, usize),
        window: (i64, i64),
    ) -> Result<i64, Stop> {
        bench.machine.save_into(&mut level.position);
        let key = FxBuildHasher.hash_one((&level.position, ply));
        let known = self.known.get(&key).copied();
        match known.filter(|known| known.depth >= depth).map(|known| known.bounds) {
            Some((low, high)) if low >= window.1 || low == high => return Ok(low),
            Some((_, high)) if high <= window.0 => return Ok(high),
            _ => {}
        }
        bench.machine.legal_moves(&mut level.moves)?;
        if depth > 1 {
            self.sort(bench, meter, level, is_own)?;
        }
        for first in [level.killer, known.map(|known| known.best)].into_iter().flatten() {
            let place = level.moves.iter().position(|&legal| legal == first);
            level.moves[..place.map_or(0, |place| place + 1)].rotate_right(usize::from(place.is_some()));
        }
        let (mut open, mut best) = (window, (if is_own { -2 * WIN } else { 2 * WIN }, level.moves[0]));
        for &played in &level.moves {
            bench.machine.load(&level.position);
            bench.machine.apply(played)?;
            let value = self.value(bench, meter, ply + 1, depth - 1, open)?;
            best = if is_own == (value > best.0) && value != best.0 { (value, played) } else { best };
            open = if is_own { (open.0.max(value), open.1) } else { (open.0, open.1.min(value)) };
            if open.0 >= open.1 {
                level.killer = Some(played);
                break;
            }
        }
        if self.known.len() < MOST_KNOWN {
            let bounds =
                (if best.0 > window.0 { best.0 } else { -2 * WIN }, if best.0 < window.1 { best.0 } else { 2 * WIN });
            self.known.insert(key, Known { depth, bounds, best: best.1 });
        }
        Ok(best.0)
    }

    /// Puts the moves that look best to their mover first.
    fn sort(&self, bench: &mut Bench, meter: &Meter, level: &mut Level, is_own: bool) -> Result<(), Stop> {
        let rated = level.moves.iter().map(|&played| {
            if meter.is_cancelled() {
                return Err(Stop::Cancelled);
            }
            bench.machine.load(&level.position);
            bench.machine.apply(played)?;
            Ok((self.estimate(bench)? * if is_own { -1 } else { 1 }, played))
        });
        let mut rated = rated.collect::<Result<Vec<_>, Stop>>()?;
        rated.sort_by_key(|rated| rated.0);
        level.moves.iter_mut().zip(rated).for_each(|(place, rated)| *place = rated.1);
        Ok(())
    }
}
