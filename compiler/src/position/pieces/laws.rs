//! Tells the passes how the ways in which a plane records its pieces agree.

use ludc_ir::typed::*;
use ludc_ir::{Expr, Index, Law};

use crate::position::{Pieces, Plane};

impl Pieces<'_> {
    /// For each plane, the sets of the sites by their piece, and by its owner.
    pub fn indexes(&self) -> &[Index] {
        self.indexes.get_or_init(|| self.planes.iter().flat_map(|&plane| self.indexes_of(plane)).collect())
    }

    fn indexes_of(&self, plane: Plane) -> [Index; 2] {
        let (array, filled, owners) = (plane.what.var(), self.filled_on(plane), self.equipment.piece_owners());
        let of_piece = |piece: usize| self.piece_set(plane.by_owner, plane.by_piece, &piece.into()).into_ir();
        let of_owner = |owner: usize| if owners.contains(&owner) { plane.by_owner.load(owner) } else { Sites::none() };
        // A neutral piece has owner zero, as an empty site has.
        let owned = if owners.contains(&0) {
            Sites::union_of(owners[1..].iter().copied().map(of_owner))
        } else {
            filled.clone()
        };
        [
            Index {
                array,
                table: None,
                nonzero: filled.into_ir(),
                sets: (1..self.equipment.pieces.len()).map(of_piece).collect(),
            },
            Index {
                array,
                table: Some(self.owners.clone()),
                nonzero: owned.into_ir(),
                sets: (1..=self.equipment.shared()).map(|owner| of_owner(owner).into_ir()).collect(),
            },
        ]
    }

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
