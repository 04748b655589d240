//! The Rust types that a ludeme's parameters may have.

use std::ops::Deref;

use ludc_grammar::NodeKind;

use super::{Kind, Shape};

/// A type that a ludeme may take.
pub trait Param: 'static {
    const SHAPE: Shape;
}

/// A type that a ludeme may also return. Declare one with `kind!` or `choice!`.
pub trait Category: Sized + 'static {
    const KIND: Kind;

    /// The value of a word, a number or a string, if it is of this category.
    fn literal(_literal: &NodeKind) -> Option<Self> {
        None
    }
}

impl<C: Category> Param for C {
    const SHAPE: Shape = Shape::Kind(&C::KIND);
}

impl<T: Param> Param for Option<T> {
    const SHAPE: Shape = Shape::Optional(&T::SHAPE);
}

impl<T: Param> Param for Vec<T> {
    const SHAPE: Shape = Shape::List(&T::SHAPE);
}

/// One of two things. What fits both is the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Either<A, B> {
    Left(A),
    Right(B),
}

impl<A: Param, B: Param> Param for Either<A, B> {
    const SHAPE: Shape = Shape::Either(&A::SHAPE, &B::SHAPE);
}

/// One item, or a `{…}` list of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T: Param> Param for OneOrMany<T> {
    const SHAPE: Shape = <Either<T, Vec<T>>>::SHAPE;
}

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for OneOrMany<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> From<OneOrMany<T>> for Vec<T> {
    fn from(items: OneOrMany<T>) -> Self {
        items.0
    }
}

impl<T> IntoIterator for OneOrMany<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a OneOrMany<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

/// Any one argument, neither checked nor lowered.
#[derive(Clone, Copy, Debug)]
pub struct Ignored;

impl Param for Ignored {
    const SHAPE: Shape = Shape::Anything;
}
