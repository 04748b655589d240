//! `ludc expand` and `ludc ir`: a game at two of its stages.

use std::io::Write;

use clap::Args;
use ludc_library::{checking, portable, snapshot};

use super::Outcome;
use super::input::{Input, Passes};
use super::terminal::stdout;

#[derive(Args)]
pub(super) struct Expand {
    #[command(flatten)]
    input: Input,
    /// Also rewrite ludc's extensions, so that Ludii loads the result
    #[arg(long)]
    portable: bool,
}

impl Expand {
    pub fn run(self) -> Outcome {
        let expand = if self.portable { portable::portable } else { checking::expanded };
        let text = expand(&self.input.read()?, &self.input.variant.selection())?;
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
