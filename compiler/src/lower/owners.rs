//! The pieces of those whom a ludeme names, and the pieces that are like the one on a site.

use ludc_board::SiteType;
use ludc_ir::typed::*;

use super::Lowering;
use crate::scope::Whom;
use crate::signature::Role;

/// With no more kinds than this, each gets code of its own, so that what is asked of it can be kept up move by move.
const FEW_KINDS: usize = 4;

/// The sites where those who are meant have a piece at any level; given `pieces`, one of those.
pub fn held_by(cx: &Lowering, kind: Option<SiteType>, whom: &Whom, pieces: Option<&[usize]>) -> Sites {
    let of_piece = |&piece: &usize| {
        let meant = cx.scope.is_meant(whom, &cx.equipment.pieces[piece].owner.into());
        meant.choose(cx.pieces.sites_of(kind, &piece.into()), Sites::none())
    };
    match pieces {
        Some(pieces) => Sites::union_of(pieces.iter().map(of_piece)),
        None if whom.role == Some(Role::All) => cx.pieces.filled(kind),
        None => cx.scope.of_owners(whom, |owner| cx.pieces.owned(kind, owner)),
    }
}

/// Gives `body` the sites that show the same piece as `site`, or like it show none.
pub fn among_like_pieces<T: Typed>(
    cx: &Lowering,
    kind: Option<SiteType>,
    site: &Int,
    mut body: impl FnMut(&Sites) -> T,
) -> T {
    let mut pieces: Vec<usize> = (1..cx.equipment.pieces.len()).collect();
    if pieces.len() > FEW_KINDS {
        let piece = cx.pieces.what(kind, site);
        let sites = cx.pieces.showing(kind, &piece);
        return body(&sites);
    }
    pieces.sort_by_key(|&piece| cx.equipment.pieces[piece].owner == cx.scope.mover);
    let vacant = body(&cx.pieces.unfilled(kind));
    pieces.into_iter().fold(vacant, |otherwise, piece| {
        let sites = cx.pieces.sites_of_on_top(kind, &piece.into());
        sites.contains(site).choose(body(&sites), otherwise)
    })
}

/// Gives `body` the owner of `site` and all that owner's sites. A neutral or empty site gives `otherwise`.
pub fn among_owner_sites<T: Typed>(
    cx: &Lowering,
    kind: Option<SiteType>,
    site: &Int,
    otherwise: T,
    mut body: impl FnMut(&Int, &Sites) -> T,
) -> T {
    let mut owners: Vec<usize> = cx.equipment.piece_owners().into_iter().filter(|&owner| owner > 0).collect();
    if owners.len() > FEW_KINDS {
        let owner = cx.pieces.who(kind, site);
        return cx.code.bind("owner", owner, |owner| {
            owner.greater(0).choose(body(owner, &cx.pieces.owned_on_top(kind, owner)), otherwise)
        });
    }
    owners.sort_by_key(|&owner| owner == cx.scope.mover);
    owners.into_iter().fold(otherwise, |otherwise, owner| {
        let sites = cx.pieces.owned_on_top(kind, &owner.into());
        sites.contains(site).choose(body(&owner.into(), &sites), otherwise)
    })
}
