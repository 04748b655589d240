//! Computer players for any compiled game. It knows no ludeme and does no I/O.
//!
//! **Internal to ludc.** This API is not stable.
//!
//! A [`Player`] sees a position only through [`Machine::guess`], and rolls its own dice, so it learns nothing that the
//! rules hide from it. With a budget of iterations, a seed and a number of threads, it always plays the same move.

mod alpha_beta;
mod budget;
mod open_loop;
mod outcome;
pub mod solve;
mod uct;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use budget::Budget;
use budget::Meter;
use ludc_runtime::{Executable, Fault, Machine, Move, Position};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// How a player picks its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Strategy {
    Random,
    /// Monte Carlo tree search, by upper confidence bounds.
    Mcts,
    /// The same, sharing what it learns of a move between positions. Its playouts are slower.
    Grave,
    /// Iterative deepening, against all the others at once.
    AlphaBeta,
}

/// What a search must allow for in a game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nature {
    /// One move can lead to several positions.
    pub has_chance: bool,
    /// Not every player sees the whole position.
    pub has_secrets: bool,
    /// Players can change seats.
    pub has_swaps: bool,
}

/// What a search found.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub best: Move,
    /// Playouts, or positions looked at.
    pub iterations: u64,
    /// The plies that alpha-beta finished.
    pub depth: usize,
}

/// One thread's means of trying moves out.
struct Bench {
    machine: Machine,
    nature: Nature,
    players: usize,
    random: Xoshiro256PlusPlus,
}

/// The position that a move is wanted in.
struct Root<'a> {
    position: &'a Position,
    mover: usize,
    legal: &'a [Move],
}

impl Bench {
    fn new(executable: &Arc<Executable>, nature: Nature, random: &mut Xoshiro256PlusPlus) -> Self {
        let mut machine = Machine::new(executable);
        machine.seed(random.random());
        Self { machine, nature, players: executable.program().players, random: Xoshiro256PlusPlus::from_rng(random) }
    }

    /// Goes to the root, as its mover might imagine it.
    fn imagine(&mut self, root: &Root) -> Result<(), Fault> {
        self.machine.load(root.position);
        if self.nature.has_secrets { self.machine.guess(root.mover) } else { Ok(()) }
    }
}

enum Searcher {
    Uct(uct::Tree),
    OpenLoop(open_loop::Tree),
    AlphaBeta(alpha_beta::Search),
}

/// What one thread thinks of each legal move, the higher the better, and how deep it looked.
struct Verdict {
    support: Vec<f64>,
    depth: usize,
}

/// Chooses moves in one game, and keeps what it has learnt from one move to the next.
pub struct Player {
    budget: Budget,
    random: Xoshiro256PlusPlus,
    /// Each thread searches on its own, and their verdicts are added up.
    threads: Vec<(Bench, Searcher)>,
}

impl Player {
    pub fn new(
        executable: &Arc<Executable>,
        nature: Nature,
        strategy: Strategy,
        budget: Budget,
        threads: usize,
        seed: u64,
    ) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let threads = match strategy {
            Strategy::Random => 0,
            Strategy::AlphaBeta => 1,
            Strategy::Mcts | Strategy::Grave => threads.max(1),
        };
        let thread = |_| {
            let bench = Bench::new(executable, nature, &mut random);
            let searcher = match strategy {
                Strategy::AlphaBeta => Searcher::AlphaBeta(alpha_beta::Search::default()),
                Strategy::Mcts if !nature.has_chance && !nature.has_secrets => Searcher::Uct(uct::Tree::default()),
                _ => Searcher::OpenLoop(open_loop::Tree::new(strategy == Strategy::Grave)),
            };
            (bench, searcher)
        };
        let threads = (0..threads).map(thread).collect();
        Self { budget, random, threads }
    }

    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
    }

    /// One of `legal`, which must be the legal moves of `mover` in the position, and not empty.
    ///
    /// Once `cancelled` is set, every thread stops after the playout or move that it is making, and the choice is worthless.
    pub fn choose(
        &mut self,
        position: &Position,
        mover: usize,
        legal: &[Move],
        cancelled: &AtomicBool,
    ) -> Result<Choice, Fault> {
        let (root, share) = (Root { position, mover, legal }, self.budget.shared_by(self.threads.len()));
        if self.threads.is_empty() || legal.len() <= 1 {
            return Ok(Choice { best: legal[self.random.random_range(0..legal.len())], iterations: 0, depth: 0 });
        }
        let search = |(bench, searcher): &mut (Bench, Searcher)| {
            let mut meter = Meter::start(share, cancelled);
            let verdict = match searcher {
                Searcher::Uct(tree) => tree.search(bench, &root, &mut meter),
                Searcher::OpenLoop(tree) => tree.search(bench, &root, &mut meter),
                Searcher::AlphaBeta(search) => search.deepen(bench, &root, &mut meter),
            };
            verdict.map(|verdict| (verdict, meter.spent()))
        };
        let results =
            ludc_threads::fan_out(&mut self.threads, search).into_iter().collect::<Result<Vec<_>, Fault>>()?;
        let support = |index: usize| results.iter().map(|(verdict, _)| verdict.support[index]).sum::<f64>();
        // Starting anywhere breaks ties fairly.
        let start = self.random.random_range(0..legal.len());
        let best = (start..legal.len()).chain(0..start).max_by(|&a, &b| support(a).total_cmp(&support(b))).unwrap_or(0);
        Ok(Choice {
            best: legal[best],
            iterations: results.iter().map(|result| result.1).sum(),
            depth: results[0].0.depth,
        })
    }
}
