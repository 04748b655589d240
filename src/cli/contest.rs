//! `ludc match`: two computer players against each other.

use std::io::Write;
use std::time::Duration;

use clap::Args;
use ludc_library::analysis::{Contest, Limit, Seating, play_series};
use ludc_library::{Budget, Tally, cores, fastest_backend};
use serde_json::json;

use super::Outcome;
use super::analyze::{progress_bar, show_progress};
use super::input::{Input, Running, Thinking};
use super::seats::{HELP, Learning, Named};
use super::terminal::stdout;

#[derive(Args)]
#[command(before_help = HELP)]
pub(super) struct Match {
    #[command(flatten)]
    input: Input,
    /// The player whose score is given; it takes each seat in turn
    first: Named,
    /// The player in all the other seats
    second: Named,
    /// How many games to play
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    learning: Learning,
    /// Call a game drawn after so many moves
    #[arg(long, value_name = "MOVES", value_parser = clap::value_parser!(u32).range(1..))]
    most_moves: Option<u32>,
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
        let seat = |named: &Named| (named.entrant(self.learning.course(), threads), named.budget.unwrap_or(budget));
        let most_moves = self.most_moves.map(|most| most as usize);
        let seating =
            Seating { first: seat(&self.first), others: seat(&self.second), rotates: true, threads, most_moves };
        let (limit, bar) = (Limit { games: self.games, time: None }, progress_bar(game.name()));
        let games =
            play_series(&game, seating, limit, cores() / threads, self.running.seed, &|done| show_progress(&bar, done));
        bar.finish_and_clear();
        let contest = Contest::of(&game, &games?);
        if self.json {
            return Ok(stdout().json(&json!(contest))?);
        }
        let (first, second, rate) = (&self.first.text, &self.second.text, contest.iterations_per_second);
        for forfeit in &contest.forfeits {
            let loser = if forfeit.by_first { first } else { second };
            writeln!(stdout(), "game {}: {loser} forfeits: {}", forfeit.game, forfeit.reason)?;
        }
        writeln!(stdout(), "{first} against {second}: {}", in_words(contest.total))?;
        for (seat, &tally) in (1..).zip(&contest.by_seat).filter(|_| game.players() > 1) {
            writeln!(stdout(), "  as P{seat}: {}", in_words(tally))?;
        }
        let speed = if rate > 0.0 { format!(", at {rate:.0} iterations a second") } else { String::new() };
        Ok(writeln!(stdout(), "{first} scores {}{speed}", contest.score)?)
    }
}

fn in_words(Tally { wins, draws, losses, .. }: Tally) -> String {
    format!("{wins} won, {draws} drawn, {losses} lost")
}
