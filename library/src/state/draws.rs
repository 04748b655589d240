//! Chance as a row of draws, each with a few equally likely outcomes, for a program that goes through all of them.
//!
//! A shuffle of three cards is a draw among three and then a draw among two. How many outcomes a draw has may depend on
//! those before it, so the next draw is found by running the move with the outcomes so far. Only the VM takes its
//! chance from the host, so that is done on a copy of the program, and the position is then loaded back.

use std::sync::Arc;

use ludc_ir::{Bounds, Entry, Expr, Fault, Op, Program, Var};
use ludc_runtime::{Backend, Draw, Executable, MAX_DRAWS, MAX_OUTCOMES, Machine, Position, scrambled};

use super::{History, Luck};
use crate::{Error, Game, Move, State};

/// Runs the set-up and moves with given outcomes. Where they run out, its machine's seed decides.
pub(crate) struct Dealer {
    pub machine: Machine,
}

impl Dealer {
    pub fn new(game: &Game) -> Result<Self, Error> {
        Ok(Self { machine: Machine::new(scripted(game)?) })
    }

    /// Plays a move in a position, or else sets the game up. The draws are given even if the rules then fail.
    pub fn run(&mut self, step: Option<(&Position, Move)>, outcomes: &[u32]) -> (Vec<Draw>, Result<(), Fault>) {
        self.machine.with_outcomes(outcomes, |machine| match step {
            Some((position, chosen)) => {
                machine.load(position);
                machine.apply(chosen.raw)
            }
            None => machine.start(),
        })
    }
}

/// A few rules draw chance while they list the legal moves. That is no draw of the host's, so it follows from the outcomes
/// of the move before, and a game is the same each time that it is played.
pub(crate) fn seed_listing(machine: &mut Machine, outcomes: &[u32]) {
    machine.seed(outcomes.iter().fold(0, |seed, &outcome| scrambled(seed, outcome.into())));
}

/// Whether the legal moves of a position may differ by chance.
pub(crate) fn lists_by_chance(game: &Game) -> Result<bool, Error> {
    let program = scripted(game)?.program();
    Ok(program
        .with_stack_for(|| [Entry::Moves, Entry::Allowed].iter().any(|&entry| most_outcomes_in(program, entry) > 0)))
}

fn scripted(game: &Game) -> Result<&Arc<Executable>, Error> {
    let build = || {
        let mut program = game.executable.program().clone();
        ludc_ir::with_stack_for_levels(program.depth(), || program.rewrite(|_, body| without_idle_draws(body)));
        Executable::new(&program, Backend::Vm).map_err(|error| error.to_string())
    };
    game.scripted.get_or_init(build).as_ref().map_err(|reason| Error::Backend(reason.clone()))
}

/// The passes keep a draw whose result nobody reads, because it moves the generator of random numbers on. Its count is
/// left in its place, so that the program mentions the same variables and stores its positions alike.
fn without_idle_draws(code: &Expr) -> Expr {
    if !code.writes().contains(Var::CHANCE) {
        return code.clone();
    }
    let code = code.map(without_idle_draws);
    let undrawn = |value: &Expr| match value.parts() {
        (Op::Random | Op::Roll(_), [count]) => count.clone(),
        _ => value.clone(),
    };
    match code.parts() {
        (&Op::Let(var), [value, body]) if !body.uses(var) => code.with_args([undrawn(value), body.clone()]),
        (Op::Seq, [statements @ .., last]) => code.with_args(statements.iter().map(undrawn).chain([last.clone()])),
        _ => code,
    }
}

/// The most outcomes that a draw can have in the set-up, and in a move. It is zero where nothing is drawn.
pub fn most_outcomes(game: &Game) -> Result<[u32; 2], Error> {
    let program = scripted(game)?.program();
    Ok(program.with_stack_for(|| [Entry::Start, Entry::Apply].map(|entry| most_outcomes_in(program, entry))))
}

fn most_outcomes_in(program: &Program, entry: Entry) -> u32 {
    let Some(body) = program.entry(entry).map(|id| &program.functions[id.0].body) else { return 0 };
    let callees = program.callees([body]);
    let mut most = 0;
    for code in callees.iter().map(|id| &program.functions[id.0].body).chain([body]) {
        code.visit(&mut |part| {
            if let (Op::Random | Op::Roll(_), [count]) = part.parts() {
                most = most.max(Bounds::of(count, &program.vars, program.sites).high);
            }
        });
    }
    if most < 2 { 0 } else { most.min(MAX_OUTCOMES.into()) as u32 }
}

/// How far some outcomes went.
pub enum Dealt<T> {
    /// They decided all the chance.
    Done(T),
    /// Another draw comes first, with so many outcomes.
    Draws(u32),
}

/// The first position, if these outcomes decide it.
pub fn start_with_outcomes(game: &Game, seed: u64, outcomes: &[u32]) -> Result<Dealt<State>, Error> {
    let position = match deal(game, None, outcomes)? {
        Dealt::Done(position) => position,
        Dealt::Draws(count) => return Ok(Dealt::Draws(count)),
    };
    let mut state = State::new(game, seed);
    state.machine.load(&position);
    state.history = History::new(Luck { seed, dice: None, outcomes: Some(outcomes.into()) });
    seed_listing(&mut state.machine, outcomes);
    state.now = state.arrive().map_err(|fault| game.lowered.fault(fault))?;
    Ok(Dealt::Done(state))
}

/// Plays a legal move, if these outcomes decide all its chance. Otherwise the state stays as it is.
pub fn play_with_outcomes(state: &mut State, chosen: Move, outcomes: &[u32]) -> Result<Dealt<()>, Error> {
    state.check_legal(chosen)?;
    match deal(&state.game, Some((state.position(), chosen)), outcomes)? {
        Dealt::Done(position) => state.machine.load(&position),
        Dealt::Draws(count) => return Ok(Dealt::Draws(count)),
    }
    seed_listing(&mut state.machine, outcomes);
    let next = state.arrive().map_err(|fault| state.recover(fault))?;
    state.advance(chosen, next, Luck { seed: state.seed, dice: None, outcomes: Some(outcomes.into()) });
    Ok(Dealt::Done(()))
}

pub(super) fn deal(game: &Game, step: Option<(&Position, Move)>, outcomes: &[u32]) -> Result<Dealt<Position>, Error> {
    let mut dealer = Dealer::new(game)?;
    let (draws, ending) = dealer.run(step, outcomes);
    if draws.len() >= MAX_DRAWS {
        return Err(Error::Move(format!("one move has reached the limit of {MAX_DRAWS} draws by chance")));
    }
    if !draws.iter().map(|draw| &draw.outcome).take(outcomes.len()).eq(outcomes) {
        return Err(Error::Move(format!("{outcomes:?} are not outcomes of the draws that are made here")));
    }
    // A fault that follows a draw which is still open may be only one outcome's.
    if let Some(open) = draws.get(outcomes.len()) {
        return Ok(Dealt::Draws(open.count));
    }
    ending.map_err(|fault| game.lowered.fault(fault))?;
    Ok(Dealt::Done(dealer.machine.position()))
}
