//! Rejection sampling: draws a piece and one of the moves that it could have at most, and works out that piece's alone.
//!
//! ```text
//! before:  for from in rooks { emit #1(from, each) for each of slide(from) }; draw()
//! after:   let n = random(14 * count(rooks)); let from = pick(rooks, n / 14)
//!          if n % 14 < count(slide(from)) { play #1(from, pick(slide(from), n % 14)) } else { try again }
//! ```
//!
//! Each legal move is hit by exactly one number, so all are equally likely in each try. After a few misses the moves are
//! listed after all, which also finds out when there is none. It pays where there are many pieces, or the sets are wide.
//! How often a try misses only shows in play, so a game whose tries have cost more than listing goes back to that.

use ludc_ir::{Bounds, Class, Expr, Intrinsic, Op, SiteSet, Type, Var};

use crate::context::Context;
use crate::rename::freshen;

const MOST_TRIES: i32 = 10;
/// How many tries a move is taken to need, and the instructions of each besides its rule's, misses included.
const USUAL_TRIES: usize = 3;
const COST_OF_TRY: usize = 130;
/// A try costs this much credit. A sampled move earns what its listing is worth in tries, and a listed move earns one.
const PRICE_OF_TRY: i64 = 4;
pub(super) const FIRST_CREDIT: i64 = 12 * PRICE_OF_TRY;

/// A part of a generator that can be drawn from.
struct Part {
    /// At least as many as it has moves.
    chances: Expr,
    /// Leaves the block of the draw with the move that has the number in `rank`, if there is one.
    attempt: Expr,
}

pub(super) struct Sampler {
    /// What is worked out before any try.
    bindings: Vec<(Var, Expr)>,
    parts: Vec<Part>,
    /// The instructions that listing the moves takes, besides the costly tests, which either way seldom matter.
    pub listing_cost: usize,
    effect: Var,
    arguments: Vec<Var>,
    rank: Var,
    chosen: Var,
    tries: Var,
}

impl Sampler {
    /// The move is left in `effect` and `arguments`. There is none unless the generator has a bound on each part's moves.
    pub fn new(cx: &mut Context, moves: &Expr, effect: Var, arguments: &[Var]) -> Option<Self> {
        moves.writes().iter().all(|var| var == Var::MOVES).then_some(())?;
        let [rank, tries] = ["rank", "tries"].map(|name| cx.vars.add(name, Type::Int, Class::Local));
        let chosen = cx.vars.add("chosen", Type::Unit, Class::Marker);
        let (bindings, parts, arguments) = (Vec::new(), Vec::new(), arguments.to_vec());
        let mut sampler = Self { bindings, parts, listing_cost: 0, effect, arguments, rank, chosen, tries };
        let moves = freshen(cx.vars, moves);
        sampler.split(cx, &moves, &true.into(), &true.into())?;
        Some(sampler).filter(|sampler| !sampler.parts.is_empty())
    }

    pub fn cost(&self, cx: &Context) -> usize {
        let before = self.bindings.iter().map(|(_, value)| cx.cost(value)).sum::<usize>();
        let mut attempts: Vec<usize> = self.parts.iter().map(|part| cx.cost(&part.attempt)).collect();
        attempts.sort_unstable();
        before
            + 4 * self.parts.len()
            + USUAL_TRIES * (COST_OF_TRY + 3 * self.parts.len() + attempts[attempts.len() / 2])
    }

    fn named(&mut self, cx: &mut Context, name: &str, value: Expr) -> Expr {
        if value.is_atom() {
            return value;
        }
        let var = cx.vars.add(name, value.ty(), Class::Bound);
        self.bindings.push((var, value));
        var.get()
    }

    /// The code runs if both tests hold. The first is known before any try, and the second is made by a try.
    fn split(&mut self, cx: &mut Context, code: &Expr, is_open: &Expr, is_allowed: &Expr) -> Option<()> {
        let (chances, attempt) = match code.parts() {
            (Op::Unit, _) => return Some(()),
            (Op::Seq, steps) => return steps.iter().try_for_each(|step| self.split(cx, step, is_open, is_allowed)),
            (&Op::Let(var), [value, body]) if value.is_speculable() && !body.writes().contains(var) => {
                self.listing_cost += cx.cost(value);
                cx.populations.extend((var.ty == Type::Sites).then(|| (var, cx.population(value))));
                self.bindings.push((var, value.clone()));
                return self.split(cx, body, is_open, is_allowed);
            }
            (Op::If, [test, then, otherwise]) if test.is_inert() => {
                return [(test.clone(), then), (test.negated(), otherwise)].into_iter().try_for_each(|(test, arm)| {
                    if arm.is_unit() || !test.is_speculable() {
                        return self.split(cx, arm, is_open, &is_allowed.and(test));
                    }
                    let is_open = self.named(cx, "is_open", is_open.and(test));
                    self.split(cx, arm, &is_open, is_allowed)
                });
            }
            (&Op::For(site), [sites, body]) if sites.ty() == Type::Sites && sites.is_speculable() => {
                let (most, sites) = (most_moves(body)?.max(1), self.named(cx, "pieces", sites.clone()));
                let piece = Expr::new(Op::Pick, [sites.clone(), self.rank.get().divided_by(most)]);
                let among_own = Expr::seq([self.rank.set(self.rank.get().modulo(most)), self.counting_down(cx, body)]);
                (sites.count().times(most), site.bind(piece.unary(Op::Within(cx.vars[site].bounds)), among_own))
            }
            (Op::EmitAll { .. }, [sites, ..]) if origin(sites).is_speculable() && sites.is_inert() => {
                let origin = self.named(cx, "pieces", origin(sites).clone());
                let site = Expr::new(Op::Pick, [origin.clone(), self.rank.get()]);
                (origin.count(), cx.named("site", &site, |_, site| holds(sites, site).then(self.take(code, site))))
            }
            (Op::Emit(_), _) => (1.into(), self.take(code, &0.into())),
            _ => return None,
        };
        self.listing_cost += cx.cost(code);
        let attempt = freshen(cx.vars, &is_allowed.then(attempt));
        self.parts.push(Part { chances: is_open.select(chances, 0), attempt });
        Some(())
    }

    /// The generator, made to stop at the move that has `rank` moves before it.
    fn counting_down(&self, cx: &mut Context, code: &Expr) -> Expr {
        let rank = self.rank;
        match code.parts() {
            _ if !code.writes().contains(Var::MOVES) => code.clone(),
            (Op::Emit(_), _) => Expr::seq([rank.get().equals(0).then(self.take(code, &0.into())), rank.increase(-1)]),
            (Op::EmitAll { .. }, [sites, ..]) => cx.named("targets", sites, |cx, sites| {
                let site = Expr::new(Op::Pick, [sites.clone(), rank.get()]);
                let taken = cx.named("site", &site, |_, site| self.take(code, site));
                Expr::seq([rank.get().less(sites.count()).then(taken), rank.set(rank.get().minus(sites.count()))])
            }),
            _ => code.map(|part| self.counting_down(cx, part)),
        }
    }

    /// Leaves the draw with the move that an `emit` has for a site.
    fn take(&self, emit: &Expr, site: &Expr) -> Expr {
        let (effect, moving, bases) = match emit.parts() {
            (&Op::EmitAll { effect, moving }, [_, bases @ ..]) => (effect, moving, bases),
            (&Op::Emit(effect), bases) => (effect, 0, bases),
            _ => unreachable!("it is an emit"),
        };
        let argument = |(at, argument): (usize, &Var)| {
            let base = bases.get(at).cloned().unwrap_or(0.into());
            argument.set(if moving >> at & 1 == 1 { site.plus(base) } else { base })
        };
        Expr::seq(
            self.arguments
                .iter()
                .enumerate()
                .map(argument)
                .chain([self.effect.set(i64::from(effect)), self.chosen.leave()]),
        )
    }

    /// Gives `body` the code that chooses a move, which it may run again if it refuses one. `generate` lists the moves,
    /// and `draw` takes one from that list.
    pub fn around(
        mut self,
        cx: &mut Context,
        credit: Var,
        [generate, draw]: [Expr; 2],
        body: impl FnOnce(Expr) -> Expr,
    ) -> Expr {
        let worth = (self.listing_cost * USUAL_TRIES / self.cost(cx)).clamp(2 * USUAL_TRIES, 2 * MOST_TRIES as usize);
        let (parts, mut before) = (std::mem::take(&mut self.parts), vec![Expr::from(0)]);
        for part in &parts {
            let sum = self.named(cx, "chances", part.chances.plus(&before[before.len() - 1]));
            before.push(sum);
        }
        let (total, rank, tries) = (&before[parts.len()], self.rank, self.tries);
        let part = Expr::sum_of(before[1..parts.len()].iter().map(|before| before.at_most(rank).to_int()));
        let attempts = parts
            .iter()
            .zip(&before)
            .map(|(part, before)| Expr::seq([rank.set(rank.get().minus(before)), part.attempt.clone()]));
        let part = part.unary(Op::Within(Bounds::below(parts.len())));
        let one_try = rank.bind(total.unary(Op::Random), part.switch(attempts));

        let spent = cx.vars.add("spent", Type::Unit, Class::Marker);
        let all_tries = Expr::seq([
            tries.get().at_most(0).then(spent.leave()),
            tries.increase(-1),
            credit.increase(-PRICE_OF_TRY),
            one_try,
        ]);
        let listed = Expr::seq([tries.get().equals(0).then(Expr::seq([tries.set(-1), generate])), draw]).seldom();
        let choose =
            self.chosen.block(Expr::seq([spent.block(all_tries.unary(Op::Loop(Some(MOST_TRIES as u32 + 1)))), listed]));
        let is_tried = total.differs(0).and(credit.get().greater(0));
        let granted = is_tried.choose(
            Expr::seq([credit.increase(worth as i64 * PRICE_OF_TRY), MOST_TRIES.into()]),
            Expr::seq([credit.increase(1), 0.into()]),
        );
        let code = tries.bind(granted, body(choose));
        self.bindings.iter().rev().fold(code, |code, (var, value)| var.bind(value, code))
    }
}

/// The most moves that the code can add, if that is known and small.
fn most_moves(code: &Expr) -> Option<usize> {
    match code.parts() {
        _ if !code.writes().contains(Var::MOVES) => Some(0),
        (Op::Emit(_), _) => Some(1),
        (Op::EmitAll { .. }, [sites, ..]) => most_sites(sites),
        (Op::If, [_, a, b]) => Some(most_moves(a)?.max(most_moves(b)?)),
        (Op::For(_), [sites, body]) => Some(most_sites(sites)? * most_moves(body)?),
        (Op::Seq | Op::Let(_) | Op::Block(_), parts) => parts.iter().map(most_moves).sum(),
        _ => None,
    }
    .filter(|&most| most <= 256)
}

fn most_sites(sites: &Expr) -> Option<usize> {
    match sites.parts() {
        (Op::Single, _) => Some(1),
        (Op::Row(table), _) => table.0.iter().map(SiteSet::len).max(),
        (Op::Intrinsic(Intrinsic::Slide(rays)), _) => rays.0.iter().map(|rays| rays.iter().map(Vec::len).sum()).max(),
        (Op::Intersect, [a, b]) => most_sites(a).into_iter().chain(most_sites(b)).min(),
        (Op::Without | Op::Filter(_), [sites, _]) | (Op::Let(_), [_, sites]) => most_sites(sites),
        (Op::Union, [a, b]) => Some(most_sites(a)? + most_sites(b)?),
        _ => None,
    }
}

/// The set that a batch's sites are chosen from, before any step is looked at.
fn origin(sites: &Expr) -> &Expr {
    let has_steps = || sites.mentions(&|part| matches!(part.op(), Op::Shift(_) | Op::Intrinsic(_) | Op::Filter(_)));
    match sites.parts() {
        (Op::Intersect | Op::Without | Op::Filter(_), [first, _])
            if !matches!(first.op(), Op::Shift(_)) && has_steps() =>
        {
            if *first.op() == Op::Intersect && first.args()[1].is_constant() {
                origin(&first.args()[0])
            } else {
                origin(first)
            }
        }
        _ => sites,
    }
}

/// Whether a site is in a set, without working out the set's other sites.
fn holds(sites: &Expr, site: &Expr) -> Expr {
    match sites.parts() {
        (Op::Intersect, [a, b]) => holds(a, site).and(holds(b, site)),
        (Op::Without, [a, b]) => holds(a, site).and(holds(b, site).negated()),
        (Op::Union, [a, b]) => holds(a, site).or(holds(b, site)),
        (&Op::Shift(by), [sites]) => holds(sites, &site.minus(by)),
        _ => sites.contains(site),
    }
}
