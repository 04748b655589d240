//! One thread's means of trying moves out and judging them, with a count of the work that it does.

use std::sync::Arc;

use ludc_runtime::{Batches, Fault, Fingerprinter, Handle, Mark, Move};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::bench::Bench;
use crate::{Knowledge, Profile, WEIGHT_UNIT};

const MOST_SIDES: usize = 16;

/// By side, the chance of winning. A draw is shared equally.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shares(pub [f32; MOST_SIDES]);

impl Shares {
    /// The same, but with this share for one side. The others keep their proportions.
    pub fn with(mut self, side: usize, share: f32, sides: usize) -> Self {
        const LEAST: f32 = 1e-6;
        self.0[side] = 0.0;
        let scale = (1.0 - share) / (self.0[..sides].iter().sum::<f32>() + LEAST * (sides - 1) as f32);
        self.0[..sides].iter_mut().for_each(|other| *other = (*other + LEAST) * scale);
        self.0[side] = share;
        self
    }
}

/// A bit for each side that has won. With none, the game was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ending(u16);

impl Ending {
    pub fn is_draw(self) -> bool {
        self.0 == 0
    }

    pub fn is_won_by(self, side: usize) -> bool {
        self.0 >> side & 1 == 1
    }

    pub fn share(self, side: usize, sides: usize) -> f32 {
        if self.is_draw() { 1.0 / sides as f32 } else { f32::from(self.is_won_by(side)) / self.0.count_ones() as f32 }
    }

    pub fn shares(self, sides: usize) -> Shares {
        let mut shares = Shares::default();
        (0..sides).for_each(|side| shares.0[side] = self.share(side, sides));
        shares
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Status {
    Over(Ending),
    /// The player to move, and their side.
    Open(usize, usize),
}

pub(crate) struct Explorer {
    pub bench: Bench,
    pub knowledge: Arc<Knowledge>,
    pub sides: usize,
    /// By side, from the last [`judge`](Self::judge).
    standings: [i64; MOST_SIDES],
    /// The stage whose weights the machine holds.
    stage: usize,
    fingerprinter: Fingerprinter,
    evaluation_cost: u64,
    work: u64,
}

impl Explorer {
    pub fn new(knowledge: &Arc<Knowledge>, random: &mut Xoshiro256PlusPlus) -> Self {
        let profile = &knowledge.profile;
        let mut bench = Bench::new(&profile.executable, profile.nature, random);
        bench.machine.write_port(&profile.ports.weights, &knowledge.tables[0]);
        Self {
            bench,
            sides: profile.side_count(),
            standings: [0; MOST_SIDES],
            stage: 0,
            fingerprinter: profile.executable.fingerprinter(&profile.ignored),
            evaluation_cost: profile.evaluation_cost(&knowledge.lesson.families),
            work: 0,
            knowledge: knowledge.clone(),
        }
    }

    #[inline]
    pub fn profile(&self) -> &Profile {
        &self.knowledge.profile
    }

    /// Counts work that the search does by itself.
    #[inline]
    pub fn spend(&mut self, work: usize) {
        self.work += work as u64;
    }

    /// The work done since this was last asked.
    #[inline]
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    /// Takes up the weights for this position's stage. A whole search uses one set, so that its values can be compared.
    pub fn settle_stage(&mut self) -> Result<usize, Fault> {
        self.judge()?;
        let profile = &self.knowledge.profile;
        let stage = profile.stage(self.bench.machine.numbers(&profile.ports.standings)[0]);
        if std::mem::replace(&mut self.stage, stage) != stage {
            self.bench.machine.write_port(&profile.ports.weights, &self.knowledge.tables[stage]);
        }
        Ok(stage)
    }

    #[inline]
    pub fn key(&self, mark: &Mark) -> u64 {
        self.fingerprinter.key(mark)
    }

    #[inline]
    pub fn side_of(&mut self, player: usize) -> Result<usize, Fault> {
        let agent = self.bench.agent(player)?;
        Ok(self.profile().sides.get(agent.wrapping_sub(1)).copied().unwrap_or(0))
    }

    #[inline]
    pub fn status(&mut self) -> Result<Status, Fault> {
        let mover = self.bench.machine.mover()?;
        self.status_with(mover)
    }

    #[inline]
    fn status_with(&mut self, mover: Option<usize>) -> Result<Status, Fault> {
        match mover {
            Some(mover) => Ok(Status::Open(mover, self.side_of(mover)?)),
            None => self.ending().map(Status::Over),
        }
    }

    fn ending(&mut self) -> Result<Ending, Fault> {
        let outcome = self.bench.outcome()?;
        let sides = &self.profile().sides;
        let won = outcome.winners().filter_map(|agent| sides.get(agent - 1)).fold(0, |won, side| won | 1 << side);
        // A lone player who has not won has lost.
        Ok(Ending(if won == 0 && sides.len() == 1 { 0b10 } else { won }))
    }

    /// Like [`status`](Self::status), and evaluates a game that is not over.
    #[inline]
    pub fn judge(&mut self) -> Result<Status, Fault> {
        self.work += self.evaluation_cost;
        let mover = self.bench.machine.evaluate()?;
        self.standings = [0; MOST_SIDES];
        for player in 1..=self.bench.players {
            let side = self.side_of(player)?;
            self.standings[side] += i64::from(self.bench.machine.numbers(&self.profile().ports.standings)[player]);
        }
        self.status_with(mover)
    }

    /// By how much a side leads the best of the others, in the units of a weight.
    #[inline]
    pub fn lead(&self, side: usize) -> i64 {
        let others = (0..self.sides).filter(|&other| other != side).map(|other| self.standings[other]);
        self.standings[side] - others.max().unwrap_or(0)
    }

    /// What the position that was last judged promises. Only the end of a game is certain.
    pub fn shares(&self, status: Status) -> Shares {
        if let Status::Over(ending) = status {
            return ending.shares(self.sides);
        }
        let standings = &self.standings[..self.sides];
        let (best, mut shares) = (standings.iter().copied().max().unwrap_or(0), Shares::default());
        for (share, standing) in shares.0.iter_mut().zip(standings) {
            *share = odds((standing - best) as f32 / WEIGHT_UNIT);
        }
        let total: f32 = shares.0[..self.sides].iter().sum();
        shares.0[..self.sides].iter_mut().for_each(|share| *share /= total);
        shares
    }

    /// Puts in `sites` those that hold the pieces of a player's enemies, in the position that was last judged.
    #[inline]
    pub fn find_enemies(&self, player: usize, sites: &mut Vec<u64>) {
        let profile = self.profile();
        let armies = self.bench.machine.sets(&profile.ports.armies);
        // An array has one element more than it is declared with.
        let width = armies.len() / (profile.sides.len() + 1);
        sites.clear();
        sites.resize(width, 0);
        for (army, side) in armies.chunks_exact(width.max(1)).zip(&profile.sides) {
            if *side != profile.sides[player - 1] {
                sites.iter_mut().zip(army).for_each(|(all, own)| *all |= own);
            }
        }
    }

    /// Lists and counts the candidate moves.
    #[inline]
    pub fn list(&mut self, batches: &mut Batches) -> Result<usize, Fault> {
        self.work += self.profile().costs.list;
        self.bench.machine.candidates(batches)
    }

    /// Lists the legal moves.
    pub fn list_legal(&mut self, batches: &mut Batches) -> Result<(), Fault> {
        self.work += self.profile().costs.list;
        self.bench.machine.legal_batches(batches)
    }

    /// Plays a legal move.
    #[inline]
    pub fn play(&mut self, played: Move) -> Result<(), Fault> {
        self.work += self.profile().costs.play;
        self.bench.machine.apply(played)
    }

    /// Plays a candidate, if it is legal.
    #[inline]
    pub fn try_play(&mut self, batches: &Batches, candidate: Handle) -> Result<bool, Fault> {
        let played = batches.get(candidate);
        self.work += self.profile().costs.play;
        let is_legal = self.bench.machine.allows(played)?;
        if is_legal {
            self.bench.machine.apply(played)?;
        }
        Ok(is_legal)
    }
}

/// e to a power that is not positive, down to -8. Below that it falls only slowly, so that even a game that is all but
/// decided has better and worse moves.
#[inline]
fn odds(logit: f32) -> f32 {
    const KNEE: f32 = -8.0;
    libm::expf(logit.max(KNEE)) / (1.0 + 0.1 * (KNEE - logit).max(0.0))
}
