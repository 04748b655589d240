//! Moves, while they are being lowered.
//!
//! A ludeme of moves becomes a *generator*: ordinary code, with a `Yield` wherever it has found a move. Whatever uses
//! the moves replaces each `Yield` with code of its own: `(can Move …)` with a break, `then` with the move's actions,
//! and the turn with an `Emit`. So no list of moves is ever built, and each use is compiled to just what it needs.

use ludc_board::SiteType;
use ludc_ir::{Class, Expr, MoveKind, Op, Source, Type, Var};

use super::build::maybe;
use super::{Lowering, Purpose};
use crate::signature::Lazy;

/// A label's site is its index, with its kind above this many bits.
pub const KIND_SHIFT: i32 = 16;

/// One move of a generator.
#[derive(Clone, Debug)]
pub(crate) struct Offer {
    /// How it reads: its [`MoveKind`], from, to, and what.
    pub label: [Expr; 4],
    /// What `(last From)` and `(last To)` will be.
    pub from: Expr,
    pub to: Expr,
    /// Marked code: see [`settle`](super::settle).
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

    pub(super) fn of(expr: &Expr) -> Option<Self> {
        let (&Op::Yield { decision, source }, [label @ .., from, to, actions, then]) = expr.parts() else {
            return None;
        };
        let [from, to, actions, then] = [from, to, actions, then].map(Expr::clone);
        Some(Self { label: std::array::from_fn(|at| label[at].clone()), from, to, actions, then, decision, source })
    }
}

/// Whether there is a move, or an action, in this code.
pub(crate) fn yields(code: &Expr) -> bool {
    code.writes().contains(Var::MOVES)
}

/// Replaces each move of a generator, keeping the tests that may wait until a move is drawn.
pub(crate) fn amend(generator: &Expr, change: &mut impl FnMut(Offer) -> Expr) -> Expr {
    match Offer::of(generator) {
        Some(offer) => change(offer),
        None if yields(generator) => generator.map(|part| amend(part, change)),
        None => generator.clone(),
    }
}

/// Replaces each move of a generator with code that runs only once all of the move's tests have passed.
pub(crate) fn consume(generator: &Expr, change: &mut impl FnMut(Offer) -> Expr) -> Expr {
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

pub(super) fn without_deferral(test: &Expr) -> Expr {
    match test.parts() {
        (Op::Deferred, [test]) => test.clone(),
        (Op::And | Op::Not, _) => test.map(without_deferral),
        _ => test.clone(),
    }
}

/// Makes the actions of each move work out for themselves the sets and lists that they need, because a move that is
/// stored can only carry numbers.
pub(crate) fn self_contained(generator: &Expr) -> Expr {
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

impl Lowering {
    /// A move of the running ludeme that has no site.
    pub(crate) fn offer(&mut self, actions: Expr) -> Offer {
        let (nowhere, decision) = (Expr::from(-1), self.call().is_some_and(|call| call.head() == "move"));
        let label = [MoveKind::Other.into(), nowhere.clone(), nowhere.clone(), 0.into()];
        Offer {
            label,
            from: nowhere.clone(),
            to: nowhere,
            actions,
            then: Expr::unit(),
            decision,
            source: self.source(),
        }
    }

    /// A move of the running ludeme from one site to another.
    pub(crate) fn offer_between(
        &mut self,
        from: (Option<SiteType>, &Expr),
        to: (Option<SiteType>, &Expr),
        actions: Expr,
    ) -> Offer {
        let label = [MoveKind::Sites.into(), self.site_label(from), self.site_label(to), 0.into()];
        Offer { label, from: from.1.clone(), to: to.1.clone(), ..self.offer(actions) }
    }

    pub(crate) fn offer_at(&mut self, kind: Option<SiteType>, site: &Expr, actions: Expr) -> Offer {
        self.offer_between((kind, site), (kind, site), actions)
    }

    /// A site of a hand reads as one of the board's own kind.
    fn site_label(&self, (kind, site): (Option<SiteType>, &Expr)) -> Expr {
        let tag = |kind: SiteType| (kind as i32) << KIND_SHIFT;
        let may_be_in_hand = self.kind(kind) == SiteType::Cell && !self.hand_sites().is_empty();
        let is_in_hand = if may_be_in_hand { site.at_least(self.first_hand_site()) } else { false.into() };
        site.plus(is_in_hand.choose(tag(self.kind(None)), tag(self.kind(kind))))
    }

    /// An action. Its operands are worked out before the move, and `change` is made later.
    pub(crate) fn act<const N: usize>(
        &mut self,
        operands: [Expr; N],
        change: impl FnOnce(&mut Self, &[Expr; N]) -> Expr,
    ) -> Expr {
        if !self.scope.purpose.effects {
            return Expr::unit();
        }
        self.bind_all("operand", operands, |cx, operands| change(cx, operands).unary(Op::Act))
    }

    /// The generator of one move that has one action and no site.
    pub(crate) fn simple_effect<const N: usize>(
        &mut self,
        operands: [Expr; N],
        change: impl FnOnce(&mut Self, &[Expr; N]) -> Expr,
    ) -> Expr {
        let action = self.act(operands, change);
        self.offer(action).done()
    }

    /// Lowers moves that are all to be played, and gives marked code that plays them.
    pub(crate) fn staged(&mut self, moves: &Lazy<Expr>) -> Expr {
        let generator =
            self.for_purpose(Purpose { effects: true, all_at_once: true, ..self.scope.purpose }, |cx| cx.lower(moves));
        consume(&self.unnested(&generator), &mut |offer| offer.staged())
    }

    /// [`staged`](Self::staged) for the side effects of a move, which matter only if that move is played.
    pub(crate) fn side_effects(&mut self, moves: Option<&Lazy<Expr>>) -> Expr {
        maybe(moves.filter(|_| self.scope.purpose.effects).map(|moves| self.staged(moves)))
    }

    /// Lowers moves that will only be looked at.
    pub(crate) fn inspected(&mut self, moves: &Lazy<Expr>) -> Expr {
        self.for_purpose(Purpose { effects: false, all_at_once: false, ..self.scope.purpose }, |cx| cx.lower(moves))
    }

    pub(crate) fn for_purpose<T>(&mut self, purpose: Purpose, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.purpose, purpose);
        let value = body(self);
        self.scope.purpose = outer;
        value
    }

    /// Whether a generator has a move that passes a test. It stops at the first.
    pub(crate) fn any_move(&mut self, generator: &Expr, mut test: impl FnMut(&mut Self, &Offer) -> Expr) -> Expr {
        self.block(|cx, found| {
            Expr::seq([consume(generator, &mut |offer| test(cx, &offer).then(found.break_with(true))), false.into()])
        })
    }

    pub(crate) fn has_move(&mut self, generator: &Expr) -> Expr {
        self.any_move(generator, |_, _| true.into())
    }

    pub(crate) fn count_moves(&mut self, generator: &Expr) -> Expr {
        self.accumulate("moves", 0, |_, count| consume(generator, &mut |_| count.increase(1)))
    }

    /// One site for each move of a generator.
    pub(crate) fn sites_of_moves(&mut self, generator: &Expr, site: impl Fn(&Offer) -> &Expr) -> Expr {
        self.accumulate("sites", Expr::no_sites(), |_, sites| {
            consume(generator, &mut |offer| super::build::insert(sites, site(&offer)))
        })
    }
}
