//! What each move does, rule by rule, and what stops a move that is not legal.

mod inquiry;
mod refusal;
mod remark;
mod words;

pub use inquiry::{Explanation, explain};
use ludc_compiler::trace::{Entry, Event, Tracer};
use ludc_grammar::Selection;
use ludc_ir::Fault;
use ludc_passes::Level;
use ludc_runtime::Machine;
use remark::printed;
pub use remark::{Remark, Rule};
use words::Words;

use crate::diagram::{picture, standing};
use crate::internals::StateInternals;
use crate::{Error, Game, Lowered, Move, Settings, Source, State};

/// A game in progress whose rules log what they do.
pub struct TracedGame {
    state: State,
    tracer: Tracer,
}

/// A copy of a game whose rules log what they do.
pub(crate) struct Traced {
    game: Game,
    tracer: Tracer,
}

impl Traced {
    fn compile(source: Source, selection: &Selection) -> Result<Self, Error> {
        let (lowered, tracer) = Lowered::watched(source, selection, Tracer::default())?;
        Ok(Self { game: Game::from_lowered(lowered, &Settings { level: Level::None, ..Settings::default() })?, tracer })
    }
}

/// What a move that was typed turns out to be.
pub enum Step {
    Legal(Move),
    /// With what stops it.
    Illegal(String),
}

impl TracedGame {
    pub fn start(source: Source, selection: &Selection, seed: u64) -> Result<Self, Error> {
        let Traced { game, tracer } = Traced::compile(source, selection)?;
        Ok(Self { state: game.start(seed)?, tracer })
    }

    /// The start of the game that led to a position, with its options and its luck.
    pub fn start_of(state: &State) -> Result<Self, Error> {
        let Traced { game, tracer } =
            Traced::compile(Source::clone(&state.game.lowered.source), &state.game.selection)?;
        Ok(Self { state: state.start_again_in(&game)?, tracer })
    }

    /// It is an error if the text fits several moves.
    pub fn find(&mut self, text: &str) -> Result<Step, Error> {
        match self.state.find_move(text) {
            Err(_) if self.state.fitting_moves(text).is_empty() => {
                refusal::explain(&mut self.state, &self.tracer, text).map(Step::Illegal)
            }
            found => found.map(Step::Legal),
        }
    }

    /// Plays a move, and tells what it did.
    pub fn play(&mut self, chosen: Move) -> Result<String, Error> {
        let Self { state, tracer } = self;
        let heading = format!("P{} plays {}", state.mover().unwrap_or_default(), state.describe(chosen));
        let lowered = state.game.lowered.clone();
        let story = play(state, tracer, chosen, &Words::new(&lowered))?;
        Ok(format!("{heading}\n{}    {}\n", printed(&story), standing(state)))
    }

    pub fn play_quietly(&mut self, chosen: Move) -> Result<(), Error> {
        self.state.play(chosen)
    }

    pub fn picture(&mut self) -> Result<String, Error> {
        picture(&mut self.state, None)
    }
}

/// What `work` logs from the state's position. Only a new machine has an empty log.
fn logged(
    state: &State,
    tracer: &Tracer,
    work: impl FnOnce(&mut Machine) -> Result<(), Fault>,
) -> Result<(Vec<Entry>, bool), Error> {
    let mut machine = Machine::new(&state.game.executable);
    machine.load(&state.machine.position());
    work(&mut machine).map_err(|fault| state.game.lowered.fault(fault))?;
    Ok(tracer.entries(&machine))
}

fn play(state: &mut State, tracer: &Tracer, chosen: Move, words: &Words) -> Result<Vec<Remark>, Error> {
    let (pieces, scores) = (state.pieces()?, state.scores()?);
    let (entries, is_whole) = state.play_logged(chosen, |machine| tracer.entries(machine))?;
    let mut story = Vec::new();
    let mut operands: Vec<&Entry> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        match entry.probe.event {
            Event::Acted => {
                let deed = format!("does {}{}", words.text(entry.probe.origin), words.route(entry));
                let own;
                (own, operands) = operands.into_iter().partition(|operand| words.is_inside(operand, entry));
                story.push(words.line(entry.probe.origin, &deed).with(&words.readings(&own, 1)));
            }
            Event::Then => story.push(words.line(entry.probe.parent_origin, "then")),
            Event::Began | Event::Offered => {}
            _ if entries[index..]
                .iter()
                .take(200)
                .any(|later| later.probe.event == Event::Acted && words.is_inside(entry, later)) =>
            {
                operands.push(entry)
            }
            _ => story.push(words.finding(entry)),
        }
    }
    story.extend((!is_whole).then(|| Remark::plain("(The rest is too long to show.)")));
    story.extend(words::changes(&pieces, &state.pieces()?, words));
    let now = state.scores()?;
    story.extend((now != scores).then(|| Remark::plain(format!("Scores: {scores:?} → {now:?}"))));
    Ok(story)
}
