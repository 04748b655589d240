//! Every move that has been tried in one game, so that going back loses none.
//!
//! A node keeps its move as it is written. So the tree outlives an edit of the rules, after which some nodes may no
//! longer fit.

use super::host::Host;
use super::telling::Telling;
use crate::State;
use crate::record::Variation;

/// A node's place in its tree.
pub type NodeId = usize;

/// The first position, which no move leads to.
pub const START: NodeId = 0;

#[derive(Default)]
pub struct Node {
    pub written: String,
    pub parent: NodeId,
    /// The one that was visited last comes first.
    pub children: Vec<NodeId>,
    /// There is none if the move is not legal under the present rules.
    pub telling: Option<Telling>,
}

pub struct Tree(Vec<Node>);

impl Default for Tree {
    fn default() -> Self {
        Self(vec![Node::default()])
    }
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.0[id]
    }
}

impl Tree {
    pub fn has_moves(&self) -> bool {
        self.0.len() > 1
    }

    /// Whether there is such a node, and the present rules can reach it.
    pub fn fits(&self, id: NodeId) -> bool {
        id == START || self.0.get(id).is_some_and(|node| node.telling.is_some())
    }

    /// The moves that lead to a node, in order.
    pub fn path(&self, id: NodeId) -> Vec<NodeId> {
        let back = std::iter::successors(Some(id), |&id| Some(self[id].parent));
        let mut path: Vec<_> = back.take_while(|&id| id != START).collect();
        path.reverse();
        path
    }

    /// The moves that were last played on from a node.
    pub fn sequel(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self[id].children.first().copied()).skip(1)
    }

    /// Makes the way to a node the one that was visited last.
    pub fn visit(&mut self, id: NodeId) {
        for step in self.path(id) {
            let parent = self[step].parent;
            self.0[parent].children.sort_by_key(|&child| child != step);
        }
    }

    /// The node of a position. It is added if it is new.
    pub fn reach(&mut self, state: &State, host: &dyn Host) -> NodeId {
        let id = state.moves_played().into_iter().fold(START, |parent, written| self.child(parent, written));
        let untold: Vec<NodeId> = self.path(id).into_iter().skip_while(|&step| self.fits(step)).collect();
        let mut earlier = state.clone();
        untold.iter().for_each(|_| _ = earlier.undo());
        for step in untold {
            self.0[step].telling = Telling::play(&mut earlier, &self[step].written, host);
        }
        self.visit(id);
        id
    }

    fn child(&mut self, parent: NodeId, written: String) -> NodeId {
        self[parent].children.iter().copied().find(|&child| self[child].written == written).unwrap_or_else(|| {
            let id = self.0.len();
            self.0.push(Node { written, parent, ..Node::default() });
            self.0[parent].children.push(id);
            id
        })
    }

    /// Plays every move again from the first position, to find which of them fit its rules, and what they do now.
    pub fn retell(&mut self, start: &State, host: &dyn Host) {
        self.0.iter_mut().for_each(|node| node.telling = None);
        let (mut state, mut depth) = (start.clone(), 0);
        let mut pending: Vec<(NodeId, usize)> = self[START].children.iter().map(|&child| (child, 0)).collect();
        while let Some((id, moves_before)) = pending.pop() {
            (moves_before..depth).for_each(|_| _ = state.undo());
            self.0[id].telling = Telling::play(&mut state, &self[id].written, host);
            depth = moves_before + usize::from(self.fits(id));
            if self.fits(id) {
                pending.extend(self[id].children.iter().map(|&child| (child, depth)));
            }
        }
    }

    /// All the moves that are not on the way to `end`.
    pub fn variations(&self, end: NodeId) -> Vec<Variation> {
        let mut numbered = [vec![START], self.path(end)].concat();
        let mut is_numbered = vec![false; self.0.len()];
        numbered.iter().for_each(|&id| is_numbered[id] = true);
        let (mut variations, mut after) = (Vec::new(), 0);
        while let Some(&fork) = numbered.get(after) {
            for &first in &self[fork].children {
                if !is_numbered[first] {
                    let line: Vec<NodeId> = std::iter::once(first).chain(self.sequel(first)).collect();
                    line.iter().for_each(|&id| is_numbered[id] = true);
                    variations
                        .push(Variation { after, moves: line.iter().map(|&id| self[id].written.clone()).collect() });
                    numbered.extend(line);
                }
            }
            after += 1;
        }
        variations
    }

    /// The reverse of [`variations`](Self::variations). They must then be [retold](Self::retell).
    pub fn graft(&mut self, end: NodeId, variations: Vec<Variation>) -> Result<(), String> {
        let mut numbered = [vec![START], self.path(end)].concat();
        for Variation { after, moves } in variations {
            let mut parent =
                *numbered.get(after).ok_or(format!("a variation follows move {after}, which is not there"))?;
            for written in moves {
                parent = self.child(parent, written);
                numbered.push(parent);
            }
        }
        Ok(())
    }
}
