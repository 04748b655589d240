//! Is the game any good, and which variant is better? Plays it many times, at several strengths, and sums up what happened.
//!
//! ```text
//! learning ───────────────────┐                      ┌─ sensors, real choices, flaws ─┐
//!                             ├─ the ladder's games ─┤                                ├─ report
//! random games, the solver ───┘                      └─ openings ─────────────────────┘
//! ```
//!
//! A game depends only on the seed, its level and its number, whichever thread plays it. So a fixed number of games gives
//! the same report on any machine.

mod casting;
mod climb;
mod clock;
pub mod comparison;
mod coverage;
pub mod csv;
mod evidence;
mod feel;
mod figures;
mod findings;
mod flaws;
mod groundwork;
mod ladder;
mod measures;
mod mirror;
mod openings;
pub mod page;
mod planner;
mod proof;
mod referee;
mod report;
mod series;
mod statistics;
mod story;
pub mod table;
mod tricks;
mod verdict;

use std::time::Duration;

use clock::Clock;
use coverage::Wired;
use evidence::{Evidence, FOR_OPENINGS};
pub use figures::{Contest, Figures};
use groundwork::Groundwork;
use ladder::Ladder;
pub use measures::Measures;
use planner::{Climber, Planner, Size};
pub use referee::Played;
pub(crate) use referee::Referee;
pub use report::Analysis;
pub use series::{Limit, Progress, Seating, play_series};
pub use statistics::Estimate;

use crate::agent::Entrant;
use crate::internals::PlayerInternals;
use crate::text::printable;
use crate::{Budget, Error, Game, Refusal};

/// How much play an analysis rests on.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// About how long it may take for each variant, unless `games` is given.
    pub time: Duration,
    /// Exactly this many games at each strong level, and twenty times as many random ones.
    pub games: Option<u64>,
    /// The top level. If left out, the highest that there is time for.
    pub iterations: Option<u64>,
    pub threads: usize,
    pub seed: u64,
}

impl Effort {
    fn top_level(self) -> Option<u64> {
        self.iterations.or(self.games.map(|_| 1_000))
    }
}

#[derive(Clone)]
pub struct Request {
    /// Who plays all but the random games.
    pub player: Entrant,
    pub effort: Effort,
    /// Tests in the game's language, to be made after each move.
    pub questions: Vec<String>,
    /// If so, no time goes to the openings or to ways of breaking the game.
    pub is_brief: bool,
}

impl Request {
    pub fn new(player: Entrant, effort: Effort) -> Self {
        Self { player, effort, questions: Vec::new(), is_brief: false }
    }
}

/// The analysis of one game with one choice of options, among several.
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

pub fn analyse(game: &Game, request: &Request, progress: Progress) -> Result<Analysis, Refusal> {
    analyse_alike(&[game], request, progress).remove(0)
}

/// Analyses variants with the same search, the same levels and the same seeds, so that they can be compared.
pub fn analyse_alike(games: &[&Game], request: &Request, progress: Progress) -> Vec<Result<Analysis, Refusal>> {
    let effort = request.effort;
    let clock = &Clock::start(effort.games.is_none().then_some(effort.time), games.len(), progress);
    let player = casting::varied(&request.player, effort, games.len());
    let prepared: Vec<_> = games.iter().map(|game| prepare(game, &player, request, clock)).collect();
    let searches = std::iter::zip(games, &prepared).filter_map(|(game, prepared)| {
        let (learnt, groundwork) = prepared.as_ref().ok()?;
        Some(learnt.unwrap_or_else(|| casting::search_with_no_lesson(game, groundwork)))
    });
    let request = &Request { player: player.with_search(casting::commonest(searches.collect())), ..request.clone() };
    let (ready, climbers): (Vec<_>, Vec<Climber>) = std::iter::zip(games, &prepared)
        .filter_map(|(&game, prepared)| {
            let Groundwork { baseline, proof, .. } = &prepared.as_ref().ok()?.1;
            Some((game, Climber::new(Ladder::new(game), baseline.clone(), proof.value)))
        })
        .unzip();
    let planner = Planner::new(climbers, effort.games.map_or(Size::Time(effort.time), Size::Games), effort.top_level());
    let for_details = FOR_OPENINGS * if effort.threads > 1 || request.is_brief { 1.0 } else { 2.0 };
    let mut ladders = climb::climb(&ready, &request.player, planner, effort, (clock, 1.0 - for_details)).into_iter();

    let report = |(game, prepared): (&&Game, Result<(_, Groundwork), Refusal>)| {
        let (_, groundwork) = prepared?;
        let ladder = ladders.next().expect("each variant that was prepared has climbed")?;
        Ok(Evidence::report(game, request, groundwork, ladder, clock)?)
    };
    games.iter().zip(prepared).map(report).collect()
}

/// Has the player learn the game while the groundwork is laid. Gives the search that it has learnt to use, if any.
fn prepare(
    game: &Game,
    player: &Entrant,
    request: &Request,
    clock: &Clock,
) -> Result<(Option<ludc_search::Method>, Groundwork), Refusal> {
    let wired = Wired::of(game, &request.questions)?;
    let learn = || {
        let Some(mut own) = player.player(game, Budget::Iterations(1), 1, 0) else { return Ok::<_, Error>(None) };
        own.prepare(&false.into())?;
        Ok(own.method().filter(|_| player.has_lesson()))
    };
    let (search, groundwork) =
        ludc_threads::both(request.effort.threads, learn, || Groundwork::lay(game, wired, request, clock));
    Ok((search?, groundwork?))
}
