//! The part of a program that decides the legal moves and the result. Labels and the answers for drawing are left out.

use ludc_ir::{Entry, Expr, FunctionId, Program, Turn};

pub(crate) struct PlayRules<'a> {
    pub program: &'a Program,
    pub turns: &'a [Turn],
    /// Who is to move, whether the game is over, and each player's rank.
    pub standing: Vec<Expr>,
    /// The entry that follows a swap, and all that the rules call.
    pub functions: Vec<FunctionId>,
}

impl<'a> PlayRules<'a> {
    /// `turns` are those that `program` was assembled from.
    pub fn of(program: &'a Program, turns: &'a [Turn]) -> Self {
        let standing = [program.mover.get(), program.over.clone()].into_iter().chain(program.ranks.clone()).collect();
        let mut rules = Self { program, turns, standing, functions: Vec::from_iter(program.entry(Entry::Agent)) };
        let callees = program.callees(rules.bodies());
        rules.functions.extend(callees);
        rules
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Expr> {
        let turns = self.turns.iter().flat_map(|turn| {
            let effects = turn.effects.iter().flat_map(|effect| [&effect.guard, &effect.body]);
            [&turn.moves, &turn.finish].into_iter().chain(effects)
        });
        turns.chain(&self.standing).chain(self.functions.iter().map(|id| &self.program.functions[id.0].body))
    }

    pub fn depth(&self) -> usize {
        self.bodies().map(Expr::depth).max().unwrap_or(0)
    }
}
