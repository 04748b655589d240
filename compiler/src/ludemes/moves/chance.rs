//! Dice, and moves chosen by chance.

use ludc_ir::Table;

use super::prelude::*;
use crate::lower::{chance, dice};

/// Rolls all the dice. In a `then` that happens after the player has chosen. Among the moves of `(play …)` it happens as
/// the turn begins, before they choose.
///
/// ```lud
/// (do (roll) next:(move Add (to (sites Empty) if:(< (to) (count Pips)))))
/// ```
#[ludeme("roll")]
fn roll(cx: &Lowering, then: Option<Then>) -> Moves {
    let rolled = dice::roll(cx);
    followed_by(cx.offer(rolled).done(), then)
}

/// The moves for each die, with `(pips)` as what it shows. Each move uses its die up, which then shows no pips.
#[ludeme("forEach Die")]
fn for_each_die(
    cx: &Lowering,
    /// Which set of dice: the first, if left out.
    set: Option<i32>,
    /// Two or three dice may also be used as their sum.
    #[named]
    combined: Option<Bool>,
    /// A double is played twice over. This uses `(var)`.
    #[named]
    replay_double: Option<Bool>,
    /// What must hold of `(pips)`.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
    moves: Lazy<Moves>,
    then: Option<Then>,
) -> Moves {
    let (all_dice, shown, double) = (cx.equipment.die_sites(), cx.state.dice, cx.names.variable(None));
    let Some(dice) = all_dice.chunk_by(|a, b| a.container == b.container).nth(set.unwrap_or(0) as usize) else {
        return Moves::none();
    };
    let (first, count) = (dice[0].index, dice.len());
    let replays = replay_double
        .unwrap_or(false.into())
        .and(Bool::all_of(dice[1..].iter().map(|die| shown.load(die.index).equals(shown.load(first)))));
    // After the single dice come the sums, each as a bit for each of its dice.
    let sums: &[i32] = match count {
        2 => &[0b11],
        3 => &[0b111, 0b011, 0b101, 0b110],
        _ => &[],
    };
    let choices = combined.unwrap_or(false.into()).choose(Int::from(count + sums.len()), count);
    let all = cx.code.range("choice", 0, &choices, |choice| {
        let is_single = Bool::from(choices.as_int() == Some(count as i64)).or(choice.less(count));
        let summed =
            |die: usize| Table::of_ints("summed", sums.iter().copied(), 0).at(choice.minus(count)).has_bit(die);
        let sum = Int::sum_of((0..count.min(3)).map(|die| summed(die).choose(shown.load(first + die), 0)));
        let are_unused =
            Bool::all_of((0..count.min(3)).map(|die| summed(die).negated().or(shown.load(first + die).differs(0))));
        cx.code.bind("pips", is_single.choose(shown.load(choice.plus(first)), sum), |pips| {
            let used = cx.actions().act([choice.clone()], |[choice]| {
                let each = seq((0..count.min(3)).map(|die| summed(die).then(shown.store(first + die, 0))));
                let site = choice.plus(dice[0].site);
                seq([
                    is_single.choose(shown.store(choice.plus(first), 0), each),
                    cx.actions().note_action(&site, &site),
                ])
            });
            let noted = cx.actions().act([double.get().equals(-1).choose(pips, -1)], |[pips]| double.set(pips));
            let restored = seq(all_dice.iter().map(|die| {
                double.get().at_most(die.faces.len()).then(dice::turn_die(cx, die, &double.get().minus(1)))
            }));
            let doubled = is_single.then(replays.choose(noted, double.get().differs(-1).then(restored)));
            let after = seq([used, doubled]);
            let moves = amend(&cx.given(&[(Register::Pips, pips)], &moves), &mut |offer| offer.before(&after).done());
            is_single.or(are_unused).and(cx.holds(&[(Register::Pips, pips)], &condition)).then(moves)
        })
    });
    followed_by(all, then)
}

/// One of several lists of moves, chosen by chance.
#[ludeme("random", uses(luck))]
fn weighted(
    cx: &Lowering,
    /// How likely each is.
    weights: Vec<Float>,
    choices: Vec<Moves>,
) -> Moves {
    const SCALE: i32 = 1 << 30;
    let weights = &weights[..weights.len().min(choices.len())];
    let (total, drawn) = (weights.iter().sum::<f64>(), chance::random(cx, &SCALE.into(), 0));
    let limits = weights.iter().scan(0.0, |sum, weight| {
        *sum += weight;
        Some((*sum / total * f64::from(SCALE)) as i32)
    });
    let ranked: Vec<_> = limits.zip(choices).collect();
    cx.code.bind("drawn", drawn, |drawn| {
        let mut ranked = ranked.into_iter().rev();
        let last = maybe(ranked.next().map(|(_, moves)| moves));
        ranked.fold(last, |later, (limit, moves)| drawn.less(limit).choose(moves, later))
    })
}

/// Some of these moves, each drawn afresh from all of them.
#[ludeme("random", uses(luck))]
fn sampled(cx: &Lowering, moves: Moves, #[named] num: Int) -> Moves {
    let total = cx.code.count_moves(&moves);
    cx.code.bind("total", total, |total| {
        cx.code.range("draw", 0, num.min(total), |draw| {
            let chosen = chance::random(cx, total, draw);
            cx.code.local("skipped", chosen, |left| {
                consume(&moves, &mut |offer| seq([left.increase(-1).into(), left.get().equals(-1).then(offer.done())]))
            })
        })
    })
}
