//! Range analysis: finds the bounds of every integer in a program, wherever it is assigned.
//!
//! ```text
//! before:  for to in {0..8} { last_to = to }      state last_to: int = -1
//! after:   the same                               state last_to: int = -1 in -1..=8
//! ```
//!
//! The bounds of a variable grow until they hold every value that is assigned to it. One that keeps growing, such as a
//! counter, is widened to all 32-bit integers, so that the search ends. Bounds fold tests, show which arrays hold few
//! values, and let machine code leave out its checks of indexes.

use crate::{Binary, Bounds, Class, Effect, Expr, Function, Op, Program, SiteSet, Type, Var, Vars, statics};

/// Bounds that have grown this often are taken to grow for ever.
const PATIENCE: u8 = 4;

/// Replaces the bounds of each variable.
pub fn infer(program: &mut Program) {
    solve(program, vec![None; program.vars.count()]);
}

/// Widens any bounds that the program's own code does not keep to. Afterwards they hold whoever wrote them.
pub fn confirm(program: &mut Program) {
    solve(program, program.vars.iter().map(|info| Some(info.bounds)).collect());
}

/// Grows the bounds that were `found` so far, by variable, until they hold every value that is assigned.
fn solve(program: &mut Program, found: Vec<Option<Bounds>>) {
    let mut flows = Flows { functions: &program.functions, effects: &[], all: Vec::new() };
    for turn in &program.turns {
        flows.effects = &turn.effects;
        flows.gather(&turn.moves);
        flows.all.extend(turn.effects[0].arguments.iter().map(|&argument| (argument, Flow::Argument(None, None))));
        for effect in &turn.effects {
            effect.bodies().for_each(|code| flows.gather(code));
        }
        flows.gather(&turn.finish);
    }
    flows.effects = &[];
    program.functions.iter().rev().for_each(|function| flows.gather(&function.body));

    let count = program.vars.count();
    let (growths, changed_in) = (vec![0; count], vec![0; count]);
    let mut solver = Solver {
        vars: &program.vars,
        all: SiteSet::first(program.sites),
        found,
        growths,
        changed_in,
        round: 0,
        has_grown: true,
    };
    for info in program.vars.iter().filter(|info| matches!(info.var.class, Class::State | Class::Port)) {
        let (found, initial) = (&mut solver.found[info.var.index()], Bounds::new(info.initial, info.initial));
        *found = Some(found.map_or(initial, |found| found.join(initial)));
    }
    let outside = program.functions.iter().filter(|function| function.entry.is_some()).flat_map(|entry| &entry.params);
    outside.for_each(|param| solver.found[param.index()] = Some(Bounds::ANY));
    while std::mem::take(&mut solver.has_grown) {
        solver.round += 1;
        flows.all.iter().for_each(|(var, flow)| solver.follow(*var, flow));
    }
    let found = solver.found;
    let all: Vec<Var> = program.vars.iter().map(|info| info.var).collect();
    all.into_iter().zip(found).for_each(|(var, bounds)| program.vars[var].bounds = bounds.unwrap_or(Bounds::ANY));
}

/// One way in which a variable gets a value.
enum Flow<'a> {
    Value(&'a Expr),
    Members(&'a Expr),
    Between(&'a Expr, &'a Expr),
    /// The sum of a value and a member of a set, either of which may be left out.
    Argument(Option<&'a Expr>, Option<&'a Expr>),
}

struct Flows<'a> {
    functions: &'a [Function],
    effects: &'a [Effect],
    all: Vec<(Var, Flow<'a>)>,
}

impl<'a> Flows<'a> {
    fn gather(&mut self, expr: &'a Expr) {
        let (op, args) = expr.parts();
        let (before, body) = args.split_at(args.len() - usize::from(op.binder().is_some()));
        before.iter().for_each(|arg| self.gather(arg));
        match (op, before) {
            (&(Op::Set(var) | Op::Store(var) | Op::Let(var) | Op::Keep(var)), [.., value]) => self.assign(var, value),
            (&(Op::For(var) | Op::Filter(var)), [items]) => self.all.push((var, Flow::Members(items))),
            (&Op::Range(var), [start, end]) => self.all.push((var, Flow::Between(start, end))),
            (Op::Call(callee), _) => {
                self.functions[callee.id.0].params.iter().zip(args).for_each(|(&param, arg)| self.assign(param, arg))
            }
            (&Op::Emit(effect), values) => self.argument(effect, values, |_| None),
            (&Op::EmitAll { effect, moving }, [sites, values @ ..]) => {
                self.argument(effect, values, |at| (moving >> at & 1 == 1).then_some(sites))
            }
            _ => {}
        }
        body.iter().for_each(|body| self.gather(body));
    }

    fn assign(&mut self, var: Var, value: &'a Expr) {
        self.all.extend(matches!(var.ty, Type::Int | Type::Array).then_some((var, Flow::Value(value))));
    }

    fn argument(&mut self, effect: u32, values: &'a [Expr], sites: impl Fn(usize) -> Option<&'a Expr>) {
        let arguments = self.effects.get(effect as usize).into_iter().flat_map(|effect| &effect.arguments);
        self.all
            .extend(arguments.enumerate().map(|(at, &argument)| (argument, Flow::Argument(values.get(at), sites(at)))));
    }
}

struct Solver<'a> {
    vars: &'a Vars,
    all: SiteSet,
    found: Vec<Option<Bounds>>,
    growths: Vec<u8>,
    /// The last round in which each variable's bounds grew.
    changed_in: Vec<u32>,
    round: u32,
    has_grown: bool,
}

impl Solver<'_> {
    fn follow(&mut self, var: Var, flow: &Flow) {
        let bounds = match *flow {
            Flow::Value(value) if self.is_settled(value) => return,
            Flow::Value(value) => self.bounds(value),
            Flow::Members(items) => self.members(items),
            Flow::Between(start, end) => Bounds::between(self.bounds(start), self.bounds(end)),
            Flow::Argument(value, sites) => {
                let base = value.map_or(Bounds::new(0, 0), |value| self.bounds(value));
                sites.map_or(base, |sites| Bounds::combine(Binary::Add, base, self.members(sites)))
            }
        };
        self.add(var, bounds);
    }

    /// Whether the value is as it was in the last round. One with variables of its own never counts as such.
    fn is_settled(&self, value: &Expr) -> bool {
        const SMALL: usize = 12;
        let binds = |part: &Expr| matches!(part.op(), Op::Let(_) | Op::Keep(_));
        self.round > 1
            && value.reads().iter().all(|var| self.changed_in[var.index()] + 1 < self.round)
            && value.size() <= SMALL
            && !value.mentions(&binds)
    }

    /// A variable with no value so far belongs to code that has not been reached, so any guess is safe.
    fn bounds(&self, expr: &Expr) -> Bounds {
        Bounds::given(expr, &|var| self.found[var.index()].unwrap_or(Bounds::new(0, 0)), self.all.end())
    }

    fn members(&self, items: &Expr) -> Bounds {
        match items.as_ints() {
            Some(items) => Bounds::around(items.iter().map(|&item| item.into())),
            None if items.ty() == Type::Ints => Bounds::INT,
            None => statics::span(&statics::extent(items, None, &self.all, &|index| self.bounds(index))),
        }
    }

    fn add(&mut self, var: Var, mut bounds: Bounds) {
        let (found, growths) = (&mut self.found[var.index()], &mut self.growths[var.index()]);
        if let Some(old) = *found {
            if bounds.is_within(old) {
                return;
            }
            *growths = growths.saturating_add(1);
            bounds = bounds.join(old);
            if *growths > PATIENCE && !bounds.is_within(Bounds::new(-2, self.all.end() as i64))
                || *growths > 4 * PATIENCE
            {
                bounds = bounds.join(Bounds::INT);
            }
            if !bounds.is_within(Bounds::INT) {
                bounds = Bounds::ANY;
            }
        }
        let room = if var.ty == Type::Array { Bounds::of_width(self.vars[var].width) } else { Bounds::ANY };
        let new = Some(if bounds.is_within(room) { bounds } else { room });
        if std::mem::replace(found, new) != new {
            (self.changed_in[var.index()], self.has_grown) = (self.round, true);
        }
    }
}
