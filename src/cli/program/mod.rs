//! Somebody else's program in a seat. It is sent the requests that `ludc engine` takes; `docs/engine.md` lists them.

mod process;

use std::io::Write;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use ludc_library::internals::{GameInternals, StateInternals};
use ludc_library::{Agent, Budget, Error, Game, Move, State, throw_behind};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::view::{legal, view};
use process::Process;

/// How long a program may take over `load`, and on top of its time over its first `think`.
const TO_PREPARE: Duration = Duration::from_secs(30);
/// How long it may take over any other request, and on top of twice its time over a later `think`.
const GRACE: Duration = Duration::from_secs(2);
/// The protocol knows no iterations, so each becomes this much time.
const ITERATION: Duration = Duration::from_micros(10);

pub(super) struct Program {
    words: Vec<String>,
    threads: usize,
    time: Duration,
    /// There is none before the first move, and after a forfeit.
    running: Option<Running>,
}

struct Running {
    process: Process,
    has_thought: bool,
    /// The position that the program has been brought to.
    shadow: Option<State>,
    /// The program's own list of the legal moves there, if it gave one.
    listed: Option<Vec<String>>,
    /// The rules, if no file has just the text that is being played.
    _copy: Option<NamedTempFile>,
}

impl Program {
    pub fn new(words: Vec<String>, threads: usize) -> Self {
        Self { words, threads, time: Duration::from_secs(1), running: None }
    }
}

impl Agent for Program {
    fn choose_move(&mut self, state: &State, cancelled: &AtomicBool) -> Result<Move, Error> {
        let mut running =
            self.running.take().map_or_else(|| Running::start(&self.words, state.game(), cancelled), Ok)?;
        if can_be_followed(state.game()) {
            running.catch_up(state, cancelled)?;
        }
        let mut seen = view(&mut state.clone(), state.mover())?;
        running.listed.iter().for_each(|listed| seen["legal"] = json!(listed));
        let request = json!({"op": "think", "seconds": self.time.as_secs_f64(), "threads": self.threads, "view": seen});
        let spare = if std::mem::replace(&mut running.has_thought, true) { GRACE } else { TO_PREPARE };
        let reply = running.process.ask(&request, self.time.saturating_mul(2) + spare, cancelled)?;
        let index = reply["move"]
            .as_u64()
            .ok_or_else(|| Error::Forfeit("its reply to `think` has no index from 0 as its `move`".to_owned()))?;
        let ours = legal(state);
        let theirs = running.listed.as_ref().unwrap_or(&ours);
        let Some(written) = theirs.get(index as usize) else {
            return Err(Error::Forfeit(format!(
                "it chose move {index}, but {} are legal, numbered from 0",
                theirs.len()
            )));
        };
        let found = matching(theirs, index as usize, &ours);
        let found = found.ok_or_else(|| Error::Forfeit(format!("it played {written}, which is not legal")))?;
        self.running = Some(running);
        Ok(state.legal_moves()[found])
    }

    fn allow(&mut self, budget: Budget) {
        self.time = match budget {
            Budget::Time(time) => time,
            Budget::Iterations(count) => ITERATION.saturating_mul(count.try_into().unwrap_or(u32::MAX)),
            _ => self.time,
        };
    }
}

/// Whether a program can be told every move. They would give secrets away, and the protocol can fix no chance but dice.
fn can_be_followed(game: &Game) -> bool {
    !game.has_secrets() && !game.has_chance_besides_dice()
}

/// Where a move of one list is in another. Moves that read alike are taken in their order.
fn matching(from: &[String], index: usize, to: &[String]) -> Option<usize> {
    let earlier_alike = from[..index].iter().filter(|&written| *written == from[index]).count();
    (0..to.len()).filter(|&at| to[at] == from[index]).take(earlier_alike + 1).last()
}

impl Running {
    fn start(words: &[String], game: &Game, cancelled: &AtomicBool) -> Result<Self, Error> {
        let source = &game.lowered().source;
        let is_saved =
            |path: &_| std::fs::read(path).is_ok_and(|bytes| ludc_library::parts::text_of(&bytes) == source.text);
        let saved = std::fs::canonicalize(&source.name).ok().filter(|path| path.is_file() && is_saved(path.as_path()));
        let copy = saved.is_none().then(|| copy_of(&source.text)).transpose();
        let copy = copy.map_err(|error| Error::Forfeit(format!("the rules cannot be written down for it: {error}")))?;
        let file = saved.or(copy.as_ref().map(|copy| copy.path().to_owned())).unwrap_or_default();
        let selection = game.selection();
        let request = json!({"op": "load", "file": file.to_string_lossy(), "options": selection.options, "ruleset": selection.ruleset});
        let mut process = Process::start(words)?;
        process.ask(&request, TO_PREPARE, cancelled)?;
        Ok(Self { process, has_thought: false, shadow: None, listed: None, _copy: copy })
    }

    /// Sends the moves that it has not seen, after a `reset` unless this is a later position of the same game.
    fn catch_up(&mut self, state: &State, cancelled: &AtomicBool) -> Result<(), Error> {
        let leads_here = |shadow: &State| {
            (shadow.seed(), shadow.fates()) == (state.seed(), state.fates())
                && shadow.history().eq(state.history().take(shadow.history().count()))
        };
        let mut shadow = match self.shadow.take().filter(leads_here) {
            Some(shadow) => shadow,
            None => {
                let start = state.start_again_in(state.game())?;
                self.tell(json!({"op": "reset"}), &start, cancelled)?;
                start
            }
        };
        for (_, played) in state.history().skip(shadow.history().count()) {
            let (ours, index) = (legal(&shadow), shadow.legal_moves().iter().position(|&legal| legal == played));
            let theirs = index.and_then(|index| matching(&ours, index, self.listed.as_ref().unwrap_or(&ours)));
            let theirs = theirs
                .ok_or_else(|| Error::Forfeit(format!("it does not list {} as legal", shadow.describe(played))))?;
            shadow.play(played)?;
            self.tell(json!({"op": "play", "move": theirs}), &shadow, cancelled)?;
        }
        self.shadow = Some(shadow);
        Ok(())
    }

    /// Sends a request with the dice that make it lead to a position.
    fn tell(&mut self, mut request: Value, reached: &State, cancelled: &AtomicBool) -> Result<(), Error> {
        if !reached.game().dice().is_empty() {
            request["dice"] = json!(throw_behind(reached));
        }
        let reply = self.process.ask(&request, GRACE, cancelled)?;
        self.listed = serde_json::from_value(reply["legal"].clone()).ok();
        Ok(())
    }
}

fn copy_of(text: &str) -> std::io::Result<NamedTempFile> {
    let mut copy = tempfile::Builder::new().suffix(".lud").tempfile()?;
    copy.write_all(text.as_bytes())?;
    Ok(copy)
}
