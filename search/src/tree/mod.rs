//! Monte Carlo tree search with knowledge, on one tree that all the threads share.
//!
//! With chance or secrets, each iteration starts from a new guess at the root and rolls its own dice. A node then stands
//! for a line of moves and the choice that they led to, so a roll of the dice gets a node of its own.

mod descent;
mod node;
mod playout;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use ludc_runtime::{Batches, Fault, Mark, Move};
use rand::Rng;

use crate::budget::Meter;
use crate::explorer::Explorer;
use crate::verdict::{LONGEST_LINE, Verdict};
use crate::{Appraisal, Root};
pub(crate) use descent::Descent;
use node::{Edge, Node};

/// How many nodes are looked at in search of the new root.
const MOST_TRIED: usize = 20_000;

/// Where the value of a leaf comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leaves {
    PlayedOut,
    /// A playout whose moves the rules choose, after a [cue](Descent::cues).
    Cued,
    /// The evaluation of its best move.
    Evaluated,
}

/// How a tree spreads its visits.
#[derive(Clone, Copy)]
struct Tuning {
    exploration: f32,
    /// The higher, the sooner a move's own results outweigh those of the games in which it was played later.
    amaf_fade: f32,
    /// A move gets a node once it has had this many playouts.
    visits_to_expand: f32,
}

impl Leaves {
    fn tuning(self) -> Tuning {
        match self {
            Self::PlayedOut => Tuning { exploration: 0.12, amaf_fade: 0.01, visits_to_expand: 8.0 },
            // Such playouts are few and dear, but say more of each move that they hold.
            Self::Cued => Tuning { exploration: 0.02, amaf_fade: 0.001, visits_to_expand: 2.0 },
            Self::Evaluated => Tuning { exploration: 0.15, amaf_fade: 0.0, visits_to_expand: 0.0 },
        }
    }
}

pub(crate) struct Tree {
    leaves: Leaves,
    top: Option<Arc<Node>>,
    edges: AtomicUsize,
    /// That of the search's dice and guesses.
    seed: u64,
}

impl Tree {
    pub fn new(leaves: Leaves) -> Self {
        Self { leaves, top: None, edges: AtomicUsize::new(0), seed: 0 }
    }

    fn top(&self) -> &Arc<Node> {
        self.top.as_ref().expect("a tree is planted before it is searched")
    }

    /// Keeps the part of the tree that play has entered, or else starts a new one.
    pub fn plant(
        &mut self,
        explorer: &mut Explorer,
        descent: &mut Descent,
        root: &Root,
        meter: &Meter,
    ) -> Result<(), Fault> {
        let (mut mark, mut moves) = (Mark::default(), Batches::default());
        explorer.bench.machine.load(root.position);
        explorer.list_legal(&mut moves)?;
        let side = explorer.side_of(root.mover)?;
        explorer.bench.imagine(root)?;
        explorer.settle_stage()?;
        explorer.bench.machine.mark(&mut mark);
        // Rules on repetition can leave one position with other moves than it had before.
        let is_same = |node: &Node| node.key == explorer.key(&mark) && node.moves == moves;
        let old = self.top.take().filter(|_| explorer.bench.nature.is_certain());
        let top = match old.and_then(|old| find_below(old, is_same)) {
            Some(kept) => kept,
            // A move need not be legal in every guess, so none is played here.
            None if explorer.bench.nature.has_secrets => {
                let hopeful = |edge| Edge { amaf_visits: 0.01, amaf_total: 0.02, ..edge };
                let edges = descent::unvisited(explorer, &moves).into_iter().map(hopeful).collect();
                Node::new(side, 0, moves, edges)
            }
            None => descent.expand(explorer, self.leaves, side, moves, meter)?.0,
        };
        (self.edges, self.seed) = (AtomicUsize::new(top.size()), explorer.bench.random.random());
        self.top = Some(top);
        Ok(())
    }

    /// One thread's part of a search.
    pub fn grow(
        &self,
        explorer: &mut Explorer,
        descent: &mut Descent,
        root: &Root,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        explorer.bench.imagine(root)?;
        explorer.settle_stage()?;
        while meter.tick_after(explorer.take_work()) && !descent.iterate(explorer, self, root, meter)? {}
        Ok(())
    }

    /// How strongly an edge is to be chosen.
    fn support(&self, edge: &Edge, side: usize, sides: usize, is_proved: bool) -> f64 {
        let worth = f64::from(edge.worth(side, sides));
        let found = match self.leaves {
            Leaves::PlayedOut | Leaves::Cued => f64::from(edge.visits) + worth,
            // A mean of few visits may be luck.
            Leaves::Evaluated => worth - 0.02 * f64::from(edge.doubt),
        };
        // Among certain losses, the one that took longest to find is the hardest to punish.
        match edge.proof {
            Some(_) if is_proved || worth == 0.0 => 1e12 * (worth - 0.01) + f64::from(edge.visits),
            _ => found,
        }
    }

    /// Each legal move's edge at the top, with its index.
    fn edges_of(&self, root: &Root) -> Vec<Option<(usize, Edge)>> {
        let (top, record) = (self.top(), self.top().record());
        let by_move: rustc_hash::FxHashMap<Move, usize> =
            record.edges.iter().enumerate().map(|(at, edge)| (top.moves.get(edge.handle), at)).collect();
        root.legal.iter().map(|legal| by_move.get(legal).map(|&at| (at, record.edges[at]))).collect()
    }

    pub fn verdict(&self, root: &Root, sides: usize, random: &mut impl Rng) -> Verdict {
        /// What one logit is worth near an even chance.
        const PER_LOGIT: f64 = 0.25;
        let side = self.top().side;
        let is_proved = self.top().record().proof(side, sides).is_some();
        let has_whims = root.whim > 0.0 && self.leaves == Leaves::Evaluated && !is_proved;
        let support = |found: Option<(usize, Edge)>| {
            let bonus = if has_whims { random.random::<f64>() * f64::from(root.whim) * PER_LOGIT } else { 0.0 };
            found.map_or(f64::MIN, |it| self.support(&it.1, side, sides, is_proved) + bonus)
        };
        Verdict { support: self.edges_of(root).into_iter().map(support).collect(), depth: 0 }
    }

    /// What the side to move can expect after one of its moves, if the search has come to it.
    pub fn worth(&self, played: Move, sides: usize) -> Option<f32> {
        let (top, record) = (self.top(), self.top().record());
        let edge = record.edges.iter().find(|edge| top.moves.get(edge.handle) == played)?;
        (edge.visits > 0.0 || edge.proof.is_some()).then(|| edge.worth(top.side, sides))
    }

    pub fn appraisals(&self, root: &Root, sides: usize) -> Vec<Appraisal> {
        let least_doubt = self.top().record().edges.iter().map(|edge| edge.doubt).fold(1.0, f32::min);
        // A move that was dropped after a few lucky playouts is marked down by about their standard error.
        let is_sampled = |edge: Edge| self.leaves != Leaves::Evaluated && edge.proof.is_none();
        let discount = |edge: Edge| if is_sampled(edge) { 0.5 * (edge.doubt - least_doubt) } else { 0.0 };
        let worth = |edge: Edge| (edge.worth(self.top().side, sides) - discount(edge)).max(0.0);
        let appraise = |(index, edge): (usize, Edge)| Appraisal {
            worth: (edge.visits > 0.0 || edge.proof.is_some()).then(|| worth(edge)),
            line: self.line_after(index, sides),
        };
        self.edges_of(root).into_iter().map(|found| found.map(appraise).unwrap_or_default()).collect()
    }

    fn line_after(&self, mut index: usize, sides: usize) -> Vec<Move> {
        let (mut node, mut line) = (self.top().clone(), Vec::new());
        while line.len() < LONGEST_LINE {
            let Some(child) = node.record().children.get(&(index, 0)).cloned() else { break };
            let record = child.record();
            let is_proved = record.proof(child.side, sides).is_some();
            let support = |&at: &usize| self.support(&record.edges[at], child.side, sides, is_proved);
            index = (0..record.edges.len()).max_by(|a, b| support(a).total_cmp(&support(b))).unwrap_or(0);
            line.push(child.moves.get(record.edges[index].handle));
            node = child.clone();
        }
        line
    }
}

/// The nearest node that is wanted.
fn find_below(top: Arc<Node>, is_wanted: impl Fn(&Node) -> bool) -> Option<Arc<Node>> {
    let mut open = VecDeque::from([top]);
    for _ in 0..MOST_TRIED {
        let node = open.pop_front()?;
        if is_wanted(&node) {
            return Some(node);
        }
        open.extend(node.record().children.values().cloned());
    }
    None
}
