//! The arguments that commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use ludc_compiler::compile_watched;
use ludc_compiler::signature::Watcher;
use ludc_grammar::Selection;
use ludc_passes::Level;

use super::{Outcome, files, warn};
use crate::game::Lowered;
use crate::record::Record;
use crate::{Backend, Budget, Error, Game, Options};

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
    pub fn lower(&self) -> Outcome<Lowered> {
        Ok(Lowered::new(files::read(&self.file)?, &self.variant.selection())?)
    }

    pub fn watch<W: Watcher + Send>(&self, watcher: W) -> Outcome<(Lowered, W)> {
        let source = files::read(&self.file)?;
        let (compilation, watcher) =
            compile_watched(&source.text, &source.with_subgames(&self.variant.selection()), watcher);
        Ok((Lowered::of(source, compilation)?, watcher.expect("a watcher comes back with the rules")))
    }

    /// The game and its first position, or else the position at the end of a saved game, whose options are used.
    pub fn open(&self, options: Options, seed: u64, saved: Option<&PathBuf>) -> Outcome<crate::State> {
        let Some(path) = saved else { return Ok(self.compile(options)?.start(seed)?) };
        if self.variant.selection() != Selection::default() {
            return Err(super::Failure::Usage(
                "a saved game brings its own options, so --load takes no --option or --ruleset".to_owned(),
            ));
        }
        let text = String::from_utf8_lossy(&files::read_bytes(path)?).into_owned();
        let refusal = |reason: String| super::Failure::Usage(format!("{}: {reason}", path.display()));
        let (record, source) = (Record::parse(&text).map_err(refusal)?, files::read(&self.file)?);
        let resumed = match record.resume(|selection| Game::from_source(source, &Options { selection, ..options })) {
            Err(Error::Move(reason)) => return Err(refusal(reason)),
            outcome => outcome?,
        };
        if let Some(warning) = resumed.warning {
            warn(&format!("{}: {warning}", path.display()))?;
        }
        Ok(resumed.state)
    }

    /// `options` says how to run the game. The variant is the one asked for here.
    pub fn compile(&self, options: Options) -> Outcome<Game> {
        Ok(Game::from_source(files::read(&self.file)?, &Options { selection: self.variant.selection(), ..options })?)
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
    pub fn options(&self, default: ludc_runtime::Backend) -> Options {
        let options = Options { backend: default, level: self.passes.level(), ..Options::default() };
        self.backend.into_iter().fold(options, Options::backend)
    }
}

/// Refuses the first of these numbers that is past the game's last player.
pub(super) fn check_players(game: &Game, players: impl IntoIterator<Item = usize>) -> Outcome {
    match players.into_iter().find(|&player| player > game.players()) {
        Some(player) => {
            Err(super::Failure::Usage(format!("there is no player {player}: the game has {}", game.players())))
        }
        None => Ok(()),
    }
}

/// A length of time from the command line.
pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    const LONGEST: f64 = 1e7;
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= LONGEST);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("it must be a number of seconds, above 0 and at most {LONGEST}"))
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
