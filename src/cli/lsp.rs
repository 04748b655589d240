//! `ludc lsp`: the Language Server Protocol, on standard input and output.

use clap::Args;
use ludc_lsp::Ending;

use super::input::Variant;
use super::{Failure, Outcome, finish};

#[derive(Args)]
pub(super) struct Lsp {
    #[command(flatten)]
    variant: Variant,
    /// Many editors pass this, and there is no other way to talk
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

impl Lsp {
    pub fn run(self) -> Outcome {
        match ludc_lsp::serve(self.variant.selection()) {
            Ok(ending) => finish(u8::from(ending != Ending::AfterShutdown)),
            Err(error) => Err(Failure::Usage(format!("the editor's connection failed: {error}"))),
        }
    }
}
