//! Plays some random games, to see what the rules only imply: which pieces occur, how freely each moves, who wins
//! together, and how much work a move is.

use std::collections::BTreeMap;
use std::sync::Arc;

use ludc_compiler::lower::offer::KIND_SHIFT;
use ludc_compiler::observe::{Question, View};
use ludc_runtime::{Batches, Executable, Fault, Machine, Move, Position, scrambled};
use ludc_search::Costs;

use crate::Subject;

const MOST_GAMES: u64 = 40;
const MOST_SAMPLES: usize = 100;
/// A game is given up after so many plies.
const LONGEST_GAME: usize = 1_200;
/// About one position in so many is sampled, besides the first.
const SAMPLE_EVERY: u64 = 12;
/// How many times as long the VM takes as machine code.
const VM_SLOWNESS: u64 = 6;
/// The moves of a sampled position that are looked at.
const MOST_LABELS: usize = 150;

/// The time that machine code takes for so many steps of the VM.
pub(crate) fn nanoseconds(steps: u64) -> u64 {
    steps * 4 / 10
}

pub(crate) struct Sample {
    pub position: Position,
    pub view: View,
    pub gauges: Vec<i32>,
}

/// How many pieces of one kind had the move, and how many moves they had.
#[derive(Clone, Copy, Default)]
pub(crate) struct Freedom {
    pub pieces: u32,
    pub moves: u32,
}

#[derive(Default)]
pub(crate) struct Census {
    /// The first is the start of a game, unless that fails.
    pub samples: Vec<Sample>,
    /// By piece.
    pub freedoms: BTreeMap<usize, Freedom>,
    pub sides: Vec<usize>,
    pub occupancy: [f32; 2],
    pub plies: f32,
    /// Only those of moves.
    pub costs: Costs,
}

/// A sum, and how many numbers went into it.
#[derive(Clone, Copy, Default)]
struct Mean(u64, u64);

impl Mean {
    fn add(&mut self, number: u64) {
        *self = Self(self.0 + number, self.1 + 1);
    }

    fn get(self) -> u64 {
        self.0 / self.1.max(1)
    }
}

struct Taker<'a> {
    subject: Subject<'a>,
    machine: Machine,
    census: Census,
    /// In steps of the VM.
    listing: Mean,
    playing: Mean,
    /// The steps that are not part of either.
    other_work: u64,
    most_work: u64,
    lengths: Mean,
    final_occupancy: Mean,
    /// For each game that was won, a bit for each winner.
    winners: Vec<u32>,
}

impl Census {
    /// `metered` must count all of its work.
    pub fn take(subject: Subject, metered: &Arc<Executable>, work: u64) -> Self {
        let (census, listing, playing, lengths, final_occupancy, winners) = Default::default();
        let (machine, most_work) = (Machine::new(metered), work / VM_SLOWNESS * 100 / nanoseconds(100));
        let mut taker = Taker {
            subject,
            machine,
            census,
            listing,
            playing,
            other_work: 0,
            most_work,
            lengths,
            final_occupancy,
            winners,
        };
        for seed in 0..MOST_GAMES {
            // A game in which a rule fails has still shown something.
            if taker.play(seed).is_err() {
                taker.other_work += taker.machine.work_done();
            }
            if taker.is_tired() {
                break;
            }
        }
        taker.conclude()
    }
}

impl Taker<'_> {
    fn is_tired(&self) -> bool {
        self.listing.0 + self.playing.0 + self.other_work >= self.most_work
    }

    fn play(&mut self, seed: u64) -> Result<(), Fault> {
        let (mut batches, mut ply) = (Batches::default(), 0);
        self.machine.seed(seed);
        self.machine.start()?;
        while let Some(mover) = self.machine.mover()? {
            let luck = scrambled(seed, ply as u64);
            // Later games are sampled less, so that the samples come from many.
            let is_due = luck.is_multiple_of(SAMPLE_EVERY * (1 + self.census.samples.len() as u64 / 20));
            if self.census.samples.is_empty() || (is_due && self.census.samples.len() < MOST_SAMPLES) {
                self.sample(mover)?;
            }
            self.play_at_random(&mut batches, luck >> 16)?;
            ply += 1;
            if ply >= LONGEST_GAME || self.is_tired() {
                break;
            }
        }
        let is_over = self.machine.mover()?.is_none();
        if is_over || !self.is_tired() || self.lengths.1 == 0 {
            let view = self.view()?;
            self.lengths.add(ply as u64);
            self.final_occupancy.add(self.occupancy(&view));
        }
        let mut winners = 0;
        for player in 1..=self.subject.program.players {
            winners |= u32::from(self.machine.doubled_rank(player)? == 2) << (player - 1);
        }
        self.winners.extend((winners != 0).then_some(winners));
        Ok(())
    }

    fn play_at_random(&mut self, batches: &mut Batches, luck: u64) -> Result<(), Fault> {
        let count = self.machine.candidates(batches)?;
        self.listing.add(self.machine.work_done());
        let (mut chosen, mut guard_work) = (Move::FORCED_PASS, 0);
        for left in (1..=count).rev() {
            let Some(handle) = batches.nth(luck as usize % left) else { break };
            let before = self.machine.work_done();
            let is_allowed = self.machine.allows(batches.get(handle))?;
            guard_work = self.machine.work_done() - before;
            if is_allowed {
                chosen = batches.get(handle);
                break;
            }
            self.other_work += guard_work;
            batches.remove(handle);
        }
        self.machine.apply(chosen)?;
        self.playing.add(guard_work + self.machine.work_done());
        self.other_work += 100;
        Ok(())
    }

    fn view(&mut self) -> Result<View, Fault> {
        let rules = self.subject.rules;
        let view = rules.view(&mut self.machine)?;
        self.other_work += 100 * (self.subject.program.sites + 8 * view.sites.len() + rules.facts.len()) as u64;
        Ok(view)
    }

    fn occupancy(&self, view: &View) -> u64 {
        let board = &self.subject.rules.equipment.board;
        let on_board = board.sites(board.default_type()).len();
        view.sites.iter().filter(|(kind, site, _)| *kind == board.default_type() && *site < on_board).count() as u64
    }

    fn sample(&mut self, mover: usize) -> Result<(), Fault> {
        let (view, rules) = (self.view()?, self.subject.rules);
        let gauges =
            (0..rules.gauges.len()).map(|at| Ok(self.machine.observe(Question::Gauge as i64, at as i64, 0, 0)? as i32));
        let gauges = gauges.collect::<Result<_, Fault>>()?;
        self.count_moves(mover, &view)?;
        self.census.samples.push(Sample { position: self.machine.position(), view, gauges });
        Ok(())
    }

    /// Credits each of the mover's pieces on the board with the moves that start from it.
    fn count_moves(&mut self, mover: usize, view: &View) -> Result<(), Fault> {
        let equipment = &self.subject.rules.equipment;
        let is_own = |piece: usize| equipment.pieces.get(piece).is_some_and(|piece| piece.owner == mover);
        let on_board = view.sites.iter().filter(|(kind, site, _)| *site < equipment.board.sites(*kind).len());
        let tops = on_board
            .filter_map(|(kind, site, pile)| Some((*site as i64 + ((*kind as i64) << KIND_SHIFT), pile.last()?.piece)));
        let own: BTreeMap<i64, usize> = tops.filter(|&(_, piece)| is_own(piece)).collect();
        let mut batches = Batches::default();
        let count = self.machine.candidates(&mut batches)?;
        self.other_work += self.machine.work_done() + 200 * count.min(MOST_LABELS) as u64;
        own.values().for_each(|&piece| self.census.freedoms.entry(piece).or_default().pieces += 1);
        let stride = count.div_ceil(MOST_LABELS).max(1);
        for handle in (0..count).step_by(stride).filter_map(|at| batches.nth(at)) {
            let label = self.machine.label(batches.get(handle))?;
            if let Some(&piece) = own.get(&label.from).filter(|_| label.from != label.to) {
                self.census.freedoms.entry(piece).or_default().moves += stride as u32;
            }
        }
        Ok(())
    }

    fn conclude(self) -> Census {
        let first = self.census.samples.first();
        let copying = first.map_or(0, |sample| sample.position.bytes() as u64 / 24);
        let (list, play) = (nanoseconds(self.listing.get()), nanoseconds(self.playing.get()));
        Census {
            sides: sides_of(self.subject, &self.winners),
            occupancy: [first.map_or(0, |sample| self.occupancy(&sample.view)), self.final_occupancy.get()]
                .map(|it| it as f32),
            plies: self.lengths.get().max(1) as f32,
            costs: Costs {
                list: list + 30,
                play: play + copying + 35,
                random_ply: (list + play) * 2 / 3 + 3,
                ..Costs::default()
            },
            ..self.census
        }
    }
}

/// In a game of teams, those who have always won together are on one side.
fn sides_of(subject: Subject, winners: &[u32]) -> Vec<usize> {
    let are_partners = |a: usize, b: usize| {
        let has_won = winners.iter().any(|game| game >> a & 1 == 1);
        a == b || (subject.rules.features.teams && has_won && winners.iter().all(|game| game >> a & 1 == game >> b & 1))
    };
    let mut sides: Vec<usize> = Vec::new();
    for player in 0..subject.program.players {
        let fresh = sides.iter().max().map_or(0, |last| last + 1);
        sides.push((0..player).find(|&other| are_partners(other, player)).map_or(fresh, |partner| sides[partner]));
    }
    sides
}
