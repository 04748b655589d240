//! A readable way to write expressions: `sites.contains(to).and(count.less(3))`.

use crate::{Binary, Expr, IntTable, Intrinsic, Op, Relation, SiteSet, Table, Type, Var};

macro_rules! from_integer {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Expr {
            fn from(value: $integer) -> Self {
                Self::new(Op::Int(value as i64), [])
            }
        }
    )*};
}
from_integer!(i32, i64, usize);

impl From<bool> for Expr {
    fn from(value: bool) -> Self {
        Self::new(Op::Bool(value), [])
    }
}

impl From<SiteSet> for Expr {
    fn from(sites: SiteSet) -> Self {
        Self::new(Op::Sites(sites), [])
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Self {
        var.get()
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

macro_rules! binary_methods {
    ($($name:ident => $op:expr,)*) => {$(
        pub fn $name(&self, other: impl Into<Expr>) -> Self {
            Self::new($op, [self.clone(), other.into()])
        }
    )*};
}

impl Expr {
    binary_methods! {
        plus => Op::Binary(Binary::Add),
        minus => Op::Binary(Binary::Sub),
        times => Op::Binary(Binary::Mul),
        divided_by => Op::Binary(Binary::Div),
        modulo => Op::Binary(Binary::Rem),
        power => Op::Binary(Binary::Pow),
        min => Op::Binary(Binary::Min),
        max => Op::Binary(Binary::Max),
        bit_and => Op::Binary(Binary::BitAnd),
        bit_or => Op::Binary(Binary::BitOr),
        shift_left => Op::Binary(Binary::Shl),
        shift_right => Op::Binary(Binary::Shr),
        mix => Op::Binary(Binary::Mix),
        ones_in => Op::Binary(Binary::Ones),
        nth_one => Op::Binary(Binary::NthOne),
        equals => Op::Binary(Binary::Eq),
        differs => Op::Binary(Binary::Ne),
        less => Op::Binary(Binary::Lt),
        at_most => Op::Binary(Binary::Le),
        and => Op::And,
        or => Op::Or,
        union => Op::Union,
        intersect => Op::Intersect,
        without => Op::Without,
        contains => Op::Contains,
        nth => Op::Nth,
        item => Op::Intrinsic(Intrinsic::Item),
        find => Op::Intrinsic(Intrinsic::Find),
        push => Op::Intrinsic(Intrinsic::Push),
        remove_item => Op::Intrinsic(Intrinsic::RemoveItem),
    }

    pub fn unit() -> Self {
        Self::new(Op::Unit, [])
    }

    pub fn no_sites() -> Self {
        SiteSet::default().into()
    }

    pub fn ints(items: impl IntoIterator<Item = i32>) -> Self {
        Self::new(Op::Ints(items.into_iter().collect()), [])
    }

    /// Zero, false or empty.
    pub fn zero(ty: Type) -> Self {
        match ty {
            Type::Bool => false.into(),
            Type::Int => 0.into(),
            Type::Sites => Self::no_sites(),
            Type::Ints => Self::ints([]),
            Type::Unit | Type::Array | Type::SitesArray => Self::unit(),
        }
    }

    pub fn seq(steps: impl IntoIterator<Item = Expr>) -> Self {
        Self::new(Op::Seq, steps)
    }

    pub fn all_of(conditions: impl IntoIterator<Item = Expr>) -> Self {
        balanced(&Op::And, &conditions.into_iter().collect::<Vec<_>>(), true.into())
    }

    pub fn any_of(conditions: impl IntoIterator<Item = Expr>) -> Self {
        balanced(&Op::Or, &conditions.into_iter().collect::<Vec<_>>(), false.into())
    }

    pub fn union_of(sets: impl IntoIterator<Item = Expr>) -> Self {
        balanced(&Op::Union, &sets.into_iter().collect::<Vec<_>>(), Self::no_sites())
    }

    pub fn sum_of(terms: impl IntoIterator<Item = Expr>) -> Self {
        balanced(&Op::Binary(Binary::Add), &terms.into_iter().collect::<Vec<_>>(), 0.into())
    }

    pub fn intrinsic(intrinsic: Intrinsic, args: impl IntoIterator<Item = Expr>) -> Self {
        Self::new(Op::Intrinsic(intrinsic), args)
    }

    pub fn greater(&self, other: impl Into<Expr>) -> Self {
        other.into().less(self)
    }

    pub fn at_least(&self, other: impl Into<Expr>) -> Self {
        other.into().at_most(self)
    }

    pub fn negated(&self) -> Self {
        self.unary(Op::Not)
    }

    /// One if the condition holds, else zero.
    pub fn to_int(&self) -> Self {
        self.choose(1, 0)
    }

    /// Whether bit `index` of the integer is set.
    pub fn has_bit(&self, index: impl Into<Expr>) -> Self {
        self.shift_right(index).bit_and(1).differs(0)
    }

    /// `if self { then } else { otherwise }`
    pub fn choose(&self, then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Self {
        Self::new(Op::If, [self.clone(), then.into(), otherwise.into()])
    }

    /// Like [`choose`](Self::choose), for a condition that cannot be predicted.
    pub fn select(&self, then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Self {
        Self::new(Op::Select, [self.clone(), then.into(), otherwise.into()])
    }

    /// The same code, with a hint that it seldom runs.
    pub fn seldom(&self) -> Self {
        Self::seq([Self::new(Op::Seldom, []), self.clone()])
    }

    /// `if self { body }`
    pub fn then(&self, body: impl Into<Expr>) -> Self {
        self.choose(body, Self::unit())
    }

    /// The case with this index; the last case if there is none.
    pub fn switch(&self, cases: impl IntoIterator<Item = Expr>) -> Self {
        Self::new(Op::Switch, std::iter::once(self.clone()).chain(cases))
    }

    /// The set that holds only this site.
    pub fn single(&self) -> Self {
        self.unary(Op::Single)
    }

    pub fn shifted(&self, by: i32) -> Self {
        self.unary(Op::Shift(by))
    }

    /// A word with a bit for each of these sites, which lie in one word of the set.
    pub fn field(&self, sites: std::ops::Range<usize>) -> Self {
        Self::intrinsic(Intrinsic::Field, [self.clone(), sites.start.into(), sites.len().into()])
    }

    pub fn any(&self) -> Self {
        self.unary(Op::Any)
    }

    pub fn count(&self) -> Self {
        self.unary(Op::Count)
    }

    pub fn length(&self) -> Self {
        self.unary(Op::Intrinsic(Intrinsic::Length))
    }

    /// The value of this code, with its changes to the position undone.
    pub fn tried(&self) -> Self {
        self.unary(Op::Try)
    }

    pub fn unary(&self, op: Op) -> Self {
        Self::new(op, [self.clone()])
    }
}

/// Joins the terms in a tree of logarithmic depth, so that a long list cannot exhaust the stack of a pass.
fn balanced(op: &Op, terms: &[Expr], empty: Expr) -> Expr {
    match terms {
        [] => empty,
        [only] => only.clone(),
        _ => {
            let (left, right) = terms.split_at(terms.len().div_ceil(2));
            Expr::new(op.clone(), [balanced(op, left, empty.clone()), balanced(op, right, empty)])
        }
    }
}

impl Var {
    pub fn get(self) -> Expr {
        Expr::new(Op::Get(self), [])
    }

    pub fn set(self, value: impl Into<Expr>) -> Expr {
        value.into().unary(Op::Set(self))
    }

    /// `self += amount`
    pub fn increase(self, amount: impl Into<Expr>) -> Expr {
        self.set(self.get().plus(amount))
    }

    pub fn load(self, index: impl Into<Expr>) -> Expr {
        index.into().unary(Op::Load(self))
    }

    pub fn store(self, index: impl Into<Expr>, value: impl Into<Expr>) -> Expr {
        Expr::new(Op::Store(self), [index.into(), value.into()])
    }

    pub fn sites_with(self, value: impl Into<Expr>) -> Expr {
        value.into().unary(Op::SitesWith(self))
    }

    pub fn sites_above(self, value: impl Into<Expr>) -> Expr {
        value.into().unary(Op::SitesAbove(self))
    }

    /// `let self = value; body`
    pub fn bind(self, value: impl Into<Expr>, body: impl Into<Expr>) -> Expr {
        Expr::new(Op::Let(self), [value.into(), body.into()])
    }

    /// `for self in items { body }`
    pub fn for_each(self, items: impl Into<Expr>, body: impl Into<Expr>) -> Expr {
        Expr::new(Op::For(self), [items.into(), body.into()])
    }

    /// `for self in start..end { body }`
    pub fn for_range(self, start: impl Into<Expr>, end: impl Into<Expr>, body: impl Into<Expr>) -> Expr {
        Expr::new(Op::Range(self), [start.into(), end.into(), body.into()])
    }

    /// `{self in sites | condition}`
    pub fn filter(self, sites: impl Into<Expr>, condition: impl Into<Expr>) -> Expr {
        Expr::new(Op::Filter(self), [sites.into(), condition.into()])
    }

    /// The block that has this label.
    pub fn block(self, body: impl Into<Expr>) -> Expr {
        body.into().unary(Op::Block(self))
    }

    /// Leaves the block that has this label, with a value.
    pub fn break_with(self, value: impl Into<Expr>) -> Expr {
        value.into().unary(Op::Break(self))
    }

    /// Leaves the block that has this label.
    pub fn leave(self) -> Expr {
        self.break_with(Expr::unit())
    }
}

impl Table<IntTable> {
    pub fn of_ints(name: impl Into<String>, values: impl IntoIterator<Item = i32>, default: i32) -> Self {
        Self::new(name, IntTable { values: values.into_iter().collect(), default })
    }

    pub fn lookup(&self, index: impl Into<Expr>) -> Expr {
        index.into().unary(Op::Lookup(self.clone()))
    }
}

impl Table<Relation> {
    pub fn of_sets(name: impl Into<String>, rows: impl IntoIterator<Item = SiteSet>) -> Self {
        Self::new(name, Relation(rows.into_iter().collect()))
    }

    pub fn lookup(&self, index: impl Into<Expr>) -> Expr {
        index.into().unary(Op::Row(self.clone()))
    }

    /// The union of the rows of `sites`.
    pub fn lookup_all(&self, sites: impl Into<Expr>) -> Expr {
        Expr::intrinsic(Intrinsic::Neighbours(self.clone()), [sites.into()])
    }
}
