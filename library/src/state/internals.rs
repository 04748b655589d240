//! The methods of [`Move`] and [`State`] that are not public.

use std::hash::Hash;
use std::sync::Arc;

use ludc_compiler::Rules;
use ludc_compiler::observe::View;
use ludc_ir::{Label, MoveKind};

use super::{Fate, History, Luck, Ply};
use crate::internals::GameInternals;
use crate::notation::Notation;
use crate::{Error, Game, Move, State};

/// The methods of [`Move`] that are not public.
#[doc(hidden)]
pub trait MoveInternals {
    fn label(self) -> Label;
    /// Where it comes from and goes to, [packed](crate::notation::packed), if it is a move on sites.
    fn sites(self) -> Option<[i64; 2]>;
    /// The piece that it adds or promotes to.
    fn piece(self) -> Option<i64>;
}

impl MoveInternals for Move {
    fn label(self) -> Label {
        self.label
    }

    fn sites(self) -> Option<[i64; 2]> {
        self.label.move_kind().has_sites().then_some([self.label.from, self.label.to])
    }

    fn piece(self) -> Option<i64> {
        (self.label.move_kind() == MoveKind::Piece).then_some(self.label.what)
    }
}

/// Writes the legal moves of one position, even after its state has moved on.
#[derive(Clone)]
pub struct Speller(Arc<(Game, Arc<Ply>)>);

impl Speller {
    /// A move in words that mean just that one.
    pub fn spell(&self, chosen: Move) -> String {
        let (game, ply) = &*self.0;
        ply.spell(game, chosen)
    }
}

/// The methods of [`State`] that are not public.
#[doc(hidden)]
pub trait StateInternals {
    fn game(&self) -> &Game;
    /// The rules that name the sites and pieces of this position. In a match, they are the current game's.
    fn rules(&self) -> &Rules;
    /// What stands on each site, with the dice and the scores.
    fn view(&mut self) -> Result<View, Error>;
    /// The seat that whoever now plays as this player started in.
    fn seat_of(&mut self, player: usize) -> Result<usize, Error>;
    /// Equal for two states of one game that are in the same position, however they got there.
    fn identity(&self) -> impl Hash + Eq;

    /// It decides the chance of the moves to come.
    fn seed(&self) -> u64;
    fn set_seed(&mut self, seed: u64);
    /// What overrules the seed in the set-up, and then in each move as far as they go.
    fn fates(&self) -> &[Fate];
    /// The first position of some copy of the rules, in which chance will fall as it does here.
    fn start_again_in(&self, game: &Game) -> Result<State, Error>;
    /// The same, after the moves so far.
    fn replayed_in(&self, game: &Game) -> Result<State, Error>;
    /// Fixes the index of the face that each die shows, until the next call.
    fn force_dice(&mut self, faces: Option<&[u32]>);
    /// Goes to the first position, and forgets the moves.
    fn restart(&mut self) -> Result<(), Error>;

    fn write(&self, chosen: Move, notation: Notation) -> String;
    /// A legal move in words that [`State::find_move`] takes to mean just that one.
    fn spell(&self, chosen: Move) -> String;
    fn speller(&self) -> Speller;

    /// The moves so far, each with its mover.
    fn history(&self) -> impl Iterator<Item = (usize, Move)>;
    fn last_move(&self) -> Option<Move>;
    /// Whether the mover also made the last move.
    fn is_mid_turn(&self) -> bool;
    /// Plays moves as people write them. It stops at the first that does not fit.
    fn play_written(&mut self, moves: impl IntoIterator<Item: AsRef<str>>) -> Result<(), Error>;
    /// What decided the chance in the set-up, and then in each move so far.
    fn lucks(&self) -> impl Iterator<Item = &Luck>;
}

impl StateInternals for State {
    fn game(&self) -> &Game {
        &self.game
    }

    fn rules(&self) -> &Rules {
        self.game.lowered.rules.of_subgame(self.now.subgame)
    }

    fn view(&mut self) -> Result<View, Error> {
        let rules = self.game.lowered.rules.of_subgame(self.now.subgame);
        rules.view(&mut self.machine).map_err(|fault| self.recover(fault))
    }

    fn seat_of(&mut self, player: usize) -> Result<usize, Error> {
        self.machine.agent(player).map_err(|fault| self.recover(fault))
    }

    fn identity(&self) -> impl Hash + Eq {
        self.game.executable.without(self.position(), self.game.leftovers())
    }

    fn seed(&self) -> u64 {
        self.seed
    }

    fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    fn fates(&self) -> &[Fate] {
        &self.fates
    }

    fn start_again_in(&self, game: &Game) -> Result<State, Error> {
        game.start_with_fates(self.seed, &self.fates)
    }

    fn replayed_in(&self, game: &Game) -> Result<State, Error> {
        let mut copy = self.start_again_in(game)?;
        copy.play_written(self.moves_played())?;
        Ok(copy)
    }

    fn force_dice(&mut self, faces: Option<&[u32]>) {
        self.forced_dice = faces.map(Arc::from);
        self.machine.force_dice(faces);
    }

    fn restart(&mut self) -> Result<(), Error> {
        (self.now, self.history) = (Arc::default(), History::new(self.draw_luck(0)));
        self.now = self.machine.start().and_then(|()| self.arrive()).map_err(|fault| self.game.lowered.fault(fault))?;
        Ok(())
    }

    fn write(&self, chosen: Move, notation: Notation) -> String {
        notation.of_move(self.rules(), chosen.label)
    }

    fn spell(&self, chosen: Move) -> String {
        self.now.spell(&self.game, chosen)
    }

    fn speller(&self) -> Speller {
        Speller(Arc::new((self.game.clone(), self.now.clone())))
    }

    fn history(&self) -> impl Iterator<Item = (usize, Move)> {
        self.history.steps().iter().filter_map(|step| Some((step.mover?, step.chosen)))
    }

    fn last_move(&self) -> Option<Move> {
        Some(self.history.steps().last()?.chosen)
    }

    fn is_mid_turn(&self) -> bool {
        self.history().last().map(|(mover, _)| mover) == self.mover()
    }

    fn play_written(&mut self, moves: impl IntoIterator<Item: AsRef<str>>) -> Result<(), Error> {
        moves.into_iter().try_for_each(|written| self.play(self.find_move(written.as_ref())?))
    }

    fn lucks(&self) -> impl Iterator<Item = &Luck> {
        self.history.lucks()
    }
}
