//! A match between two agents, and its result.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::Serialize;

use crate::analysis::{Played, Referee};
use crate::{Agent, Error, Game};

/// Games between two agents. The first takes each seat in turn, and the second takes all the others.
///
/// ```
/// # use ludc_library as ludc;
/// use ludc::{Budget, Game, Match, Player, State, Strategy};
///
/// let game = Game::compile(
///     r#"(game "Three in a Row" (players 2) (equipment {(board (square 3)) (piece "Disc" Each)})
///         (rules (play (move Add (to (sites Empty)))) (end (if (is Line 3) (result Mover Win)))))"#,
/// )?;
/// let mut first_legal = |state: &State| state.legal_moves()[0];
/// let mut computer = Player::new(&game, Strategy::Mcts, Budget::Iterations(1_000), 0);
/// let outcome = Match::new(&game, 4).play(&mut first_legal, &mut computer)?;
/// assert_eq!(outcome.total.losses, 4);
/// # Ok::<(), ludc::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    game: Game,
    /// How many games to play.
    pub games: u64,
    /// Decides the dice and every other chance of the games.
    pub seed: u64,
    /// A game is drawn after so many moves, if its own rules have not ended it.
    pub most_moves: Option<usize>,
    /// An agent that takes longer over a move forfeits. It is told to stop, but it is waited for.
    pub patience: Option<Duration>,
}

/// How the first agent of a match did in some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The games in which it ranked first.
    pub wins: usize,
    /// Those that nobody won.
    pub draws: usize,
    /// The rest.
    pub losses: usize,
}

/// A game that an agent lost by crashing, stalling or moving illegally.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// Which game it was, from 1.
    pub game: u64,
    /// Whether it was the first agent.
    pub by_first: bool,
    /// What it did.
    pub reason: String,
}

/// The result of a match.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Of all the games.
    pub total: Tally,
    /// By the seat that the first agent started in.
    pub by_seat: Vec<Tally>,
    /// These are among the wins and losses too.
    pub forfeits: Vec<Forfeit>,
}

impl Match {
    /// With seed zero, and no limits.
    pub fn new(game: &Game, games: u64) -> Self {
        Self { game: game.clone(), games, seed: 0, most_moves: None, patience: None }
    }

    /// Plays the games one after another, on this thread.
    ///
    /// # Errors
    /// If the rules fail.
    pub fn play(&self, first: &mut dyn Agent, second: &mut dyn Agent) -> Result<Outcome, Error> {
        self.play_unless(first, second, &AtomicBool::new(false))
    }

    /// The same, but it stops after the move during which `cancelled` is set.
    ///
    /// # Errors
    /// As for [`play`](Self::play), and [`Error::Cancelled`].
    pub fn play_unless(
        &self,
        first: &mut dyn Agent,
        second: &mut dyn Agent,
        cancelled: &AtomicBool,
    ) -> Result<Outcome, Error> {
        let Self { seed, most_moves, patience, .. } = *self;
        let referee = Referee { seed, rotates: true, most_moves, patience, is_called_off: &|| false, cancelled };
        let mut state = self.game.start(seed)?;
        let games =
            (0..self.games).map(|number| referee.play(&mut state, number, [first, second])?.ok_or(Error::Cancelled));
        Ok(Outcome::of(self.game.players(), &games.collect::<Result<Vec<_>, _>>()?))
    }
}

impl Outcome {
    pub(crate) fn of(players: usize, games: &[Played]) -> Self {
        let (mut total, mut by_seat) = (Tally::default(), vec![Tally::default(); players]);
        for played in games {
            let (is_won, is_drawn) = (played.winning_seats >> played.first_seat & 1 == 1, played.is_drawn(players));
            for tally in [&mut total, &mut by_seat[played.first_seat - 1]] {
                tally.wins += usize::from(is_won);
                tally.draws += usize::from(is_drawn);
                tally.losses += usize::from(!is_won && !is_drawn);
            }
        }
        Self { total, by_seat, forfeits: games.iter().filter_map(|played| played.forfeit.clone()).collect() }
    }
}
