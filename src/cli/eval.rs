//! `ludc eval`: the value of an expression in a position.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use ludc_library::internals::StateInternals;
use ludc_library::{Settings, workbench};

use super::Outcome;
use super::input::Input;
use super::terminal::stdout;

#[derive(Args)]
pub(super) struct Eval {
    #[command(flatten)]
    input: Input,
    /// A number, a test, a region, a list or some moves. It may use the game's defines
    expression: String,
    /// Moves to play first
    moves: Vec<String>,
    /// Start from the end of a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Decides every roll of the dice and every other chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Eval {
    pub fn run(self) -> Outcome {
        let mut state = self.input.open(Settings::default(), self.seed, self.load.as_ref())?;
        state.play_written(&self.moves)?;
        Ok(writeln!(stdout(), "{}", workbench::evaluate(&mut state, &self.expression)?)?)
    }
}
