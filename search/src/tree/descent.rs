//! One iteration of the tree search: down the tree, a value for the leaf, and back up.

use std::hash::Hasher;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ludc_runtime::{Batches, Fault, Handle, Mark, Move, scrambled};
use rand::Rng;
use rand::seq::SliceRandom;
use rustc_hash::FxHasher;

use super::node::{Edge, Node};
use super::playout::{KEYS, Policy, Step, index};
use super::{Leaves, Tree};
use crate::Root;
use crate::budget::Meter;
use crate::explorer::{Ending, Explorer, Shares, Status};

/// At about 60 bytes each.
const MOST_EDGES: usize = 4_000_000;
/// Freeing a tree recurses.
const DEEPEST: usize = 200;
/// A new node starts from at most so many of the games that its side's node above has seen for each move (GRAVE).
const INHERITED_GAMES: f32 = 20.0;
/// A move's evaluation counts as so many such games. Without that, a short search would follow a few lucky playouts, and
/// play worse than no search at all.
const RATED_GAMES: f32 = 30.0;
/// As a share of a win, which fades with the move's visits.
const HEAD_START: f32 = 0.15;
/// So many guesses at the secrets are made in search of one that allows the move.
const MOST_GUESSES: usize = 4;

/// What one thread keeps from one iteration to the next.
pub(crate) struct Descent {
    /// By side, a move that begins every playout, and is no choice in the tree. Most games have none.
    pub cues: Vec<Move>,
    policy: Policy,
    /// The nodes of the iteration under way, each with the index of the edge that it took.
    path: Vec<(Arc<Node>, usize)>,
    /// Its moves, in the tree and beyond.
    line: Vec<Step>,
    /// By move, one more than the first side to play it from some ply on. Between iterations, all are zero.
    played_by: Vec<u8>,
    /// By move, a mean and how many games it stands for. Between expansions, all are zero.
    inherited: Vec<(f32, f32)>,
    mark: Mark,
    batches: Batches,
}

/// What the end of a descent is worth.
enum Leaf {
    Estimated(Shares),
    Proved(Ending),
}

impl Descent {
    pub fn new(sides: usize) -> Self {
        let (path, line, mark, batches) = Default::default();
        let (played_by, inherited) = (vec![0; KEYS], vec![(0.0, 0.0); KEYS]);
        Self { cues: Vec::new(), policy: Policy::new(sides), path, line, played_by, inherited, mark, batches }
    }

    /// Tells whether the root is now proved.
    pub(super) fn iterate(
        &mut self,
        explorer: &mut Explorer,
        tree: &Tree,
        root: &Root,
        meter: &Meter,
    ) -> Result<bool, Fault> {
        self.line.clear();
        let leaf = self.descend(explorer, tree, root, meter);
        let is_proved = leaf.map(|leaf| self.back_up(explorer, tree.leaves, leaf));
        self.path.clear();
        is_proved
    }

    fn descend(&mut self, explorer: &mut Explorer, tree: &Tree, root: &Root, meter: &Meter) -> Result<Leaf, Fault> {
        let (is_certain, sides) = (explorer.bench.nature.is_certain(), explorer.sides);
        let (mut node, tuning) = (tree.top().clone(), tree.leaves.tuning());
        loop {
            let (index, edge, known) = {
                let mut record = node.record();
                let (index, edge) = record.select(node.side, sides, tuning);
                explorer.spend(80 + 3 * record.edges.len());
                (index, edge, record.children.get(&(index, 0)).cloned())
            };
            self.path.push((node.clone(), index));
            self.line.push(Step { side: node.side, handle: edge.handle });
            if let Some(ending) = edge.proof {
                return Ok(Leaf::Proved(ending));
            }
            if self.path.len() == 1 && !self.enter(explorer, tree, root, &edge)? {
                return Ok(Leaf::Estimated(Shares::default().with(node.side, edge.mean(), sides)));
            }
            explorer.play(node.moves.get(edge.handle))?;
            if let Some(child) = known {
                node = child;
                continue;
            }
            let side = match explorer.status()? {
                Status::Over(ending) if is_certain => return Ok(Leaf::Proved(ending)),
                Status::Over(ending) => return Ok(Leaf::Estimated(ending.shares(sides))),
                Status::Open(_, side) => side,
            };
            let has_room = tree.edges.load(Relaxed) < MOST_EDGES && self.path.len() < DEEPEST;
            if tree.leaves != Leaves::Evaluated && (edge.visits < tuning.visits_to_expand || !has_room) {
                self.cues.get(side).map(|&cue| explorer.play(cue)).transpose()?;
                return self.policy.play_out(explorer, &mut self.line, meter).map(Leaf::Estimated);
            }
            explorer.list_legal(&mut self.batches)?;
            let way = (index, if is_certain { 0 } else { signature(side, &self.batches) });
            let known = node.record().children.get(&way).cloned();
            if let Some(child) = known {
                node = child;
                continue;
            }
            let (child, shares) = self.expand(explorer, tree.leaves, side, self.batches.clone(), meter)?;
            let proof = child.record().proof(side, sides);
            if has_room {
                tree.edges.fetch_add(child.size(), Relaxed);
                node.record().children.insert(way, child.clone());
            }
            match proof {
                Some(ending) => return Ok(Leaf::Proved(ending)),
                None if tree.leaves == Leaves::Evaluated => return Ok(Leaf::Estimated(shares)),
                None => node = child,
            }
        }
    }

    /// Goes to the root as its mover might imagine it. Tells whether the edge's move is legal there.
    fn enter(&mut self, explorer: &mut Explorer, tree: &Tree, root: &Root, edge: &Edge) -> Result<bool, Fault> {
        // The nth visits of all the moves meet the same luck, so that less of it shows in their differences.
        explorer.bench.machine.seed(scrambled(tree.seed, edge.visits as u64));
        for _ in 0..MOST_GUESSES {
            explorer.bench.imagine(root)?;
            if !explorer.bench.nature.has_secrets {
                return Ok(true);
            }
            explorer.list_legal(&mut self.batches)?;
            if self.batches.find(edge.handle).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A node for the machine's position, which is kept, and the shares after the move that looks best.
    pub(super) fn expand(
        &mut self,
        explorer: &mut Explorer,
        leaves: Leaves,
        side: usize,
        moves: Batches,
        meter: &Meter,
    ) -> Result<(Arc<Node>, Shares), Fault> {
        let mut edges = unvisited(explorer, &moves);
        explorer.bench.machine.mark(&mut self.mark);
        let mut best = Shares::default().with(side, 0.0, explorer.sides);
        let is_rated = leaves == Leaves::Evaluated || explorer.knowledge.lesson.games > 0;
        let luck = explorer.bench.random.random();
        for (at, edge) in edges.iter_mut().enumerate().filter(|_| is_rated) {
            if at % 64 == 63 && meter.is_overdue() {
                break;
            }
            let shares = self.rate(explorer, &moves, edge, luck)?;
            best = if shares.0[side] >= best.0[side] { shares } else { best };
            edge.handicap = -shares.0[side];
        }
        for edge in &mut edges {
            match leaves {
                Leaves::Evaluated => (edge.visits, edge.total, edge.handicap) = (1.0, -edge.handicap, 0.0),
                Leaves::PlayedOut | Leaves::Cued => edge.handicap += best.0[side],
            }
        }
        if leaves != Leaves::Evaluated {
            self.inherit(side, &mut edges);
        }
        // With luck, a move's evaluation is of only one outcome.
        let is_trusted = leaves == Leaves::PlayedOut && is_rated && explorer.bench.nature.is_certain();
        for edge in edges.iter_mut().filter(|_| is_trusted) {
            edge.amaf_visits += RATED_GAMES;
            edge.amaf_total += RATED_GAMES * (best.0[side] - edge.handicap);
        }
        if let Some(&cue) = self.cues.get(side) {
            edges.retain(|edge| moves.get(edge.handle) != cue);
            self.favour_cued(explorer, cue, &mut edges)?;
        }
        Ok((Node::new(side, explorer.key(&self.mark), moves, edges), best))
    }

    /// The shares after an edge's move from the mark, which is then returned to.
    fn rate(&self, explorer: &mut Explorer, moves: &Batches, edge: &mut Edge, luck: u64) -> Result<Shares, Fault> {
        if explorer.bench.nature.has_chance {
            explorer.bench.machine.seed(luck);
        }
        explorer.play(moves.get(edge.handle))?;
        let status = explorer.judge()?;
        explorer.spend(30);
        explorer.bench.machine.return_to(&self.mark);
        if let Status::Over(ending) = status
            && explorer.bench.nature.is_certain()
        {
            edge.proof = Some(ending);
        }
        Ok(explorer.shares(status))
    }

    /// Gives a head start to the moves that a playout from the mark could begin with.
    fn favour_cued(&mut self, explorer: &mut Explorer, cue: Move, edges: &mut [Edge]) -> Result<(), Fault> {
        explorer.play(cue)?;
        explorer.list_legal(&mut self.batches)?;
        explorer.bench.machine.return_to(&self.mark);
        let is_offered = |edge: &&mut Edge| self.batches.iter().any(|batch| batch.contains(edge.handle.site as usize));
        edges.iter_mut().filter(is_offered).for_each(|edge| edge.handicap -= HEAD_START);
        Ok(())
    }

    fn inherit(&mut self, side: usize, edges: &mut [Edge]) {
        let above = self.path.iter().rev().find(|(node, _)| node.side == side).map(|(node, _)| node.record());
        let known = above.as_ref().map_or(&[][..], |above| &above.edges);
        for edge in known {
            self.inherited[index(edge.handle)] = (edge.amaf_total / edge.amaf_visits, edge.amaf_visits);
        }
        for edge in edges {
            let (mean, games) = self.inherited[index(edge.handle)];
            // A move of which nothing is known starts with one win, so that it is tried.
            edge.amaf_visits = games.min(INHERITED_GAMES) + 1.0;
            edge.amaf_total = mean * games.min(INHERITED_GAMES) + 1.0;
        }
        known.iter().for_each(|edge| self.inherited[index(edge.handle)] = (0.0, 0.0));
    }

    fn back_up(&mut self, explorer: &mut Explorer, leaves: Leaves, leaf: Leaf) -> bool {
        let (is_certain, sides) = (explorer.bench.nature.is_certain(), explorer.sides);
        let (mut shares, mut proof) = match leaf {
            Leaf::Estimated(shares) => (shares, None),
            Leaf::Proved(ending) => (ending.shares(sides), Some(ending)),
        };
        let (mut noted, is_cued) = (self.line.len(), leaves == Leaves::Cued);
        // After a cue, the same move is made by another effect, so it is known by its site if it has one.
        let name = |handle: Handle| if is_cued && handle.site > 0 { handle.site as usize } else { index(handle) };
        for (ply, (node, taken)) in self.path.iter().enumerate().rev() {
            let (mut record, share) = (node.record(), shares.0[node.side]);
            explorer.spend(40 + 2 * record.edges.len());
            if !is_certain {
                record.note_luck(*taken, share);
            }
            let edge = &mut record.edges[*taken];
            let is_minimax = leaves == Leaves::Evaluated && is_certain;
            edge.total = if is_minimax { share * edge.visits } else { edge.total + share };
            edge.proof = edge.proof.or(proof);
            proof = proof.and_then(|_| record.proof(node.side, sides));
            if leaves == Leaves::Evaluated {
                // A side would not play a move that it only explores, so the node is worth what its best move is.
                let best = record.best_worth(node.side, sides);
                if record.edges[*taken].worth(node.side, sides) < best {
                    shares = shares.with(node.side, best, sides);
                }
                continue;
            }
            for step in self.line[ply..noted].iter().rev() {
                self.played_by[name(step.handle)] = step.side as u8 + 1;
            }
            noted = ply;
            for edge in &mut record.edges {
                let games = f32::from(self.played_by[name(edge.handle)] == node.side as u8 + 1);
                (edge.amaf_visits, edge.amaf_total) = (edge.amaf_visits + games, edge.amaf_total + games * share);
            }
        }
        if leaves != Leaves::Evaluated {
            self.line.iter().for_each(|step| self.played_by[name(step.handle)] = 0);
        }
        if leaves == Leaves::PlayedOut {
            self.policy.learn(&self.line, &shares, sides);
        }
        proof.is_some()
    }
}

/// An edge for each move, in a random order.
pub(super) fn unvisited(explorer: &mut Explorer, moves: &Batches) -> Vec<Edge> {
    let mut edges = Vec::new();
    moves.for_each(|_, handle| edges.push(Edge { handle, doubt: 1.0, ..Edge::default() }));
    edges.shuffle(&mut explorer.bench.random);
    explorer.spend(300 + 15 * edges.len());
    edges
}

/// Tells apart the choices that a side can be faced with after one move. It is never zero.
fn signature(side: usize, moves: &Batches) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_usize(side);
    moves.for_each(|_, handle| hasher.write_u32(handle.key));
    hasher.finish() | 1
}
