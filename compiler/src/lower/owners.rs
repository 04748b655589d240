//! The pieces of those whom a ludeme names, and the pieces that are like the one on a site.

use ludc_board::SiteType;
use ludc_ir::Expr;

use super::Lowering;
use crate::signature::Role;

/// With no more kinds than this, each gets code of its own, so that what is asked of it can be kept up move by move.
const FEW_KINDS: usize = 4;

/// One player or several.
#[derive(Clone, Debug)]
pub struct Whom {
    /// None if a number was given.
    pub role: Option<Role>,
    /// The one number that it stands for.
    pub index: Expr,
}

/// An owner, and whether it is among those meant.
pub type Candidate = (Expr, Expr);

impl Lowering {
    pub(crate) fn whom(&self, role: Role) -> Whom {
        Whom { role: Some(role), index: self.player(role) }
    }

    /// The owners of pieces that may be meant. As in Ludii, `All` and `NonMover` take in the neutral pieces.
    pub(crate) fn owners_meant(&self, whom: &Whom) -> Vec<Candidate> {
        let sure = |owner: usize| (owner.into(), true.into());
        match whom.role {
            Some(Role::All) => self.piece_owners().into_iter().map(sure).collect(),
            Some(Role::NonMover) => (0..=self.players()).filter(|&owner| owner != self.scope.mover).map(sure).collect(),
            Some(role @ (Role::Enemy | Role::Ally | Role::Friend | Role::TeamMover | Role::Team(_))) => {
                let all = (1..=self.players()).map(|player| (player.into(), self.includes(role, player)));
                all.filter(|(_, meant)| meant.as_bool() != Some(false)).collect()
            }
            _ => vec![(whom.index.clone(), true.into())],
        }
    }

    pub(crate) fn is_meant(&self, whom: &Whom, owner: &Expr) -> Expr {
        Expr::any_of(self.owners_meant(whom).iter().map(|(candidate, meant)| owner.equals(candidate).and(meant)))
    }

    /// The union of a set for each owner that is meant.
    pub(crate) fn of_owners(&self, whom: &Whom, set: impl Fn(&Self, &Expr) -> Expr) -> Expr {
        let owners = self.owners_meant(whom).into_iter();
        Expr::union_of(owners.map(|(owner, meant)| meant.choose(set(self, &owner), Expr::no_sites())))
    }

    /// The sites where those who are meant have a piece at any level; given `pieces`, one of those.
    pub(crate) fn held_by(&self, kind: Option<SiteType>, whom: &Whom, pieces: Option<&[usize]>) -> Expr {
        let of_piece = |&piece: &usize| {
            let meant = self.is_meant(whom, &self.equipment.pieces[piece].owner.into());
            meant.choose(self.sites_of(kind, &piece.into()), Expr::no_sites())
        };
        match pieces {
            Some(pieces) => Expr::union_of(pieces.iter().map(of_piece)),
            None if whom.role == Some(Role::All) => self.filled(kind),
            None => self.of_owners(whom, |cx, owner| cx.owned(kind, owner)),
        }
    }

    /// The pieces whose names contain some text, which is how most of Ludii's ludemes match a name.
    pub(crate) fn pieces_containing(&self, text: &str) -> Vec<usize> {
        (1..self.equipment.pieces.len()).filter(|&piece| self.equipment.pieces[piece].name.contains(text)).collect()
    }

    /// The first of an owner's pieces whose name contains some text, or -1.
    pub(crate) fn piece_of(&self, text: &str, owner: &Expr) -> Expr {
        let pieces = self.pieces_containing(text);
        let first = |owner| pieces.iter().find(|&&piece| self.equipment.pieces[piece].owner == owner);
        ludc_ir::Table::of_ints(
            "piece_of",
            (0..=self.shared()).map(|owner| first(owner).map_or(-1, |&piece| piece as i32)),
            -1,
        )
        .at(owner)
    }

    /// The sites of the board that hold no piece.
    pub(crate) fn unfilled(&self, kind: Option<SiteType>) -> Expr {
        Expr::from(self.board(kind)).without(self.filled(kind))
    }

    /// The sites where a piece is on top; for piece zero, those with none.
    pub(crate) fn showing(&mut self, kind: Option<SiteType>, piece: &Expr) -> Expr {
        self.share("piece", piece, |cx, piece| {
            piece.equals(0).choose(cx.unfilled(kind), cx.sites_of_on_top(kind, piece))
        })
    }

    /// Gives `body` the sites that show the same piece as `site`, or like it show none.
    pub(crate) fn among_like_pieces(
        &mut self,
        kind: Option<SiteType>,
        site: &Expr,
        mut body: impl FnMut(&mut Self, &Expr) -> Expr,
    ) -> Expr {
        let mut pieces: Vec<usize> = (1..self.equipment.pieces.len()).collect();
        if pieces.len() > FEW_KINDS {
            let piece = self.what(kind, site);
            let sites = self.showing(kind, &piece);
            return body(self, &sites);
        }
        pieces.sort_by_key(|&piece| self.equipment.pieces[piece].owner == self.scope.mover);
        let vacant = body(self, &self.unfilled(kind));
        pieces.into_iter().fold(vacant, |otherwise, piece| {
            let sites = self.sites_of_on_top(kind, &piece.into());
            sites.contains(site).choose(body(self, &sites), otherwise)
        })
    }

    /// Gives `body` the owner of `site` and all that owner's sites. A neutral or empty site gives `otherwise`.
    pub(crate) fn among_owner_sites(
        &mut self,
        kind: Option<SiteType>,
        site: &Expr,
        otherwise: Expr,
        mut body: impl FnMut(&mut Self, &Expr, &Expr) -> Expr,
    ) -> Expr {
        let mut owners: Vec<usize> = self.piece_owners().into_iter().filter(|&owner| owner > 0).collect();
        if owners.len() > FEW_KINDS {
            let owner = self.who(kind, site);
            return self.bind("owner", owner, |cx, owner| {
                owner.greater(0).choose(body(cx, owner, &cx.owned_on_top(kind, owner)), otherwise)
            });
        }
        owners.sort_by_key(|&owner| owner == self.scope.mover);
        owners.into_iter().fold(otherwise, |otherwise, owner| {
            let sites = self.owned_on_top(kind, &owner.into());
            sites.contains(site).choose(body(self, &owner.into(), &sites), otherwise)
        })
    }
}
