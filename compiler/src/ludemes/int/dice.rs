//! What the dice show.

use crate::equipment::ContainerKind;
use crate::ludemes::prelude::*;
use crate::position::Mark;

/// The sum of the pips of an owner's dice; of the shared dice if none is named.
///
/// ```lud
/// (= (count Pips) 7)
/// ```
#[ludeme("count Pips")]
fn count_pips(cx: &Lowering, _kind: Option<SiteType>, role: Option<Role>, #[named] of: Option<Int>) -> Int {
    let (owner, equipment) = (of.unwrap_or_else(|| cx.scope.player(role.unwrap_or(Role::Shared))), cx.equipment);
    cx.code.cases(&owner, cx.equipment.shared() + 1, 0, |owner| {
        let dice = equipment.containers.iter().position(|dice| dice.kind == ContainerKind::Dice && dice.owner == owner);
        dice.map_or(0.into(), |dice| cx.state.pips.load(dice))
    })
}

/// The pips that the die on a site shows, or -1 if there is no die.
#[ludeme("face")]
fn face(cx: &Lowering, site: Int) -> Int {
    let equipment = cx.equipment;
    let faces_of = |piece: usize| equipment.pieces[piece].die.as_ref().map_or(&[][..], |die| &die.faces);
    let most = (0..equipment.pieces.len()).map(|piece| faces_of(piece).len()).max().unwrap_or(0);
    if cx.limits.count_work(equipment.pieces.len() * most).is_err() {
        return (-1).into();
    }
    let pips = (0..equipment.pieces.len() * most).map(|at| faces_of(at / most).get(at % most).copied().unwrap_or(-1));
    let pips = ludc_ir::Table::of_ints("faces", pips, -1);
    cx.code.bind("site", site, |site| {
        pips.at(cx.pieces.what(Some(SiteType::Cell), site).times(most).plus(cx.pieces.mark(
            Mark::State,
            Some(SiteType::Cell),
            site,
        )))
    })
}
