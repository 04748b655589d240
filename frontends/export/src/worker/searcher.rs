//! Runs the desk's searches, on its own copy of the game.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use ludc_library::internals::{GameInternals, StateInternals};
use ludc_library::session::{Company, General, Search};
use ludc_library::study::{self, Cache, Course};
use ludc_library::{Fate, Game, Refusal, Settings};
use ludc_page::{Errand, Finding};
use serde::{Deserialize, Serialize};

use super::keeping::{budget_of, seconds_of};
use super::{Report, post};
use crate::Carried;

/// Less than the command allows, because somebody who has just been sent a file is less patient.
const LEARNING_TIME: Duration = Duration::from_secs(3);

/// A [`Search`] and its errand, as plain data.
#[derive(Deserialize, Serialize)]
pub(super) struct Brief {
    game: Carried,
    /// As text, because JavaScript cannot hold every such number.
    seed: String,
    fates: Vec<Fate>,
    moves: Vec<String>,
    seconds: f64,
    errand: Errand,
}

impl Brief {
    pub fn of(Search { state, budget, .. }: &Search, errand: Errand) -> Self {
        let (source, selection) = (&state.game().lowered().source, state.game().selection());
        Self {
            game: Carried {
                subgames: selection.subgames.clone(),
                ..Carried::new((**source).clone(), selection.clone())
            },
            seed: state.seed().to_string(),
            fates: state.fates().to_vec(),
            moves: state.moves_played(),
            seconds: seconds_of(*budget).unwrap_or_default(),
            errand,
        }
    }
}

#[derive(Default)]
pub(super) struct Searcher {
    /// The last search, with its game and its seed. Its players go on for as long as those two stay the same.
    last: Option<(Carried, u64, Search)>,
}

impl Searcher {
    pub fn search(&mut self, brief: Brief, lessons: HashMap<String, String>) -> Result<Finding, Refusal> {
        study::use_cache(Lessons);
        LESSONS.lock().unwrap_or_else(PoisonError::into_inner).extend(lessons);
        let seed = brief.seed.parse().map_err(|_| Refusal::new("the seed is not a number"))?;
        let mut search = self.search_for(&brief.game, seed, &brief.fates)?;
        let state = &mut search.state;
        let played = state.moves_played();
        let shared = played.iter().zip(&brief.moves).take_while(|(old, new)| old == new).count();
        played[shared..].iter().for_each(|_| _ = state.undo());
        state.play_written(&brief.moves[shared..])?;
        search.budget = budget_of(brief.seconds);
        self.last = Some((brief.game, seed, search.clone()));
        Ok(brief.errand.run(search)?)
    }

    /// At any position of the game with this seed.
    fn search_for(&mut self, carried: &Carried, seed: u64, fates: &[Fate]) -> Result<Search, Refusal> {
        let game = match self.last.take().filter(|(last, ..)| last == carried) {
            Some((_, last_seed, search)) if last_seed == seed && search.state.fates() == fates => return Ok(search),
            Some((.., search)) => search.state.game().clone(),
            None => Game::from_source(
                carried.source(),
                &Settings { selection: carried.selection(), ..Settings::default() },
            )?,
        };
        let company = Company { usual: None, course: Some(Course { time: LEARNING_TIME, ..Course::default() }) };
        let host = ludc_go::host_of(&game).unwrap_or(&General);
        Ok(Search::new(game.start_with_fates(seed, fates)?, budget_of(0.0), company, host))
    }
}

static LESSONS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

/// The page holds them, so that they outlast a search that is cancelled.
struct Lessons;

impl Cache for Lessons {
    fn read(&self, key: &str) -> Option<String> {
        LESSONS.lock().unwrap_or_else(PoisonError::into_inner).get(key).cloned()
    }

    fn write(&self, key: &str, text: &str) {
        post(&Report::Lesson { key, text });
    }
}
