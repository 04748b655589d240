//! A lean position, for a search of the user's own.
//!
//! This crate is optimised for size, so the methods here only hand over to [`Cursor`], and are inlined into their caller.

use std::fmt;
use std::hash::{Hash, Hasher};

use ludc_ir::Fault;
use ludc_runtime::{Cursor, Fingerprinter, Handle};

use crate::player::nature_of;
use crate::{Error, Game, Move, State};

/// A move of a [`Position`], in 12 bytes. One move is the same action in every position that has it.
///
/// Actions are compared by a 32-bit hash of their moves.
#[derive(Clone, Copy, Debug)]
pub struct Action(Handle);

impl PartialEq for Action {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.key == other.0.key
    }
}

impl Eq for Action {}

impl Hash for Action {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.key.hash(hasher);
    }
}

/// The players who ranked first in a game. There are none if all share one rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Winners(u32);

impl Winners {
    /// Whether this player, from 1, is among them.
    #[inline]
    pub fn contains(self, player: usize) -> bool {
        (1..=u32::BITS as usize).contains(&player) && self.0 >> (player - 1) & 1 == 1
    }

    /// Whether nobody won.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

/// A position to search from, which is many times as quick as a [`State`].
///
/// Making one allocates. After that it does so only to go deeper, or to hold a larger position, than it has before.
/// It sees all of the position, hidden pieces too. Its chance comes from one stream, so a move that is taken back and
/// played again may roll other dice.
///
/// When a method gives an error, the position is as it was.
pub struct Position {
    cursor: Cursor,
    game: Game,
    fingerprinter: Fingerprinter,
    has_swaps: bool,
}

impl Position {
    /// The position that a state is in. `seed` decides all chance from here, that of the playouts too.
    ///
    /// # Errors
    /// If the rules fail.
    pub fn new(state: &State, seed: u64) -> Result<Self, Error> {
        let game = state.game.clone();
        let legal: Vec<_> = state.legal_moves().iter().map(|legal| legal.raw).collect();
        let cursor = Cursor::new(&game.executable, state.position(), &legal, seed);
        Ok(Self {
            cursor: cursor.map_err(|fault| failure(&game, fault))?,
            fingerprinter: game.executable.fingerprinter(game.irrelevant_to_play()),
            has_swaps: nature_of(&game).has_swaps,
            game,
        })
    }

    /// Becomes a copy of another position, with no moves to take back. It keeps its own stream of chance.
    ///
    /// # Errors
    /// If the other is a position of another [`Game`].
    #[inline]
    pub fn copy_from(&mut self, other: &Self) -> Result<(), Error> {
        if !self.cursor.is_of_same_game(&other.cursor) {
            return Err(Error::Move("the position is one of another game".to_owned()));
        }
        self.cursor.copy_from(&other.cursor);
        Ok(())
    }

    /// The player to move, unless the game is over.
    #[inline]
    pub fn mover(&self) -> Option<usize> {
        self.cursor.mover()
    }

    /// The seat, from 1, that whoever now plays as this player started in. Only a swap makes it other than `player`.
    ///
    /// # Errors
    /// If the rules fail.
    #[inline]
    pub fn seat(&mut self, player: usize) -> Result<usize, Error> {
        if !self.has_swaps {
            return Ok(player);
        }
        self.cursor.ask(|machine| machine.agent(player)).map_err(|fault| failure(&self.game, fault))
    }

    /// A player's rank once the game is over, as in [`State::ranks`].
    ///
    /// # Errors
    /// If the rules fail.
    #[inline]
    pub fn rank(&mut self, player: usize) -> Result<Option<f64>, Error> {
        if self.mover().is_some() || !(1..=self.game.players()).contains(&player) {
            return Ok(None);
        }
        let doubled = self.cursor.ask(|machine| machine.doubled_rank(player));
        Ok(Some(doubled.map_err(|fault| failure(&self.game, fault))? as f64 / 2.0))
    }

    /// A hash for a table of transpositions. It may change with any release.
    ///
    /// It leaves out what has no bearing on play from here, but takes in the number of moves. It also leaves out the
    /// earlier positions that a rule against repetition remembers.
    #[inline]
    pub fn key(&self) -> u64 {
        self.cursor.key(&self.fingerprinter)
    }

    /// Replaces the contents of `actions` with the legal ones, in the order of [`State::legal_moves`].
    ///
    /// # Errors
    /// If the rules fail.
    #[inline]
    pub fn legal_actions(&mut self, actions: &mut Vec<Action>) -> Result<(), Error> {
        actions.clear();
        let batches = self.cursor.legal_moves().map_err(|fault| failure(&self.game, fault))?;
        batches.for_each(|_, handle| actions.push(Action(handle)));
        Ok(())
    }

    /// Plays an action, which may have been listed in any position of the game.
    ///
    /// # Errors
    /// If it is not legal here, or the rules fail.
    #[inline]
    pub fn play(&mut self, action: Action) -> Result<(), Error> {
        let was_legal = self.cursor.play(action.0).map_err(|fault| failure(&self.game, fault))?;
        if was_legal { Ok(()) } else { Err(illegal()) }
    }

    /// Takes back the last action. False if there is none.
    #[inline]
    pub fn undo(&mut self) -> bool {
        self.cursor.undo()
    }

    /// Plays a uniformly random game from here to its end, and comes back. If the game is over, these are its winners.
    ///
    /// # Errors
    /// If the rules fail.
    #[inline]
    pub fn playout(&mut self) -> Result<Winners, Error> {
        self.cursor.playout().map(Winners).map_err(|fault| failure(&self.game, fault))
    }

    /// The move that a [`State`] in this position would describe or play for an action.
    ///
    /// # Errors
    /// If it is not legal here, or the rules fail.
    pub fn move_of(&mut self, action: Action) -> Result<Move, Error> {
        let found = self.cursor.labelled(action.0).map_err(|fault| failure(&self.game, fault))?;
        found.map(|(raw, label)| Move { raw, label }).ok_or_else(illegal)
    }
}

#[cold]
fn failure(game: &Game, fault: Fault) -> Error {
    game.lowered.fault(fault)
}

#[cold]
fn illegal() -> Error {
    Error::Move("the action is not legal in this position".to_owned())
}

impl fmt::Debug for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Position").field("game", &self.game).finish_non_exhaustive()
    }
}
