//! Draws from a shrinking list of the empty sites, in a game where pieces are only ever added.
//!
//! ```text
//! before:  site = pick(board - taken, random(count(board - taken)))
//! after:   at = random(length); site = list[at]; swap list[at] with the last; length = length - 1
//! ```
//!
//! The next site then does not wait for the last move. The list holds every site that is still free, and perhaps some that
//! are not. Drawing one of those drops it and draws again, so the free sites stay equally likely. Single moves that follow
//! the batch, such as a pass, get the numbers after the list's.

use ludc_ir::{Class, Expr, Op, SiteSet, Turn, Type, Var};

use super::choice::{emitted, without_rare_move};
use super::playouts::Upkeep;
use crate::context::{Context, steps};

pub(super) struct Pool {
    /// The generators that it can stand for.
    generators: Vec<Expr>,
    board: SiteSet,
    /// The sites that are not free, unless every move that takes one is drawn from the list.
    taken: Option<Var>,
    /// A drawn site goes to the end of the list, so a new game has only to restore the length.
    list: Var,
    length: Var,
}

impl Pool {
    pub fn for_turns(cx: &mut Context, turns: &[Turn], upkeep: &mut Upkeep) -> Option<Self> {
        let usual = |turn: &Turn| without_rare_move(cx, &turn.moves).map_or(turn.moves.clone(), |(_, usual)| usual);
        let generators: Vec<Expr> = turns.iter().map(usual).collect();
        let batches: Vec<Expr> = generators.iter().map(|moves| Some(split(moves)?.batch)).collect::<Option<_>>()?;
        let free = batches.first()?.args().first()?.clone();
        let (Op::Without, [board, taken]) = free.parts() else { return None };
        let (board, taken) = (board.as_sites()?.clone(), taken.as_var()?);
        let mut code =
            turns.iter().flat_map(|turn| turn.effects.iter().map(|effect| &effect.body).chain([&turn.finish]));
        if !code.all(|code| only_grows(code, taken))
            || !turns.iter().zip(&batches).all(|(turn, batch)| takes_its_site(turn, batch, &free, taken))
        {
            return None;
        }

        let [length, first_length] = ["free", "free_at_first"].map(|name| cx.vars.add(name, Type::Int, Class::Port));
        let (list, site) =
            (cx.vars.add("pool", Type::Array, Class::Port), cx.vars.add("site", Type::Int, Class::Bound));
        (cx.vars[list].len, cx.vars[list].width) = (board.len(), 2);
        let fill = site.for_each(&free, Expr::seq([list.store(first_length, site), first_length.increase(1)]));
        upkeep.once.extend([first_length.set(0), fill]);
        upkeep.lasting.push(list);
        upkeep.each_game.push(length.set(first_length));
        let is_exact = turns.iter().zip(&generators).all(|(turn, usual)| {
            let changes = |code: &Expr| steps(code).iter().filter(|step| step.writes().contains(taken)).count();
            // An effect that an equal one stands in for is no longer played.
            let played: Vec<_> =
                [0].into_iter().chain(emitted(usual)).map(|effect| &turn.effects[effect as usize]).collect();
            let others = split(usual).map_or_else(Vec::new, |parts| emitted(&parts.others));
            turn.moves == *usual
                && others.iter().all(|&effect| changes(&turn.effects[effect as usize].body) == 0)
                && played.iter().all(|effect| effect.guard.is_constant())
                && played.iter().map(|effect| changes(&effect.body)).sum::<usize>() + changes(&turn.finish) == 1
        });
        Some(Self { generators, board, taken: (!is_exact).then_some(taken), list, length })
    }

    pub fn serves(&self, moves: &Expr) -> bool {
        self.generators.contains(moves)
    }

    /// Gives a free site, or leaves the block `other` with the chance of so many `others`, which is certain if no site is free.
    pub fn draw(&self, cx: &mut Context, others: &Expr, other: Var) -> Expr {
        let [last, at, site] = ["last", "at", "site"].map(|name| cx.vars.add(name, Type::Int, Class::Bound));
        let found = cx.vars.add("found", Type::Unit, Class::Marker);
        let index = |value: Expr| value.unary(Op::Within(ludc_ir::Bounds::below(self.board.len())));
        let swap = Expr::seq([
            self.list.store(at, self.list.load(last)),
            self.list.store(last, site),
            self.length.set(last),
            self.taken.map_or(site.get(), |taken| taken.get().contains(site).negated().then(found.break_with(site))),
        ]);
        // One check of the length then proves as many of the indexes as it can.
        let (is_alone, most) = (others.as_int() == Some(0), self.board.len() as i64);
        let length = self.length.get().unary(Op::Within(ludc_ir::Bounds::new(is_alone.into(), most)));
        let attempt = cx.named("length", &length, |cx, length| {
            let taken = last.bind(index(length.minus(1)), site.bind(self.list.load(at), swap));
            cx.named("drawn", &length.plus(others).unary(Op::Random), |_, drawn| {
                let is_other = if is_alone { false.into() } else { length.at_most(drawn) };
                Expr::seq([is_other.then(other.leave()), at.bind(index(drawn.clone()), taken)])
            })
        });
        let is_spent = self.length.get().less(1).and(is_alone);
        let attempt = Expr::seq([is_spent.then(other.leave()), attempt]);
        let redrawn = attempt.unary(Op::Loop(Some(self.board.len() as u32 + 1)));
        let site = if self.taken.is_some() { found.block(Expr::seq([redrawn, 0.into()])) } else { attempt };
        site.unary(Op::Within(ludc_ir::statics::span(&self.board)))
    }
}

/// A generator that is one batch, and then perhaps some single moves.
pub(super) struct Parts {
    pub batch: Expr,
    pub others: Expr,
    /// How many those are.
    pub count: Expr,
}

pub(super) fn split(moves: &Expr) -> Option<Parts> {
    fn count(moves: &Expr) -> Option<Expr> {
        match moves.parts() {
            (Op::Unit, _) => Some(0.into()),
            (Op::Emit(_), arguments) if arguments.iter().all(Expr::is_quick) => Some(1.into()),
            (Op::Seq, steps) => steps.iter().map(count).collect::<Option<Vec<_>>>().map(Expr::sum_of),
            (Op::If, [test, a, b]) if test.is_quick() => Some(test.choose(count(a)?, count(b)?)),
            _ => None,
        }
    }
    let (batch, others) = steps(moves).split_first()?;
    let others = Expr::seq(others.to_vec());
    Some(Parts { batch: batch.clone(), count: count(&others)?, others })
}

/// Whether every change to the set adds to it.
fn only_grows(code: &Expr, set: Var) -> bool {
    let adds = |value: &Expr| *value.op() == Op::Union && value.args().contains(&set.get());
    !code.writes().contains(set) || !code.mentions(&|expr| *expr.op() == Op::Set(set) && !adds(&expr.args()[0]))
}

/// Whether the batch has a move for each free site, which takes that site whatever else happens.
fn takes_its_site(turn: &Turn, batch: &Expr, free: &Expr, taken: Var) -> bool {
    let (&Op::EmitAll { effect, moving }, [sites, bases @ ..]) = batch.parts() else { return false };
    let effect = &turn.effects[effect as usize];
    let is_site = |&(at, _): &(usize, &Var)| moving >> at & 1 == 1 && bases[at].as_int() == Some(0);
    let takes =
        |(_, site): (usize, &Var)| steps(&effect.body).contains(&taken.set(taken.get().union(site.get().single())));
    sites == free && effect.arguments.iter().enumerate().filter(is_site).any(takes)
}
