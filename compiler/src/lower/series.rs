//! Matches: several games, one after the other, for points.
//!
//! Each game is lowered as it would be alone, with variables of its own in one shared position. The match adds the
//! number of the game under way, which picks among their rules, and resets a game's variables whenever it begins.

use std::mem::{swap, take};
use std::sync::Arc;

use ludc_grammar::{Code, Diagnostic, Origin, SourceMap};
use ludc_ir::{Class, Effect, Entry, Expr, Function, Op, Program, Turn, Type, Var};

use super::{End, Game, Lowering, Purpose, Rules};
use crate::check::Checked;
use crate::equipment::Equipment;
use crate::signature::{Lazy, kind};

/// A match that has gone on for so many games is a draw.
const MAX_MATCH_GAMES: i32 = 1_000;

#[derive(Clone, Debug)]
pub struct Subgame {
    pub name: String,
    pub option: Option<String>,
    /// The index of the game that follows.
    pub next: Option<Lazy<Expr>>,
    /// The points for winning it.
    pub worth: Option<Lazy<Expr>>,
    pub origin: Origin,
}

pub struct Match {
    pub name: String,
    pub players: usize,
    pub games: Vec<Subgame>,
    pub end: Lazy<End>,
}

kind!(Subgame, "a `(subgame …)`");
kind!(Match, "a match");

/// Finds and checks one game of a match.
pub type Loader<'a> = &'a dyn Fn(&Subgame) -> Result<(Checked, SourceMap), Box<Diagnostic>>;

/// One game of a match, lowered.
struct Leg {
    rules: Rules,
    /// Makes it the game under way, in its first position.
    begin: Expr,
    /// The other functions that the host calls. Every game has the same ones, in the same order.
    entries: Vec<Function>,
    /// By mover: adds its result to the scores of the match.
    awards: Vec<Expr>,
}

impl Lowering {
    /// The program of a match, and the rules of each of its games.
    pub(super) fn series(&mut self, series: Match, load: Loader) -> Option<(Program, Vec<Rules>)> {
        self.equipment = Arc::new(Equipment { players: series.players, ..Equipment::default() });
        self.features.passes_go_on = true;
        self.furnish();
        self.outer_match = Some(self.state);
        let current = self.fresh("game", Type::Int, Class::State);
        let legs: Vec<_> =
            series.games.iter().enumerate().map(|(index, game)| self.leg(game, current.set(index), load)).collect();
        let legs = legs.into_iter().collect::<Option<Vec<Leg>>>()?;

        let turns = (1..=series.players).map(|mover| self.match_turn(mover, &series, &legs, current)).collect();
        let start = Function::entry(Entry::Start, Vec::new(), legs.first()?.begin.clone());
        let entries: Vec<_> = (0..legs[0].entries.len()).map(|index| self.forwarded(current, &legs, index)).collect();
        let mut program = Program {
            name: series.name,
            vars: self.vars.clone(),
            mover: self.state.mover,
            over: self.goes_on().negated(),
            ranks: (1..=series.players).map(|player| self.state.ranks.load(player)).collect(),
            invariants: vec![Vec::new(); series.players],
            laws: Vec::new(),
            turns,
            functions: take(&mut self.functions).into_iter().chain([start]).chain(entries).collect(),
            ..legs[0].rules.program.clone()
        };
        program.update_faults_of_calls();
        program.sites =
            legs.iter().map(|leg| leg.rules.program.sites).fold(self.sites_needed(program.bodies()), usize::max);
        self.equipment = legs[0].rules.equipment.clone();
        Some((program, legs.into_iter().map(|leg| leg.rules).collect()))
    }

    /// The function that passes a call from the host on to the game under way.
    fn forwarded(&mut self, current: Var, legs: &[Leg], index: usize) -> Function {
        let model = &legs[0].entries[index];
        let params: Vec<Var> = model.params.iter().map(|&param| self.vars.add_like(param, Class::Bound)).collect();
        let mut body = current.get().switch(legs.iter().map(|leg| {
            let Function { params: own, body, .. } = &leg.entries[index];
            own.iter().zip(&params).fold(body.clone(), |body, (&own, given)| body.substitute(own, &given.get()))
        }));
        if model.entry == Some(Entry::Observe) {
            body = crate::observe::asks_for_subgame(params[0]).choose(current, body);
        }
        Function { params, body, ..model.clone() }
    }

    /// Hands the parts of the program that all the games share to another lowering, or takes them back.
    fn lend_program(&mut self, other: &mut Self) {
        swap(&mut self.vars, &mut other.vars);
        swap(&mut self.functions, &mut other.functions);
        swap(&mut self.origins, &mut other.origins);
    }

    fn leg(&mut self, game: &Subgame, selected: Expr, load: Loader) -> Option<Leg> {
        let first_origin = self.origins.len();
        let lowered = load(game).and_then(|(checked, map)| {
            let mut inner = Self::new(&checked, &map);
            inner.outer_match = self.outer_match;
            self.lend_program(&mut inner);
            let leg = crate::guarded(|| inner.as_leg(&checked, game, selected, self));
            self.lend_program(&mut inner);
            let mistake = inner.calls.take_diagnostics().into_iter().find(Diagnostic::is_error);
            mistake.map_or(leg, |error| Err(Box::new(error)))
        });
        // The game's text is not the one that messages are drawn on.
        self.origins[first_origin..].fill(game.origin);
        let error = match lowered {
            Ok(Some(leg)) if leg.rules.program.players == self.players() => return Some(leg),
            Ok(_) => Diagnostic::error(
                Code::InvalidValue,
                format!("\"{}\" is not a game for {} players", game.name, self.players()),
            ),
            Err(cause) => Diagnostic::error(cause.code, format!("in \"{}\": {}", game.name, cause.message)),
        };
        self.report_at(game.origin, error);
        None
    }

    fn as_leg(&mut self, checked: &Checked, game: &Subgame, selected: Expr, outer: &mut Self) -> Option<Leg> {
        let (first_var, totals) = (self.vars.count(), outer.state);
        let Game(parts) = self.lower(&checked.game::<Game>());
        let mut program = parts.map(|(name, rules)| self.program(name, rules))?;
        let mut entries: Vec<Function>;
        (entries, self.functions) =
            take(&mut program.functions).into_iter().partition(|function| function.entry.is_some());
        let start = entries.remove(entries.iter().position(|function| function.entry == Some(Entry::Start))?);

        // `worth` was written in the match, so that is where its mistakes are reported.
        swap(&mut self.calls, &mut outer.calls);
        let awards = (1..=self.players()).map(|mover| self.awards(mover, game, totals.scores)).collect();
        swap(&mut self.calls, &mut outer.calls);

        let own: Vec<Var> =
            self.vars.iter().skip(first_var).map(|info| info.var).filter(|var| var.class == Class::State).collect();
        let reset = Expr::seq(own.into_iter().map(|var| self.reset(var)));
        let begin = Expr::seq([selected, reset, start.body, totals.mover.set(self.state.mover)]);
        Some(Leg { rules: self.rules_of(program, Vec::new()), begin, entries, awards })
    }

    fn awards(&mut self, mover: usize, game: &Subgame, scores: Var) -> Expr {
        self.enter_turn(mover, Purpose { in_play: true, ..Purpose::default() });
        let worth = self.lower_or(&game.worth, 1);
        let won = |player| self.state.ranks.load(player).equals(2);
        // Ludii rounds the rank of a draw down, so between two players it is worth a point to each.
        let drew = |player| self.state.ranks.load(player).equals(3).and(self.players() == 2).to_int();
        Expr::seq(
            (1..=self.players())
                .map(|player| scores.store(player, scores.load(player).plus(won(player).choose(&worth, drew(player))))),
        )
    }

    /// Gives a variable the value that it has before a game is set up.
    fn reset(&mut self, var: Var) -> Expr {
        let (len, initial) = (self.vars[var].len, self.vars[var].initial);
        match var.ty {
            Type::Int => var.set(initial),
            Type::Bool => var.set(initial != 0),
            Type::Array => self.range("index", 0, len, |_, index| var.store(index, initial)),
            Type::SitesArray => Expr::seq((0..len).map(|index| var.store(index, Expr::no_sites()))),
            other => var.set(Expr::zero(other)),
        }
    }

    fn match_turn(&mut self, mover: usize, series: &Match, legs: &[Leg], current: Var) -> Turn {
        let turns: Vec<&Turn> = legs.iter().map(|leg| &leg.rules.program.turns[mover - 1]).collect();
        let forced_passes = current.get().switch(turns.iter().map(|turn| turn.effects[0].body.clone()));
        let mut effects = vec![Effect { body: forced_passes, ..turns[0].effects[0].clone() }];
        let moves = current.get().switch(turns.iter().map(|turn| {
            let offset = effects.len() as u32 - 1;
            effects.extend(turn.effects[1..].iter().cloned());
            turn.moves.rewrite(&mut |node| match *node.op() {
                Op::Emit(effect) => Expr::new(Op::Emit(effect + offset), node.args().iter().cloned()),
                _ => node,
            })
        }));

        self.enter_turn(mover, Purpose { in_play: true, ..Purpose::default() });
        let (state, End(end)) = (self.state, self.lower(&series.end));
        let following =
            series.games.iter().enumerate().map(|(index, game)| self.lower_or(&game.next, (index + 1) % legs.len()));
        let following = current.get().switch(following);
        let no_such_game = self.fault("this match has no game with that number");
        let go_on = following.switch(legs.iter().map(|leg| leg.begin.clone()).chain([no_such_game]));
        let limit = state.moves.get().at_least(MAX_MATCH_GAMES).then(self.draw());
        let played = current.get().switch(legs.iter().zip(turns).map(|(leg, turn)| {
            let game = &leg.rules.program;
            Expr::seq([
                turn.finish.clone(),
                game.over.choose(leg.awards[mover - 1].clone(), state.mover.set(game.mover)),
            ])
        }));
        let is_over = current.get().switch(legs.iter().map(|leg| leg.rules.program.over.clone()));
        let between_games = Expr::seq([state.moves.increase(1), end, limit, self.goes_on().then(go_on)]);
        Turn { mover: Some(mover), moves, effects, finish: Expr::seq([played, is_over.then(between_games)]) }
    }
}
