//! The Rust types that a ludeme's parameters may have.

use std::fmt;
use std::ops::Deref;

use ludc_grammar::{NodeKind, Origin};

use super::{Kind, Shape};
use crate::check::{Arg, Value};
use crate::lower::Lowering;

/// A type that a ludeme may take.
pub trait Param: 'static {
    /// What the body receives: the type itself, except where the macro has swapped in a marker.
    type Value: 'static;
    const SHAPE: Shape;

    /// `arg` was checked against [`Self::SHAPE`].
    fn lower(cx: &mut Lowering, arg: &Arg) -> Self::Value;
}

/// A type that a ludeme may also return. Declare one with `kind!` or `choice!`.
pub trait Category: 'static {
    type Value: 'static;
    const KIND: Kind;

    /// The value of a word, a number or a string, if it is of this category.
    fn literal(_literal: &NodeKind) -> Option<Self::Value> {
        None
    }
}

const CHECKED: &str = "the checker builds each argument in its parameter's shape";

impl<C: Category> Param for C {
    type Value = C::Value;
    const SHAPE: Shape = Shape::Kind(&C::KIND);

    fn lower(cx: &mut Lowering, arg: &Arg) -> C::Value {
        let value = match arg.value() {
            Value::Literal(literal) => C::literal(literal),
            _ => cx.run(arg).downcast().ok().map(|value| *value),
        };
        value.expect(CHECKED)
    }
}

impl<T: Param> Param for Option<T> {
    type Value = Option<T::Value>;
    const SHAPE: Shape = Shape::Optional(&T::SHAPE);

    fn lower(cx: &mut Lowering, arg: &Arg) -> Self::Value {
        arg.is_present().then(|| T::lower(cx, arg))
    }
}

impl<T: Param> Param for Vec<T> {
    type Value = Vec<T::Value>;
    const SHAPE: Shape = Shape::List(&T::SHAPE);

    fn lower(cx: &mut Lowering, arg: &Arg) -> Self::Value {
        let Value::List(items) = arg.value() else { unreachable!("{CHECKED}") };
        cx.count_work(items.len());
        items.iter().map(|item| T::lower(cx, item)).collect()
    }
}

/// One of two things. What fits both is the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Either<A, B> {
    Left(A),
    Right(B),
}

impl<A: Param, B: Param> Param for Either<A, B> {
    type Value = Either<A::Value, B::Value>;
    const SHAPE: Shape = Shape::Either(&A::SHAPE, &B::SHAPE);

    fn lower(cx: &mut Lowering, arg: &Arg) -> Self::Value {
        match arg.value() {
            Value::Left(inner) => Either::Left(A::lower(cx, inner)),
            Value::Right(inner) => Either::Right(B::lower(cx, inner)),
            _ => unreachable!("{CHECKED}"),
        }
    }
}

/// One item, or a `{…}` list of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T: Param> Param for OneOrMany<T> {
    type Value = OneOrMany<T::Value>;
    const SHAPE: Shape = <Either<T, Vec<T>>>::SHAPE;

    fn lower(cx: &mut Lowering, arg: &Arg) -> Self::Value {
        match <Either<T, Vec<T>>>::lower(cx, arg) {
            Either::Left(item) => OneOrMany(vec![item]),
            Either::Right(items) => OneOrMany(items),
        }
    }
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
    type Value = Self;
    const SHAPE: Shape = Shape::Anything;

    fn lower(_: &mut Lowering, _: &Arg) -> Self {
        Self
    }
}

/// An argument that the body lowers itself with [`Lowering::lower`], as often as it likes and under its own bindings.
///
/// It dereferences to its checked tree.
pub struct Lazy<T> {
    arg: Arg,
    pub(super) lower: fn(&mut Lowering, &Arg) -> T,
}

impl<T> Lazy<T> {
    /// `arg` must have been checked against the shape of `P`.
    pub(crate) fn new<P: Param<Value = T>>(arg: &Arg) -> Self {
        Self { arg: arg.clone(), lower: P::lower }
    }

    pub fn origin(&self) -> Origin {
        self.arg.origin()
    }

    pub fn tree(&self) -> &Arg {
        &self.arg
    }
}

impl<T: Param> Param for Lazy<T> {
    type Value = Lazy<T::Value>;
    const SHAPE: Shape = T::SHAPE;

    fn lower(_: &mut Lowering, arg: &Arg) -> Self::Value {
        Lazy::new::<T>(arg)
    }
}

impl<T> Deref for Lazy<T> {
    type Target = Arg;

    fn deref(&self) -> &Arg {
        &self.arg
    }
}

impl<T> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self { arg: self.arg.clone(), lower: self.lower }
    }
}

impl<T> fmt::Debug for Lazy<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.arg.fmt(formatter)
    }
}
