//! `ludc match`: two computer players against each other.

use std::io::Write;
use std::time::Duration;

use clap::{Args, ValueEnum};
use ludc_runtime::Backend;
use serde_json::json;

use super::Outcome;
use super::analyze::{progress_bar, show_progress};
use super::input::{Input, Running, Thinking};
use super::terminal::stdout;
use crate::analysis::{Estimate, Limit, Seating, play_series};
use crate::player::cores;
use crate::{Budget, Strategy};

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
        let game = self.input.compile(self.running.options(Backend::fastest()))?;
        let (budget, threads) =
            (self.thinking.budget(Budget::Time(Duration::from_millis(100))), usize::from(self.threads));
        let seating = Seating { first: (self.first, budget), others: (self.second, budget), rotates: true, threads };
        let (limit, bar) = (Limit { games: self.games, time: None }, progress_bar(game.name()));
        let games =
            play_series(&game, seating, limit, cores() / threads, self.running.seed, &|done| show_progress(&bar, done));
        bar.finish_and_clear();
        let games = games?;

        let score = Estimate::of_score(&games, game.players());
        let wins = games.iter().filter(|played| played.winning_seats >> played.first_seat & 1 == 1).count();
        let draws = games.iter().filter(|played| played.winning_seats == 0).count();
        let losses = games.len() - wins - draws;
        let time: Duration = games.iter().map(|played| played.effort.1).sum();
        let rate = games.iter().map(|played| played.effort.0).sum::<u64>() as f64 / time.as_secs_f64().max(1e-9);
        if self.json {
            let result = json!({"games": games.len(), "wins": wins, "draws": draws, "losses": losses, "score": score, "iterations_per_second": rate});
            return Ok(stdout().json(&result)?);
        }
        let [first, second] = [self.first, self.second]
            .map(|strategy| strategy.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default());
        writeln!(stdout(), "{first} against {second}: {wins} won, {draws} drawn, {losses} lost")?;
        Ok(writeln!(stdout(), "{first} scores {score}, at {rate:.0} iterations a second")?)
    }
}
