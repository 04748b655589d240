//! `ludc bench`: plays uniformly random games to their end.

use std::io::Write;
use std::time::{Duration, Instant};

use clap::Args;
use cpu_time::ThreadTime;
use ludc_ir::{Entry, Fault};
use ludc_runtime::{Backend, Machine, Totals};
use serde_json::json;

use super::Outcome;
use super::input::{Input, Running};
use super::terminal::stdout;
use super::threads::{Tasks, Threads};
use crate::Game;
use crate::playouts::playouts_in_task;

#[derive(Args)]
pub(super) struct Bench {
    #[command(flatten)]
    input: Input,
    /// How long to play
    #[arg(long, default_value = "2", value_parser = duration)]
    seconds: Duration,
    /// Play exactly this many games instead; one seed then gives the same totals on any number of threads
    #[arg(long, conflicts_with = "seconds", value_parser = clap::value_parser!(u64).range(1..))]
    playouts: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Print the totals as one JSON object
    #[arg(long)]
    json: bool,
    /// Play nothing, but say which rules work on whole sets of sites, and why the others visit one at a time
    #[arg(long, conflicts_with_all = ["seconds", "playouts", "json"])]
    explain: bool,
    #[command(flatten)]
    running: Running,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 0.5")
}

impl Bench {
    pub fn run(self) -> Outcome {
        if self.explain {
            return self.explain();
        }
        let began = Instant::now();
        let game = self.input.compile(self.running.options(Backend::fastest()))?;
        [Entry::Start, Entry::Playouts, Entry::Tally].into_iter().for_each(|entry| game.executable.prepare(entry));
        let compile_seconds = began.elapsed().as_secs_f64();

        let began = Instant::now();
        let runs =
            self.threads.run(&game, self.running.seed, |machine, tasks| self.play(&game, machine, tasks, began))?;
        let seconds = began.elapsed().as_secs_f64();
        let mut totals = Totals::default();
        runs.iter().for_each(|run| totals.add(&run.0));
        let (Totals { playouts, plies, draws, wins }, cpu_seconds) =
            (totals, runs.iter().map(|run| run.1).sum::<f64>());
        if self.json {
            let report = json!({
                "playouts": playouts, "plies": plies, "cpu_seconds": cpu_seconds, "seconds": seconds,
                "compile_seconds": compile_seconds, "wins": wins, "draws": draws,
            });
            return Ok(stdout().json(&report)?);
        }
        let (rate, length) = (playouts as f64 / seconds, plies as f64 / playouts as f64);
        writeln!(stdout(), "{playouts} playouts, {rate:.0} a second, {length:.1} moves long")?;
        Ok(writeln!(stdout(), "wins {wins:?}, draws {draws}, compiled in {compile_seconds:.3} s")?)
    }

    /// One thread's totals, and the processor time that they took.
    fn play(&self, game: &Game, machine: &mut Machine, tasks: &Tasks, began: Instant) -> Result<(Totals, f64), Fault> {
        let (clock, most, mut totals) = (ThreadTime::now(), game.most_playouts_from_one_start(), Totals::default());
        while let Some(task) = tasks.next(machine) {
            let count = match self.playouts {
                Some(all) => playouts_in_task(all, most, task),
                None if task > 0 && began.elapsed() >= self.seconds => 0,
                None => (totals.playouts / 64).clamp(1, most),
            };
            if count == 0 {
                break;
            }
            machine.start()?;
            totals.add(&machine.playouts(count)?);
        }
        Ok((totals, clock.elapsed().as_secs_f64()))
    }

    fn explain(&self) -> Outcome {
        let lowered = self.input.lower()?;
        let verdicts = ludc_passes::explain(lowered.rules.program.clone());
        let placed = verdicts.into_iter().filter_map(|verdict| {
            let span = lowered.map.in_game(lowered.origin(verdict.source)?);
            Some((lowered.source.place(span), lowered.source.excerpt(span, 60), verdict.obstacle))
        });
        let mut lines: Vec<_> = placed.collect();
        lines.sort();
        lines.dedup();
        // A define may hold several loops, which all stand at its call.
        let is_outranked = |line: &&(_, _, Option<_>)| {
            line.2.is_none() && lines.iter().any(|other| other.0 == line.0 && other.2.is_some())
        };
        for ((line, column), rule, obstacle) in lines.iter().filter(|line| !is_outranked(line)) {
            let verdict = obstacle.as_ref().map_or("set algebra".to_owned(), |obstacle| format!("a loop: {obstacle}"));
            writeln!(stdout(), "{line}:{column}  {rule}\n    {verdict}")?;
        }
        if lines.is_empty() {
            writeln!(stdout(), "No rule visits sites one at a time.")?;
        }
        Ok(())
    }
}
