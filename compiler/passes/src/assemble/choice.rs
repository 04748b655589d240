//! Picks one of a generator's moves, each as likely as any other.
//!
//! In general the moves go to the runtime's buffer, and one is drawn from there. But a few batches that no loop repeats are
//! held in variables, and one move is picked from them with no branch:
//!
//! ```text
//! before:  emit #1(each) for each of a; emit #2(each) for each of b; draw()
//! after:   let n = random(count(a) + count(b)); let is_second = count(a) <= n
//!          effect = select(is_second, 2, 1); site = pick(select(is_second, b, a), n - select(is_second, count(a), 0))
//! ```
//!
//! Both ways number the moves alike, so one random number picks the same move.

use ludc_ir::{Binary, Bounds, Class, Expr, Op, SiteSet, Type, Var};

use super::pool::{Parts, Pool, split};
use crate::context::{Context, steps};

/// The most words of sets that are held in variables.
const MOST_WORDS: usize = 18;

pub(super) struct Chooser {
    /// Where the move is left.
    pub effect: Var,
    pub arguments: Vec<Var>,
    /// The block to leave if there is no move.
    none: Var,
}

/// A batch whose sites, and whose arguments that are no constants, have been put in variables.
struct Held {
    effect: u32,
    moving: u32,
    is_one_move: bool,
    /// A set or a word.
    sites: Expr,
    bases: Vec<Expr>,
}

impl Chooser {
    pub fn new(cx: &mut Context, arguments: usize, none: Var) -> Self {
        let mut local = |name| cx.vars.add(name, Type::Int, Class::Local);
        Self { effect: local("effect"), arguments: (0..arguments).map(|_| local("chosen")).collect(), none }
    }

    pub fn generate(moves: &Expr) -> Expr {
        Expr::seq([Expr::new(Op::ClearMoves, []), moves.clone()])
    }

    /// Takes a move from the buffer.
    pub fn draw(&self) -> Expr {
        let arguments = (0..).zip(&self.arguments).map(|(at, argument)| argument.set(Expr::new(Op::Drawn(at), [])));
        let draw = [self.effect.set(Expr::new(Op::Draw, [])), self.effect.get().less(0).then(self.none.leave())];
        Expr::seq(draw.into_iter().chain(arguments))
    }

    fn through_buffer(&self, moves: &Expr) -> Expr {
        Expr::seq([Self::generate(moves), self.draw()])
    }

    /// `moves` is a generator that the pool serves.
    pub fn take_from(&self, cx: &mut Context, pool: &Pool, moves: &Expr) -> Expr {
        let Some(Parts { batch, others, count }) = split(moves) else { return self.choose(cx, moves) };
        let (&Op::EmitAll { effect, moving }, [_, bases @ ..]) = batch.parts() else { return self.choose(cx, moves) };
        let site = cx.vars.add("site", Type::Int, Class::Bound);
        let [chosen, other] = ["chosen", "other"].map(|name| cx.vars.add(name, Type::Unit, Class::Marker));
        let held = [Held { effect, moving, is_one_move: false, sites: Expr::no_sites(), bases: bases.to_vec() }];
        if others.is_unit() {
            return site.bind(pool.draw(cx, &count, self.none), self.take(&held, &[], &site.get()));
        }
        let taken =
            site.bind(pool.draw(cx, &count, other), Expr::seq([self.take(&held, &[], &site.get()), chosen.leave()]));
        chosen.block(Expr::seq([other.block(taken), self.choose(cx, &others).seldom()]))
    }

    pub fn choose(&self, cx: &mut Context, moves: &Expr) -> Expr {
        match moves.parts() {
            _ if !emits(moves) => return Expr::seq([moves.clone(), self.none.leave()]),
            (Op::If | Op::Switch | Op::Let(_), [first, rest @ ..]) if !emits(first) => {
                let rest: Vec<_> = rest.iter().map(|moves| self.choose(cx, moves)).collect();
                return moves.with_args(std::iter::once(first.clone()).chain(rest));
            }
            _ => {}
        }
        let (mut held, mut locals) = (Vec::new(), Vec::new());
        match self.hold(cx, moves, &mut held, &mut locals) {
            Some(code) if self.can_pick_among(cx, &mut held) => {
                let code = Expr::seq([code, self.pick(cx, &held)]);
                let code = locals.iter().fold(code, |code, local: &Var| local.bind(Expr::zero(local.ty), code));
                // Both ways pick the same move. On the VM, each selection would be an instruction of its own.
                if held.len() == 1 {
                    code
                } else {
                    Expr::new(Op::IsNative, []).choose(code, self.through_buffer(moves))
                }
            }
            _ => self.through_buffer(moves),
        }
    }

    /// Gives the batches one type, sets or words, and tells whether they are few enough.
    fn can_pick_among(&self, cx: &Context, held: &mut [Held]) -> bool {
        let is_word = |batch: &Held| batch.sites.ty() == Type::Int;
        if !held.iter().any(is_word) {
            return held.len() == 1 || held.len() * cx.sites.div_ceil(64) <= MOST_WORDS;
        }
        let fits = held.iter().all(|batch| is_word(batch) || batch.is_one_move || cx.sites <= 64);
        held.iter_mut().filter(|batch| !is_word(batch)).for_each(|batch| batch.sites = batch.sites.field(0..64));
        fits
    }

    /// The generator with each batch put in variables, unless a loop repeats one.
    fn hold(&self, cx: &mut Context, code: &Expr, held: &mut Vec<Held>, locals: &mut Vec<Var>) -> Option<Expr> {
        let once = Expr::from(SiteSet::first(1));
        let (effect, moving, sites, bases) =
            match code.parts() {
                _ if !emits(code) => return Some(code.clone()),
                (op, _) if op.is_loop() || held.len() > MOST_WORDS => return None,
                (&Op::Emit(effect), bases) => (effect, 0, &once, bases),
                (&Op::EmitAll { effect, moving }, [sites, bases @ ..]) => (effect, moving, sites, bases),
                (_, args) => {
                    return Some(code.with_args(
                        args.iter().map(|arg| self.hold(cx, arg, held, locals)).collect::<Option<Vec<_>>>()?,
                    ));
                }
            };
        let mut assignments = Vec::new();
        let mut keep = |value: &Expr| {
            let local = cx.vars.add("batch", value.ty(), Class::Local);
            locals.push(local);
            assignments.push(local.set(value));
            local.get()
        };
        let sites = keep(sites);
        let bases = bases.iter().map(|base| if base.is_constant() { base.clone() } else { keep(base) }).collect();
        held.push(Held { effect, moving, is_one_move: matches!(code.op(), Op::Emit(_)), sites, bases });
        Some(Expr::seq(assignments))
    }

    fn pick(&self, cx: &mut Context, held: &[Held]) -> Expr {
        let mut bindings: Vec<(Var, Expr)> = Vec::new();
        let mut name = |name: &str, value: Expr| {
            let var = cx.vars.add(name, value.ty(), Class::Bound);
            bindings.push((var, value));
            var.get()
        };
        let mut before = vec![Expr::from(0)];
        let are_words = held[0].sites.ty() == Type::Int;
        for batch in held {
            let count = if are_words { batch.sites.ones_in(-1) } else { batch.sites.count() };
            before.push(name("moves", count.plus(&before[before.len() - 1])));
        }
        let total = &before[held.len()];
        let chosen = name("chosen", Expr::seq([total.equals(0).then(self.none.leave()), total.unary(Op::Random)]));
        let reached: Vec<_> = before[1..held.len()].iter().map(|before| before.at_most(&chosen)).collect();
        let sites = select(&reached, held.iter().map(|batch| batch.sites.clone()));
        let rank = chosen.minus(select(&reached, before.iter().cloned()));
        let site = name("site", if are_words { sites.nth_one(rank) } else { Expr::new(Op::Pick, [sites, rank]) });
        bindings.iter().rev().fold(self.take(held, &reached, &site), |code, (var, value)| var.bind(value, code))
    }

    /// Leaves the move of the last batch that has been `reached`.
    fn take(&self, held: &[Held], reached: &[Expr], site: &Expr) -> Expr {
        let argument = |(at, argument): (usize, &Var)| {
            let is_moving = |batch: &Held| batch.moving >> at & 1 == 1;
            let base = select(reached, held.iter().map(|batch| batch.bases.get(at).cloned().unwrap_or(0.into())));
            argument.set(
                select(reached, held.iter().map(|batch| if is_moving(batch) { site.clone() } else { 0.into() }))
                    .plus(base),
            )
        };
        let effect = self.effect.set(select(reached, held.iter().map(|batch| i64::from(batch.effect).into())));
        Expr::seq(self.arguments.iter().enumerate().map(argument).chain([effect]))
    }
}

fn emits(code: &Expr) -> bool {
    code.writes().contains(Var::MOVES)
}

/// The first value, or the one after the last test that holds. Once a test fails, so do all the later ones.
fn select(tests: &[Expr], mut values: impl Iterator<Item = Expr>) -> Expr {
    let mut previous = values.next().expect("there is a batch");
    tests.iter().zip(values).fold(previous.clone(), |earlier, (test, value)| {
        if std::mem::replace(&mut previous, value.clone()) == value { earlier } else { test.select(value, earlier) }
    })
}

/// If the generator ends with moves that are only there when a counter has one value, such as a swap: that test, and
/// the generator without them.
pub(super) fn without_rare_move<'a>(cx: &Context, moves: &'a Expr) -> Option<(&'a Expr, Expr)> {
    fn is_rare(cx: &Context, test: &Expr) -> bool {
        match test.parts() {
            (Op::And, [a, b]) => is_rare(cx, a) || is_rare(cx, b),
            (Op::Binary(Binary::Eq), [a, b]) => {
                a.as_var().is_some() && b.is_constant() && !cx.bounds(a).is_within(Bounds::of_width(1))
            }
            _ => false,
        }
    }
    let (last, usual) = steps(moves).split_last().filter(|(_, usual)| !usual.is_empty())?;
    let (Op::If, [test, _, otherwise]) = last.parts() else { return None };
    let is_fixed = test.is_speculable() && !test.reads().depends_on_any(moves.writes());
    (otherwise.is_unit() && is_fixed && is_rare(cx, test)).then(|| (test, Expr::seq(usual.iter().cloned())))
}

/// The effects that a generator's moves have, in order.
pub(super) fn emitted(moves: &Expr) -> Vec<u32> {
    let mut effects = Vec::new();
    moves.visit(&mut |expr| {
        if let Op::Emit(effect) | Op::EmitAll { effect, .. } = *expr.op() {
            effects.push(effect);
        }
    });
    effects.sort_unstable();
    effects.dedup();
    effects
}
