//! Questions that ludemes often ask about the equipment. No kind of site means the kind that the game is played on.

use ludc_board::SiteType;
use ludc_ir::SiteSet;

use super::Equipment;

impl Equipment {
    /// The kind of site that is meant.
    pub(crate) fn kind(&self, kind: Option<SiteType>) -> SiteType {
        kind.unwrap_or(self.board.default_type())
    }

    /// Every site of this kind on the board.
    pub(crate) fn whole_board(&self, kind: Option<SiteType>) -> SiteSet {
        SiteSet::first(self.sites(kind).len())
    }

    /// Every site of the hands and the dice.
    pub(crate) fn hand_sites(&self) -> SiteSet {
        (self.first_hand_site()..self.total_sites).collect()
    }

    /// Those who own a piece of the equipment.
    pub(crate) fn piece_owners(&self) -> Vec<usize> {
        (0..=self.shared()).filter(|&owner| self.pieces[1..].iter().any(|piece| piece.owner == owner)).collect()
    }

    /// The owner of shared pieces, and the number of `All`, `Each` and `Shared`.
    pub(crate) fn shared(&self) -> usize {
        self.players + 1
    }

    /// How many numbers an owner of regions can have. A region may belong to a seat that nobody takes.
    pub(crate) fn region_owners(&self) -> usize {
        self.regions.iter().map(|region| region.owner).fold(self.shared(), usize::max) + 1
    }

    /// The pieces whose names contain some text, which is how most of Ludii's ludemes match a name.
    pub(crate) fn pieces_containing(&self, text: &str) -> Vec<usize> {
        (1..self.pieces.len()).filter(|&piece| self.pieces[piece].name.contains(text)).collect()
    }

    /// The board's sites of one kind, with their geometry.
    pub(crate) fn sites(&self, kind: Option<SiteType>) -> &ludc_board::Sites {
        self.board.sites(self.kind(kind))
    }
}
