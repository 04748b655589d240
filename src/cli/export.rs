//! `ludc export`: the page, a game and ludc itself as one file.

use std::path::PathBuf;

use clap::Args;

use super::input::Variant;

#[derive(Args)]
pub(super) struct Export {
    /// The game's .lud file, or - for standard input. With none, the file is a playground with the examples
    file: Option<PathBuf>,
    #[command(flatten)]
    variant: Variant,
    /// Where to write it [default: the game's file as .html in this folder, or playground.html]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[cfg(not(feature = "export"))]
impl Export {
    pub fn run(self) -> super::Outcome {
        let advice =
            "this ludc was built without `export`, which needs Rust's WebAssembly target. In ludc's folder, run:
    rustup target add wasm32-unknown-unknown
    cargo install --locked --path . --features export";
        Err(super::Failure::Usage(advice.to_owned()))
    }
}

#[cfg(feature = "export")]
mod built_in {
    use std::io::Write;
    use std::path::{Path, PathBuf};

    use ludc_export::Carried;
    use ludc_library::internals::GameInternals;
    use ludc_library::parts::Selection;
    use ludc_library::{Game, Settings};

    use super::Export;
    use crate::cli::terminal::stdout;
    use crate::cli::{Failure, Outcome, files, output};

    impl Export {
        pub fn run(self) -> Outcome {
            let name =
                self.file.as_deref().map_or("playground.html".into(), |file| name_of(file).with_extension("html"));
            let path = self.output.clone().unwrap_or(name);
            output::check(&path, &self.file)?;
            let page = ludc_export::page(&self.games()?, ludc_export::MODULE);
            output::write(&path, page.as_bytes())?;
            let megabytes = page.len() as f64 / 1e6;
            Ok(writeln!(stdout(), "Wrote {} ({megabytes:.1} MB). Open it in a browser to play.", path.display())?)
        }

        fn games(&self) -> Outcome<Vec<Carried>> {
            let selection = self.variant.selection();
            let Some(file) = &self.file else {
                if selection != Selection::default() {
                    return Err(Failure::Usage("--option and --ruleset need a game's file".to_owned()));
                }
                return Ok(Carried::examples());
            };
            let mut source = files::read(file)?;
            // A game that cannot be played is not worth sending.
            Game::from_source(source.clone(), &Settings { selection: selection.clone(), ..Settings::default() })?
                .start(0)?;
            source.name = name_of(file).display().to_string();
            Ok(vec![Carried::new(source, selection)])
        }
    }

    /// Without its folder, which is no business of whoever gets the file.
    fn name_of(file: &Path) -> PathBuf {
        file.file_name().filter(|_| !files::is_standard_input(file)).map_or("Game.lud".into(), PathBuf::from)
    }
}
