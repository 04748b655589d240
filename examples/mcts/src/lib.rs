//! Monte Carlo tree search (UCT) for any game with no chance, on ludc's public API alone.
//!
//! Each iteration walks down the tree, plays one random game from where the tree ends, and credits the result to the
//! moves on the way.

use std::ops::Range;

use ludc::{Action, Error, Move, Position, State, Winners};

const EXPLORATION: f32 = 0.7;
/// The visit at which a node gets its children. Most nodes never come to it, which keeps the tree small.
const EXPAND_AT: u32 = 8;
/// The most that a game can have.
const PLAYERS: usize = 16;

/// A move of the tree, and the position after it.
#[derive(Clone, Default)]
struct Node {
    visits: u32,
    /// Their indexes in the tree. There are none until the node is expanded, or if the game is over.
    children: Range<u32>,
    /// So many of the first children have been visited.
    tried: u32,
}

/// What choosing among children reads. It is kept apart from the nodes, so that it fills few lines of the cache.
#[derive(Clone, Copy, Default)]
struct Estimate {
    /// The mean result for whoever makes the move, from 0 to 1.
    mean: f32,
    /// One over the square root of the visits.
    doubt: f32,
}

/// A search, which keeps its memory from one move to the next.
#[derive(Default)]
pub struct Search {
    // These three have an entry for each node but the root.
    nodes: Vec<Node>,
    estimates: Vec<Estimate>,
    actions: Vec<Action>,
    root: Node,
    /// The nodes of the iteration under way, each with the seat of whoever moved to it.
    path: Vec<(usize, usize)>,
    legal: Vec<Action>,
}

impl Search {
    /// The move that was tried most often, unless the game is over.
    ///
    /// # Errors
    /// If the rules fail, or if chance makes a move of the tree illegal.
    pub fn choose(&mut self, state: &State, iterations: u32, seed: u64) -> Result<Option<Move>, Error> {
        let mut position = Position::new(state, seed)?;
        self.nodes.clear();
        self.estimates.clear();
        self.actions.clear();
        self.path.clear();
        self.root = Node { children: self.add_children(&mut position)?, ..Node::default() };
        for _ in 0..iterations {
            self.descend(&mut position)?;
            let winners = position.playout()?;
            self.back_up(&mut position, winners)?;
        }
        let best = self.root.children.clone().max_by_key(|&child| self.nodes[child as usize].visits);
        best.map(|best| position.move_of(self.actions[best as usize])).transpose()
    }

    fn add_children(&mut self, position: &mut Position) -> Result<Range<u32>, Error> {
        position.legal_actions(&mut self.legal)?;
        let first = self.actions.len();
        self.actions.extend_from_slice(&self.legal);
        self.nodes.resize(self.actions.len(), Node::default());
        self.estimates.resize(self.actions.len(), Estimate::default());
        Ok(first as u32..self.actions.len() as u32)
    }

    /// Plays down to a node that has no children yet, or to the end of the game.
    fn descend(&mut self, position: &mut Position) -> Result<(), Error> {
        let mut parent = &mut self.root;
        parent.visits += 1;
        while let Some(mover) = position.mover() {
            let child = select(parent, &self.estimates);
            self.path.push((child, position.seat(mover)?));
            position.play(self.actions[child])?;
            self.nodes[child].visits += 1;
            if self.nodes[child].visits < EXPAND_AT {
                break;
            }
            if self.nodes[child].children.is_empty() {
                self.nodes[child].children = self.add_children(position)?;
            }
            parent = &mut self.nodes[child];
        }
        Ok(())
    }

    /// Credits the result to each move of the path, and takes the moves back.
    fn back_up(&mut self, position: &mut Position, winners: Winners) -> Result<(), Error> {
        // Results go by seat, because the pie rule lets two players change sides.
        let mut winning_seats = 0_u64;
        for player in (1..=PLAYERS).filter(|&player| winners.contains(player)) {
            winning_seats |= 1 << position.seat(player)?;
        }
        while let Some((node, seat)) = self.path.pop() {
            let result = if winners.is_empty() { 0.5 } else { (winning_seats >> seat & 1) as f32 };
            let (estimate, visits) = (&mut self.estimates[node], self.nodes[node].visits as f32);
            estimate.mean += (result - estimate.mean) / visits;
            estimate.doubt = visits.sqrt().recip();
            position.undo();
        }
        Ok(())
    }
}

/// The next child that has not been tried, or else the one with the highest upper confidence bound (UCB1).
fn select(parent: &mut Node, estimates: &[Estimate]) -> usize {
    let children = parent.children.start as usize..parent.children.end as usize;
    if (parent.tried as usize) < children.len() {
        parent.tried += 1;
        return children.start + parent.tried as usize - 1;
    }
    let weight = EXPLORATION * (parent.visits as f32).ln().sqrt();
    // The bits of positive floats are in the same order as the floats.
    // With each child's index in place of its lowest bits, the best is found with no branch.
    let index_bits = children.len().next_power_of_two() as i32 - 1;
    let bounds = estimates[children.clone()].iter().map(|child| (child.mean + weight * child.doubt).to_bits() as i32);
    let highest = bounds
        .zip(0..children.len() as i32)
        .fold(0, |highest, (bound, index)| highest.max(bound & !index_bits | index));
    children.start + (highest & index_bits) as usize
}
