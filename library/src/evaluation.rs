//! Judges a description that nobody has looked at, such as one that a program made: checks it, tries it, analyses it.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use crate::analysis::{Analysis, Effort, Request, analyse};
use crate::checking::{self, Extras};
use crate::internals::GameInternals;
use crate::playouts::{Amount, Playouts};
use crate::{Error, Game, Pool, Problem, Settings, Source, Strategy};

/// Enough to tell an endless game, and few enough that one costs little.
const TRIAL_GAMES: u64 = 10;

pub struct Evaluation {
    pub verdict: Verdict,
    /// What checking found, and then the errors that came later.
    pub problems: Vec<Problem>,
}

pub enum Verdict {
    Analysed(Box<Analysis>),
    /// It does not compile, for this reason.
    Invalid(String),
    /// Its random games last too long to analyse it.
    TooLong(String),
    /// Its rules failed during play.
    Fault(String),
}

/// `max_length` is the most moves that random games may last on average. Limits on time and memory are the caller's.
pub fn evaluate(source: Source, settings: &Settings, effort: Effort, max_length: u64) -> Evaluation {
    let mut problems = checking::problems(source.clone(), &settings.selection, Extras::default());
    if let Some(error) = problems.iter().find(|problem| problem.is_error()) {
        return Evaluation { verdict: Verdict::Invalid(error.message().to_owned()), problems };
    }
    let verdict = match Game::from_source(source, settings).map(|game| play(&game, effort, max_length)) {
        Ok(Ok(verdict)) => verdict,
        Ok(Err(error)) => Verdict::Fault(note(error, &mut problems)),
        Err(error) => Verdict::Invalid(note(error, &mut problems)),
    };
    Evaluation { verdict, problems }
}

fn play(game: &Game, effort: Effort, max_length: u64) -> Result<Verdict, Error> {
    let trial = Playouts { game, from: None, amount: Amount::Games(TRIAL_GAMES), seed: effort.seed };
    let length = trial.play(&mut Pool::default(), &AtomicBool::new(false))?.plies as f64 / TRIAL_GAMES as f64;
    if length > max_length as f64 {
        return Ok(Verdict::TooLong(format!("random games last {length:.0} moves, and the limit is {max_length}")));
    }
    // Any player with an evaluation would take longer to learn the game than most evaluations have in all.
    let request = Request::new(Strategy::Mcts.into(), effort);
    Ok(Verdict::Analysed(Box::new(analyse(game, &request, &|_| ControlFlow::Continue(()))?)))
}

/// Adds an error's problems to those known, and gives the first one's message.
fn note(error: Error, known: &mut Vec<Problem>) -> String {
    let Error::Game(mut errors) = error else { return error.to_string() };
    errors.retain(Problem::is_error);
    let message = errors.first().map_or("", Problem::message).to_owned();
    known.extend(errors);
    message
}
