//! Derives the features of an evaluation from a game's rules, and compiles them into the game's program.
//!
//! **Internal to ludc.** This API is not stable.
//!
//! A `census` of random games shows which pieces occur and what a move costs. Each file of `families/` then writes one
//! kind of feature as IR, if the rules give it a reason to, and `design` joins them into the entries `Evaluate` and
//! `Features`. Nothing here knows a game, and the weights are left for `ludc_search::study` to learn.

#![forbid(unsafe_code)]

mod census;
mod design;
mod families;
mod landscape;
mod reader;

use std::sync::Arc;

use ludc_compiler::Rules;
use ludc_ir::{Binary, Effect, Entry, Expr, Op, Program, Turn};
use ludc_runtime::{Backend, Error, Executable, Machine, Port};
use ludc_search::{Costs, Nature, Profile};

use census::{Census, nanoseconds};
use design::Design;
use reader::Reader;

/// A compiled game.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub rules: &'a Rules,
    /// The optimised rules that the program was assembled from.
    pub turns: &'a [Turn],
    pub program: &'a Program,
    pub nature: Nature,
}

/// The profile's executable loads the positions of the subject's program. The census takes about `work` nanoseconds.
pub fn profile(subject: Subject, backend: Backend, work: u64) -> Result<Profile, Error> {
    subject.program.with_stack_for(|| {
        let census = Census::take(subject, &Executable::metered(subject.program)?, work);
        let mut design = Design::new(subject.program.clone());
        let reader = Reader::new(subject, &census, &mut design);
        design.seats_are_alike = reader.seats_are_alike();
        families::add_all(&reader, &mut design);
        let (program, model, ports) = design.finish(&reader);

        let metered = Executable::metered(&program)?;
        let weights = (metered.port(ports.weights), program.vars[ports.weights].len);
        let costs = Costs {
            families: family_costs(&metered, weights, model.families.len(), &census),
            compile: compile_cost(&program),
            ..census.costs.clone()
        };
        let executable = Executable::new(&program, backend)?;
        let clocks = subject.rules.advice.clocks.iter().copied();
        Ok(Profile {
            ports: ports.of(&executable),
            ignored: ludc_passes::irrelevant_to_play(subject.program).into_iter().chain(clocks).collect(),
            destinations: (1..=program.players).map(|player| reader.destinations(player)).collect(),
            nature: subject.nature,
            sides: census.sides.clone(),
            occupancy: census.occupancy,
            plies: census.plies,
            executable,
            model,
            costs,
        })
    })
}

/// Evaluates a few positions with each family switched on in turn.
fn family_costs(
    metered: &Arc<Executable>,
    (weights, len): (Port, usize),
    families: usize,
    census: &Census,
) -> Vec<u64> {
    const POSITIONS: usize = 8;
    let mut machine = Machine::new(metered);
    let samples: Vec<_> = census.samples.iter().step_by(census.samples.len() / POSITIONS + 1).collect();
    let mut work_with = |family: usize| {
        machine.write_port(&weights, &Vec::from_iter((0..len).map(|index| i32::from(index == family))));
        let work = samples.iter().map(|sample| {
            machine.load(&sample.position);
            _ = machine.evaluate();
            machine.work_done()
        });
        work.sum::<u64>() / samples.len().max(1) as u64
    };
    let with_none = work_with(len);
    (0..families).map(|family| nanoseconds(work_with(family).saturating_sub(with_none)) + 3).collect()
}

/// Cranelift's time grows with the code that it is given.
fn compile_cost(program: &Program) -> u64 {
    const NANOSECONDS_A_NODE: u64 = 8_000;
    let entries = [Entry::Moves, Entry::Allowed, Entry::Apply, Entry::Evaluate, Entry::Features];
    let size = |entry| {
        let body = &program.functions[program.entry(entry)?.0].body;
        Some(body.size() + program.callees([body]).iter().map(|id| program.functions[id.0].body.size()).sum::<usize>())
    };
    entries.into_iter().filter_map(size).sum::<usize>() as u64 * NANOSECONDS_A_NODE
}

/// The argument of an effect that its label shows as the site that the move goes to.
fn destination_of(effect: &Effect) -> Option<usize> {
    fn site_in(label: &Expr) -> &Expr {
        match label.parts() {
            (Op::Binary(Binary::Add), [site, kind]) if kind.is_constant() => site_in(site),
            _ => label,
        }
    }
    let site = site_in(&effect.label.to).as_var()?;
    effect.arguments.iter().position(|&argument| argument == site)
}
