//! The native module of the Python package. `ludc/_native.pyi` documents it, and a test keeps the two alike.
//!
//! **Internal to ludc.** The package's own names are the public ones.

#![forbid(unsafe_code)]

mod contest;
mod encoding;
mod errors;
mod evaluation;
mod game;
mod hidden;
mod player;
mod prefix;
mod recipe;
mod state;
mod tree;
mod vector;
mod waiting;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        contest::play_match,
        encoding::{Encoding, Position},
        evaluation::evaluate,
        game::Game,
        hidden::{extent, memories, most_outcomes, play_with_outcomes, public_text, resample, start_with_outcomes},
        player::Player,
        prefix::Prefix,
        recipe::{check, compile, examples, read},
        state::{Move, State},
        tree::{Node, Tree, parse},
        vector::Fleet,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn open_cache(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        ludc::cli::cache::open();
        Ok(())
    }

    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| ludc::cli::run(arguments))
    }
}

/// One of the classes or functions that are written in Python.
fn imported<'py>(py: Python<'py>, module: &str, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import(module)?.getattr(name)
}

/// The same in every process, unlike Python's own hashes of text.
fn hashed(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
