//! `ludc gtp`: the Go Text Protocol, on standard input and output.

use std::io::Write;
use std::time::Duration;

use clap::Args;
use ludc_go::gtp::{LONGEST_LINE, Table};
use ludc_library::Budget;

use super::input::Thinking;
use super::terminal::stdout;
use super::{Outcome, files};

#[derive(Args)]
pub(super) struct Gtp {
    #[command(flatten)]
    thinking: Thinking,
    /// Decides the player's chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Play a hopeless game to its end
    #[arg(long)]
    never_resign: bool,
}

impl Gtp {
    pub fn run(self) -> Outcome {
        let mut table =
            Table::new(self.thinking.budget(Budget::Time(Duration::from_secs(1))), self.seed, !self.never_resign)?;
        while let Some((bytes, is_cut)) = files::read_line(LONGEST_LINE)? {
            let Some(reply) = table.reply(&String::from_utf8_lossy(&bytes), is_cut) else { continue };
            write!(stdout(), "{}", reply.text)?;
            if reply.is_last {
                break;
            }
        }
        Ok(())
    }
}
