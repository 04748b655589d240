//! Splits a player's moves into a generator and effects.
//!
//! A move's actions run only if it is played. Until then it is the index of its effect and the few numbers that the
//! effect needs from the generator.

use ludc_ir::typed::*;
use ludc_ir::{Class, Effect, Expr, MAX_ARGUMENTS, MoveKind, Op, Turn, Type, Var};
use rustc_hash::FxHashMap;

use super::{Lowering, legal, simultaneous, turn};
use crate::code::{Offer, self_contained, without_deferral, yields};
use crate::diagnostics::Limited;
use crate::position::Features;
use crate::scope::Purpose;

struct Splitter<'a> {
    cx: &'a Lowering<'a>,
    effects: Vec<Effect>,
    /// One move may stand in several places of the generator.
    emitted: FxHashMap<(Expr, Expr), Expr>,
}

fn free_variables(code: &Expr) -> impl Iterator<Item = Var> + '_ {
    code.reads().iter().filter(|var| matches!(var.class, Class::Bound | Class::Local))
}

/// A test as the part to make now and the part that may wait.
fn parted(test: &Expr) -> (Expr, Expr) {
    match test.parts() {
        (Op::Deferred, [later]) if free_variables(later).all(|var| var.ty == Type::Int) => (true.into(), later.clone()),
        (Op::And, [first, second]) => {
            let (first, second) = (parted(first), parted(second));
            (first.0.and(second.0), first.1.and(second.1))
        }
        _ => (without_deferral(test), true.into()),
    }
}

impl Splitter<'_> {
    fn split(&mut self, code: &Expr, guard: &Expr) -> Expr {
        match (Offer::of(code), code.parts()) {
            _ if !yields(code) => code.clone(),
            (Some(offer), _) => {
                let key = (code.clone(), guard.clone());
                self.emitted.get(&key).cloned().unwrap_or_else(|| {
                    let emit = self.effect(&offer, guard, false);
                    self.emitted.entry(key).or_insert(emit).clone()
                })
            }
            (_, (Op::If, [test, then, otherwise])) => {
                let (now, later) =
                    if otherwise.is_unit() { parted(test) } else { (without_deferral(test), true.into()) };
                now.choose(self.split(then, &guard.and(later)), self.split(otherwise, guard))
            }
            _ => code.map(|part| self.split(part, guard)),
        }
    }

    fn effect(&mut self, offer: &Offer, guard: &Expr, is_forced: bool) -> Expr {
        let kind = Bool::from(offer.decision).choose(&offer.label.kind, MoveKind::Other);
        let label = ludc_ir::Label { kind, ..offer.label.clone() }.map(|part| part.ir().clone());
        let body = if self.cx.features.simultaneous {
            self.cx.code.settle(&offer.actions)
        } else {
            turn::played(self.cx, offer, is_forced)
        }
        .into_ir();
        let mut effect = Effect { source: offer.source, arguments: Vec::new(), guard: guard.clone(), label, body };
        let mut needed: Vec<Var> = effect.bodies_mut().flat_map(|body| free_variables(body)).collect();
        needed.sort_unstable();
        needed.dedup();
        if needed.len() > MAX_ARGUMENTS || needed.iter().any(|var| var.ty != Type::Int) {
            let message = format!(
                "ludc cannot yet run a move that depends on a set, or on over {MAX_ARGUMENTS} numbers, of the loops round it"
            );
            let origin = self.cx.code.origins()[offer.source.0 as usize];
            self.cx
                .diagnostics
                .report_at(origin, ludc_grammar::Diagnostic::error(ludc_grammar::Code::Unsupported, message));
        }
        for &var in &needed {
            let argument = self.cx.code.vars_mut().add_like(var, Class::Bound);
            effect.bodies_mut().for_each(|body| *body = body.substitute(var, &argument.get()));
            effect.arguments.push(argument);
        }
        self.effects.push(effect);
        Expr::new(Op::Emit(self.effects.len() as u32 - 1), needed.into_iter().map(Var::get))
    }
}

pub(super) fn turn(cx: &Lowering, mover: usize) -> Limited<Turn> {
    let cx = &cx.in_turn(mover, Purpose { effects: true, ..Purpose::default() });
    let moves = match cx.features {
        Features { simulation: true, .. } => simultaneous::simulated_step(cx),
        Features { simultaneous: true, .. } => simultaneous::choices(cx),
        _ => legal::legal_moves(cx),
    };
    cx.limits.check()?;
    let (generator, pass) = (self_contained(&moves), turn::forced_pass(cx));
    let mut splitter = Splitter { cx, effects: Vec::new(), emitted: FxHashMap::default() };
    splitter.effect(&pass, &true.into(), true);
    let moves = splitter.split(generator.ir(), &true.into());
    let effects = splitter.effects;
    let finish = turn::finish(cx);
    let finish = if cx.features.simultaneous { simultaneous::after_choice(cx, finish) } else { finish };
    let finish = match turn::watchers_part(cx) {
        part if part.is_empty() => finish,
        part => seq([part, finish]),
    };
    Ok(Turn { mover: Some(mover), moves, effects, finish: finish.into_ir() })
}
