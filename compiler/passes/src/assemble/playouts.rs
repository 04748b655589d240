//! The playout loop: choose, apply, test the end, and count the result.

use ludc_ir::{Class, Entry, Expr, Op, Tally, Turn, Type, Var};

use super::{Assembler, with_captures};

impl Assembler<'_> {
    pub(super) fn playouts(&mut self) {
        let totals: Vec<Var> =
            (0..=Tally::wins(self.program.players)).map(|_| self.int("total", Class::Port)).collect();
        let (count, round) = (self.int("count", Class::Bound), self.int("round", Class::Bound));
        let done = self.program.vars.add("game", Type::Unit, Class::Marker);
        let mut ply = vec![self.program.over.then(done.leave()), totals[Tally::PLIES].increase(1)];
        let (effect, played) =
            (self.int("effect", Class::Bound), self.program.vars.add("played", Type::Unit, Class::Marker));
        ply.push(self.by_turn(|turn| play(turn, effect, played)));
        let game = done.block(Expr::seq(ply).unary(Op::Loop));

        let changed = game.writes().iter().filter(|var| var.class == Class::State);
        let saved: Vec<_> = changed.map(|var| (var, self.program.vars.add_like(var, Class::Bound))).collect();
        let restore = Expr::seq(saved.iter().map(|&(var, copy)| var.set(copy)));
        let rounds = round.for_range(0, count, Expr::seq([restore, game, self.count_result(&totals)]));
        let body = saved.iter().fold(rounds, |body, &(var, copy)| copy.bind(var, body));
        self.add(Entry::Playouts, vec![count], Expr::seq(totals.iter().map(|total| total.set(0)).chain([body])));

        let index = self.int("index", Class::Bound);
        self.add(Entry::Tally, vec![index], index.get().switch(totals.iter().map(|total| total.get())));
    }

    /// The winners are those of the best rank, unless everyone shares it.
    fn count_result(&mut self, totals: &[Var]) -> Expr {
        let ranks = &self.program.ranks;
        let wins = |rank: &Expr| {
            let is_best = Expr::all_of(ranks.iter().map(|other| other.equals(0).or(rank.at_most(other))));
            let is_ahead = Expr::any_of(ranks.iter().map(|other| other.differs(rank)));
            if ranks.len() == 1 { rank.equals(2) } else { rank.greater(0).and(is_best).and(is_ahead) }
        };
        let counts = (1..).zip(ranks).map(|(player, rank)| totals[Tally::wins(player)].increase(wins(rank).to_int()));
        let nobody = Expr::any_of(ranks.iter().map(wins)).negated();
        Expr::seq(counts.chain([totals[Tally::DRAWS].increase(nobody.to_int())]))
    }
}

/// Draws until a move passes its guard, which leaves the legal moves equally likely.
fn play(turn: &Turn, effect: Var, played: Var) -> Expr {
    let cases = turn.effects.iter().enumerate().map(|(index, effect)| {
        let guard = if index == 0 { true.into() } else { effect.guard.clone() };
        let code = guard.then(Expr::seq([effect.body.clone(), played.leave()]));
        with_captures(effect, code, |at| if index == 0 { 0.into() } else { Expr::new(Op::Drawn(at as u32), []) })
    });
    let attempt = effect.bind(Expr::new(Op::Draw, []), effect.get().max(0).switch(cases));
    let choose = played.block(attempt.unary(Op::Loop));
    Expr::seq([Expr::new(Op::ClearMoves, []), turn.moves.clone(), choose, turn.finish.clone()])
}
