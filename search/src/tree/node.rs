//! A node of the shared tree, and the arithmetic of choosing among its moves.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ludc_runtime::{Batches, Handle};
use rustc_hash::FxHashMap;

use super::Tuning;
use crate::explorer::Ending;

pub(super) struct Node {
    /// The side to move.
    pub side: usize,
    /// That of the position, if the game has no chance and no secrets.
    pub key: u64,
    pub moves: Batches,
    record: Mutex<Record>,
}

/// What has been found below a node.
#[derive(Default)]
pub(super) struct Record {
    pub visits: u32,
    /// The sum of the squares by which each visit's result differed from its edge's mean. Only luck is counted.
    scatter: f32,
    pub edges: Vec<Edge>,
    /// By the index of an edge, and a hash of the legal moves that chance and secrets have left after it.
    pub children: FxHashMap<(usize, u64), Arc<Node>>,
}

/// One move. Its totals are of the mover's shares.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub handle: Handle,
    /// A visit counts from its start, so that other threads take it for a loss and go elsewhere.
    pub visits: f32,
    pub total: f32,
    /// The same for the games in which the side played it at any later time: "all moves as first".
    pub amaf_visits: f32,
    pub amaf_total: f32,
    /// One over the root of one more than the visits.
    pub doubt: f32,
    /// How much worse than the best it looks to the evaluation. That matters less as the doubt falls.
    pub handicap: f32,
    /// How the game ends after it with best play, if that is proved.
    pub proof: Option<Ending>,
}

impl Edge {
    pub fn mean(&self) -> f32 {
        self.total / self.visits.max(1.0)
    }

    #[inline]
    fn urgency(&self, curiosity: f32, amaf_fade: f32) -> f32 {
        let trust = 1.0 + amaf_fade * self.amaf_visits;
        let blend = (self.total * trust + self.amaf_total) / (self.visits * trust + self.amaf_visits);
        blend + (curiosity - self.handicap) * self.doubt
    }

    /// Its mean, or what is proved of it.
    pub fn worth(&self, side: usize, sides: usize) -> f32 {
        self.proof.map_or(self.mean(), |ending| ending.share(side, sides))
    }
}

impl Node {
    pub fn new(side: usize, key: u64, moves: Batches, edges: Vec<Edge>) -> Arc<Self> {
        Arc::new(Self { side, key, moves, record: Mutex::new(Record { edges, ..Record::default() }) })
    }

    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many edges it and all below it have.
    pub fn size(&self) -> usize {
        let record = self.record();
        record.edges.len() + record.children.values().map(|child| child.size()).sum::<usize>()
    }
}

impl Record {
    /// Begins a visit to the most urgent edge. Gives its index, and the edge as it was.
    pub fn select(&mut self, side: usize, sides: usize, tuning: Tuning) -> (usize, Edge) {
        // Where luck counts for much, a good move's first results may well be bad.
        let luck = (self.scatter / (self.visits as f32 + 1.0)).sqrt();
        let curiosity = tuning.exploration.max(luck) * libm::logf(self.visits as f32 + 2.0).sqrt();
        let mut best = (f32::MIN, 0);
        for (index, edge) in self.edges.iter().enumerate() {
            let urgency = match edge.proof {
                None => edge.urgency(curiosity, tuning.amaf_fade),
                Some(ending) if ending.is_draw() => ending.share(side, sides),
                Some(ending) => 200.0 * ending.share(side, sides) - 1.0,
            };
            best = if urgency > best.0 { (urgency, index) } else { best };
        }
        let (before, edge) = (self.edges[best.1], &mut self.edges[best.1]);
        self.visits += 1;
        edge.visits += 1.0;
        edge.doubt = (edge.visits + 1.0).sqrt().recip();
        (best.1, before)
    }

    /// Takes in the result of a visit that has been counted, but not yet added to its edge's total.
    pub fn note_luck(&mut self, taken: usize, share: f32) {
        let Edge { visits, total, .. } = self.edges[taken];
        let surprise = if visits > 1.0 { share - total / (visits - 1.0) } else { 0.0 };
        self.scatter += surprise * surprise;
    }

    pub fn best_worth(&self, side: usize, sides: usize) -> f32 {
        self.edges.iter().map(|edge| edge.worth(side, sides)).fold(0.0, f32::max)
    }

    /// How the game ends with best play from here, if that is proved.
    pub fn proof(&self, side: usize, sides: usize) -> Option<Ending> {
        let proofs = || self.edges.iter().map(|edge| edge.proof);
        let best = proofs().flatten().max_by(|a, b| a.share(side, sides).total_cmp(&b.share(side, sides)))?;
        (best.share(side, sides) == 1.0 || proofs().all(|proof| proof.is_some())).then_some(best)
    }
}
