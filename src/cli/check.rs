//! `ludc check`: errors and warnings, for people or for programs.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use ludc_library::checking::{self, Extras};
use ludc_library::internals::ProblemInternals;
use ludc_library::text::counted;
use ludc_library::{Problem, fix, loading};
use serde_json::json;

use super::input::Variant;
use super::terminal::{stderr, stdout};
use super::{Failure, Outcome, files, finish, output, status_of};

const WATCH_INTERVAL: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Drawn on the game's text
    Human,
    /// One object a line
    Json,
}

#[derive(Args)]
pub(super) struct Check {
    /// The games' .lud files, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    variant: Variant,
    /// How to print what is found
    #[arg(long, default_value = "human")]
    format: Format,
    /// Warn of each extension that Ludii would not load
    #[arg(long)]
    portable: bool,
    /// Exit with status 1 if there are warnings
    #[arg(long)]
    deny_warnings: bool,
    /// Also check each item of each option and each ruleset, one at a time
    #[arg(long)]
    all_options: bool,
    /// Repair each error that has only one plausible repair, in place
    #[arg(long)]
    fix: bool,
    /// Check again whenever a file is saved
    #[arg(long, conflicts_with = "fix")]
    watch: bool,
}

impl Check {
    pub fn run(self) -> Outcome {
        if (self.fix || self.watch) && self.files.iter().any(|file| files::is_standard_input(file)) {
            return Err(Failure::Usage("--fix and --watch need a file, not standard input".to_owned()));
        }
        if !self.watch {
            return finish(self.check_all()?);
        }
        // Contents are compared, because editors save in too many ways for a time or an event to be trusted.
        let mut seen = Vec::new();
        loop {
            let now: Vec<_> = self.files.iter().map(|file| files::read_bytes(file).ok()).collect();
            if now != seen {
                seen = now;
                stdout().clear()?;
                self.check_all()?;
                writeln!(stderr(), "Watching for changes. Press Ctrl-C to stop.")?;
            }
            std::thread::sleep(WATCH_INTERVAL);
        }
    }

    fn check_all(&self) -> Outcome<u8> {
        let (mut status, mut errors, mut warnings) = (0, 0, 0);
        for file in &self.files {
            match self.problems(file) {
                Ok(problems) | Err(Failure::Game(problems)) => {
                    status = status.max(self.print(&problems)?);
                    errors += problems.iter().filter(|problem| problem.is_error()).count();
                    warnings += problems.iter().filter(|problem| !problem.is_error()).count();
                }
                Err(failure) => status = status.max(failure.report()),
            }
        }
        if self.format == Format::Human && errors + warnings > 0 {
            writeln!(
                stderr(),
                "{}, {}. `ludc doc CODE` explains a code.",
                counted(errors, "error"),
                counted(warnings, "warning")
            )?;
        } else if self.format == Format::Human && status == 0 {
            writeln!(stderr(), "No problems found.")?;
        }
        Ok(status.max(u8::from(self.deny_warnings && warnings > 0)))
    }

    fn problems(&self, file: &Path) -> Outcome<Vec<Problem>> {
        let bytes = files::read_bytes(file)?;
        let (mut source, selection) = (loading::decoded(file, &bytes)?, self.variant.selection());
        if self.fix {
            let fixed = fix::fixed(&source.text, &source.with_subgames(&selection));
            if fixed.changes > 0 {
                output::rewrite(file, &bytes, &fixed.text)?;
                source = source.with_text(&fixed.text);
            }
            write!(stderr(), "{}", fixed.summary(&source))?;
        }
        Ok(checking::problems(source, &selection, Extras { portable: self.portable, all_options: self.all_options }))
    }

    fn print(&self, problems: &[Problem]) -> Outcome<u8> {
        for problem in problems {
            match self.format {
                Format::Human => stdout().problem(problem)?,
                Format::Json => {
                    let (line, column) = problem.place().unwrap_or((1, 1));
                    let object = json!({
                        "file": problem.file(),
                        "severity": if problem.is_error() { "error" } else { "warning" },
                        "code": problem.code(), "message": problem.message(), "line": line, "column": column,
                        "help": problem.help(), "span": problem.span(), "edit": problem.edit(),
                    });
                    stdout().json(&object)?;
                }
            }
        }
        Ok(status_of(problems))
    }
}
