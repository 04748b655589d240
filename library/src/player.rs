//! Computer players.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use ludc_ir::Entry;
use ludc_runtime::Backend;
use ludc_search::{Method, Nature, Root};

use crate::internals::{GameInternals, StateInternals};
use crate::manner::Manner;
use crate::study::{self, Course, Request};
use crate::{Agent, Error, Game, Move, State, cores};

/// How a computer player picks its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Strategy {
    /// Any legal move.
    Random,
    /// Monte Carlo tree search with random playouts, which needs no time to learn the game.
    Mcts,
    /// Monte Carlo tree search that shares what it learns of a move between positions.
    Grave,
    /// Alpha-beta search with a learnt evaluation; with chance or secrets, best-first search.
    AlphaBeta,
    /// Learns the game, and then uses whichever search did best in a trial.
    #[default]
    Auto,
    /// Best-first search with a learnt evaluation, which samples dice and secrets.
    BestFirst,
}

impl Strategy {
    /// Whether it has an evaluation, for which it first plays the game against itself.
    pub(crate) fn learns(self) -> bool {
        matches!(self, Self::Auto | Self::AlphaBeta | Self::BestFirst)
    }
}

/// What users call each strategy.
pub const STRATEGY_NAMES: [(&str, Strategy); 6] = [
    ("auto", Strategy::Auto),
    ("mcts", Strategy::Mcts),
    ("grave", Strategy::Grave),
    ("alpha-beta", Strategy::AlphaBeta),
    ("best-first", Strategy::BestFirst),
    ("random", Strategy::Random),
];

pub(crate) fn name_of(method: Method) -> &'static str {
    match method {
        Method::Plain => "mcts",
        Method::Grave => "grave",
        Method::BestFirst => "best-first",
        Method::AlphaBeta => "alpha-beta",
    }
}

/// How long a computer player thinks about one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// By the clock, on all the processor's cores.
    Time(Duration),
    /// So many playouts, or positions for alpha-beta, on one core. For `auto` and `best-first` it is about as much work
    /// as so many playouts. From one seed the player then always plays alike.
    Iterations(u64),
}

/// What a computer player makes of one legal move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appraisal {
    /// The move.
    pub played: Move,
    /// What the mover can expect after it, from 0 for a loss to 1 for a win. A draw is shared equally. There is none if
    /// the search never came to the move.
    pub worth: Option<f64>,
    /// The moves that are expected to follow, each legal after those before it. With chance or secrets there are none.
    pub line: Vec<Move>,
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
    strategy: Strategy,
    budget: Budget,
    threads: usize,
    seed: u64,
    course: Course,
    backend: Backend,
    /// The search and its method. It is made when it is first needed, which may mean learning the game.
    search: Option<(ludc_search::Player, Option<Method>)>,
    manner: Manner,
    /// Its last choice, unless it has made none.
    choice: Option<ludc_search::Choice>,
}

impl Player {
    /// A player for any seat of `game`. It is fastest if the game was compiled for the JIT.
    ///
    /// A strategy that has an evaluation [learns](Self::learn) for up to 5 s before its first move. All the players of
    /// one compiled game share what was learnt.
    pub fn new(game: &Game, strategy: Strategy, budget: Budget, seed: u64) -> Self {
        Self::on_threads(game, strategy, budget, threads_for(budget), seed)
    }

    /// Learns the game now, by self-play on one core for at most about so long. With no time at all, the evaluation is
    /// only what the rules suggest. `mcts` and `random` have nothing to learn.
    ///
    /// # Errors
    /// If ludc has a bug. A rule that fails in self-play is no error.
    pub fn learn(&mut self, time: Duration) -> Result<(), Error> {
        self.set_course(Course { time, ..self.course });
        self.prepare(&AtomicBool::new(false))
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
        let choice = self.ask(state, cancelled, |search, root, budget| search.choose(root, budget, cancelled))?;
        self.choice = Some(choice);
        Ok(state.legal_moves()[choice.best])
    }

    /// What it makes of each legal move: first the one that it would play, and then the others from the best down.
    ///
    /// # Errors
    /// As for [`choose`](Self::choose).
    pub fn appraise(&mut self, state: &State) -> Result<Vec<Appraisal>, Error> {
        self.appraise_unless(state, &AtomicBool::new(false))
    }

    /// The same, unless it is cancelled as [`choose_unless`](Self::choose_unless) can be.
    ///
    /// # Errors
    /// As for that.
    pub fn appraise_unless(&mut self, state: &State, cancelled: &AtomicBool) -> Result<Vec<Appraisal>, Error> {
        let (choice, found) =
            self.ask(state, cancelled, |search, root, budget| search.appraise(root, budget, cancelled))?;
        let appraisal = |(&played, found): (&Move, ludc_search::Appraisal)| Appraisal {
            played,
            worth: found.worth.map(f64::from),
            line: line_after(state, played, &found.line),
        };
        let mut all: Vec<Appraisal> = state.legal_moves().iter().zip(found).map(appraisal).collect();
        all[..=choice.best].rotate_right(1);
        all[1..].sort_by(|a, b| b.worth.unwrap_or(-1.0).total_cmp(&a.worth.unwrap_or(-1.0)));
        Ok(all)
    }

    /// The search that it has settled on, once it is prepared.
    pub(crate) fn method(&self) -> Option<Method> {
        self.search.as_ref()?.1
    }

    /// Changes how long it thinks from now on.
    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
    }

    fn ask<T>(
        &mut self,
        state: &State,
        cancelled: &AtomicBool,
        question: impl FnOnce(&mut ludc_search::Player, &Root, ludc_search::Budget) -> Result<T, ludc_ir::Fault>,
    ) -> Result<T, Error> {
        if !std::sync::Arc::ptr_eq(&self.game.executable, &state.game.executable) {
            return Err(Error::Move("the player was made for another game".to_owned()));
        }
        let mover = state.mover().ok_or_else(|| Error::Move("the game is over".to_owned()))?;
        self.prepare(cancelled)?;
        let (search, _) = self.search.as_mut().expect("it has just been prepared");
        let ply = state.history().count();
        let budget = self.manner.budget(self.budget, ludc_runtime::scrambled(self.seed, ply as u64));
        let budget = match (budget, self.strategy) {
            (Budget::Time(time), _) => ludc_search::Budget::Time(time),
            (Budget::Iterations(count), Strategy::Auto | Strategy::BestFirst) => search.work_of_playouts(count),
            (Budget::Iterations(count), _) => ludc_search::Budget::Iterations(count),
        };
        let legal: Vec<_> = state.legal_moves().iter().map(|legal| legal.raw).collect();
        let root = Root { position: state.position(), mover, legal: &legal, ply, whim: self.manner.whim(ply) };
        let answer = question(search, &root, budget);
        stop_if(cancelled)?;
        answer.map_err(|fault| self.game.lowered.fault(fault))
    }

    fn make_search(&self, cancelled: &AtomicBool) -> Result<(ludc_search::Player, Option<Method>), Error> {
        let Self { game, threads, seed, backend, .. } = self;
        let method = match self.strategy {
            Strategy::Random => return Ok((ludc_search::Player::random(&game.executable, *seed), None)),
            Strategy::Mcts => {
                let plain = ludc_search::Player::plain(&game.executable, nature_of(game), *threads, *seed);
                return Ok((plain, Some(Method::Plain)));
            }
            Strategy::Grave => Some(Method::Grave),
            Strategy::AlphaBeta => Some(Method::AlphaBeta),
            Strategy::BestFirst => Some(Method::BestFirst),
            Strategy::Auto => self.manner.search,
        };
        let must_repeat = matches!(self.budget, Budget::Iterations(_));
        let knowledge =
            study::knowledge(game, Request { course: self.course, backend: *backend, must_repeat }, cancelled)?;
        let method = method.unwrap_or(knowledge.lesson.method).suited_to(knowledge.profile.nature);
        let knowledge = self.manner.knowledge(knowledge, *seed);
        Ok((ludc_search::Player::informed(&knowledge, method, *threads, *seed), Some(method)))
    }
}

/// The moves of a search's line, as far as they are legal after `played`.
fn line_after(state: &State, played: Move, line: &[ludc_runtime::Move]) -> Vec<Move> {
    if line.is_empty() {
        return Vec::new();
    }
    let (mut state, mut last) = (state.clone(), played);
    let next = |raw: &ludc_runtime::Move| {
        state.play(last).ok()?;
        last = state.legal_moves().iter().copied().find(|legal| legal.raw == *raw)?;
        Some(last)
    };
    line.iter().map_while(next).collect()
}

/// The methods of [`Player`] that are not public.
#[doc(hidden)]
pub trait PlayerInternals {
    fn on_threads(game: &Game, strategy: Strategy, budget: Budget, threads: usize, seed: u64) -> Player;
    /// How it is to learn the game, when it comes to that.
    fn set_course(&mut self, course: Course);
    fn set_manner(&mut self, manner: Manner);
    /// Has a strategy that learns search in machine code, even if the game was compiled for the VM.
    fn use_fastest_backend(&mut self);
    /// Does now all that the first move would have to wait for.
    fn prepare(&mut self, cancelled: &AtomicBool) -> Result<(), Error>;
    /// As [`ludc_search::Player::cue_playouts`]. It must have been prepared.
    fn cue_playouts(&mut self, cues: &[Move]);
    /// The strategy that it has settled on, once it is prepared.
    fn search_name(&self) -> Option<&'static str>;
}

impl PlayerInternals for Player {
    fn on_threads(game: &Game, strategy: Strategy, budget: Budget, threads: usize, seed: u64) -> Self {
        let time = if strategy.learns() { study::USUAL_TIME } else { Duration::ZERO };
        let (course, backend) = (Course { time, seed: 0 }, game.executable.backend());
        let entries = if strategy == Strategy::Mcts { &[Entry::Playouts, Entry::Tally, Entry::Guess][..] } else { &[] };
        entries.iter().for_each(|&entry| game.executable.prepare(entry));
        let (game, manner) = (game.clone(), Manner::default());
        Self { game, strategy, budget, threads, seed, course, backend, search: None, manner, choice: None }
    }

    fn set_manner(&mut self, manner: Manner) {
        (self.manner, self.search) = (manner, None);
    }

    fn set_course(&mut self, course: Course) {
        (self.course, self.search) = (course, None);
    }

    fn use_fastest_backend(&mut self) {
        (self.backend, self.search) = (Backend::fastest(), None);
    }

    fn prepare(&mut self, cancelled: &AtomicBool) -> Result<(), Error> {
        if self.search.is_none() {
            self.search = Some(self.make_search(cancelled)?);
        }
        Ok(())
    }

    fn cue_playouts(&mut self, cues: &[Move]) {
        let cues: Vec<_> = cues.iter().map(|cue| cue.raw).collect();
        self.search.iter_mut().for_each(|(search, _)| search.cue_playouts(&cues));
    }

    fn search_name(&self) -> Option<&'static str> {
        self.method().map(name_of)
    }
}

impl Agent for Player {
    fn choose_move(&mut self, state: &State, cancelled: &AtomicBool) -> Result<Move, Error> {
        self.choose_unless(state, cancelled)
    }

    fn iterations(&self) -> u64 {
        self.choice.map_or(0, |choice| choice.iterations)
    }

    fn worth(&self) -> Option<f32> {
        self.choice?.worth
    }

    fn allow(&mut self, budget: Budget) {
        self.set_budget(budget);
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

/// A budget of iterations gets one thread, so that play repeats exactly.
pub fn threads_for(budget: Budget) -> usize {
    if matches!(budget, Budget::Time(_)) { cores() } else { 1 }
}
