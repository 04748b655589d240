//! `ludc diff`: where two games part.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use ludc_library::analysis::Effort;
use ludc_library::diff::Comparison;
use ludc_library::internals::GameInternals;
use ludc_library::text::seconds;
use ludc_library::{Game, Settings, cores, fastest_backend};
use serde_json::json;

use super::analyze::{Judging, progress_bar, show_progress};
use super::input::{Running, Variant};
use super::terminal::stdout;
use super::{Outcome, files};

#[derive(Args)]
pub(super) struct Diff {
    /// One game's .lud file
    a: PathBuf,
    /// The other's
    b: PathBuf,
    #[command(flatten)]
    variant: Variant,
    /// About how long to take in all
    #[arg(long, default_value = "8", value_parser = seconds)]
    seconds: Duration,
    #[command(flatten)]
    judging: Judging,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

impl Diff {
    pub fn run(self) -> Outcome {
        let settings = Settings { selection: self.variant.selection(), ..self.running.settings(fastest_backend()) };
        let a = Game::from_source(files::read(&self.a)?, &settings)?;
        let b = Game::from_source(files::read(&self.b)?, &settings)?;
        let effort =
            Effort { time: self.seconds, games: None, iterations: None, threads: cores(), seed: self.running.seed };
        let bar = progress_bar(a.name());
        let comparison = Comparison::of([&a, &b], &self.judging.request(effort), &|done| show_progress(&bar, done));
        bar.finish_and_clear();
        let mut comparison = comparison?;
        if self.json {
            return Ok(stdout().json(&json!(comparison))?);
        }
        let names = [&self.a, &self.b].map(|file| file.display().to_string());
        Ok(write!(stdout(), "{}", comparison.text(names)?)?)
    }
}
