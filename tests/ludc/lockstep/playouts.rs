//! Checks the playout entry against the oracle, by playing each playout's moves again there.

use ludc_ir::{Binary, Class, Expr, Fault, Op, Program, Var};
use ludc_passes::{Level, MoveLog, assemble, assemble_with_log};
use ludc_runtime::{Backend, Machine, Totals};

use super::{is_limit, machine, plain_and_optimised};

/// Of a longer playout, only the start is checked.
const MOST_MOVES: usize = 400;

pub struct Replayer {
    oracle: Machine,
    optimised: Machine,
    log: MoveLog,
}

impl Replayer {
    /// `programs` is `original` before and after the passes.
    pub fn new(original: &Program, programs: &[Program; 2], budget: u64) -> Self {
        let has_chance = original.bodies().any(|body| body.mentions(&is_chance));
        let [plain, optimised] =
            if has_chance { plain_and_optimised(&without_chance(original)) } else { programs.clone() };
        let (optimised, log) = assemble_with_log(optimised, Level::Full, MOST_MOVES);
        let oracle = machine(&assemble(plain, Level::None), Backend::Vm, budget);
        Self { oracle, optimised: machine(&optimised, Backend::Vm, budget), log }
    }

    /// Checks one playout, from a few moves into the game. Tells whether it could be followed to its end.
    pub fn check(&mut self, seed: u64) -> Result<bool, String> {
        if self.open(seed).is_err() {
            return Ok(false);
        }
        self.optimised.seed(seed);
        let outcome = self.optimised.playouts(1);
        let moves = self.log.moves(&self.optimised);
        let mut legal = Vec::new();
        let mut replayed = self.oracle.legal_moves(&mut legal);
        for (at, played) in moves.iter().enumerate() {
            let mover = self.oracle.mover().ok().flatten().unwrap_or(1);
            let played =
                &legal.iter().copied().find(|&legal| self.log.as_logged(mover, legal) == *played).unwrap_or(*played);
            // A playout tests the guards of only the moves that it draws, and logs a move before its guard.
            let has_stopped_in_guard = outcome.is_err() && at + 1 == moves.len() && !legal.contains(played);
            if (replayed.is_err() && !legal.is_empty())
                || has_stopped_in_guard
                || replayed.as_ref().is_err_and(is_limit)
            {
                return Ok(false);
            }
            if replayed.is_err() || !legal.contains(played) {
                return Err(format!(
                    "playout {seed} makes the illegal move {played:?} after {:?}: {replayed:?}",
                    &moves[..at]
                ));
            }
            legal.clear();
            replayed = self.oracle.apply(*played).and_then(|()| self.oracle.legal_moves(&mut legal));
        }
        let is_unsure = (replayed.is_err() && !legal.is_empty()) || moves.len() == MOST_MOVES;
        let expected = replayed.and_then(|()| self.result(moves.len()));
        if is_unsure || [&outcome, &expected].iter().any(|totals| totals.as_ref().is_err_and(is_limit)) {
            return Ok(false);
        }
        if outcome != expected || !legal.is_empty() {
            return Err(format!(
                "playout {seed} gives {outcome:?}, not {expected:?} with {} moves left, after {moves:?}",
                legal.len()
            ));
        }
        Ok(true)
    }

    /// Plays the same few moves on both, because a playout must start from any position.
    fn open(&mut self, seed: u64) -> Result<(), Fault> {
        self.oracle.start()?;
        self.optimised.start()?;
        let mut legal = Vec::new();
        for ply in 0..seed % 5 {
            self.oracle.legal_moves(&mut legal)?;
            let random = Binary::Mix.apply(seed as i64, ply as i64) as usize;
            let Some(at) = random.checked_rem(legal.len()) else { break };
            self.oracle.apply(legal[at])?;
            self.optimised.apply(legal[at])?;
        }
        Ok(())
    }

    /// The winners are those of the best rank, unless everyone shares it. One player alone wins only by coming first.
    fn result(&mut self, plies: usize) -> Result<Totals, Fault> {
        let players = 1..=self.oracle.executable().program().players;
        let ranks: Vec<i64> = players.map(|player| self.oracle.doubled_rank(player)).collect::<Result<_, _>>()?;
        let best = ranks.iter().filter(|&&rank| rank > 0).min();
        let has_winner = if let [only] = ranks[..] { only == 2 } else { ranks.iter().any(|&rank| rank != ranks[0]) };
        let wins: Vec<u64> = ranks.iter().map(|rank| u64::from(has_winner && Some(rank) == best)).collect();
        Ok(Totals { playouts: 1, plies: plies as u64, draws: u64::from(!wins.contains(&1)), wins })
    }
}

fn is_chance(expr: &Expr) -> bool {
    matches!(expr.op(), Op::Random | Op::Roll(_))
}

/// A playout draws its moves and its dice from one stream, which the oracle cannot follow. So each roll is made a hash
/// of where it stands in the program and of how many moves have been played.
fn without_chance(program: &Program) -> Program {
    let counters = program.vars.iter().filter(|info| info.var.class == Class::State && info.name == "moves");
    let counters: Vec<Var> = counters.map(|info| info.var).collect();
    let (mut program, mut place) = (program.clone(), 0);
    program.rewrite(|_, body| {
        body.rewrite(&mut |expr| {
            if !is_chance(&expr) {
                return expr;
            }
            place += 1;
            let hash = counters.iter().fold(Expr::from(place), |hash, &counter| hash.mix(counter));
            hash.bit_and(i32::MAX).modulo(expr.args()[0].max(0))
        })
    });
    program
}
