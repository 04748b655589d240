//! The operations on numbers, conditions, sets and lists.

use super::{Bool, Int, Ints, Operand, Runnable, Sites, Typed};
use crate::{Expr, Intrinsic, Op, SiteSet, Source};

/// `name(Operand) -> Result` is the method of [`Expr`] with that name, with those types.
macro_rules! methods {
    ($($(#[$doc:meta])* $name:ident($($operand:ident)?) -> $result:ident;)*) => {$(
        methods!(@one $(#[$doc])* $name $result $($operand)?);
    )*};
    (@one $(#[$doc:meta])* $name:ident $result:ident) => {
        $(#[$doc])*
        pub fn $name(&self) -> $result {
            $result(self.0.$name())
        }
    };
    (@one $(#[$doc:meta])* $name:ident $result:ident $operand:ident) => {
        $(#[$doc])*
        pub fn $name(&self, other: impl Into<$operand>) -> $result {
            $result(self.0.$name(other.into().0))
        }
    };
}

impl Int {
    methods! {
        plus(Int) -> Int;
        minus(Int) -> Int;
        times(Int) -> Int;
        /// Zero, if the divisor is.
        divided_by(Int) -> Int;
        modulo(Int) -> Int;
        power(Int) -> Int;
        min(Int) -> Int;
        max(Int) -> Int;
        bit_and(Int) -> Int;
        bit_or(Int) -> Int;
        shift_left(Int) -> Int;
        shift_right(Int) -> Int;
        /// Folds a number into this hash.
        mix(Int) -> Int;
        equals(Int) -> Bool;
        differs(Int) -> Bool;
        less(Int) -> Bool;
        at_most(Int) -> Bool;
        greater(Int) -> Bool;
        at_least(Int) -> Bool;
        has_bit(Int) -> Bool;
        /// The set that holds only this site, or none if the number is no site.
        single() -> Sites;
    }

    pub fn sum_of(terms: impl IntoIterator<Item = Self>) -> Self {
        Self(Expr::sum_of(gathered(&mut terms.into_iter())))
    }

    /// The number, if it is known before play.
    pub fn as_int(&self) -> Option<i64> {
        self.0.as_int()
    }

    /// A random number in `0..self`.
    pub fn random_below(&self) -> Self {
        Self(self.0.unary(Op::Random))
    }

    /// Folds a set, a list or a whole array into this hash.
    pub fn mix_all(&self, contents: &Expr) -> Self {
        Self(Expr::intrinsic(Intrinsic::Hash, [self.0.clone(), contents.clone()]))
    }

    /// The case with this index; the last case if there is none.
    pub fn switch<T: Typed>(&self, cases: impl IntoIterator<Item = T>) -> T {
        T::from_ir(self.0.switch(gathered(&mut cases.into_iter())))
    }
}

impl Bool {
    methods! {
        /// The other is worked out only if this holds.
        and(Bool) -> Bool;
        /// The other is worked out only if this does not hold.
        or(Bool) -> Bool;
        differs(Bool) -> Bool;
        negated() -> Bool;
        /// One if the condition holds, else zero.
        to_int() -> Int;
    }

    pub fn all_of(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self(Expr::all_of(gathered(&mut conditions.into_iter())))
    }

    pub fn any_of(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self(Expr::any_of(gathered(&mut conditions.into_iter())))
    }

    /// Whether it holds, if that is known before play.
    pub fn as_bool(&self) -> Option<bool> {
        self.0.as_bool()
    }

    /// `if self { then } else { otherwise }`
    pub fn choose<A: Operand>(&self, then: A, otherwise: impl Into<A::Value>) -> A::Value {
        Typed::from_ir(self.0.choose(then.into_value().into_ir(), otherwise.into().into_ir()))
    }

    /// `if self { body }`
    pub fn then<S: Runnable>(&self, body: S) -> S {
        S::from_ir(self.0.then(body.into_ir()))
    }

    /// The same test of a move, which a playout may put off until it has drawn that move.
    pub fn deferred(&self) -> Self {
        Self(self.0.unary(Op::Deferred))
    }
}

impl Sites {
    methods! {
        union(Sites) -> Sites;
        intersect(Sites) -> Sites;
        without(Sites) -> Sites;
        contains(Int) -> Bool;
        /// The site with so many sites below it, or -1.
        nth(Int) -> Int;
        any() -> Bool;
        count() -> Int;
    }

    pub fn none() -> Self {
        Self(Expr::no_sites())
    }

    pub fn union_of(sets: impl IntoIterator<Item = Self>) -> Self {
        Self(Expr::union_of(gathered(&mut sets.into_iter())))
    }

    /// The sites, if they are known before play.
    pub fn as_sites(&self) -> Option<&SiteSet> {
        self.0.as_sites()
    }

    /// The site, if this was made by [`Int::single`].
    pub fn as_single(&self) -> Option<Int> {
        if let (Op::Single, [site]) = self.0.parts() { Some(Int(site.clone())) } else { None }
    }
}

impl Ints {
    methods! {
        /// The item at an index, or -1.
        item(Int) -> Int;
        /// The first index of a number, or -1.
        find(Int) -> Int;
        /// The list with one more item.
        push(Int) -> Ints;
        /// The list without the item at an index.
        remove_item(Int) -> Ints;
        length() -> Int;
    }

    pub fn empty() -> Self {
        Self::of([])
    }

    pub fn of(items: impl IntoIterator<Item = i32>) -> Self {
        Self(Expr::ints(items))
    }

    /// The items, if they are known before play.
    pub fn as_ints(&self) -> Option<&[i32]> {
        self.0.as_ints()
    }

    /// [`push`](Self::push) for a list that the author can fill. A full list is a fault at `rule`.
    pub fn push_or_fault(&self, item: &Int, rule: Source) -> Self {
        Self(Expr::intrinsic(Intrinsic::Append(rule), [self.0.clone(), item.0.clone()]))
    }

    /// This list, and then each item of the other that it did not hold so far.
    pub fn merge(&self, other: &Self) -> Self {
        Self(Expr::intrinsic(Intrinsic::Merge, [self.0.clone(), other.0.clone()]))
    }

    /// 1, -1 or 0, by the first difference between the two lists when each is sorted from the largest down.
    pub fn cascade(&self, other: &Self) -> Int {
        Int(Expr::intrinsic(Intrinsic::Cascade, [self.0.clone(), other.0.clone()]))
    }
}

/// This is compiled once for each type of code, where `collect` would be compiled for each kind of iterator.
pub(super) fn gathered<T: Typed>(items: &mut dyn Iterator<Item = T>) -> Vec<Expr> {
    items.map(T::into_ir).collect()
}
