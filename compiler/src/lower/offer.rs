//! Makes the moves of the running ludeme, each with its label.

use ludc_board::SiteType;
use ludc_ir::typed::*;
use ludc_ir::{Label, MoveKind};

use super::Lowering;
use crate::code::Offer;

pub use crate::code::KIND_SHIFT;

impl Lowering<'_> {
    /// A move of the running ludeme that has no site.
    pub(crate) fn offer(&self, actions: Statement) -> Offer {
        let (nowhere, decision) = (Int::from(-1), self.calls.running().is_some_and(|call| call.head() == "move"));
        let label = Label { kind: MoveKind::Other.into(), from: nowhere.clone(), to: nowhere.clone(), what: 0.into() };
        Offer {
            label,
            from: nowhere.clone(),
            to: nowhere,
            actions,
            then: Statement::nothing(),
            decision,
            source: self.code.source(),
        }
    }

    /// A move of the running ludeme from one site to another.
    pub(crate) fn offer_between(
        &self,
        from: (Option<SiteType>, &Int),
        to: (Option<SiteType>, &Int),
        actions: Statement,
    ) -> Offer {
        let label = Label {
            kind: MoveKind::Sites.into(),
            from: self.site_label(from),
            to: self.site_label(to),
            what: 0.into(),
        };
        Offer { label, from: from.1.clone(), to: to.1.clone(), ..self.offer(actions) }
    }

    pub(crate) fn offer_at(&self, kind: Option<SiteType>, site: &Int, actions: Statement) -> Offer {
        self.offer_between((kind, site), (kind, site), actions)
    }

    /// A site of a hand reads as one of the board's own kind.
    fn site_label(&self, (kind, site): (Option<SiteType>, &Int)) -> Int {
        let tag = |kind: SiteType| (kind as i32) << KIND_SHIFT;
        let may_be_in_hand = self.equipment.kind(kind) == SiteType::Cell && !self.equipment.hand_sites().is_empty();
        let is_in_hand = if may_be_in_hand { site.at_least(self.equipment.first_hand_site()) } else { false.into() };
        site.plus(is_in_hand.choose(tag(self.equipment.kind(None)), tag(self.equipment.kind(kind))))
    }

    /// The generator of one move that has one action and no site.
    pub(crate) fn simple_effect<const N: usize>(
        &self,
        operands: [Int; N],
        change: impl FnOnce(&[Int; N]) -> Statement,
    ) -> Moves {
        let action = self.actions().act(operands, change);
        self.offer(action).done()
    }
}
