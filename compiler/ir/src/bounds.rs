//! The values that an integer can take.

use crate::{Binary, Expr, Intrinsic, Op, Type, Var, Vars};

/// An interval that holds every value of an integer, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    /// Any value, a hash included.
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    /// Any result of arithmetic.
    pub const INT: Self = Self::new(i32::MIN as i64, i32::MAX as i64);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    /// `0..end`
    pub fn below(end: usize) -> Self {
        Self::new(0, end as i64 - 1)
    }

    /// What an element of so many bytes can hold.
    pub fn of_width(bytes: usize) -> Self {
        Self::new(-1 << (8 * bytes - 1), (1 << (8 * bytes - 1)) - 1)
    }

    /// The counter of a loop from `start` up to `end`, which is left out.
    pub fn between(start: Self, end: Self) -> Self {
        Self::new(start.low, end.high.saturating_sub(1).max(start.low))
    }

    /// The least bounds that hold the values; for none, zero.
    pub fn around(values: impl IntoIterator<Item = i64>) -> Self {
        values.into_iter().map(|value| Self::new(value, value)).reduce(Self::join).unwrap_or(Self::new(0, 0))
    }

    pub fn join(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The values of both. If there are none the code cannot be reached, and the first bounds serve.
    pub fn meet(self, other: Self) -> Self {
        let both = Self::new(self.low.max(other.low), self.high.min(other.high));
        if both.low <= both.high { both } else { self }
    }

    pub fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    /// The values that are in `0..len`.
    pub fn indexes(self, len: usize) -> std::ops::Range<usize> {
        let [start, end] = [self.low, self.high.saturating_add(1)].map(|end| end.clamp(0, len as i64) as usize);
        start..end.max(start)
    }

    pub fn holds(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    /// The bounds of an expression, from what is promised of its variables. `sites` is the number of sites.
    pub fn of(expr: &Expr, vars: &Vars, sites: usize) -> Self {
        Self::given(expr, &|var| vars[var].bounds, sites)
    }

    /// Like [`of`](Self::of), with the bounds of each variable given.
    pub fn given(expr: &Expr, known: &dyn Fn(Var) -> Self, sites: usize) -> Self {
        let of = |expr: &Expr| Self::given(expr, known, sites);
        match expr.parts() {
            _ if expr.ty() == Type::Bool => Self::new(0, 1),
            (&Op::Int(value), _) => Self::new(value, value),
            (&Op::Get(var), _) => known(var),
            (&Op::Load(var), _) => known(var).join(Self::new(0, 0)),
            (Op::Keep(_) | Op::Seq | Op::Let(_) | Op::Try | Op::Interpreted, [.., last]) => of(last),
            (&Op::Within(promised), [value]) => promised.meet(of(value)),
            (Op::If | Op::Select | Op::Switch, [_, cases @ ..]) => {
                cases.iter().map(of).reduce(Self::join).unwrap_or(Self::ANY)
            }
            (Op::Lookup(table), [index]) => table.bounds_at(of(index)),
            (Op::Random, [count]) => Self::new(0, of(count).high.max(1) - 1),
            (Op::Count | Op::Intrinsic(Intrinsic::LargestGroup(_)), _) => Self::new(0, sites as i64),
            (Op::Nth, _) => Self::new(-1, sites as i64 - 1),
            (Op::Pick, _) => Self::below(sites),
            (Op::Intrinsic(Intrinsic::Length), _) => Self::new(0, 1 << 24),
            (Op::Intrinsic(Intrinsic::Item | Intrinsic::Find | Intrinsic::Largest), _) => Self::INT,
            (Op::Intrinsic(Intrinsic::Field), [.., length]) => match length.as_int() {
                Some(length @ 0..32) => Self::below(1 << length),
                _ => Self::ANY,
            },
            (&Op::Binary(op), [a, b]) => Self::combine(op, of(a), of(b)),
            _ => Self::ANY,
        }
    }

    pub fn combine(op: Binary, a: Self, b: Self) -> Self {
        let corners = |apply: fn(i64, i64) -> i64| {
            let all = Self::around([a.low, a.high].into_iter().flat_map(|a| [apply(a, b.low), apply(a, b.high)]));
            if all.is_within(Self::INT) { all } else { Self::INT }
        };
        match op {
            Binary::Min => Self::new(a.low.min(b.low), a.high.min(b.high)),
            Binary::Max => Self::new(a.low.max(b.low), a.high.max(b.high)),
            Binary::Ones | Binary::NthOne => Self::new(0, 64),
            Binary::BitAnd if b.low >= 0 => Self::new(0, if a.low >= 0 { a.high.min(b.high) } else { b.high }),
            Binary::BitAnd if a.low >= 0 => Self::new(0, a.high),
            Binary::BitOr if a.low >= 0 && b.low >= 0 => {
                Self::new(0, (u64::MAX >> (a.high | b.high | 1).leading_zeros()) as i64)
            }
            Binary::BitAnd | Binary::BitOr | Binary::Mix => Self::ANY,
            _ if !a.is_within(Self::INT) || !b.is_within(Self::INT) => Self::INT,
            Binary::Add => corners(|a, b| a + b),
            Binary::Sub => corners(|a, b| a - b),
            Binary::Mul => corners(|a, b| a * b),
            Binary::Shl if b.is_within(Self::below(31)) => corners(|a, b| a << b),
            Binary::Shr if b.is_within(Self::below(32)) => corners(|a, b| a >> b),
            Binary::Div if b.low > 0 => corners(|a, b| a / b),
            Binary::Rem if b.low > 0 => Self::new(if a.low < 0 { 1 - b.high } else { 0 }, b.high - 1),
            _ => Self::INT,
        }
    }

    /// The outcome of a comparison, if the bounds decide it.
    pub fn compare(op: Binary, a: Self, b: Self) -> Option<bool> {
        let decide = |always: bool, never: bool| (always || never).then_some(always);
        match op {
            Binary::Lt => decide(a.high < b.low, a.low >= b.high),
            Binary::Le => decide(a.high <= b.low, a.low > b.high),
            Binary::Eq => decide(a == b && a.low == a.high, a.high < b.low || b.high < a.low),
            Binary::Ne => Self::compare(Binary::Eq, a, b).map(|equal| !equal),
            _ => None,
        }
    }
}
