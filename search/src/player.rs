//! Runs a search on each of a player's threads, and makes one choice of their verdicts.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ludc_ir::Entry;
use ludc_runtime::{Executable, Fault, Machine, Move};
use ludc_threads::fan_out;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use crate::alpha_beta::{self, Aim, Table};
use crate::bench::Bench;
use crate::budget::Meter;
use crate::explorer::Explorer;
use crate::tree::{Descent, Leaves, Tree};
use crate::verdict::Verdict;
use crate::{Appraisal, Budget, Knowledge, Nature, Root, plain};

/// How a player with [`Knowledge`] searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Method {
    /// A tree search with uniformly random playouts, which makes no use of the knowledge.
    Plain,
    /// A tree search whose playouts and nodes share what they learn of each move.
    Grave,
    /// A tree search that evaluates its leaves.
    BestFirst,
    /// With chance or secrets, `BestFirst` takes its place.
    AlphaBeta,
}

impl Method {
    /// The one that is used when this is asked for.
    pub fn suited_to(self, nature: Nature) -> Self {
        if self == Self::AlphaBeta && !nature.is_certain() { Self::BestFirst } else { self }
    }
}

/// What a search found.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// The index of one of the legal moves.
    pub best: usize,
    /// Playouts, or positions looked at.
    pub iterations: u64,
    /// As in [`Budget::Work`].
    pub work: u64,
    /// What the mover can expect after it, from 0 to 1, if there was a search.
    pub worth: Option<f32>,
}

/// A search's shared part, and the part of each thread.
enum Search {
    Random,
    Plain(Vec<(Bench, plain::Search)>),
    AlphaBeta(Table, Vec<(Explorer, alpha_beta::Search)>),
    Tree(Tree, Vec<(Explorer, Descent)>),
}

/// Chooses moves in one game, and keeps what it has found from one move to the next.
pub struct Player {
    search: Search,
    /// A position that another executable saved is checked at every load, so each is first saved again by this.
    machine: Machine,
    random: Xoshiro256PlusPlus,
    playout_cost: u64,
}

impl Player {
    pub fn random(executable: &Arc<Executable>, seed: u64) -> Self {
        Self::new(executable, seed, |_| Search::Random)
    }

    /// One that searches as [`Method::Plain`] does.
    pub fn plain(executable: &Arc<Executable>, nature: Nature, threads: usize, seed: u64) -> Self {
        Self::new(executable, seed, |random| Search::Plain(plain_threads(executable, nature, threads, random)))
    }

    pub fn informed(knowledge: &Arc<Knowledge>, method: Method, threads: usize, seed: u64) -> Self {
        let profile = &knowledge.profile;
        let entries =
            if method == Method::Plain { [Entry::Playouts, Entry::Tally] } else { [Entry::Moves, Entry::Evaluate] };
        entries.into_iter().chain([Entry::Allowed, Entry::Apply]).for_each(|entry| profile.executable.prepare(entry));
        let player = Self::new(&profile.executable, seed, |random| {
            if method == Method::Plain {
                let threads = plain_threads(&profile.executable, profile.nature, threads, random);
                return Search::Plain(threads);
            }
            let explorers = (0..threads.max(1)).map(|_| Explorer::new(knowledge, random));
            if method.suited_to(profile.nature) == Method::AlphaBeta {
                return Search::AlphaBeta(Table::default(), explorers.map(|it| (it, Default::default())).collect());
            }
            let leaves = if method == Method::Grave { Leaves::PlayedOut } else { Leaves::Evaluated };
            Search::Tree(Tree::new(leaves), explorers.map(|it| (it, Descent::new(profile.side_count()))).collect())
        });
        Self { playout_cost: profile.playout_cost(), ..player }
    }

    fn new(executable: &Arc<Executable>, seed: u64, search: impl FnOnce(&mut Xoshiro256PlusPlus) -> Search) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { search: search(&mut random), machine: Machine::new(executable), random, playout_cost: 1 }
    }

    /// Has each playout of [`Method::Grave`] begin with a move, by side, by which the rules switch to moves that suit a
    /// playout. It must be legal in every position of the tree, beside some other.
    pub fn cue_playouts(&mut self, cues: &[Move]) {
        if let Search::Tree(tree, threads) = &mut self.search {
            *tree = Tree::new(Leaves::Cued);
            threads.iter_mut().for_each(|(_, descent)| descent.cues = cues.to_vec());
        }
    }

    /// The budget that is about as much work as so many playouts.
    pub fn work_of_playouts(&self, count: u64) -> Budget {
        Budget::Work(count.saturating_mul(self.playout_cost))
    }

    /// Once `cancelled` is set, every thread stops after the playout or move that it is making, and the choice is worthless.
    pub fn choose(&mut self, root: &Root, budget: Budget, cancelled: &AtomicBool) -> Result<Choice, Fault> {
        if matches!(self.search, Search::Random) || root.legal.len() <= 1 {
            return Ok(Choice {
                best: self.random.random_range(0..root.legal.len()),
                iterations: 0,
                work: 0,
                worth: None,
            });
        }
        self.machine.load(root.position);
        self.think(&Root { position: &self.machine.position(), ..*root }, Aim::BestMove, budget, cancelled)
    }

    /// Like [`choose`](Self::choose), with an appraisal of each legal move. Alpha-beta then looks less far.
    pub fn appraise(
        &mut self,
        root: &Root,
        budget: Budget,
        cancelled: &AtomicBool,
    ) -> Result<(Choice, Vec<Appraisal>), Fault> {
        self.machine.load(root.position);
        let root = &Root { position: &self.machine.position(), ..*root };
        let choice = self.think(root, Aim::AllValues, budget, cancelled)?;
        let appraisals = match &mut self.search {
            Search::Random => vec![Appraisal::default(); root.legal.len()],
            Search::Plain(threads) => root.legal.iter().map(|&legal| threads[0].1.appraise(legal)).collect(),
            Search::Tree(tree, threads) => tree.appraisals(root, threads[0].0.sides),
            Search::AlphaBeta(table, threads) => {
                let (explorer, search) = &mut threads[0];
                search.appraisals(explorer, table, root)?
            }
        };
        Ok((choice, appraisals))
    }

    fn think(&mut self, root: &Root, aim: Aim, budget: Budget, cancelled: &AtomicBool) -> Result<Choice, Fault> {
        let (verdict, [iterations, work]) = match &mut self.search {
            Search::Random => (Verdict { support: vec![0.0; root.legal.len()], depth: 0 }, [0; 2]),
            Search::Plain(threads) => {
                // The appraisals are those of one tree, so the choice must be too.
                let threads = if aim == Aim::AllValues { &mut threads[..1] } else { threads };
                let cost = self.playout_cost;
                let budget = if let Budget::Work(work) = budget { Budget::Iterations(work / cost) } else { budget };
                let meter = Meter::start(budget.shared_by(threads.len()), cancelled);
                let (verdicts, [iterations, _]) =
                    on_each(threads, &meter, |(bench, search), meter| search.search(bench, root, meter))?;
                let support = |index: usize| verdicts.iter().map(|verdict| verdict.support[index]).sum();
                (
                    Verdict { support: (0..root.legal.len()).map(support).collect(), depth: 0 },
                    [iterations, iterations * cost],
                )
            }
            Search::AlphaBeta(table, threads) => {
                let meter = Meter::start(budget.shared_by(threads.len()), cancelled);
                table.reserve(positions_within(budget, threads.len()));
                let (verdicts, effort) = on_each(threads, &meter, |(explorer, search), meter| {
                    search.search(explorer, table, root, aim, meter)
                })?;
                // The appraisals are the first thread's.
                let depth = |verdict: &Verdict| if aim == Aim::AllValues { 0 } else { verdict.depth };
                (verdicts.into_iter().rev().max_by_key(depth).expect("there is a thread"), effort)
            }
            Search::Tree(tree, threads) => {
                let meter = Meter::start(budget.shared_by(threads.len()), cancelled);
                let (explorer, descent) = &mut threads[0];
                tree.plant(explorer, descent, root, &meter)?;
                let (_, effort) =
                    on_each(threads, &meter, |(explorer, descent), meter| tree.grow(explorer, descent, root, meter))?;
                (tree.verdict(root, threads[0].0.sides, &mut self.random), effort)
            }
        };
        let best = self.best_of(root.legal, &verdict);
        Ok(Choice { best, iterations, work, worth: self.worth_of(root, best) })
    }

    /// That of the move which the last search chose, as the first thread sees it.
    fn worth_of(&self, root: &Root, best: usize) -> Option<f32> {
        match &self.search {
            Search::Random => None,
            Search::Plain(threads) => threads[0].1.appraise(root.legal[best]).worth,
            Search::AlphaBeta(_, threads) => Some(threads[0].1.best().1),
            Search::Tree(tree, threads) => tree.worth(root.legal[best], threads[0].0.sides),
        }
    }

    fn best_of(&mut self, legal: &[Move], Verdict { support, .. }: &Verdict) -> usize {
        // Starting anywhere breaks ties fairly.
        let start = self.random.random_range(0..legal.len());
        (start..legal.len()).chain(0..start).max_by(|&a, &b| support[a].total_cmp(&support[b])).unwrap_or(0)
    }
}

fn plain_threads(
    executable: &Arc<Executable>,
    nature: Nature,
    threads: usize,
    random: &mut Xoshiro256PlusPlus,
) -> Vec<(Bench, plain::Search)> {
    (0..threads.max(1)).map(|_| (Bench::new(executable, nature, random), plain::Search::new(nature))).collect()
}

/// Runs each thread's part with a copy of the meter. Gives their answers, and the sums of their iterations and their work.
fn on_each<T: Send, A: Send>(
    threads: &mut [T],
    meter: &Meter,
    search: impl Fn(&mut T, &mut Meter) -> Result<A, Fault> + Sync,
) -> Result<(Vec<A>, [u64; 2]), Fault> {
    let run = |thread: &mut T| {
        let mut meter = meter.clone();
        search(thread, &mut meter).map(|answer| (answer, [meter.spent(), meter.work()]))
    };
    let (answers, efforts): (Vec<A>, Vec<[u64; 2]>) =
        fan_out(threads, run).into_iter().collect::<Result<_, Fault>>()?;
    Ok((answers, [0, 1].map(|part| efforts.iter().map(|effort| effort[part]).sum())))
}

/// About how many positions a quick game's search would put in the table.
fn positions_within(budget: Budget, threads: usize) -> u64 {
    const NANOSECONDS_EACH: u64 = 500;
    match budget {
        Budget::Time(time) => {
            u64::try_from(time.as_nanos()).unwrap_or(u64::MAX) / NANOSECONDS_EACH * threads.min(64) as u64
        }
        Budget::Work(work) => work / NANOSECONDS_EACH,
        Budget::Iterations(positions) => positions / 2,
    }
}
