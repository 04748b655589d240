//! Code whose type rustc knows.
//!
//! A pass works on any [`Expr`], and only the verifier checks what it builds. Lowering builds with these wrappers
//! instead, so a slip in a ludeme does not compile:
//!
//! ```
//! # use ludc_ir::typed::{Int, Sites};
//! let is_last = Sites::none().contains(Int::from(3).plus(1));
//! ```
//!
//! ```compile_fail,E0277
//! # use ludc_ir::typed::{Int, Sites};
//! let slip = Int::from(3).plus(Sites::none());
//! ```
//!
//! [`Typed::ir`] and [`Typed::from_ir`] cross between the two, for code that looks at how a value was made.

mod statements;
mod tables;
mod values;
mod variables;

pub use statements::{Runnable, seq};
pub use variables::{Array, Exit, Unknown, Variable};

use crate::{Expr, MoveKind, SiteSet, Type, Var};

/// An [`Expr`] of one known type.
pub trait Typed: Clone + Operand<Value = Self> + 'static {
    const TYPE: Type;

    /// The caller knows that `code` is of this type.
    fn from_ir(code: Expr) -> Self;

    fn ir(&self) -> &Expr;

    fn into_ir(self) -> Expr;

    fn is_constant(&self) -> bool {
        self.ir().is_constant()
    }

    fn uses(&self, var: impl Into<Var>) -> bool {
        self.ir().uses(var.into())
    }

    /// The value of this code, with its changes to the position undone.
    fn tried(&self) -> Self {
        Self::from_ir(self.ir().tried())
    }
}

/// What can stand for code of just one type, so that rustc can work the type out from it: `-1` is an [`Int`].
pub trait Operand {
    type Value: Typed;

    fn into_value(self) -> Self::Value;
}

/// A type that a loop can go through.
pub trait Collection: Typed {}

impl Collection for Sites {}
impl Collection for Ints {}

macro_rules! wrappers {
    ($($(#[$doc:meta])* $name:ident: $ty:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $name(Expr);

        impl Typed for $name {
            const TYPE: Type = Type::$ty;

            fn from_ir(code: Expr) -> Self {
                debug_assert_eq!(code.ty(), Self::TYPE);
                Self(code)
            }

            fn ir(&self) -> &Expr {
                &self.0
            }

            fn into_ir(self) -> Expr {
                self.0
            }
        }

        impl From<&$name> for $name {
            fn from(code: &Self) -> Self {
                code.clone()
            }
        }

        impl From<Variable<$name>> for $name {
            fn from(variable: Variable<Self>) -> Self {
                variable.get()
            }
        }

        operands!($name => $name, &$name => $name, Variable<$name> => $name);
    )*};
}

macro_rules! operands {
    ($($operand:ty => $value:ty),*) => {$(
        impl Operand for $operand {
            type Value = $value;

            fn into_value(self) -> $value {
                self.into()
            }
        }
    )*};
}

macro_rules! constants {
    ($($constant:ty => $value:ty),*) => {$(
        impl From<$constant> for $value {
            fn from(constant: $constant) -> Self {
                Self(constant.into())
            }
        }
    )*};
}

wrappers! {
    /// A whole number that may change during play: a count, a site, a player or a piece.
    Int: Int;
    /// A condition.
    Bool: Bool;
    /// A set of sites.
    Sites: Sites;
    /// A list of numbers.
    Ints: Ints;
    /// Code that changes a variable or the position, and offers no move.
    Statement: Unit;
    /// A generator: code that offers moves.
    Moves: Unit;
}

constants!(i32 => Int, i64 => Int, usize => Int, MoveKind => Int, bool => Bool, SiteSet => Sites);
// With a second type of integer here, rustc could not tell which a literal is.
operands!(i32 => Int, bool => Bool, SiteSet => Sites);
