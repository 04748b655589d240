//! Moves, while they are being lowered.
//!
//! A ludeme of moves becomes a *generator*: ordinary code, with a `Yield` wherever it has found a move. Whatever uses
//! the moves replaces each `Yield` with code of its own: `(can Move …)` with a break, `then` with the move's actions,
//! and the turn with an `Emit`. So no list of moves is ever built, and each use is compiled to just what it needs.

use ludc_ir::typed::*;
use ludc_ir::{Class, Expr, Label, MoveKind, Op, Source, Type, Var};

use super::{Builder, insert};

/// A label's site is its index, with its kind above this many bits.
pub const KIND_SHIFT: i32 = 16;

/// One move of a generator.
#[derive(Clone, Debug)]
pub struct Offer {
    /// How it reads.
    pub label: Label<Int>,
    /// What `(last From)` and `(last To)` will be.
    pub from: Int,
    pub to: Int,
    /// Marked code: see [`settle`](super::Builder::settle).
    pub actions: Statement,
    /// Plain code, run after the actions.
    pub then: Statement,
    pub decision: bool,
    pub source: Source,
}

impl Offer {
    pub fn reading(self, kind: MoveKind, what: impl Into<Int>) -> Self {
        Self { label: Label { kind: kind.into(), what: what.into(), ..self.label }, ..self }
    }

    pub fn is(&self, kind: MoveKind) -> Bool {
        self.label.kind.equals(kind)
    }

    /// Adds actions that come before those it has.
    pub fn after(self, earlier: &Statement) -> Self {
        Self { actions: seq([earlier.clone(), self.actions]), ..self }
    }

    /// Adds actions that come after those it has, but before its `then`.
    pub fn before(self, later: &Statement) -> Self {
        Self { actions: seq([self.actions, later.clone()]), ..self }
    }

    /// Its actions and its `then`, as marked code.
    pub fn staged(&self) -> Statement {
        seq([self.actions.clone(), self.then.marked()])
    }

    /// Its label's parts, and then its two sites.
    pub fn numbers(&self) -> [Int; 6] {
        let Label { kind, from, to, what } = &self.label;
        [kind, from, to, what, &self.from, &self.to].map(Int::clone)
    }

    /// The same move with other [`numbers`](Self::numbers).
    pub fn with_numbers(self, [label @ .., from, to]: [Int; 6]) -> Self {
        Self { label: Label::from_parts(label), from, to, ..self }
    }

    /// The generator of this move alone.
    pub fn done(self) -> Moves {
        let numbers = self.numbers().map(Int::into_ir);
        let fields = numbers.into_iter().chain([self.actions, self.then].map(Statement::into_ir));
        Moves::from_ir(Expr::new(Op::Yield { decision: self.decision, source: self.source }, fields))
    }

    pub fn of(expr: &Expr) -> Option<Self> {
        let (&Op::Yield { decision, source }, [numbers @ .., actions, then]) = expr.parts() else { return None };
        let [label @ .., from, to]: [Int; 6] = std::array::from_fn(|at| Int::from_ir(numbers[at].clone()));
        let [actions, then] = [actions, then].map(|code| Statement::from_ir(code.clone()));
        Some(Self { label: Label::from_parts(label), from, to, actions, then, decision, source })
    }
}

/// Whether there is a move, or an action, in this code.
pub fn yields(code: &Expr) -> bool {
    code.writes().contains(Var::MOVES)
}

/// Replaces each move of a generator, keeping the tests that may wait until a move is drawn.
pub fn amend(generator: &Moves, change: &mut dyn FnMut(Offer) -> Moves) -> Moves {
    Moves::from_ir(amended(generator.ir(), change))
}

fn amended(code: &Expr, change: &mut dyn FnMut(Offer) -> Moves) -> Expr {
    match Offer::of(code) {
        Some(offer) => change(offer).into_ir(),
        None if yields(code) => code.map(|part| amended(part, change)),
        None => code.clone(),
    }
}

/// Replaces each move of a generator with code that runs only once all of the move's tests have passed.
pub fn consume<S: Runnable>(generator: &Moves, change: &mut dyn FnMut(Offer) -> S) -> S {
    S::from_ir(consumed(generator.ir(), &mut |offer| change(offer).into_ir()))
}

pub(super) fn consumed(code: &Expr, change: &mut dyn FnMut(Offer) -> Expr) -> Expr {
    match (Offer::of(code), code.parts()) {
        (Some(offer), _) => change(offer),
        (_, (Op::If, [test, arms @ ..])) if yields(code) => {
            let arms = arms.iter().map(|arm| consumed(arm, change));
            code.with_args(std::iter::once(without_deferral(test)).chain(arms))
        }
        _ if yields(code) => code.map(|part| consumed(part, change)),
        _ => code.clone(),
    }
}

pub fn without_deferral(test: &Expr) -> Expr {
    match test.parts() {
        (Op::Deferred, [test]) => test.clone(),
        (Op::And | Op::Not, _) => test.map(without_deferral),
        _ => test.clone(),
    }
}

/// Makes the actions of each move work out for themselves the sets and lists that they need, because a move that is
/// stored can only carry numbers.
pub fn self_contained(generator: &Moves) -> Moves {
    Moves::from_ir(with_values_inside(generator.ir()))
}

pub(super) fn with_values_inside(code: &Expr) -> Expr {
    if !yields(code) || Offer::of(code).is_some() {
        return code.clone();
    }
    let code = code.map(with_values_inside);
    match code.parts() {
        (&Op::Let(var), [value, body]) if var.ty != Type::Int && var.class == Class::Bound => {
            let mut again = |offer: Offer| {
                let actions = Statement::from_ir(var.bind(value, offer.actions.ir()));
                Offer { actions, ..offer }.done()
            };
            var.bind(value, amended(body, &mut again))
        }
        _ => code,
    }
}

impl Builder<'_> {
    /// Whether a generator has a move that passes a test. It stops at the first.
    pub fn any_move(&self, generator: &Moves, mut test: impl FnMut(&Offer) -> Bool) -> Bool {
        self.block(|found| consume(generator, &mut |offer| test(&offer).then(found.break_with(true))).giving(false))
    }

    pub fn has_move(&self, generator: &Moves) -> Bool {
        self.any_move(generator, |_| true.into())
    }

    pub fn count_moves(&self, generator: &Moves) -> Int {
        self.accumulate("moves", 0, |count| consume(generator, &mut |_| count.increase(1)))
    }

    /// One site for each move of a generator.
    pub fn sites_of_moves(&self, generator: &Moves, site: impl Fn(&Offer) -> &Int) -> Sites {
        self.accumulate("sites", Sites::none(), |sites| consume(generator, &mut |offer| insert(sites, site(&offer))))
    }
}
