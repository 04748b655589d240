//! `ludc bench`: plays uniformly random games to their end, for a while.

use std::io::{Write, stdout};
use std::time::Instant;

use clap::Args;
use ludc_ir::{Entry, Fault};
use ludc_runtime::{Backend, Machine, Totals};
use serde_json::json;

use super::Outcome;
use super::input::{Input, Running};
use crate::Game;

#[derive(Args)]
pub(super) struct Bench {
    #[command(flatten)]
    input: Input,
    /// How long to play
    #[arg(long, default_value_t = 2.0)]
    seconds: f64,
    /// How many threads play
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1_024))]
    threads: u16,
    /// Print the totals as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

impl Bench {
    pub fn run(self) -> Outcome {
        let began = Instant::now();
        let game = self.input.compile(self.running.options(Backend::fastest()))?;
        [Entry::Start, Entry::Playouts, Entry::Tally].into_iter().for_each(|entry| game.executable.prepare(entry));
        let compile_seconds = began.elapsed().as_secs_f64();

        let runs: Vec<_> = std::thread::scope(|scope| {
            let (game, seconds) = (&game, self.seconds);
            let seeds = (0..self.threads).map(|thread| self.running.seed.wrapping_add(thread.into()));
            let threads: Vec<_> = seeds.map(|seed| scope.spawn(move || play_for(game, seconds, seed))).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        let (mut totals, mut cpu_seconds) = (Totals::default(), 0.0);
        for run in runs {
            let (part, seconds) = run.map_err(|fault| game.lowered.fault(fault))?;
            add(&mut totals, part);
            cpu_seconds += seconds;
        }

        let Totals { playouts, plies, draws, wins } = totals;
        if self.json {
            let report = json!({
                "playouts": playouts, "plies": plies, "cpu_seconds": cpu_seconds, "compile_seconds": compile_seconds,
                "wins": wins, "draws": draws,
            });
            return Ok(writeln!(stdout(), "{report}")?);
        }
        let (rate, length) = (playouts as f64 / cpu_seconds, plies as f64 / playouts as f64);
        writeln!(stdout(), "{playouts} playouts, {rate:.0} a second on each thread, {length:.1} moves long")?;
        Ok(writeln!(stdout(), "wins {wins:?}, draws {draws}, compiled in {compile_seconds:.3} s")?)
    }
}

fn play_for(game: &Game, seconds: f64, seed: u64) -> Result<(Totals, f64), Fault> {
    let mut machine = Machine::new(&game.executable);
    machine.seed(seed);
    let (began, mut totals) = (Instant::now(), Totals::default());
    while totals.playouts == 0 || began.elapsed().as_secs_f64() < seconds {
        machine.start()?;
        let part = machine.playouts(totals.playouts / 32 + 1)?;
        add(&mut totals, part);
    }
    Ok((totals, began.elapsed().as_secs_f64()))
}

fn add(totals: &mut Totals, part: Totals) {
    totals.playouts += part.playouts;
    totals.plies += part.plies;
    totals.draws += part.draws;
    totals.wins.resize(part.wins.len(), 0);
    totals.wins.iter_mut().zip(part.wins).for_each(|(total, wins)| *total += wins);
}
