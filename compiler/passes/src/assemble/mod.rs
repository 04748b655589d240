//! Builds the entries that the host calls from a program's turns.

mod playouts;
mod tries;

use ludc_ir::{Class, Effect, Entry, Expr, Function, Program, Turn, Type, Var};

pub(crate) use tries::without_tries;

use crate::Level;

/// A program with no turns and no `try`, ready for the runtime. `level` is the one that it was optimised at.
pub fn assemble(mut program: Program, _level: Level) -> Program {
    program.rewrite(without_tries);
    let turns = std::mem::take(&mut program.turns);
    let mut assembler = Assembler { program, turns: &turns };
    assembler.moves();
    assembler.questions();
    assembler.playouts();
    assembler.program
}

struct Assembler<'a> {
    program: Program,
    turns: &'a [Turn],
}

impl Assembler<'_> {
    fn add(&mut self, entry: Entry, params: Vec<Var>, body: Expr) {
        let name = format!("{entry:?}").to_lowercase();
        self.program.functions.push(Function { name, entry: Some(entry), params, body });
    }

    fn int(&mut self, name: &str, class: Class) -> Var {
        self.program.vars.add(name, Type::Int, class)
    }

    /// The code for whichever turn it is.
    fn by_turn(&self, code: impl Fn(&Turn) -> Expr) -> Expr {
        let mover = self.program.mover.get();
        let mut turns = self.turns.iter().rev();
        let last = turns.next().map_or_else(Expr::unit, &code);
        turns.fold(last, |others, turn| mover.equals(turn.mover.unwrap_or(0)).choose(code(turn), others))
    }

    fn moves(&mut self) {
        self.add(Entry::Moves, Vec::new(), self.by_turn(|turn| turn.moves.clone()));

        let effects = self.turns.iter().flat_map(|turn| &turn.effects);
        let captures = effects.map(|effect| effect.captures.len()).max().unwrap_or(0);
        let chosen: Vec<Var> = (0..=captures).map(|_| self.int("move", Class::Bound)).collect();
        let by_effect = |turn: &Turn, code: &dyn Fn(&Effect) -> Expr| {
            let case = |effect| with_captures(effect, code(effect), |at| chosen[at + 1].get());
            chosen[0].get().switch(turn.effects.iter().map(case))
        };
        let allowed = self.by_turn(|turn| by_effect(turn, &|effect| effect.guard.clone()));
        let apply =
            self.by_turn(|turn| Expr::seq([by_effect(turn, &|effect| effect.body.clone()), turn.finish.clone()]));
        let part = self.int("part", Class::Bound);
        let label = self.by_turn(|turn| by_effect(turn, &|effect| part.get().switch(effect.label.clone())));
        self.add(Entry::Label, [&[part], &chosen[..]].concat(), label);
        self.add(Entry::Allowed, chosen.clone(), allowed);
        self.add(Entry::Apply, chosen, apply);
    }

    fn questions(&mut self) {
        let player = self.int("player", Class::Bound);
        let mover = self.program.over.choose(-1, self.program.mover);
        let cases = [mover].into_iter().chain(self.program.ranks.iter().cloned()).chain([0.into()]);
        self.add(Entry::Standing, vec![player], player.get().switch(cases));
    }
}

/// Binds the effect's captures around some of its code.
fn with_captures(effect: &Effect, code: Expr, value: impl Fn(usize) -> Expr) -> Expr {
    effect.captures.iter().enumerate().rev().fold(code, |code, (at, capture)| capture.bind(value(at), code))
}
