//! The native part of `ludc.evaluate`.

use std::time::Duration;

use ludc_library::analysis::{Effort, Measures};
use ludc_library::evaluation::{self, Finding, Observer, Plan, Verdict};
use pyo3::prelude::*;

use crate::errors::diagnostics;
use crate::recipe::Recipe;

/// A `ludc._judging.Progress`. Its methods only read and write its own fields, so an exception is a bug.
struct Progress(Py<PyAny>);

impl Progress {
    fn with<T>(&self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> T {
        Python::attach(|py| call(self.0.bind(py))).expect("the progress of an evaluation can be noted")
    }
}

impl Observer for Progress {
    fn found(&self, finding: Finding) {
        self.with(|progress| {
            match finding {
                Finding::Problems(found) => progress.call_method1("checked", (diagnostics(progress.py(), found)?,)),
                Finding::Random(measures) => progress.call_method1("measured", ("random", measures.json())),
                Finding::Concepts(concepts) => progress.call_method1("measured", ("concepts", concepts.json())),
                Finding::Skilled(measures) => progress.call_method1("measured", ("skilled", measures.json())),
            }
            .map(drop)
        });
    }

    fn objection(&self, random: &Measures) -> Option<String> {
        self.with(|progress| progress.call_method1("objection", (random.json(),))?.extract())
    }

    fn is_late(&self) -> bool {
        self.with(|progress| progress.getattr("is_late")?.extract())
    }
}

/// Gives the status, the error, and the analysis as JSON. Ctrl-C does not stop it, so it is for a process that can be ended.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn evaluate(
    py: Python<'_>,
    recipe: Recipe,
    progress: Py<PyAny>,
    games: u64,
    iterations: u64,
    seed: u64,
    max_length: u64,
    random_games: u64,
    max_turns: Option<usize>,
) -> PyResult<(&'static str, Option<String>, Option<String>)> {
    let mut settings = recipe.settings()?;
    settings.selection.turn_limit = max_turns;
    let effort = Effort { time: Duration::ZERO, games: Some(games), iterations: Some(iterations), threads: 1, seed };
    let (plan, progress) = (Plan { effort, max_length, random_games }, Progress(progress));
    Ok(match py.detach(|| evaluation::evaluate(recipe.source(), &settings, &plan, &progress)) {
        Verdict::Done(analysis) => ("ok", None, analysis.map(|analysis| analysis.json())),
        Verdict::Invalid(reason) => ("invalid", Some(reason), None),
        Verdict::TooLong(reason) => ("too_long", Some(reason), None),
        Verdict::Rejected(reason) => ("rejected", Some(reason), None),
        Verdict::Fault(reason) => ("fault", Some(reason), None),
        Verdict::Late => ("timeout", None, None),
    })
}
