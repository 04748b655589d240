//! Runs the page's server in one worker, and sends its searches out to another.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use futures_executor::LocalPool;
use futures_task::Spawn;
use ludc_library::Refusal;
use ludc_library::session::Search;
use ludc_page::{Action, Client, Crew, Errand, Finding, Server, Task};
use serde_json::json;
use tokio::sync::oneshot;

use super::keeping::{Kept, Opening};
use super::searcher::Brief;
use super::{Report, post, reply};

/// The same after a failure, because the page goes on with the same game.
const RUN: &str = "exported";

/// What the server has asked of its crew.
enum Chore {
    Spawn(Task<()>),
    Search(Box<Brief>, Awaited),
}

/// A search whose finding the server is waiting for.
struct Awaited {
    cancelled: Arc<AtomicBool>,
    answer: oneshot::Sender<Result<Finding, String>>,
}

struct Workers(mpsc::Sender<Chore>);

impl Crew for Workers {
    fn spawn(&self, task: Task<()>) {
        _ = self.0.send(Chore::Spawn(task));
    }

    fn search(&self, search: Search, errand: Errand) -> Task<Result<Finding, Refusal>> {
        let (answer, answered) = oneshot::channel();
        let brief = Box::new(Brief::of(&search, errand));
        _ = self.0.send(Chore::Search(brief, Awaited { cancelled: search.cancelled, answer }));
        Box::pin(async {
            answered.await.map_err(|_| Refusal::new("the search was cancelled"))?.map_err(Refusal::Request)
        })
    }
}

/// Stands in for the threads, the sockets and the runtime of `ludc serve`.
pub(super) struct Clerk {
    server: Arc<Server>,
    tasks: LocalPool,
    chores: mpsc::Receiver<Chore>,
    /// The server has one search at a time. Its number tells its finding from that of an earlier one.
    awaited: Option<Awaited>,
    searches: u64,
}

impl Clerk {
    pub fn open(opening: Opening) -> Self {
        let (sender, chores) = mpsc::channel();
        let mut server = Server::new(opening.desk(), Workers(sender));
        RUN.clone_into(&mut server.run);
        let clerk = Self { server: Arc::new(server), tasks: LocalPool::new(), chores, awaited: None, searches: 0 };
        clerk.spawn(Box::pin(Arc::clone(&clerk.server).reload()));
        clerk
    }

    pub fn request(&mut self, number: u64, run: String, body: &str) {
        let (server, action) = (Arc::clone(&self.server), serde_json::from_str::<Action>(body));
        self.spawn(Box::pin(async move {
            let answer = match action {
                _ if run != server.run => server.introduce().await,
                Ok(action) => Arc::clone(&server).reply(action, Client::Polls).await,
                Err(error) => json!({"error": error.to_string()}),
            };
            // Only what has been drawn is kept, so that a game which ends the worker is not the one that it goes back to.
            if answer.get("source").is_some() {
                post(&Report::Keep { kept: &server.with_desk(Kept::of).await });
            }
            reply(number, &answer);
        }));
        self.work();
    }

    pub fn found(&mut self, number: u64, outcome: Result<Finding, String>) {
        if let Some(awaited) = self.awaited.take_if(|_| number == self.searches) {
            _ = awaited.answer.send(outcome);
        }
        self.work();
    }

    /// Runs every task for as long as it can go on.
    pub fn work(&mut self) {
        loop {
            self.tasks.run_until_stalled();
            if self.awaited.take_if(|awaited| awaited.cancelled.load(Relaxed)).is_some() {
                post(&Report::Cancel);
                continue;
            }
            match self.chores.try_recv() {
                Ok(Chore::Spawn(task)) => self.spawn(task),
                Ok(Chore::Search(_, awaited)) if awaited.cancelled.load(Relaxed) => {}
                Ok(Chore::Search(brief, awaited)) => {
                    (self.awaited, self.searches) = (Some(awaited), self.searches + 1);
                    post(&Report::Search { number: self.searches, brief: &brief });
                }
                Err(_) => return,
            }
        }
    }

    fn spawn(&self, task: Task<()>) {
        self.tasks.spawner().spawn_obj(task.into()).expect("the pool is there");
    }
}
