//! Is the game any good? Plays it many times, at random and with skill, and sums up what happened.
//!
//! Game `n` of a series depends only on the seed and on `n`, whichever thread plays it. So a fixed number of games with a
//! fixed number of iterations gives the same report on any machine.

mod findings;
pub mod page;
mod referee;
mod report;
mod series;
pub mod table;

use std::time::{Duration, Instant};

pub use referee::Played;
pub(crate) use referee::Referee;
pub use report::{Analysis, Contest, Estimate, Figures};
pub use series::{Limit, Progress, Seating, play_series};

use crate::agent::Entrant;
use crate::internals::PlayerInternals;
use crate::study::{Course, PLANNED_SHARE, USUAL_TIME};
use crate::text::printable;
use crate::{Agent, Budget, Error, Game, Player, Strategy};

/// How many times as long the stronger side thinks, to see whether that wins more.
const HEAD_START: u64 = 8;

/// How much play an analysis rests on.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// About how long it may take, unless `games` is given.
    pub time: Duration,
    /// Exactly this many skilled games, and twenty times as many random ones.
    pub games: Option<u64>,
    /// The playouts for each skilled move. If left out, as many as there is time for.
    pub iterations: Option<u64>,
    pub threads: usize,
    pub seed: u64,
}

/// The analysis of one game with one choice of options, among several that are compared.
pub struct Row {
    pub file: String,
    /// The item of the option that is swept.
    pub item: Option<String>,
    pub result: Result<(Game, Analysis), String>,
}

impl Row {
    pub fn title(&self) -> String {
        printable(&self.item.as_ref().map_or(self.file.clone(), |item| format!("{}, {item}", self.file)))
    }
}

/// `player` plays the skilled games.
pub fn analyse(game: &Game, player: &Entrant, effort: Effort, progress: Progress) -> Result<Analysis, Error> {
    let (player, effort) = with_time_to_learn(player, effort);
    let mut begun = 0.0;
    let mut series = |share: f64, games: (u64, u64), seating: Seating| {
        let limit = match effort.games {
            Some(asked) => Limit { games: asked * games.0, time: None },
            None => Limit { games: games.1, time: Some(effort.time.mul_f64(share)) },
        };
        let before = begun;
        begun += share;
        let games =
            play_series(game, seating, limit, effort.threads, effort.seed, &|done| progress(before + share * done))?;
        // A forfeit says nothing about the game, and would pass for a win.
        match games.iter().find_map(|played| played.forfeit.as_ref()) {
            Some(forfeit) => Err(Error::Forfeit(format!("the {} forfeits: {}", player.name(), forfeit.reason))),
            None => Ok(games),
        }
    };
    let random = series(0.25, (20, 20_000), Seating::all(Strategy::Random, Budget::Iterations(1)))?;
    let iterations = match (effort.iterations, effort.games) {
        (Some(iterations), _) => iterations,
        (None, Some(_)) => 1_000,
        (None, None) => affordable_iterations(game, &random, effort)?,
    };
    let thinker = |iterations: u64| (player.clone(), Budget::Iterations(iterations.max(1)));
    let equal = Seating::all(player.clone(), thinker(iterations).1);
    let skilled = series(0.5, (1, 1_000), equal.clone())?;
    let uneven = Seating { others: thinker(iterations / HEAD_START), rotates: true, ..equal };
    let uneven = if game.players() > 1 { series(0.25, (1, 1_000), uneven)? } else { Vec::new() };
    let mut analysis = Analysis::of(game, effort.seed, (player.name(), iterations), [&random, &skilled, &uneven])?;
    analysis.findings = findings::of(&analysis);
    Ok(analysis)
}

/// As many playouts a move as leave time for some hundreds of games, within what is worth having.
fn affordable_iterations(game: &Game, random: &[Played], effort: Effort) -> Result<u64, Error> {
    const GAMES_WANTED: f64 = 200.0;
    const FEWEST: u64 = 8;
    let mut player = Player::on_threads(game, Strategy::Mcts, Budget::Time(effort.time / 100), 1, effort.seed);
    let (state, began) = (game.start(effort.seed)?, Instant::now());
    let mut think = || ludc_threads::with_alarm(Some(effort.time / 4), |is_late| player.choose_unless(&state, is_late));
    let done = match state.mover().map(|_| think()) {
        // Not even one playout was finished.
        Some(Err(Error::Cancelled)) => return Ok(FEWEST),
        Some(chosen) => chosen.map(|_| player.iterations())?,
        None => 0,
    };
    let rate = (done as f64 / began.elapsed().as_secs_f64()).max(1e4 * f64::from(done == 0));
    let plies = random.iter().map(|played| played.moves.len() as f64).sum::<f64>() / random.len().max(1) as f64;
    // Playouts get shorter as a game goes on, which about doubles the rate.
    let affordable = rate * effort.time.as_secs_f64() * effort.threads as f64 / (GAMES_WANTED * plies.max(1.0));
    Ok((affordable as u64).clamp(FEWEST, 16_384).next_power_of_two())
}

/// Unless a player is told how long to learn, that comes out of the time for the whole analysis.
fn with_time_to_learn(player: &Entrant, effort: Effort) -> (Entrant, Effort) {
    match *player {
        Entrant::Own(strategy, None) if effort.games.is_none() && strategy.learns() => {
            let course = Course { time: (effort.time / 3).min(USUAL_TIME), ..Course::default() };
            let time = effort.time - course.time.mul_f64(PLANNED_SHARE);
            (Entrant::Own(strategy, Some(course)), Effort { time, ..effort })
        }
        _ => (player.clone(), effort),
    }
}
