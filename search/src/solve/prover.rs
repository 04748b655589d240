//! Answers one question by depth-first search with null windows: can the solver's side force at least this result?
//!
//! The order of the moves decides how long that takes, and the rules give no hint of it. So a position is first searched
//! briefly, in the order of the history heuristic. If that does not settle it, its moves are rated by random playouts,
//! and it is searched again for longer. The table keeps what the shorter search proved.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use ludc_runtime::{Fault, Fingerprinter, Move, Position};
use rustc_hash::FxBuildHasher;

use super::Value;
use super::table::{Facts, Table};
use crate::bench::Bench;

/// The playouts for each move, and then the most work, of each search of one position.
const ATTEMPTS: [(u64, u64); 4] = [(0, 2_000), (24, 200_000), (400, 20_000_000), (4_000, u64::MAX)];
const HISTORY_ENTRIES: usize = 1 << 14;
/// So many moves are made between two questions whether to go on.
const WORK_BETWEEN_PAUSES: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Yes,
    No,
    /// It depends on play beyond the horizon.
    Open,
}

impl From<bool> for Answer {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

/// An answer, and the plies of the longest line that it rests on.
#[derive(Clone, Copy)]
struct Proof {
    answer: Answer,
    height: u16,
}

/// Why a search ends without an answer.
pub(super) enum Stop {
    /// This attempt, or one round it, has used up its work.
    TooCostly,
    Interrupted,
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// A move that has yet to be searched.
struct Candidate {
    played: Move,
    key: u128,
    promise: u64,
}

/// A position that is being searched. One is kept for each ply, for the sake of its buffers.
#[derive(Default)]
struct Node {
    position: Position,
    agent: usize,
    moves: Vec<Move>,
    candidates: Vec<Candidate>,
    /// Whether some move has been found to be [open](Answer::Open).
    is_open: bool,
    /// That of the proof so far.
    height: u16,
}

impl Node {
    /// Takes in what is known after one move, and tells whether that gives the mover what it wants.
    fn is_settled_by(&mut self, Proof { answer, height }: Proof, wanted: Answer) -> bool {
        self.is_open |= answer == Answer::Open;
        self.height = if answer == wanted { height + 1 } else { self.height.max(height + 1) };
        answer == wanted
    }
}

pub(super) struct Prover<'a> {
    pub bench: Bench,
    /// The moves made so far, outside playouts.
    pub work: u64,
    /// The agent whose results these are.
    side: usize,
    goal: Value,
    table: Table,
    fingerprinter: Fingerprinter,
    /// By a hash of an agent and a move, how much work that move has cut short.
    history: Vec<u64>,
    spare_nodes: Vec<Node>,
    reached: Position,
    pause: &'a mut dyn FnMut() -> ControlFlow<()>,
}

impl<'a> Prover<'a> {
    pub fn new(
        bench: Bench,
        side: usize,
        table: Table,
        fingerprinter: Fingerprinter,
        pause: &'a mut dyn FnMut() -> ControlFlow<()>,
    ) -> Self {
        let (history, spare_nodes, reached) = (vec![0; HISTORY_ENTRIES], Vec::new(), Position::default());
        Self { bench, work: 0, side, goal: Value::Win, table, fingerprinter, history, spare_nodes, reached, pause }
    }

    /// Whether the side can force `goal` or better from the machine's position, within so many plies.
    pub fn can_force(&mut self, goal: Value, plies: u16) -> Result<Answer, Stop> {
        self.goal = goal;
        match self.glance()? {
            ControlFlow::Break(answer) => Ok(answer),
            ControlFlow::Continue(key) => {
                Ok(self.recall(key, plies).map_or_else(|| self.search(key, plies, u64::MAX), Ok)?.answer)
            }
        }
    }

    /// The answer for the machine's position if the game is over, and else its key.
    fn glance(&mut self) -> Result<ControlFlow<Answer, u128>, Fault> {
        if self.bench.machine.mover()?.is_none() {
            return Ok(ControlFlow::Break((self.final_value()? >= self.goal).into()));
        }
        self.bench.machine.save_into(&mut self.reached);
        Ok(ControlFlow::Continue(self.fingerprinter.of(&self.reached)))
    }

    fn final_value(&mut self) -> Result<Value, Fault> {
        let seat = if self.bench.agent(1)? == self.side { 1 } else { 2 };
        let (own, other) = (self.bench.machine.doubled_rank(seat)?, self.bench.machine.doubled_rank(3 - seat)?);
        Ok(match own.cmp(&other) {
            std::cmp::Ordering::Less => Value::Win,
            std::cmp::Ordering::Equal => Value::Draw,
            std::cmp::Ordering::Greater => Value::Loss,
        })
    }

    /// The position may have been met with another count of moves, so a proof is used only if it fits within the horizon.
    fn recall(&self, key: u128, plies: u16) -> Option<Proof> {
        let Facts { at_least, at_most, height, open: (open_goal, open_plies), .. } = self.table.get(key);
        if (at_least >= self.goal || at_most < self.goal) && height <= plies {
            return Some(Proof { answer: (at_least >= self.goal).into(), height });
        }
        let is_open = plies == 0 || (open_goal == self.goal && open_plies >= plies);
        is_open.then_some(Proof { answer: Answer::Open, height: 0 })
    }

    fn remember(&mut self, key: u128, Proof { answer, height }: Proof, plies: u16, work: u64) {
        let mut facts = self.table.get(key);
        if answer != Answer::Open && height < facts.height {
            // The shorter proof can be used in more places, but says nothing of the other bound.
            (facts.at_least, facts.at_most) = (Value::Loss, Value::Win);
        }
        facts.height = if answer == Answer::Open { facts.height } else { height };
        match answer {
            Answer::Yes => facts.at_least = self.goal,
            Answer::No => facts.at_most = if self.goal == Value::Win { Value::Draw } else { Value::Loss },
            Answer::Open => facts.open = (self.goal, plies),
        }
        facts.cost = facts.cost.max(work.max(1).ilog2() as u8);
        self.table.put(key, facts);
    }

    /// Searches the machine's position, unless [`work`](Self::work) passes `deadline` first.
    fn search(&mut self, key: u128, plies: u16, deadline: u64) -> Result<Proof, Stop> {
        if self.work > deadline {
            return Err(Stop::TooCostly);
        }
        let (mut node, work_before) = (self.spare_nodes.pop().unwrap_or_default(), self.work);
        let proof = self.search_node(&mut node, plies, deadline).map(|answer| Proof { answer, height: node.height });
        self.spare_nodes.push(node);
        proof.inspect(|&proof| self.remember(key, proof, plies, self.work - work_before))
    }

    fn search_node(&mut self, node: &mut Node, plies: u16, deadline: u64) -> Result<Answer, Stop> {
        self.bench.machine.save_into(&mut node.position);
        node.agent = self.bench.agent_to_move()?.expect("a position that is searched is not the end");
        let (wanted, refuted) = (Answer::from(node.agent == self.side), Answer::from(node.agent != self.side));
        if self.expand(node, wanted, plies)? {
            return Ok(wanted);
        }
        for (playouts, work) in ATTEMPTS {
            self.rate(node, playouts)?;
            match self.try_candidates(node, wanted, plies, deadline.min(self.work.saturating_add(work))) {
                Ok(true) => return Ok(wanted),
                Ok(false) => return Ok(if node.is_open { Answer::Open } else { refuted }),
                Err(Stop::TooCostly) if self.work <= deadline => {}
                Err(stop) => return Err(stop),
            }
        }
        unreachable!("the last attempt has no limit of its own")
    }

    /// Lists the moves that need a search. Tells whether some other move gives the mover what it wants.
    fn expand(&mut self, node: &mut Node, wanted: Answer, plies: u16) -> Result<bool, Stop> {
        self.bench.machine.legal_moves(&mut node.moves)?;
        node.candidates.clear();
        (node.is_open, node.height) = (false, 1);
        for &played in &node.moves {
            self.play(&node.position, played)?;
            match self.glance()? {
                ControlFlow::Break(answer) if answer == wanted => return Ok(true),
                ControlFlow::Break(_) => {}
                ControlFlow::Continue(key) => node.candidates.push(Candidate { played, key, promise: 0 }),
            }
        }
        // With the look-ups side by side, the processor waits for several at once.
        let (mut candidates, mut is_wanted) = (std::mem::take(&mut node.candidates), false);
        candidates.retain(|candidate| {
            let known = self.recall(candidate.key, plies - 1);
            is_wanted = is_wanted || known.is_some_and(|proof| node.is_settled_by(proof, wanted));
            known.is_none()
        });
        node.candidates = candidates;
        Ok(is_wanted)
    }

    /// Puts the most promising candidate last. With no playouts, the history heuristic decides.
    fn rate(&mut self, node: &mut Node, playouts: u64) -> Result<(), Stop> {
        for candidate in &mut node.candidates {
            candidate.promise = match playouts {
                0 => self.history[history_index(node.agent, candidate.played)],
                _ => self.lead_in_playouts(&node.position, candidate.played, node.agent, playouts)?,
            };
        }
        node.candidates.sort_unstable_by_key(|candidate| candidate.promise);
        Ok(())
    }

    /// Two for each random game after the move that `agent` wins, and one for each draw.
    fn lead_in_playouts(&mut self, from: &Position, played: Move, agent: usize, playouts: u64) -> Result<u64, Stop> {
        const PLAYOUTS_BETWEEN_PAUSES: u64 = 8;
        let mut points = 0;
        for _ in 0..playouts / PLAYOUTS_BETWEEN_PAUSES {
            self.go_on()?;
            self.bench.machine.load(from);
            self.bench.machine.apply(played)?;
            let seat = if self.bench.agent(1)? == agent { 0 } else { 1 };
            let totals = self.bench.machine.playouts(PLAYOUTS_BETWEEN_PAUSES)?;
            points += 2 * totals.wins[seat] + totals.draws;
        }
        Ok(points)
    }

    /// Searches the candidates, and drops each that fails. Tells whether one gives the mover what it wants.
    fn try_candidates(&mut self, node: &mut Node, wanted: Answer, plies: u16, deadline: u64) -> Result<bool, Stop> {
        while let Some(&Candidate { played, key, .. }) = node.candidates.last() {
            let work_before = self.work;
            let proof = match self.recall(key, plies - 1) {
                Some(proof) => proof,
                None => {
                    self.play(&node.position, played)?;
                    self.search(key, plies - 1, deadline)?
                }
            };
            if node.is_settled_by(proof, wanted) {
                self.history[history_index(node.agent, played)] += (self.work - work_before + 1).isqrt();
                return Ok(true);
            }
            node.candidates.pop();
        }
        Ok(false)
    }

    pub fn play(&mut self, from: &Position, played: Move) -> Result<(), Stop> {
        self.work += 1;
        if self.work.is_multiple_of(WORK_BETWEEN_PAUSES) {
            self.go_on()?;
        }
        self.bench.machine.load(from);
        Ok(self.bench.machine.apply(played)?)
    }

    pub fn go_on(&mut self) -> Result<(), Stop> {
        if (self.pause)().is_break() { Err(Stop::Interrupted) } else { Ok(()) }
    }
}

fn history_index(agent: usize, played: Move) -> usize {
    FxBuildHasher.hash_one((agent, played)) as usize % HISTORY_ENTRIES
}
