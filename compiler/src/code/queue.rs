//! Puts off pieces of code that a loop comes across, to run them in order afterwards.

use ludc_ir::typed::*;
use ludc_ir::{Class, Expr, Op, Type, Var, VarSet};

use super::offer::{consumed, with_values_inside};
use super::{Builder, yields};

/// The variables that `code` needs, other than those in `outer`.
pub(super) fn operands(code: &Expr, outer: &VarSet) -> Vec<Var> {
    let is_operand = |var: &Var| matches!(var.class, Class::Bound | Class::Local) && !outer.contains(*var);
    code.reads().iter().filter(is_operand).collect()
}

/// `code` with `operand` standing for `value`.
pub(super) fn restored(builder: &Builder, code: &Expr, operand: Var, value: Expr) -> Expr {
    let name = builder.vars_mut().add_like(operand, Class::Bound);
    name.bind(value, code.substitute(operand, &name.get()))
}

/// A list in which each entry is the number of a piece of code, and then its operands.
pub(super) struct Queue {
    /// The caller declares it, empty, round both the entries and the replay.
    pub list: Var,
    cursor: Var,
    /// What is bound outside, and so need not be kept.
    outer: VarSet,
    cases: Vec<Expr>,
}

impl Queue {
    pub fn new(builder: &Builder, outer: VarSet) -> Self {
        let (list, cursor) =
            (builder.fresh("queue", Type::Ints, Class::Local), builder.fresh("cursor", Type::Int, Class::Local));
        Self { list, cursor, outer, cases: Vec::new() }
    }

    pub fn can_hold(&self, code: &Expr) -> bool {
        operands(code, &self.outer).iter().all(|operand| operand.ty == Type::Int)
    }

    /// What stands in the place of `code`.
    pub fn entry(&mut self, builder: &Builder, code: &Expr) -> Expr {
        if !self.can_hold(code) {
            builder.diagnostics.refuse("a consequence that depends on `(sites)` or `(team)`");
        }
        let (list, operands) = (self.list, operands(code, &self.outer));
        let case = (1..).zip(&operands).fold(code.clone(), |code, (at, &operand)| {
            restored(builder, &code, operand, list.get().item(self.cursor.get().plus(at)))
        });
        let items = std::iter::once(Expr::from(self.cases.len())).chain(operands.iter().map(|operand| operand.get()));
        let noting = Expr::seq(items.map(|item| list.set(list.get().push(item))));
        self.cases.push(Expr::seq([case, self.cursor.increase(operands.len() + 1)]));
        noting
    }

    pub fn replay(self, builder: &Builder) -> Expr {
        let (list, cursor) = (self.list.get(), self.cursor.get());
        let next = list.item(&cursor).switch(self.cases);
        let is_done = Bool::from_ir(cursor.at_least(list.length()));
        let all = builder.repeat(|done| seq([is_done.then(done.leave()), Statement::from_ir(next)]));
        self.cursor.bind(0, all.into_ir())
    }
}

impl Builder<'_> {
    /// The same generator, giving each move in the position that it will be played from.
    ///
    /// `(do … next:…)` finds its moves in a position that it only tries out. Code that plays or tests them must not run
    /// there.
    pub fn unnested(&self, generator: &Moves) -> Moves {
        Moves::from_ir(self.queued(generator.ir()))
    }

    fn queued(&self, generator: &Expr) -> Expr {
        match generator.op() {
            _ if !yields(generator) => generator.clone(),
            Op::Yield { .. } => generator.clone(),
            Op::Try => {
                let mut queue = Queue::new(self, generator.reads().clone());
                let noting =
                    consumed(&with_values_inside(generator), &mut |offer| queue.entry(self, offer.done().ir()));
                let list = queue.list;
                list.bind(Expr::ints([]), Expr::seq([noting, queue.replay(self)]))
            }
            _ => generator.map(|part| self.queued(part)),
        }
    }
}
