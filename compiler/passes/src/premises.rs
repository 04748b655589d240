//! Tells each effect what its generator has already made sure of, such as that the target is empty.

use ludc_ir::{Class, Expr, Turn, Var};

use crate::context::Context;
use crate::propagate::{Fact, facts_at_moves, propagate_given};
use crate::rename::replace;

pub(crate) fn apply_premises(cx: &mut Context, turn: &mut Turn, known: &[(Var, i64)]) {
    let mut premises: Vec<Option<Vec<Fact>>> = vec![None; turn.effects.len()];
    premises[0] = Some(Vec::new());
    // While the generator looks ahead, the position is not the one that the effect will find.
    let is_lasting = |var: Var| var.class == Class::State && !turn.moves.writes().contains(var);
    facts_at_moves(cx, &turn.moves, known, &mut |effect, values, facts| {
        let arguments = turn.effects[effect].arguments.iter().copied().zip(values);
        let names: rustc_hash::FxHashMap<Var, Var> = arguments
            .clone()
            .filter_map(|(argument, value)| {
                Some((value.as_var().filter(|&var| var.class == Class::Bound || is_lasting(var))?, argument))
            })
            .collect();
        let carries_over = |(expr, value): &&Fact| {
            value.is_constant() && expr.reads().iter().all(|var| is_lasting(var) || names.contains_key(&var))
        };
        let mut here: Vec<Fact> =
            facts.iter().filter(carries_over).map(|(expr, value)| (replace(expr, &names), value.clone())).collect();
        here.extend(
            arguments.filter(|(_, value)| value.is_constant()).map(|(argument, value)| (argument.get(), value.clone())),
        );
        premises[effect].get_or_insert_with(|| here.clone()).retain(|fact| here.contains(fact));
    });
    for (effect, premises) in turn.effects.iter_mut().zip(premises) {
        match premises {
            Some(premises) => effect.bodies_mut().for_each(|body| *body = propagate_given(cx, body, known, &premises)),
            None => (effect.guard, effect.body) = (true.into(), Expr::unit()),
        }
    }
}
