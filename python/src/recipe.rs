//! From text to a compiled game.
//!
//! Equal recipes give the same game for as long as one is in use. So a state that comes back from a pickle is equal to
//! the one that went in, and the players and encodings made for the one serve the other.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use ludc_library::checking::{self, Extras};
use ludc_library::internals::GameInternals;
use ludc_library::parts::Selection;
use ludc_library::{Backend, Settings, Source, fastest_backend, loading};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::errors::{diagnostics, in_compiling};
use crate::game::Game;

/// All that decides a compiled game. In Python it is a tuple of these fields, and pickles hold that.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Recipe {
    name: String,
    pub text: String,
    options: Vec<String>,
    ruleset: Option<String>,
    subgames: Vec<String>,
    backend: Option<String>,
}

impl<'py> FromPyObject<'_, 'py> for Recipe {
    type Error = PyErr;

    fn extract(tuple: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (name, text, options, ruleset, subgames, backend) = tuple.extract()?;
        Ok(Self { name, text, options, ruleset, subgames, backend })
    }
}

impl<'py> IntoPyObject<'py> for Recipe {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        (self.name, self.text, self.options, self.ruleset, self.subgames, self.backend).into_pyobject(py)
    }
}

pub struct Compiled {
    pub recipe: Recipe,
    pub game: ludc_library::Game,
}

static IN_USE: LazyLock<Mutex<HashMap<Recipe, Weak<Compiled>>>> = LazyLock::new(Mutex::default);

impl Recipe {
    pub fn source(&self) -> Source {
        Source::new(&self.name, &self.text)
    }

    pub fn settings(&self) -> PyResult<Settings> {
        let Self { options, ruleset, subgames, backend, .. } = self;
        let backend = match backend.as_deref() {
            Some("vm") => Backend::Vm,
            Some("jit") => Backend::Jit,
            None => fastest_backend(),
            Some(other) => return Err(PyValueError::new_err(format!("the backend is 'vm' or 'jit', not {other:?}"))),
        };
        let selection = Selection {
            options: options.clone(),
            ruleset: ruleset.clone(),
            subgames: subgames.clone(),
            turn_limit: None,
        };
        Ok(Settings { selection, backend, ..Settings::default() })
    }
}

#[pyfunction]
pub fn compile(py: Python<'_>, recipe: Recipe) -> PyResult<Game> {
    let in_use = || IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = in_use().get(&recipe).and_then(Weak::upgrade) {
        return Ok(Game(known));
    }
    let settings = recipe.settings()?;
    let game = py.detach(|| ludc_library::Game::from_source(recipe.source(), &settings)).map_err(in_compiling)?;
    let mut in_use = in_use();
    in_use.retain(|_, game| game.strong_count() > 0);
    // Another thread may have been quicker.
    let compiled = in_use.get(&recipe).and_then(Weak::upgrade);
    let compiled = compiled.unwrap_or_else(|| Arc::new(Compiled { recipe, game }));
    in_use.insert(compiled.recipe.clone(), Arc::downgrade(&compiled));
    Ok(Game(compiled))
}

#[pyfunction]
pub fn check(py: Python<'_>, recipe: Recipe) -> PyResult<Vec<Bound<'_, PyAny>>> {
    let settings = recipe.settings()?;
    diagnostics(py, &py.detach(|| checking::problems(recipe.source(), &settings.selection, Extras::default())))
}

#[pyfunction]
pub fn read(py: Python<'_>, path: PathBuf) -> PyResult<(String, Vec<String>)> {
    match py.detach(|| loading::read(&path).map(|bytes| loading::decoded(&path, &bytes))) {
        Ok(decoded) => decoded.map(|source| (source.text, source.subgames)).map_err(in_compiling),
        // Given the number, Python picks the class, such as `FileNotFoundError`.
        Err(error) => Err(match error.raw_os_error() {
            Some(number) => PyErr::from_value(py.get_type::<PyOSError>().call1((
                number,
                error.kind().to_string(),
                path.into_os_string(),
            ))?),
            None => error.into(),
        }),
    }
}

#[pyfunction]
pub fn examples() -> Vec<(&'static str, &'static str)> {
    ludc_library::examples::ALL.iter().map(|example| (example.name, example.text)).collect()
}
