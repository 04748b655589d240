//! Finds every move that a generator could offer, by running it on all that each value could be.
//!
//! Each loop and each `let` is split into cases, one for each site or number, so a move's arguments stay related: `to`
//! is known to be next to `from`. What is found may be more than play ever offers, but never less.

use ludc_ir::{Binary, Bounds, Class, Expr, Op, Turn, Type, Var, VarSet};
use rustc_hash::FxHashSet;

use super::values::{Estimator, Numbers, Value};

/// A variable that can change, such as a die, is split into cases only if it has at most so many values.
const MOST_CASES_OF_A_VARIABLE: usize = 16;

/// An effect, and what each of its arguments could be.
pub(super) type Offer = (u32, Vec<Numbers>);

pub(super) fn offers(estimator: &mut Estimator, turn: &Turn) -> FxHashSet<Offer> {
    let mut carried = VarSet::default();
    turn.moves.visit(&mut |part| {
        if matches!(part.op(), Op::Emit(_)) {
            let changing = part.reads().iter().filter(|var| var.ty == Type::Int && var.class != Class::Bound);
            changing.for_each(|var| carried.insert(var));
        }
    });
    let mut finder = Finder { estimator, carried, found: FxHashSet::default() };
    finder.found.insert((0, vec![Numbers::one(0); turn.effects[0].arguments.len()]));
    finder.run(&turn.moves);
    finder.found
}

struct Finder<'a, 'b> {
    estimator: &'a mut Estimator<'b>,
    /// The variables that can change and that moves carry.
    carried: VarSet,
    found: FxHashSet<Offer>,
}

impl Finder<'_, '_> {
    fn run(&mut self, code: &Expr) {
        if !code.writes().contains(Var::MOVES) {
            return;
        }
        self.estimator.count_steps(1);
        if let Some((var, values)) = self.variable_to_split(code) {
            return self.run_for_each(var, values, code);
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
                self.run(test);
                self.estimator.branches(op, test, branches).into_iter().for_each(|branch| self.run(branch));
            }
            (&(Op::Let(var) | Op::For(var) | Op::Range(var)), [heads @ .., body]) => {
                heads.iter().for_each(|head| self.run(head));
                match self.values_of(var, code.op(), heads, body) {
                    Some(Value::Numbers(values)) if var.ty == Type::Int => self.run_for_each(var, values, body),
                    value => self.run_with(var, value, body),
                }
            }
            (_, parts) => parts.iter().for_each(|part| self.run(part)),
        }
    }

    fn offer(&mut self, effect: u32, arguments: Vec<Numbers>) {
        // A stored offer costs as much as many steps, in memory above all.
        let is_new = self.found.insert((effect, arguments));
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

    /// Waiting until only one is left keeps the cases of several dice from multiplying.
    fn variable_to_split(&mut self, code: &Expr) -> Option<(Var, Numbers)> {
        let is_open = |&var: &Var| code.reads().contains(var) && !self.estimator.knows(var);
        let [var] = self.carried.iter().filter(is_open).collect::<Vec<_>>()[..] else { return None };
        let values = self.estimator.numbers(&var.get());
        let is_worth_it = !code.writes().contains(var) && values.up_to(MOST_CASES_OF_A_VARIABLE).is_some();
        is_worth_it.then_some((var, values))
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
