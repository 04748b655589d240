//! Looks for a win that one side can force within a few moves.

use std::ops::ControlFlow;

use ludc_runtime::{Move, Position};

use super::prover::{Answer, Prover, Stop};
use super::{Failure, Problem, Value, prover_of, value_within};

/// The mover's result, and a line in which the winner hurries and the loser holds out. There is none if no win within
/// `most_plies` was proved before `pause` broke.
pub fn quick_win(
    problem: Problem,
    most_plies: u16,
    pause: &mut dyn FnMut() -> ControlFlow<()>,
) -> Result<Option<(Value, Vec<Move>)>, Failure> {
    let root = problem.position;
    match search(&mut prover_of(problem, pause)?, root, most_plies) {
        Ok(found) => Ok(found),
        Err(Stop::Fault(fault)) => Err(Failure::Fault(fault)),
        Err(Stop::Interrupted | Stop::TooCostly) => Ok(None),
    }
}

fn search(prover: &mut Prover, root: &Position, most_plies: u16) -> Result<Option<(Value, Vec<Move>)>, Stop> {
    for plies in 1..=most_plies {
        match value_within(prover, root, plies)? {
            None => {}
            Some(Value::Draw) => break,
            Some(value) => return Ok(line(prover, root, value, plies)?.map(|line| (value, line))),
        }
    }
    Ok(None)
}

/// The result takes exactly `plies` to force, so after the best move of either side it takes exactly one fewer.
fn line(prover: &mut Prover, root: &Position, value: Value, plies: u16) -> Result<Option<Vec<Move>>, Stop> {
    let (goal, answer) = if value == Value::Win { (Value::Win, Answer::Yes) } else { (Value::Draw, Answer::No) };
    let (mut position, mut line, mut legal) = (root.clone(), Vec::new(), Vec::new());
    'plies: for left in (0..plies).rev() {
        prover.bench.machine.load(&position);
        prover.bench.machine.legal_moves(&mut legal)?;
        for &played in &legal {
            let mut is_forced_within = |plies: u16| {
                prover.play(&position, played)?;
                Ok::<_, Stop>(prover.can_force(goal, plies)? == answer)
            };
            if is_forced_within(left)? && (left == 0 || !is_forced_within(left - 1)?) {
                prover.play(&position, played)?;
                position = prover.bench.machine.position();
                line.push(played);
                continue 'plies;
            }
        }
        return Ok(None);
    }
    Ok(Some(line))
}
