//! What the passes work on: a program, and what earlier passes have found out about it.

use ludc_ir::{Expr, Program, Turn, Var};

use crate::context::{Context, Snapshot};

/// A larger program would take seconds to optimise in full.
pub(crate) const MOST_NODES: usize = 50_000;

/// With more nodes than this, even the cheapest passes would take many seconds.
pub(crate) const VAST: usize = 1_500_000;

/// The variables whose values are known where a body starts.
pub(crate) type Known<'a> = &'a [(Var, i64)];

pub(crate) struct Optimiser<'a> {
    pub program: &'a mut Program,
    /// A first position, once `evaluate_start` has run.
    pub start: Snapshot,
    /// Whether every game starts from that position.
    pub is_start_fixed: bool,
    /// A body of more nodes than this is left as it is. It is settled when it is first needed.
    largest: Option<usize>,
}

impl<'a> Optimiser<'a> {
    pub fn new(program: &'a mut Program) -> Self {
        Self { program, start: Snapshot::default(), is_start_fixed: false, largest: None }
    }

    /// Whether there is time to optimise every body, which the passes that reason about whole turns need.
    pub fn affords_all(&mut self) -> bool {
        self.largest() == usize::MAX
    }

    fn largest(&mut self) -> usize {
        *self.largest.get_or_insert_with(|| largest_affordable(self.program))
    }

    /// Replaces each body of the turns and of the functions that the program itself calls. `change` is also told what
    /// is known where that body starts.
    pub fn each_body(&mut self, mut change: impl FnMut(&mut Context, &Expr, Known) -> Expr) {
        self.change_bodies(&mut change);
    }

    fn change_bodies(&mut self, change: &mut dyn FnMut(&mut Context, &Expr, Known) -> Expr) {
        let (largest, program) = (self.largest(), &mut *self.program);
        let mut cx = Context::new(&mut program.vars, program.sites, &self.start).with_laws(&program.laws);
        let mut update = |body: &mut Expr, known: Known| {
            if body.size() <= largest {
                *body = change(&mut cx, body, known);
            }
        };
        for turn in &mut program.turns {
            let mut known = known_at(program.mover, &program.invariants, turn);
            update(&mut turn.moves, &known);
            for effect in &mut turn.effects {
                effect.bodies_mut().for_each(|body| update(body, &known));
            }
            // The turn is finished after any one of its effects.
            known.retain(|&(var, _)| turn.effects.iter().all(|effect| !effect.body.writes().contains(var)));
            update(&mut turn.finish, &known);
        }
        for function in program.functions.iter_mut().filter(|function| function.entry.is_none()) {
            update(&mut function.body, &[]);
        }
        program.update_faults_of_calls();
    }
}

/// In a very large program, only as many of the smallest bodies are optimised as there is time for.
fn largest_affordable(program: &Program) -> usize {
    let mut sizes: Vec<usize> = program.bodies().map(Expr::size).collect();
    sizes.sort_unstable();
    // The tables of a large board make each node slower to reason about.
    let weight = 1 + program.sites / 400;
    let mut total = 0;
    for size in sizes {
        total += size;
        if total * weight > MOST_NODES {
            return size - 1;
        }
    }
    usize::MAX
}

/// The variables whose values are known when a turn starts.
pub(crate) fn known_at(mover: Var, invariants: &[Vec<(Var, i64)>], turn: &Turn) -> Vec<(Var, i64)> {
    let promised = turn.mover.and_then(|player| invariants.get(player - 1)).into_iter().flatten().copied();
    turn.mover.map(|player| (mover, player as i64)).into_iter().chain(promised).collect()
}
