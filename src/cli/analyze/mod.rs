//! `ludc analyze`: is the game any good?

mod examples;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use ludc_library::analysis::{Analysis, Effort, Row, analyse, page, table};
use ludc_library::internals::GameInternals;
use ludc_library::parts::Selection;
use ludc_library::text::{printable, seconds};
use ludc_library::{Game, Lowered, Settings, cores, fastest_backend};
use serde_json::json;

use self::examples::ExampleFolder;
use super::input::{Running, Variant};
use super::seats::{Learning, Named};
use super::terminal::stdout;
use super::{Failure, Outcome, files, finish, output};

#[derive(Args)]
pub(super) struct Analyze {
    /// The games' .lud files
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    variant: Variant,
    /// Compare each item of an option, such as "Board Size"
    #[arg(long, value_name = "OPTION")]
    sweep: Option<String>,
    /// About how long to spend on each game
    #[arg(long, default_value = "6", value_parser = seconds)]
    seconds: Duration,
    /// Play exactly this many skilled games, however long they take; the report then repeats exactly
    #[arg(long, conflicts_with = "seconds", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    games: Option<u64>,
    /// The playouts for each skilled move [default: as many as there is time for]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    iterations: Option<u64>,
    /// Who plays the skilled games: one of ludc's players, or "program:COMMAND"
    #[arg(long, default_value = "auto", value_parser = without_budget)]
    player: Named,
    #[command(flatten)]
    learning: Learning,
    /// Print one JSON object a line
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print one row a game
    #[arg(long)]
    csv: bool,
    /// Also write a page with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the example games into this folder
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

impl Analyze {
    pub fn run(self) -> Outcome {
        // The page may be meant for the folder of examples, so that is made first.
        let mut examples = self.save.as_deref().map(ExampleFolder::create).transpose()?;
        if let Some(page) = &self.html {
            output::check(page, &self.files)?;
        }
        let is_alone = self.files.len() == 1 && self.sweep.is_none() && !self.json && !self.csv;
        let (mut rows, mut status) = (Vec::new(), 0);
        if self.csv {
            stdout().write_all(&csv_line(table::CSV_HEADINGS))?;
        }
        for file in &self.files {
            let items =
                self.items(file).map_or_else(|failure| vec![Err(failure)], |items| items.into_iter().map(Ok).collect());
            for item in items {
                let name = item.as_ref().ok().cloned().flatten();
                let result = match item.and_then(|item| self.analyse(file, item)) {
                    Err(failure) if is_alone => return Err(failure),
                    result => result.map_err(Failure::summary),
                };
                status = status.max(result.as_ref().err().map_or(0, |failure| failure.1));
                let row =
                    Row { file: file.display().to_string(), item: name, result: result.map_err(|failure| failure.0) };
                self.print(&row, is_alone)?;
                if let Some(examples) = &mut examples {
                    examples.save(&row)?;
                }
                rows.push(row);
            }
        }
        if !is_alone && !self.json && !self.csv {
            write!(stdout(), "{}", table::comparison(&rows))?;
        }
        if let Some(path) = &self.html {
            output::write(path, page::of(&rows).as_bytes())?;
        }
        finish(status)
    }

    /// The items to compare, or a single `None`.
    fn items(&self, file: &Path) -> Outcome<Vec<Option<String>>> {
        let Some(option) = &self.sweep else { return Ok(vec![None]) };
        let lowered = Lowered::new(files::read(file)?, &self.variant.selection())?;
        Ok(lowered.items_of(option)?.into_iter().map(Some).collect())
    }

    fn analyse(&self, file: &Path, item: Option<String>) -> Outcome<(Game, Analysis)> {
        let selection = Selection {
            options: self.variant.options.iter().cloned().chain(item).collect(),
            ..self.variant.selection()
        };
        let game =
            Game::from_source(files::read(file)?, &Settings { selection, ..self.running.settings(fastest_backend()) })?;
        let effort = Effort {
            time: self.seconds,
            games: self.games,
            iterations: self.iterations,
            threads: cores(),
            seed: self.running.seed,
        };
        let bar = progress_bar(game.name());
        let analysis =
            analyse(&game, &self.player.entrant(self.learning.course(), 1), effort, &|done| show_progress(&bar, done));
        bar.finish_and_clear();
        Ok((game, analysis?))
    }

    fn print(&self, row: &Row, is_alone: bool) -> Outcome {
        match &row.result {
            _ if self.csv => stdout().write_all(&csv_line(table::csv_row(row)))?,
            Ok((_, analysis)) if self.json => {
                let mut object = json!(analysis);
                object["file"] = json!(row.file);
                stdout().json(&object)?;
            }
            Err(error) if self.json => stdout().json(&json!({
                "format": "ludc analysis", "version": 1, "file": row.file, "options": Vec::from_iter(&row.item),
                "error": error,
            }))?,
            Ok((_, analysis)) if is_alone => write!(stdout(), "{}", table::report(analysis))?,
            _ => {}
        }
        Ok(())
    }
}

fn without_budget(text: &str) -> Result<Named, String> {
    let named: Named = text.parse()?;
    if named.budget.is_some() { Err("an analysis takes its budget from --iterations".to_owned()) } else { Ok(named) }
}

pub(super) fn show_progress(bar: &ProgressBar, done: f64) -> ControlFlow<()> {
    bar.set_position((done * 1e3) as u64);
    ControlFlow::Continue(())
}

/// A bar of a thousand steps, on standard error if that is a terminal.
pub(super) fn progress_bar(name: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("the template is valid");
    ProgressBar::new(1_000).with_style(style).with_message(printable(name))
}

fn csv_line(cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells).expect("writing to memory succeeds");
    writer.into_inner().expect("writing to memory succeeds")
}
