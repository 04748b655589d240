//! Turns problems into `Diagnostic`s, and errors into the package's exceptions.

use ludc_library::internals::ProblemInternals;
use ludc_library::learning;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::imported;

pub fn diagnostics<'py>(py: Python<'py>, problems: &[ludc_library::Problem]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let class = imported(py, "ludc._errors", "Diagnostic")?;
    let made = problems.iter().map(|problem| {
        let (severity, (line, column)) =
            (if problem.is_error() { "error" } else { "warning" }, problem.place().unzip());
        let (code, message, help) = (problem.code(), problem.message(), problem.help());
        class.call1((problem.file(), severity, code, message, line, column, help, problem.to_string()))
    });
    made.collect()
}

/// `class` is the exception for the problems of a game.
fn exception(error: ludc_library::Error, class: &str) -> PyErr {
    let made = Python::attach(|py| {
        let exception = match &error {
            ludc_library::Error::Game(problems) => {
                imported(py, "ludc._errors", class)?.call1((diagnostics(py, problems)?,))
            }
            ludc_library::Error::Move(reason) => imported(py, "ludc._errors", "MoveError")?.call1((reason,)),
            other => Err(PyValueError::new_err(other.to_string())),
        };
        exception.map(PyErr::from_value)
    });
    made.unwrap_or_else(|failure| failure)
}

pub fn in_compiling(error: ludc_library::Error) -> PyErr {
    exception(error, "CompileError")
}

pub fn in_play(error: ludc_library::Error) -> PyErr {
    exception(error, "RuleError")
}

pub fn in_learning(error: learning::Error) -> PyErr {
    match error {
        learning::Error::Play(error) => in_play(error),
        learning::Error::Refused(reason) => PyValueError::new_err(reason),
    }
}
