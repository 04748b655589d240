//! Moves, while they are being lowered.
//!
//! A ludeme of moves becomes a *generator*: ordinary code, with a `Yield` wherever it has found a move. Whatever uses
//! the moves replaces each `Yield` with code of its own: `(can Move …)` with a break, `then` with the move's actions,
//! and the turn with an `Emit`. So no list of moves is ever built, and each use is compiled to just what it needs.

use ludc_ir::{Class, Expr, MoveKind, Op, Source, Type, Var};

use super::{Builder, insert};

/// A label's site is its index, with its kind above this many bits.
pub const KIND_SHIFT: i32 = 16;

/// One move of a generator.
#[derive(Clone, Debug)]
pub struct Offer {
    /// How it reads: its [`MoveKind`], from, to, and what.
    pub label: [Expr; 4],
    /// What `(last From)` and `(last To)` will be.
    pub from: Expr,
    pub to: Expr,
    /// Marked code: see [`settle`](super::Builder::settle).
    pub actions: Expr,
    /// Plain code, run after the actions.
    pub then: Expr,
    pub decision: bool,
    pub source: Source,
}

impl Offer {
    pub fn reading(mut self, kind: MoveKind, what: impl Into<Expr>) -> Self {
        (self.label[0], self.label[3]) = (kind.into(), what.into());
        self
    }

    pub fn is(&self, kind: MoveKind) -> Expr {
        self.label[0].equals(kind)
    }

    /// Adds actions that come before those it has.
    pub fn after(self, earlier: &Expr) -> Self {
        Self { actions: Expr::seq([earlier.clone(), self.actions]), ..self }
    }

    /// Adds actions that come after those it has, but before its `then`.
    pub fn before(self, later: &Expr) -> Self {
        Self { actions: Expr::seq([self.actions, later.clone()]), ..self }
    }

    /// Its actions and its `then`, as marked code.
    pub fn staged(&self) -> Expr {
        Expr::seq([self.actions.clone(), self.then.unary(Op::Act)])
    }

    /// The generator of this move alone.
    pub fn done(self) -> Expr {
        let fields = self.label.into_iter().chain([self.from, self.to, self.actions, self.then]);
        Expr::new(Op::Yield { decision: self.decision, source: self.source }, fields)
    }

    pub fn of(expr: &Expr) -> Option<Self> {
        let (&Op::Yield { decision, source }, [label @ .., from, to, actions, then]) = expr.parts() else {
            return None;
        };
        let [from, to, actions, then] = [from, to, actions, then].map(Expr::clone);
        Some(Self { label: std::array::from_fn(|at| label[at].clone()), from, to, actions, then, decision, source })
    }
}

/// Whether there is a move, or an action, in this code.
pub fn yields(code: &Expr) -> bool {
    code.writes().contains(Var::MOVES)
}

/// Replaces each move of a generator, keeping the tests that may wait until a move is drawn.
pub fn amend(generator: &Expr, change: &mut impl FnMut(Offer) -> Expr) -> Expr {
    match Offer::of(generator) {
        Some(offer) => change(offer),
        None if yields(generator) => generator.map(|part| amend(part, change)),
        None => generator.clone(),
    }
}

/// Replaces each move of a generator with code that runs only once all of the move's tests have passed.
pub fn consume(generator: &Expr, change: &mut impl FnMut(Offer) -> Expr) -> Expr {
    match (Offer::of(generator), generator.parts()) {
        (Some(offer), _) => change(offer),
        (_, (Op::If, [test, ..])) if yields(generator) => {
            let arms = generator.args()[1..].iter().map(|arm| consume(arm, change));
            generator.with_args(std::iter::once(without_deferral(test)).chain(arms))
        }
        _ if yields(generator) => generator.map(|part| consume(part, change)),
        _ => generator.clone(),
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
pub fn self_contained(generator: &Expr) -> Expr {
    if !yields(generator) || Offer::of(generator).is_some() {
        return generator.clone();
    }
    let generator = generator.map(self_contained);
    match generator.parts() {
        (&Op::Let(var), [value, body]) if var.ty != Type::Int && var.class == Class::Bound => {
            let mut again = |offer: Offer| Offer { actions: var.bind(value, &offer.actions), ..offer }.done();
            var.bind(value, amend(body, &mut again))
        }
        _ => generator,
    }
}

impl Builder<'_> {
    /// Whether a generator has a move that passes a test. It stops at the first.
    pub fn any_move(&self, generator: &Expr, mut test: impl FnMut(&Offer) -> Expr) -> Expr {
        self.block(|found| {
            Expr::seq([consume(generator, &mut |offer| test(&offer).then(found.break_with(true))), false.into()])
        })
    }

    pub fn has_move(&self, generator: &Expr) -> Expr {
        self.any_move(generator, |_| true.into())
    }

    pub fn count_moves(&self, generator: &Expr) -> Expr {
        self.accumulate("moves", 0, |count| consume(generator, &mut |_| count.increase(1)))
    }

    /// One site for each move of a generator.
    pub fn sites_of_moves(&self, generator: &Expr, site: impl Fn(&Offer) -> &Expr) -> Expr {
        self.accumulate("sites", Expr::no_sites(), |sites| consume(generator, &mut |offer| insert(sites, site(&offer))))
    }
}
