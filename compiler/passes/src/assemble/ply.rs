//! One move of a playout: choose it, and play it.
//!
//! ```text
//! 'played {
//!     'pass { generate; draw, or break 'pass; play its effect; finish; break 'played }
//!     play the forced pass; finish
//! }
//! ```
//!
//! A move's guard is tested only once it has been drawn. One that fails is dropped and another is drawn, which leaves the
//! legal moves equally likely.

use ludc_ir::{Bounds, Class, Effect, Expr, Op, Turn, Type, Var};

use super::candidates::{Catalogue, Tabulator};
use super::choice::{Chooser, emitted, without_rare_move};
use super::if_conversion::without_branches;
use super::pool::Pool;
use super::sampling::Sampler;
use super::{MoveLog, with_arguments};
use crate::Level;
use crate::context::Context;
use crate::rename::renumber_effects;

/// Code of this many nodes is written out again wherever more is known about what it will find.
const SMALL: usize = 300;

/// Where to write down the move, and the variable that holds its number.
#[derive(Clone, Copy)]
pub(super) struct Logger<'a> {
    pub log: &'a MoveLog,
    pub number: Var,
}

fn logged(logger: Option<Logger>, effect: impl FnOnce() -> Expr, arguments: &[Var]) -> Expr {
    logger.map_or_else(Expr::unit, |Logger { log, number }| log.write(number.get(), effect(), arguments))
}

/// What the plies of one game keep between them to draw moves faster.
pub(super) struct Aids {
    pub pool: Option<Pool>,
    /// How many more tries [sampling](super::sampling) may take.
    pub credit: Var,
}

/// `finish` is the turn's own, with the ways out of the game.
pub(super) fn ply(
    cx: &mut Context,
    turn: &Turn,
    finish: &Expr,
    aids: &Aids,
    tabulator: &mut Tabulator,
    level: Level,
    logger: Option<Logger>,
) -> Expr {
    let [played, pass] = ["played", "pass"].map(|name| cx.vars.add(name, Type::Unit, Class::Marker));
    let repeats_finish = level == Level::Full && turn.finish.size() <= SMALL;
    let (inside, outside) =
        if repeats_finish { (finish.clone(), Expr::unit()) } else { (Expr::unit(), finish.clone()) };
    let mut player = Player { cx, effects: &turn.effects, pass, aids, tabulator, logger };
    let chosen = match without_rare_move(player.cx, &turn.moves) {
        _ if level == Level::None => Expr::seq([player.play_one(&turn.moves, false), inside.clone()]),
        Some((is_rare, usual)) if player.size(&emitted(&usual)) <= SMALL => {
            let [rare, usual] = [player.play_one(&turn.moves, false), player.play(&usual)];
            is_rare.choose(Expr::seq([rare, inside.clone()]).seldom(), Expr::seq([usual, inside.clone()]))
        }
        _ => Expr::seq([player.play(&turn.moves), inside.clone()]),
    };
    let forced = with_arguments(&turn.effects[0], turn.effects[0].body.seldom(), |_, _| 0.into());
    let forced = Expr::seq([logged(logger, || 0.into(), &[]), forced]);
    Expr::seq([played.block(Expr::seq([pass.block(Expr::seq([chosen, played.leave()])), forced, inside])), outside])
}

struct Player<'a, 'b> {
    cx: &'a mut Context<'b>,
    effects: &'a [Effect],
    /// The block to leave if there is no move.
    pass: Var,
    aids: &'a Aids,
    tabulator: &'a mut Tabulator,
    logger: Option<Logger<'a>>,
}

impl Player<'_, '_> {
    fn size(&self, effects: &[u32]) -> usize {
        effects
            .iter()
            .map(|&index| &self.effects[index as usize])
            .map(|effect| effect.guard.size() + effect.body.size())
            .sum()
    }

    /// Each phase of a game, or part of a turn, gets a choice of its own among only its own effects.
    fn play(&mut self, moves: &Expr) -> Expr {
        match moves.parts() {
            (Op::If | Op::Switch | Op::Let(_), [first, arms @ ..]) if emitted(first).is_empty() => {
                let apart: usize = arms.iter().map(|arm| self.size(&emitted(arm))).sum();
                if apart > self.size(&emitted(moves)) + SMALL {
                    return self.play_one(moves, true);
                }
                let arms: Vec<_> = arms.iter().map(|arm| self.play(arm)).collect();
                moves.with_args(std::iter::once(first.clone()).chain(arms))
            }
            _ => self.play_one(moves, true),
        }
    }

    /// `is_hot` says that more code is worth it for more speed.
    fn play_one(&mut self, moves: &Expr, is_hot: bool) -> Expr {
        let indexes = emitted(moves);
        let effects: Vec<&Effect> = indexes.iter().map(|&index| &self.effects[index as usize]).collect();
        let Some(most_arguments) = effects.iter().map(|effect| effect.arguments.len()).max() else {
            return Expr::seq([moves.clone(), self.pass.leave()]);
        };
        let has_guards = effects.iter().any(|effect| effect.guard.as_bool() != Some(true));
        let pool = self.aids.pool.as_ref().filter(|pool| pool.serves(moves));
        let moves = renumber_effects(moves, &|effect| indexes.partition_point(|&index| index < effect) as u32);
        let mut catalogue = Catalogue::new(effects.len() as u32);
        let is_tuned = is_hot && pool.is_none();
        let tabulated =
            if is_tuned { self.tabulator.generator(self.cx, &moves, &mut catalogue) } else { moves.clone() };
        let chooser = Chooser::new(self.cx, most_arguments.max(usize::from(!catalogue.is_empty())), self.pass);
        let (index, arguments) = (chooser.effect, chooser.arguments.clone());
        let sampler = is_tuned.then(|| Sampler::new(self.cx, &moves, index, &arguments)).flatten();
        let sampler =
            sampler.filter(|sampler| sampler.cost(self.cx) < sampler.listing_cost.min(self.cx.cost(&tabulated)));
        let (generate, choose) = match pool {
            _ if sampler.is_some() => (Chooser::generate(&moves), chooser.draw()),
            _ if has_guards || !is_hot => (Chooser::generate(&tabulated), chooser.draw()),
            Some(pool) => (Expr::unit(), chooser.take_from(self.cx, pool, &moves)),
            None => (Expr::unit(), chooser.choose(self.cx, &tabulated)),
        };
        let looked_up = if catalogue.is_empty() || sampler.is_some() {
            Expr::unit()
        } else {
            let is_candidate =
                Expr::from(emitted(&tabulated).len() == 1).or(index.get().equals(i64::from(catalogue.marker)));
            is_candidate.then(catalogue.look_up(self.cx, index, &arguments))
        };

        let applied = self.cx.vars.add("applied", Type::Unit, Class::Marker);
        let argument = |at: usize, var: Var| arguments[at].get().unary(Op::Within(self.cx.vars[var].bounds));
        let case = |effect: &&Effect| {
            let leave = if has_guards { applied.leave() } else { Expr::unit() };
            with_arguments(effect, effect.guard.then(Expr::seq([effect.body.clone(), leave])), argument)
        };
        let cases = index.get().switch(effects.iter().map(case));
        let branchless = (is_hot && !has_guards).then(|| self.branchless(&effects, &index.get(), &arguments)).flatten();
        let effect = || index.get().switch(indexes.iter().map(|&effect| i64::from(effect).into()));
        let play = Expr::seq([looked_up, logged(self.logger, effect, &arguments), branchless.unwrap_or(cases)]);
        let until_played = |choose: Expr| {
            let attempt =
                arguments.iter().chain([&index]).fold(Expr::seq([choose, play]), |code, var| var.bind(0, code));
            // Drawing until a move passes its guard leaves the legal moves equally likely.
            if has_guards { applied.block(attempt.unary(Op::Loop(None))) } else { attempt }
        };
        match sampler {
            Some(sampler) => sampler.around(self.cx, self.aids.credit, [generate, choose], until_played),
            None => Expr::seq([generate, until_played(choose)]),
        }
    }

    fn branchless(&mut self, effects: &[&Effect], index: &Expr, arguments: &[Var]) -> Option<Expr> {
        let names: Vec<Var> = arguments.iter().map(|&argument| self.cx.vars.add_like(argument, Class::Bound)).collect();
        let case = |effect: &&Effect| with_arguments(effect, effect.body.clone(), |at, _| names[at].get());
        let cases: Vec<Expr> = effects.iter().map(case).collect();
        let either = Expr::new(Op::IsNative, []).choose(without_branches(self.cx, index, &cases)?, index.switch(cases));
        // An argument that an effect does not have is zero.
        let bounds = |at: usize| {
            let of =
                |effect: &&Effect| effect.arguments.get(at).map_or(Bounds::new(0, 0), |&var| self.cx.vars[var].bounds);
            effects.iter().map(of).reduce(Bounds::join).unwrap_or(Bounds::ANY)
        };
        let bind = |code, (at, name): (usize, &Var)| name.bind(arguments[at].get().unary(Op::Within(bounds(at))), code);
        Some(names.iter().enumerate().fold(either, bind))
    }
}
