//! `ludc match`: two computer players against each other.

use std::io::Write;
use std::time::Duration;

use clap::{Args, ValueEnum};
use ludc_library::analysis::{Contest, Limit, Seating, play_series};
use ludc_library::{Budget, Strategy, cores, fastest_backend};
use serde_json::json;

use super::Outcome;
use super::analyze::{progress_bar, show_progress};
use super::input::{Input, Running, Thinking};
use super::terminal::stdout;

#[derive(Args)]
pub(super) struct Match {
    #[command(flatten)]
    input: Input,
    /// The player whose score is given; it takes each seat in turn
    first: Strategy,
    /// The player in all the other seats
    second: Strategy,
    /// How many games to play
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    #[command(flatten)]
    thinking: Thinking,
    /// The threads that each player thinks on; the other cores play other games
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1_024))]
    threads: u16,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

impl Match {
    pub fn run(self) -> Outcome {
        let game = self.input.compile(self.running.settings(fastest_backend()))?;
        let (budget, threads) =
            (self.thinking.budget(Budget::Time(Duration::from_millis(100))), usize::from(self.threads));
        let seating = Seating { first: (self.first, budget), others: (self.second, budget), rotates: true, threads };
        let (limit, bar) = (Limit { games: self.games, time: None }, progress_bar(game.name()));
        let games =
            play_series(&game, seating, limit, cores() / threads, self.running.seed, &|done| show_progress(&bar, done));
        bar.finish_and_clear();
        let contest = Contest::of(&game, &games?);
        if self.json {
            return Ok(stdout().json(&json!(contest))?);
        }
        let Contest { wins, draws, losses, score, iterations_per_second: rate, .. } = contest;
        let [first, second] = [self.first, self.second]
            .map(|strategy| strategy.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default());
        writeln!(stdout(), "{first} against {second}: {wins} won, {draws} drawn, {losses} lost")?;
        Ok(writeln!(stdout(), "{first} scores {score}, at {rate:.0} iterations a second")?)
    }
}
