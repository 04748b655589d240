//! How a player is named on the command line: `auto`, `mcts@1000`, or `program@0.5s:python3 bot.py`.

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use ludc_library::agent::Entrant;
use ludc_library::study::Course;
use ludc_library::text::seconds;
use ludc_library::{Budget, STRATEGY_NAMES, Strategy};

use super::program::Program;

pub(super) const HELP: &str = "A player is auto, mcts, grave, alpha-beta, best-first, random, or \"program:COMMAND\" for a \
    program that speaks the engine protocol. It may have a budget of its own: mcts@1000, auto@0.5s, \"program@2s:./bot\".";

#[derive(Clone)]
enum Kind {
    Own(Strategy),
    /// The program, and then its arguments.
    Program(Vec<String>),
}

#[derive(Clone)]
pub(super) struct Named {
    kind: Kind,
    pub budget: Option<Budget>,
    /// As it was typed.
    pub text: String,
}

impl FromStr for Named {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (head, command) = text.split_once(':').map_or((text, None), |(head, command)| (head, Some(command)));
        let (name, budget) = head.split_once('@').map_or((head, None), |(name, budget)| (name, Some(budget)));
        let own = STRATEGY_NAMES.iter().find(|known| known.0 == name);
        let kind = match (own, command) {
            (Some(&(_, strategy)), None) => Kind::Own(strategy),
            (None, Some(command)) if name == "program" => {
                let words = shlex::split(command).ok_or("the command has a quote that is not closed")?;
                Kind::Program(Some(words).filter(|words| !words.is_empty()).ok_or("the command is empty")?)
            }
            _ => return Err(HELP.to_owned()),
        };
        Ok(Self { kind, budget: budget.map(budget_of).transpose()?, text: text.to_owned() })
    }
}

fn budget_of(text: &str) -> Result<Budget, String> {
    if let Some(time) = text.strip_suffix('s') {
        return seconds(time).map(Budget::Time).map_err(|why| format!("`{text}` is no budget: {why}"));
    }
    let iterations = text.parse().ok().filter(|&count| count > 0).map(Budget::Iterations);
    iterations.ok_or_else(|| format!("`{text}` is no budget: write 1000 for iterations, or 0.5s for seconds"))
}

impl Named {
    /// `threads` is what a program is told that it may use.
    pub fn entrant(&self, course: Option<Course>, threads: usize) -> Entrant {
        match self.kind.clone() {
            Kind::Own(strategy) => Entrant::own(strategy, course),
            Kind::Program(words) => Entrant::Guest(Arc::new(move |_| Box::new(Program::new(words.clone(), threads)))),
        }
    }
}

#[derive(Args)]
pub(super) struct Learning {
    /// The most seconds that a player with an evaluation first spends on learning the game; 0 is none [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = time_to_learn)]
    learn: Option<Duration>,
}

fn time_to_learn(text: &str) -> Result<Duration, String> {
    if text.parse() == Ok(0.0) { Ok(Duration::ZERO) } else { seconds(text).map_err(|why| format!("{why}, or else 0")) }
}

impl Learning {
    pub fn course(&self) -> Option<Course> {
        self.learn.map(|time| Course { time, ..Course::default() })
    }
}
