//! Makes a program of a sheet: adds the turn order, the end of the game and the entries to a way of keeping its position.

use std::sync::Arc;

use ludc_grammar::Origin;
use ludc_ir::{Class, Entry, Expr, Function, Program, Type, Var};

use super::board::{self, Placing};
use super::game::Game;
use super::sheet::Sheet;
use super::storage::{Storage, fault};
use super::{Fallible, joins, sets};
use crate::lower::{Fact, MOVE_LIMIT, Question, Rules};
use crate::position::Style;

struct Lowerer<'a> {
    game: &'a Game<'a>,
    storage: Storage,
    mover: Var,
    over: Var,
    moves: Var,
    move_limit: usize,
    ranks: Var,
}

/// The plain style always takes joins, so that tests can compare the two ways.
pub(super) fn rules(sheet: &Sheet, game: &Game, style: Style, turn_limit: Option<usize>) -> Fallible<Rules> {
    let move_limit = turn_limit.map_or(MOVE_LIMIT, |each| each.saturating_mul(game.roles.len()).min(MOVE_LIMIT));
    let as_sets = if style == Style::Plain { None } else { sets::storage(game) };
    let mut storage = as_sets.map_or_else(|| joins::storage(game), Ok)?;
    let [mover, over, moves, ranks] =
        [("mover", Type::Int), ("over", Type::Bool), ("moves", Type::Int), ("ranks", Type::Array)]
            .map(|(name, ty)| storage.vars.add(name, ty, Class::State));
    (storage.vars[mover].initial, storage.vars[ranks].len) = (1, game.roles.len() + 1);
    let (equipment, placings) = board::guess(game);
    let program =
        Lowerer { game, storage, mover, over, moves, move_limit, ranks }.program(&placings, equipment.total_sites);
    let (atoms, terms) = (&game.grounded.atoms, &game.grounded.terms);
    let mut facts =
        Vec::from_iter(game.facts.iter().map(|&fact| Fact { text: terms.text(atoms.value(fact)), site: None }));
    placings.iter().for_each(|placing| facts[game.places[&placing.fact]].site = Some(placing.site));
    let origins = sheet.sentences.iter().map(|sentence| sentence.origin);
    Ok(Rules {
        program,
        equipment: Arc::new(equipment),
        texts: (0..game.legals.len()).map(|index| terms.text(game.action(index))).collect(),
        facts,
        origins: std::iter::once(Origin::default()).chain(origins).collect(),
        whole: sheet.sentences.first().map(|sentence| sentence.origin).unwrap_or_default(),
        end_rules: Vec::new(),
        homes: Vec::new(),
        gauges: Vec::new(),
        advice: Default::default(),
        keeps_scores: true,
        features: Default::default(),
        subgames: Vec::new(),
    })
}

impl Lowerer<'_> {
    fn program(mut self, placings: &[Placing], sites: usize) -> Program {
        let (players, settle) = (self.game.roles.len(), self.settle());
        let [player, question, index, site, level] = ["player", "question", "index", "site", "level"]
            .map(|name| self.storage.vars.add(name, Type::Int, Class::Bound));
        let Storage { vars, functions, sites: set_size, start, holds, scores, mut turns, .. } = self.storage;
        let mut pieces = vec![Expr::from(0); sites];
        for placing in placings.iter().filter(|placing| placing.piece > 0) {
            let is_there = holds(self.game.places[&placing.fact].into());
            pieces[placing.site] = is_there.choose(placing.piece, &pieces[placing.site]);
        }
        let answers = crate::lower::answering(
            question,
            [
                (Question::Height, 1.into()),
                (Question::Piece, site.get().switch(pieces)),
                (Question::Count, 1.into()),
                (Question::Score, Expr::seq([scores.preparation, index.get().minus(1).switch(scores.values)])),
                (Question::Endings, self.moves.get().at_least(self.move_limit).to_int()),
                (Question::Fact, holds(index.get()).to_int()),
            ],
        );
        let entries = [
            (Entry::Start, vec![], Expr::seq([start, settle.clone()])),
            (Entry::Observe, vec![question, index, site, level], answers),
            (Entry::Agent, vec![player], player.get()),
            (Entry::Guess, vec![player], Expr::unit()),
        ];
        for turn in &mut turns {
            turn.finish = Expr::seq([turn.finish.clone(), self.moves.increase(1), settle.clone()]);
        }
        let entries = entries.map(|(entry, params, body)| Function::entry(entry, params, body));
        Program {
            name: String::new(),
            players,
            sites: set_size,
            site_names: Vec::new(),
            vars,
            mover: self.mover,
            over: self.over.get(),
            ranks: (1..=players).map(|player| self.ranks.load(player)).collect(),
            invariants: vec![Vec::new(); players],
            laws: Vec::new(),
            indexes: Vec::new(),
            turns,
            functions: functions.into_iter().chain(entries).collect(),
        }
    }

    /// Ends the game, or finds who is to move.
    fn settle(&mut self) -> Expr {
        let (game, end) = (self.game, self.end());
        let (is_terminal, controls) = self.storage.standing.values.split_first().expect("`terminal` comes first");
        let is_clear = Expr::sum_of(controls.iter().map(Expr::to_int)).equals(1).or(game.roles.len() == 1);
        let holders = controls.iter().zip(&game.controls);
        let hand_over =
            holders.fold(Expr::unit(), |other, (holds, control)| holds.choose(self.mover.set(control.1), other));
        let message = "`control` must name exactly one role until the game is over";
        let go_on = is_clear.choose(hand_over, fault(game, game.controls.iter().map(|control| control.0), message));
        let is_over = is_terminal.or(self.moves.get().at_least(self.move_limit));
        Expr::seq([self.storage.standing.preparation.clone(), is_over.choose(end, go_on)])
    }

    /// Ranks the players by their scores.
    fn end(&mut self) -> Expr {
        let scores =
            Vec::from_iter(self.game.roles.iter().map(|_| self.storage.vars.add("score", Type::Int, Class::Bound)));
        let rank = |own: &Var| match scores[..] {
            [_] => own.get().at_least(self.game.winning_score()).choose(2, 0),
            _ => Expr::sum_of(
                scores.iter().map(|other| other.get().greater(*own).to_int().plus(other.get().at_least(*own).to_int())),
            )
            .plus(1),
        };
        let ranks = (1..).zip(&scores).map(|(player, own)| self.ranks.store(player, rank(own)));
        let ranked = Expr::seq(ranks.chain([self.over.set(true)]));
        let with_scores =
            scores.iter().zip(&self.storage.scores.values).fold(ranked, |body, (own, value)| own.bind(value, body));
        Expr::seq([self.storage.scores.preparation.clone(), with_scores])
    }
}
