//! Random programs, which reach the corners of the passes and the JIT that games seldom do.

use std::sync::Arc;

use ludc_ir::{Binary, Callee, Class, Effect, Entry, Expr, Fault, Function, FunctionId, Label, Op, Program};
use ludc_ir::{SiteSet, Source, Table, Turn, Type, Var, Vars};
use ludc_runtime::MAX_WORK;

use crate::lockstep::{Coverage, Lockstep, Questions};

struct Writer {
    seed: i64,
    sites: usize,
    vars: Vars,
    /// The variables and the labels that are in scope.
    scope: Vec<Var>,
    may_change_state: bool,
    may_emit: bool,
    may_fault: bool,
    /// Each takes an integer, and gives one.
    functions: Vec<Function>,
}

impl Writer {
    fn below(&mut self, end: usize) -> usize {
        self.seed = Binary::Mix.apply(self.seed, 1);
        self.seed as usize % end
    }

    fn var(&mut self, fits: impl Fn(Var) -> bool) -> Option<Var> {
        let fitting: Vec<Var> = self.scope.iter().copied().filter(|&var| fits(var)).collect();
        // The innermost ones make the most interesting code.
        let at = self.below(fitting.len().max(1)).max(self.below(fitting.len().max(1)));
        fitting.get(at).copied()
    }

    fn read(&mut self, ty: Type) -> Var {
        self.var(|var| var.ty == ty).expect("the position has a variable of each type")
    }

    fn target(&mut self, ty: Type) -> Option<Var> {
        let may_change_state = self.may_change_state;
        self.var(|var| var.ty == ty && (var.class == Class::Local || (may_change_state && var.class == Class::State)))
    }

    fn within(&mut self, ty: Type, class: Class, body: impl FnOnce(&mut Self) -> Expr) -> (Var, Expr) {
        self.scope.push(self.vars.add("name", ty, class));
        let body = body(self);
        (self.scope.pop().expect("it was just pushed"), body)
    }

    fn steps(&mut self) -> Table<ludc_ir::Relation> {
        let (by, sites) = ([1, 3, 7, 65][self.below(4)], self.sites);
        let row = |site: usize| {
            [site + by, site.wrapping_sub(2)]
                .into_iter()
                .filter(|&to| to < sites && !(site + to).is_multiple_of(5))
                .collect()
        };
        Table::of_sets("steps", (0..sites).map(row))
    }

    /// A fault of its own, under a test that seldom holds.
    fn fault(&mut self) -> Expr {
        let fault = Fault { message: format!("fault {}", self.seed), source: Source::default() };
        let is_due = self.int(0).equals(self.below(8)).and(self.test(0));
        is_due.then(Expr::new(Op::Fault(Arc::new(fault)), []))
    }

    fn function(&mut self) {
        let (param, body) = self.within(Type::Int, Class::Bound, |this| this.test(2).choose(this.int(2), this.int(1)));
        let (name, source) = (format!("function_{}", self.functions.len()), Source::default());
        self.functions.push(Function { name, entry: None, params: vec![param], body, source });
    }

    fn int(&mut self, depth: usize) -> Expr {
        match self.below(24) {
            0 | 1 if self.may_fault && depth > 0 => Expr::seq([self.fault(), self.plain_int(depth)]),
            2 if depth > 0 && !self.functions.is_empty() => {
                let id = self.below(self.functions.len());
                let callee = Callee::new(FunctionId(id), &self.functions[id].body);
                self.int(depth - 1).unary(Op::Call(callee))
            }
            _ => self.plain_int(depth),
        }
    }

    fn plain_int(&mut self, depth: usize) -> Expr {
        use Binary::{Add, BitAnd, BitOr, Div, Max, Min, Mul, Rem, Shl, Shr, Sub};
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 4 } else { 12 }) {
            0 => [-1, 0, 1, 2, 5, self.sites as i64 - 1, self.sites as i64, i32::MAX.into()][self.below(8)].into(),
            1..4 => self.read(Type::Int).get(),
            4 => self.int(0).plus(self.below(7) as i32 - 3),
            5 | 6 => {
                let op = [Add, Sub, Mul, Div, Rem, Min, Max, BitAnd, BitOr, Shl, Shr][self.below(11)];
                Expr::new(Op::Binary(op), [self.int(inner), self.int(inner)])
            }
            7 => self.read(Type::Array).load(self.int(inner)),
            8 => self.set(inner).count(),
            9 => self.set(inner).nth(self.int(0)),
            10 => Table::of_ints("table", (0..self.sites as i32).map(|site| site + site % 3 - 1), -1)
                .lookup(self.int(inner)),
            _ => self.test(inner).choose(self.int(inner), self.int(inner)),
        }
    }

    fn set(&mut self, depth: usize) -> Expr {
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 4 } else { 14 }) {
            0 => (0..self.sites).step_by(1 + self.below(3)).collect::<SiteSet>().into(),
            1 | 2 => self.read(Type::Sites).get(),
            3 => self.steps().lookup(self.int(0)),
            4 => self.int(inner).single(),
            5..9 => Expr::new(
                [Op::Union, Op::Intersect, Op::Without][self.below(3)].clone(),
                [self.set(inner), self.set(inner)],
            ),
            9 => self.read(Type::SitesArray).load(self.int(0)),
            10 => self.read(Type::Array).sites_with(self.int(0)),
            11 => self.steps().lookup_all(self.set(inner)),
            12 => Expr::intrinsic(ludc_ir::Intrinsic::Flood(self.steps()), [self.set(inner), self.set(inner)]),
            _ => {
                let (site, test) = self.within(Type::Int, Class::Bound, |this| this.test(inner));
                site.filter(self.set(inner), test)
            }
        }
    }

    fn test(&mut self, depth: usize) -> Expr {
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 4 } else { 10 }) {
            0..3 => self.set(inner).contains(self.int(inner)),
            3 => Expr::new(
                Op::Binary([Binary::Eq, Binary::Ne, Binary::Lt, Binary::Le][self.below(4)]),
                [self.int(depth), self.int(0)],
            ),
            4 => self.test(inner).negated(),
            5 | 6 => self.test(inner).and(self.test(inner)),
            7 => self.test(inner).or(self.test(inner)),
            8 if self.below(4) == 0 => {
                let (steps, operands) = (self.steps(), [self.set(inner), self.set(inner)]);
                let group = Expr::intrinsic(ludc_ir::Intrinsic::Flood(steps.clone()), operands);
                steps.lookup_all(group).intersect(self.set(inner)).count().equals(self.below(4))
            }
            8 => self.set(depth).any(),
            _ => {
                let outer = (
                    std::mem::replace(&mut self.may_change_state, true),
                    std::mem::take(&mut self.may_emit),
                    self.scope.clone(),
                );
                self.scope.retain(|var| matches!(var.class, Class::State | Class::Bound));
                let tried = Expr::seq([self.statement(inner), self.test(inner)]).tried();
                (self.may_change_state, self.may_emit, self.scope) = outer;
                tried
            }
        }
    }

    fn change(&mut self) -> Option<Expr> {
        let [int, set, array, sets] = [Type::Int, Type::Sites, Type::Array, Type::SitesArray].map(|ty| self.target(ty));
        Some(match self.below(10) {
            0..6 if self.may_emit => Expr::new(Op::Emit(1 + self.below(2) as u32), [self.int(0), self.int(1)]),
            0 => int?.set(self.int(2)),
            1 => int?.increase(self.int(0)),
            2 => set?.set(self.set(2)),
            3 | 4 => set?.set(set?.get().union(self.int(0).single())),
            5 => set?.set(set?.get().without(self.int(0).single())),
            6 => array?.store(self.int(0), self.below(3)),
            7 => sets?.store(self.int(0), self.set(1)),
            8 => array?.store(self.int(1), self.int(1)),
            _ => self.var(|var| var.class == Class::Marker)?.leave(),
        })
    }

    fn statement(&mut self, depth: usize) -> Expr {
        let Some(inner) = depth.checked_sub(1) else { return self.change().unwrap_or_else(Expr::unit) };
        let body = |this: &mut Self| this.statement(inner);
        match self.below(11) {
            9 if self.may_fault => Expr::seq([body(self), self.fault()]),
            10 => {
                let (round, body) = self.within(Type::Int, Class::Bound, body);
                round.for_range(self.below(2), self.int(1).min(3), body)
            }
            0 | 1 => Expr::seq([body(self), body(self), self.statement(0)]),
            2 | 3 => self.test(2).then(body(self)),
            4 => self.test(1).choose(body(self), body(self)),
            5 | 6 => {
                let (site, body) = self.within(Type::Int, Class::Bound, body);
                let few =
                    self.set(1).intersect((0..self.sites).filter(|site| site % 61 < 9).take(12).collect::<SiteSet>());
                site.for_each(few, body)
            }
            7 => {
                let value = if self.below(2) == 0 { self.int(2) } else { self.set(2) };
                let class = [Class::Bound, Class::Local][self.below(2)];
                let (name, body) = self.within(value.ty(), class, |this| Expr::seq([body(this), body(this)]));
                name.bind(value, body)
            }
            _ => {
                let (label, body) = self.within(Type::Unit, Class::Marker, body);
                label.block(body)
            }
        }
    }

    fn effect(&mut self) -> Effect {
        let arguments = ["from", "to"].map(|name| self.vars.add(name, Type::Int, Class::Bound));
        self.scope.extend(arguments);
        let (guard, body) = (self.test(1).or(self.below(2) == 0), Expr::seq([self.statement(3), self.statement(1)]));
        self.scope.truncate(self.scope.len() - 2);
        let label = Label { kind: 0.into(), from: arguments[0].get(), to: arguments[1].get(), what: 0.into() };
        Effect { source: Default::default(), arguments: arguments.into(), guard, label, body }
    }
}

pub fn random_program(seed: i64) -> Program {
    let sites = [9, 64, 100, 200, 361, 500][seed as usize % 6];
    let mut vars = Vars::default();
    let [mover, moves] = ["mover", "moves"].map(|name| vars.add(name, Type::Int, Class::State));
    let types = [Type::Int, Type::Int, Type::Sites, Type::Sites, Type::Array, Type::SitesArray];
    let state = types.map(|ty| vars.add("state", ty, Class::State));
    (vars[mover].initial, vars[state[4]].len, vars[state[4]].width, vars[state[5]].len) =
        (1, sites, 1 << (seed % 3), 3);
    let params = ["question", "index", "site"].map(|name| vars.add(name, Type::Int, Class::Bound));
    let [question, index, site] = params.map(Expr::from);
    let holds = |sites: Expr| sites.contains(&site).to_int();
    let answers = [
        index.switch([state[0].get(), state[1].get()]),
        holds(state[2].get()),
        holds(state[3].get()),
        state[4].load(&site),
        holds(state[5].load(&index)),
    ];

    let (scope, may_fault, functions) = (state.into(), seed / 6 % 2 == 1, Vec::new());
    let mut writer =
        Writer { seed, sites, vars, scope, may_change_state: false, may_emit: false, may_fault, functions };
    (0..2).for_each(|_| writer.function());
    writer.may_emit = true;
    let generator = Expr::seq([writer.statement(3), writer.statement(3)]);
    (writer.may_change_state, writer.may_emit) = (true, false);
    let effects = vec![writer.effect(), writer.effect(), writer.effect()];
    let start = Expr::seq([state[2].set(writer.set(0)), writer.statement(2)]);
    let finish = Expr::seq([writer.statement(2), moves.increase(1)]);
    let entries = [
        Function::entry(Entry::Start, Vec::new(), start),
        Function::entry(Entry::Observe, params.into(), question.switch(answers.into_iter().chain([0.into()]))),
    ];
    Program {
        name: format!("random {seed}"),
        players: 1,
        sites,
        site_names: Vec::new(),
        mover,
        over: moves.get().at_least(6),
        ranks: vec![state[2].get().any().choose(2, 0)],
        invariants: Vec::new(),
        laws: Vec::new(),
        indexes: Vec::new(),
        turns: vec![Turn { mover: Some(1), moves: generator, effects, finish }],
        functions: writer.functions.into_iter().chain(entries).collect(),
        vars: writer.vars,
    }
}

/// `LUDC_PROGRAMS=0..100000` makes a longer run.
#[test]
fn the_passes_and_the_jit_keep_their_meaning() {
    let mut all = Coverage::default();
    for seed in crate::support::range_from_environment("LUDC_PROGRAMS", 0..300) {
        let program = random_program(seed as i64);
        let outcome = Lockstep::new(&program, Questions { levels: 1, indexes: 0, sites: None }, MAX_WORK).run(10);
        all += outcome.unwrap_or_else(|difference| panic!("{difference}\n{}", program.text(&|_| None)));
    }
    eprintln!("{all:?}");
    assert!(all.faults > 0 && all.playouts > 0, "{all:?}");
}
