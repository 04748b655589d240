//! `ludc play`: a game in the terminal, against random moves.

use std::io::{BufRead, Read, Write, stdin, stdout};

use clap::Args;
use ludc_runtime::Backend;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use super::input::{Input, Running};
use super::picture::{legal_moves, picture, standing};
use super::{Failure, Outcome};
use crate::source::printable;
use crate::{Error, State};

const HELP: &str = "Type a move such as C3 or A1-B2, or one of: moves, random, undo, help, quit.";
const MAX_LINE_BYTES: u64 = 4_096;

#[derive(Args)]
pub(super) struct Play {
    #[command(flatten)]
    input: Input,
    /// The players whose moves are typed, such as 1,2; the rest move at random, and 0 is nobody
    #[arg(long, value_name = "PLAYERS", value_delimiter = ',', default_value = "1")]
    human: Vec<usize>,
    #[command(flatten)]
    running: Running,
}

impl Play {
    pub fn run(self) -> Outcome {
        let game = self.input.compile(self.running.options(Backend::Vm))?;
        if let Some(player) = self.human.iter().find(|&&player| player > game.players()) {
            return Err(Failure::Usage(format!("there is no player {player}: the game has {}", game.players())));
        }
        let mut state = game.start(self.running.seed)?;
        let mut chance = SplitMix64::seed_from_u64(self.running.seed);
        writeln!(stdout(), "{}\n{HELP}", printable(game.name()))?;
        loop {
            while state.mover().is_some() && !self.is_typed(&state) {
                play_at_random(&mut state, &mut chance)?;
            }
            write!(stdout(), "\n{}", picture(&mut state)?)?;
            if state.mover().is_none() && self.human.iter().all(|&player| player == 0) {
                return Ok(writeln!(stdout(), "{}", standing(&state))?);
            }
            if !self.take_turn(&mut state, &mut chance)? {
                return Ok(());
            }
        }
    }

    fn is_typed(&self, state: &State) -> bool {
        state.mover().is_some_and(|mover| self.human.contains(&mover))
    }

    /// Reads lines until one changes the position. False if the player leaves.
    fn take_turn(&self, state: &mut State, chance: &mut SplitMix64) -> Outcome<bool> {
        loop {
            write!(stdout(), "{}> ", standing(state))?;
            stdout().flush()?;
            let mut line = Vec::new();
            if stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
                writeln!(stdout())?;
                return Ok(false);
            }
            let reply = match String::from_utf8_lossy(&line).trim() {
                "quit" | "exit" => return Ok(false),
                "" | "help" => HELP.to_owned(),
                "undo" if state.undo() => {
                    while !self.is_typed(state) && state.undo() {}
                    return Ok(true);
                }
                "undo" => "There is no move to undo.".to_owned(),
                _ if state.mover().is_none() => "The game is over: undo or quit.".to_owned(),
                "moves" => legal_moves(state).join("  "),
                "random" => return play_at_random(state, chance).map(|()| true),
                text => match state.find_move(text).and_then(|chosen| state.play(chosen)) {
                    Ok(()) => return Ok(true),
                    Err(Error::Move(reason)) => format!("{reason}. Type `moves` for the list."),
                    Err(error) => return Err(error.into()),
                },
            };
            writeln!(stdout(), "{}", printable(&reply))?;
        }
    }
}

fn play_at_random(state: &mut State, chance: &mut SplitMix64) -> Outcome {
    let legal = state.legal_moves();
    let Some(&chosen) = legal.get(chance.next_u64() as usize % legal.len().max(1)) else { return Ok(()) };
    writeln!(stdout(), "P{} plays {}", state.mover().unwrap_or_default(), printable(&state.describe(chosen)))?;
    Ok(state.play(chosen)?)
}
