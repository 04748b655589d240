//! `ludc perft`: counts sequences of moves, which pins a game's rules down with one number.

use std::io::Write;

use clap::Args;
use ludc_ir::Entry::{Allowed, Apply, Moves, Standing, Start};
use ludc_runtime::{Backend, Machine};

use super::Outcome;
use super::input::{Input, Running};
use super::terminal::stdout;
use super::threads::Threads;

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
        let game = self.input.compile(self.running.options(Backend::fastest()))?;
        [Start, Moves, Allowed, Apply, Standing].into_iter().for_each(|entry| game.executable.prepare(entry));
        let (mut root, mut moves) = (Machine::new(&game.executable), Vec::new());
        root.seed(self.running.seed);
        root.start().and_then(|()| root.legal_moves(&mut moves)).map_err(|fault| game.lowered.fault(fault))?;
        let (position, Some(deeper)) = (root.position(), self.depth.checked_sub(1)) else {
            return Ok(writeln!(stdout(), "1")?);
        };
        // Each first move is a task.
        let counts = self.threads.run(&game, self.running.seed, |machine, tasks| {
            let mut count = 0;
            while let Some(&first) = tasks.next(machine).and_then(|task| moves.get(task as usize)) {
                machine.load(&position);
                machine.apply(first)?;
                count += machine.perft(deeper.into())?;
            }
            Ok(count)
        })?;
        Ok(writeln!(stdout(), "{}", counts.iter().sum::<u64>())?)
    }
}
