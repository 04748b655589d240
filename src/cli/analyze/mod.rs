//! `ludc analyze`: is the game any good?

mod examples;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use ludc_library::analysis::comparison::Comparison;
use ludc_library::analysis::{self, Analysis, Effort, Request, Row, analyse_alike, page, table};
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

/// Who plays the games of an analysis, and what is counted in them.
#[derive(Args)]
pub(super) struct Judging {
    /// Who plays: one of ludc's players, or "program:COMMAND"
    #[arg(long, default_value = "auto", value_parser = without_budget)]
    player: Named,
    #[command(flatten)]
    learning: Learning,
    /// Count the moves after which a test holds, such as "(is Pending)"; it may use the game's defines, and be repeated
    #[arg(long, value_name = "EXPRESSION")]
    count: Vec<String>,
}

impl Judging {
    pub fn request(&self, effort: Effort) -> Request {
        Request {
            questions: self.count.clone(),
            ..Request::new(self.player.entrant(self.learning.course(), 1), effort)
        }
    }
}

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
    /// Compare the files as variants of one game, with the same players
    #[arg(long)]
    compare: bool,
    /// About how long to spend on each game; more buys stronger players and narrower intervals
    #[arg(long, default_value = "8", value_parser = seconds)]
    seconds: Duration,
    /// Play exactly this many games at each of the top levels, however long they take; the report then repeats exactly
    #[arg(long, conflicts_with = "seconds", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    games: Option<u64>,
    /// The playouts for each move at the top level [default: as many as there is time for]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    iterations: Option<u64>,
    #[command(flatten)]
    judging: Judging,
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

/// A file with one item of the swept option, and the game that they make.
struct Entry<'a> {
    file: &'a Path,
    item: Option<String>,
    game: Outcome<Game>,
}

impl Analyze {
    pub fn run(self) -> Outcome {
        // The page may be meant for the folder of examples, so that is made first.
        let mut examples = self.save.as_deref().map(ExampleFolder::create).transpose()?;
        if let Some(page) = &self.html {
            output::check(page, &self.files)?;
        }
        if self.csv {
            stdout().write_all(&csv_line(analysis::csv::HEADINGS))?;
        }
        let (mut groups, mut status) = (Vec::new(), 0);
        for files in self.files.chunks(if self.compare { self.files.len() } else { 1 }) {
            let mut rows = self.analyse(files.iter().flat_map(|file| self.entries(file)).collect(), &mut status)?;
            note_differences(&mut rows);
            self.print(&rows)?;
            examples.iter_mut().try_for_each(|examples| rows.iter().try_for_each(|row| examples.save(row)))?;
            groups.push(rows);
        }
        let is_one_group = groups.len() == 1;
        let rows: Vec<Row> = groups.into_iter().flatten().collect();
        if self.is_for_people() && !self.is_alone() && !self.compares() {
            write!(stdout(), "{}", table::overview(&rows))?;
        }
        if let Some(path) = &self.html {
            let comparison = (is_one_group && rows.len() > 1).then(|| Comparison::of_rows(&rows));
            output::write(path, page::of(&rows, comparison.as_ref()).as_bytes())?;
        }
        finish(status)
    }

    fn is_for_people(&self) -> bool {
        !self.json && !self.csv
    }

    fn compares(&self) -> bool {
        self.sweep.is_some() || (self.compare && self.files.len() > 1)
    }

    fn is_alone(&self) -> bool {
        self.files.len() == 1 && !self.compares() && self.is_for_people()
    }

    /// One for each item of the swept option, or else just one.
    fn entries<'a>(&self, file: &'a Path) -> Vec<Entry<'a>> {
        let entry = |item: Option<String>| Entry { file, game: self.compile(file, item.clone()), item };
        let Some(option) = &self.sweep else { return vec![entry(None)] };
        let items = || Ok(Lowered::new(files::read(file)?, &self.variant.selection())?.items_of(option)?);
        match items() {
            Ok(items) => items.into_iter().map(Some).map(entry).collect(),
            Err(failure) => vec![Entry { file, item: None, game: Err(failure) }],
        }
    }

    fn compile(&self, file: &Path, item: Option<String>) -> Outcome<Game> {
        let options = self.variant.options.iter().cloned().chain(item).collect();
        let selection = Selection { options, ..self.variant.selection() };
        Ok(Game::from_source(files::read(file)?, &Settings { selection, ..self.running.settings(fastest_backend()) })?)
    }

    /// Gives all the entries the same players. `status` rises to that of the worst failure.
    fn analyse(&self, entries: Vec<Entry>, status: &mut u8) -> Outcome<Vec<Row>> {
        let Self { seconds: time, games, iterations, .. } = *self;
        let request =
            self.judging.request(Effort { time, games, iterations, threads: cores(), seed: self.running.seed });
        let games: Vec<&Game> = entries.iter().flat_map(|entry| &entry.game).collect();
        let bar = progress_bar(games.first().map_or("", |game| game.name()));
        let mut analyses = analyse_alike(&games, &request, &|done| show_progress(&bar, done)).into_iter();
        bar.finish_and_clear();
        let row = |Entry { file, item, game }| {
            let analysed = |game| Ok((game, analyses.next().expect("each game has been analysed")?));
            let result: Result<(Game, Analysis), _> = match game.and_then(analysed) {
                Err(failure) if self.is_alone() => return Err(failure),
                result => result.map_err(Failure::summary),
            };
            *status = result.as_ref().err().map_or(0, |failure| failure.1).max(*status);
            Ok(Row { file: file.display().to_string(), item, result: result.map_err(|failure| failure.0) })
        };
        entries.into_iter().map(row).collect()
    }

    fn print(&self, rows: &[Row]) -> Outcome {
        for row in rows {
            match &row.result {
                _ if self.csv => stdout().write_all(&csv_line(analysis::csv::row(row)))?,
                Ok((_, analysis)) if self.json => {
                    let mut object = json!(analysis);
                    object["file"] = json!(row.file);
                    stdout().json(&object)?;
                }
                Err(error) if self.json => stdout().json(&json!({
                    "format": "ludc analysis", "version": 1, "file": row.file, "options": Vec::from_iter(&row.item),
                    "error": error,
                }))?,
                Ok((game, analysis)) if self.is_alone() => write!(stdout(), "{}", table::report(game, analysis))?,
                Err(error) if self.compares() => writeln!(stdout(), "{}: error: {}", row.title(), printable(error))?,
                _ => {}
            }
        }
        if self.is_for_people() && self.compares() && rows.iter().any(|row| row.result.is_ok()) {
            let heading = if self.compare {
                String::new()
            } else {
                printable(&format!("{}, by {}", rows[0].file, self.sweep.as_deref().unwrap_or_default())) + "\n"
            };
            write!(stdout(), "{heading}{}", Comparison::of_rows(rows).text())?;
        }
        Ok(())
    }
}

fn note_differences(rows: &mut [Row]) {
    let comparison = Comparison::of_rows(rows);
    let differences: Vec<_> =
        (0..rows.iter().flat_map(|row| &row.result).count()).map(|at| comparison.differences_of(at)).collect();
    let analyses = rows.iter_mut().flat_map(|row| &mut row.result);
    analyses.zip(differences).for_each(|((_, analysis), differences)| analysis.differences = differences);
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
