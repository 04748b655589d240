//! Tells the passes how the ways in which a plane records its pieces agree.

use ludc_ir::typed::*;
use ludc_ir::{Expr, Law};

use crate::position::Pieces;

impl Pieces<'_> {
    /// Only the plain cases are promised: Ludii lets counts, stacks and large pieces disagree with the rest.
    pub fn laws(&self) -> Vec<Law> {
        let (plane, pieces, owners) = (self.plane(None), &self.equipment.pieces, self.equipment.piece_owners());
        if self.features.stacks || self.features.large_pieces || self.features.sets_counts {
            return Vec::new();
        }
        let occupied = plane.count.is_none().then(|| plane.occupied.get().into_ir());
        let owned_by = |owner: Option<usize>| {
            owners.iter().map(move |&other| (plane.by_owner.var().load(other), Some(other) == owner))
        };
        let law = |sites: Expr, owner: usize, piece: Option<usize>| Law {
            sets: owned_by(Some(owner)).chain(occupied.clone().map(|occupied| (occupied, true))).collect(),
            sites,
            is_member: true,
            element: piece.map(|piece| (plane.what.var(), piece as i64)),
        };
        let of_owner = |&owner: &usize| {
            let mut own = (1..pieces.len()).filter(|&piece| pieces[piece].owner == owner);
            law(plane.by_owner.var().load(owner), owner, own.next().filter(|_| own.next().is_none()))
        };
        let of_piece = |piece: usize| law(plane.by_piece.var().load(piece), pieces[piece].owner, Some(piece));
        let empty = |sites| Law {
            sites,
            is_member: false,
            sets: owned_by(None).collect(),
            element: Some((plane.what.var(), 0)),
        };
        owners.iter().map(of_owner).chain((1..pieces.len()).map(of_piece)).chain(occupied.clone().map(empty)).collect()
    }
}
