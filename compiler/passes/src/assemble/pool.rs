//! Draws from a shrinking list of the empty sites, in a game where pieces are only ever added.
//!
//! ```text
//! before:  site = pick(board - taken, random(count(board - taken)))
//! after:   at = random(length); site = list[at]; swap list[at] with the last; length = length - 1
//! ```
//!
//! On a board of several words that is quicker. The list holds every site that is still free, and perhaps some that are
//! not. Drawing one of those drops it and draws again, so the free sites stay equally likely.

use ludc_ir::{Class, Expr, Op, SiteSet, Turn, Type, Var};

use super::choice::without_rare_move;
use super::playouts::Upkeep;
use crate::context::{Context, steps};

pub(super) struct Pool {
    /// The batches that it can stand for.
    batches: Vec<Expr>,
    board: SiteSet,
    /// The sites that are not free, unless every move that takes one is drawn from the list.
    taken: Option<Var>,
    /// A drawn site goes to the end of the list, so a new game has only to restore the length.
    list: Var,
    length: Var,
}

impl Pool {
    pub fn for_turns(cx: &mut Context, turns: &[Turn], upkeep: &mut Upkeep) -> Option<Self> {
        let usual = |turn: &Turn| without_rare_move(&turn.moves).map_or(turn.moves.clone(), |(_, usual)| usual);
        let batches: Vec<Expr> = turns.iter().map(usual).collect();
        let free = batches.first()?.args().first().filter(|_| cx.sites > 64)?.clone();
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
        (cx.vars[list].len, cx.vars[list].width) = (board.len(), 4);
        let fill = site.for_each(&free, Expr::seq([list.store(first_length, site), first_length.increase(1)]));
        upkeep.once.extend([first_length.set(0), fill]);
        upkeep.lasting.push(list);
        upkeep.each_game.push(length.set(first_length));
        let is_exact = turns.iter().zip(&batches).all(|(turn, batch)| {
            let changes = |code: &Expr| steps(code).iter().filter(|step| step.writes().contains(taken)).count();
            turn.moves == *batch
                && turn.effects.iter().all(|effect| effect.guard.is_constant())
                && turn.effects.iter().map(|effect| changes(&effect.body)).sum::<usize>() + changes(&turn.finish) == 1
        });
        Some(Self { batches, board, taken: (!is_exact).then_some(taken), list, length })
    }

    pub fn serves(&self, batch: &Expr) -> bool {
        self.batches.contains(batch)
    }

    /// Gives a free site, or leaves the block `none`.
    pub fn draw(&self, cx: &mut Context, none: Var) -> Expr {
        let [last, at, site] = ["last", "at", "site"].map(|name| cx.vars.add(name, Type::Int, Class::Bound));
        let found = cx.vars.add("found", Type::Unit, Class::Marker);
        let index = |value: Expr| value.unary(Op::Within(ludc_ir::Bounds::below(self.board.len())));
        let swap = Expr::seq([
            self.list.store(at, self.list.load(last)),
            self.list.store(last, site),
            self.length.set(last),
            self.taken.map_or(site.get(), |taken| taken.get().contains(site).negated().then(found.break_with(site))),
        ]);
        let drawn = at.bind(last.get().plus(1).unary(Op::Random), site.bind(self.list.load(at), swap));
        let attempt = Expr::seq([
            self.length.get().equals(0).then(none.leave()),
            last.bind(index(self.length.get().minus(1)), drawn),
        ]);
        let redrawn = attempt.unary(Op::Loop(Some(self.board.len() as u32 + 1)));
        let site = if self.taken.is_some() { found.block(Expr::seq([redrawn, 0.into()])) } else { attempt };
        site.unary(Op::Within(ludc_ir::statics::span(&self.board)))
    }
}

/// Whether every change to the set adds to it.
pub(super) fn only_grows(code: &Expr, set: Var) -> bool {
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
