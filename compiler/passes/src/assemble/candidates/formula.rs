//! What a candidate needs of the position, as a formula over single sites and small numbers.

use ludc_ir::{Bounds, Expr};
use rustc_hash::FxHashMap;

use crate::truth::Truth;

/// A part of the position that candidates depend on.
#[derive(Clone)]
pub(super) enum Input {
    Set(Expr),
    /// It has at most 64 values.
    Number(Expr, Bounds),
}

/// That an input has one of some values. For a set they are those of one site's bit.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Literal {
    pub input: usize,
    pub site: usize,
    /// A bit for each value, from the lowest that the input can have.
    pub allowed: u64,
}

pub(super) const ABSENT: u64 = 0b01;
pub(super) const PRESENT: u64 = 0b10;

/// Literals that all hold. They are sorted, and no two are about the same thing.
pub(super) type Condition = Vec<Literal>;

#[derive(Clone)]
pub(super) enum Formula {
    Known(bool),
    Literal(Literal),
    Not(Box<Formula>),
    And(Box<[Formula; 2]>),
}

impl Formula {
    pub fn negated(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Known(true), other) | (other, Self::Known(true)) => other,
            (Self::Known(false), _) | (_, Self::Known(false)) => Self::Known(false),
            (a, b) => Self::And(Box::new([a, b])),
        }
    }

    pub fn or(self, other: Self) -> Self {
        self.negated().and(other.negated()).negated()
    }
}

/// The inputs that have been met so far.
#[derive(Default)]
pub(super) struct Inputs {
    pub all: Vec<Input>,
    places: FxHashMap<Expr, usize>,
}

impl Inputs {
    fn place(&mut self, value: &Expr, input: impl FnOnce() -> Input) -> usize {
        *self.places.entry(value.clone()).or_insert_with(|| {
            self.all.push(input());
            self.all.len() - 1
        })
    }

    pub fn member(&mut self, set: &Expr, site: usize) -> Formula {
        Formula::Literal(Literal { input: self.place(set, || Input::Set(set.clone())), site, allowed: PRESENT })
    }

    /// That a number within these bounds passes a test.
    pub fn number(&mut self, number: &Expr, bounds: Bounds, passes: impl Fn(i64) -> bool) -> Formula {
        let input = self.place(number, || Input::Number(number.clone(), bounds));
        let allowed =
            (bounds.low..=bounds.high).rev().fold(0, |allowed, value| allowed << 1 | u64::from(passes(value)));
        Formula::Literal(Literal { input, site: 0, allowed })
    }

    pub fn flag(&mut self, test: &Expr) -> Formula {
        self.number(&test.to_int(), Bounds::new(0, 1), |value| value == 1)
    }

    /// The ways in which the formula can come out as `holds`, given a condition. At most one of them is ever true.
    /// There are none if they would be too many.
    pub fn cases(&mut self, formula: &Formula, holds: bool, given: &Condition) -> Option<Vec<Condition>> {
        const MOST: usize = 64;
        let (first, second) = match formula {
            &Formula::Known(value) => return Some(Vec::from_iter((value == holds).then(|| given.clone()))),
            &Formula::Literal(literal) => return Some(Vec::from_iter(self.restricted(given, literal, holds))),
            Formula::Not(inner) => return self.cases(inner, !holds, given),
            Formula::And(both) => (&both[0], &both[1]),
        };
        // One more input is cheaper than twice the candidates.
        if !holds && let Some((truth, site)) = self.about_one_site(formula) {
            let (set, is_outside) = truth.into_parts();
            let member = self.member(&set, site);
            return self.cases(&member, is_outside, given);
        }
        let mut cases = if holds { Vec::new() } else { self.cases(first, false, given)? };
        for passed in self.cases(first, true, given)? {
            cases.extend(self.cases(second, holds, &passed)?);
        }
        (cases.len() <= MOST).then_some(cases)
    }

    fn about_one_site(&self, formula: &Formula) -> Option<(Truth, usize)> {
        match formula {
            Formula::Known(_) => None,
            Formula::Literal(literal) => match &self.all[literal.input] {
                Input::Set(set) => Some((Truth::inside(set), literal.site)),
                Input::Number(..) => None,
            },
            Formula::Not(inner) => self.about_one_site(inner).map(|(truth, site)| (truth.negated(), site)),
            Formula::And(both) => {
                let ((first, site), (second, other)) = (self.about_one_site(&both[0])?, self.about_one_site(&both[1])?);
                (site == other).then(|| (first.and(second), site))
            }
        }
    }

    /// The condition with one more literal, or its opposite, unless that cannot hold.
    fn restricted(&self, given: &Condition, mut literal: Literal, holds: bool) -> Option<Condition> {
        let every = match self.all[literal.input] {
            Input::Set(_) => ABSENT | PRESENT,
            Input::Number(_, bounds) => u64::MAX >> (63 - (bounds.high - bounds.low)),
        };
        literal.allowed ^= if holds { 0 } else { every };
        let mut condition = given.clone();
        match given.binary_search_by_key(&(literal.input, literal.site), |known| (known.input, known.site)) {
            Ok(at) => condition[at].allowed &= literal.allowed,
            Err(_) if literal.allowed == every => {}
            Err(at) => condition.insert(at, literal),
        }
        condition.iter().all(|literal| literal.allowed != 0).then_some(condition)
    }
}
