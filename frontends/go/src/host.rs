//! What a session does differently for Go: it marks dead stones, counts in points, and knows SGF.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use ludc_library::diagram::standing;
use ludc_library::internals::{MoveInternals, StateInternals};
use ludc_library::narration::{self, Reason, Remarks};
use ludc_library::parts::text_of;
use ludc_library::record::{Compile, Resumed, Sitting, is_sgf};
use ludc_library::session::{General, Host, Search, Thinker, Writer};
use ludc_library::{Budget, Error, Game, Move, Refusal, State, Strategy};

use crate::adviser::Adviser;
use crate::transcript::Transcript;
use crate::verdict::{Verdict, Victory};
use crate::{goban, setup, sgf};

/// The host for a game that has `(goban)` in its metadata.
pub fn host_of(game: &Game) -> Option<&'static dyn Host> {
    goban::is_asked_for(game).then_some(&Go)
}

/// The end of a saved game of any kind that ludc reads, SGF included, and who played it.
pub fn load(bytes: &[u8], compile: Compile) -> Result<(Resumed, Sitting), Refusal> {
    if !is_sgf(&text_of(bytes)) {
        return General.load(bytes, compile);
    }
    let (game, mut warnings) = sgf::read(bytes)?;
    let (Resumed { state, warning }, sitting) = game.resume(compile)?;
    warnings.extend(warning);
    Ok((Resumed::with_warnings(state, &warnings), sitting))
}

struct Go;

impl Host for Go {
    fn thinker(&self) -> Arc<Mutex<dyn Thinker>> {
        Arc::new(Mutex::new(GoAdvisers::default()))
    }

    fn default_strategy(&self) -> &'static str {
        "grave"
    }

    /// The pass that brings the game to its count does.
    fn needs_follow_up(&self, state: &State, played: Move) -> bool {
        goban::point_of(played) == Some(None) && goban::is_marking(state)
    }

    fn undoes_past(&self, state: &State) -> bool {
        goban::is_marking(state) || setup::is_under_way(state)
    }

    fn point(&self) -> f64 {
        goban::POINT
    }

    fn standing(&self, state: &mut State) -> Result<String, Error> {
        let plain = standing(state);
        Ok(match state.mover() {
            None => format!("{plain}, {}", goban::result(goban::lead(state)?)),
            Some(_) if goban::is_marking(state) => format!("{plain}: click a group to mark it dead or alive"),
            Some(_) => plain,
        })
    }

    fn site_name(&self, usual: &str) -> String {
        goban::without_column_i(usual)
    }

    fn words(&self, state: &State, legal: Move) -> Option<String> {
        let written = state.describe(legal);
        match goban::point_of(legal) {
            Some(_) => None,
            None if written == goban::ACCEPT => Some("Accept the score".to_owned()),
            None if written == goban::PLAY_ON => Some("Play on".to_owned()),
            None if setup::is_under_way(state) && legal.sites().is_some() => None,
            None => legal.sites().map(|_| format!("Mark the group at {}", self.site_name(&written))),
        }
    }

    fn prompt(&self, state: &mut State, name: &str) -> Result<String, Error> {
        if goban::is_marking(state) {
            return Ok(format!(
                "{name} to count. The computer has suggested the dead groups: click one to mark it dead or alive, then accept"
            ));
        }
        if setup::is_under_way(state) {
            return Ok("Set up the position: add or remove stones, and then say who plays".to_owned());
        }
        narration::prompt(state, name)
    }

    fn reason(&self, state: &mut State) -> Result<Reason, Error> {
        let lead = goban::lead(state)?;
        Ok(Reason { words: format!("By {} points: {}", lead.abs(), goban::result(lead)), rule: None })
    }

    fn remarks(&self, state: &mut State) -> Result<Option<Remarks>, Error> {
        let size = goban::size(state.game());
        let warning = |site| format!("{} is ko, and cannot be retaken at once.", goban::name(Some(site), size));
        let komi = Some(setup::komi(state)).filter(|&komi| komi != goban::setting(state.game(), goban::KOMI));
        let notes = goban::ko(state)?.map(warning).into_iter().chain(komi.map(|komi| format!("The komi is {komi}.")));
        let notes = notes.map(|note| (None, note)).collect();
        Ok(Some(Remarks { notes, ..Remarks::default() }))
    }

    fn offers_option(&self, name: &str) -> bool {
        name != goban::PLAY_OUTS
    }

    fn defeat(&self, loser: &str, result: Option<&str>) -> String {
        match (result.and_then(Verdict::of), result) {
            (Some(Verdict::Win { how: Victory::Time, .. }), _) => format!("{loser} lost on time"),
            (Some(Verdict::Win { how: Victory::Resignation, .. }), _) => General.defeat(loser, None),
            _ => General.defeat(loser, result),
        }
    }

    fn sgf_writer(&self) -> Option<Writer> {
        Some(|state, sitting| Ok(sgf::write(&Transcript::of(state, sitting)?)))
    }

    fn load(&self, bytes: &[u8], compile: Compile) -> Result<(Resumed, Sitting), Refusal> {
        load(bytes, compile)
    }
}

#[derive(Default)]
struct GoAdvisers(HashMap<Strategy, Adviser>);

impl GoAdvisers {
    fn adviser(&mut self, state: &State, strategy: Strategy, budget: Budget) -> Result<&mut Adviser, Error> {
        let adviser = match self.0.entry(strategy) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Adviser::new(state.game(), strategy, budget, state.seed())?),
        };
        adviser.set_budget(budget);
        Ok(adviser)
    }
}

impl Thinker for GoAdvisers {
    fn choose(&mut self, search: &Search, strategy: Strategy) -> Result<Move, Error> {
        self.adviser(&search.state, strategy, search.budget)?.choose(&search.state, &search.cancelled)
    }

    /// Marks the groups that look dead, for the players to correct.
    fn follow_up(&mut self, state: &mut State, budget: Budget, cancelled: &AtomicBool) -> Result<(), Error> {
        let dead = self.adviser(state, Strategy::Grave, budget)?.dead(state, cancelled)?;
        goban::mark_dead(state, &dead)
    }
}
