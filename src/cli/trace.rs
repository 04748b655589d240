//! `ludc trace`: what each move does, rule by rule, and what stops a move that is not legal.

use std::io::Write;

use clap::Args;
use ludc_library::trace::{Step, TracedGame};

use super::input::Input;
use super::terminal::stdout;
use super::{Outcome, finish};

#[derive(Args)]
pub(super) struct Trace {
    #[command(flatten)]
    input: Input,
    /// The moves from the start, such as C3 or A1-B2
    #[arg(required = true)]
    moves: Vec<String>,
    /// Explain only the last move
    #[arg(long)]
    last: bool,
    /// Decides every roll of the dice and every other chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Trace {
    pub fn run(self) -> Outcome {
        let mut game = TracedGame::start(self.input.read()?, &self.input.variant.selection(), self.seed)?;
        for (number, text) in (1..).zip(&self.moves) {
            match game.find(text)? {
                Step::Illegal(reasons) => {
                    write!(stdout(), "{}\n{number}. {reasons}", game.picture()?)?;
                    return finish(1);
                }
                Step::Legal(chosen) if self.last && number < self.moves.len() => game.play_quietly(chosen)?,
                Step::Legal(chosen) => writeln!(stdout(), "{number}. {}", game.play(chosen)?)?,
            }
        }
        Ok(write!(stdout(), "{}", game.picture()?)?)
    }
}
