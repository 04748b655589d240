//! What is found out about a variant while its player is still learning it.

use std::ops::ControlFlow;

use super::clock::Clock;
use super::coverage::{Sensed, Wired};
use super::ladder::Results;
use super::proof::Proof;
use super::{Effort, Limit, Played, Request, Seating, play_series};
use crate::player::nature_of;
use crate::playouts::{Amount, Playouts};
use crate::{Budget, Error, Game, Pool, Strategy};

/// The shares of the time for the random games that are refereed, and for those that are only counted.
const FOR_RANDOM_GAMES: f64 = 0.04;
const FOR_BASELINE: f64 = 0.02;
/// The result of a longer random game says little of where it began.
const LONGEST_TELLING: usize = 300;

pub(super) struct Groundwork {
    pub random: Vec<Played>,
    /// The results of far more random games.
    pub baseline: Results,
    /// Whether random games can judge a position: they must be short, and most must have a winner.
    pub are_playouts_telling: bool,
    pub proof: Proof,
    pub sensed: Option<Sensed>,
}

impl Groundwork {
    pub fn lay(game: &Game, wired: Option<Wired>, request: &Request, clock: &Clock) -> Result<Self, Error> {
        let Request { effort, .. } = request;
        let random = random_games(game, *effort, clock)?;
        let baseline = baseline(game, &random, *effort, clock)?;
        let sensed = wired.map(Wired::compile).transpose()?;
        // With no clock, the solver gets a small part of the work that the top level will.
        let top_playouts = effort.games.unwrap_or(0).saturating_mul(effort.top_level().unwrap_or(0));
        let proof = Proof::attempt(game, &random, clock, top_playouts.min(1_000_000) * 20)?;
        let plies: usize = random.iter().map(|played| played.moves.len()).sum();
        let are_playouts_telling =
            plies < LONGEST_TELLING * random.len() && baseline.draws.mean() < 0.25 && game.players() > 1;
        Ok(Self { random, baseline, are_playouts_telling, proof, sensed })
    }
}

fn random_games(game: &Game, effort: Effort, clock: &Clock) -> Result<Vec<Played>, Error> {
    const FOR_EACH_SKILLED: u64 = 20;
    const FEWEST: u64 = 4;
    const MOST: u64 = 20_000;
    let games = effort.games.map_or(MOST, |games| games * FOR_EACH_SKILLED);
    let progress = |_| if clock.is_called_off() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let play = |games: u64, share: f64| {
        let (seating, threads) =
            (Seating::all(Strategy::Random, Budget::Iterations(1)), effort.threads.saturating_sub(1));
        play_series(game, seating, Limit { games, time: clock.share(share) }, threads, effort.seed, &progress)
    };
    match play(games, FOR_RANDOM_GAMES)? {
        // Much of the report needs a few, so long games get longer.
        played if (played.len() as u64) < FEWEST => play(FEWEST, 3.0 * FOR_RANDOM_GAMES),
        played => Ok(played),
    }
}

/// The compiled playout loop is far quicker than the referee, but it does not follow a swap of colours.
fn baseline(game: &Game, random: &[Played], effort: Effort, clock: &Clock) -> Result<Results, Error> {
    const FOR_EACH_REFEREED: u64 = 20;
    let refereed = Results::of(game.players(), random);
    if nature_of(game).has_swaps || random.is_empty() || clock.is_called_off() {
        return Ok(refereed);
    }
    let amount = Amount::Games(random.len() as u64 * FOR_EACH_REFEREED);
    let playouts = Playouts { game, from: None, amount, seed: effort.seed };
    let totals = clock.stint(clock.share(FOR_BASELINE), |stint| playouts.play(&mut Pool::default(), stint.is_late))?;
    Ok(if totals.playouts > random.len() as u64 { Results::of_playouts(&totals) } else { refereed })
}
