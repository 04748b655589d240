//! `ludc play`: a game in the terminal, against computer players.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use ludc_library::diagram::{legal_moves, picture, standing};
use ludc_library::internals::StateInternals;
use ludc_library::record::Record;
use ludc_library::{Budget, Error, Player, State, Strategy, fastest_backend};

use super::input::{Input, Running, Thinking, check_players};
use super::terminal::stdout;
use super::{Failure, Outcome, finish, output};

const HELP: &str = "Type a move such as C3 or A1-B2, or one of: moves, hint, auto, undo, save FILE, help, quit.";
const MAX_LINE_BYTES: u64 = 4_096;

#[derive(Args)]
pub(super) struct Play {
    #[command(flatten)]
    input: Input,
    /// The players whose moves are typed, such as 1,2; the computer plays the rest, and 0 is nobody
    #[arg(long, value_name = "PLAYERS", value_delimiter = ',', default_value = "1")]
    human: Vec<usize>,
    /// How the computer plays
    #[arg(long, default_value = "mcts")]
    player: Strategy,
    #[command(flatten)]
    thinking: Thinking,
    /// Go on from the end of a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

impl Play {
    pub fn run(self) -> Outcome {
        let mut state =
            self.input.open(self.running.settings(fastest_backend()), self.running.seed, self.load.as_ref())?;
        let game = state.game().clone();
        check_players(&game, self.human.iter().copied())?;
        let budget = self.thinking.budget(Budget::Time(Duration::from_secs(1)));
        let mut computer = Player::new(&game, self.player, budget, self.running.seed);
        writeln!(stdout(), "{}\n{HELP}", game.name())?;
        let (has_person, mut status) = (self.human.iter().any(|&player| player > 0), 0);
        loop {
            while state.mover().is_some() && !self.is_typed(&state) {
                match play_for_mover(&mut state, &mut computer) {
                    Err(failure @ Failure::Game(_)) if has_person => {
                        status = report_fault(failure)?;
                        break;
                    }
                    played => played?,
                }
            }
            let viewer = state.mover();
            write!(stdout(), "\n{}", picture(&mut state, viewer)?)?;
            if state.mover().is_none() && !has_person {
                return Ok(writeln!(stdout(), "{}", standing(&state))?);
            }
            loop {
                match self.take_turn(&mut state, &mut computer) {
                    Ok(true) => break,
                    Ok(false) => return finish(status),
                    Err(failure @ Failure::Game(_)) => status = report_fault(failure)?,
                    Err(failure) => return Err(failure),
                }
            }
        }
    }

    fn is_typed(&self, state: &State) -> bool {
        state.mover().is_some_and(|mover| self.human.contains(&mover))
    }

    /// Reads lines until one changes the position. False if the player leaves.
    fn take_turn(&self, state: &mut State, computer: &mut Player) -> Outcome<bool> {
        loop {
            write!(stdout(), "{}> ", standing(state))?;
            stdout().flush()?;
            let Some((line, _)) = super::files::read_line(MAX_LINE_BYTES)? else {
                writeln!(stdout())?;
                return Ok(false);
            };
            let reply = match String::from_utf8_lossy(&line).trim() {
                "quit" | "exit" => return Ok(false),
                "" | "help" => HELP.to_owned(),
                "undo" if state.undo() => {
                    while !self.is_typed(state) && state.undo() {}
                    return Ok(true);
                }
                "undo" => "There is no move to undo.".to_owned(),
                "save" => "Type a file's name too, as in: save game.json".to_owned(),
                line if line.starts_with("load ") => "To go on from a saved game, quit and add --load FILE.".to_owned(),
                line if line.starts_with("save ") => {
                    let path = Path::new(line["save ".len()..].trim().trim_matches('"'));
                    output::write(path, Record::of(state).text().as_bytes())
                        .map_or_else(|failure| failure.summary().0, |()| "Saved.".to_owned())
                }
                _ if state.mover().is_none() => "The game is over: undo or quit.".to_owned(),
                "moves" => legal_moves(state).join("  "),
                "hint" => format!("Try {}.", state.spell(computer.choose(state)?)),
                "auto" => return play_for_mover(state, computer).map(|()| true),
                text => match state.find_move(text).and_then(|chosen| state.play(chosen)) {
                    Ok(()) => return Ok(true),
                    Err(Error::Move(reason)) => format!("{reason}. Type `moves` for the list."),
                    Err(error) => return Err(error.into()),
                },
            };
            writeln!(stdout(), "{reply}")?;
        }
    }
}

fn play_for_mover(state: &mut State, computer: &mut Player) -> Outcome {
    let chosen = computer.choose(state)?;
    writeln!(stdout(), "P{} plays {}", state.mover().unwrap_or_default(), state.describe(chosen))?;
    Ok(state.play(chosen)?)
}

/// Shows a rule's failure, which must not cost the player their game. Gives the status to exit with later.
fn report_fault(failure: Failure) -> Outcome<u8> {
    let status = failure.report();
    writeln!(stdout(), "The position is as it was: you can still save, undo or play another move.")?;
    Ok(status)
}
