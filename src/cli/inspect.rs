//! `ludc expand` and `ludc ir`: a game at two of its stages.

use std::io::Write;

use clap::Args;
use ludc_library::checking;

use super::Outcome;
use super::input::{Input, Passes};
use super::terminal::stdout;

#[derive(Args)]
pub(super) struct Expand {
    #[command(flatten)]
    input: Input,
}

impl Expand {
    pub fn run(self) -> Outcome {
        let text = checking::expanded(&self.input.read()?, &self.input.variant.selection())?;
        Ok(stdout().write_all(text.as_bytes())?)
    }
}

#[derive(Args)]
pub(super) struct Ir {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    passes: Passes,
}

impl Ir {
    pub fn run(self) -> Outcome {
        Ok(stdout().write_all(self.input.lower()?.ir(self.passes.level()).as_bytes())?)
    }
}
