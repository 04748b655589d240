//! Playouts that learn from the earlier ones of the same player.
//!
//! Each move is the reply that last won against the move before it, if that is legal (last good reply with forgetting).
//! Otherwise it is the better of two at random, by how well each has done anywhere in a game (MAST). In positions where
//! games often end suddenly, the first few moves also take a win and stop a loss.

use ludc_runtime::{Batches, Fault, Handle, Mark, Move};
use rand::Rng;

use crate::budget::Meter;
use crate::explorer::{Explorer, Shares, Status};

const KEY_BITS: u32 = 14;
/// A playout that has not ended after so many moves is evaluated.
const LONGEST: usize = 400;
/// So many of a playout's moves look for a win.
const WARY_PLIES: usize = 4;
/// Looking costs a move for each candidate, so while it finds less often than this, only one playout in so many looks.
const WORTH_LOOKING: f32 = 0.05;
const SELDOM: u32 = 64;
/// How much of a move's mean each new game replaces.
const MAST_RATE: f32 = 0.01;

/// A move of the iteration under way.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub side: usize,
    pub handle: Handle,
}

pub(super) const KEYS: usize = 1 << KEY_BITS;

#[inline]
pub(super) fn index(handle: Handle) -> usize {
    (handle.key >> (32 - KEY_BITS)) as usize
}

pub(super) struct Policy {
    /// By side and move, how much better than expected the side has done when it played that.
    gains: Vec<f32>,
    /// By side and the move before, its last reply that won.
    replies: Vec<Option<Handle>>,
    expected: Shares,
    /// How often a wary playout has lately found a win.
    findings: f32,
    /// For the last two plies of a wary playout, the position and its candidates.
    levels: [(Mark, Batches); 2],
    batches: Batches,
}

impl Policy {
    pub fn new(sides: usize) -> Self {
        let (gains, replies) = (vec![0.0; sides * KEYS], vec![None; sides * KEYS]);
        let (expected, levels, batches) = Default::default();
        Self { gains, replies, expected, findings: 0.0, levels, batches }
    }

    /// Plays on from the machine's position, and adds the moves to the line.
    pub fn play_out(&mut self, explorer: &mut Explorer, line: &mut Vec<Step>, meter: &Meter) -> Result<Shares, Fault> {
        if explorer.bench.nature.is_certain()
            && (self.findings > WORTH_LOOKING || explorer.bench.random.random_ratio(1, SELDOM))
        {
            let has_found = self.begin_warily(explorer, line)?;
            self.findings += 0.1 * (f32::from(has_found) - self.findings);
        }
        for ply in 1..=LONGEST {
            match explorer.status()? {
                Status::Over(ending) => return Ok(ending.shares(explorer.sides)),
                Status::Open(..) if ply % 32 == 0 && meter.is_overdue() => break,
                Status::Open(_, side) => self.play_one(explorer, side, line)?,
            }
        }
        let status = explorer.judge()?;
        Ok(explorer.shares(status))
    }

    fn play_one(&mut self, explorer: &mut Explorer, side: usize, line: &mut Vec<Step>) -> Result<(), Fault> {
        let mut left = explorer.list(&mut self.batches)?;
        explorer.spend(50);
        let reply = line.last().and_then(|last| self.replies[side * KEYS + index(last.handle)]);
        let mut reply = reply.and_then(|reply| self.batches.find(reply));
        while let Some(handle) = reply.take().or_else(|| self.draw(explorer, side, left)) {
            if explorer.try_play(&self.batches, handle)? {
                line.push(Step { side, handle });
                return Ok(());
            }
            self.batches.remove(handle);
            left -= 1;
        }
        line.push(Step { side, handle: Handle::default() });
        explorer.play(Move::FORCED_PASS)
    }

    #[inline]
    fn draw(&self, explorer: &mut Explorer, side: usize, count: usize) -> Option<Handle> {
        let luck: u64 = explorer.bench.random.random();
        let draw = |luck: u32| self.batches.nth(((u64::from(luck) * count as u64) >> 32) as usize);
        let (first, second) = (draw(luck as u32)?, draw((luck >> 32) as u32)?);
        let gain = |handle| self.gains[side * KEYS + index(handle)];
        Some(if gain(second) > gain(first) { second } else { first })
    }

    /// Plays the first moves. Tells whether any side had a win in one.
    fn begin_warily(&mut self, explorer: &mut Explorer, line: &mut Vec<Step>) -> Result<bool, Fault> {
        let (mut has_found, mut may_go_back) = (false, false);
        for _ in 0..WARY_PLIES {
            let Status::Open(_, side) = explorer.status()? else { break };
            self.levels.swap(0, 1);
            let (mark, batches) = &mut self.levels[1];
            explorer.bench.machine.mark(mark);
            let count = explorer.list(batches)?;
            let Some(win) = find_win(explorer, side, mark, batches, count)? else {
                explorer.bench.machine.return_to(mark);
                self.play_one(explorer, side, line)?;
                may_go_back = true;
                continue;
            };
            has_found = true;
            let defender = line.last_mut().filter(|last| std::mem::take(&mut may_go_back) && last.side != side);
            let Some(defender) = defender else {
                line.push(Step { side, handle: win });
                break;
            };
            match self.find_defence(explorer, side, win)? {
                Some(defence) => defender.handle = defence,
                None => {
                    // The history has been written over since the later mark, so both moves are played again.
                    let [(mark, before), (_, after)] = &self.levels;
                    explorer.bench.machine.return_to(mark);
                    explorer.play(before.find(defender.handle).map_or(Move::FORCED_PASS, |last| before.get(last)))?;
                    explorer.play(after.get(win))?;
                    line.push(Step { side, handle: win });
                    break;
                }
            }
        }
        Ok(has_found)
    }

    /// Takes back the move before a side's win, and plays another after which that move does not win, if there is one.
    fn find_defence(&mut self, explorer: &mut Explorer, side: usize, win: Handle) -> Result<Option<Handle>, Fault> {
        let (mark, batches) = &self.levels[0];
        for defence in (0..).map_while(|at| batches.nth(at)) {
            explorer.bench.machine.return_to(mark);
            if !explorer.try_play(batches, defence)? || !matches!(explorer.status()?, Status::Open(..)) {
                continue;
            }
            explorer.list(&mut self.batches)?;
            let again = self.batches.find(win);
            if !again.map_or(Ok(false), |again| wins(explorer, side, &self.batches, again))? {
                explorer.bench.machine.return_to(mark);
                explorer.play(batches.get(defence))?;
                return Ok(Some(defence));
            }
        }
        Ok(None)
    }

    pub fn learn(&mut self, line: &[Step], shares: &Shares, sides: usize) {
        for (at, step) in line.iter().enumerate() {
            let (share, first) = (shares.0[step.side], step.side * KEYS);
            let gain = &mut self.gains[first + index(step.handle)];
            *gain += MAST_RATE * (share - self.expected.0[step.side] - *gain);
            let Some(before) = at.checked_sub(1) else { continue };
            let reply = &mut self.replies[first + index(line[before].handle)];
            if share > 0.6 {
                *reply = Some(step.handle);
            } else if reply.is_some_and(|reply| reply.key == step.handle.key) {
                *reply = None;
            }
        }
        for (expected, share) in self.expected.0[..sides].iter_mut().zip(shares.0) {
            *expected += MAST_RATE * (share - *expected);
        }
    }
}

/// Leaves the machine after the move that it finds.
fn find_win(
    explorer: &mut Explorer,
    side: usize,
    mark: &Mark,
    batches: &Batches,
    count: usize,
) -> Result<Option<Handle>, Fault> {
    for handle in (0..count).filter_map(|at| batches.nth(at)) {
        explorer.bench.machine.return_to(mark);
        if wins(explorer, side, batches, handle)? {
            return Ok(Some(handle));
        }
    }
    Ok(None)
}

fn wins(explorer: &mut Explorer, side: usize, batches: &Batches, handle: Handle) -> Result<bool, Fault> {
    let is_legal = explorer.try_play(batches, handle)?;
    Ok(is_legal && matches!(explorer.status()?, Status::Over(ending) if ending.is_won_by(side)))
}
