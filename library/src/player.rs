//! Computer players.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use ludc_ir::Entry;
use ludc_search::{Choice, Nature};

use crate::internals::GameInternals;
use crate::{Error, Game, Move, State, cores};

/// How a computer player picks its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Strategy {
    /// Any legal move.
    Random,
    /// Monte Carlo tree search, which needs to know nothing about the game.
    #[default]
    Mcts,
    /// Monte Carlo tree search that shares what it learns of a move between positions.
    Grave,
    /// Alpha-beta search, which judges by material, score and distance to the goal.
    AlphaBeta,
}

/// What users call each strategy.
pub const STRATEGY_NAMES: [(&str, Strategy); 4] = [
    ("mcts", Strategy::Mcts),
    ("grave", Strategy::Grave),
    ("alpha-beta", Strategy::AlphaBeta),
    ("random", Strategy::Random),
];

/// How long a computer player thinks about one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// By the clock, on all the processor's cores.
    Time(Duration),
    /// So many playouts, or positions for alpha-beta, on one core. From one seed the player then always plays alike.
    Iterations(u64),
}

impl Budget {
    fn for_search(self) -> ludc_search::Budget {
        match self {
            Self::Time(time) => ludc_search::Budget::Time(time),
            Self::Iterations(count) => ludc_search::Budget::Iterations(count),
        }
    }
}

/// A computer player for one game. It sees nothing that the rules hide from the mover.
///
/// ```
/// # use ludc_library as ludc;
/// use ludc::{Budget, Game, Player, Strategy};
///
/// let game = Game::compile(
///     r#"(game "Three in a Row" (players 2) (equipment {(board (square 3)) (piece "Disc" Each)})
///         (rules (play (move Add (to (sites Empty)))) (end (if (is Line 3) (result Mover Win)))))"#,
/// )?;
/// let (mut state, mut player) = (game.start(0)?, Player::new(&game, Strategy::Mcts, Budget::Iterations(20_000), 0));
/// while state.mover().is_some() {
///     state.play(player.choose(&state)?)?;
/// }
/// assert_eq!(state.ranks(), Some(&[1.5, 1.5][..]));
/// # Ok::<(), ludc::Error>(())
/// ```
pub struct Player {
    game: Game,
    search: ludc_search::Player,
}

impl Player {
    /// A player for any seat of `game`. It is fastest if the game was compiled for the JIT.
    pub fn new(game: &Game, strategy: Strategy, budget: Budget, seed: u64) -> Self {
        let threads = if matches!(budget, Budget::Time(_)) { cores() } else { 1 };
        Self::on_threads(game, strategy, budget, threads, seed)
    }

    pub(crate) fn on_threads(game: &Game, strategy: Strategy, budget: Budget, threads: usize, seed: u64) -> Self {
        let (strategy, entries) = match strategy {
            Strategy::Random => (ludc_search::Strategy::Random, &[][..]),
            Strategy::Mcts => (ludc_search::Strategy::Mcts, &[Entry::Playouts, Entry::Tally, Entry::Guess][..]),
            Strategy::Grave => (ludc_search::Strategy::Grave, &[Entry::Guess][..]),
            Strategy::AlphaBeta => (ludc_search::Strategy::AlphaBeta, &[Entry::Worth, Entry::Guess][..]),
        };
        entries.iter().for_each(|&entry| game.executable.prepare(entry));
        let nature = nature_of(game);
        Self {
            game: game.clone(),
            search: ludc_search::Player::new(&game.executable, nature, strategy, budget.for_search(), threads, seed),
        }
    }

    /// The move that it would play.
    ///
    /// # Errors
    /// If the game is over, the state is one of another game, or the rules fail.
    pub fn choose(&mut self, state: &State) -> Result<Move, Error> {
        self.choose_unless(state, &AtomicBool::new(false))
    }

    /// The same, but another thread can end the search by setting `cancelled`. The player can be used again afterwards.
    ///
    /// Each of the search's threads looks at the flag at least once for each playout or position.
    ///
    /// # Errors
    /// As for [`choose`](Self::choose), and [`Error::Cancelled`] if the flag was set before the search ended.
    pub fn choose_unless(&mut self, state: &State, cancelled: &AtomicBool) -> Result<Move, Error> {
        Ok(self.think_unless(state, cancelled)?.0)
    }

    pub(crate) fn think_unless(&mut self, state: &State, cancelled: &AtomicBool) -> Result<(Move, Choice), Error> {
        if !std::sync::Arc::ptr_eq(&self.game.executable, &state.game.executable) {
            return Err(Error::Move("the player was made for another game".to_owned()));
        }
        let mover = state.mover().ok_or_else(|| Error::Move("the game is over".to_owned()))?;
        let legal: Vec<_> = state.legal_moves().iter().map(|legal| legal.raw).collect();
        let choice = self.search.choose(state.position(), mover, &legal, cancelled);
        stop_if(cancelled)?;
        let choice = choice.map_err(|fault| self.game.lowered.fault(fault))?;
        Ok((state.legal_moves()[legal.iter().position(|&raw| raw == choice.best).unwrap_or(0)], choice))
    }

    /// Changes how long it thinks from now on.
    pub fn set_budget(&mut self, budget: Budget) {
        self.search.set_budget(budget.for_search());
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Player").field("game", &self.game).finish_non_exhaustive()
    }
}

pub(crate) fn stop_if(cancelled: &AtomicBool) -> Result<(), Error> {
    if cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
}

/// What a search must allow for. In a match, that is whatever any of its games has.
pub(crate) fn nature_of(game: &Game) -> Nature {
    let rules = &game.lowered.rules;
    let has_swaps = rules.subgames.iter().chain([rules]).any(|rules| rules.features.swaps);
    Nature { has_chance: rules.has_chance(), has_secrets: game.has_secrets(), has_swaps }
}
