//! Plays the random games that most concepts are read from.

use std::collections::BTreeSet;

use ludc_ir::Source;
use ludc_runtime::scrambled;

use super::endings::{GOALS, goals_of};
use super::moves::{Change, note_pieces};
use super::{Concept, Concepts};
use crate::internals::StateInternals;
use crate::secrets::{Known, everyone};
use crate::state::most_outcomes;
use crate::{Error, Game, Move, State};

const MOST_GAMES: u64 = 100;
/// No game is begun once so many moves have been made in all.
const MOST_MOVES: usize = 5_000;
/// A game is given up after so many moves.
const LONGEST: usize = 1_000;

struct Sampler<'a> {
    game: &'a Game,
    concepts: &'a mut Concepts,
    may_draw_in_play: bool,
    piece_kinds: BTreeSet<&'a str>,
    first_position: Option<Known>,
    moves: usize,
    choices: usize,
}

/// How one game came out.
#[derive(Default)]
struct Ending {
    rules: Vec<Source>,
    is_finished: bool,
    is_drawn: bool,
}

pub(super) fn play(game: &Game, concepts: &mut Concepts) -> Result<(), Error> {
    let may_draw_in_play = most_outcomes(game)?[1] > 0;
    let mut sampler = Sampler {
        game,
        concepts,
        may_draw_in_play,
        piece_kinds: BTreeSet::new(),
        first_position: None,
        moves: 0,
        choices: 0,
    };
    let mut endings = Vec::new();
    for seed in 0..MOST_GAMES {
        if sampler.moves < MOST_MOVES {
            endings.push(sampler.play_game(seed)?);
        }
    }
    sampler.sum_up(&endings);
    Ok(())
}

impl<'a> Sampler<'a> {
    fn play_game(&mut self, seed: u64) -> Result<Ending, Error> {
        let mut state = self.game.start(seed)?;
        let mut before = self.look(&mut state)?;
        let first = self.first_position.get_or_insert_with(|| before.clone());
        self.concepts.note(Concept::ChanceAtStart, *first != before);
        for ply in 0..LONGEST {
            let Some(mover) = state.mover() else { break };
            // The order in which moves are listed may change with the passes, but this one does not.
            let mut legal = state.legal_moves().to_vec();
            legal.sort_by_key(|legal| legal.label.parts().map(|&part| part));
            let played = legal[scrambled(seed, ply as u64) as usize % legal.len()];
            (self.moves, self.choices) = (self.moves + 1, self.choices + legal.len());
            let subgame = state.subgame();
            self.note_chance(&mut state, played)?;
            state.play(played)?;
            let after = self.look(&mut state)?;
            let rules = self.game.lowered.rules.of_subgame(subgame);
            if state.subgame() == subgame {
                Change { rules, mover, played, before: &before, after: &after }.note(self.concepts);
                self.concepts.note(Concept::Again, state.mover() == Some(mover) && self.game.players() > 1);
            }
            before = after;
        }
        let Some(ranks) = state.ranks() else { return Ok(Ending::default()) };
        let is_drawn = ranks.len() > 1 && !ranks.contains(&1.0);
        let lowered = &self.game.lowered;
        let (mut rules, is_at_limit) =
            lowered.rules.endings(&mut state.machine).map_err(|fault| lowered.fault(fault))?;
        // With two players the first result ends the game, though a later rule may hold too.
        rules.truncate(if self.game.players() <= 2 { 1 } else { usize::MAX });
        Ok(Ending { rules, is_finished: !is_at_limit, is_drawn: is_drawn && !is_at_limit })
    }

    /// The position with nothing hidden.
    fn look(&mut self, state: &mut State) -> Result<Known, Error> {
        let (known, rules) = (Known::of(state, 0)?, self.game.lowered.rules.of_subgame(state.subgame()));
        note_pieces(rules, &known, &mut self.piece_kinds, self.concepts);
        if rules.features.hidden && !self.concepts.has(Concept::Secrets) {
            self.concepts.note(Concept::Secrets, Known::of(state, everyone(self.game.players()))? != known);
        }
        Ok(known)
    }

    /// Tries a move with two seeds, and notes whether anything that the players meet differs.
    fn note_chance(&mut self, state: &mut State, tried: Move) -> Result<(), Error> {
        let has_dice = state.rules().equipment.dice().next().is_some();
        let is_known = self.concepts.has(Concept::ChanceInPlay) && self.concepts.has(Concept::Dice) == has_dice;
        if !self.may_draw_in_play || is_known {
            return Ok(());
        }
        let mut outcome_with = |seed: u64| {
            state.seed = seed;
            state.trying(tried, |after| {
                let labels: Vec<_> = after.legal_moves().iter().map(|legal| legal.label).collect();
                let dice: Vec<i32> = crate::dice_on_table(after)?.iter().map(|die| die.pips).collect();
                Ok((dice, after.view()?, labels, after.mover(), after.ranks().map(<[f64]>::to_vec)))
            })
        };
        let own_seed = self.moves as u64;
        if let (Some(one), Some(other)) = (outcome_with(!own_seed)?, outcome_with(own_seed)?) {
            self.concepts.note(Concept::ChanceInPlay, one != other);
            self.concepts.note(Concept::Dice, one.0 != other.0);
        }
        Ok(())
    }

    fn sum_up(self, endings: &[Ending]) {
        let Self { game, concepts, moves, .. } = self;
        let share = |holds: &dyn Fn(&Ending) -> bool| {
            endings.iter().filter(|ending| holds(ending)).count() as f64 / endings.len() as f64
        };
        let end_rules: Vec<_> = game.lowered.rules.end_rules.iter().map(|&rule| (rule, goals_of(game, rule))).collect();
        for goal @ (written, reached) in GOALS {
            let rules = || end_rules.iter().filter(|(_, goals)| goals.contains(&goal)).map(|(rule, _)| rule);
            concepts.note(written, rules().next().is_some());
            concepts.set(reached, share(&|ending| rules().any(|rule| ending.rules.contains(rule))));
        }
        concepts.set(Concept::PieceKinds, self.piece_kinds.len() as f64);
        concepts.set(Concept::Draws, share(&|ending| ending.is_drawn));
        concepts.set(Concept::Unfinished, share(&|ending| !ending.is_finished));
        concepts.set(Concept::Length, moves as f64 / endings.len() as f64);
        concepts.set(Concept::Branching, self.choices as f64 / moves.max(1) as f64);
    }
}
