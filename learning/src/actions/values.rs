//! Abstract interpretation of the IR's expressions: all that each could be, in any position.

use ludc_ir::{Binary, Bounds, Expr, Intrinsic, Op, Program, SiteSet, Type, Var};

/// More numbers than this are known only by their bounds.
const MOST_LISTED: usize = 4_096;
/// After so many steps nothing more is split into cases, so the rest is quick and rough. The players share them.
const MOST_STEPS: usize = 40_000_000;

/// What an integer could be.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Numbers {
    /// In order.
    Listed(Vec<i64>),
    Between(i64, i64),
}

impl Numbers {
    pub fn one(number: i64) -> Self {
        Self::Listed(vec![number])
    }

    pub fn of(numbers: impl IntoIterator<Item = i64>) -> Self {
        let mut numbers = Vec::from_iter(numbers);
        numbers.sort_unstable();
        numbers.dedup();
        Self::Listed(numbers)
    }

    pub fn among(sites: &SiteSet) -> Self {
        Self::Listed(sites.iter().map(|site| site as i64).collect())
    }

    pub fn within(bounds: Bounds) -> Self {
        Self::Between(bounds.low, bounds.high)
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Listed(numbers) if numbers.is_empty() => Bounds::new(0, 0),
            Self::Listed(numbers) => Bounds::around(numbers.iter().copied()),
            &Self::Between(low, high) => Bounds::new(low, high),
        }
    }

    /// Each of them, if there are at most so many.
    pub fn up_to(&self, most: usize) -> Option<Vec<i64>> {
        match *self {
            Self::Listed(ref numbers) => (numbers.len() <= most).then(|| numbers.clone()),
            Self::Between(low, high) => (high.saturating_sub(low) < most as i64).then(|| (low..=high).collect()),
        }
    }

    pub fn listed(&self) -> Option<Vec<i64>> {
        self.up_to(MOST_LISTED)
    }

    pub fn holds(&self, number: i64) -> bool {
        match self {
            Self::Listed(numbers) => numbers.binary_search(&number).is_ok(),
            &Self::Between(low, high) => (low..=high).contains(&number),
        }
    }

    fn join(self, other: Self) -> Self {
        match self.listed().zip(other.listed()) {
            Some((own, others)) => Self::of(own.into_iter().chain(others)),
            None => Self::within(self.bounds().join(other.bounds())),
        }
    }

    pub fn combine(&self, op: Binary, other: &Self) -> Self {
        let lefts = self.listed();
        let rights = lefts.as_ref().and_then(|lefts| other.up_to(MOST_LISTED / lefts.len().max(1)));
        match (lefts.zip(rights), Bounds::compare(op, self.bounds(), other.bounds())) {
            (Some((lefts, rights)), _) => {
                Self::of(lefts.iter().flat_map(|&a| rights.iter().map(move |&b| op.apply(a, b))))
            }
            (None, Some(truth)) => Self::one(truth.into()),
            _ if op.is_comparison() => Self::Between(0, 1),
            _ => Self::within(Bounds::combine(op, self.bounds(), other.bounds())),
        }
    }
}

#[derive(Clone)]
pub(super) enum Value {
    /// A flag counts as zero or one.
    Numbers(Numbers),
    /// The sites that a set could hold.
    Sites(SiteSet),
}

pub(super) struct Estimator<'a> {
    pub program: &'a Program,
    /// By variable. Of any other, only its bounds are known.
    known: Vec<Option<Value>>,
    steps: usize,
}

impl<'a> Estimator<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, known: vec![None; program.vars.count()], steps: 0 }
    }

    pub fn may_split(&self) -> bool {
        self.steps < MOST_STEPS / self.program.players
    }

    pub fn count_steps(&mut self, steps: usize) {
        self.steps += steps;
    }

    pub fn knows(&self, var: Var) -> bool {
        self.known[var.index()].is_some()
    }

    /// Gives what was known of it before.
    pub fn assume(&mut self, var: Var, value: Option<Value>) -> Option<Value> {
        std::mem::replace(&mut self.known[var.index()], value)
    }

    fn assuming<T>(&mut self, var: Var, value: Option<Value>, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.assume(var, value);
        let outcome = work(self);
        self.assume(var, before);
        outcome
    }

    /// What the variable of a `let` holds, unless the body changes it.
    pub fn bound_value(&mut self, var: Var, value: &Expr, body: &Expr) -> Option<Value> {
        match var.ty {
            _ if body.writes().contains(var) => None,
            Type::Int | Type::Bool => Some(Value::Numbers(self.numbers(value))),
            Type::Sites => Some(Value::Sites(self.sites(value))),
            _ => None,
        }
    }

    /// The branches of an `if` or a `switch` that could be taken.
    pub fn branches<'e>(&mut self, op: &Op, test: &Expr, branches: &'e [Expr]) -> Vec<&'e Expr> {
        let (test, last) = (self.numbers(test), branches.len() as i64 - 1);
        let is_taken = |at: i64| match op {
            Op::Switch if at == last => test.listed().is_none_or(|all| all.iter().any(|it| !(0..last).contains(it))),
            Op::Switch => test.holds(at),
            _ => test.holds(1 - at),
        };
        (0..).zip(branches).filter(|&(at, _)| is_taken(at)).map(|(_, branch)| branch).collect()
    }

    /// What an integer or a flag could be.
    pub fn numbers(&mut self, code: &Expr) -> Numbers {
        let numbers = self.estimate_numbers(code);
        self.steps += 1 + if let Numbers::Listed(all) = &numbers { all.len() / 8 } else { 0 };
        numbers
    }

    fn estimate_numbers(&mut self, code: &Expr) -> Numbers {
        let flag = |may_fail: bool, may_hold: bool| {
            Numbers::of([(may_fail, 0), (may_hold, 1)].into_iter().filter(|it| it.0).map(|it| it.1))
        };
        match code.parts() {
            (&Op::Bool(truth), _) => Numbers::one(truth.into()),
            (&Op::Get(var), _) if let Some(Value::Numbers(numbers)) = &self.known[var.index()] => numbers.clone(),
            (&Op::Let(var), [value, body]) => {
                let value = self.bound_value(var, value, body);
                self.assuming(var, value, |this| this.numbers(body))
            }
            (Op::Seq | Op::Keep(_) | Op::Within(_) | Op::Deferred, [.., last]) => self.numbers(last),
            (op @ (Op::If | Op::Select | Op::Switch), [test, branches @ ..]) => {
                let branches = self.branches(op, test, branches);
                branches.into_iter().fold(Numbers::of([]), |all, branch| all.join(self.numbers(branch)))
            }
            (Op::Not, [inner]) => self.numbers(inner).combine(Binary::Eq, &Numbers::one(0)),
            (op @ (Op::And | Op::Or), [first, second]) => {
                let (first, deciding) = (self.numbers(first), i64::from(*op == Op::Or));
                let decided = Numbers::of(first.holds(deciding).then_some(deciding));
                if first.holds(1 - deciding) { decided.join(self.numbers(second)) } else { decided }
            }
            (&Op::Binary(op), [a, b]) => self.numbers(a).combine(op, &self.numbers(b)),
            (Op::Lookup(table), [index]) => {
                let index = self.numbers(index);
                let may_miss = !index.bounds().is_within(Bounds::below(table.values.len()));
                let found = self.rows(&table.values, &index).into_iter().chain(may_miss.then_some(&table.default));
                Numbers::of(found.map(|&value| value.into()))
            }
            (Op::Pick, [sites, _]) => Numbers::among(&self.sites(sites)),
            (Op::Nth, [sites, _]) => Numbers::among(&self.sites(sites)).join(Numbers::one(-1)),
            (Op::Any, [sites]) => flag(true, !self.sites(sites).is_empty()),
            (Op::Contains, [sites, site]) => {
                let (possible, site) = (self.sites(sites), self.numbers(site));
                let Some(tested) = site.listed() else {
                    return flag(true, possible.iter().any(|it| site.holds(it as i64)));
                };
                let is_sure = sites.is_constant() && tested.iter().all(|&site| possible.contains(site));
                flag(!is_sure, tested.iter().any(|&site| possible.contains(site)))
            }
            _ => Numbers::within(Bounds::of(code, &self.program.vars, self.program.sites)),
        }
    }

    /// The sites that a set could hold.
    pub fn sites(&mut self, code: &Expr) -> SiteSet {
        self.steps += 1;
        let all = SiteSet::first(self.program.sites);
        match code.parts() {
            (Op::Sites(sites), _) => sites.clone(),
            (&Op::Get(var), _) if let Some(Value::Sites(sites)) = &self.known[var.index()] => sites.clone(),
            (&Op::Let(var), [value, body]) => {
                let value = self.bound_value(var, value, body);
                self.assuming(var, value, |this| this.sites(body))
            }
            (Op::Seq | Op::Keep(_), [.., last]) => self.sites(last),
            (op @ (Op::If | Op::Select | Op::Switch), [test, branches @ ..]) => {
                let branches = self.branches(op, test, branches);
                branches.into_iter().fold(SiteSet::default(), |all, branch| all.union(&self.sites(branch)))
            }
            (Op::Union | Op::Intrinsic(Intrinsic::Flood(_)), [a, b]) => self.sites(a).union(&self.sites(b)),
            (Op::Intersect, [a, b]) => self.sites(a).intersect(&self.sites(b)),
            (Op::Without, [a, b]) => self.sites(a).without(b.as_sites().unwrap_or(&SiteSet::default())),
            (&Op::Shift(by), [sites]) if sites.mentions(&|part| matches!(part.op(), Op::Shift(_))) && by < 0 => all,
            (&Op::Shift(by), [sites]) => self.sites(sites).shifted(by).intersect(&all),
            (&Op::Filter(var), [sites, condition]) => {
                let sites = self.sites(sites);
                let may_pass = |&site: &usize| {
                    let site = Some(Value::Numbers(Numbers::one(site as i64)));
                    !self.may_split() || self.assuming(var, site, |this| this.numbers(condition).holds(1))
                };
                sites.iter().filter(may_pass).collect()
            }
            (Op::Single, [site]) => {
                let site = self.numbers(site);
                site.listed().map_or(all.clone(), |sites| {
                    sites.into_iter().filter(|&site| all.contains(site)).map(|site| site as usize).collect()
                })
            }
            (Op::Row(rows), [index]) => {
                let index = self.numbers(index);
                SiteSet::union_of(self.rows(&rows.0, &index))
            }
            (Op::Intrinsic(Intrinsic::Neighbours(steps)), [sites]) => steps.image(&self.sites(sites)),
            (Op::Intrinsic(Intrinsic::Slide(rays) | Intrinsic::Flank(rays)), [origin, ..]) => {
                let origin = self.numbers(origin);
                self.rows(&rays.0, &origin).into_iter().flatten().flatten().map(|&site| usize::from(site)).collect()
            }
            _ => all,
        }
    }

    /// The rows of a table that an index could pick.
    fn rows<'t, T>(&mut self, rows: &'t [T], index: &Numbers) -> Vec<&'t T> {
        let picked: Vec<_> = match index.listed() {
            Some(indexes) => indexes.into_iter().filter_map(|at| rows.get(usize::try_from(at).ok()?)).collect(),
            None => rows[index.bounds().indexes(rows.len())].iter().collect(),
        };
        self.steps += picked.len();
        picked
    }
}
