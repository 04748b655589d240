//! `ludc check`: errors and warnings, for people or for programs.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum};
use ludc_compiler::compile;
use serde_json::json;

use super::input::Variant;
use super::{Failure, Outcome, files, finish, status_of, wants_colour};
use crate::Problem;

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
}

impl Check {
    pub fn run(self) -> Outcome {
        let mut status = 0;
        for file in &self.files {
            status = status.max(match self.problems(file) {
                Ok(problems) | Err(Failure::Game(problems)) => self.print(&problems)?,
                Err(failure) => failure.report(),
            });
        }
        finish(status)
    }

    fn problems(&self, file: &Path) -> Outcome<Vec<Problem>> {
        let source = Arc::new(files::read(file)?);
        let mut compilation = compile(&source.text, &self.variant.selection());
        if let Some(checked) = compilation.checked.as_ref().filter(|_| self.portable) {
            compilation.diagnostics.extend(ludc_compiler::lint::extensions(checked, &compilation.parsed.map));
        }
        Ok(Problem::all(compilation.diagnostics, &source))
    }

    fn print(&self, problems: &[Problem]) -> Outcome<u8> {
        for problem in problems {
            match self.format {
                Format::Human => {
                    write!(stdout(), "{}", problem.source.draw(&problem.diagnostic, wants_colour(&stdout())))?
                }
                Format::Json => {
                    let (line, column) = problem.place().unwrap_or((1, 1));
                    let object = json!({
                        "file": problem.source.name,
                        "severity": if problem.is_error() { "error" } else { "warning" },
                        "code": problem.code(), "message": problem.message(), "line": line, "column": column,
                        "help": problem.help(),
                    });
                    writeln!(stdout(), "{object}")?;
                }
            }
        }
        Ok(status_of(problems))
    }
}
