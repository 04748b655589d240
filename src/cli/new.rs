//! `ludc new`: a copy of an example under a new name, already pinned by a test.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use ludc_library::{Source, editing, examples, snapshot};

use super::terminal::stdout;
use super::{Failure, Outcome, output};

#[derive(Args)]
pub(super) struct New {
    /// The new game's name, perhaps with a folder before it
    name: PathBuf,
    /// The example to start from
    #[arg(long, value_name = "EXAMPLE", default_value = "TicTacToe", ignore_case = true)]
    #[arg(value_parser = examples::ALL.iter().map(|example| example.name).collect::<Vec<_>>())]
    from: String,
}

impl New {
    pub fn run(self) -> Outcome {
        let name = self.name.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let name = name.strip_suffix(".lud").unwrap_or(name);
        if name.is_empty() || name.contains(|letter: char| letter.is_control() || "\"\\<>#".contains(letter)) {
            return Err(Failure::Usage("a game needs a name without quotes, backslashes, `<`, `>` or `#`".to_owned()));
        }
        let paths = ["lud", "test", "snap"].map(|extension| self.name.with_file_name(format!("{name}.{extension}")));
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(Failure::Usage(format!("{} already exists", taken.display())));
        }
        let example = examples::ALL.iter().find(|example| example.name.eq_ignore_ascii_case(&self.from));
        let example = example.expect("clap accepts only the examples' names");

        let game = editing::with_title(example.text, name).unwrap_or_else(|| example.text.to_owned());
        let snapshot = snapshot::of(Source::new(name, game.clone()), &Default::default(), snapshot::Version::LATEST)?;
        for (path, contents) in paths.iter().zip([&game, example.script, &snapshot]) {
            output::write_source(path, contents.as_bytes())?;
        }
        let [game, script, snapshot] = paths.map(|path| path.display().to_string());
        Ok(writeln!(
            stdout(),
            "Wrote {game}, {script} and {snapshot}.\nNext, try `ludc play`, `ludc check --watch` and `ludc test` on {game}."
        )?)
    }
}
