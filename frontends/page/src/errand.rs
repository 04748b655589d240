//! What a search is asked, and what it finds. Both are plain data, because a worker shares no memory with the desk.

use ludc_library::internals::StateInternals;
use ludc_library::session::{Computer, Search};
use ludc_library::{Error, State, Strategy};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::advice;

#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum Errand {
    /// The computer's move, and all that follows from it.
    Move(#[serde(with = "by_name")] Computer),
    /// What follows from the last move.
    FollowUp,
    Hint,
    Appraise,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Finding {
    /// To be played, as they are written.
    moves: Vec<String>,
    /// For the page.
    pub(super) advice: Value,
}

impl Errand {
    pub fn run(self, mut search: Search) -> Result<Finding, Error> {
        let moves_before = search.state.history().count();
        let advised = |advice| Ok(Finding { advice, ..Finding::default() });
        match self {
            Self::Move(computer) => search.state.play(search.choose(computer)?)?,
            Self::FollowUp => {}
            Self::Hint => {
                let chosen = search.choose(Computer::Own(Strategy::Auto))?;
                return advised(json!(search.state.legal_moves().iter().position(|&legal| legal == chosen)));
            }
            Self::Appraise => return advised(advice::appraisals(&search.state, search.host, &search.appraise()?)?),
        }
        let Some((_, played)) = search.state.history().last() else { return Ok(Finding::default()) };
        let moves = search.follow_up(played)?.moves_played().split_off(moves_before);
        Ok(Finding { moves, ..Finding::default() })
    }
}

impl Finding {
    pub(super) fn played_on(&self, mut state: State) -> Result<State, Error> {
        state.play_written(&self.moves)?;
        Ok(state)
    }
}

/// A computer player as the name of its strategy, or with none for a guest.
mod by_name {
    use ludc_library::STRATEGY_NAMES;
    use ludc_library::session::Computer;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(computer: &Computer, serializer: S) -> Result<S::Ok, S::Error> {
        let named = STRATEGY_NAMES.iter().find(|&&(_, strategy)| *computer == Computer::Own(strategy));
        named.map(|(name, _)| name).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Computer, D::Error> {
        let wanted = Option::<String>::deserialize(deserializer)?;
        let named = STRATEGY_NAMES.iter().find(|&&(name, _)| Some(name) == wanted.as_deref());
        Ok(named.map_or(Computer::Guest, |&(_, strategy)| Computer::Own(strategy)))
    }
}
