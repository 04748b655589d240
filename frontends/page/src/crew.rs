//! Who does the server's slow work: threads, or in an exported file the browser's workers.

use std::pin::Pin;

use ludc_library::Refusal;
use ludc_library::parts::with_stack;
use ludc_library::session::Search;

use super::errand::{Errand, Finding};

pub type Task<T> = Pin<Box<dyn Future<Output = T> + Send>>;

pub trait Crew: Send + Sync {
    /// Has a task run to its end, though nobody waits for it.
    fn spawn(&self, task: Task<()>);

    /// The task must end soon after the search is cancelled, with any outcome.
    fn search(&self, search: Search, errand: Errand) -> Task<Result<Finding, Refusal>>;
}

#[cfg(not(target_family = "wasm"))]
pub(super) struct Threads;

#[cfg(not(target_family = "wasm"))]
impl Crew for Threads {
    fn spawn(&self, task: Task<()>) {
        tokio::spawn(task);
    }

    fn search(&self, search: Search, errand: Errand) -> Task<Result<Finding, Refusal>> {
        Box::pin(on_thread(move || Ok(errand.run(search)?)))
    }
}

/// WebAssembly has no threads, but there the whole server is in a worker, which the page does not wait for.
pub(super) async fn on_thread<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> T {
    if cfg!(target_family = "wasm") {
        return with_stack(job);
    }
    let finished = tokio::task::spawn_blocking(|| with_stack(job)).await;
    finished.unwrap_or_else(|panicked| std::panic::resume_unwind(panicked.into_panic()))
}
