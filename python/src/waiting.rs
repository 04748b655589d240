//! Long work, with the GIL released and Ctrl-C still heard.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
const LONGEST_SECONDS: f64 = 1e7;

/// Gives the work a flag that Ctrl-C sets. Only the caller's thread can run Python's signal handlers, so the work goes
/// to another.
pub fn cancellably<T: Send>(py: Python<'_>, work: impl FnOnce(&AtomicBool) -> T + Send) -> PyResult<T> {
    let is_interrupted = &AtomicBool::new(false);
    py.detach(|| {
        std::thread::scope(|scope| {
            let (alive, ended) = channel::<()>();
            let worker = scope.spawn(move || {
                let _alive = alive;
                work(is_interrupted)
            });
            while ended.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals()).inspect_err(|_| is_interrupted.store(true, Relaxed))?;
            }
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}

/// For work that may be too short to repay a thread. It must often call the function that it is given, which tells
/// whether Ctrl-C has been pressed.
pub fn with_checks<T: Send>(py: Python<'_>, work: impl FnOnce(&mut dyn FnMut() -> bool) -> T + Send) -> PyResult<T> {
    py.detach(|| {
        let (mut last_check, mut signals) = (Instant::now(), Ok(()));
        let outcome = work(&mut || {
            if signals.is_ok() && last_check.elapsed() >= SIGNAL_INTERVAL {
                (signals, last_check) = (Python::attach(|py| py.check_signals()), Instant::now());
            }
            signals.is_err()
        });
        signals.map(|()| outcome)
    })
}

pub fn duration(seconds: f64) -> PyResult<Duration> {
    match seconds > 0.0 && seconds <= LONGEST_SECONDS {
        true => Ok(Duration::from_secs_f64(seconds)),
        false => Err(PyValueError::new_err(format!("seconds must be above 0 and at most {LONGEST_SECONDS}"))),
    }
}

/// A count from the caller, which must be in `1..=most`.
pub fn counted(name: &str, count: u64, most: u64) -> PyResult<u64> {
    match (1..=most).contains(&count) {
        true => Ok(count),
        false => Err(PyValueError::new_err(format!("{name} must be from 1 to {most}, not {count}"))),
    }
}
