//! Proves the result of perfect play in a game of two players with no chance and no secrets.
//!
//! A position's key covers all that the rules can tell within [`MOST_PLIES`] of the root, which includes any history that
//! a rule on repetition needs. So a result never depends on the path that led to it. Mirror images share a key, as do
//! positions whose counts of moves differ, unless some rule could tell them apart in that time.

mod prover;
mod quick;
mod table;

use std::ops::ControlFlow;
use std::sync::Arc;

use ludc_runtime::{Executable, Fault, Fingerprinter, Move, Position};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::bench::{Bench, Nature};
use prover::{Answer, Prover, Stop};
pub use quick::quick_win;
use table::Table;

/// No line is followed further, because the search recurses.
pub const MOST_PLIES: u16 = 500;
/// If each of a few random games is over within so many plies, the game is searched to its end at once.
const SHORT_GAME: u64 = 100;
const SAMPLE_GAMES: usize = 20;

/// How a game ends for one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Loss,
    Draw,
    Win,
}

/// What has been proved, for the player to move.
#[derive(Clone, Debug)]
pub struct Solution {
    pub value: Option<Value>,
    /// The moves that are proved to achieve the value.
    pub best: Vec<Move>,
    /// The moves that may or may not.
    pub undecided: Vec<Move>,
    /// How many positions were looked at.
    pub positions: u64,
}

pub enum Failure {
    NoMemory,
    Fault(Fault),
}

pub struct Problem<'a> {
    pub executable: &'a Arc<Executable>,
    pub nature: Nature,
    pub fingerprinter: Fingerprinter,
    /// The game is not over in it.
    pub position: &'a Position,
    pub table_bytes: usize,
}

/// `pause` is called very often. Once it breaks, the solution is what has been proved so far.
pub fn solve(problem: Problem, pause: &mut dyn FnMut() -> ControlFlow<()>) -> Result<Solution, Failure> {
    let (root, mut prover) = (problem.position, prover_of(problem, pause)?);
    let mut solution = Solution { value: None, best: Vec::new(), undecided: Vec::new(), positions: 0 };
    prover.bench.machine.legal_moves(&mut solution.undecided).map_err(Failure::Fault)?;
    match work_out(&mut prover, root, &mut solution) {
        Err(Stop::Fault(fault)) => Err(Failure::Fault(fault)),
        Ok(()) | Err(Stop::Interrupted | Stop::TooCostly) => Ok(Solution { positions: prover.work, ..solution }),
    }
}

/// It proves results for the player to move.
fn prover_of<'a>(problem: Problem, pause: &'a mut dyn FnMut() -> ControlFlow<()>) -> Result<Prover<'a>, Failure> {
    let mut bench = Bench::new(problem.executable, problem.nature, &mut Xoshiro256PlusPlus::seed_from_u64(0));
    let table = Table::new(problem.table_bytes).ok_or(Failure::NoMemory)?;
    bench.machine.load(problem.position);
    let side = bench.agent_to_move().map_err(Failure::Fault)?.expect("the game is not over");
    Ok(Prover::new(bench, side, table, problem.fingerprinter, pause))
}

fn work_out(prover: &mut Prover, root: &Position, solution: &mut Solution) -> Result<(), Stop> {
    let horizons = horizons(prover, root)?;
    for &plies in &horizons {
        solution.value = value_within(prover, root, plies)?;
        if let Some(value) = solution.value {
            return horizons.iter().try_for_each(|&plies| sort_moves(prover, root, value, plies, solution));
        }
    }
    Ok(())
}

/// How far each search in turn looks. Where play can wander, a search with no horizon would miss a quick win.
fn horizons(prover: &mut Prover, root: &Position) -> Result<Vec<u16>, Stop> {
    for _ in 0..SAMPLE_GAMES {
        prover.go_on()?;
        prover.bench.machine.load(root);
        if prover.bench.machine.playouts(1)?.plies > SHORT_GAME {
            let deeper = |&plies: &u16| (plies < MOST_PLIES).then(|| (plies + 1 + plies / 8).min(MOST_PLIES));
            return Ok(std::iter::successors(Some(0), deeper).collect());
        }
    }
    Ok(vec![0, 1, 3, MOST_PLIES])
}

fn value_within(prover: &mut Prover, root: &Position, plies: u16) -> Result<Option<Value>, Stop> {
    prover.bench.machine.load(root);
    let can_win = prover.can_force(Value::Win, plies)?;
    if can_win == Answer::Yes {
        return Ok(Some(Value::Win));
    }
    prover.bench.machine.load(root);
    Ok(match (can_win, prover.can_force(Value::Draw, plies)?) {
        (_, Answer::No) => Some(Value::Loss),
        (Answer::No, Answer::Yes) => Some(Value::Draw),
        _ => None,
    })
}

/// Takes out of the undecided moves each that a search of so many plies decides.
fn sort_moves(
    prover: &mut Prover,
    root: &Position,
    value: Value,
    plies: u16,
    solution: &mut Solution,
) -> Result<(), Stop> {
    if value == Value::Loss {
        solution.best.append(&mut solution.undecided);
    }
    for played in solution.undecided.clone() {
        prover.play(root, played)?;
        let answer = prover.can_force(value, plies)?;
        solution.best.extend((answer == Answer::Yes).then_some(played));
        solution.undecided.retain(|&other| other != played || answer == Answer::Open);
    }
    Ok(())
}
