//! The arguments that commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use ludc_library::internals::GameInternals;
use ludc_library::parts::{Level, Selection};
use ludc_library::record::Sitting;
use ludc_library::text::seconds;
use ludc_library::{Backend, Budget, Game, Lowered, Pool, Refusal, Settings, Source, State};

use super::{Failure, Outcome, files, warn};

pub(super) const MAX_THREADS: usize = 1_024;

#[derive(Args, Clone, Default)]
pub(super) struct Variant {
    /// Choose an item of one of the game's options, such as "Board Size/7x7"; may be repeated
    #[arg(long = "option", value_name = "ITEM")]
    pub options: Vec<String>,
    /// Choose one of the game's rulesets
    #[arg(long, value_name = "NAME")]
    pub ruleset: Option<String>,
}

impl Variant {
    pub fn selection(&self) -> Selection {
        Selection { options: self.options.clone(), ruleset: self.ruleset.clone(), ..Selection::default() }
    }
}

#[derive(Args)]
pub(super) struct Input {
    /// The game's .lud file, or - for standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub variant: Variant,
}

impl Input {
    pub fn read(&self) -> Outcome<Source> {
        files::read(&self.file)
    }

    pub fn lower(&self) -> Outcome<Lowered> {
        Ok(Lowered::new(self.read()?, &self.variant.selection())?)
    }

    /// The game and its first position, or else the position at the end of a saved game, whose options are used.
    pub fn open(&self, settings: Settings, seed: u64, saved: Option<&PathBuf>) -> Outcome<State> {
        match saved {
            Some(path) => Ok(self.resume(settings, path)?.0),
            None => Ok(self.compile(settings)?.start(seed)?),
        }
    }

    /// The position at the end of a saved game, and the rest of what was saved.
    pub fn resume(&self, settings: Settings, path: &Path) -> Outcome<(State, Sitting)> {
        if self.variant.selection() != Selection::default() {
            return Err(Failure::Usage(
                "a saved game brings its own options, so --load takes no --option or --ruleset".to_owned(),
            ));
        }
        let (bytes, source) = (files::read_saved(path)?, self.read()?);
        let compile = |selection| Game::from_source(source.clone(), &Settings { selection, ..settings.clone() });
        let (resumed, sitting) = match ludc_go::load(&bytes, &compile) {
            Err(Refusal::Request(reason)) => return Err(Failure::Usage(format!("{}: {reason}", path.display()))),
            outcome => outcome?,
        };
        if let Some(warning) = resumed.warning {
            warn(&format!("{}: {warning}", path.display()))?;
        }
        Ok((resumed.state, sitting))
    }

    /// `settings` say how to run the game. The variant is the one asked for here.
    pub fn compile(&self, settings: Settings) -> Outcome<Game> {
        Ok(Game::from_source(self.read()?, &Settings { selection: self.variant.selection(), ..settings })?)
    }
}

#[derive(Args)]
pub(super) struct Passes {
    /// Leave the IR as the ludemes wrote it
    #[arg(long, hide = true)]
    unoptimised: bool,
}

impl Passes {
    pub fn level(&self) -> Level {
        if self.unoptimised { Level::None } else { Level::Full }
    }
}

#[derive(Args)]
pub(super) struct Running {
    /// What runs the rules
    #[arg(long)]
    backend: Option<Backend>,
    /// Decides every roll of the dice and every other chance
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    passes: Passes,
}

impl Running {
    pub fn settings(&self, default: Backend) -> Settings {
        Settings { backend: self.backend.unwrap_or(default), level: self.passes.level(), ..Settings::default() }
    }
}

/// Refuses the first of these numbers that is past the game's last player.
pub(super) fn check_players(game: &Game, players: impl IntoIterator<Item = usize>) -> Outcome {
    match players.into_iter().find(|&player| player > game.players()) {
        Some(player) => Err(Failure::Usage(format!("there is no player {player}: the game has {}", game.players()))),
        None => Ok(()),
    }
}

#[derive(Args)]
pub(super) struct Thinking {
    /// How long a computer player thinks about each move
    #[arg(long, value_parser = seconds)]
    seconds: Option<Duration>,
    /// Think for this many playouts or positions instead; with --seed, play then repeats exactly
    #[arg(long, conflicts_with = "seconds", value_parser = clap::value_parser!(u64).range(1..))]
    iterations: Option<u64>,
}

impl Thinking {
    pub fn budget(&self, default: Budget) -> Budget {
        self.iterations.map(Budget::Iterations).or(self.seconds.map(Budget::Time)).unwrap_or(default)
    }
}

#[derive(Args)]
pub(super) struct Threads {
    /// How many threads share the work
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: u16,
}

impl Threads {
    pub const ONE: Self = Self { threads: 1 };

    pub fn start(&self) -> Outcome<Pool> {
        let Self { threads } = *self;
        Pool::new(threads.into()).map_err(|error| Failure::Usage(format!("cannot start {threads} threads: {error}")))
    }
}
