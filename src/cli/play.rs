//! `ludc play`: a game in the terminal, against computer players.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::Args;
use ludc_library::agent::{self, Entrant};
use ludc_library::diagram::{legal_moves, picture, standing};
use ludc_library::internals::StateInternals;
use ludc_library::record::{Record, Sitting};
use ludc_library::session::General;
use ludc_library::text::printable;
use ludc_library::{Agent, Budget, Error, Player, State, Strategy, fastest_backend, threads_for};
use ludc_library::{trial, workbench};

use super::input::{Input, Running, Thinking, check_players};
use super::seats::{self, Learning, Named};
use super::terminal::stdout;
use super::{Failure, Outcome, finish, output, warn};

const HELP: &str =
    "Type a move such as C3 or A1-B2, or one of: moves, hint, auto, undo, eval EXPRESSION, save FILE, help, quit.";
const MAX_LINE_BYTES: u64 = 4_096;

/// `hint` shows so many moves.
const HINTS: usize = 3;

#[derive(Args)]
#[command(before_help = seats::HELP)]
pub(super) struct Play {
    #[command(flatten)]
    input: Input,
    /// The players whose moves are typed, such as 1,2; the computer plays the rest, and 0 is nobody
    #[arg(long, value_name = "PLAYERS", value_delimiter = ',', default_value = "1")]
    human: Vec<usize>,
    /// How the computer plays
    #[arg(long, default_value = "auto")]
    player: Named,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    learning: Learning,
    /// Go on from the end of a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

impl Play {
    pub fn run(self) -> Outcome {
        let settings = self.running.settings(fastest_backend());
        let (mut state, sitting) = match &self.load {
            Some(path) => self.input.resume(settings, path)?,
            None => (self.input.open(settings, self.running.seed, None)?, Sitting::default()),
        };
        // The variations are numbered by the moves of the saved line, which play here may leave.
        let mut sitting = Sitting { variations: Vec::new(), ..sitting };
        let game = state.game().clone();
        check_players(&game, self.human.iter().copied())?;
        let budget = self.player.budget.unwrap_or(self.thinking.budget(Budget::Time(Duration::from_secs(1))));
        let (course, threads, seed) = (self.learning.course(), threads_for(budget), self.running.seed);
        let entrant = self.player.entrant(course, threads);
        let adviser =
            [&entrant, &Entrant::own(Strategy::Auto, course)].map(|it| it.player(&game, budget, threads, seed));
        let adviser = adviser.into_iter().flatten().next().expect("the second is one of ludc's own");
        let mut computer = Computer { opponent: entrant.agent(&game, budget, threads, seed), adviser };
        writeln!(stdout(), "{}\n{HELP}", game.name())?;
        let (has_person, mut status) = (self.human.iter().any(|&player| player > 0), 0);
        loop {
            while !is_over(&state, &sitting) && !self.is_typed(&state) {
                match play_for_mover(&mut state, &mut *computer.opponent) {
                    Err(failure @ Failure::Game(_)) if has_person => {
                        status = report_fault(failure)?;
                        break;
                    }
                    Ok(false) if has_person => {
                        writeln!(stdout(), "To go on all the same, type its move, or `auto`.")?;
                        break;
                    }
                    Ok(false) => return Ok(()),
                    played => _ = played?,
                }
            }
            let viewer = state.mover();
            write!(stdout(), "\n{}", picture(&mut state, viewer)?)?;
            if is_over(&state, &sitting) && !has_person {
                return Ok(writeln!(stdout(), "{}", status_of(&state, &sitting))?);
            }
            loop {
                match self.take_turn(&mut state, &mut sitting, &mut computer) {
                    Ok(true) => break,
                    Ok(false) => return finish(status),
                    Err(failure @ Failure::Game(_)) => status = report_fault(failure)?,
                    Err(failure) => return Err(failure),
                }
            }
        }
    }

    /// The game in the format that the file's name asks for.
    fn saved_as(&self, path: &Path, state: &mut State, sitting: &Sitting) -> Outcome<String> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            // Ludii finds the rules by this path, from wherever it runs.
            Some("trl") => {
                let rules = std::path::absolute(&self.input.file).unwrap_or_else(|_| self.input.file.clone());
                let written = trial::write(state, sitting, &rules.to_string_lossy())?;
                written.warning.map_or(Ok(()), |warning| warn(&warning))?;
                Ok(written.text)
            }
            Some("sgf") => {
                let write = ludc_go::host_of(state.game()).and_then(|host| host.sgf_writer());
                Ok(write.ok_or_else(|| Failure::Usage("SGF is only for games of Go".to_owned()))?(state, sitting)?)
            }
            _ => {
                let mut record = Record::of(state);
                record.sitting = sitting.clone();
                Ok(record.text())
            }
        }
    }

    fn is_typed(&self, state: &State) -> bool {
        state.mover().is_some_and(|mover| self.human.contains(&mover))
    }

    /// Reads lines until one changes the position. False if the player leaves.
    fn take_turn(&self, state: &mut State, sitting: &mut Sitting, computer: &mut Computer) -> Outcome<bool> {
        loop {
            write!(stdout(), "{}> ", status_of(state, sitting))?;
            stdout().flush()?;
            let Some((line, _)) = super::files::read_line(MAX_LINE_BYTES)? else {
                writeln!(stdout())?;
                return Ok(false);
            };
            let reply = match String::from_utf8_lossy(&line).trim() {
                "quit" | "exit" => return Ok(false),
                "" | "help" => HELP.to_owned(),
                "undo" if state.mover().is_some() && is_over(state, sitting) => {
                    (sitting.resigned, sitting.result) = (None, None);
                    return Ok(true);
                }
                "undo" if state.undo() => {
                    (sitting.resigned, sitting.result) = (None, None);
                    while !self.is_typed(state) && state.undo() {}
                    return Ok(true);
                }
                "undo" => "There is no move to undo.".to_owned(),
                "save" => "Type a file's name too, as in: save game.json".to_owned(),
                line if line.starts_with("load ") => "To go on from a saved game, quit and add --load FILE.".to_owned(),
                line if line.starts_with("save ") => {
                    let path = Path::new(line["save ".len()..].trim().trim_matches('"'));
                    self.saved_as(path, state, sitting)
                        .and_then(|text| output::write(path, text.as_bytes()))
                        .map_or_else(|failure| failure.summary().0, |()| "Saved.".to_owned())
                }
                "eval" => "Type an expression too, as in: eval (sites Empty)".to_owned(),
                line if line.starts_with("eval ") => {
                    workbench::evaluate(state, &line["eval ".len()..]).unwrap_or_else(|refusal| refusal.to_string())
                }
                _ if is_over(state, sitting) => "The game is over: undo or quit.".to_owned(),
                "moves" => legal_moves(state).join("  "),
                "hint" => hint(state, &mut computer.adviser)?,
                "auto" if play_for_mover(state, &mut computer.adviser)? => return Ok(true),
                "auto" => continue,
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

/// Whether the rules have ended the game, or its record has.
fn is_over(state: &State, sitting: &Sitting) -> bool {
    state.mover().is_none() || sitting.resigned.is_some() || sitting.result.is_some()
}

fn status_of(state: &State, sitting: &Sitting) -> String {
    if state.mover().is_none() || !is_over(state, sitting) {
        return standing(state);
    }
    let loser = format!("P{}", sitting.resigned.unwrap_or_default());
    let host = ludc_go::host_of(state.game()).unwrap_or(&General);
    printable(&host.defeat(&loser, sitting.result.as_deref()))
}

struct Computer {
    opponent: Box<dyn Agent + Send>,
    adviser: Player,
}

/// False if it forfeits instead.
fn play_for_mover(state: &mut State, player: &mut dyn Agent) -> Outcome<bool> {
    let mover = state.mover().unwrap_or_default();
    match agent::ask(player, state, &AtomicBool::new(false)) {
        Ok(chosen) => {
            writeln!(stdout(), "P{mover} plays {}", state.describe(chosen))?;
            state.play(chosen)?;
            Ok(true)
        }
        Err(Error::Forfeit(reason)) => Ok(writeln!(stdout(), "P{mover} forfeits: {reason}.").map(|()| false)?),
        Err(error) => Err(error.into()),
    }
}

/// The best few moves, each with the mover's chances after it and the line that is expected.
fn hint(state: &State, adviser: &mut Player) -> Outcome<String> {
    let appraisals = adviser.appraise(state)?;
    let mut text = format!("Try {}.", state.spell(appraisals[0].played));
    for (appraisal, worth) in appraisals.iter().filter_map(|it| Some((it, it.worth?))).take(HINTS) {
        let (mut later, mut line) = (state.clone(), Vec::new());
        for &played in std::iter::once(&appraisal.played).chain(&appraisal.line) {
            line.push(later.spell(played));
            later.play(played)?;
        }
        text += &format!("\n  {:3.0}%  {}", 100.0 * worth, line.join(" "));
    }
    Ok(text)
}

/// Shows a rule's failure, which must not cost the player their game. Gives the status to exit with later.
fn report_fault(failure: Failure) -> Outcome<u8> {
    let status = failure.report();
    writeln!(stdout(), "The position is as it was: you can still save, undo or play another move.")?;
    Ok(status)
}
