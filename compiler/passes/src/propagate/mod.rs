//! Constant, copy and range propagation: carries what is known forwards, and folds with it.
//!
//! This is what specialises the rules on the mover, and what removes the checks that a front end puts round every site.
//!
//! ```text
//! before:  if mover == 1 { for to in empty { if 0 <= to and empty has to { emit #1(to) } } }     (P1's turn)
//! after:   for to in empty { emit #1(to) }
//! ```
//!
//! A fact is learnt from an assignment, from the outcome of a test, or from a law. It is forgotten when anything that it
//! reads is written, and where two paths join only the facts of both are kept. The code must hold no `try`, and bind no
//! variable again inside its own scope.

mod algebra;
mod facts;
mod fold;
mod members;
mod outcomes;

use ludc_ir::{Bounds, Class, Expr, Op, Type, Var};
use rustc_hash::FxHashMap;

use crate::context::{Context, is_array};
use facts::Facts;
use ludc_ir::statics;

/// How many scopes may be stretched over the statements after them. Each makes the tree deeper.
const MOST_STRETCHED: usize = 48;

/// A pure expression, and the constant or the unchanging variable that it equals.
pub(crate) type Fact = (Expr, Expr);

/// Is shown the effect and the arguments of a move, and what holds where it is added.
type Witness<'a> = &'a mut dyn FnMut(usize, &[Expr], &[Fact]);

/// `known` is the values that some variables have at the start.
pub(crate) fn propagate(cx: &mut Context, expr: &Expr, known: &[(Var, i64)]) -> Expr {
    propagate_given(cx, expr, known, &[])
}

pub(crate) fn propagate_given(cx: &mut Context, expr: &Expr, known: &[(Var, i64)], facts: &[Fact]) -> Expr {
    let mut pass = Propagator::new(cx, known);
    facts.iter().for_each(|(expr, value)| pass.facts.learn(expr.clone(), value.clone()));
    pass.expr(expr)
}

/// The code as it runs when a test holds.
pub(crate) fn propagate_if(cx: &mut Context, test: &Expr, expr: &Expr) -> Expr {
    let mut pass = Propagator::new(cx, &[]);
    pass.facts.is_lawful = false;
    pass.assume(test, true);
    pass.expr(expr)
}

/// The variables of the position whose values are known if the code runs to its end, unless it never does.
pub(crate) fn constants_after(cx: &mut Context, expr: &Expr, known: &[(Var, i64)]) -> Option<Vec<(Var, i64)>> {
    let mut pass = Propagator::new(cx, known);
    pass.expr(expr);
    let constant = |(place, value): &Fact| {
        Some((place.as_var().filter(|var| var.class == Class::State)?, statics::value(value, None)?))
    };
    (!pass.facts.is_unreachable).then(|| pass.facts.values().iter().filter_map(constant).collect())
}

pub(crate) fn facts_at_moves(cx: &mut Context, moves: &Expr, known: &[(Var, i64)], witness: Witness) {
    let mut pass = Propagator::new(cx, known);
    pass.witness = Some(witness);
    pass.expr(moves);
}

/// What is known of a variable throughout its scope.
enum Fixed {
    Alias(Expr),
    Within(Bounds),
}

struct Propagator<'a, 'b> {
    cx: &'a mut Context<'b>,
    facts: Facts,
    /// For each enclosing block, what holds at all of its breaks so far.
    exits: Vec<(Var, Facts)>,
    fixed: FxHashMap<Var, Fixed>,
    stretched: usize,
    witness: Option<Witness<'a>>,
}

impl<'a, 'b> Propagator<'a, 'b> {
    fn new(cx: &'a mut Context<'b>, known: &[(Var, i64)]) -> Self {
        let (facts, exits, fixed) = Default::default();
        let mut pass = Self { cx, facts, exits, fixed, stretched: 0, witness: None };
        pass.facts.is_lawful = true;
        known.iter().for_each(|&(var, value)| pass.assume_value(var, value));
        pass
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        if self.facts.is_unreachable {
            return if expr.ty() == Type::Unit { Expr::unit() } else { expr.clone() };
        }
        match expr.parts() {
            (Op::Sites(sites), _) if sites.end() > self.cx.sites => sites.intersect(&self.cx.all).into(),
            _ if expr.is_constant() => expr.clone(),
            (&Op::Get(var), _) => self.read(var, expr),
            (&Op::Assume(var, value), _) => {
                self.assume_value(var, value);
                Expr::unit()
            }
            (&Op::Set(var), [value]) => {
                let value = self.expr(value);
                self.assign(var, value, expr)
            }
            (&Op::Store(var), _) => self.store(var, expr),
            (&Op::Let(var), [value, body])
                if !value.is_atom() && is_worth_naming(var) && body.writes().contains(var) =>
            {
                let name = self.cx.vars.add_like(var, Class::Bound);
                self.expr(&name.bind(value, var.bind(name, body)))
            }
            (&Op::Let(var), [value, body]) => {
                let value = self.expr(value);
                let body = self.scope(var, &value, body.writes().contains(var), |this| this.expr(body));
                expr.with_args([value, body])
            }
            (Op::Single, [site]) => match self.expr(site) {
                // Folded without the size of the board, it would hold a number that is no site.
                site if site.as_int().is_some_and(|site| site >= self.cx.sites as i64) => Expr::no_sites(),
                site => expr.with_args([site]),
            },
            (Op::Seq, steps) => self.sequence(steps),
            (Op::If, [test, then, otherwise]) => {
                let test = self.expr(test);
                if otherwise.is_unit() && self.is_needless(&test, then) {
                    return self.expr(then);
                }
                let [then, otherwise] = self.either(&test, then, otherwise);
                expr.with_args([test, then, otherwise])
            }
            (Op::And, [a, b]) => {
                let a = self.expr(a);
                let [b, _] = self.either(&a, b, &false.into());
                expr.with_args([a, b])
            }
            (Op::Or, [a, b]) => {
                let a = self.expr(a);
                let [_, b] = self.either(&a, &true.into(), b);
                expr.with_args([a, b])
            }
            (Op::Switch, [index, cases @ ..]) => self.switch(index, cases),
            (&Op::Range(var), [start, end, body]) if self.distance(start, end) == Some(1) => {
                let is_steady = start.is_quick() && !start.reads().depends_on_any(body.writes());
                self.expr(&if is_steady { body.substitute(var, start) } else { var.bind(start, body) })
            }
            (op, [items @ .., body]) if op.is_loop() => self.repeat(expr, items, body),
            (&Op::Block(label), _) => {
                self.exits.push((label, Facts::unreachable()));
                let block = expr.map(|body| self.expr(body));
                self.facts.join(self.exits.pop().expect("the block was pushed").1);
                block
            }
            (op, _) => {
                let expr = expr.map(|arg| self.expr(arg));
                match *op {
                    Op::Break(label) => {
                        let facts = std::mem::replace(&mut self.facts, Facts::unreachable());
                        if let Some(exit) = self.exits.iter_mut().rfind(|exit| exit.0 == label) {
                            exit.1.join(facts);
                        }
                    }
                    Op::Emit(effect) | Op::EmitAll { effect, .. } => {
                        let arguments = if matches!(expr.op(), Op::Emit(_)) { expr.args() } else { &[] };
                        self.witness
                            .iter_mut()
                            .for_each(|witness| witness(effect as usize, arguments, self.facts.values()));
                    }
                    Op::Fault(_) => self.facts = Facts::unreachable(),
                    Op::Draw => self.facts.forget(Var::MOVES),
                    _ if expr.is_pure() => return self.fold(expr),
                    _ => {}
                }
                expr
            }
        }
    }

    fn bounds_of(&self, var: Var) -> Bounds {
        let promised = self.cx.vars[var].bounds;
        let fixed = || if let Some(Fixed::Within(bounds)) = self.fixed.get(&var) { Some(*bounds) } else { None };
        self.facts.bounds(var).or_else(fixed).map_or(promised, |bounds| bounds.meet(promised))
    }

    fn bounds(&self, expr: &Expr) -> Bounds {
        // What is known now may not have held while impure code ran, and its own variables may be in use elsewhere.
        match expr.is_pure() {
            true => Bounds::given(expr, &|var| self.bounds_of(var), self.cx.sites),
            false => self.cx.bounds(expr),
        }
    }

    fn read(&mut self, var: Var, expr: &Expr) -> Expr {
        match self.fixed.get(&var) {
            Some(Fixed::Alias(value)) => self.facts.value(value).unwrap_or(value).clone(),
            _ => self.fold(expr.clone()),
        }
    }

    fn assume_value(&mut self, var: Var, value: i64) {
        self.facts.forget(var);
        self.learn_value(
            var,
            &if var.ty == Type::Bool { (value != 0).into() } else { value.into() },
            Bounds::new(value, value),
        );
    }

    fn learn_value(&mut self, var: Var, value: &Expr, bounds: Bounds) {
        if value.is_atom() && !is_array(var) {
            self.facts.learn(var.get(), value.clone());
        }
        if var.ty == Type::Int {
            self.facts.limit(var, bounds);
        }
    }

    fn assign(&mut self, var: Var, value: Expr, original: &Expr) -> Expr {
        if value.as_var() == Some(var) || (value.is_atom() && self.facts.value(&var.get()) == Some(&value)) {
            return Expr::unit();
        }
        let bounds = self.bounds(&value);
        let members = self.known_members(&value, var);
        self.changed(var);
        self.learn_members(&var.get(), members);
        self.learn_value(var, &value, bounds);
        original.with_args([value])
    }

    fn store(&mut self, array: Var, expr: &Expr) -> Expr {
        let expr = expr.map(|arg| self.expr(arg));
        let (index, value, info) = (&expr.args()[0], &expr.args()[1], &self.cx.vars[array]);
        let fits = array.ty == Type::SitesArray || self.bounds(value).is_within(Bounds::of_width(info.width));
        let is_kept = index.is_atom() && fits && self.bounds(index).is_within(Bounds::below(info.len));
        let place = array.load(index);
        if index.is_pure() && (*value == place || (value.is_atom() && self.facts.value(&place) == Some(value))) {
            return Expr::unit();
        }
        let members = if is_kept { self.known_members(value, array) } else { Vec::new() };
        let is_elsewhere = |(known, _): &&Fact| {
            let element =
                if *known.op() == Op::Contains && !known.args()[1].uses(array) { &known.args()[0] } else { known };
            *element.op() == Op::Load(array)
                && element.args()[0].is_atom()
                && index.is_atom()
                && self.are_distinct(&element.args()[0], index)
        };
        let elsewhere: Vec<Fact> = self.facts.values().iter().filter(is_elsewhere).cloned().collect();
        self.changed(array);
        elsewhere.into_iter().for_each(|(known, value)| self.facts.learn(known, value));
        self.learn_members(&place, members);
        if is_kept && value.is_atom() {
            self.facts.learn(place, value.clone());
        }
        expr
    }

    fn changed(&mut self, var: Var) {
        self.facts.forget(var);
        self.facts.is_lawful &= !self.cx.ruled.contains(var);
    }

    /// Works on the body of a `let`.
    fn scope(&mut self, var: Var, value: &Expr, is_assigned: bool, body: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let bounds = if var.ty == Type::Int { self.bounds(value) } else { Bounds::ANY };
        if !value.is_atom() {
            self.learn_members(&var.get(), self.known_members(value, var));
        }
        if let Some(source) = value.as_var().filter(|_| is_array(var)) {
            let names = [(source, var)].into_iter().collect();
            let copied = |(known, value): &Fact| {
                known.uses(source).then(|| (crate::rename::replace(known, &names), value.clone()))
            };
            let copies: Vec<Fact> = self.facts.values().iter().filter_map(copied).collect();
            copies.into_iter().for_each(|(known, value)| self.facts.learn(known, value));
        }
        if is_assigned || is_array(var) {
            self.learn_value(var, value, bounds);
        } else {
            self.fixed.insert(var, if value.is_atom() { Fixed::Alias(value.clone()) } else { Fixed::Within(bounds) });
        }
        let body = body(self);
        self.leave_scope(var);
        body
    }

    fn leave_scope(&mut self, var: Var) {
        self.fixed.remove(&var);
        self.facts.forget(var);
        self.exits.iter_mut().for_each(|exit| exit.1.forget(var));
    }

    fn sequence(&mut self, steps: &[Expr]) -> Expr {
        let mut done = Vec::with_capacity(steps.len());
        for (at, step) in steps.iter().enumerate() {
            if let Some(stretched) = self.stretch(step, &steps[at + 1..]) {
                self.stretched += 1;
                done.push(self.expr(&stretched));
                self.stretched -= 1;
                break;
            }
            done.push(self.expr(step));
        }
        Expr::seq(done)
    }

    /// Gives an assigned value a name that lasts to the end of the sequence, if what follows reads it.
    fn stretch(&mut self, step: &Expr, rest: &[Expr]) -> Option<Expr> {
        let is_read = |var: Var| var.class != Class::Marker && rest.iter().any(|later| later.uses(var));
        let followed = |first: Expr| Expr::seq(std::iter::once(first).chain(rest.iter().cloned()));
        match step.parts() {
            _ if self.stretched == MOST_STRETCHED || step.is_pure() => None,
            (&Op::Let(var), [value, body])
                if body.writes().iter().any(|written| written != var && is_read(written)) =>
            {
                // Another copy of this code may follow, and its variable must not hide this one.
                let own = self.cx.vars.add_like(var, var.class);
                Some(own.bind(value, followed(crate::rename::replace(body, &[(var, own)].into_iter().collect()))))
            }
            (&Op::Set(var), [value]) if !value.is_atom() && is_worth_naming(var) && is_read(var) => {
                // A running total is left as it is, for the loop that it is in to be lifted.
                if value.uses(var) && self.facts.value(&var.get()).is_none() {
                    return None;
                }
                let name = self.cx.vars.add_like(var, Class::Bound);
                Some(name.bind(value, followed(var.set(name))))
            }
            _ => None,
        }
    }

    fn switch(&mut self, index: &Expr, cases: &[Expr]) -> Expr {
        let index = self.expr(index);
        let (bounds, last) = (self.bounds(&index), cases.len() - 1);
        let last = if bounds.is_within(Bounds::below(last)) { bounds.high as usize } else { last };
        let before = std::mem::replace(&mut self.facts, Facts::unreachable());
        let case = |at: usize| {
            let others = std::mem::replace(&mut self.facts, before.clone());
            if at < last {
                self.assume(&index.equals(at), true);
                self.facts.is_unreachable |= !bounds.holds(at as i64);
            }
            let case = self.expr(&cases[at]);
            self.facts.join(others);
            case
        };
        let cases: Vec<_> = (0..=last).map(case).collect();
        index.switch(cases)
    }

    fn repeat(&mut self, expr: &Expr, items: &[Expr], body: &Expr) -> Expr {
        let mut args: Vec<_> = items.iter().map(|item| self.expr(item)).collect();
        let bounds = match &args[..] {
            [sites] if sites.ty() == Type::Sites && sites.is_pure() => statics::span(&self.extent(sites)),
            [start, end] if end.is_pure() => Bounds::between(self.bounds(start), self.bounds(end)),
            _ => Bounds::ANY,
        };
        body.writes().iter().for_each(|var| self.changed(var));
        let before = self.facts.clone();
        let var = expr.op().binder();
        self.fixed.extend(var.map(|var| (var, Fixed::Within(bounds))));
        if let (Some(var), [sites]) = (var, &args[..])
            && sites.ty() == Type::Sites
            && !sites.reads().depends_on_any(body.writes())
        {
            self.assume(&sites.contains(var), true);
        }
        args.push(self.expr(body));
        self.facts = if var.is_some() { before } else { Facts::unreachable() };
        var.into_iter().for_each(|var| self.leave_scope(var));
        expr.with_args(args)
    }
}

/// A set of the position or a list is better edited where it is.
fn is_worth_naming(var: Var) -> bool {
    matches!(var.ty, Type::Int | Type::Bool) || (var.ty == Type::Sites && var.class == Class::Local)
}
