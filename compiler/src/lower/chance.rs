//! Random numbers. The legal moves must depend on the position alone, so their chance is drawn beforehand and kept in it.

use ludc_ir::typed::*;

use super::Lowering;
use crate::check::Lazy;
use crate::position::State;
use crate::scope::Chance;

/// The chance that holds here, unless it is drawn on the spot. The legal moves use what the position holds, so that
/// listing them twice gives the same list.
pub(super) fn drawn(cx: &Lowering) -> Option<Chance> {
    let State { luck, rolled, .. } = cx.state;
    let held = || Chance {
        luck: luck.get(),
        faces: (0..cx.code.vars()[rolled.var()].len).map(|die| rolled.load(die)).collect(),
    };
    cx.scope.chance.clone().or_else(|| (!cx.scope.purpose.in_play).then(held))
}

/// Lowers `body`, in which `rule` gives the same result each time that it is worked out.
pub fn with_chance_drawn(cx: &Lowering, rule: &Lazy<Moves>, body: impl FnOnce(&Lowering) -> Moves) -> Moves {
    let (mut chance, mut draws) = (drawn(cx), Vec::new());
    if chance.is_none() && (cx.features.luck || rule.mentions("roll")) {
        let rolls = cx.equipment.die_sites().into_iter().map(|die| die.roll());
        let values = std::iter::once(Int::from(i32::MAX).random_below()).chain(rolls);
        draws = values.map(|value| (cx.code.unknown("drawn"), value)).collect();
        chance = Some(Chance { luck: draws[0].0.get(), faces: draws[1..].iter().map(|draw| draw.0.get()).collect() });
    }
    let body = cx.scoped(|cx| {
        cx.scope.chance = chance;
        body(cx)
    });
    draws.into_iter().fold(body, |body, (name, value)| if body.uses(name) { name.bind(value, body) } else { body })
}

/// A random number in `0..count`. Two draws by one ludeme in one scope differ in `draw`.
pub fn random(cx: &Lowering, count: &Int, draw: impl Into<Int>) -> Int {
    let Some(Chance { luck, .. }) = drawn(cx) else { return count.random_below() };
    let seed = luck.mix(i64::from(cx.code.source().0)).mix(draw);
    let numbers = cx.scope.registers.iter().flatten();
    let hash = numbers.fold(seed, |hash, value| hash.mix(value));
    hash.bit_and(i32::MAX).modulo(count)
}
