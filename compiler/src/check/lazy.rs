//! Arguments that are lowered later.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::Arg;
use crate::signature::{Param, Shape};

/// An argument that the ludeme lowers itself, as often as it likes and in a scope of its own choosing.
///
/// It dereferences to its checked tree.
pub struct Lazy<T> {
    arg: Arg,
    category: PhantomData<fn() -> T>,
}

impl<T> Lazy<T> {
    /// `arg` must have been checked against the shape of `T`.
    pub(crate) fn new(arg: &Arg) -> Self {
        Self { arg: arg.clone(), category: PhantomData }
    }
}

impl<T: Param> Param for Lazy<T> {
    const SHAPE: Shape = T::SHAPE;
}

impl<T> Deref for Lazy<T> {
    type Target = Arg;

    fn deref(&self) -> &Arg {
        &self.arg
    }
}

impl<T> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self::new(&self.arg)
    }
}

impl<T> fmt::Debug for Lazy<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.arg.fmt(formatter)
    }
}
