//! Small random changes to the draws of a game. Each is as likely as the change that undoes it.

use ludc_runtime::Draw;

use crate::dice_cup::DiceCup;

pub(super) fn outcomes_of(draws: &[Draw]) -> Vec<u32> {
    draws.iter().map(|draw| draw.outcome).collect()
}

/// The outcomes of some draws, with the one at `index` drawn again.
///
/// Draws among `n`, `n - 1`, `n - 2`… deal from a pile: each outcome is a place among the cards that are left (a Lehmer
/// code). To change one outcome would shift every later card, so the card is exchanged with another instead.
pub(super) fn redrawn(draws: &[Draw], index: usize, dice: &mut DiceCup) -> Vec<u32> {
    let follows = |at: &usize| draws[at - 1].count == draws[*at].count + 1;
    let first = index - (1..=index).rev().take_while(follows).count();
    let end = index + 1 + (index + 1..draws.len()).take_while(follows).count();
    let pile = || Vec::from_iter(0..draws[first].count);

    let mut left = pile();
    let mut order: Vec<u32> = draws[first..end].iter().map(|draw| left.remove(draw.outcome as usize)).collect();
    order.append(&mut left);
    let other = dice.below(order.len());
    order.swap(index - first, other);

    let mut outcomes = outcomes_of(draws);
    left = pile();
    for (outcome, card) in outcomes[first..end].iter_mut().zip(order) {
        let place = left.partition_point(|&lower| lower < card);
        left.remove(place);
        *outcome = place as u32;
    }
    outcomes
}
