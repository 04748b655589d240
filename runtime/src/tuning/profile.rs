//! Notes which way each branch goes, in a few playouts on the VM, and estimates how often a processor would guess wrong.
//!
//! ```text
//! before:  if test { … }
//! after:   if { let outcome = test; trace[length] = 2 * branch + outcome; length += 1; outcome } { … }
//! ```

use std::ops::Range;
use std::sync::Arc;

use ludc_ir::{Class, Expr, FunctionId, Op, Program, Source, Type, Var, Vars};
use rustc_hash::FxHashMap;

use crate::error::fault;
use crate::{Backend, Executable, Machine};

/// The sample ends after so many moves, or with the first move after so many branches, which take a millisecond or two.
/// A large game gets as many more branches as it has nodes.
const MOST_MOVES: usize = 1500;
const BRANCHES: usize = 40_000;
/// To tell which code is cold, the sample must reach the end of a game. These take a fifth of a second.
const BRANCHES_IF_THOROUGH: usize = 4_000_000;
/// A single move that takes more steps of work ends the sample too.
const MOST_WORK: u64 = 20_000_000;
/// How many of the latest branches the processor is taken to remember, besides those that nearly always go one way.
const HISTORY: usize = 4;

/// What became of one branch.
#[derive(Clone)]
pub(super) struct Outcomes {
    /// How often it went each way: false and then true for a test, or each case of a switch.
    pub counts: Vec<u64>,
    /// The share of its rarer outcomes that the branches before it do not give away.
    pub surprise: f32,
}

impl Outcomes {
    pub fn runs(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn misses(&self) -> u64 {
        (minority(&self.counts) as f32 * self.surprise) as u64
    }
}

fn minority(counts: &[u64]) -> u64 {
    counts.iter().sum::<u64>() - counts.iter().max().unwrap_or(&0)
}

/// The outcomes of each branch.
pub(super) struct Profile(FxHashMap<(FunctionId, Place), Outcomes>);

/// A node of a function, by its number in the order in which the nodes are entered.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Place(usize);

impl Place {
    /// The operands of the node that is here, each with its place.
    pub fn operands(self, expr: &Expr) -> impl Iterator<Item = (&Expr, Self)> {
        expr.args().iter().scan(self.0 + 1, |next, arg| Some((arg, Self(std::mem::replace(next, *next + arg.size())))))
    }
}

impl Profile {
    /// There is none if the game cannot be set up.
    pub fn of(program: &Program, members: &[FunctionId], is_thorough: bool) -> Option<Self> {
        let mut traced = program.clone();
        let [moves, length] = ["moves", "length"].map(|name| traced.vars.add(name, Type::Int, Class::Port));
        let [trace, counts] = ["trace", "counts"].map(|name| traced.vars.add(name, Type::Array, Class::Port));
        let most = BRANCHES + members.iter().map(|id| program.functions[id.0].body.size()).sum::<usize>();
        traced.vars[trace].len = most;
        let enough =
            if is_thorough { [BRANCHES_IF_THOROUGH, most.max(BRANCHES_IF_THOROUGH)] } else { [MOST_MOVES, most] };
        let mut tracer = Tracer { vars: &mut traced.vars, trace, counts, moves, length, enough, branches: Vec::new() };
        for &id in members {
            let body = &mut traced.functions[id.0].body;
            *body = tracer.tracing(body, id, Place::default());
        }
        let branches = tracer.branches;
        let ways = branches.last().map_or(0, |branch| branch.ways.end);
        traced.vars[counts].len = ways.max(1);

        let executable = Executable::with_budget(&traced, Backend::Vm, MOST_WORK).ok()?;
        let mut machine = Machine::new(&executable);
        machine.start().ok()?;
        // The sample is ended by a fault. One of the game's own only makes it shorter.
        if is_thorough {
            // Whole games are played, so that the rules of their last stages are seen too.
            let (first, mut played) = (machine.position(), 0);
            while played < MOST_MOVES as u64
                && let Ok(totals) = machine.playouts(1)
            {
                played += totals.plies.max(1);
                machine.load(&first);
            }
        } else {
            let _ = machine.playouts(MOST_MOVES as u64);
        }
        let length = machine.read(length).first()?.as_int()? as usize;
        let numbers = |var: Var| -> &[u32] { bytemuck::cast_slice(&machine.core.words()[executable.port(var).words]) };
        let trace = &numbers(trace)[..length.min(most).min(numbers(trace).len())];
        let counts: Vec<u64> = (0..ways).map(|way| numbers(counts).get(way).map_or(0, |&count| count.into())).collect();
        let outcomes = branches.iter().zip(surprises(&branches, trace)).map(|(branch, surprise)| {
            (branch.place, Outcomes { counts: counts[branch.ways.clone()].to_vec(), surprise })
        });
        Some(Self(outcomes.collect()))
    }

    /// How often an operand of the node at a place ran, if it is an arm or the body of a loop.
    pub fn runs_of_part(&self, function: FunctionId, expr: &Expr, place: Place, operand: usize) -> Option<u64> {
        let outcome = match expr.op() {
            Op::If | Op::And if operand > 0 => 2 - operand,
            Op::Or | Op::Switch if operand > 0 => operand - 1,
            op if op.is_loop() && operand + 1 == expr.args().len() => 0,
            _ => return None,
        };
        Some(self.at(function, place).counts[outcome])
    }

    pub fn at(&self, function: FunctionId, place: Place) -> &Outcomes {
        &self.0[&(function, place)]
    }
}

struct Branch {
    place: (FunctionId, Place),
    /// The numbers that stand for its outcomes in the trace.
    ways: Range<usize>,
}

/// The processor is taken to learn the likeliest outcome of each branch after each history.
fn surprises(branches: &[Branch], trace: &[u32]) -> Vec<f32> {
    let owners: Vec<usize> =
        (0..).zip(branches).flat_map(|(at, branch)| branch.ways.clone().map(move |_| at)).collect();
    let mut counts = vec![0; owners.len()];
    trace.iter().for_each(|&way| counts[way as usize] += 1);
    let counts: Vec<&[u64]> = branches.iter().map(|branch| &counts[branch.ways.clone()]).collect();
    let varies: Vec<bool> = counts.iter().map(|counts| 20 * minority(counts) > counts.iter().sum()).collect();

    let mut after: FxHashMap<(usize, [u32; HISTORY]), Vec<u64>> = FxHashMap::default();
    let mut history = [0; HISTORY];
    for &way in trace.iter().filter(|&&way| varies[owners[way as usize]]) {
        let ways = &branches[owners[way as usize]].ways;
        after.entry((owners[way as usize], history)).or_insert_with(|| vec![0; ways.len()])
            [way as usize - ways.start] += 1;
        history.rotate_left(1);
        history[HISTORY - 1] = way;
    }
    // A history that was met only once or twice would seem to tell all, so each costs a miss.
    let mut misses = vec![0; branches.len()];
    after.iter().for_each(|(&(branch, _), counts)| misses[branch] += 1 + minority(counts));
    let of = |(at, counts): (usize, &&[u64])| {
        if varies[at] { (misses[at] as f32 / minority(counts) as f32).min(1.0) } else { 1.0 }
    };
    counts.iter().enumerate().map(of).collect()
}

struct Tracer<'a> {
    vars: &'a mut Vars,
    /// The first outcomes in order, and how often each came in all.
    trace: Var,
    counts: Var,
    length: Var,
    moves: Var,
    /// The moves and the length, either of which ends the sample.
    enough: [usize; 2],
    branches: Vec<Branch>,
}

impl Tracer<'_> {
    fn tracing(&mut self, expr: &Expr, function: FunctionId, place: Place) -> Expr {
        let traced = |(arg, place)| self.tracing(arg, function, place);
        let mut args: Vec<Expr> = expr.with_stack_for(|| place.operands(expr).map(traced).collect());
        let ways = match expr.op() {
            Op::NewMove => return Expr::seq([expr.clone(), self.stop_if_enough()]),
            Op::If | Op::And | Op::Or => 2,
            Op::Switch => args.len() - 1,
            op if op.is_loop() => 1,
            _ => return expr.with_args(args),
        };
        let first = self.branches.last().map_or(0, |branch| branch.ways.end);
        self.branches.push(Branch { place: (function, place), ways: first..first + ways });
        let note = |way: Expr, then: Expr| {
            let counted = self.counts.store(&way, self.counts.load(&way).plus(1));
            Expr::seq([self.trace.store(self.length, way), counted, self.length.increase(1), then])
        };
        if let Some(body) = args.last_mut().filter(|_| expr.op().is_loop()) {
            *body = note(first.into(), body.clone());
        } else if args[0].ty() == Type::Bool {
            args[0] = args[0].choose(note((first + 1).into(), true.into()), note(first.into(), false.into()));
        } else {
            let case = self.vars.add("case", Type::Int, Class::Bound);
            args[0] = case.bind(&args[0], note(case.get().max(0).min(ways - 1).plus(first), case.get()));
        }
        expr.with_args(args)
    }

    fn stop_if_enough(&self) -> Expr {
        let is_enough = self.moves.get().greater(self.enough[0]).or(self.length.get().greater(self.enough[1]));
        let stop = Op::Fault(Arc::new(fault("the sample is complete", Source::default())));
        Expr::seq([self.moves.increase(1), is_enough.then(Expr::new(stop, []))])
    }
}
