//! A game that people and computer players play, while its text is being edited.
//!
//! Every method is quick: none searches, and only [`Session::open`] compiles. For such work the session hands out a
//! [`Recipe`] or a [`Search`], and takes the result back later if it is still wanted.

mod host;
mod play;
mod recipe;
mod saving;
mod seats;
mod telling;
mod thinking;
mod tree;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use host::{FindHost, General, Host, Writer};
pub use play::Play;
pub use recipe::Recipe;
pub use saving::Shelved;
pub use seats::{Audience, Seat};
pub use thinking::{Company, Computer, Search, Thinker};
pub use tree::{NodeId, Tree};

use crate::agent::Entrant;
use crate::internals::{ProblemInternals, StateInternals};
use crate::narration::Commentator;
use crate::record::Sitting;
use crate::{Agent, Budget, Error, Problem, Refusal, Settings, Source, State};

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
    pub play: Option<Play>,
    /// The latest first.
    pub shelf: Vec<Shelved>,
    pub commentator: Commentator,
    /// Whether the computer waits to be asked, because somebody is looking through the game.
    pub is_paused: bool,
    /// In a game with secrets, the player who last had the screen to themselves.
    at_screen: Option<usize>,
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
            play: None,
            shelf: Vec::new(),
            commentator: Commentator::default(),
            is_paused: false,
            at_screen: None,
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
            fates: self.play.as_ref().map(|play| play.state.fates().to_vec()).unwrap_or_default(),
            current: self.play.as_ref().map(|play| play.state.game.clone()),
        }
    }

    /// Takes up what [`Recipe::reload`] gave, and plays the moves so far again for as long as they fit.
    pub fn reload(&mut self, recipe: &Recipe, start: Result<State, Error>) {
        if recipe.source.text != self.source.text {
            return;
        }
        self.compiled_text.clone_from(&recipe.source.text);
        match start {
            Ok(start) => {
                self.problems = start.game.warnings().to_vec();
                self.take_up_rules(&start);
                match &mut self.play {
                    Some(play) => play.replay(start, self.host),
                    None => self.play = Play::new(start, &Sitting::default(), self.host).ok(),
                }
                self.note_new_position();
            }
            Err(error) => {
                self.problems = if let Error::Game(problems) = error { problems } else { Vec::new() };
                self.revision += 1;
            }
        }
    }

    /// Goes over to another game, and puts the present one aside.
    pub fn adopt(&mut self, state: State, sitting: Sitting) -> Result<(), Refusal> {
        let host = (self.find_host)(&state.game).unwrap_or(&General);
        let play = Play::new(state, &sitting, host)?;
        self.shelve()?;
        if play.state.game.lowered.source.text == self.compiled_text {
            self.problems = play.state.game.warnings().to_vec();
        }
        self.take_up_rules(&play.state);
        self.seats.iter_mut().zip(sitting.people).for_each(|(seat, person)| seat.person = person);
        let has_guest = self.company.guest().is_some();
        for (seat, kind) in self.seats.iter_mut().zip(&sitting.seats) {
            seat.kind = if kind == "program" && !has_guest { self.host.default_strategy() } else { kind }.to_owned();
        }
        // A game that does not say who played it may have been between people, so the computer must not rush in.
        let is_of_strangers = play.tree.has_moves() && sitting.seats.is_empty();
        self.is_paused = is_of_strangers || !play.tree[play.at].children.is_empty();
        (self.play, self.at_screen) = (Some(play), None);
        self.note_new_position();
        Ok(())
    }

    /// Gets ready for a position of a game that may be newly compiled.
    fn take_up_rules(&mut self, state: &State) {
        self.host = (self.find_host)(&state.game).unwrap_or(&General);
        self.thinker = self.host.thinker();
        self.guest = Arc::default();
        let kind = self.company.usual.as_ref().map_or(self.host.default_strategy(), Entrant::name);
        let computer = || Seat { kind: kind.to_owned(), ..Seat::default() };
        self.seats.extend(self.seats.is_empty().then(|| Seat { kind: "person".to_owned(), ..Seat::default() }));
        self.seats.resize_with(state.game.players(), computer);
        self.settings.selection = state.game.selection.clone();
        self.seed = state.seed;
    }

    /// Moves on to a position of the present game.
    pub fn move_to(&mut self, state: State) {
        if let Some(play) = &mut self.play {
            play.move_to(state, self.host);
        }
        self.is_paused = false;
        self.note_new_position();
    }

    /// Steps to a move that was played before. The computer then waits, unless the game went no further.
    pub fn go(&mut self, node: NodeId) -> Result<(), Refusal> {
        let play = self.play_mut()?;
        play.go(node)?;
        self.is_paused = !play.tree[node].children.is_empty();
        self.note_new_position();
        Ok(())
    }

    /// Whether the computer is to move, and is not waiting to be asked.
    pub fn is_computers_turn(&mut self) -> Result<bool, Refusal> {
        let waits = self.is_paused || self.play_mut()?.is_cut_short();
        Ok(self.computer_to_move()?.is_some() && (self.is_computer_searching || !waits))
    }

    fn note_new_position(&mut self) {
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

    pub fn play_mut(&mut self) -> Result<&mut Play, Refusal> {
        self.play.as_mut().ok_or_else(|| Refusal::new("the game has errors"))
    }

    pub fn state(&mut self) -> Result<&mut State, Refusal> {
        Ok(&mut self.play_mut()?.state)
    }

    /// Whether the legal moves are still those of this revision.
    pub fn has_list_of(&self, revision: u64) -> bool {
        revision >= self.listed_at
    }

    /// Plays the move that was listed at `index` in `revision`, unless the list has changed since.
    ///
    /// A move that needs a follow-up is played only on the search that is returned, so nobody sees it half made.
    pub fn play(&mut self, index: usize, revision: u64) -> Result<Option<Search>, Refusal> {
        if !self.has_list_of(revision) || self.play_mut()?.resigned().is_some() {
            return Ok(None);
        }
        let mut state = self.state()?.clone();
        let chosen = *state.legal_moves().get(index).ok_or_else(|| Refusal::new("there is no such move"))?;
        state.play(chosen)?;
        if self.host.needs_follow_up(&state, chosen) {
            self.cancel_searches();
            return Ok(Some(Search { state, ..self.search()? }));
        }
        self.move_to(state);
        Ok(None)
    }

    /// Goes back to a person's last decision, or by one move if no person is playing. A resignation is such a decision.
    pub fn undo(&mut self) -> Result<(), Refusal> {
        let (has_person, host) = (!self.people()?.is_empty(), self.host);
        let play = self.play_mut()?;
        if play.resigned().is_some() {
            play.resign(None);
            self.note_new_position();
            return Ok(());
        }
        for step in play.tree.path(play.at).into_iter().rev() {
            let earlier = self.play_mut()?.tree[step].parent;
            self.go(earlier)?;
            let is_computers_turn = has_person && self.computer_to_move()?.is_some();
            if !is_computers_turn && !host.undoes_past(self.state()?) {
                break;
            }
        }
        Ok(())
    }

    /// In a game for two, the person who would resign: the only one, or else the mover.
    pub fn who_may_resign(&mut self) -> Result<Option<usize>, Refusal> {
        let (people, play) = (self.people()?, self.play_mut()?);
        let mover = play.mover().filter(|_| play.state.game.players() == 2);
        Ok(mover.and_then(|mover| if people.contains(&mover) { Some(mover) } else { people.first().copied() }))
    }

    pub fn resign(&mut self) -> Result<(), Refusal> {
        let player = self.who_may_resign()?.ok_or_else(|| Refusal::new("nobody can resign now"))?;
        self.play_mut()?.resign(Some(player));
        self.note_new_position();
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
}
