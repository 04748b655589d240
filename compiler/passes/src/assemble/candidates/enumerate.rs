//! Symbolic execution: runs a generator or a search on every position at once, and lists what it can come to.

use ludc_ir::{Binary, Class, Expr, Op, Type, Var};

use super::formula::{Condition, Formula};
use super::values::{Binding, Evaluator, Obstacle, Outcome};

/// Something that the code does whenever a condition holds.
#[derive(Clone)]
pub(super) struct Candidate {
    pub condition: Condition,
    pub deed: Deed,
}

#[derive(Clone, PartialEq)]
pub(super) enum Deed {
    Move {
        effect: u32,
        arguments: Vec<i64>,
    },
    /// A local variable, such as "a move was found", is given a constant.
    Note(Expr),
    /// A search succeeds.
    Found,
}

/// The conditions under which the code after a statement is reached.
type Paths = Vec<Condition>;

pub(super) struct Enumerator<'a, 'b> {
    pub values: Evaluator<'a, 'b>,
    pub candidates: Vec<Candidate>,
    pub most: usize,
    /// The enclosing blocks, each with the paths that have left it.
    exits: Vec<(Var, Paths)>,
    /// The blocks of a search, which are left with `true`.
    searches: Vec<Var>,
}

impl<'a, 'b> Enumerator<'a, 'b> {
    pub fn new(values: Evaluator<'a, 'b>, most: usize) -> Self {
        Self { values, candidates: Vec::new(), most, exits: Vec::new(), searches: Vec::new() }
    }

    fn record(&mut self, condition: &Condition, deed: Deed) -> Outcome<()> {
        self.candidates.push(Candidate { condition: condition.clone(), deed });
        if self.candidates.len() <= self.most { Ok(()) } else { Err(Obstacle::Unknown) }
    }

    fn cases(&mut self, formula: &Formula, holds: bool, given: &Condition) -> Outcome<Paths> {
        self.values.inputs.cases(formula, holds, given).ok_or(Obstacle::Unknown)
    }

    fn with<T>(&mut self, var: Var, binding: Binding, body: impl FnOnce(&mut Self) -> T) -> T {
        self.values.bindings.insert(var, binding);
        let value = body(self);
        self.values.bindings.remove(&var);
        value
    }

    /// Does the work, and if that needs a number of the position, does it again for each of its values.
    fn by_cases(
        &mut self,
        given: &Condition,
        work: &dyn Fn(&mut Self, &Condition) -> Outcome<Paths>,
    ) -> Outcome<Paths> {
        let (recorded, left): (usize, Vec<usize>) =
            (self.candidates.len(), self.exits.iter().map(|exit| exit.1.len()).collect());
        let (number, bounds) = match work(self, given) {
            Err(Obstacle::Needs(number, bounds)) => (number, bounds),
            done => return done,
        };
        self.candidates.truncate(recorded);
        self.exits.iter_mut().zip(left).for_each(|(exit, left)| exit.1.truncate(left));
        let mut paths = Paths::new();
        for value in bounds.low..=bounds.high {
            let has_value = self.values.inputs.number(&number, bounds, |other| other == value);
            for case in self.cases(&has_value, true, given)? {
                self.values.supposed.push((number.clone(), value));
                let found = self.by_cases(&case, work);
                self.values.supposed.pop();
                paths.extend(found?);
            }
        }
        Ok(paths)
    }

    pub fn statement(&mut self, code: &Expr, given: &Condition) -> Outcome<Paths> {
        self.values.step()?;
        // A search goes on after a find as if there had been none, since more of them change nothing.
        let can_leave = self.exits.iter().any(|exit| code.writes().contains(exit.0));
        let paths = self.by_cases(given, &|this, given| this.run(code, given, can_leave))?;
        Ok(if can_leave { paths } else { vec![given.clone()] })
    }

    fn each(&mut self, code: &Expr, paths: Paths) -> Outcome<Paths> {
        paths.iter().try_fold(Paths::new(), |mut all, path| {
            all.extend(self.statement(code, path)?);
            Ok(all)
        })
    }

    /// The paths only matter if the code `can_leave` a block.
    fn run(&mut self, code: &Expr, given: &Condition, can_leave: bool) -> Outcome<Paths> {
        let mut paths = vec![given.clone()];
        match code.parts() {
            (Op::Unit | Op::Seldom, _) => {}
            (Op::Seq, steps) => paths = steps.iter().try_fold(paths, |paths, step| self.each(step, paths))?,
            (Op::If, [test, then, otherwise]) if otherwise.is_unit() && self.is_find(then) => {
                self.search(test, given)?
            }
            (Op::If, [test, then, otherwise]) => {
                let test = self.values.formula(test)?;
                let passed = self.cases(&test, true, given)?;
                paths = self.each(then, passed)?;
                if can_leave || !otherwise.is_unit() {
                    let failed = self.cases(&test, false, given)?;
                    paths.extend(self.each(otherwise, failed)?);
                }
            }
            (Op::Switch, [index, cases @ .., last]) => {
                let case = usize::try_from(self.values.number(index)?).ok().and_then(|at| cases.get(at));
                paths = self.statement(case.unwrap_or(last), given)?;
            }
            (&Op::Let(var), [value, body]) if value.is_inert() && !body.writes().contains(var) => {
                let binding = self.values.binding(value);
                paths = self.with(var, binding, |this| this.statement(body, given))?;
            }
            (&Op::Range(var), [start, end, body]) => {
                for round in self.values.number(start)?..self.values.number(end)? {
                    self.values.step()?;
                    paths = self.with(var, Binding::Number(round), |this| this.each(body, paths))?;
                }
            }
            (&Op::For(var), [items, body]) if !can_leave && items.ty() == Type::Sites => {
                self.each_member(items, given, &|this, site, case| {
                    this.with(var, Binding::Number(site), |this| this.statement(body, case)).map(drop)
                })?;
            }
            (&Op::Block(label), [body]) => {
                self.exits.push((label, Paths::new()));
                let ended = self.statement(body, given);
                let left = self.exits.pop().expect("it was pushed").1;
                paths = [ended?, left].concat();
            }
            _ if self.is_find(code) => self.record(given, Deed::Found)?,
            (&Op::Break(label), [value]) if value.is_unit() => {
                self.exits.iter_mut().find(|exit| exit.0 == label).ok_or(Obstacle::Unknown)?.1.append(&mut paths);
            }
            (&Op::Set(var), [value]) if var.class == Class::Local && value.is_constant() => {
                self.record(given, Deed::Note(code.clone()))?;
            }
            (&Op::Emit(effect), arguments) => self.add_move(effect, arguments, |_| 0, given)?,
            (&Op::EmitAll { effect, moving }, [sites, bases @ ..]) => {
                self.each_member(sites, given, &|this, site, case| {
                    this.add_move(effect, bases, |at| site * i64::from(moving >> at & 1), case)
                })?;
            }
            _ => return Err(Obstacle::Unknown),
        }
        Ok(paths)
    }

    fn add_move(
        &mut self,
        effect: u32,
        bases: &[Expr],
        offset: impl Fn(usize) -> i64,
        given: &Condition,
    ) -> Outcome<()> {
        let argument = |(at, base)| Ok(Binary::Add.apply(self.values.number(base)?, offset(at)));
        let arguments = bases.iter().enumerate().map(argument).collect::<Outcome<_>>()?;
        self.record(given, Deed::Move { effect, arguments })
    }

    /// `work` gets each site that can be in the set, with each condition under which it is.
    fn each_member(
        &mut self,
        sites: &Expr,
        given: &Condition,
        work: &dyn Fn(&mut Self, i64, &Condition) -> Outcome<()>,
    ) -> Outcome<()> {
        for site in self.values.extent(sites)?.iter().map(|site| site as i64) {
            let member = self.values.member(sites, site)?;
            self.cases(&member, true, given)?.iter().try_for_each(|case| work(self, site, case))?;
        }
        Ok(())
    }

    fn is_find(&self, code: &Expr) -> bool {
        matches!(code.parts(), (Op::Break(label), [value]) if self.searches.contains(label) && value.as_bool() == Some(true))
    }

    /// Records a find for each way in which the test can hold. They may overlap.
    pub fn search(&mut self, test: &Expr, given: &Condition) -> Outcome<()> {
        self.values.step()?;
        self.by_cases(given, &|this, given| this.search_in(test, given).map(|()| Paths::new())).map(drop)
    }

    fn search_in(&mut self, test: &Expr, given: &Condition) -> Outcome<()> {
        match test.parts() {
            (Op::Or, parts) => parts.iter().try_for_each(|part| self.search(part, given)),
            (Op::And, [first, second]) => {
                let first = self.values.formula(first)?;
                self.cases(&first, true, given)?.iter().try_for_each(|case| self.search(second, case))
            }
            (&Op::Let(var), [value, body]) if !body.writes().contains(var) => {
                let binding = self.values.binding(value);
                self.with(var, binding, |this| this.search(body, given))
            }
            (Op::Any, [sites]) => match sites.parts() {
                (&Op::Let(var), [value, body]) => self.search(&var.bind(value, body.any()), given),
                (&Op::Filter(var), [sites, test]) => self.each_member(sites, given, &|this, site, case| {
                    this.with(var, Binding::Number(site), |this| this.search(test, case))
                }),
                _ => self.each_member(sites, given, &|this, _, case| this.record(case, Deed::Found)),
            },
            (&Op::Block(label), _) => {
                self.searches.push(label);
                let searched = self.search(&test.args()[0], given);
                self.searches.pop();
                searched
            }
            (Op::Seq, [steps @ .., last])
                if steps.iter().flat_map(|step| step.writes().iter()).all(|var| self.searches.contains(&var)) =>
            {
                steps.iter().try_for_each(|step| self.statement(step, given).map(drop))?;
                self.search(last, given)
            }
            _ => {
                let test = self.values.formula(test)?;
                self.cases(&test, true, given)?.iter().try_for_each(|case| self.record(case, Deed::Found))
            }
        }
    }
}
