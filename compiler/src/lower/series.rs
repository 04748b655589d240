//! Matches: several games, one after the other, for points.
//!
//! Each game is lowered as it would be alone, with variables of its own in one shared position. The match adds the
//! number of the game under way, which picks among their rules, and resets a game's variables whenever it begins.

use std::mem::take;

use ludc_grammar::{Code, Diagnostic, Origin, SourceMap};
use ludc_ir::typed::*;
use ludc_ir::{Class, Effect, Entry, Expr, Function, Op, Program, Turn, Type, Var};

use super::program::Text;
use super::{End, Lowering, Rules, program};
use crate::check::{Checked, Lazy};
use crate::code::Builder;
use crate::diagnostics::{Diagnostics, Limited, Limits};
use crate::scope::Purpose;
use crate::signature::kind;

/// A match that has gone on for so many games is a draw.
const MAX_MATCH_GAMES: i32 = 1_000;

#[derive(Clone, Debug)]
pub struct Subgame {
    pub name: String,
    pub option: Option<String>,
    /// The index of the game that follows.
    pub next: Option<Lazy<Int>>,
    /// The points for winning it.
    pub worth: Option<Lazy<Int>>,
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
    awards: Vec<Statement>,
}

/// The rules of a match, with those of each of its games, unless one of them has an error.
pub(super) fn rules(cx: &Lowering, series: &Match, load: Loader) -> Limited<Option<Rules>> {
    let current = cx.code.fresh("game", Type::Int, Class::State);
    let legs: Vec<_> =
        series.games.iter().enumerate().map(|(index, game)| leg(cx, game, current.set(index), load)).collect();
    let Some(legs) = legs.into_iter().collect::<Option<Vec<Leg>>>().filter(|legs| !legs.is_empty()) else {
        return Ok(None);
    };

    let turns = (1..=series.players).map(|mover| match_turn(cx, mover, series, &legs, current)).collect();
    cx.limits.check()?;
    let start = Function::entry(Entry::Start, Vec::new(), legs[0].begin.clone());
    let entries: Vec<_> = (0..legs[0].entries.len()).map(|index| forwarded(cx, current, &legs, index)).collect();
    let mut program = Program {
        name: series.name.clone(),
        vars: cx.code.vars().clone(),
        mover: cx.state.mover.var(),
        over: cx.standings.goes_on().negated().into_ir(),
        ranks: (1..=series.players).map(|player| cx.state.ranks.load(player).into_ir()).collect(),
        invariants: vec![Vec::new(); series.players],
        laws: Vec::new(),
        indexes: legs.iter().flat_map(|leg| leg.rules.program.indexes.clone()).collect(),
        turns,
        functions: cx.code.functions().iter().cloned().chain([start]).chain(entries).collect(),
        ..legs[0].rules.program.clone()
    };
    program.update_faults_of_calls();
    let own_sites = program::sites_needed(cx, program.bodies());
    program.sites = legs.iter().map(|leg| leg.rules.program.sites).fold(own_sites, usize::max);
    let rules = program::described(cx, program, legs[0].rules.equipment.clone());
    Ok(Some(Rules { subgames: legs.into_iter().map(|leg| leg.rules).collect(), ..rules }))
}

/// The function that passes a call from the host on to the game under way.
fn forwarded(cx: &Lowering, current: Var, legs: &[Leg], index: usize) -> Function {
    let model = &legs[0].entries[index];
    let params: Vec<Var> = model.params.iter().map(|&param| cx.code.vars_mut().add_like(param, Class::Bound)).collect();
    let mut body = current.get().switch(legs.iter().map(|leg| {
        let Function { params: own, body, .. } = &leg.entries[index];
        own.iter().zip(&params).fold(body.clone(), |body, (&own, given)| body.substitute(own, &given.get()))
    }));
    if model.entry == Some(Entry::Observe) {
        body = super::answers::asks_for_subgame(params[0]).choose(current, body);
    }
    Function { params, body, ..model.clone() }
}

fn leg(cx: &Lowering, game: &Subgame, selected: Expr, load: Loader) -> Option<Leg> {
    let first_origin = cx.code.origins().len();
    let lowered = load(game).and_then(|(checked, map)| {
        let (diagnostics, limits) = (Diagnostics::new(cx.calls, &map), Limits::new(cx.calls, &map));
        let code = Builder::new(cx.code.draft, cx.calls, &diagnostics);
        let leg = lowered_leg(
            cx,
            &Text::new(&checked, &code, &limits, cx.features.style, None, cx.outer_match)
                .with_turn_limit(cx.features.turn_limit),
            game,
            selected,
        );
        let mistake = diagnostics.found().into_iter().find(Diagnostic::is_error).or(limits.error());
        mistake.map_or(Ok(leg), |error| Err(Box::new(error)))
    });
    // The game's text is not the one that messages are drawn on.
    cx.code.origins()[first_origin..].fill(game.origin);
    let error = match lowered {
        Ok(Some(leg)) if leg.rules.program.players == cx.equipment.players => return Some(leg),
        Ok(_) => Diagnostic::error(
            Code::InvalidValue,
            format!("\"{}\" is not a game for {} players", game.name, cx.equipment.players),
        ),
        Err(cause) => Diagnostic::error(cause.code, format!("in \"{}\": {}", game.name, cause.message)),
    };
    cx.diagnostics.report_at(game.origin, error);
    None
}

/// There is none if the game's own text has an error, or is past a limit.
fn lowered_leg(outer: &Lowering, text: &Text, subgame: &Subgame, selected: Expr) -> Option<Leg> {
    let game = text.game().ok()??;
    let (first_var, totals) = (outer.code.vars().count(), outer.state);
    text.lowering(&game.equipment, text.features.with(&game.equipment), &game.rules, |cx| {
        let mut rules = program::rules(cx, &game).ok()?;
        let (mut entries, helpers): (Vec<_>, _) =
            take(&mut rules.program.functions).into_iter().partition(|function| function.entry.is_some());
        *cx.code.functions() = helpers;
        let start = entries.remove(entries.iter().position(|function| function.entry == Some(Entry::Start))?);

        // `worth` was written in the match, so that is where its mistakes are reported.
        let Lowering { diagnostics, limits, watcher, .. } = *outer;
        let in_match = Lowering { diagnostics, limits, watcher, ..cx.clone() };
        let awards = (1..=cx.equipment.players).map(|mover| awards(&in_match, mover, subgame, totals.scores)).collect();

        let own: Vec<Var> = cx.code.vars().iter().skip(first_var).map(|info| info.var).collect();
        let reset = Expr::seq(own.into_iter().filter(|var| var.class == Class::State).map(|var| reset(cx, var)));
        let begin = Expr::seq([selected, reset, start.body, totals.mover.set(cx.state.mover).into_ir()]);
        let origins = cx.code.origins().clone();
        Some(Leg { rules: Rules { origins, texts: cx.names.texts(), ..rules }, begin, entries, awards })
    })
}

fn awards(cx: &Lowering, mover: usize, game: &Subgame, scores: Array<Int>) -> Statement {
    let cx = &cx.in_turn(mover, Purpose { in_play: true, ..Purpose::default() });
    let worth = cx.lower_or(&game.worth, 1);
    let won = |player| cx.state.ranks.load(player).equals(2);
    // Ludii rounds the rank of a draw down, so between two players it is worth a point to each.
    let drew = |player| cx.state.ranks.load(player).equals(3).and(cx.equipment.players == 2).to_int();
    seq((1..=cx.equipment.players)
        .map(|player| scores.store(player, scores.load(player).plus(won(player).choose(&worth, drew(player))))))
}

/// Gives a variable the value that it has before a game is set up.
fn reset(cx: &Lowering, var: Var) -> Expr {
    let (len, initial) = (cx.code.vars()[var].len, cx.code.vars()[var].initial);
    match var.ty {
        Type::Int => var.set(initial),
        Type::Bool => var.set(initial != 0),
        Type::Array => cx.code.range("index", 0, len, |index| Array::<Int>::new(var).store(index, initial)).into_ir(),
        Type::SitesArray => Expr::seq((0..len).map(|index| var.store(index, Expr::no_sites()))),
        other => var.set(Expr::zero(other)),
    }
}

fn match_turn(cx: &Lowering, mover: usize, series: &Match, legs: &[Leg], current: Var) -> Turn {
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

    let cx = &cx.in_turn(mover, Purpose { in_play: true, ..Purpose::default() });
    let (state, End(end)) = (cx.state, cx.lower(&series.end));
    let following =
        series.games.iter().enumerate().map(|(index, game)| cx.lower_or(&game.next, (index + 1) % legs.len()));
    let following = current.get().switch(following.map(Int::into_ir));
    let no_such_game = cx.code.fault("this match has no game with that number").into_ir();
    let go_on = following.switch(legs.iter().map(|leg| leg.begin.clone()).chain([no_such_game]));
    let limit = state.moves.get().at_least(MAX_MATCH_GAMES).then(cx.standings.draw());
    let played = current.get().switch(legs.iter().zip(turns).map(|(leg, turn)| {
        let game = &leg.rules.program;
        Expr::seq([
            turn.finish.clone(),
            game.over.choose(leg.awards[mover - 1].ir(), state.mover.var().set(game.mover)),
        ])
    }));
    let is_over = current.get().switch(legs.iter().map(|leg| leg.rules.program.over.clone()));
    let between_games =
        seq([state.moves.increase(1), end, limit, cx.standings.goes_on().then(Statement::from_ir(go_on))]).into_ir();
    Turn { mover: Some(mover), moves, effects, finish: Expr::seq([played, is_over.then(between_games)]) }
}
