//! `ludc fmt`: lays files out in place. It keeps their encoding, and leaves a file that is already laid out untouched.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use ludc_library::parts::encode_like;
use ludc_library::{checking, loading};

use super::input::Variant;
use super::terminal::stdout;
use super::{Failure, Outcome, files, finish, output};

#[derive(Args)]
pub(super) struct Format {
    /// The games' .lud files, which are changed in place; - is standard input to standard output
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Change nothing, but name the files that would change and exit with status 1
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    _every_variant_is_formatted: Variant,
}

impl Format {
    pub fn run(self) -> Outcome {
        let statuses = self.files.iter().map(|file| self.format(file).map_or_else(Failure::report, |()| 0));
        finish(statuses.max().unwrap_or(0))
    }

    fn format(&self, file: &Path) -> Outcome {
        let bytes = files::read_bytes(file)?;
        let source = loading::decoded(file, &bytes)?;
        let text = checking::formatted(&source)?;
        match (self.check, text != source.text) {
            (true, true) => {
                writeln!(stdout(), "{} is not formatted", source.name)?;
                finish(1)
            }
            (false, _) if files::is_standard_input(file) => Ok(stdout().file(&encode_like(&bytes, &text))?),
            (false, true) => output::rewrite(file, &bytes, &text),
            (_, false) => Ok(()),
        }
    }
}
