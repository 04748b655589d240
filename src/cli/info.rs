//! `ludc info`: what kind of game is this?

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use ludc_library::concepts::{self, Concepts};
use ludc_library::internals::GameInternals;
use ludc_library::text::printable;
use ludc_library::{Game, Settings};
use serde_json::json;

use super::input::Variant;
use super::terminal::stdout;
use super::{Outcome, files, finish};

#[derive(Args)]
pub(super) struct Info {
    /// The games' .lud files
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    variant: Variant,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Info {
    /// A file that fails costs only its own lines.
    pub fn run(self) -> Outcome {
        let mut status = 0;
        for file in &self.files {
            let failed = match self.describe(file) {
                Ok((game, concepts)) => self.print(file, &game, &concepts).map(|()| 0)?,
                Err(failure) if self.json => {
                    let (error, status) = failure.summary();
                    stdout().json(&json!({ "file": file.to_string_lossy(), "error": error }))?;
                    status
                }
                Err(failure) => failure.report(),
            };
            status = status.max(failed);
        }
        finish(status)
    }

    fn describe(&self, file: &Path) -> Outcome<(Game, Concepts)> {
        let settings = Settings { selection: self.variant.selection(), ..Settings::default() };
        let game = Game::from_source(files::read(file)?, &settings)?;
        let concepts = Concepts::of(&game)?.clone();
        Ok((game, concepts))
    }

    fn print(&self, file: &Path, game: &Game, concepts: &Concepts) -> Outcome {
        let (file, mut out) = (file.to_string_lossy(), stdout());
        if self.json {
            return Ok(out.json(&json!({
                "format": "ludc concepts",
                "version": concepts::VERSION,
                "file": file,
                "game": game.name(),
                "concepts": concepts,
                "vector": Vec::from_iter(concepts.named().map(|(_, value)| value)),
            }))?);
        }
        writeln!(out, "{}", printable(&format!("{file}: {}", game.name())))?;
        for (name, value) in concepts.named().filter(|&(_, value)| value != 0.0) {
            writeln!(out, "  {name:<17}{value}")?;
        }
        Ok(())
    }
}
