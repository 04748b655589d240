//! Dice: as a person is shown them, and for a program that wants to go through every throw or to choose one.

use super::StateInternals;
use crate::{Error, Game, State};

impl Game {
    /// The pips on each face of each die.
    pub fn dice(&self) -> Vec<Vec<i32>> {
        self.lowered.rules.equipment.dice().map(|die| die.faces.clone()).collect()
    }

    /// Every way for all the dice to land, as the index of each one's face. They are equally likely. A game with no
    /// dice has one throw, which is empty.
    pub fn throws(&self) -> impl Iterator<Item = Vec<u32>> + use<> {
        let faces: Vec<usize> = self.dice().iter().map(Vec::len).collect();
        std::iter::successors(Some(vec![0; faces.len()]), move |throw| {
            let die = throw.iter().zip(&faces).position(|(&face, &faces)| face as usize + 1 < faces)?;
            Some([&vec![0; die], &[throw[die] + 1][..], &throw[die + 1..]].concat())
        })
    }

    /// Whether it names one face of each die.
    pub(crate) fn has_throw(&self, throw: &[u32]) -> bool {
        let dice = self.dice();
        dice.len() == throw.len() && dice.iter().zip(throw).all(|(faces, &face)| (face as usize) < faces.len())
    }

    /// Like [`start`](Self::start), with the dice for the first move landing as `throw` says.
    ///
    /// # Errors
    /// As for [`State::play_with_throw`].
    pub fn start_with_throw(&self, seed: u64, throw: &[u32]) -> Result<State, Error> {
        let mut state = State::new(self, seed);
        state.with_throw(throw, State::restart)?;
        Ok(state)
    }
}

impl State {
    /// Like [`play`](Self::play), with any dice that are rolled landing as `throw` says. The dice that decide the next
    /// legal moves are rolled now, on reaching their position. Other chance still comes from the seed.
    ///
    /// # Errors
    /// As for [`play`](Self::play), and if `throw` is not one of [`Game::throws`].
    pub fn play_with_throw(&mut self, chosen: crate::Move, throw: &[u32]) -> Result<(), Error> {
        self.with_throw(throw, |state| state.play(chosen))
    }

    fn with_throw(&mut self, throw: &[u32], act: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        if !self.game.has_throw(throw) {
            let dice = self.game.dice();
            return Err(Error::Move(format!("{throw:?} does not name one face of each of the dice {dice:?}")));
        }
        self.force_dice(Some(throw));
        let outcome = act(self);
        self.force_dice(None);
        outcome
    }
}

/// A throw that leads to this position from the one before it, or from nothing if it is the first. There may be none, if
/// one move rolls a die twice.
pub fn throw_behind(state: &State) -> Option<Vec<u32>> {
    const MOST_TRIED: usize = 10_000;
    let (mut earlier, last) = (state.clone(), state.history().last().map(|(_, played)| played));
    earlier.undo();
    state.game.throws().take(MOST_TRIED).find(|throw| {
        let outcome = earlier.with_throw(throw, |it| match last {
            Some(played) => it.play(played),
            None => it.restart(),
        });
        let is_same = outcome.is_ok() && earlier.position() == state.position();
        if outcome.is_ok() {
            earlier.undo();
        }
        is_same
    })
}

/// A die, as it lies before the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShownDie {
    /// What it shows.
    pub pips: i32,
    /// Whether a move of this turn has spent it.
    pub is_used: bool,
}

/// The roll that decides the legal moves.
///
/// In `(do (roll) next:…)` the roll is part of each move, so the position's own dice still show the roll before it.
pub fn dice_on_table(state: &mut State) -> Result<Vec<ShownDie>, Error> {
    let faces = state.view()?.dice;
    let mut readings = |kind: &str| -> Result<Option<Vec<i32>>, Error> {
        (1..=faces.len()).map(|die| state.gauge(&format!("die {die} {kind}"))).collect()
    };
    let (thrown, left) = (readings("thrown")?, readings("left")?.unwrap_or_else(|| faces.clone()));
    if let Some(thrown) = thrown {
        // When a throw repeats the last, no move can tell the two apart.
        let goes_on = thrown == faces && state.is_mid_turn() && left.iter().any(|&pips| pips != 0);
        if !goes_on && moves_bring(state, &thrown)? {
            return Ok(thrown.into_iter().map(|pips| ShownDie { pips, is_used: false }).collect());
        }
    }
    Ok(faces.into_iter().zip(left).map(|(pips, left)| ShownDie { pips, is_used: left == 0 && pips != 0 }).collect())
}

/// Whether the legal moves turn the dice to these pips.
fn moves_bring(state: &mut State, pips: &[i32]) -> Result<bool, Error> {
    let legal = state.legal_moves();
    for tried in [legal.first(), legal.last()].map(Option::<&_>::copied).into_iter().flatten() {
        if state.trying(tried, |after| after.view())?.is_some_and(|view| view.dice == pips) {
            return Ok(true);
        }
    }
    Ok(false)
}
