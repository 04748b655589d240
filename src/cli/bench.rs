//! `ludc bench`: plays uniformly random games to their end.

use std::io::Write;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use clap::Args;
use cpu_time::ProcessTime;
use ludc_library::playouts::{self, Amount, Playouts, Totals};
use ludc_library::{Settings, fastest_backend, profile};
use serde_json::json;

use super::Outcome;
use super::input::{Input, Running, Threads};
use super::terminal::stdout;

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
    /// Measure which lines of the game take the time, and say why a rule visits one site at a time
    #[arg(long, conflicts_with_all = ["playouts", "json"])]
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
            // There is one marker of the running rule, so there is one thread.
            let mut pool = Threads::ONE.start()?;
            let settings =
                Settings { selection: self.input.variant.selection(), ..self.running.settings(fastest_backend()) };
            let text = profile::explain(self.input.read()?, &settings, self.seconds, self.running.seed, &mut pool)?;
            return Ok(write!(stdout(), "{text}")?);
        }
        let began = Instant::now();
        let game = self.input.compile(self.running.settings(fastest_backend()))?;
        playouts::prepare(&game);
        let compile_seconds = began.elapsed().as_secs_f64();

        let mut pool = self.threads.start()?;
        let (began, clock) = (Instant::now(), ProcessTime::now());
        let amount = self.playouts.map_or(Amount::Time(began, self.seconds), Amount::Games);
        let run = Playouts { game: &game, from: None, amount, seed: self.running.seed };
        let Totals { playouts, plies, draws, wins } = run.play(&mut pool, &AtomicBool::new(false))?;
        let (seconds, cpu_seconds) = (began.elapsed().as_secs_f64(), clock.elapsed().as_secs_f64());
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
}
