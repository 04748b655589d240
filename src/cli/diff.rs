//! `ludc diff`: where two games part.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use ludc_library::diff::Comparison;
use ludc_library::internals::GameInternals;
use ludc_library::text::seconds;
use ludc_library::{Game, Settings, fastest_backend};
use serde_json::json;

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
    /// About how long to look
    #[arg(long, default_value = "5", value_parser = seconds)]
    seconds: Duration,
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
        let mut comparison = Comparison::of([&a, &b], self.seconds, self.running.seed)?;
        if self.json {
            return Ok(stdout().json(&json!(comparison))?);
        }
        let names = [&self.a, &self.b].map(|file| file.display().to_string());
        Ok(write!(stdout(), "{}", comparison.text(names)?)?)
    }
}
