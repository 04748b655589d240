//! `ludc trace`: what each move does, rule by rule, and what stops a move that is not legal.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use ludc_library::Settings;
use ludc_library::trace::{Step, TracedGame};

use super::input::Input;
use super::terminal::stdout;
use super::{Outcome, finish};

#[derive(Args)]
pub(super) struct Trace {
    #[command(flatten)]
    input: Input,
    /// The moves from the start, or after those of --load, such as C3 or A1-B2
    #[arg(required_unless_present = "load")]
    moves: Vec<String>,
    /// Begin with the moves of a saved game
    #[arg(long, value_name = "SAVED", conflicts_with = "seed")]
    load: Option<PathBuf>,
    /// Explain only the last move
    #[arg(long)]
    last: bool,
    /// Decides every roll of the dice and every other chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Trace {
    pub fn run(self) -> Outcome {
        let (mut game, mut moves) = self.open()?;
        moves.extend(self.moves);
        for (number, text) in (1..).zip(&moves) {
            match game.find(text)? {
                Step::Illegal(reasons) => {
                    write!(stdout(), "{}\n{number}. {reasons}", game.picture()?)?;
                    return finish(1);
                }
                Step::Legal(chosen) if self.last && number < moves.len() => game.play_quietly(chosen)?,
                Step::Legal(chosen) => writeln!(stdout(), "{number}. {}", game.play(chosen)?)?,
            }
        }
        Ok(write!(stdout(), "{}", game.picture()?)?)
    }

    /// The game at its start, and the moves that were saved.
    fn open(&self) -> Outcome<(TracedGame, Vec<String>)> {
        let Some(path) = &self.load else {
            return Ok((
                TracedGame::start(self.input.read()?, &self.input.variant.selection(), self.seed)?,
                Vec::new(),
            ));
        };
        let (saved, _) = self.input.resume(Settings::default(), path)?;
        Ok((TracedGame::start_of(&saved)?, saved.moves_played()))
    }
}
