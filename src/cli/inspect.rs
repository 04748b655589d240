//! `ludc expand` and `ludc ir`: a game at two of its stages.

use std::io::Write;
use std::sync::Arc;

use clap::Args;
use ludc_compiler::PRELUDE;

use super::input::{Input, Passes};
use super::terminal::stdout;
use super::{Failure, Outcome, files};
use crate::Problem;

#[derive(Args)]
pub(super) struct Expand {
    #[command(flatten)]
    input: Input,
}

impl Expand {
    pub fn run(self) -> Outcome {
        let source = files::read(&self.input.file)?;
        if let Err(error) = ludc_grammar::rulesheet::refuse(&source.text, "expanded") {
            return Err(Failure::Game(Problem::all(vec![*error], &Arc::new(source))));
        }
        let parsed = ludc_grammar::parse(&source.text, PRELUDE, &self.input.variant.selection());
        if parsed.game.is_none() {
            return Err(Failure::Game(Problem::all(parsed.diagnostics, &Arc::new(source))));
        }
        Ok(stdout().write_all(parsed.expanded().as_bytes())?)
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
