//! What the page keeps of the desk, and how a desk is opened from that after a reload or a failure.

use std::path::Path;
use std::time::Duration;

use ludc_library::internals::{GameInternals, StateInternals};
use ludc_library::record::Record;
use ludc_library::session::{Company, Session, Shelved};
use ludc_library::{Budget, Refusal, Settings};
use ludc_page::{Desk, Document};
use serde::{Deserialize, Serialize};

use super::{Report, post};
use crate::Carried;

const USUAL_SECONDS: f64 = 1.0;
/// More than a desk can have gone up by since it was last kept. The page drops a snapshot whose revision is not new.
const REVISION_GAP: u64 = 1_000;

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Kept {
    /// As it was last saved.
    file: String,
    /// As it has been edited.
    text: String,
    base: String,
    is_compiling: bool,
    game: Option<KeptGame>,
    shelf: Vec<Shelved>,
    seconds: Option<f64>,
    is_flipped: bool,
    revision: u64,
}

#[derive(Deserialize, Serialize)]
struct KeptGame {
    /// The last that had no errors.
    text: String,
    /// As a saved game.
    record: String,
}

impl Kept {
    pub fn of(Desk { document, session, is_flipped, .. }: &mut Desk) -> Self {
        let played = session.state().ok().map(|state| state.game().lowered().source.text.clone());
        Self {
            file: document.file.text.clone(),
            text: document.text.clone(),
            base: document.base.clone(),
            is_compiling: session.needs_compiling(),
            game: played.zip(session.record().ok()).map(|(text, record)| KeptGame { text, record }),
            shelf: session.shelf.clone(),
            seconds: seconds_of(session.budget),
            is_flipped: *is_flipped,
            revision: session.revision,
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Opening {
    id: String,
    game: Carried,
    seed: u64,
    kept: Option<Kept>,
    failure: Option<Failure>,
}

/// What ended the last desk.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Failure {
    reason: String,
    /// Whether it was opened after a failure itself, and ended before it had shown anything.
    is_repeated: bool,
}

impl Opening {
    /// The edited text may be left for the server to compile.
    pub fn desk(mut self) -> Desk {
        let carried = &self.game.text;
        let fresh = || Kept { file: carried.clone(), text: carried.clone(), is_compiling: true, ..Kept::default() };
        let kept = self.kept.take().unwrap_or_else(fresh);
        let is_game_unsafe = self.failure.as_ref().is_some_and(|failure| failure.is_repeated);
        let mut session = self.session(kept.game.as_ref().filter(|_| !is_game_unsafe), &kept);
        session.shelf = kept.shelf;
        session.set_seats(Vec::new(), kept.seconds);

        let document = Document::carried(self.game.source().with_text(&kept.file), self.id, download);
        let mut desk = Desk::new(document, session, false);
        desk.is_flipped = kept.is_flipped;
        desk.edit(&kept.text, Some(kept.base));
        let is_text_unsafe = (kept.is_compiling || is_game_unsafe) && desk.session.needs_compiling();
        if let Some(failure) = self.failure.filter(|_| is_text_unsafe) {
            let recipe = desk.session.recipe();
            desk.session.reload(&recipe, Err(recipe.bug(&failure.reason)));
        }
        desk
    }

    /// After a failure with no game to go on with, it compiles nothing, because that may be what failed.
    fn session(&self, game: Option<&KeptGame>, kept: &Kept) -> Session {
        let open = |carried: Carried| -> Result<Session, Refusal> {
            let settings = Settings { selection: carried.selection(), ..Settings::default() };
            let players = (Company::default(), budget_of(USUAL_SECONDS));
            let mut session = Session::open(carried.source(), settings, players, self.seed, ludc_go::host_of)?;
            session.revision = kept.revision + REVISION_GAP;
            Ok(session)
        };
        let resume = |game: &KeptGame| -> Result<Session, Refusal> {
            let Record { options, ruleset, .. } = Record::parse(&game.record).map_err(Refusal::Request)?;
            let mut session = open(Carried { text: game.text.clone(), options, ruleset, ..self.game.clone() })?;
            let recipe = session.recipe();
            let (resumed, sitting) =
                session.host.load(game.record.as_bytes(), &|selection| recipe.variant(selection))?;
            session.adopt(resumed.state, sitting)?;
            Ok(session)
        };
        let start = || open(Carried { text: kept.text.clone(), ..self.game.clone() }).ok();
        let blank = || open(Carried { text: String::new(), options: Vec::new(), ruleset: None, ..self.game.clone() });
        let resumed = game.and_then(|game| resume(game).ok());
        let opened = resumed.or_else(|| self.failure.is_none().then(start)?);
        opened.map_or_else(blank, Ok).expect("no option was asked for")
    }
}

/// A browser's budget is always one of time.
pub(super) fn seconds_of(budget: Budget) -> Option<f64> {
    if let Budget::Time(time) = budget { Some(time.as_secs_f64()) } else { None }
}

pub(super) fn budget_of(seconds: f64) -> Budget {
    Budget::Time(Duration::from_secs_f64(seconds))
}

fn download(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let text = str::from_utf8(bytes).map_err(|error| error.to_string())?;
    post(&Report::Download { name: &path.to_string_lossy(), text });
    Ok(())
}
