//! `ludc trace`: what each move does, rule by rule, and what stops a move that is not legal.

mod refusal;
mod words;

use std::io::Write;

use clap::Args;
use ludc_compiler::trace::{Entry, Event, Tracer};
use ludc_ir::Fault;
use ludc_passes::Level;
use ludc_runtime::Machine;

use super::input::Input;
use super::picture::{picture, standing};
use super::terminal::stdout;
use super::{Outcome, finish};
use crate::{Game, Move, Options, State};
use words::Words;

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
        let (lowered, tracer) = self.input.watch(Tracer::default())?;
        let game = Game::from_lowered(lowered, &Options { level: Level::None, ..Options::default() })?;
        let (mut state, words) = (game.start(self.seed)?, Words(&game.lowered));
        for (number, text) in (1..).zip(&self.moves) {
            let chosen = match state.find_move(text) {
                Ok(chosen) => chosen,
                Err(_) if state.fitting_moves(text).is_empty() => {
                    let reasons = refusal::explain(&mut state, &tracer, text)?;
                    write!(stdout(), "{}\n{number}. {reasons}", picture(&mut state, None)?)?;
                    return finish(1);
                }
                Err(error) => return Err(error.into()),
            };
            if self.last && number < self.moves.len() {
                state.play(chosen)?;
            } else {
                let heading =
                    format!("{number}. P{} plays {}", state.mover().unwrap_or_default(), state.describe(chosen));
                let story = play(&mut state, &tracer, chosen, &words)?;
                writeln!(stdout(), "{heading}\n{story}")?;
            }
        }
        Ok(write!(stdout(), "{}", picture(&mut state, None)?)?)
    }
}

/// What `work` logs from the state's position. Only a new machine has an empty log.
fn logged(
    state: &State,
    tracer: &Tracer,
    work: impl FnOnce(&mut Machine) -> Result<(), Fault>,
) -> Outcome<(Vec<Entry>, bool)> {
    let mut machine = Machine::new(&state.game.executable);
    machine.load(&state.machine.position());
    work(&mut machine).map_err(|fault| state.game.lowered.fault(fault))?;
    Ok(tracer.entries(&machine))
}

fn play(state: &mut State, tracer: &Tracer, chosen: Move, words: &Words) -> Outcome<String> {
    let (pieces, scores) = (state.pieces()?, state.scores()?);
    let (entries, is_whole) = state.play_logged(chosen, |machine| tracer.entries(machine))?;
    let mut story = String::new();
    let mut operands: Vec<&Entry> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        match entry.probe.event {
            Event::Acted => {
                story += &words.line(
                    entry.probe.origin,
                    &format!("does {}{}", words.text(entry.probe.origin), words.route(entry)),
                );
                let own;
                (own, operands) = operands.into_iter().partition(|operand| words.is_inside(operand, entry));
                story += &words.readings(&own, 1);
            }
            Event::Then => story += &words.line(entry.probe.parent_origin, "then"),
            Event::Began | Event::Offered => {}
            _ if entries[index..]
                .iter()
                .take(200)
                .any(|later| later.probe.event == Event::Acted && words.is_inside(entry, later)) =>
            {
                operands.push(entry)
            }
            _ => story += &words.finding(entry),
        }
    }
    story.extend((!is_whole).then_some("    (The rest is too long to show.)\n"));
    story += &words::changes(&pieces, &state.pieces()?);
    let now = state.scores()?;
    story.extend((now != scores).then(|| format!("    Scores: {scores:?} → {now:?}\n")));
    Ok(format!("{story}    {}\n", standing(state)))
}
