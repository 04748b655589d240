//! The native half of `ludc.VectorEnv`

use std::borrow::Cow;

use ludc_library::learning::{self, Outputs, Snapshot};
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArrayDyn};
use pyo3::prelude::*;

use crate::encoding::{Encoding, Given, Position};
use crate::errors::in_learning;
use crate::game::MAX_THREADS;
use crate::waiting::counted;

const MAX_GAMES: u64 = 1 << 20;

/// The arrays of a `Step`, with its masks seen as bytes.
type Arrays<'py> = (
    PyReadwriteArrayDyn<'py, f32>,
    PyReadwriteArrayDyn<'py, u8>,
    PyReadwriteArrayDyn<'py, i64>,
    PyReadwriteArrayDyn<'py, f32>,
    PyReadwriteArrayDyn<'py, bool>,
);

/// `ludc.VectorEnv` checks the arrays' shapes.
#[pyclass(module = "ludc._native")]
pub struct Fleet {
    inner: learning::Fleet,
    encoding: Py<Encoding>,
}

fn outputs<'a>((observations, masks, agents, rewards, ended): &'a mut Arrays<'_>) -> PyResult<Outputs<'a>> {
    Ok(Outputs {
        observations: observations.as_slice_mut()?,
        masks: masks.as_slice_mut()?,
        agents: agents.as_slice_mut()?,
        rewards: rewards.as_slice_mut()?,
        ended: ended.as_slice_mut()?,
    })
}

#[pymethods]
impl Fleet {
    #[new]
    fn new(encoding: Py<Encoding>, games: u64, threads: u64) -> PyResult<Self> {
        let (games, threads) = (counted("games", games, MAX_GAMES)?, counted("threads", threads, MAX_THREADS)?);
        let inner = learning::Fleet::new(&encoding.get().inner, games as usize, threads as usize);
        Ok(Self { inner: inner.map_err(in_learning)?, encoding })
    }

    fn reset(&mut self, py: Python<'_>, seed: u64, mut out: Arrays<'_>) -> PyResult<()> {
        let (outputs, fleet) = (outputs(&mut out)?, &mut self.inner);
        py.detach(|| fleet.reset(seed, outputs)).map_err(in_learning)
    }

    fn step(&mut self, py: Python<'_>, actions: PyReadonlyArray1<'_, i64>, mut out: Arrays<'_>) -> PyResult<()> {
        let (actions, outputs, fleet) = (actions.as_slice()?, outputs(&mut out)?, &mut self.inner);
        py.detach(|| fleet.step(actions, outputs)).map_err(in_learning)
    }

    fn observe(&mut self, py: Python<'_>, mut out: Arrays<'_>) -> PyResult<()> {
        let (outputs, fleet) = (outputs(&mut out)?, &mut self.inner);
        py.detach(|| fleet.observe(outputs)).map_err(in_learning)
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(PyArray1::from_vec(py, self.inner.sample().map_err(in_learning)?))
    }

    fn seeds(&self) -> Vec<u64> {
        self.inner.seeds().collect()
    }

    fn get<'py>(&self, at: PyReadonlyArray1<'py, usize>) -> PyResult<Bound<'py, PyArray1<Py<PyAny>>>> {
        let py = at.py();
        let position = |&game: &usize| {
            let inner = self.inner.get(game).map_err(in_learning)?;
            Ok(Py::new(py, Position { inner, encoding: self.encoding.clone_ref(py) })?.into_any())
        };
        Ok(PyArray1::from_vec(py, at.as_slice()?.iter().map(position).collect::<PyResult<_>>()?))
    }

    fn set(
        &mut self,
        positions: Vec<Bound<'_, PyAny>>,
        at: PyReadonlyArray1<'_, usize>,
        seed: Option<u64>,
    ) -> PyResult<()> {
        let mut snapshots: Vec<Cow<Snapshot>> = Vec::with_capacity(positions.len());
        for given in &positions {
            snapshots.push(match Given::of(given, &self.encoding)? {
                Given::Position(snapshot) => Cow::Borrowed(snapshot),
                Given::State(state) => {
                    Cow::Owned(self.encoding.get().inner.snapshot(&state.inner).map_err(in_learning)?)
                }
            });
        }
        let placed: Vec<_> = at.as_slice()?.iter().copied().zip(snapshots.iter().map(Cow::as_ref)).collect();
        self.inner.set(&placed, seed).map_err(in_learning)
    }

    fn copy_from(&mut self, other: &Self) {
        self.inner.copy_from(&other.inner);
    }
}
