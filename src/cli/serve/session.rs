//! The game that is being served, and what the page can do to it.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use ludc_grammar::Selection;
use serde::Deserialize;
use serde_json::{Value, json};

use super::host::{self, Host};
use crate::cli::{Failure, Outcome, files};
use crate::record::{Person, Record};
use crate::source::Source;
use crate::{Budget, Error, Game, Move, Options, Problem, State, Strategy};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub(super) enum Action {
    /// Asks for a snapshot, unless `revision` is the present one.
    Look {
        revision: Option<u64>,
    },
    /// `revision` makes sure that the index is into the list which the page showed.
    Play {
        index: usize,
        revision: u64,
    },
    /// Lets the computer move, if it is its turn.
    Think {
        revision: u64,
    },
    Hint,
    Undo,
    Restart {
        options: Option<Vec<String>>,
    },
    Seats {
        seats: Vec<Seat>,
        seconds: Option<f64>,
    },
    Edit {
        text: String,
    },
    /// Writes the edited text to the game's file.
    Write,
    Save,
    Sgf,
    Load {
        text: String,
    },
}

#[derive(Clone, Default, Deserialize, serde::Serialize)]
pub(super) struct Seat {
    /// The name of a strategy; anything else means a person.
    pub kind: String,
    #[serde(flatten)]
    pub person: Person,
}

impl Seat {
    pub fn strategy(&self) -> Option<Strategy> {
        Strategy::from_str(&self.kind, true).ok()
    }
}

pub(super) struct Session {
    path: PathBuf,
    /// What the file held when it was last read or written.
    pub on_disk: String,
    /// What the page shows. While that has errors, the game is that of the last text which had none.
    pub text: String,
    pub problems: Vec<Problem>,
    options: Options,
    pub budget: Budget,
    seed: u64,
    pub state: Option<State>,
    /// By the seat that each started in.
    pub seats: Vec<Seat>,
    host: Box<dyn Host>,
    /// The texts of the games that a match names.
    subgames: Vec<String>,
    /// Goes up with every change.
    pub revision: u64,
    /// The revision since which the legal moves have been the same.
    listed_at: u64,
}

impl Session {
    pub fn open(path: PathBuf, options: Options, budget: Budget, seed: u64) -> Outcome<Self> {
        let Source { text, subgames, .. } = files::read(&path)?;
        let mut session = Self {
            path,
            on_disk: text.clone(),
            text,
            problems: Vec::new(),
            options,
            budget,
            seed,
            state: None,
            seats: Vec::new(),
            host: host::of(None),
            subgames,
            revision: 0,
            listed_at: 0,
        };
        session.reload();
        match session.problems.iter().find(|problem| crate::cli::is_misuse(problem)) {
            Some(_) => Err(Failure::Game(session.problems)),
            None => Ok(session),
        }
    }

    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn compile(&self, selection: Selection) -> Result<Game, Error> {
        Game::from_source(
            Source::new(self.file_name(), self.text.clone()),
            &Options { selection: Selection { subgames: self.subgames.clone(), ..selection }, ..self.options.clone() },
        )
    }

    pub fn adopt(&mut self, state: State) {
        self.host = host::of(Some(&state.game));
        let kind = self.host.default_strategy();
        let computer = || Seat { kind: kind.to_owned(), ..Seat::default() };
        self.seats.extend(self.seats.is_empty().then(|| Seat { kind: "person".to_owned(), ..Seat::default() }));
        self.seats.resize_with(state.game.players(), computer);
        self.options.selection = state.game.selection.clone();
        self.seed = state.seed;
        self.state = Some(state);
    }

    /// Compiles the text, and plays the moves so far again for as long as they fit.
    fn reload(&mut self) {
        let mut compiled = self.compile(self.options.selection.clone());
        let Selection { options, ruleset, .. } = &self.options.selection;
        if compiled.is_err() && self.state.is_some() && (!options.is_empty() || ruleset.is_some()) {
            // The edit may have taken away the option that was chosen.
            compiled = self.compile(Selection::default()).or(compiled);
        }
        match compiled.and_then(|game| game.start(self.seed)) {
            Ok(mut state) => {
                let moves = self.state.as_ref().map(State::moves_played).unwrap_or_default();
                _ = moves.iter().try_for_each(|written| state.play(state.find_move(written)?));
                self.problems = state.game.warnings().to_vec();
                self.adopt(state);
            }
            Err(Error::Game(problems)) => self.problems = problems,
            Err(_) => self.problems.clear(),
        }
        self.revision += 1;
        self.listed_at = self.revision;
    }

    fn state(&mut self) -> Outcome<&mut State> {
        Ok(self.hosted()?.0)
    }

    pub fn hosted(&mut self) -> Outcome<(&mut State, &mut dyn Host)> {
        let state = self.state.as_mut().ok_or_else(|| Failure::Usage("the game has errors".to_owned()))?;
        Ok((state, &mut *self.host))
    }

    /// The seat of whoever is to move.
    pub fn seat_to_move(&mut self) -> Outcome<Option<usize>> {
        let state = self.state()?;
        Ok(state.mover().map(|mover| state.seat_of(mover)).transpose()?)
    }

    pub fn computer_to_move(&mut self) -> Outcome<Option<Strategy>> {
        Ok(self.seat_to_move()?.and_then(|seat| self.seats.get(seat - 1)?.strategy()))
    }

    fn play(&mut self, chosen: Move) -> Outcome {
        let budget = self.budget;
        let (state, host) = self.hosted()?;
        state.play(chosen)?;
        Ok(host.follow_up(state, chosen, budget)?)
    }

    fn people(&self) -> Vec<Person> {
        self.seats.iter().map(|seat| seat.person.clone()).collect()
    }

    fn advice(&mut self, strategy: Strategy) -> Outcome<Move> {
        let state = self.state.as_ref().ok_or(Failure::Reported(1))?;
        Ok(self.host.choose(state, strategy, self.budget)?)
    }

    pub fn act(&mut self, action: Action) -> Outcome<Value> {
        // A click on the board ends the typing of a name, and must not be lost to that change.
        let keeps_moves = matches!(action, Action::Seats { .. } | Action::Write);
        match action {
            Action::Look { revision } => {
                self.follow_file();
                return if revision == Some(self.revision) { Ok(json!({})) } else { self.snapshot() };
            }
            Action::Play { revision, .. } if revision < self.listed_at => return self.snapshot(),
            Action::Think { revision } if revision != self.revision => return self.snapshot(),
            Action::Play { index, .. } => {
                let chosen = self.state()?.legal_moves().get(index).copied();
                self.play(chosen.ok_or_else(|| Failure::Usage("there is no such move".to_owned()))?)?;
            }
            Action::Think { .. } => {
                if let Some(strategy) = self.computer_to_move()? {
                    let chosen = self.advice(strategy)?;
                    self.play(chosen)?;
                }
            }
            Action::Hint => {
                let chosen = self.advice(Strategy::Mcts)?;
                return Ok(json!({"hint": self.state()?.legal_moves().iter().position(|&legal| legal == chosen)}));
            }
            Action::Undo => self.undo()?,
            Action::Restart { options } => self.restart(options)?,
            Action::Seats { seats, seconds } => {
                self.seats.iter_mut().zip(seats).for_each(|(seat, chosen)| *seat = chosen);
                self.budget = seconds
                    .map_or(self.budget, |seconds| Budget::Time(Duration::from_secs_f64(seconds.clamp(0.01, 60.0))));
            }
            Action::Edit { text } => {
                self.text = text;
                self.reload();
            }
            Action::Write => self.write()?,
            Action::Save => {
                let mut record = Record::of(self.state()?);
                record.people = self.people();
                return Ok(json!({"download": record.text()}));
            }
            Action::Sgf => return Ok(json!({"download": self.sgf()?})),
            Action::Load { text } => self.load(&text)?,
        }
        self.revision += 1;
        if !keeps_moves {
            self.listed_at = self.revision;
        }
        self.snapshot()
    }

    /// Takes up a change that was made to the file elsewhere.
    fn follow_file(&mut self) {
        // While an editor is replacing the file, it may be missing for a moment.
        if let Some(Source { text, .. }) = files::read(&self.path).ok().filter(|source| source.text != self.on_disk) {
            (self.text, self.on_disk) = (text.clone(), text);
            self.reload();
        }
    }

    fn write(&mut self) -> Outcome {
        if files::is_standard_input(&self.path) {
            return Err(Failure::Usage("the game came from standard input".to_owned()));
        }
        files::write(&self.path, self.text.as_bytes())?;
        self.on_disk.clone_from(&self.text);
        Ok(())
    }

    /// Goes back to a person's last decision, or by one move if no person is playing.
    fn undo(&mut self) -> Outcome {
        let has_person = self.seats.iter().any(|seat| seat.strategy().is_none());
        while self.state()?.undo() {
            let is_computers_turn = has_person && self.computer_to_move()?.is_some();
            let (state, host) = self.hosted()?;
            if !is_computers_turn && !host.undoes_past(state) {
                break;
            }
        }
        Ok(())
    }

    fn restart(&mut self, options: Option<Vec<String>>) -> Outcome {
        let chosen = self.options.selection.clone();
        let selection = Selection { options: options.unwrap_or(chosen.options), ..chosen };
        self.adopt(self.compile(selection)?.start(self.seed.wrapping_add(1))?);
        Ok(())
    }

    fn sgf(&mut self) -> Outcome<String> {
        let write = self.host.sgf_writer().ok_or_else(|| Failure::Usage("SGF is only for games of Go".to_owned()))?;
        let people = self.people();
        Ok(write(self.state()?, &people)?)
    }

    fn load(&mut self, text: &str) -> Outcome {
        let (state, people) = self.host.load(text, &|selection| self.compile(selection))?;
        self.adopt(state);
        self.seats.iter_mut().zip(people).for_each(|(seat, person)| seat.person = person);
        Ok(())
    }
}
