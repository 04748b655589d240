//! What the Python package needs beyond the public API.
//!
//! **Internal to ludc.** It changes without notice.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ludc_board::SiteType;
use ludc_compiler::Rules;
use ludc_grammar::OptionGroup;
use ludc_ir::{Fault, Label, Turn};
use ludc_runtime::{Executable, Machine, Position, Totals};

use crate::analysis::{Effort, analyse};
use crate::notation::Notation;
use crate::playouts::{playouts_in_task, task_seed};
use crate::source::Source;
use crate::{Error, Game, Move, Options, Problem, State, loading};

/// Is asked now and then whether to go on. After a break, the result is only a part.
pub type Watch<'a> = &'a (dyn Fn() -> ControlFlow<()> + Sync);

pub type Speller = Arc<dyn Fn(Move) -> String + Send + Sync>;

/// The name and the text of each built-in example.
pub fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    crate::cli::new::EXAMPLES.iter().map(|&(name, text, _)| (name, text))
}

/// A file's text, and those of the games beside it that it names.
pub fn read(path: &Path) -> std::io::Result<Result<(String, Vec<String>), Error>> {
    Ok(loading::decoded(path, &loading::read(path)?).map(|source| (source.text, source.subgames)))
}

/// `name` is what messages call the text.
pub fn compile(name: &str, text: &str, options: &Options) -> Result<Game, Error> {
    Game::from_source(Source::new(name, text), options)
}

/// All that `ludc check` would report.
pub fn check(name: &str, text: &str, options: &Options) -> Vec<Problem> {
    let review = ludc_compiler::lint::review(text, &options.selection, false);
    Problem::all(review.diagnostics, &Arc::new(Source::new(name, text)))
}

pub fn file_of(problem: &Problem) -> &str {
    &problem.source.name
}

/// The insides of a [`Game`].
pub trait GameInternals {
    fn rules(&self) -> &Rules;
    fn executable(&self) -> &Arc<Executable>;
    /// The optimised rules that the executable was assembled from.
    fn turns(&self) -> &[Turn];
    fn option_groups(&self) -> &[OptionGroup];
    fn failure(&self, fault: Fault) -> Error;
    /// A move, from its label.
    fn write(&self, label: Label) -> String;
    fn site_name(&self, kind: SiteType, site: usize) -> String;
    /// The totals of `ludc bench --playouts`, or of as many games from a position.
    fn playouts(&self, from: Option<&Position>, count: u64, seed: u64, watch: Watch) -> Result<Totals, Error>;
    /// The report of `ludc analyze --json`.
    fn analysis(&self, request: Request, watch: Watch) -> Result<String, Error>;
}

/// The flags of `ludc analyze`.
pub struct Request {
    pub time: Duration,
    pub games: Option<u64>,
    pub iterations: Option<u64>,
    pub threads: Option<usize>,
    pub seed: u64,
}

impl GameInternals for Game {
    fn rules(&self) -> &Rules {
        &self.lowered.rules
    }

    fn executable(&self) -> &Arc<Executable> {
        &self.executable
    }

    fn turns(&self) -> &[Turn] {
        &self.turns
    }

    fn option_groups(&self) -> &[OptionGroup] {
        &self.lowered.options
    }

    fn failure(&self, fault: Fault) -> Error {
        self.lowered.fault(fault)
    }

    fn write(&self, label: Label) -> String {
        Notation::Coordinates.of_move(self.rules(), label)
    }

    fn site_name(&self, kind: SiteType, site: usize) -> String {
        Notation::Coordinates.site(&self.rules().equipment, kind, site as i64)
    }

    fn playouts(&self, from: Option<&Position>, count: u64, seed: u64, watch: Watch) -> Result<Totals, Error> {
        let play = || {
            let (mut machine, most) = (Machine::new(&self.executable), self.most_playouts_from_one_start());
            let mut totals = Totals { wins: vec![0; self.players()], ..Totals::default() };
            let tasks = (0..).map(|task| (task, playouts_in_task(count, most, task)));
            for (task, share) in tasks.take_while(|&(_, share)| share > 0 && watch().is_continue()) {
                machine.seed(task_seed(seed, task));
                match from {
                    Some(position) => machine.load(position),
                    None => machine.start()?,
                }
                totals.add(&machine.playouts(share)?);
            }
            Ok(totals)
        };
        play().map_err(|fault| self.failure(fault))
    }

    fn analysis(&self, request: Request, watch: Watch) -> Result<String, Error> {
        let Request { time, games, iterations, threads, seed } = request;
        let effort = Effort { time, games, iterations, threads: threads.unwrap_or_else(crate::player::cores), seed };
        Ok(serde_json::to_string(&analyse(self, effort, &|_| watch())?).expect("a report is plain data"))
    }
}

/// The insides of a [`State`].
pub trait StateInternals {
    fn position(&self) -> &Position;
    /// The seed decides the chance of the moves to come.
    fn set_seed(&mut self, seed: u64);
    /// The seat that whoever now plays as this player started in.
    fn seat_of(&mut self, player: usize) -> Result<usize, Error>;
    /// Writes the legal moves of this position, each in words that mean just that one.
    fn speller(&self) -> Speller;
    fn svg(&mut self, viewer: Option<usize>) -> Result<String, Error>;
    fn text(&mut self, viewer: Option<usize>) -> Result<String, Error>;
}

impl StateInternals for State {
    fn position(&self) -> &Position {
        self.position()
    }

    fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    fn seat_of(&mut self, player: usize) -> Result<usize, Error> {
        self.seat_of(player)
    }

    fn speller(&self) -> Speller {
        Arc::new(self.speller())
    }

    fn svg(&mut self, viewer: Option<usize>) -> Result<String, Error> {
        crate::svg::position(self, viewer)
    }

    fn text(&mut self, viewer: Option<usize>) -> Result<String, Error> {
        crate::cli::picture::picture(self, viewer)
    }
}

/// A move as the runtime knows it, and its label.
pub fn parts_of(chosen: Move) -> (ludc_runtime::Move, Label) {
    (chosen.raw, chosen.label)
}
