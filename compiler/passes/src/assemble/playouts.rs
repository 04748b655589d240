//! The playout loop, which is the entry `Playouts`.
//!
//! ```text
//! for round in 0..count {
//!     restore the position
//!     'game { loop { if mover == 1 { a ply of P1 }; if mover == 2 { a ply of P2 } } }
//!     count the result
//! }
//! ```
//!
//! A playout shows nobody its positions, so it keeps up only the state that decides the game. If there is little of
//! that, it is kept in local variables, which the JIT holds in registers.

use ludc_ir::{Class, Entry, Expr, Function, Op, Program, Tally, Turn, Type, Var, VarSet};

use super::candidates::Tabulator;
use super::canonical::unify_moves;
use super::ply::{Aids, Logger, ply};
use super::pool::Pool;
use super::{MoveLog, derived, sampling};
use crate::constants::first_position;
use crate::context::{Context, Snapshot};
use crate::dead::{drop_dead_state, read_by_callees};
use crate::optimiser::{MOST_NODES, known_at};
use crate::rename::{freshen, replace};
use crate::{Level, dead, early_exits, propagate, sink};

/// With more words of state than this, the registers would not hold them anyway.
const MOST_LOCAL_WORDS: usize = 20;
/// In a larger game, one more variable to keep up makes no difference.
const SMALL_GAME: usize = 2000;

/// Code that a faster way of playing needs, round the games themselves.
#[derive(Default)]
pub(super) struct Upkeep {
    pub once: Vec<Expr>,
    pub each_game: Vec<Expr>,
    /// What one game leaves for the next.
    pub lasting: Vec<Var>,
}

/// The entries `Playouts` and `Tally`.
pub(super) fn entries(program: &mut Program, level: Level, mut log: Option<&mut MoveLog>) -> [Function; 2] {
    let start = if level == Level::Full { first_position(program) } else { Snapshot::default() };
    let mut own = Program { vars: std::mem::take(&mut program.vars), ..program.clone() };
    if level == Level::Full {
        own.functions
            .iter_mut()
            .filter(|function| function.entry.is_some())
            .for_each(|entry| entry.body = Expr::unit());
        own.turns
            .iter_mut()
            .flat_map(|turn| &mut turn.effects)
            .for_each(|effect| effect.label = effect.label.map(|_| 0.into()));
        drop_dead_state(&mut own, &start);
        let stand_ins = unify_moves(&mut own, &start);
        log.iter_mut().for_each(|log| log.stand_ins.clone_from(&stand_ins));
    }
    program.vars = std::mem::take(&mut own.vars);
    let mut cx = Context::new(&mut program.vars, program.sites, &start);
    let mut tabulator = Tabulator::new();
    if level == Level::Full {
        for body in own.turns.iter_mut().flat_map(Turn::bodies_mut) {
            *body = tabulator.searches(&mut cx, body);
        }
    }
    let totals: Vec<Var> =
        (0..=Tally::wins(own.players)).map(|_| cx.vars.add("total", Type::Int, Class::Port)).collect();
    let [count, index] = ["count", "index"].map(|name| cx.vars.add(name, Type::Int, Class::Bound));
    let (mut upkeep, log) = (Upkeep::default(), log.as_deref());
    upkeep.once.extend(log.map(MoveLog::clear));
    upkeep.lasting.extend(log.into_iter().flat_map(MoveLog::ports));
    let mut builder = Builder { cx: &mut cx, program: &own, level, totals: &totals, upkeep, tabulator, log };
    let body = builder.playouts(count);
    let tally = index.get().switch(totals.iter().map(|total| total.get()));
    [Function::entry(Entry::Playouts, vec![count], body), Function::entry(Entry::Tally, vec![index], tally)]
}

struct Builder<'a, 'b> {
    cx: &'a mut Context<'b>,
    program: &'a Program,
    level: Level,
    totals: &'a [Var],
    upkeep: Upkeep,
    tabulator: Tabulator,
    log: Option<&'a MoveLog>,
}

impl Builder<'_, '_> {
    fn label(&mut self, name: &str) -> Var {
        self.cx.vars.add(name, Type::Unit, Class::Marker)
    }

    fn playouts(&mut self, count: Var) -> Expr {
        let game = self.game();
        let rounds = if self.level == Level::Full && game.size() <= MOST_NODES {
            self.fast_rounds(&game, count)
        } else {
            self.rounds(&self.with_upkeep(&game), &VarSet::default(), count)
        };
        Expr::seq(self.totals.iter().map(|total| total.set(0)).chain(self.upkeep.once.drain(..)).chain([rounds]))
    }

    fn fast_rounds(&mut self, game: &Expr, count: Var) -> Expr {
        let game = freshen(self.cx.vars, game);
        let game = self.tidy(&game);
        let plain = self.rounds_in_registers(&self.with_upkeep(&game), count);
        // On the VM the upkeep of facts would cost more than it saves.
        let Some(followed) = derived::with_facts(self.cx, &game, &mut self.upkeep) else { return plain };
        let followed = freshen(self.cx.vars, &self.with_upkeep(&followed));
        let followed = self.tidy(&followed);
        Expr::new(Op::IsNative, []).choose(self.rounds_in_registers(&followed, count), plain)
    }

    fn with_upkeep(&self, game: &Expr) -> Expr {
        Expr::seq(self.upkeep.each_game.iter().chain([game]).cloned())
    }

    fn rounds_in_registers(&mut self, game: &Expr, count: Var) -> Expr {
        self.rounds(game, &self.fit_for_registers(game), count)
    }

    /// Each game starts from the position, so nothing that it leaves behind is read.
    fn rounds(&mut self, game: &Expr, local: &VarSet, count: Var) -> Expr {
        let changed: Vec<_> =
            game.writes().iter().filter(|var| var.class == Class::State || local.contains(*var)).collect();
        let (local, saved): (Vec<_>, Vec<_>) = changed.into_iter().partition(|&var| local.contains(var));
        let local: Vec<_> = local.into_iter().map(|var| (var, self.cx.vars.add_like(var, Class::Local))).collect();
        let saved: Vec<_> = saved.into_iter().map(|var| (var, self.cx.vars.add_like(var, Class::Bound))).collect();

        let game = replace(game, &local.iter().copied().collect());
        let game = local.iter().fold(game, |game, &(var, copy)| copy.bind(var, game));
        let restore = Expr::seq(saved.iter().map(|&(var, copy)| var.set(copy)));
        let rounds = self.cx.vars.add("round", Type::Int, Class::Bound).for_range(0, count, Expr::seq([restore, game]));
        saved.iter().fold(rounds, |body, &(var, copy)| copy.bind(var, body))
    }

    fn tidy(&mut self, game: &Expr) -> Expr {
        let game = propagate::propagate(self.cx, game, &[]);
        let lasting = self.totals.iter().chain(&self.upkeep.lasting).copied().collect();
        let mut game = dead::drop_stores_unless_read(self.cx, &game, lasting);
        if game.size() <= SMALL_GAME {
            let needed = read_by_callees(self.program, [&game]);
            dead::drop_unread_state(self.cx, &mut [&mut game], needed);
        }
        sink::sink(self.cx, &game)
    }

    fn fit_for_registers(&self, game: &Expr) -> VarSet {
        let (shared, set_words) = (read_by_callees(self.program, [game]), self.cx.sites.div_ceil(64));
        let words = |var: Var| match var.ty {
            _ if shared.contains(var) || var.class == Class::Marker => None,
            _ if self.totals.contains(&var) || self.upkeep.lasting.contains(&var) => None,
            Type::Bool | Type::Int => Some(1),
            Type::Sites if set_words <= 2 => Some(set_words),
            _ => None,
        };
        let fitting: VarSet = game.writes().iter().filter(|&var| words(var).is_some()).collect();
        if fitting.iter().filter_map(words).sum::<usize>() <= MOST_LOCAL_WORDS { fitting } else { VarSet::default() }
    }

    fn game(&mut self) -> Expr {
        let (program, done) = (self.program, self.label("game"));
        // Where the result is known, counting it folds to one addition.
        let counts_at_exits = self.level == Level::Full && program.players <= 2;
        let count = self.count_result();
        let (exit, after) = if counts_at_exits {
            (Expr::seq([count, done.leave()]).seldom(), Expr::unit())
        } else {
            (done.leave(), count)
        };
        let pool =
            (self.level == Level::Full).then(|| Pool::for_turns(self.cx, &program.turns, &mut self.upkeep)).flatten();
        let aids = Aids { pool, credit: self.cx.vars.add("credit", Type::Int, Class::Port) };
        let mut plies = Vec::new();
        for turn in &program.turns {
            let assumed = known_at(program.mover, &program.invariants, turn)
                .into_iter()
                .map(|(var, value)| Expr::new(Op::Assume(var, value), []));
            let mut finish = turn.finish.clone();
            if self.level == Level::Full {
                finish = early_exits::with_exits(self.cx, &finish, &program.over, &exit);
            }
            let finish = Expr::seq([finish, program.over.then(&exit)]);
            let plies_so_far = self.totals[Tally::PLIES];
            let logger = self.log.map(|log| Logger { log, number: plies_so_far });
            let played = ply(self.cx, turn, &finish, &aids, &mut self.tabulator, self.level, logger);
            let counted = Expr::seq(assumed.chain([Expr::new(Op::NewMove, []), plies_so_far.increase(1), played]));
            plies.push(turn.mover.map_or(counted.clone(), |player| program.mover.get().equals(player).then(counted)));
        }
        if plies.iter().any(|ply| ply.uses(aids.credit)) {
            self.upkeep.each_game.push(aids.credit.set(sampling::FIRST_CREDIT));
        }
        Expr::seq([done.block(Expr::seq([program.over.then(&exit), Expr::seq(plies).unary(Op::Loop(None))])), after])
    }

    /// The winners are those of the best rank, unless everyone shares it.
    fn count_result(&self) -> Expr {
        let ranks = &self.program.ranks;
        let wins = |rank: &Expr| {
            let is_best = Expr::all_of(ranks.iter().map(|other| other.equals(0).or(rank.at_most(other))));
            let is_ahead = Expr::any_of(ranks.iter().map(|other| other.differs(rank)));
            if ranks.len() == 1 { rank.equals(2) } else { rank.greater(0).and(is_best).and(is_ahead) }
        };
        let count = |(player, rank)| self.totals[Tally::wins(player)].increase(wins(rank).to_int());
        let nobody = Expr::any_of(ranks.iter().map(wins)).negated();
        Expr::seq((1..).zip(ranks).map(count).chain([self.totals[Tally::DRAWS].increase(nobody.to_int())]))
    }
}
