//! Plays a game on the unoptimised IR, the optimised IR and the JIT at once. The first is the oracle.
//!
//! They must agree on all that the host can see: moves, labels, ranks, every answer about a position, faults, and
//! playouts. Only a limit on work or space may stop one and not another, as the passes remove work.

mod playouts;
mod seen;
mod styles;

use ludc_compiler::Rules;
use ludc_ir::{Binary, Fault, Program};
use ludc_passes::{Level, assemble, optimise_watched};
use ludc_runtime::{Backend, Executable, MAX_WORK, Machine, Move, Position};

use playouts::Replayer;
pub use seen::Questions;
use seen::{Seen, look};
pub use styles::{compare_merged, compare_styles};

const NAMES: [&str; 3] = ["the oracle", "the passes", "the JIT"];
const PLIES_BETWEEN_PLAYOUTS: u64 = 8;

/// The program as the oracle runs it, and after the passes. The IR is verified after every pass.
fn plain_and_optimised(program: &Program) -> [Program; 2] {
    let (mut plain, mut optimised) = (program.clone(), program.clone());
    let mut size = program.size();
    optimise_watched(&mut optimised, |pass, program| {
        assert_eq!(ludc_ir::verify(program), Ok(()), "after {pass}");
        // These passes renumber the effects of a large game, and moves are compared by those numbers.
        if pass == "merge_effects" || (pass == "merge_similar" && program.size() != size) {
            plain = program.clone();
        }
        size = program.size();
    });
    [plain, optimised]
}

fn machine(program: &Program, backend: Backend, budget: u64) -> Machine {
    Machine::new(&Executable::with_budget(program, backend, budget).unwrap())
}

fn assembled([plain, optimised]: [Program; 2], budget: u64) -> [Machine; 3] {
    let (plain, optimised) = (assemble(plain, Level::None), assemble(optimised, Level::Full));
    [(&plain, Backend::Vm), (&optimised, Backend::Vm), (&optimised, Backend::fastest())]
        .map(|(program, backend)| machine(program, backend, budget))
}

/// The oracle comes first.
pub fn machines(program: &Program) -> [Machine; 3] {
    assembled(plain_and_optimised(program), MAX_WORK)
}

fn is_limit(fault: &Fault) -> bool {
    let limits = ["steps of work", "a position has more than", "call themselves", "a list has more than"];
    limits.iter().any(|limit| fault.message.contains(limit))
}

/// How much a run has compared, so that a test can tell that it was not idle.
#[derive(Debug, Default)]
pub struct Coverage {
    pub positions: usize,
    pub faults: usize,
    pub playouts: usize,
}

impl std::ops::AddAssign for Coverage {
    fn add_assign(&mut self, more: Self) {
        self.positions += more.positions;
        self.faults += more.faults;
        self.playouts += more.playouts;
    }
}

pub struct Lockstep {
    machines: [Machine; 3],
    replayer: Replayer,
    questions: Questions,
}

impl Lockstep {
    pub fn of_rules(rules: &Rules, budget: u64) -> Self {
        Self::new(&rules.program, Questions::about(rules), budget)
    }

    pub fn new(program: &Program, questions: Questions, budget: u64) -> Self {
        let programs = plain_and_optimised(program);
        let replayer = Replayer::new(program, &programs, budget);
        Self { machines: assembled(programs, budget), replayer, questions }
    }

    /// An error describes the first difference within so many plies. A game that ends or faults is followed by another.
    pub fn run(&mut self, plies: u64) -> Result<Coverage, String> {
        let (mut coverage, mut next) = (Coverage::default(), None);
        for ply in 0..plies {
            let seen = self.machines.each_mut().map(|machine| step(machine, ply, next, &self.questions));
            if seen.iter().any(|seen| seen.as_ref().is_err_and(is_limit)) {
                break;
            }
            for (other, name) in seen.iter().zip(NAMES).skip(1) {
                if let Some(difference) = seen::difference(&seen[0], other) {
                    return Err(format!("{name} and the oracle differ at ply {ply}, after {next:?}: {difference}"));
                }
            }
            coverage.positions += 1;
            coverage.faults += usize::from(seen[0].is_err());
            next = seen[0].as_ref().ok().and_then(|seen| seen.move_at(Binary::Mix.apply(ply as i64, 1) as usize));
            if ply % PLIES_BETWEEN_PLAYOUTS == 0 && seen[0].is_ok() {
                self.compare_playouts(ply).map_err(|difference| format!("a playout from ply {ply}: {difference}"))?;
                coverage.playouts += usize::from(self.replayer.check(ply)?);
            }
        }
        Ok(coverage)
    }

    /// From one seed the VM and the JIT play the same games. [`Replayer`] checks the VM's against the oracle.
    fn compare_playouts(&mut self, seed: u64) -> Result<(), String> {
        let [_, optimised @ ..] = &mut self.machines;
        let [on_vm, on_jit] = optimised.each_mut().map(|machine| {
            let position: Position = machine.position();
            machine.seed(seed);
            let totals = machine.playouts(2);
            machine.load(&position);
            totals
        });
        let reached_limit = [&on_vm, &on_jit].iter().any(|totals| totals.as_ref().is_err_and(is_limit));
        if on_vm == on_jit || reached_limit {
            Ok(())
        } else {
            Err(format!("{on_vm:?} on the VM, {on_jit:?} on the JIT"))
        }
    }
}

fn step(machine: &mut Machine, ply: u64, chosen: Option<Move>, questions: &Questions) -> Result<Seen, Fault> {
    machine.seed(ply);
    match chosen {
        Some(chosen) => machine.apply(chosen)?,
        None => machine.start()?,
    }
    look(machine, questions)
}
