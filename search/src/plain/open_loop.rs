//! Monte Carlo tree search for games with chance or secrets.
//!
//! A node stands for a line of moves, not for a position. Each iteration starts from a new guess at the root and rolls
//! its own dice, so the legal moves of a node vary, and a move is judged by the times that it was on offer.

use ludc_runtime::{Fault, Move};
use rand::Rng;
use rustc_hash::FxHashMap;

use super::EXPLORATION;
use crate::bench::Bench;
use crate::budget::Meter;
use crate::outcome::Outcome;
use crate::verdict::Verdict;
use crate::{Appraisal, Root};

const MOST_ENTRIES: usize = 1_000_000;

#[derive(Clone, Copy, Default)]
struct Tally {
    games: u32,
    worth: f32,
}

impl Tally {
    fn add(&mut self, worth: f32) {
        (self.games, self.worth) = (self.games + 1, self.worth + worth);
    }

    fn mean(self) -> f32 {
        self.worth / self.games.max(1) as f32
    }
}

#[derive(Clone, Copy, Default)]
struct Edge {
    tally: Tally,
    offered: u32,
    child: Option<u32>,
}

/// A move and the agent who makes it.
type Choice = (usize, Move);

type Node = FxHashMap<Choice, Edge>;

#[derive(Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    entries: usize,
    /// The agent to move at the root.
    agent: usize,
    /// The nodes of the iteration under way, each with the move chosen there.
    path: Vec<(usize, Choice)>,
    moves: Vec<Move>,
}

impl Tree {
    pub fn search(&mut self, bench: &mut Bench, root: &Root, meter: &mut Meter) -> Result<Verdict, Fault> {
        (self.nodes, self.entries) = (vec![Node::default()], 0);
        bench.machine.load(root.position);
        self.agent = bench.agent(root.mover)?;
        while meter.tick() {
            bench.imagine(root)?;
            let Some(outcome) = self.descend(bench, meter)? else { break };
            for &(node, choice) in &self.path {
                self.nodes[node].entry(choice).or_default().tally.add(outcome.worth(choice.0, bench.players));
            }
        }
        let support = |&legal: &Move| self.tally(legal).map_or(0.0, |tally| tally.games as f32 + tally.mean());
        Ok(Verdict { support: root.legal.iter().map(|legal| support(legal).into()).collect(), depth: 0 })
    }

    pub fn appraise(&self, played: Move) -> Appraisal {
        Appraisal { worth: self.tally(played).map(Tally::mean), line: Vec::new() }
    }

    /// That of a move at the root, if it has been tried.
    fn tally(&self, played: Move) -> Option<Tally> {
        self.nodes[0].get(&(self.agent, played)).map(|edge| edge.tally).filter(|tally| tally.games > 0)
    }

    /// Plays one game to its end, unless the search is cancelled first.
    fn descend(&mut self, bench: &mut Bench, meter: &Meter) -> Result<Option<Outcome>, Fault> {
        self.path.clear();
        let mut node = Some(0);
        while let Some(agent) = bench.agent_to_move()? {
            if meter.is_cancelled() {
                return Ok(None);
            }
            let Some(at) = node else { return bench.playout(meter).map(Some) };
            bench.machine.legal_moves(&mut self.moves)?;
            let chosen = self.select(bench, at, agent);
            self.path.push((at, (agent, chosen)));
            node = self.child(at, (agent, chosen));
            bench.machine.apply(chosen)?;
        }
        bench.outcome().map(Some)
    }

    fn select(&mut self, bench: &mut Bench, node: usize, agent: usize) -> Move {
        let mut best = (f32::MIN, self.moves[0]);
        for &candidate in &self.moves {
            let edge = self.nodes[node].entry((agent, candidate)).or_default();
            self.entries += usize::from(edge.offered == 0);
            edge.offered += 1;
            let bound = match edge.tally.games {
                0 => 100.0,
                games => edge.tally.mean() + EXPLORATION * ((edge.offered as f32).ln() / games as f32).sqrt(),
            };
            let bound = bound + 1e-3 * bench.random.random::<f32>();
            best = if bound > best.0 { (bound, candidate) } else { best };
        }
        best.1
    }

    /// The node after a move. It is made on the move's second visit.
    fn child(&mut self, node: usize, choice: Choice) -> Option<usize> {
        let fresh = self.nodes.len();
        let edge = self.nodes[node].get_mut(&choice)?;
        if edge.child.is_none() && edge.tally.games > 0 && self.entries < MOST_ENTRIES {
            edge.child = Some(fresh as u32);
            self.nodes.push(Node::default());
            return Some(fresh);
        }
        edge.child.map(|child| child as usize)
    }
}
