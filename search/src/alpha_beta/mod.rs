//! Alpha-beta search by iterative deepening, for games with no chance and no secrets.
//!
//! Several threads each search the whole tree, and help one another only through the table (lazy SMP).

mod node;
mod ordering;
mod table;
mod value;

use ludc_runtime::{Batches, Fault, Mark, Move};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::budget::Meter;
use crate::explorer::{Explorer, Status};
use crate::verdict::{LONGEST_LINE, Verdict};
use crate::{Appraisal, Root};
use node::{Arrival, Level, MOST_PLIES, Stop, Walk};
use ordering::Ordering;
pub(crate) use table::Table;
use value::Window;

const DEEPEST: i32 = 60;

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    /// Only the best move needs a value.
    BestMove,
    AllValues,
    /// The best move of the first search that takes so much work. No search is left unfinished.
    Practice(u64),
}

/// A legal move at the root.
struct Ranked {
    /// Its place among the legal moves.
    index: usize,
    /// Unless it is the best or all values are wanted, this is only an upper bound.
    value: Option<i32>,
    /// What the player's whim adds to the value in choosing.
    bonus: i32,
}

impl Ranked {
    /// No whim outweighs a proof.
    fn merit(&self) -> Option<i32> {
        self.value.map(|value| if value::is_sure(value) { value } else { value::of_estimate(value + self.bonus) })
    }
}

/// What one thread keeps from one search to the next.
pub(crate) struct Search {
    ordering: Ordering,
    #[expect(clippy::vec_box, reason = "a level is taken out and put back at every node")]
    spare_levels: Vec<Box<Level>>,
    /// The ply and key of each position of the game that this player has seen.
    past: Vec<(usize, u64)>,
    /// The last search's moves, the best first.
    ranking: Vec<Ranked>,
    mark: Mark,
}

impl Default for Search {
    fn default() -> Self {
        let ordering = Ordering::new(MOST_PLIES);
        Self { ordering, spare_levels: Vec::new(), past: Vec::new(), ranking: Vec::new(), mark: Mark::default() }
    }
}

impl Search {
    pub fn search(
        &mut self,
        explorer: &mut Explorer,
        table: &Table,
        root: &Root,
        aim: Aim,
        meter: &mut Meter,
    ) -> Result<Verdict, Fault> {
        explorer.bench.machine.load(root.position);
        explorer.settle_stage()?;
        explorer.bench.machine.mark(&mut self.mark);
        let most_bonus = (root.whim * value::UNIT) as i32;
        let mut bonus = || if most_bonus > 0 { explorer.bench.random.random_range(0..=most_bonus) } else { 0 };
        self.ranking = (0..root.legal.len()).map(|index| Ranked { index, value: None, bonus: bonus() }).collect();
        self.ranking.shuffle(&mut explorer.bench.random);
        self.past.retain(|&(ply, _)| ply < root.ply);
        let mut walk = Walk {
            side: explorer.side_of(root.mover)?,
            margin: (explorer.knowledge.lesson.margin * value::UNIT) as i32,
            path: self.past.iter().map(|&(_, key)| key).collect(),
            extension_limit: 0,
            ordering: &mut self.ordering,
            spare_levels: &mut self.spare_levels,
            explorer,
            meter,
            table,
        };
        let key = node::key_for(walk.explorer, walk.side, &self.mark);
        walk.path.push(key);
        self.past.push((root.ply, key));

        let mut finished = 0;
        for depth in 1..=DEEPEST {
            walk.extension_limit = (2 * depth as usize + 4).min(MOST_PLIES);
            match rank(&mut walk, &self.mark, root, &mut self.ranking, depth, aim) {
                Ok(()) => finished = depth as usize,
                Err(Stop::OutOfBudget) => break,
                Err(Stop::Fault(fault)) => return Err(*fault),
            }
            let wanted = if aim == Aim::AllValues { &self.ranking[..] } else { &self.ranking[..1] };
            let is_decided = wanted.iter().all(|ranked| ranked.value.is_some_and(value::is_sure));
            if is_decided || matches!(aim, Aim::Practice(work) if walk.meter.work() >= work) {
                break;
            }
        }
        let mut support = vec![0.0; root.legal.len()];
        support[self.ranking[0].index] = 1.0;
        Ok(Verdict { support, depth: finished })
    }

    /// The index of the last search's best move, and the mover's chance of winning.
    pub fn best(&self) -> (usize, f32) {
        (self.ranking[0].index, self.ranking[0].value.map_or(0.5, value::worth))
    }

    /// For each legal move of the last search's root. That search must have been for [`Aim::AllValues`].
    pub fn appraisals(&self, explorer: &mut Explorer, table: &Table, root: &Root) -> Result<Vec<Appraisal>, Fault> {
        let mut appraisals = vec![Appraisal::default(); root.legal.len()];
        for ranked in &self.ranking {
            explorer.bench.machine.load(root.position);
            let side = explorer.side_of(root.mover)?;
            explorer.play(root.legal[ranked.index])?;
            let line = expected_line(explorer, table, side)?;
            appraisals[ranked.index] = Appraisal { worth: ranked.value.map(value::worth), line };
        }
        Ok(appraisals)
    }
}

/// Searches each move of the root to one depth. If it is stopped, the best so far is still the first.
fn rank(walk: &mut Walk, mark: &Mark, root: &Root, ranking: &mut [Ranked], depth: i32, aim: Aim) -> Result<(), Stop> {
    // The first search is cheap, and its values give the later ones their order.
    let wants_all = aim == Aim::AllValues || (depth == 1 && aim == Aim::BestMove);
    let mut best = -value::INFINITE;
    for at in 0..ranking.len() {
        let played = root.legal[ranking[at].index];
        walk.explorer.bench.machine.return_to(mark);
        walk.explorer.play(played)?;
        let arrival = Arrival { ply: 1, depth: depth - 1, last: played.key(), by_own: true };
        let alpha = if value::is_sure(best) { best } else { value::of_estimate(best - ranking[at].bonus) };
        let (tried, window) = if wants_all { (0, Window::FULL) } else { (at, Window { alpha, ..Window::FULL }) };
        let value = walk.value_of_nth(tried, false, arrival, window, (mark, || played))?;
        ranking[at].value = Some(value);
        if value > alpha {
            best = ranking[at].merit().unwrap_or(value);
            ranking[..=at].rotate_right(1);
        }
    }
    if wants_all {
        ranking.sort_by_key(|ranked| std::cmp::Reverse(ranked.merit()));
    }
    Ok(())
}

/// Follows the table's best moves from the machine's position.
fn expected_line(explorer: &mut Explorer, table: &Table, side: usize) -> Result<Vec<Move>, Fault> {
    let (mut line, mut mark, mut batches) = (Vec::new(), Mark::default(), Batches::default());
    while line.len() < LONGEST_LINE && matches!(explorer.status()?, Status::Open(..)) {
        explorer.bench.machine.mark(&mut mark);
        let Some(known) = table.get(node::key_for(explorer, side, &mark)) else { break };
        explorer.list_legal(&mut batches)?;
        let mut best = None;
        batches.for_each(|_, handle| best = best.or(((handle.key >> 16) as u16 == known.best).then_some(handle)));
        let Some(best) = best.map(|best| batches.get(best)) else { break };
        explorer.play(best)?;
        line.push(best);
    }
    Ok(line)
}
