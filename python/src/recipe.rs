//! From text to a compiled game.
//!
//! Equal recipes give the same game for as long as one is in use. So a state that comes back from a pickle is equal to
//! the one that went in, and the players and encodings made for the one serve the other.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError, Weak};

use ludc::{Backend, Options, bindings};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::errors::{diagnostics, in_compiling};
use crate::game::Game;

/// All that decides a compiled game. In Python it is a tuple.
#[derive(Clone, PartialEq, Eq, Hash, FromPyObject, IntoPyObject)]
pub struct Recipe(pub String, pub String, Vec<String>, Option<String>, Vec<String>, Option<String>);

pub struct Compiled {
    pub recipe: Recipe,
    pub game: ludc::Game,
    /// The variables that do not tell positions apart.
    pub leftovers: OnceLock<Vec<ludc_ir::Var>>,
}

static IN_USE: LazyLock<Mutex<HashMap<Recipe, Weak<Compiled>>>> = LazyLock::new(Mutex::default);

impl Recipe {
    fn options(&self) -> PyResult<Options> {
        let Self(_name, _text, items, ruleset, subgames, backend) = self;
        let backend = match backend.as_deref() {
            Some("vm") => Backend::Vm,
            Some("jit") => Backend::Jit,
            None if ludc_runtime::Backend::fastest() == ludc_runtime::Backend::Jit => Backend::Jit,
            None => Backend::Vm,
            Some(other) => return Err(PyValueError::new_err(format!("the backend is 'vm' or 'jit', not {other:?}"))),
        };
        let options = items.iter().fold(Options::default().backend(backend), Options::option);
        Ok(subgames.iter().fold(ruleset.iter().fold(options, Options::ruleset), Options::subgame))
    }
}

#[pyfunction]
pub fn compile(py: Python<'_>, recipe: Recipe) -> PyResult<Game> {
    let in_use = || IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = in_use().get(&recipe).and_then(Weak::upgrade) {
        return Ok(Game(known));
    }
    let options = recipe.options()?;
    let game = py.detach(|| bindings::compile(&recipe.0, &recipe.1, &options)).map_err(in_compiling)?;
    let mut in_use = in_use();
    in_use.retain(|_, game| game.strong_count() > 0);
    // Another thread may have been quicker.
    let compiled = in_use.get(&recipe).and_then(Weak::upgrade);
    let compiled = compiled.unwrap_or_else(|| Arc::new(Compiled { recipe, game, leftovers: OnceLock::new() }));
    in_use.insert(compiled.recipe.clone(), Arc::downgrade(&compiled));
    Ok(Game(compiled))
}

#[pyfunction]
pub fn check(py: Python<'_>, recipe: Recipe) -> PyResult<Vec<Bound<'_, PyAny>>> {
    let options = recipe.options()?;
    diagnostics(py, &py.detach(|| bindings::check(&recipe.0, &recipe.1, &options)))
}

#[pyfunction]
pub fn read(py: Python<'_>, path: PathBuf) -> PyResult<(String, Vec<String>)> {
    match py.detach(|| bindings::read(&path)) {
        Ok(decoded) => decoded.map_err(in_compiling),
        // Given the number, Python picks the class, such as `FileNotFoundError`.
        Err(error) => Err(match error.raw_os_error() {
            Some(number) => PyOSError::new_err((number, error.kind().to_string(), path.into_os_string())),
            None => error.into(),
        }),
    }
}

#[pyfunction]
pub fn examples() -> Vec<(&'static str, &'static str)> {
    bindings::examples().collect()
}
