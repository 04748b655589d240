//! `ludc solve`: proves who wins with perfect play.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use ludc_library::internals::StateInternals;
use ludc_library::solving::{Limits, MOST_PLIES, Solution, Value, solve};
use ludc_library::text::seconds;
use ludc_library::{Move, State, fastest_backend};
use serde_json::json;

use super::Outcome;
use super::analyze::{progress_bar, show_progress};
use super::input::{Input, Running};
use super::terminal::stdout;

#[derive(Args)]
pub(super) struct Solve {
    #[command(flatten)]
    input: Input,
    /// Moves to play first
    moves: Vec<String>,
    /// Start from the end of a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// When to stop and say what has been proved so far
    #[arg(long, value_parser = seconds, default_value = "60")]
    seconds: Duration,
    /// The megabytes for the table of positions
    #[arg(long, value_name = "MB", default_value_t = 512, value_parser = clap::value_parser!(u32).range(1..=262_144))]
    memory: u32,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

impl Solve {
    pub fn run(self) -> Outcome {
        let settings = self.running.settings(fastest_backend());
        let mut state = self.input.open(settings, self.running.seed, self.load.as_ref())?;
        state.play_written(&self.moves)?;
        let (limits, bar) = (Limits { time: self.seconds, megabytes: self.memory as usize }, progress_bar("Solving"));
        let solution = solve(&state, &limits, &mut |spent| _ = show_progress(&bar, spent));
        bar.finish_and_clear();
        let solution = solution?;
        if self.json {
            return Ok(stdout().json(&as_json(&state, &solution))?);
        }
        Ok(stdout().write_all(as_text(&state, &solution).as_bytes())?)
    }
}

fn spelt(state: &State, moves: &[Move]) -> Vec<String> {
    moves.iter().map(|&legal| state.spell(legal)).collect()
}

fn as_json(state: &State, solution: &Solution) -> serde_json::Value {
    let result = match solution.value {
        Some(Value::Win) => "win",
        Some(Value::Draw) => "draw",
        Some(Value::Loss) => "loss",
        None => "unknown",
    };
    json!({
        "mover": state.mover(),
        "result": result,
        "best": spelt(state, &solution.best),
        "undecided": spelt(state, &solution.undecided),
        "positions": solution.positions,
        "symmetries": solution.symmetries + 1,
    })
}

fn as_text(state: &State, solution: &Solution) -> String {
    let mover = state.mover().unwrap_or_default();
    let obstacle = match solution.ran_out_of_time {
        true => "the time ran out (--seconds gives more)".to_owned(),
        false => format!("some lines are over {MOST_PLIES} moves long"),
    };
    let (best, undecided) = (spelt(state, &solution.best).join(" "), spelt(state, &solution.undecided).join(" "));
    let mut text = match solution.value {
        None => return format!("No result was proved: {obstacle}.\n"),
        Some(Value::Loss) => format!("P{mover} is to move, and loses with perfect play whatever the move.\n"),
        Some(Value::Win) => format!("P{mover} is to move, and wins with perfect play.\nWinning moves: {best}\n"),
        Some(Value::Draw) => format!("P{mover} is to move, and perfect play is a draw.\nDrawing moves: {best}\n"),
    };
    if !solution.undecided.is_empty() {
        text += &format!("Undecided, because {obstacle}: {undecided}\n");
    }
    text
}
