//! Monte Carlo tree search for games in which a move always leads to the same position.
//!
//! A playout may take less than a microsecond, so the tree must cost less than that. The figures of a node's moves lie
//! side by side, where one pass with no division or root finds the best. A result that is certain is passed up the
//! tree, and the part of the tree that play has entered is kept for the next move.

use ludc_runtime::{Fault, Move, Position};
use rand::seq::SliceRandom;

use super::EXPLORATION;
use crate::bench::Bench;
use crate::budget::Meter;
use crate::outcome::Outcome;
use crate::verdict::{LONGEST_LINE, Verdict};
use crate::{Appraisal, Root};

/// A move gets a node once it has had this many playouts.
const VISITS_TO_EXPAND: u32 = 3;
/// At about 80 bytes each.
const MOST_EDGES: usize = 2_000_000;
/// How many nodes are tried in search of the new root.
const MOST_TRIED: usize = 4_000;
/// Puts a move that was never tried before all others.
const UNTRIED: f32 = 1e6;

struct Node {
    edges: std::ops::Range<usize>,
    agent: usize,
    visits: u32,
}

#[derive(Clone, Copy)]
struct Edge {
    played: Move,
    visits: u32,
    child: Option<u32>,
    certain: Option<Outcome>,
}

#[derive(Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// By edge: the mean worth to the agent who chooses it, and one over the root of its visits.
    means: Vec<f32>,
    doubts: Vec<f32>,
    root: usize,
    position: Position,
    /// The nodes and edges of the iteration under way.
    path: Vec<(usize, usize)>,
    moves: Vec<Move>,
}

impl Tree {
    pub fn search(&mut self, bench: &mut Bench, root: &Root, meter: &mut Meter) -> Result<Verdict, Fault> {
        self.move_root(bench, root, meter)?;
        let mut is_solved = self.certain(self.root, bench.players).is_some();
        while !is_solved && meter.tick() {
            bench.machine.load(root.position);
            is_solved = self.iterate(bench, meter)?;
        }
        let node = &self.nodes[self.root];
        let support = |edge: &Edge| {
            let worth = edge.certain.map(|outcome| f64::from(outcome.worth(node.agent, bench.players)));
            // Among certain losses, the one that took longest to find is the hardest to punish.
            f64::from(edge.visits)
                + 1e12 * worth.map_or(0.0, |worth| if is_solved { worth } else { worth.ceil() - 1.0 })
        };
        let edges = &self.edges[node.edges.clone()];
        let of_move = |legal: &Move| edges.iter().find(|edge| edge.played == *legal).map_or(0.0, support);
        Ok(Verdict { support: root.legal.iter().map(of_move).collect(), depth: 0 })
    }

    pub fn appraise(&self, played: Move) -> Appraisal {
        let tried = |node: usize| self.nodes[node].edges.clone().filter(|&index| self.edges[index].visits > 0);
        let Some(first) = tried(self.root).find(|&index| self.edges[index].played == played) else {
            return Appraisal::default();
        };
        let is_win = |index: usize| self.edges[index].certain.is_some() && self.means[index] == 1.0;
        let reply = |&index: &usize| {
            tried(self.edges[index].child? as usize).max_by_key(|&reply| (is_win(reply), self.edges[reply].visits))
        };
        let line = std::iter::successors(reply(&first), reply).take(LONGEST_LINE);
        Appraisal { worth: Some(self.means[first]), line: line.map(|index| self.edges[index].played).collect() }
    }

    /// Finds the position in the tree, or else starts a new one.
    fn move_root(&mut self, bench: &mut Bench, root: &Root, meter: &Meter) -> Result<(), Fault> {
        let is_worth_keeping = !self.nodes.is_empty() && self.edges.len() < MOST_EDGES / 2;
        let mut open =
            std::collections::VecDeque::from_iter(is_worth_keeping.then(|| (self.root, self.position.clone())));
        self.position.clone_from(root.position);
        let mut tried = 0;
        while let Some((node, position)) = open.pop_front().filter(|_| !meter.is_cancelled()) {
            if position == *root.position {
                self.root = node;
                return Ok(());
            }
            for edge in &self.edges[self.nodes[node].edges.clone()] {
                // A small tree is soon grown again, so it gets a short search.
                let Some(child) = edge.child.filter(|_| tried < MOST_TRIED.min(self.nodes.len() / 4 + 16)) else {
                    continue;
                };
                tried += 1;
                bench.machine.load(&position);
                bench.machine.apply(edge.played)?;
                open.push_back((child as usize, bench.machine.position()));
            }
        }
        self.nodes.clear();
        self.edges.clear();
        self.means.clear();
        self.doubts.clear();
        bench.machine.load(root.position);
        let agent = bench.agent(root.mover)?;
        self.root = self.expand(bench, agent)?;
        Ok(())
    }

    fn expand(&mut self, bench: &mut Bench, agent: usize) -> Result<usize, Fault> {
        bench.machine.legal_moves(&mut self.moves)?;
        self.moves.shuffle(&mut bench.random);
        let first = self.edges.len();
        self.edges.extend(self.moves.iter().map(|&played| Edge { played, visits: 0, child: None, certain: None }));
        self.means.resize(self.edges.len(), 0.0);
        self.doubts.resize(self.edges.len(), UNTRIED);
        self.nodes.push(Node { edges: first..self.edges.len(), agent, visits: 0 });
        Ok(self.nodes.len() - 1)
    }

    fn select(&self, node: &Node) -> usize {
        if (node.visits as usize) < node.edges.len() {
            return node.edges.start + node.visits as usize;
        }
        let curiosity = EXPLORATION * (node.visits as f32 + 1.0).ln().sqrt();
        let bounds = self.means[node.edges.clone()].iter().zip(&self.doubts[node.edges.clone()]);
        // No bound is negative, so their bits are in the same order, and the index can ride in the lowest of them.
        let index_mask = node.edges.len().next_power_of_two() as i32 - 1;
        let keys = (0..)
            .zip(bounds)
            .map(|(index, (mean, doubt))| (mean + curiosity * doubt).to_bits() as i32 & !index_mask | index);
        node.edges.start + (keys.fold(0, i32::max) & index_mask) as usize
    }

    /// Tells whether the root is now solved.
    fn iterate(&mut self, bench: &mut Bench, meter: &Meter) -> Result<bool, Fault> {
        self.path.clear();
        let mut node = self.root;
        let (outcome, mut is_certain) = loop {
            let index = self.select(&self.nodes[node]);
            self.path.push((node, index));
            let edge = &self.edges[index];
            if let Some(outcome) = edge.certain {
                break (outcome, false);
            }
            bench.machine.apply(edge.played)?;
            node = match edge.child {
                Some(child) => child as usize,
                None => match bench.agent_to_move()? {
                    None => break (bench.outcome()?, true),
                    Some(_) if edge.visits < VISITS_TO_EXPAND || self.edges.len() >= MOST_EDGES => {
                        break (bench.playout(meter)?, false);
                    }
                    Some(agent) => self.expand(bench, agent)?,
                },
            };
            self.edges[index].child = Some(node as u32);
        };
        let mut certain = outcome;
        while let Some((node, index)) = self.path.pop() {
            let (agent, edge) = (self.nodes[node].agent, &mut self.edges[index]);
            self.nodes[node].visits += 1;
            edge.visits += 1;
            if is_certain {
                edge.certain = Some(certain);
                (self.means[index], self.doubts[index]) = (certain.worth(agent, bench.players), 0.0);
                (certain, is_certain) =
                    self.certain(node, bench.players).map_or((certain, false), |found| (found, true));
            } else if edge.certain.is_none() {
                let weight = 1.0 / edge.visits as f32;
                self.means[index] += (outcome.worth(agent, bench.players) - self.means[index]) * weight;
                self.doubts[index] = weight.sqrt();
            }
        }
        Ok(is_certain)
    }

    /// The outcome of best play from a node, if that is known.
    fn certain(&self, node: usize, players: usize) -> Option<Outcome> {
        let node = &self.nodes[node];
        let worth = |outcome: &Outcome| outcome.worth(node.agent, players);
        let known = || self.edges[node.edges.clone()].iter().map(|edge| edge.certain);
        let best = known().flatten().max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
        (worth(&best) == 1.0 || known().all(|certain| certain.is_some())).then_some(best)
    }
}
