//! `ludc learn`: has the computer players learn a game now, and says what they found.

use std::io::Write;
use std::time::Duration;

use clap::Args;
use ludc_library::fastest_backend;
use ludc_library::study::{Course, summary};
use ludc_library::text::seconds;
use serde_json::json;

use super::Outcome;
use super::input::{Input, Running};
use super::terminal::stdout;

#[derive(Args)]
pub(super) struct Learn {
    #[command(flatten)]
    input: Input,
    /// The most time to learn for; with --seed 0, players that are given the same as --learn then start at once
    #[arg(long, value_parser = seconds, default_value = "5")]
    seconds: Duration,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

impl Learn {
    pub fn run(self) -> Outcome {
        let game = self.input.compile(self.running.settings(fastest_backend()))?;
        let found = summary(&game, Course { time: self.seconds, seed: self.running.seed })?;
        if self.json {
            return Ok(stdout().json(&json!({
                "games": found.games, "search": found.search, "used": found.used, "dropped": found.dropped, "whole": found.is_whole,
            }))?);
        }
        writeln!(
            stdout(),
            "{} was learnt from {} games. `auto` plays it by {}.",
            game.name(),
            found.games,
            found.search
        )?;
        writeln!(stdout(), "The evaluation weighs: {}.", found.used.join(", "))?;
        if !found.dropped.is_empty() {
            writeln!(stdout(), "Not worth their time: {}.", found.dropped.join(", "))?;
        }
        if !found.is_whole {
            writeln!(stdout(), "The clock cut this short, so another run may differ.")?;
        }
        Ok(())
    }
}
