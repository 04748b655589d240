//! The search of one position: principal variation search, with late move reductions and quiescence.
//!
//! A side may move several times in a row, so a value changes its sign only when the turn passes. With over two sides,
//! all the others count as one.

use ludc_runtime::{Batches, Fault, Mark, Move};

use super::ordering::{self, CAPTURE, Candidate, FROM_TABLE, Ordering};
use super::table::{Bound, Known, Table};
use super::value::{self, INFINITE, WIN, Window};
use crate::budget::Meter;
use crate::explorer::{Explorer, Status};

pub(super) const MOST_PLIES: usize = 120;
/// Captures are followed for so many plies past the horizon.
const QUIESCENCE_PLIES: i32 = 8;
/// A further move in the same turn costs no depth if there are at most so many to choose from.
const FEW_MOVES: usize = 8;
/// From this depth, it pays to order moves by evaluating each.
const RATED_DEPTH: i32 = 3;
/// Up to this depth, a position that is far enough ahead is not searched.
const PRUNED_DEPTH: i32 = 3;
/// A position that comes round again within so many plies counts as a draw.
const LONGEST_CYCLE: usize = 16;

/// Why a search stops early.
pub(super) enum Stop {
    OutOfBudget,
    Fault(Box<Fault>),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

/// How a position was reached.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub ply: usize,
    /// Zero at the horizon, and less beyond it.
    pub depth: i32,
    /// The key of the last move.
    pub last: u32,
    /// Whether the root's side made it.
    pub by_own: bool,
}

/// A position in which the game is not over.
#[derive(Clone, Copy)]
struct Node {
    arrival: Arrival,
    mover: usize,
    /// Whether the root's side is to move.
    is_own: bool,
    evaluation: i32,
}

impl Node {
    fn after(self, played: u32, depth: i32) -> Arrival {
        Arrival { ply: self.arrival.ply + 1, depth, last: played, by_own: self.is_own }
    }
}

/// The buffers of one ply.
#[derive(Default)]
pub(super) struct Level {
    mark: Mark,
    batches: Batches,
    enemies: Vec<u64>,
    candidates: Vec<Candidate>,
}

/// One search under way, on one thread.
pub(super) struct Walk<'a, 'b> {
    pub explorer: &'a mut Explorer,
    pub meter: &'a mut Meter<'b>,
    pub table: &'a Table,
    pub ordering: &'a mut Ordering,
    #[expect(clippy::vec_box, reason = "a level is taken out and put back at every node")]
    pub spare_levels: &'a mut Vec<Box<Level>>,
    /// The side to move at the root.
    pub side: usize,
    /// The keys of the positions that the game and then this line have passed through.
    pub path: Vec<u64>,
    /// No line is extended past this ply.
    pub extension_limit: usize,
    /// How far a ply of search seldom takes a value from its evaluation.
    pub margin: i32,
}

impl Walk<'_, '_> {
    /// The value of the machine's position with no search, for the root's side.
    #[inline]
    fn glance(&mut self, ply: usize) -> Result<(Status, i32), Stop> {
        if !self.meter.tick_after(self.explorer.take_work()) {
            return Err(Stop::OutOfBudget);
        }
        let status = self.explorer.judge()?;
        let value = match status {
            Status::Open(..) => value::of_lead(self.explorer.lead(self.side)),
            Status::Over(ending) if ending.is_draw() => 0,
            Status::Over(ending) => (WIN - ply as i32) * if ending.is_won_by(self.side) { 1 } else { -1 },
        };
        Ok((status, value))
    }

    /// The value of the machine's position to the side that has just moved, or a bound on it if it is outside `window`.
    #[inline]
    fn value(&mut self, arrival: Arrival, window: Window) -> Result<i32, Stop> {
        let (status, value) = self.glance(arrival.ply)?;
        let signed = |is_own: bool| if is_own { value } else { -value };
        let Status::Open(mover, side) = status else { return Ok(signed(arrival.by_own)) };
        let is_own = side == self.side;
        let node = Node { arrival, mover, is_own, evaluation: signed(is_own) };
        let goes_on = is_own == arrival.by_own;
        let window = if goes_on { window } else { window.flipped() };
        let value = if self.is_settled(node, goes_on, window) { node.evaluation } else { self.open(node, window)? };
        Ok(if goes_on { value } else { -value })
    }

    /// Whether the evaluation can stand for a search, with no need to list the moves.
    #[inline]
    fn is_settled(&self, node: Node, goes_on: bool, window: Window) -> bool {
        let (Arrival { ply, depth, .. }, tactics) = (node.arrival, &self.explorer.knowledge.tactics);
        match depth {
            _ if ply >= MOST_PLIES || depth <= -QUIESCENCE_PLIES => true,
            ..=0 if goes_on || tactics.forces_captures => false,
            ..=0 => !tactics.has_captures || node.evaluation >= window.beta,
            1..=PRUNED_DEPTH if window.is_null() && !goes_on && !value::is_sure(window.beta) => {
                !tactics.forces_captures && node.evaluation - self.margin * depth >= window.beta
            }
            _ => false,
        }
    }

    fn open(&mut self, node: Node, window: Window) -> Result<i32, Stop> {
        let mut level = self.spare_levels.pop().unwrap_or_default();
        self.explorer.bench.machine.mark(&mut level.mark);
        let value = self.search(node, &mut level, window);
        self.spare_levels.push(level);
        value
    }

    fn search(&mut self, node: Node, level: &mut Level, window: Window) -> Result<i32, Stop> {
        let Arrival { ply, depth, by_own, .. } = node.arrival;
        let key = if depth >= 0 { key_for(self.explorer, self.side, &level.mark) } else { 0 };
        if depth >= 0 && self.path.iter().rev().take(LONGEST_CYCLE + ply).any(|&earlier| earlier == key) {
            return Ok(0);
        }
        let known = if depth > 0 { self.table.get(key) } else { None };
        if let Some(Known { value, bound, .. }) = known.filter(|known| known.depth >= depth && window.is_null()) {
            let value = value::later(value, -(ply as i32));
            if bound == Bound::Exact || (bound == Bound::AtLeast) == (value >= window.beta) {
                return Ok(value);
            }
        }

        let count = self.explorer.list(&mut level.batches)?;
        let is_free = count <= 1 || (node.is_own == by_own && count <= FEW_MOVES);
        let depth = depth + i32::from(is_free && depth >= 0 && ply < self.extension_limit);
        self.gather(node, level, depth, known);
        if depth <= 0 {
            return self.quiesce(node, level, count, window);
        }
        self.path.push(key);
        let found = self.try_all(node, level, depth, window);
        self.path.pop();
        let (value, best) = found?;
        let bound = match value {
            _ if value >= window.beta => Bound::AtLeast,
            _ if value <= window.alpha => Bound::AtMost,
            _ => Bound::Exact,
        };
        let best = known.filter(|_| bound == Bound::AtMost).map_or((best >> 16) as u16, |known| known.best);
        self.table.put(key, Known { value: value::later(value, ply as i32), bound, depth: node.arrival.depth, best });
        Ok(value)
    }

    /// Makes candidates of all the moves, or past the horizon of the captures alone.
    fn gather(&mut self, node: Node, level: &mut Level, depth: i32, known: Option<Known>) {
        let Level { batches, enemies, candidates, .. } = level;
        let tactics = &self.explorer.knowledge.tactics;
        candidates.clear();
        if depth <= 0 && !tactics.has_captures {
            return;
        }
        if tactics.has_captures {
            self.explorer.find_enemies(node.mover, enemies);
        }
        let promise_of = self.ordering.at(node.is_own, node.arrival.ply, node.arrival.last);
        let mut count = 0;
        batches.for_each(|batch, handle| {
            let is_capture = tactics.is_capture(node.mover, batch, handle.site, enemies);
            count += 1;
            if is_capture || depth > 0 {
                let is_hinted = known.is_some_and(|known| known.best == (handle.key >> 16) as u16);
                let promise = if is_capture { CAPTURE } else { promise_of(handle.key) };
                candidates.push(Candidate {
                    handle,
                    promise: if is_hinted { FROM_TABLE } else { promise },
                    is_capture,
                });
            }
        });
        self.explorer.spend(40 + 6 * count);
    }

    /// Orders the captures, and the quiet moves too if asked, by the evaluation that each leads to.
    fn rate(&mut self, node: Node, level: &mut Level, first: usize, with_quiet: bool) -> Result<(), Stop> {
        for candidate in level.candidates[first..].iter_mut().filter(|it| with_quiet || it.is_capture) {
            self.explorer.bench.machine.return_to(&level.mark);
            if !self.explorer.try_play(&level.batches, candidate.handle)? {
                candidate.promise = -FROM_TABLE;
                continue;
            }
            let value = self.glance(node.arrival.ply + 1)?.1 * if node.is_own { 1 } else { -1 };
            candidate.promise = match candidate.promise {
                _ if value::is_sure(value) => value.signum() * (FROM_TABLE - 1),
                CAPTURE => CAPTURE + value,
                // History only breaks near ties, but a killer stays one.
                promise if promise < ordering::KILLER / 2 => value + promise / 256,
                killer => killer,
            };
        }
        Ok(())
    }

    /// The best value, and the key of the move that gives it.
    fn try_all(&mut self, node: Node, level: &mut Level, depth: i32, mut window: Window) -> Result<(i32, u32), Stop> {
        let Arrival { ply, last, .. } = node.arrival;
        let (mut best, mut tried, mut rated_at) = ((-INFINITE, 0), 0, None);
        for at in 0..level.candidates.len() {
            ordering::bring_forward(&mut level.candidates[at..], at - rated_at.unwrap_or(at));
            if rated_at.is_none() && level.candidates[at].promise < FROM_TABLE {
                if at + 1 < level.candidates.len() {
                    self.rate(node, level, at, depth >= RATED_DEPTH)?;
                    ordering::bring_forward(&mut level.candidates[at..], 0);
                }
                rated_at = Some(at);
            }
            let Candidate { handle, is_capture, .. } = level.candidates[at];
            self.explorer.bench.machine.return_to(&level.mark);
            if !self.explorer.try_play(&level.batches, handle)? {
                continue;
            }
            let replay = (&level.mark, || level.batches.get(handle));
            let value = self.value_of_nth(tried, is_capture, node.after(handle.key, depth - 1), window, replay)?;
            tried += 1;
            best = if value > best.0 { (value, handle.key) } else { best };
            window.alpha = window.alpha.max(value);
            if value >= window.beta {
                self.ordering.reward(node.is_own, ply, last, depth, &level.candidates[..=at]);
                break;
            }
        }
        if tried == 0 {
            self.explorer.bench.machine.return_to(&level.mark);
            self.explorer.play(Move::FORCED_PASS)?;
            best.0 = self.value(node.after(0, depth - 1), window)?;
        }
        Ok(best)
    }

    /// The value of a move that has just been played, after so many others were tried in its place. A late move is
    /// expected to be bad, so it first gets a shallow search that only asks whether it is. `replay` can play it again.
    #[inline]
    pub fn value_of_nth(
        &mut self,
        tried: usize,
        is_capture: bool,
        arrival: Arrival,
        window: Window,
        (mark, played): (&Mark, impl Fn() -> Move),
    ) -> Result<i32, Stop> {
        if tried == 0 || arrival.depth == 0 {
            return self.value(arrival, window);
        }
        let reduction = if is_capture { 0 } else { reduction(arrival.depth, tried, window) };
        let mut value = self.value(Arrival { depth: arrival.depth - reduction, ..arrival }, window.null())?;
        for (is_due, window) in [(reduction > 0, window.null()), (!window.is_null(), window)] {
            if is_due && value > window.alpha && (window.is_null() || value < window.beta) {
                self.explorer.bench.machine.return_to(mark);
                self.explorer.play(played())?;
                value = self.value(arrival, window)?;
            }
        }
        Ok(value)
    }

    /// Past the horizon, a side either captures or, if it has any other move, keeps the evaluation.
    fn quiesce(&mut self, node: Node, level: &mut Level, moves: usize, mut window: Window) -> Result<i32, Stop> {
        let must_capture = level.candidates.len() == moves;
        let mut best = if must_capture { -INFINITE } else { node.evaluation };
        if best < window.beta && level.candidates.len() > 1 {
            self.rate(node, level, 0, false)?;
        }
        for at in 0..level.candidates.len() {
            window.alpha = window.alpha.max(best);
            if best >= window.beta {
                break;
            }
            ordering::bring_forward(&mut level.candidates[at..], at);
            let handle = level.candidates[at].handle;
            self.explorer.bench.machine.return_to(&level.mark);
            if self.explorer.try_play(&level.batches, handle)? {
                best = best.max(self.value(node.after(handle.key, node.arrival.depth - 1), window)?);
            }
        }
        Ok(if best == -INFINITE { node.evaluation } else { best })
    }
}

/// How many plies a quiet move's first search is shortened by. It grows with the logarithms of both numbers.
#[inline]
fn reduction(depth: i32, tried: usize, window: Window) -> i32 {
    let doubled_log = |number: usize| (number * number).ilog2() as i32;
    let plies = (doubled_log(depth as usize + 1) * doubled_log(tried) + 4) / 16 - i32::from(!window.is_null());
    plies.clamp(0, depth)
}

/// Against several sides, a value holds only for the one that it was found for.
#[inline]
pub(super) fn key_for(explorer: &Explorer, side: usize, mark: &Mark) -> u64 {
    explorer.key(mark) ^ if explorer.sides > 2 { side as u64 } else { 0 }
}
