//! `ludc board`: the board with the numbers and names that rules call its parts by.

use std::io::Write;

use clap::Args;
use ludc_library::diagram;

use super::Outcome;
use super::input::Input;
use super::terminal::stdout;

#[derive(Args)]
pub(super) struct Board {
    #[command(flatten)]
    input: Input,
}

impl Board {
    pub fn run(self) -> Outcome {
        let text = diagram::board(self.input.read()?, &self.input.variant.selection())?;
        Ok(stdout().write_all(text.as_bytes())?)
    }
}
