//! Puts off Ctrl-C and `kill` for the moment that a file takes to write.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// What the signal handlers share with the writer.
struct Handlers {
    /// While this is set, a signal ends the process at once, as usual.
    may_stop: Arc<AtomicBool>,
    /// The number of the signal that came, or zero.
    received: Arc<AtomicUsize>,
}

impl Handlers {
    fn install() -> io::Result<Self> {
        let handlers = Self { may_stop: Arc::new(AtomicBool::new(true)), received: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, Arc::clone(&handlers.received), signal as usize)?;
            flag::register_conditional_default(signal, Arc::clone(&handlers.may_stop))?;
        }
        Ok(handlers)
    }
}

/// Runs `work` to its end. A signal that came meanwhile then ends the process.
pub(super) fn deferred(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    static HANDLERS: Mutex<Option<Handlers>> = Mutex::new(None);
    let mut installed = HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
    let handlers = match &mut *installed {
        Some(handlers) => handlers,
        none => none.insert(Handlers::install()?),
    };
    handlers.may_stop.store(false, SeqCst);
    let outcome = work();
    handlers.may_stop.store(true, SeqCst);
    match handlers.received.load(SeqCst) {
        0 => outcome,
        signal => low_level::emulate_default_handler(signal as i32),
    }
}
