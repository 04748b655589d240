//! Judges a description that nobody has looked at, such as one that a program made. Each stage costs more than the last:
//! checking, a trial of its length, random games, its concepts, and the analysis.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::AtomicBool;

use crate::analysis::{Analysis, Effort, Figures, Limit, Measures, Request, Seating, analyse, play_series};
use crate::checking::{self, Extras};
use crate::concepts::Concepts;
use crate::internals::GameInternals;
use crate::playouts::{Amount, Playouts};
use crate::{Budget, Error, Game, Pool, Problem, Settings, Source, Strategy};

/// Enough to tell an endless game, and few enough that one costs little.
const TRIAL_GAMES: u64 = 10;

pub struct Plan {
    /// That of the analysis, which is left out if it has no games.
    pub effort: Effort,
    /// The most moves that random games may last on average.
    pub max_length: u64,
    pub random_games: u64,
}

/// What one stage found.
pub enum Finding<'a> {
    Problems(&'a [Problem]),
    Random(&'a Measures),
    Concepts(&'a Concepts),
    Skilled(&'a Measures),
}

/// Hears each finding as it is made, so that they outlive an evaluation which has to be ended. Limits are its own.
pub trait Observer: Sync {
    fn found(&self, finding: Finding);
    /// Why a game whose random games had these measures is not worth analysing, if it is not.
    fn objection(&self, random: &Measures) -> Option<String>;
    /// Once it is, the stage under way sums up the games that it has.
    fn is_late(&self) -> bool;
}

pub enum Verdict {
    /// Every stage of the plan is done.
    Done(Option<Box<Analysis>>),
    /// It does not compile, for this reason.
    Invalid(String),
    /// Its random games last too long to analyse it.
    TooLong(String),
    /// The observer objected to its random games.
    Rejected(String),
    /// Its rules failed during play.
    Fault(String),
    Late,
}

pub fn evaluate(source: Source, settings: &Settings, plan: &Plan, observer: &dyn Observer) -> Verdict {
    let mut problems = checking::problems(source.clone(), &settings.selection, Extras::default());
    observer.found(Finding::Problems(&problems));
    if let Some(error) = problems.iter().find(|problem| problem.is_error()) {
        return Verdict::Invalid(error.message().to_owned());
    }
    let verdict = match Game::from_source(source, settings).map(|game| play(&game, plan, observer)) {
        Ok(Ok(verdict)) => verdict,
        Ok(Err(error)) => Verdict::Fault(note(error, &mut problems)),
        Err(error) => Verdict::Invalid(note(error, &mut problems)),
    };
    observer.found(Finding::Problems(&problems));
    verdict
}

fn play(
    game: &Game,
    &Plan { effort, max_length, random_games }: &Plan,
    observer: &dyn Observer,
) -> Result<Verdict, Error> {
    let trial = Playouts { game, from: None, amount: Amount::Games(TRIAL_GAMES), seed: effort.seed };
    let length = trial.play(&mut Pool::default(), &AtomicBool::new(false))?.plies as f64 / TRIAL_GAMES as f64;
    if length > max_length as f64 {
        return Ok(Verdict::TooLong(format!("random games last {length:.0} moves, and the limit is {max_length}")));
    }

    let progress = &|_| if observer.is_late() { Break(()) } else { Continue(()) };
    let seating = Seating::all(Strategy::Random, Budget::Iterations(1));
    let played = play_series(game, seating, Limit { games: random_games, time: None }, 1, effort.seed, progress)?;
    let random = Measures::of_figures(&Figures::of(game, &played));
    random.iter().for_each(|random| observer.found(Finding::Random(random)));
    if observer.is_late() {
        return Ok(Verdict::Late);
    }
    if let Some(reason) = random.and_then(|random| observer.objection(&random)) {
        return Ok(Verdict::Rejected(reason));
    }

    observer.found(Finding::Concepts(Concepts::of(game)?));
    if effort.games == Some(0) {
        return Ok(Verdict::Done(None));
    }

    // Any player with an evaluation would take longer to learn the game than most evaluations have in all.
    let analysis = analyse(game, &Request::new(Strategy::Mcts.into(), effort), progress)?;
    Measures::of_analysis(&analysis).iter().for_each(|skilled| observer.found(Finding::Skilled(skilled)));
    Ok(if observer.is_late() { Verdict::Late } else { Verdict::Done(Some(Box::new(analysis))) })
}

/// Adds an error's problems to those known, and gives the first one's message.
fn note(error: Error, known: &mut Vec<Problem>) -> String {
    let Error::Game(mut errors) = error else { return error.to_string() };
    errors.retain(Problem::is_error);
    let message = errors.first().map_or("", Problem::message).to_owned();
    known.extend(errors);
    message
}
