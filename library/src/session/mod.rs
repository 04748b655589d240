//! A game that people and computer players play, while its text is being edited.
//!
//! Every method is quick: none searches, and only [`Session::open`] compiles. For such work the session hands out a
//! [`Recipe`] or a [`Search`], and takes the result back later if it is still wanted.

mod host;
mod recipe;
mod thinking;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use host::{Compile, FindHost, General, Host, Writer};
pub use recipe::Recipe;
use serde::{Deserialize, Serialize};
pub use thinking::{Company, Computer, Search, Thinker};

use crate::agent::Entrant;
use crate::internals::{ProblemInternals, StateInternals};
use crate::record::{Person, Record};
use crate::{Agent, Budget, Error, Move, Problem, Refusal, STRATEGY_NAMES, Settings, Source, State};

/// Who takes one seat.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Seat {
    /// The name of a strategy, or `program`; anything else means a person.
    pub kind: String,
    #[serde(flatten)]
    pub person: Person,
}

impl Seat {
    pub fn computer(&self) -> Option<Computer> {
        let own = STRATEGY_NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&self.kind));
        own.map(|&(_, strategy)| Computer::Own(strategy)).or((self.kind == "program").then_some(Computer::Guest))
    }
}

pub struct Session {
    /// The latest text. While it has errors, the game is that of the last text which had none.
    source: Source,
    /// The text that was last compiled, well or badly. The problems are its own.
    compiled_text: String,
    pub problems: Vec<Problem>,
    settings: Settings,
    pub budget: Budget,
    pub company: Company,
    guest: Arc<Mutex<Option<Box<dyn Agent + Send>>>>,
    seed: u64,
    pub state: Option<State>,
    /// The whole game so far, while an edit of the rules has cut it short and nobody has moved since.
    cut_short: Option<Vec<String>>,
    /// By the seat that each started in.
    pub seats: Vec<Seat>,
    pub host: &'static dyn Host,
    find_host: FindHost,
    thinker: Arc<Mutex<dyn Thinker>>,
    /// Shared by all the searches that have been handed out since the last were cancelled.
    cancelled: Arc<AtomicBool>,
    /// Whether one of those is for the computer's move.
    pub is_computer_searching: bool,
    /// Goes up with every change.
    pub revision: u64,
    /// The revision since which the legal moves have been the same.
    listed_at: u64,
}

impl Session {
    pub fn open(
        source: Source,
        settings: Settings,
        (company, budget): (Company, Budget),
        seed: u64,
        find_host: FindHost,
    ) -> Result<Self, Refusal> {
        let host = &General;
        let mut session = Self {
            source,
            compiled_text: String::new(),
            problems: Vec::new(),
            settings,
            budget,
            company,
            guest: Arc::default(),
            seed,
            state: None,
            cut_short: None,
            seats: Vec::new(),
            host,
            find_host,
            thinker: host.thinker(),
            cancelled: Arc::default(),
            is_computer_searching: false,
            revision: 0,
            listed_at: 0,
        };
        let recipe = session.recipe();
        session.reload(&recipe, recipe.reload());
        match session.problems.iter().find(|problem| problem.is_bad_selection()) {
            Some(_) => Err(Refusal::Game(session.problems)),
            None => Ok(session),
        }
    }

    /// Takes a new text, to be compiled later.
    pub fn edit(&mut self, source: Source) {
        self.source = source;
        self.revision += 1;
    }

    pub fn needs_compiling(&self) -> bool {
        self.compiled_text != self.source.text
    }

    pub fn recipe(&self) -> Recipe {
        Recipe {
            source: Source::new(&self.source.name, self.source.text.clone()),
            subgames: self.source.subgames.clone(),
            settings: self.settings.clone(),
            seed: self.seed,
            current: self.state.as_ref().map(|state| state.game.clone()),
        }
    }

    /// Takes up what [`Recipe::reload`] gave, and plays the moves so far again for as long as they fit.
    pub fn reload(&mut self, recipe: &Recipe, start: Result<State, Error>) {
        if recipe.source.text != self.source.text {
            return;
        }
        self.compiled_text.clone_from(&recipe.source.text);
        match start {
            Ok(mut state) => {
                let moves =
                    self.cut_short.take().or_else(|| self.state.as_ref().map(State::moves_played)).unwrap_or_default();
                let replayed = moves.iter().try_for_each(|written| state.play(state.find_move(written)?));
                self.adopt(state);
                self.cut_short = replayed.is_err().then_some(moves);
            }
            Err(error) => {
                self.problems = if let Error::Game(problems) = error { problems } else { Vec::new() };
                self.revision += 1;
            }
        }
    }

    /// Goes over to a position of a game that may be newly compiled.
    pub fn adopt(&mut self, state: State) {
        self.compiled_text.clone_from(&state.game.lowered.source.text);
        self.problems = state.game.warnings().to_vec();
        self.host = (self.find_host)(&state.game).unwrap_or(&General);
        self.thinker = self.host.thinker();
        self.guest = Arc::default();
        let kind = self.company.usual.as_ref().map_or(self.host.default_strategy(), Entrant::name);
        let computer = || Seat { kind: kind.to_owned(), ..Seat::default() };
        self.seats.extend(self.seats.is_empty().then(|| Seat { kind: "person".to_owned(), ..Seat::default() }));
        self.seats.resize_with(state.game.players(), computer);
        self.settings.selection = state.game.selection.clone();
        self.seed = state.seed;
        self.move_to(state);
    }

    pub fn move_to(&mut self, state: State) {
        self.state = Some(state);
        self.note_new_position();
    }

    fn note_new_position(&mut self) {
        self.cut_short = None;
        self.cancel_searches();
        self.revision += 1;
        self.listed_at = self.revision;
    }

    pub fn cancel_searches(&mut self) {
        std::mem::take(&mut self.cancelled).store(true, Relaxed);
        self.is_computer_searching = false;
    }

    pub fn search(&mut self) -> Result<Search, Refusal> {
        Ok(Search {
            state: self.state()?.clone(),
            budget: self.budget,
            company: self.company.clone(),
            guest: Arc::clone(&self.guest),
            host: self.host,
            thinker: Arc::clone(&self.thinker),
            cancelled: Arc::clone(&self.cancelled),
        })
    }

    pub fn state(&mut self) -> Result<&mut State, Refusal> {
        self.state.as_mut().ok_or_else(|| Refusal::new("the game has errors"))
    }

    /// The seat of whoever is to move.
    pub fn seat_to_move(&mut self) -> Result<Option<usize>, Refusal> {
        let state = self.state()?;
        Ok(state.mover().map(|mover| state.seat_of(mover)).transpose()?)
    }

    pub fn computer_to_move(&mut self) -> Result<Option<Computer>, Refusal> {
        Ok(self.seat_to_move()?.and_then(|seat| self.seats.get(seat - 1)?.computer()))
    }

    /// Plays the move that was listed at `index` in `revision`, unless the list has changed since.
    ///
    /// A move that needs a follow-up is played only on the search that is returned, so nobody sees it half made.
    pub fn play(&mut self, index: usize, revision: u64) -> Result<Option<(Search, Move)>, Refusal> {
        if revision < self.listed_at {
            return Ok(None);
        }
        let mut state = self.state()?.clone();
        let chosen = *state.legal_moves().get(index).ok_or_else(|| Refusal::new("there is no such move"))?;
        state.play(chosen)?;
        if self.host.needs_follow_up(&state, chosen) {
            self.cancel_searches();
            return Ok(Some((Search { state, ..self.search()? }, chosen)));
        }
        self.move_to(state);
        Ok(None)
    }

    /// Goes back to a person's last decision, or by one move if no person is playing.
    pub fn undo(&mut self) -> Result<(), Refusal> {
        let has_person = self.seats.iter().any(|seat| seat.computer().is_none());
        let host = self.host;
        self.note_new_position();
        while self.state()?.undo() {
            let is_computers_turn = has_person && self.computer_to_move()?.is_some();
            if !is_computers_turn && !host.undoes_past(self.state()?) {
                break;
            }
        }
        Ok(())
    }

    /// The list of moves stays valid: a click on the board ends the typing of a name, and must not be lost to that.
    pub fn set_seats(&mut self, seats: Vec<Seat>, seconds: Option<f64>) {
        let before = (self.computer_to_move().ok(), self.budget);
        self.seats.iter_mut().zip(seats).for_each(|(seat, chosen)| *seat = chosen);
        if let Some(seconds) = seconds {
            self.budget = Budget::Time(Duration::from_secs_f64(seconds.clamp(0.01, 60.0)));
        }
        if (self.computer_to_move().ok(), self.budget) != before {
            self.cancel_searches();
        }
        self.revision += 1;
    }

    pub fn name_seats(&mut self, people: Vec<Person>) {
        self.seats.iter_mut().zip(people).for_each(|(seat, person)| seat.person = person);
    }

    fn people(&self) -> Vec<Person> {
        self.seats.iter().map(|seat| seat.person.clone()).collect()
    }

    pub fn record(&mut self) -> Result<String, Refusal> {
        let mut record = Record::of(self.state()?);
        record.people = self.people();
        Ok(record.text())
    }

    pub fn sgf(&mut self) -> Result<String, Refusal> {
        let write = self.host.sgf_writer().ok_or_else(|| Refusal::new("SGF is only for games of Go"))?;
        let people = self.people();
        Ok(write(self.state()?, &people)?)
    }
}
