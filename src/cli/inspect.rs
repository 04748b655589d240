//! `ludc expand` and `ludc ir`: a game at two of its stages.

use std::io::Write;

use clap::Args;
use ludc_library::{checking, snapshot};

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
    /// Print the rules once, under the author's names, as a snapshot does
    #[arg(long, conflicts_with = "unoptimised")]
    rules: bool,
}

impl Ir {
    pub fn run(self) -> Outcome {
        let (lowered, selection) = (self.input.lower()?, self.input.variant.selection());
        let text = if self.rules { snapshot::rules(&lowered, &selection)? } else { lowered.ir(self.passes.level()) };
        Ok(stdout().write_all(text.as_bytes())?)
    }
}
