//! Builds the entries that the host calls from a program's turns.
//!
//! `Moves`, `Allowed`, `Apply` and `Label` each choose the mover's turn, and then the move's effect. `Playouts` joins them
//! all in one loop: start at `playouts.rs`, and then `ply.rs`. The other files are ways to make that loop faster.

mod candidates;
mod canonical;
mod choice;
mod derived;
mod if_conversion;
mod journal;
mod log;
mod playouts;
mod ply;
mod pool;
mod sampling;

use ludc_ir::{Bounds, Class, Effect, Entry, Expr, Function, Program, Turn, Type, Var, ranges, with_stack_for_levels};

pub use self::log::MoveLog;
use crate::context::{Context, Snapshot};
use crate::optimiser::VAST;
use crate::tries::without_tries;
use crate::{Level, common_subexpressions};

/// A program with no turns and no `try`, ready for the runtime. `level` is the one that it was optimised at.
pub fn assemble(program: Program, level: Level) -> Program {
    with_stack_for_levels(program.depth(), || with_entries(program, level, None))
}

/// Like [`assemble`], but a playout also writes down its moves, so that a test can play them again on the oracle.
pub fn assemble_with_log(mut program: Program, level: Level, most_moves: usize) -> (Program, MoveLog) {
    let mut log = MoveLog::new(&mut program.vars, most_moves);
    (with_stack_for_levels(program.depth(), || with_entries(program, level, Some(&mut log))), log)
}

fn with_entries(mut program: Program, level: Level, log: Option<&mut MoveLog>) -> Program {
    let level = if program.size() < VAST { level } else { Level::None };
    match level {
        Level::None => program.rewrite(|vars, body| without_tries(vars, body, None)),
        Level::Full => ranges::infer(&mut program),
    }
    let [playouts, tally] = playouts::entries(&mut program, level, log);
    let turns = std::mem::take(&mut program.turns);
    let mut assembler = Assembler { program, turns: &turns };
    assembler.moves();
    assembler.standing();
    let mut program = assembler.program;
    program.functions.extend([playouts, tally]);
    if level == Level::Full {
        let (start, sites) = (Snapshot::default(), program.sites);
        program.rewrite(|vars, body| journal::with_journals(&mut Context::new(vars, sites, &start), body));
        ranges::infer(&mut program);
        let mut cx = Context::new(&mut program.vars, program.sites, &start);
        let is_hot = |function: &&mut Function| {
            !matches!(
                function.entry,
                Some(Entry::Start | Entry::Army | Entry::Agent | Entry::Guess | Entry::Observe | Entry::Label)
            )
        };
        program
            .functions
            .iter_mut()
            .filter(is_hot)
            .for_each(|function| function.body = common_subexpressions::share(&mut cx, &function.body));
    }
    program
}

struct Assembler<'a> {
    program: Program,
    turns: &'a [Turn],
}

impl Assembler<'_> {
    fn parameter(&mut self, name: &str) -> Var {
        self.program.vars.add(name, Type::Int, Class::Bound)
    }

    /// The code for whichever turn it is.
    fn by_turn(&self, code: impl Fn(&Turn) -> Expr) -> Expr {
        let mover = self.program.mover.get();
        let mut turns = self.turns.iter().rev();
        let last = turns.next().map_or_else(Expr::unit, &code);
        turns.fold(last, |others, turn| mover.equals(turn.mover.unwrap_or(0)).choose(code(turn), others))
    }

    fn moves(&mut self) {
        let chosen: Vec<Var> = (0..=most_arguments(self.turns)).map(|_| self.parameter("move")).collect();
        let part = self.parameter("part");
        // The host may pass any numbers, which would leave an argument with no bounds.
        let argument = |at: usize, var: Var| match self.program.vars[var].bounds {
            bounds if bounds.is_within(Bounds::of_width(2)) => chosen[at + 1].get().max(bounds.low).min(bounds.high),
            _ => chosen[at + 1].get(),
        };
        let by_effect = |turn: &Turn, code: &dyn Fn(&Effect) -> Expr| {
            chosen[0].get().switch(turn.effects.iter().map(|effect| with_arguments(effect, code(effect), argument)))
        };
        let allowed = self.by_turn(|turn| by_effect(turn, &|effect| effect.guard.clone()));
        let apply =
            self.by_turn(|turn| Expr::seq([by_effect(turn, &|effect| effect.body.clone()), turn.finish.clone()]));
        let label =
            self.by_turn(|turn| by_effect(turn, &|effect| part.get().switch(effect.label.parts().map(Expr::clone))));
        let moves = self.by_turn(|turn| turn.moves.clone());
        self.program.functions.extend([
            Function::entry(Entry::Moves, Vec::new(), moves),
            Function::entry(Entry::Label, [&[part], &chosen[..]].concat(), label),
            Function::entry(Entry::Allowed, chosen.clone(), allowed),
            Function::entry(Entry::Apply, chosen, apply),
        ]);
    }

    fn standing(&mut self) {
        let player = self.parameter("player");
        let mover = self.program.over.choose(-1, self.program.mover);
        let cases = [mover].into_iter().chain(self.program.ranks.iter().cloned()).chain([0.into()]);
        let body = player.get().switch(cases);
        self.program.functions.push(Function::entry(Entry::Standing, vec![player], body));
    }
}

fn most_arguments(turns: &[Turn]) -> usize {
    turns.iter().flat_map(|turn| &turn.effects).map(|effect| effect.arguments.len()).max().unwrap_or(0)
}

/// Binds the effect's arguments around some of its code. `value` is given the index of each, and its variable.
fn with_arguments(effect: &Effect, code: Expr, value: impl Fn(usize, Var) -> Expr) -> Expr {
    effect
        .arguments
        .iter()
        .enumerate()
        .rev()
        .fold(code, |code, (at, &argument)| argument.bind(value(at, argument), code))
}
