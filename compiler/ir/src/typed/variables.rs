//! Variables, arrays and the labels of blocks, each with the type of what it holds.

use std::marker::PhantomData;

use super::{Bool, Collection, Int, Operand, Runnable, Sites, Statement, Typed};
use crate::{Type, Var};

macro_rules! wrappers {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, PartialEq, Eq)]
        pub struct $name<T>(Var, PhantomData<fn() -> T>);

        impl<T> $name<T> {
            /// The caller has declared `var` with the type that fits.
            pub fn new(var: Var) -> Self {
                Self(var, PhantomData)
            }

            pub fn var(self) -> Var {
                self.0
            }
        }

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $name<T> {}

        impl<T> From<$name<T>> for Var {
            fn from(wrapper: $name<T>) -> Self {
                wrapper.0
            }
        }
    )*};
}

wrappers! {
    /// A variable that may be assigned.
    Variable;
    /// A fixed number of [`Int`]s or of [`Sites`].
    Array;
    /// The label of a block whose value is a `T`.
    Exit;
}

impl<T: Typed> Variable<T> {
    /// The type to declare it with.
    pub const TYPE: Type = T::TYPE;

    pub fn get(self) -> T {
        T::from_ir(self.0.get())
    }

    pub fn set(self, value: impl Into<T>) -> Statement {
        Statement(self.0.set(value.into().into_ir()))
    }
}

impl Variable<Int> {
    /// `self += amount`
    pub fn increase(self, amount: impl Into<Int>) -> Statement {
        self.set(self.get().plus(amount))
    }
}

impl<T: Typed> Array<T> {
    /// The type to declare it with.
    pub const TYPE: Type = if matches!(T::TYPE, Type::Sites) { Type::SitesArray } else { Type::Array };

    /// Outside the array it gives zero, or no sites.
    pub fn load(self, index: impl Into<Int>) -> T {
        T::from_ir(self.0.load(index.into().0))
    }

    /// Outside the array it does nothing.
    pub fn store(self, index: impl Into<Int>, value: impl Into<T>) -> Statement {
        Statement(self.0.store(index.into().0, value.into().into_ir()))
    }
}

impl Array<Int> {
    /// The indexes that hold a value, for an array that is indexed by site.
    pub fn sites_with(self, value: &Int) -> Sites {
        Sites(self.0.sites_with(&value.0))
    }
}

impl<T: Typed> Exit<T> {
    /// Leaves the block, and makes this its value.
    pub fn break_with(self, value: impl Into<T>) -> Statement {
        Statement(self.0.break_with(value.into().into_ir()))
    }
}

impl<S: Runnable> Exit<S> {
    pub fn leave(self) -> S {
        S::from_ir(self.0.leave())
    }
}

/// A number that code is written about before it is given a meaning: one value, or each of several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unknown(pub Var);

impl Unknown {
    pub fn get(self) -> Int {
        Int(self.0.get())
    }

    /// `let self = value; body`
    pub fn bind<A: Operand>(self, value: impl Into<Int>, body: A) -> A::Value {
        Typed::from_ir(self.0.bind(value.into().0, body.into_value().into_ir()))
    }

    /// `for self in items { body }`
    pub fn for_each<S: Runnable>(self, items: impl Operand<Value: Collection>, body: S) -> S {
        S::from_ir(self.0.for_each(items.into_value().into_ir(), body.into_ir()))
    }

    /// `{self in sites | condition}`
    pub fn filter(self, sites: impl Into<Sites>, condition: impl Into<Bool>) -> Sites {
        Sites(self.0.filter(sites.into().0, condition.into().0))
    }
}

impl From<Unknown> for Var {
    fn from(unknown: Unknown) -> Self {
        unknown.0
    }
}
