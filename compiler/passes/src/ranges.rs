//! Finds the bounds of every integer in the program, wherever it is assigned.
//!
//! They fold tests, show which arrays hold few values, and let machine code leave out its checks of indexes.

use ludc_ir::{Bounds, Class, Effect, Expr, Function, Op, Program, SiteSet, Type, Var, Vars};

use crate::statics;

/// Bounds that have grown this often are taken to grow for ever.
const PATIENCE: u8 = 4;

/// Replaces the bounds of each variable.
pub(crate) fn infer(program: &mut Program) {
    let count = program.vars.count();
    let mut solver = Solver {
        vars: &program.vars,
        functions: &program.functions,
        effects: &[],
        all: SiteSet::first(program.sites),
        found: vec![None; count],
        growths: vec![0; count],
        has_grown: true,
    };
    for info in program.vars.iter().filter(|info| matches!(info.var.class, Class::State | Class::Port)) {
        solver.found[info.var.index()] = Some(Bounds::new(info.initial, info.initial));
    }
    let outside = program.functions.iter().filter(|function| function.entry.is_some()).flat_map(|entry| &entry.params);
    outside.for_each(|param| solver.found[param.index()] = Some(Bounds::ANY));
    while std::mem::take(&mut solver.has_grown) {
        for turn in &program.turns {
            solver.effects = &turn.effects;
            solver.expr(&turn.moves);
            turn.effects[0].captures.iter().for_each(|&capture| solver.add(capture, Bounds::new(0, 0)));
            for effect in &turn.effects {
                [&effect.guard, &effect.body].into_iter().chain(&effect.label).for_each(|code| solver.expr(code));
            }
            solver.expr(&turn.finish);
        }
        solver.effects = &[];
        program.functions.iter().rev().for_each(|function| solver.expr(&function.body));
    }
    let found = solver.found;
    let all: Vec<Var> = program.vars.iter().map(|info| info.var).collect();
    all.into_iter().zip(found).for_each(|(var, bounds)| program.vars[var].bounds = bounds.unwrap_or(Bounds::ANY));
}

struct Solver<'a> {
    vars: &'a Vars,
    functions: &'a [Function],
    effects: &'a [Effect],
    all: SiteSet,
    found: Vec<Option<Bounds>>,
    growths: Vec<u8>,
    has_grown: bool,
}

impl Solver<'_> {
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
        self.has_grown |= std::mem::replace(found, new) != new;
    }

    fn assign(&mut self, var: Var, value: &Expr) {
        if matches!(var.ty, Type::Int | Type::Array) {
            self.add(var, self.bounds(value));
        }
    }

    fn expr(&mut self, expr: &Expr) {
        let (op, args) = expr.parts();
        let (before, body) = args.split_at(args.len() - usize::from(op.binder().is_some()));
        before.iter().for_each(|arg| self.expr(arg));
        match (op, before) {
            (&(Op::Set(var) | Op::Store(var) | Op::Let(var) | Op::Keep(var)), [.., value]) => self.assign(var, value),
            (&(Op::For(var) | Op::Filter(var)), [items]) => self.add(var, self.members(items)),
            (&Op::Range(var), [start, end]) => self.add(var, Bounds::between(self.bounds(start), self.bounds(end))),
            (Op::Call(id, _), _) => {
                self.functions[id.0].params.iter().zip(args).for_each(|(&param, arg)| self.assign(param, arg));
            }
            (&Op::Emit(effect), captures) => self.capture(effect, 0, Bounds::new(0, 0), captures),
            (&Op::EmitAll { effect, moving }, [sites, captures @ ..]) => {
                self.capture(effect, moving, self.members(sites), captures);
            }
            _ => {}
        }
        body.iter().for_each(|body| self.expr(body));
    }

    fn capture(&mut self, effect: u32, moving: u32, sites: Bounds, values: &[Expr]) {
        let Some(effect) = self.effects.get(effect as usize) else { return };
        for (at, &capture) in effect.captures.iter().enumerate() {
            let base = values.get(at).map_or(Bounds::new(0, 0), |value| self.bounds(value));
            let is_moving = moving >> at & 1 == 1;
            self.add(capture, if is_moving { Bounds::combine(ludc_ir::Binary::Add, base, sites) } else { base });
        }
    }
}
