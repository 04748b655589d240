//! Answers requests, so that slow work holds up only work of its own kind.
//!
//! There are locks on the desk and on each kind of slow work. Whoever holds one may run one job on a thread, so there
//! are never more than [`MOST_JOBS`]. Every other request waits its turn as a task, which needs no thread.
//! Compiling and searching work on copies, and lock the session only to take the copy and to hand back the result.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use base64::prelude::{BASE64_STANDARD, Engine};
use ludc_library::record::Sitting;
use ludc_library::session::{Computer, Search, Session};
use ludc_library::{Refusal, trial};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::action::Action;
use super::advice;
use super::crew::{Crew, on_thread};
use super::desk::Desk;
use super::document::{Unsaved, digest};
use super::errand::Errand;
use super::writing::{self, Inquiry, Review, Study};

type Outcome<T = ()> = Result<T, Refusal>;

#[cfg(not(target_family = "wasm"))]
pub(super) const MOST_JOBS: usize = 6;

/// Whether a client waits for work that it could also learn of by looking again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Client {
    /// Each answer shows the outcome of its request.
    Waits,
    /// The page. A browser has only about six connections to a server, and one must stay free for Save file.
    Polls,
}

pub struct Server {
    /// Different in every run, so that a page can tell when another server has taken over the port.
    pub run: String,
    desk: Arc<Mutex<Desk>>,
    compiling: Mutex<()>,
    searching: Mutex<()>,
    crew: Box<dyn Crew>,
    /// For reviews and explanations, which each compile the game in a way of their own.
    reviewing: Mutex<()>,
    /// For completion and hover.
    assisting: Mutex<()>,
    analysing: Mutex<()>,
}

impl Server {
    pub fn new(desk: Desk, crew: impl Crew + 'static) -> Self {
        Self {
            run: digest(RandomState::new().hash_one(())),
            desk: Arc::new(Mutex::new(desk)),
            compiling: Mutex::default(),
            searching: Mutex::default(),
            crew: Box::new(crew),
            reviewing: Mutex::default(),
            assisting: Mutex::default(),
            analysing: Mutex::default(),
        }
    }

    /// The answer to a request that was meant for another run.
    pub async fn introduce(&self) -> Value {
        let desk = self.desk.lock().await;
        let server = json!({"run": self.run, "file": desk.document.id, "name": desk.document.name()});
        json!({"error": "this request was meant for another run of ludc", "server": server})
    }

    /// This must be polled to its end, or a lock could be freed while its job still runs.
    pub async fn reply(self: Arc<Self>, action: Action, client: Client) -> Value {
        self.answer(action, client).await.unwrap_or_else(|refusal| json!({"error": refusal.to_string()}))
    }

    async fn answer(self: Arc<Self>, action: Action, client: Client) -> Outcome<Value> {
        if action.is_for_authors() && self.desk.lock().await.is_play_only {
            return Err(Refusal::new("this game is here to be played, and cannot be edited"));
        }
        match action {
            Action::Look { revision } => return Ok(self.look(revision, client).await),
            Action::Play { index, revision } => {
                if let Some(search) = self.with_session(move |session| session.play(index, revision)).await? {
                    self.advance(search, Errand::FollowUp).await?;
                }
            }
            Action::Think { revision } => return self.think(revision, client).await,
            Action::Hint => return self.hint().await,
            Action::Appraise => return self.appraise().await,
            Action::Choices { indexes, revision } => {
                return self.with_session(move |session| advice::choices(session, &indexes, revision)).await;
            }
            Action::Undo => self.with_session(Session::undo).await?,
            Action::Go { node } => self.with_session(move |session| session.go(node)).await?,
            Action::Resign => self.with_session(Session::resign).await?,
            Action::Reveal => self.with_session(Session::hand_over).await?,
            Action::Flip => self.with_desk(Desk::flip).await,
            Action::Reopen { number } => {
                return self.load(self.with_session(move |session| session.shelved(number)).await?.into()).await;
            }
            Action::Restart { options } => self.restart(options).await?,
            Action::Seats { seats, seconds } => {
                self.with_session(move |session| session.set_seats(seats, seconds)).await
            }
            Action::Edit { text, base } => {
                self.with_desk(move |desk| desk.edit(&text, base)).await;
                self.reload_for(client).await;
            }
            Action::Write { text, base, utf8 } => return Ok(self.save_file(text, base, utf8).await),
            Action::Save => return Ok(json!({"download": self.with_session(Session::record).await?})),
            Action::Sgf => return Ok(json!({"download": self.with_session(Session::sgf).await?})),
            Action::Trial => {
                let (state, sitting) = self.with_session(Session::game_so_far).await?;
                let name = self.with_desk(|desk| desk.document.name().to_string()).await;
                let written = in_turn(&self.compiling, move || trial::write(&state, &sitting, &name)).await?;
                return Ok(json!({"download": written.text, "warning": written.warning}));
            }
            Action::Load { base64: Some(coded), .. } => {
                let bytes = BASE64_STANDARD
                    .decode(coded)
                    .map_err(|error| Refusal::new(format!("this is not Base64: {error}")))?;
                return self.load(bytes).await;
            }
            // The mark says that the text is UTF-8 now, whatever it says of itself.
            Action::Load { text, .. } => {
                return self.load(format!("\u{feff}{}", text.trim_start_matches('\u{feff}')).into()).await;
            }
            Action::Review { text, fixes } => {
                let review = self.with_desk(move |desk| Review::of(desk, &text)).await;
                return Ok(in_turn(&self.reviewing, move || review.answer(fixes)).await);
            }
            Action::Complete { text, offset } => {
                return Ok(in_turn(&self.assisting, move || writing::completions(&text, offset)).await);
            }
            Action::Hover { text, offset } => {
                return Ok(in_turn(&self.assisting, move || writing::hover(&text, offset)).await);
            }
            Action::Explain { site, to, unasked } => {
                let inquiry = self.with_desk(Inquiry::of).await?;
                return in_turn(&self.reviewing, move || inquiry.answer(site, to, unasked)).await;
            }
            Action::Analyze { seconds } => {
                let study = self.with_desk(Study::of).await?;
                let Some(seconds) = seconds else { return Ok(json!({})) };
                return in_turn(&self.analysing, move || study.answer(seconds)).await;
            }
        }
        Ok(self.with_desk(Desk::snapshot).await)
    }

    pub async fn with_desk<T: Send + 'static>(&self, job: impl FnOnce(&mut Desk) -> T + Send + 'static) -> T {
        let mut desk = Arc::clone(&self.desk).lock_owned().await;
        on_thread(move || job(&mut desk)).await
    }

    async fn with_session<T: Send + 'static>(&self, job: impl FnOnce(&mut Session) -> T + Send + 'static) -> T {
        self.with_desk(|desk| job(&mut desk.session)).await
    }

    async fn look(self: &Arc<Self>, known: Option<u64>, client: Client) -> Value {
        if self.with_desk(Desk::follow_file).await {
            self.reload_for(client).await;
        }
        let is_known = move |session: &Session| known == Some(session.revision);
        self.with_desk(move |desk| if is_known(&desk.session) { json!({}) } else { desk.snapshot() }).await
    }

    async fn save_file(self: &Arc<Self>, text: Option<String>, base: Option<String>, as_utf8: bool) -> Value {
        let save = move |desk: &mut Desk| {
            if let Some(text) = text {
                desk.edit(&text, base);
            }
            let saved = desk.save_file(as_utf8);
            let mut reply = desk.snapshot();
            match saved {
                Ok(()) => reply["savedVersion"] = json!(desk.document.version()),
                Err(Unsaved::Encoding(reason)) => (reply["error"], reply["fitsUtf8"]) = (json!(reason), json!(true)),
                Err(Unsaved::Other(failure)) => reply["error"] = json!(failure.to_string()),
            }
            reply
        };
        let reply = self.with_desk(save).await;
        // Saving waits for no compile, whoever asks.
        self.reload_for(Client::Polls).await;
        reply
    }

    async fn reload_for(self: &Arc<Self>, client: Client) {
        let reloading = Arc::clone(self).reload();
        match client {
            Client::Waits => reloading.await,
            Client::Polls => self.crew.spawn(Box::pin(reloading)),
        }
    }

    /// Compiles the latest text. Of the edits that arrive during one compile, only the last is compiled.
    pub async fn reload(self: Arc<Self>) {
        let _turn = self.compiling.lock().await;
        while let Some(recipe) = self.with_session(|session| session.needs_compiling().then(|| session.recipe())).await
        {
            let (start, recipe) = on_thread(move || (recipe.reload(), recipe)).await;
            self.with_session(move |session| session.reload(&recipe, start)).await;
        }
    }

    async fn restart(&self, options: Option<Vec<String>>) -> Outcome {
        let _turn = self.compiling.lock().await;
        let recipe = self.with_session(|session| session.recipe()).await;
        let state = on_thread(move || recipe.restart(options)).await?;
        self.with_session(|session| session.adopt(state, Sitting::default())).await
    }

    async fn load(&self, saved: Vec<u8>) -> Outcome<Value> {
        let _turn = self.compiling.lock().await;
        let (recipe, host) = self.with_session(|session| (session.recipe(), session.host)).await;
        let (resumed, sitting) = on_thread(move || host.load(&saved, &|selection| recipe.variant(selection))).await?;
        self.with_session(|session| session.adopt(resumed.state, sitting)).await?;
        let mut reply = self.with_desk(Desk::snapshot).await;
        if let Some(warning) = resumed.warning {
            reply["warning"] = json!(warning);
        }
        Ok(reply)
    }

    async fn think(&self, revision: u64, client: Client) -> Outcome<Value> {
        let begin = move |session: &mut Session| -> Outcome<Option<(Search, Computer)>> {
            if revision != session.revision || (session.is_computer_searching && client == Client::Polls) {
                return Ok(None);
            }
            let Some(computer) = session.computer_to_move()? else { return Ok(None) };
            (session.is_computer_searching, session.is_paused) = (true, false);
            Ok(Some((session.search()?, computer)))
        };
        if let Some((search, computer)) = self.with_session(begin).await? {
            self.advance(search, Errand::Move(computer)).await?;
        }
        Ok(self.with_desk(Desk::snapshot).await)
    }

    /// Makes the moves that the errand finds, unless the search has been cancelled by then.
    async fn advance(&self, search: Search, errand: Errand) -> Outcome {
        let _turn = self.searching.lock().await;
        let found = self.crew.search(search.clone(), errand).await;
        // The flag is set only under the session's lock, so it cannot change between this look and the move.
        let finish = move |session: &mut Session| {
            if !search.cancelled.load(Relaxed) {
                session.is_computer_searching = false;
                session.move_to(found?.played_on(search.state)?);
            }
            Ok(())
        };
        self.with_session(finish).await
    }

    async fn hint(&self) -> Outcome<Value> {
        let search = self.with_session(Session::search).await?;
        let _turn = self.searching.lock().await;
        let cancelled = Arc::clone(&search.cancelled);
        let found = self.crew.search(search, Errand::Hint).await;
        let finish = move |desk: &mut Desk| {
            if cancelled.load(Relaxed) {
                return Ok(desk.snapshot());
            }
            Ok(json!({"hint": found?.advice, "revision": desk.session.revision}))
        };
        self.with_desk(finish).await
    }

    async fn appraise(&self) -> Outcome<Value> {
        let search = self.with_session(Session::search).await?;
        let _turn = self.searching.lock().await;
        let cancelled = Arc::clone(&search.cancelled);
        let found = self.crew.search(search, Errand::Appraise).await;
        Ok(if cancelled.load(Relaxed) { json!({}) } else { json!({"appraisals": found?.advice}) })
    }
}

async fn in_turn<T: Send + 'static>(lock: &Mutex<()>, job: impl FnOnce() -> T + Send + 'static) -> T {
    let _turn = lock.lock().await;
    on_thread(job).await
}
