//! Monte Carlo tree search for games with chance or secrets.
//!
//! A node stands for a line of moves, not for a position. Each iteration starts from a new guess at the root and rolls
//! its own dice, so the legal moves of a node vary, and a move is judged by the times that it was on offer.
//!
//! GRAVE (Cazenave, 2015) also credits a move with every game in which it was played later on. It needs the moves of
//! each playout, which must therefore be made one by one.

use ludc_runtime::{Fault, Move};
use rand::Rng;
use rustc_hash::FxHashMap;

use crate::budget::Meter;
use crate::outcome::Outcome;
use crate::uct::EXPLORATION;
use crate::{Bench, Root, Verdict};

const MOST_ENTRIES: usize = 1_000_000;
/// The playouts that a node needs before its own record of later moves is trusted over its parent's.
const TRUSTED: u32 = 50;
/// The lower, the longer the record of later moves counts.
const BIAS: f32 = 1e-4;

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

#[derive(Default)]
struct Node {
    visits: u32,
    edges: FxHashMap<Choice, Edge>,
    later: FxHashMap<Choice, Tally>,
}

pub(crate) struct Tree {
    is_grave: bool,
    nodes: Vec<Node>,
    entries: usize,
    /// The nodes of the iteration under way, and all its moves that are known.
    path: Vec<usize>,
    line: Vec<Choice>,
    moves: Vec<Move>,
}

impl Tree {
    pub fn new(is_grave: bool) -> Self {
        Self { is_grave, nodes: Vec::new(), entries: 0, path: Vec::new(), line: Vec::new(), moves: Vec::new() }
    }

    pub fn search(&mut self, bench: &mut Bench, root: &Root, meter: &mut Meter) -> Result<Verdict, Fault> {
        (self.nodes, self.entries) = (vec![Node::default()], 0);
        bench.machine.load(root.position);
        let agent = bench.agent(root.mover)?;
        while meter.tick() {
            bench.imagine(root)?;
            let Some(outcome) = self.descend(bench, meter)? else { break };
            self.learn(outcome, bench.players);
        }
        let support = |legal: &Move| {
            self.nodes[0].edges.get(&(agent, *legal)).map_or(0.0, |edge| edge.tally.games as f32 + edge.tally.mean())
        };
        Ok(Verdict { support: root.legal.iter().map(|legal| support(legal).into()).collect(), depth: 0 })
    }

    /// Plays one game to its end, unless the search is cancelled first.
    fn descend(&mut self, bench: &mut Bench, meter: &Meter) -> Result<Option<Outcome>, Fault> {
        self.path.clear();
        self.line.clear();
        let (mut node, mut trusted) = (Some(0), 0);
        while let Some(agent) = bench.agent_to_move()? {
            if meter.is_cancelled() {
                return Ok(None);
            }
            if node.is_none() && !self.is_grave {
                return bench.playout(meter).map(Some);
            }
            bench.machine.legal_moves(&mut self.moves)?;
            let mut chosen = self.moves[bench.random.random_range(0..self.moves.len())];
            if let Some(at) = node {
                trusted = if self.nodes[at].visits >= TRUSTED { at } else { trusted };
                chosen = self.select(bench, at, trusted, agent);
                self.path.push(at);
                node = self.child(at, (agent, chosen));
            }
            self.line.push((agent, chosen));
            bench.machine.apply(chosen)?;
        }
        bench.outcome().map(Some)
    }

    fn select(&mut self, bench: &mut Bench, node: usize, trusted: usize, agent: usize) -> Move {
        let mut best = (f32::MIN, self.moves[0]);
        for &candidate in &self.moves {
            let later = if self.is_grave { self.nodes[trusted].later.get(&(agent, candidate)).copied() } else { None };
            let edge = self.nodes[node].edges.entry((agent, candidate)).or_default();
            self.entries += usize::from(edge.offered == 0);
            edge.offered += 1;
            let games = edge.tally.games as f32;
            let bound = match later {
                Some(later) => {
                    let share = 1.0 / (1.0 + games / later.games as f32 + BIAS * games);
                    share * later.mean() + (1.0 - share) * edge.tally.mean()
                }
                None if edge.tally.games == 0 => 100.0,
                None => edge.tally.mean() + EXPLORATION * ((edge.offered as f32).ln() / games).sqrt(),
            };
            let bound = bound + 1e-3 * bench.random.random::<f32>();
            best = if bound > best.0 { (bound, candidate) } else { best };
        }
        best.1
    }

    /// The node after a move. It is made on the move's second visit.
    fn child(&mut self, node: usize, choice: Choice) -> Option<usize> {
        let fresh = self.nodes.len();
        let edge = self.nodes[node].edges.get_mut(&choice)?;
        if edge.child.is_none() && edge.tally.games > 0 && self.entries < MOST_ENTRIES {
            edge.child = Some(fresh as u32);
            self.nodes.push(Node::default());
            return Some(fresh);
        }
        edge.child.map(|child| child as usize)
    }

    fn learn(&mut self, outcome: Outcome, players: usize) {
        for (depth, &node) in self.path.iter().enumerate() {
            let (node, choice) = (&mut self.nodes[node], self.line[depth]);
            node.visits += 1;
            node.edges.entry(choice).or_default().tally.add(outcome.worth(choice.0, players));
            for &later in self.line[depth..].iter().filter(|_| self.is_grave) {
                let tally = node.later.entry(later).or_default();
                self.entries += usize::from(tally.games == 0);
                tally.add(outcome.worth(later.0, players));
            }
            if self.entries >= 2 * MOST_ENTRIES && depth > 0 {
                node.later = FxHashMap::default();
            }
        }
    }
}
