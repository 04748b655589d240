//! What each ludeme means: the half of `#[ludeme]` that lowering reads. The checker reads only the other half, which is
//! the ludeme's [signature](crate::signature).

use std::any::Any;
use std::sync::LazyLock;

use ludc_ir::typed::*;
use ludc_ir::{Expr, Type};
use rustc_hash::FxHashMap;

use super::Lowering;
use crate::check::{Arg, Call, Checked, Lazy, Value};
use crate::diagnostics::Limited;
use crate::position::Features;
use crate::signature::{Category, Either, Ignored, Ludeme, OneOrMany};

const CHECKED: &str = "the checker builds each argument in its parameter's shape";

/// An argument or a result of any category. The checker has made sure that each is of the type that is expected.
pub struct Lowered(Box<dyn Any>);

impl Lowered {
    #[inline(never)]
    pub fn new<T: 'static>(value: T) -> Self {
        Self(Box::new(value))
    }

    fn into_inner<T: 'static>(self) -> T {
        *self.0.downcast().unwrap_or_else(|_| unreachable!("{CHECKED}"))
    }

    /// The code, if that is what this is.
    pub(super) fn code(&self) -> Option<&Expr> {
        fn of<T: Typed>(value: &Lowered) -> Option<&Expr> {
            value.0.downcast_ref().map(T::ir)
        }
        [of::<Int>, of::<Bool>, of::<Sites>, of::<Ints>, of::<Moves>].iter().find_map(|of| of(self))
    }

    /// The opposite of [`code`](Self::code).
    pub(super) fn of_code(code: Expr) -> Self {
        match code.ty() {
            Type::Int => Self::new(Int::from_ir(code)),
            Type::Bool => Self::new(Bool::from_ir(code)),
            Type::Sites => Self::new(Sites::from_ir(code)),
            Type::Ints => Self::new(Ints::from_ir(code)),
            _ => Self::new(Moves::from_ir(code)),
        }
    }
}

/// The lowered arguments of one call, in order.
pub struct Arguments(std::vec::IntoIter<Lowered>);

impl Arguments {
    #[inline(never)]
    pub fn take<T: 'static>(&mut self) -> T {
        self.0.next().expect(CHECKED).into_inner()
    }
}

type LowerArgument = fn(&Lowering, &Arg) -> Limited<Lowered>;

pub struct Meaning {
    pub ludeme: &'static Ludeme,
    /// Notes what a game must have if it holds this call.
    pub uses: Option<fn(&Call, &mut Features)>,
    /// For each parameter, [`lower_argument`] for its type.
    pub parameters: &'static [LowerArgument],
    /// Calls the ludeme's function.
    pub body: fn(&Lowering, &mut Arguments) -> Lowered,
}

inventory::collect!(Meaning);

impl Meaning {
    pub(super) fn of(call: &Call) -> &'static Self {
        static BY_ADDRESS: LazyLock<FxHashMap<usize, &Meaning>> =
            LazyLock::new(|| inventory::iter::<Meaning>().map(|meaning| (address(meaning.ludeme), meaning)).collect());
        BY_ADDRESS[&address(call.ludeme)]
    }

    /// Lowers the arguments from left to right, and then runs the body.
    pub(super) fn apply(&self, cx: &Lowering, call: &Call) -> Limited<Lowered> {
        let mut arguments = Vec::with_capacity(call.args.len());
        for (lower, arg) in self.parameters.iter().zip(&call.args) {
            arguments.push(lower(cx, arg)?);
        }
        Ok((self.body)(cx, &mut Arguments(arguments.into_iter())))
    }
}

fn address(ludeme: &'static Ludeme) -> usize {
    std::ptr::from_ref(ludeme).addr()
}

/// What all the ludemes of a game say that they use.
pub(super) fn features_of(game: &Checked) -> Features {
    features_with(Features::default(), game)
}

/// The same, added to some that are in use already.
pub(super) fn features_with(mut features: Features, game: &Checked) -> Features {
    for tree in std::iter::once(&**game).chain(&game.questions) {
        tree.visit(&mut |call| {
            features.names_kinds(call);
            if let Some(uses) = Meaning::of(call).uses {
                uses(call, &mut features);
            }
        });
    }
    features.changes_next |= features.swaps;
    features.passes_go_on |= features.simultaneous;
    features
}

/// A type that a ludeme may take, and how a checked argument becomes one.
pub trait Argument: Sized + 'static {
    fn lower(cx: &Lowering, arg: &Arg) -> Limited<Self>;
}

pub fn lower_argument<T: Argument>(cx: &Lowering, arg: &Arg) -> Limited<Lowered> {
    Ok(Lowered::new(T::lower(cx, arg)?))
}

impl<C: Category> Argument for C {
    fn lower(cx: &Lowering, arg: &Arg) -> Limited<Self> {
        match arg.value() {
            Value::Literal(literal) => Ok(C::literal(literal).expect(CHECKED)),
            _ => Ok(cx.run(arg)?.into_inner()),
        }
    }
}

impl<T: Argument> Argument for Option<T> {
    fn lower(cx: &Lowering, arg: &Arg) -> Limited<Self> {
        if arg.is_present() { Ok(Some(T::lower(cx, arg)?)) } else { Ok(None) }
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn lower(cx: &Lowering, arg: &Arg) -> Limited<Self> {
        let Value::List(items) = arg.value() else { unreachable!("{CHECKED}") };
        cx.limits.count_work(items.len())?;
        let mut lowered = Vec::new();
        for item in items {
            lowered.push(T::lower(cx, item)?);
        }
        Ok(lowered)
    }
}

impl<A: Argument, B: Argument> Argument for Either<A, B> {
    fn lower(cx: &Lowering, arg: &Arg) -> Limited<Self> {
        match arg.value() {
            Value::Left(inner) => Ok(Self::Left(A::lower(cx, inner)?)),
            Value::Right(inner) => Ok(Self::Right(B::lower(cx, inner)?)),
            _ => unreachable!("{CHECKED}"),
        }
    }
}

impl<T: Argument> Argument for OneOrMany<T> {
    fn lower(cx: &Lowering, arg: &Arg) -> Limited<Self> {
        match Either::<T, Vec<T>>::lower(cx, arg)? {
            Either::Left(item) => Ok(Self(vec![item])),
            Either::Right(items) => Ok(Self(items)),
        }
    }
}

impl Argument for Ignored {
    fn lower(_: &Lowering, _: &Arg) -> Limited<Self> {
        Ok(Self)
    }
}

impl<T: 'static> Argument for Lazy<T> {
    fn lower(_: &Lowering, arg: &Arg) -> Limited<Self> {
        Ok(Self::new(arg))
    }
}
