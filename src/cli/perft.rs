//! `ludc perft`: counts sequences of moves, which pins a game's rules down with one number.

use std::io::{Write, stdout};

use clap::Args;
use ludc_runtime::{Backend, Machine};

use super::Outcome;
use super::input::{Input, Running};

#[derive(Args)]
pub(super) struct Perft {
    #[command(flatten)]
    input: Input,
    /// How many moves each sequence has
    #[arg(value_parser = clap::value_parser!(u16).range(..=1_000))]
    depth: u16,
    #[command(flatten)]
    running: Running,
}

impl Perft {
    pub fn run(self) -> Outcome {
        let game = self.input.compile(self.running.options(Backend::fastest()))?;
        let mut machine = Machine::new(&game.executable);
        machine.seed(self.running.seed);
        let count = machine.start().and_then(|()| machine.perft(self.depth.into()));
        Ok(writeln!(stdout(), "{}", count.map_err(|fault| game.lowered.fault(fault))?)?)
    }
}
