//! What the dice show.

use crate::equipment::ContainerKind;
use crate::lower::Mark;
use crate::ludemes::prelude::*;

/// The sum of the pips of an owner's dice; of the shared dice if none is named.
///
/// ```lud
/// (= (count Pips) 7)
/// ```
#[ludeme("count Pips")]
fn count_pips(cx: &mut Lowering, _kind: Option<SiteType>, role: Option<Role>, #[named] of: Option<Int>) -> Int {
    let (owner, equipment) = (of.unwrap_or_else(|| cx.player(role.unwrap_or(Role::Shared))), cx.equipment.clone());
    cx.cases(&owner, cx.shared() + 1, 0, |cx, owner| {
        let dice = equipment.containers.iter().position(|dice| dice.kind == ContainerKind::Dice && dice.owner == owner);
        dice.map_or(0.into(), |dice| cx.state.pips.load(dice))
    })
}

/// The pips that the die on a site shows, or -1 if there is no die.
#[ludeme("face")]
fn face(cx: &mut Lowering, site: Int) -> Int {
    let equipment = cx.equipment.clone();
    let faces_of = |piece: usize| equipment.pieces[piece].die.as_ref().map_or(&[][..], |die| &die.faces);
    let most = (0..equipment.pieces.len()).map(|piece| faces_of(piece).len()).max().unwrap_or(0);
    cx.count_work(equipment.pieces.len() * most);
    let pips = (0..equipment.pieces.len() * most).map(|at| faces_of(at / most).get(at % most).copied().unwrap_or(-1));
    let pips = ludc_ir::Table::of_ints("faces", pips, -1);
    cx.bind("site", site, |cx, site| {
        pips.at(cx.what(Some(SiteType::Cell), site).times(most).plus(cx.mark(Mark::State, Some(SiteType::Cell), site)))
    })
}
