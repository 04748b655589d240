//! Plays the games that the evaluation learns from.
//!
//! A position's target blends the values that a short search found for it and for those after it, down to the result
//! of the game: the λ-return of temporal-difference learning.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ludc_runtime::{Batches, Fault, Mark, Move, Position};
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Allowance;
use super::examples::Examples;
use crate::alpha_beta::{self, Aim, Table};
use crate::budget::Meter;
use crate::explorer::{Explorer, Shares, Status};
use crate::knowledge::lateness;
use crate::{Budget, Knowledge, Root};

/// A position's target draws on about this share of the game, after it. There is time for few games, so a result must
/// reach far back in each.
const HORIZON: f32 = 0.4;
const LEAST_LAMBDA: f32 = 0.8;
/// What follows a random move says a little less of the position before it.
const LAMBDA_AFTER_STRAYING: f32 = 0.93;
/// How often a move is made at random.
const EXPLORATION: f64 = 0.06;
/// A search goes deeper until it has done this much work, which is about what learning from its position takes.
const LEAST_SEARCH: u64 = 8_000;
/// No move is thought about for longer.
const LONGEST_SEARCH: u64 = 3_000_000;
/// Skilled players can go round in circles, but dice cannot.
const LONGEST_GAME: usize = 250;
const LONGEST_GAME_OF_CHANCE: usize = 2_000;
/// Each random game gives about so many examples.
const FROM_RANDOM_GAME: f32 = 6.0;

/// What was thought at one ply.
struct Thought {
    shares: Shares,
    /// Whether the position is among the examples.
    is_kept: bool,
    /// Whether another move than the best was played.
    strayed: bool,
}

pub(super) struct SelfPlay {
    explorer: Explorer,
    /// There is none where each move is only evaluated.
    search: Option<(alpha_beta::Search, Table)>,
    pub examples: Examples,
    pub games: u32,
    /// The plies that were thought about.
    pub plies: u64,
    /// The sum of the squares of how far, in logits, a search took a position's value from its evaluation.
    pub surprise: f32,
    position: Position,
    mark: Mark,
    moves: Vec<Move>,
    batches: Batches,
}

fn logit(share: f32) -> f32 {
    let share = share.clamp(0.03, 0.97);
    libm::logf(share / (1.0 - share))
}

impl SelfPlay {
    pub fn new(knowledge: &Arc<Knowledge>, random: &mut Xoshiro256PlusPlus) -> Self {
        let mut explorer = Explorer::new(knowledge, random);
        // The evaluation is of colours, whoever plays them.
        explorer.bench.nature.has_swaps = false;
        let search = (explorer.bench.nature.is_certain() && explorer.sides == 2).then(|| {
            let mut table = Table::default();
            table.reserve(0);
            (alpha_beta::Search::default(), table)
        });
        let (examples, (position, mark, moves, batches)) = (Examples::new(explorer.sides), Default::default());
        Self { explorer, search, examples, games: 0, plies: 0, surprise: 0.0, position, mark, moves, batches }
    }

    /// Plays until the allowance is used up. A game in which a rule fails teaches nothing.
    pub fn run(&mut self, allowance: &mut Allowance, game: fn(&mut Self, &mut Allowance) -> Result<(), Fault>) {
        while allowance.take(&mut self.explorer) {
            let before = self.examples.len();
            self.explorer.spend(1_000);
            self.games += 1;
            if game(self, allowance).is_err() {
                self.examples.truncate(before);
            }
        }
    }

    /// The result of a random game is the target of a few of its positions. A draw says too little to be kept.
    pub fn random_game(&mut self, allowance: &mut Allowance) -> Result<(), Fault> {
        let before = self.examples.len();
        let chance = f64::from(FROM_RANDOM_GAME / self.explorer.profile().plies.max(FROM_RANDOM_GAME));
        self.explorer.bench.machine.start()?;
        while allowance.take(&mut self.explorer) {
            match self.explorer.status()? {
                Status::Over(ending) if ending.is_draw() => break,
                Status::Over(ending) => {
                    let shares = ending.shares(self.explorer.sides);
                    (before..self.examples.len()).for_each(|example| self.set_target(example, &shares));
                    return Ok(());
                }
                Status::Open(..) if self.explorer.bench.random.random_bool(chance) => self.keep()?,
                Status::Open(..) => {}
            }
            self.play_at_random()?;
        }
        self.examples.truncate(before);
        Ok(())
    }

    pub fn skilled_game(&mut self, allowance: &mut Allowance) -> Result<(), Fault> {
        self.open_at_random()?;
        let longest = if self.explorer.bench.nature.has_chance { LONGEST_GAME_OF_CHANCE } else { LONGEST_GAME };
        let mut thoughts: Vec<Thought> = Vec::new();
        let mut target = loop {
            let (status, is_enough) = (self.explorer.judge()?, thoughts.len() >= longest);
            match status {
                Status::Open(mover, side) if !is_enough && allowance.take(&mut self.explorer) => {
                    let evaluation = self.explorer.shares(status).0[side];
                    let thought = self.play_well(mover, side, thoughts.len())?;
                    let surprise = logit(thought.shares.0[side]) - logit(evaluation);
                    self.surprise += surprise * surprise * f32::from(thought.is_kept);
                    thoughts.push(thought);
                }
                _ => break self.explorer.shares(status),
            }
        };
        self.plies += thoughts.len() as u64;
        let mut example = self.examples.len();
        let usual_lambda = LEAST_LAMBDA.max(1.0 - 1.0 / (HORIZON * thoughts.len() as f32));
        for thought in thoughts.iter().rev() {
            let lambda = if thought.strayed { usual_lambda.min(LAMBDA_AFTER_STRAYING) } else { usual_lambda };
            target.0.iter_mut().zip(thought.shares.0).for_each(|(later, now)| *later = now + lambda * (*later - now));
            if thought.is_kept {
                example -= 1;
                self.set_target(example, &target);
            }
        }
        Ok(())
    }

    /// Most games start with a few random moves, and some with many, so that unequal positions are seen too.
    fn open_at_random(&mut self) -> Result<(), Fault> {
        let is_long = self.explorer.bench.random.random_ratio(1, 4);
        let most = if is_long { self.explorer.profile().plies.min(160.0) as usize / 2 } else { 6 };
        self.explorer.bench.machine.start()?;
        for _ in 0..self.explorer.bench.random.random_range(0..=most) {
            if let Status::Open(..) = self.explorer.status()? {
                self.play_at_random()?;
            }
        }
        Ok(())
    }

    fn play_at_random(&mut self) -> Result<(), Fault> {
        for left in (1..=self.explorer.list(&mut self.batches)?).rev() {
            let Some(handle) = self.batches.nth(self.explorer.bench.random.random_range(0..left)) else { break };
            if self.explorer.try_play(&self.batches, handle)? {
                return Ok(());
            }
            self.batches.remove(handle);
        }
        self.explorer.play(Move::FORCED_PASS)
    }

    fn play_well(&mut self, mover: usize, side: usize, ply: usize) -> Result<Thought, Fault> {
        self.explorer.bench.machine.save_into(&mut self.position);
        self.explorer.list_legal(&mut self.batches)?;
        self.moves.clear();
        self.batches.for_each(|_, handle| self.moves.push(self.batches.get(handle)));
        self.explorer.spend(600 + 30 * self.moves.len());
        let (best, shares) = if self.search.is_some() { self.searched(mover, side, ply)? } else { self.greedy(side)? };
        self.explorer.bench.machine.load(&self.position);
        // A search evaluates a position only once its captures are played.
        let is_kept = self.search.is_none() || !self.is_capture(mover, best)?;
        if is_kept {
            self.keep()?;
        }
        let random = &mut self.explorer.bench.random;
        let played = if random.random_bool(EXPLORATION) { random.random_range(0..self.moves.len()) } else { best };
        self.explorer.bench.machine.seed(random.random());
        self.explorer.play(self.moves[played])?;
        Ok(Thought { shares, is_kept, strayed: played != best })
    }

    fn searched(&mut self, mover: usize, side: usize, ply: usize) -> Result<(usize, Shares), Fault> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let (search, table) = self.search.as_mut().expect("the caller has made sure");
        let (root, earlier_work) =
            (Root { position: &self.position, mover, legal: &self.moves, ply, whim: 0.0 }, self.explorer.take_work());
        let mut meter = Meter::start(Budget::Work(LONGEST_SEARCH), &NEVER);
        search.search(&mut self.explorer, table, &root, Aim::Practice(LEAST_SEARCH), &mut meter)?;
        self.explorer.spend((earlier_work + meter.work()) as usize);
        let (best, worth) = search.best();
        Ok((best, Shares::default().with(side, worth, 2)))
    }

    /// The move with the best evaluation, and the shares that it gives.
    fn greedy(&mut self, side: usize) -> Result<(usize, Shares), Fault> {
        self.explorer.settle_stage()?;
        self.explorer.bench.machine.mark(&mut self.mark);
        let random = &mut self.explorer.bench.random;
        let (luck, first) = (random.random(), random.random_range(0..self.moves.len()));
        let mut best = (first, Shares::default().with(side, 0.0, self.explorer.sides));
        let most = (LONGEST_SEARCH / self.explorer.profile().costs.play.max(1)).max(2) as usize;
        for index in (first..self.moves.len()).chain(0..first).take(most) {
            self.explorer.bench.machine.return_to(&self.mark);
            self.explorer.bench.machine.seed(luck);
            self.explorer.play(self.moves[index])?;
            let status = self.explorer.judge()?;
            let shares = self.explorer.shares(status);
            best = if shares.0[side] > best.1.0[side] { (index, shares) } else { best };
        }
        Ok(best)
    }

    fn is_capture(&mut self, mover: usize, index: usize) -> Result<bool, Fault> {
        if !self.explorer.knowledge.tactics.has_captures {
            return Ok(false);
        }
        let (mut enemies, mut found, key) = (Vec::new(), false, self.moves[index].key());
        self.explorer.judge()?;
        self.explorer.find_enemies(mover, &mut enemies);
        let tactics = &self.explorer.knowledge.tactics;
        self.batches
            .for_each(|batch, it| found |= it.key == key && tactics.is_capture(mover, batch, it.site, &enemies));
        Ok(found)
    }

    /// Makes an example of the machine's position, with no target yet.
    fn keep(&mut self) -> Result<(), Fault> {
        self.explorer.bench.machine.list_features()?;
        let (machine, profile) = (&self.explorer.bench.machine, self.explorer.profile());
        let (ends, (terms, _)) =
            (machine.numbers(&profile.ports.standings), machine.numbers(&profile.ports.terms).as_chunks());
        let end_of = |player: usize| if player == 0 { 0 } else { (ends[player] as usize / 2).min(terms.len() - 1) };
        let slot_of = |index: i32| {
            (index as usize).checked_sub(profile.model.families.len()).filter(|&it| it < profile.model.slots.len())
        };
        let before = self.examples.terms.len();
        for side in 0..self.examples.sides {
            for player in (1..=profile.sides.len()).filter(|player| profile.sides[player - 1] == side) {
                let own = terms[end_of(player - 1)..end_of(player)].iter().filter(|[_, number]| *number != 0);
                self.examples
                    .terms
                    .extend(own.filter_map(|&[index, number]| Some((slot_of(index)? as u32, number as f32))));
            }
            self.examples.ends.push(self.examples.terms.len() as u32);
            self.examples.targets.push(0.0);
        }
        self.examples.lateness.push(lateness(profile.stage(ends[0])));
        let work = profile.evaluation_cost(&self.explorer.knowledge.lesson.families) as usize;
        self.explorer.spend(work + 5 * (self.examples.terms.len() - before));
        Ok(())
    }

    fn set_target(&mut self, example: usize, shares: &Shares) {
        let sides = self.examples.sides;
        self.examples.targets[example * sides..][..sides].copy_from_slice(&shares.0[..sides]);
    }
}
