//! `ludc render`: a position as SVG.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use ludc_library::internals::StateInternals;
use ludc_library::narration::Commentator;
use ludc_library::{Backend, svg};

use super::input::{Input, Running, check_players};
use super::terminal::stdout;
use super::{Outcome, output};

#[derive(Args)]
pub(super) struct Render {
    #[command(flatten)]
    input: Input,
    /// Moves to play first
    moves: Vec<String>,
    /// Start from the end of a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Show only what this player can see
    #[arg(long, value_name = "PLAYER", value_parser = clap::value_parser!(u8).range(1..=16))]
    seen_by: Option<u8>,
    /// Show the board from the far side
    #[arg(long)]
    flip: bool,
    /// Where to write it, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

impl Render {
    pub fn run(self) -> Outcome {
        if let Some(path) = &self.output {
            output::check(path, self.load.iter().chain([&self.input.file]))?;
        }
        let mut state = self.input.open(self.running.settings(Backend::Vm), self.running.seed, self.load.as_ref())?;
        let viewer = self.seen_by.map(usize::from);
        check_players(state.game(), viewer)?;
        state.play_written(&self.moves)?;
        let viewers = viewer.map_or(0, |player| 1 << player);
        let shows_check = svg::style_of(state.game()).shows_check();
        let check = shows_check.then(|| Commentator::default().remarks(&mut state, viewers).check).flatten();
        let sight = svg::Sight { viewers, is_flipped: self.flip, rename: None };
        let svg = svg::position_with_check(&mut state, sight, check)?;
        match &self.output {
            Some(path) => output::write(path, svg.as_bytes()),
            None => Ok(stdout().write_all(svg.as_bytes())?),
        }
    }
}
