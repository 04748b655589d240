//! Dice. Each is a piece on a site of its own, and its state is the index of the face that it shows.
//!
//! Ludii rolls while it lists the legal moves. Here that roll is made beforehand and kept in the position, so that the
//! legal moves depend on the position alone.

use ludc_ir::typed::*;

use super::{Lowering, chance};
use crate::code::maybe;
use crate::equipment::DieSite;
use crate::position::{Added, Mark, Place};

pub(super) fn place_dice(cx: &Lowering) -> Statement {
    let placed = cx.equipment.die_sites().into_iter().map(|die| {
        let added = cx.actions().add(&Place::new(None, &die.site.into()), &Added::one(&die.piece.into()));
        seq([cx.code.settle(&added), cx.state.dice.store(die.index, die.pips(&0.into()))])
    });
    seq(placed)
}

/// Sets `(count Pips)` of each set of dice to the sum of `pips` over it.
fn sum_pips(cx: &Lowering, mut pips: impl FnMut(&DieSite) -> Int) -> Statement {
    let dice = cx.equipment.die_sites();
    seq(dice.chunk_by(|a, b| a.container == b.container).map(|set| {
        let sum = Int::sum_of(set.iter().map(&mut pips));
        cx.state.pips.store(set[0].container, sum)
    }))
}

/// After each move the sums are those of the faces shown, whether or not the dice were used.
pub(super) fn total_pips(cx: &Lowering) -> Statement {
    sum_pips(cx, |die| die.pips(&cx.pieces.mark(Mark::State, None, &die.site.into())))
}

pub(super) fn roll_ahead(cx: &Lowering) -> Statement {
    seq(cx.equipment.die_sites().iter().map(|die| cx.state.rolled.store(die.index, die.roll())))
}

/// The action that turns a die to a face.
pub fn turn_die(cx: &Lowering, die: &DieSite, face: &Int) -> Statement {
    let turned = cx.actions().set_mark(Mark::State, &Place::new(None, &die.site.into()), face);
    seq([
        turned,
        cx.actions()
            .act([face.clone()], |[face]| face.at_least(0).then(cx.state.dice.store(die.index, die.pips(face)))),
    ])
}

/// The actions of `(roll)`.
pub fn roll(cx: &Lowering) -> Statement {
    let (dice, state) = (cx.equipment.die_sites(), cx.state);
    let turned = seq(dice.iter().map(|die| {
        let face = chance::drawn(cx).map_or_else(|| die.roll(), |chance| chance.faces[die.index].clone());
        cx.code.bind("face", face, |face| turn_die(cx, die, face))
    }));
    let summed = cx.actions().act([], |[]| {
        let faces: Vec<_> = dice.iter().map(|die| cx.pieces.mark(Mark::State, None, &die.site.into())).collect();
        let are_equal = Bool::all_of(faces.windows(2).map(|pair| pair[0].equals(&pair[1])));
        seq([state.dice_equal.set(are_equal), sum_pips(cx, |die| state.dice.load(die.index))])
    });
    maybe(cx.scope.purpose.effects.then(|| seq([turned, summed])))
}
