//! Finds every move that a generator could offer, by running it on all that each value could be.
//!
//! Each loop and each `let` is split into cases, one for each site or number, so a move's arguments stay related: `to`
//! is known to be next to `from`. What is found may be more than play ever offers, but never less.

use std::rc::Rc;

use ludc_ir::{Binary, Bounds, Class, Expr, Op, Turn, Type, Var, VarSet};
use rustc_hash::FxHashSet;

use super::values::{Estimator, Numbers, Value};

/// Some moves of one effect.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Offer {
    pub effect: u32,
    pub arguments: Vec<Numbers>,
    pub route: Route,
}

/// The way down a generator's tree to where it offers a move, as far as the first loop.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Route(Rc<[Step]>);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Step {
    operand: usize,
    /// Whether the operand is one of the branches of an `if` or a `switch`.
    is_branch: bool,
}

impl Route {
    /// Whether no position has moves from both, because they part at the branches of one test.
    pub fn excludes(&self, other: &Self) -> bool {
        let parting = self.0.iter().zip(other.0.iter()).find(|(own, other)| own != other);
        parting.is_some_and(|(own, other)| own.is_branch && other.is_branch)
    }
}

pub(super) fn offers(estimator: &mut Estimator, turn: &Turn) -> FxHashSet<Offer> {
    let mut carried = VarSet::default();
    turn.moves.visit(&mut |part| {
        if let (Op::Emit(_), arguments) | (Op::EmitAll { .. }, [_, arguments @ ..]) = part.parts() {
            let read = arguments.iter().flat_map(|argument| argument.reads().iter());
            read.filter(|var| var.ty == Type::Int && var.class != Class::Bound).for_each(|var| carried.insert(var));
        }
    });
    // The forced pass is offered only where the generator offers nothing, as if they were the branches of a test.
    let [route, of_pass] = [1, 2].map(|operand| Route([Step { operand, is_branch: true }].into()));
    let pass = Offer { effect: 0, arguments: vec![Numbers::one(0); turn.effects[0].arguments.len()], route: of_pass };
    let mut finder = Finder { estimator, carried, route, is_in_loop: false, found: FxHashSet::from_iter([pass]) };
    finder.run(&turn.moves);
    finder.found
}

struct Finder<'a, 'b> {
    estimator: &'a mut Estimator<'b>,
    /// The variables that can change and that moves carry.
    carried: VarSet,
    route: Route,
    is_in_loop: bool,
    found: FxHashSet<Offer>,
}

impl Finder<'_, '_> {
    fn run(&mut self, code: &Expr) {
        if !code.writes().contains(Var::MOVES) {
            return;
        }
        self.estimator.count_steps(1);
        if let Some(var) = self.variable_to_split(code) {
            return self.cases_by_site(var).into_iter().for_each(|case| self.run_for_each(var, case, code));
        }
        match code.parts() {
            (&Op::Emit(effect), arguments) => {
                let arguments = arguments.iter().map(|argument| self.estimator.numbers(argument)).collect();
                self.offer(effect, arguments);
            }
            (&Op::EmitAll { effect, moving }, [sites, bases @ ..]) => {
                let bases: Vec<_> = bases.iter().map(|base| self.estimator.numbers(base)).collect();
                let sites = Numbers::among(&self.estimator.sites(sites));
                for site in self.cases(sites) {
                    let moved = |(at, base): (usize, &Numbers)| {
                        if moving >> at & 1 == 1 { base.combine(Binary::Add, &site) } else { base.clone() }
                    };
                    self.offer(effect, bases.iter().enumerate().map(moved).collect());
                }
            }
            (op @ (Op::If | Op::Switch), [test, branches @ ..]) => {
                let taken = self.estimator.branches(op, test, branches);
                taken.into_iter().chain([test]).for_each(|part| self.within(code, part, |this| this.run(part)));
            }
            (&(Op::Let(var) | Op::For(var) | Op::Range(var)), [heads @ .., body]) => {
                heads.iter().for_each(|head| self.within(code, head, |this| this.run(head)));
                let value = self.values_of(var, code.op(), heads, body);
                self.within(code, body, |this| match value {
                    Some(Value::Numbers(values)) if var.ty == Type::Int => this.run_for_each(var, values, body),
                    value => this.run_with(var, value, body),
                });
            }
            (_, parts) => parts.iter().for_each(|part| self.within(code, part, |this| this.run(part))),
        }
    }

    /// Runs `work` with the route leading to one of the operands of some code.
    fn within(&mut self, code: &Expr, part: &Expr, work: impl FnOnce(&mut Self)) {
        if self.is_in_loop || !part.writes().contains(Var::MOVES) {
            return work(self);
        }
        let operand = code.args().iter().take_while(|other| !std::ptr::eq(*other, part)).count();
        let step = Step { operand, is_branch: operand > 0 && matches!(code.op(), Op::If | Op::Switch) };
        let longer = Route(self.route.0.iter().copied().chain([step]).collect());
        let before = std::mem::replace(&mut self.route, longer);
        self.is_in_loop = code.op().is_loop();
        work(self);
        (self.route, self.is_in_loop) = (before, false);
    }

    fn offer(&mut self, effect: u32, arguments: Vec<Numbers>) {
        // A stored offer costs as much as many steps, in memory above all.
        let is_new = self.found.insert(Offer { effect, arguments, route: self.route.clone() });
        self.estimator.count_steps(if is_new { 32 } else { 4 });
    }

    /// What the variable of a `let` or of a loop could be.
    fn values_of(&mut self, var: Var, op: &Op, heads: &[Expr], body: &Expr) -> Option<Value> {
        let numbers = match (op, heads) {
            (Op::Let(_), [value]) => return self.estimator.bound_value(var, value, body),
            (Op::Range(_), [start, end]) => {
                let [start, end] = [start, end].map(|limit| self.estimator.numbers(limit).bounds());
                Numbers::within(Bounds::new(start.low, end.high.saturating_sub(1)))
            }
            (_, [sites]) if sites.ty() == Type::Sites => Numbers::among(&self.estimator.sites(sites)),
            (_, items) => Numbers::of(items[0].as_ints()?.iter().map(|&item| item.into())),
        };
        Some(Value::Numbers(numbers))
    }

    /// It waits for code that is about to read the variable, and has no other such. That keeps the cases from multiplying.
    fn variable_to_split(&self, code: &Expr) -> Option<Var> {
        let is_open = |&var: &Var| code.reads().contains(var) && !self.estimator.knows(var);
        let [var] = self.carried.iter().filter(is_open).collect::<Vec<_>>()[..] else { return None };
        let is_read_now = *code.op() != Op::Seq && code.args().first().is_some_and(|head| head.reads().contains(var));
        (is_read_now && self.estimator.may_split() && !code.writes().contains(var)).then_some(var)
    }

    /// One case for each site, and one each for all lower and all higher numbers. A site's bounds can be far too wide.
    fn cases_by_site(&mut self, var: Var) -> Vec<Numbers> {
        let (all, sites) = (self.estimator.numbers(&var.get()).bounds(), self.estimator.program.sites as i64);
        let limits = (0..sites).map(|site| (site, site)).chain([(i64::MIN, -1), (sites, i64::MAX)]);
        let cases = limits.map(|(low, high)| (low.max(all.low), high.min(all.high))).filter(|(low, high)| low <= high);
        cases.map(|(low, high)| Numbers::Between(low, high)).collect()
    }

    /// Each number alone, or else all of them as one case.
    fn cases(&self, values: Numbers) -> Vec<Numbers> {
        let listed = values.listed().filter(|_| self.estimator.may_split());
        listed.map_or(vec![values], |listed| listed.into_iter().map(Numbers::one).collect())
    }

    fn run_for_each(&mut self, var: Var, values: Numbers, body: &Expr) {
        self.cases(values).into_iter().for_each(|case| self.run_with(var, Some(Value::Numbers(case)), body));
    }

    fn run_with(&mut self, var: Var, value: Option<Value>, body: &Expr) {
        let before = self.estimator.assume(var, value);
        self.run(body);
        self.estimator.assume(var, before);
    }
}
