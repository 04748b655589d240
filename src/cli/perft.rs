//! `ludc perft`: counts sequences of moves, which pins a game's rules down with one number.

use std::io::Write;

use clap::Args;
use ludc_library::{fastest_backend, perft};

use super::Outcome;
use super::input::{Input, Running, Threads};
use super::terminal::stdout;

#[derive(Args)]
pub(super) struct Perft {
    #[command(flatten)]
    input: Input,
    /// How many moves each sequence has
    #[arg(value_parser = clap::value_parser!(u16).range(..=1_000))]
    depth: u16,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    running: Running,
}

impl Perft {
    pub fn run(self) -> Outcome {
        let game = self.input.compile(self.running.settings(fastest_backend()))?;
        let count = perft::count(&game, self.depth.into(), self.running.seed, &mut self.threads.start()?)?;
        Ok(writeln!(stdout(), "{count}")?)
    }
}
