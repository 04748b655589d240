//! `ludc check`: errors and warnings, for people or for programs.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum};
use ludc_compiler::lint::review;
use ludc_grammar::{Diagnostic, encode_like};
use serde_json::json;

use super::input::Variant;
use super::terminal::{stderr, stdout};
use super::{Failure, Outcome, counted, files, finish, fix, output, status_of};
use crate::Problem;
use crate::source::Source;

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
    /// Also check each item of each option, one at a time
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
        let (mut source, selection) = (crate::loading::decoded(file, &bytes)?, self.variant.selection());
        if self.fix {
            let fixed = fix::fixed(&source.text, &source.with_subgames(&selection));
            if fixed.changes > 0 {
                output::write_source(file, &encode_like(&bytes, &fixed.text))?;
                source = source.with_text(&fixed.text);
            }
            write!(stderr(), "{}", fixed.summary(&source))?;
        }
        let review = review(&source.text, &source.with_subgames(&selection), self.portable);
        let mut diagnostics = review.diagnostics;
        for option in review.parsed.options.iter().filter(|_| self.all_options) {
            for (_, item) in option.items.iter().enumerate().filter(|(index, _)| *index != option.chosen) {
                self.add_problems_of(&format!("{}/{item}", option.category), &source, &mut diagnostics);
            }
        }
        Ok(Problem::all(diagnostics, &Arc::new(source)))
    }

    /// Adds what is wrong only when `item` is chosen.
    fn add_problems_of(&self, item: &str, source: &Source, known: &mut Vec<Diagnostic>) {
        let mut selection = self.variant.selection();
        selection.options.push(item.to_owned());
        for mut found in review(&source.text, &source.with_subgames(&selection), self.portable).diagnostics {
            if !known.iter().any(|known| known.code == found.code && known.primary == found.primary) {
                found.message += &format!(" (with the option `{item}`)");
                known.push(found);
            }
        }
    }

    fn print(&self, problems: &[Problem]) -> Outcome<u8> {
        for problem in problems {
            match self.format {
                Format::Human => stdout().problem(problem)?,
                Format::Json => {
                    let (line, column) = problem.place().unwrap_or((1, 1));
                    let object = json!({
                        "file": problem.source.name,
                        "severity": if problem.is_error() { "error" } else { "warning" },
                        "code": problem.code(), "message": problem.message(), "line": line, "column": column,
                        "help": problem.help(),
                    });
                    stdout().json(&object)?;
                }
            }
        }
        Ok(status_of(problems))
    }
}
