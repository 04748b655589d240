//! Regions that depend on where the pieces are, and on what the last move did.

use ludc_board::Region;
use ludc_ir::{SiteSet, Table};

use super::board::set_of;
use crate::equipment::ContainerKind;
use crate::lower::owners;
use crate::ludemes::clauses::{PieceClause, piece_number};
use crate::ludemes::int::container_named;
use crate::ludemes::players::PlayerRef;
use crate::ludemes::prelude::*;
use crate::position::{HiddenData, Mark};
use crate::scope::Whom;

/// The sites of the container with this number, the board's being of the given kind.
pub fn container_sites(cx: &Lowering, kind: Option<SiteType>, container: &Int) -> Sites {
    let hands = cx.equipment.containers[1..].iter().map(|hand| hand.range().collect());
    Table::of_sets("containers", std::iter::once(cx.equipment.whole_board(kind)).chain(hands)).at(container)
}

/// The empty sites of the board, or of another container.
///
/// ```lud
/// (move Add (to (sites Empty)))
/// ```
#[ludeme("sites Empty")]
fn empty(cx: &Lowering, kind: Option<SiteType>, container: Option<Int>) -> Sites {
    cx.code.share("container", &container.unwrap_or(0.into()), |container| {
        container
            .equals(0)
            .choose(cx.pieces.empty(kind), container_sites(cx, None, container).without(cx.pieces.occupied(None)))
    })
}

/// The sites where a player, or a group of players, has pieces. On a board of cells it takes in the hands.
///
/// ```lud
/// (move Remove (sites Occupied by:Next))
/// ```
#[ludeme("sites Occupied")]
fn occupied(
    cx: &Lowering,
    #[named] by: PlayerRef,
    /// Only the sites of this container. `"Hand"` means the player's own.
    #[named]
    container: Option<Either<Int, String>>,
    /// Only this piece: its number, or its name without the owner's.
    #[named]
    component: Option<Either<Int, String>>,
    /// Only the pieces with these names.
    #[named]
    components: Option<Vec<String>>,
    /// Whether the top of a stack must be the player's, as it must if left out.
    #[named]
    top: Option<bool>,
    #[named] on: Option<SiteType>,
) -> Sites {
    let container = container.map(|container| match container {
        Either::Left(index) => index,
        Either::Right(name) => container_of(cx, &name, &by),
    });
    let is_hand = container.as_ref().is_some_and(|container| container.as_int() != Some(0));
    let kind = if is_hand { None } else { on };
    let mut sites = match (component, components) {
        (Some(Either::Left(piece)), _) => cx.code.share("piece", &piece, |piece| {
            cx.scope.is_meant(&by, &cx.pieces.owner_of(piece)).choose(cx.pieces.sites_of(kind, piece), Sites::none())
        }),
        (_, Some(names)) => held_by_name(cx, kind, &by, &names),
        (Some(Either::Right(name)), _) => held_by_name(cx, kind, &by, &[name]),
        (None, None) => owners::held_by(cx, kind, &by, None),
    };
    if let Some(container) = &container {
        // Ludii ends the board at its number of sites of the usual kind, whichever kind is asked for.
        sites = sites.intersect(container_sites(cx, kind, container)).intersect(container_sites(cx, None, container));
    } else if cx.equipment.kind(kind) != SiteType::Cell {
        sites = sites.intersect(cx.equipment.whole_board(kind));
    }
    if cx.features.large_pieces && container.is_some() && !is_hand {
        return cx.code.union_over("site", sites, |site| large_piece(cx, kind, site.clone()));
    }
    if cx.features.stacks && top != Some(false) && by.role != Some(Role::All) {
        return sites.intersect(cx.scope.of_owners(&by, |owner| cx.pieces.owned_on_top(kind, owner)));
    }
    sites
}

fn container_of(cx: &Lowering, name: &str, whom: &Whom) -> Int {
    if !name.contains("Hand") || whom.role.is_none() {
        return container_named(cx, name).into();
    }
    let containers = &cx.equipment.containers;
    let of = |owner| {
        containers
            .iter()
            .position(|hand| hand.kind != ContainerKind::Board && hand.owner == owner && hand.name.contains(name))
    };
    Table::of_ints("hand_of", (0..=cx.equipment.shared()).map(|owner| of(owner).map_or(-1, |hand| hand as i32)), -1)
        .at(&whom.index)
}

/// Given names, Ludii reads most roles as their one number too: a team as the player of that number, and `Friend` as
/// nobody.
fn held_by_name(cx: &Lowering, kind: Option<SiteType>, whom: &Whom, names: &[String]) -> Sites {
    let named = cx.equipment.pieces.iter().enumerate().skip(1).filter(|(_, piece)| names.contains(&piece.base_name));
    let is_plural = matches!(whom.role, Some(Role::All | Role::Enemy | Role::NonMover));
    Sites::union_of(named.map(|(index, piece)| {
        let is_owner = if is_plural { true.into() } else { whom.index.equals(piece.owner) };
        is_owner.choose(owners::held_by(cx, kind, whom, Some(&[index])), Sites::none())
    }))
}

/// The sites of the board that are in a state.
#[ludeme("sites State")]
fn in_state(pieces: &Pieces, kind: Option<SiteType>, state: Int) -> Sites {
    pieces.sites_marked(Mark::State, kind, &state)
}

/// The sites that the piece on a site covers.
#[ludeme("sites LargePiece")]
fn large_piece(cx: &Lowering, kind: Option<SiteType>, #[named] at: Int) -> Sites {
    cx.code.bind("site", at, |site| {
        let (piece, state) = (cx.pieces.what(kind, site), cx.pieces.mark(Mark::State, kind, site));
        let itself = site.single().intersect(cx.pieces.filled(kind)).intersect(cx.equipment.whole_board(kind));
        if cx.features.large_pieces { itself.union(cx.tables.footprint(&piece, &state, site)) } else { itself }
    })
}

/// The sites of the board where a piece stood when the game began.
///
/// ```lud
/// (is In (from) (sites Start (piece (what at:(from)))))
/// ```
#[ludeme("sites Start")]
fn start(cx: &Lowering, piece: PieceClause) -> Sites {
    let [piece] = &piece.pieces[..] else { return Sites::none() };
    cx.state.started.load(piece_number(cx, piece))
}

/// The sites of the board that are hidden from a player, or from any of a group of players.
#[ludeme("sites Hidden")]
fn hidden(cx: &Lowering, data: Option<HiddenData>, kind: Option<SiteType>, #[named] to: PlayerRef) -> Sites {
    let players = match to.role {
        Some(role) => {
            (1..=cx.equipment.players).map(|player| (player.into(), cx.scope.includes(role, player))).collect()
        }
        None => vec![(to.index.clone(), Bool::from(true))],
    };
    cx.code.filter("site", cx.equipment.whole_board(kind), |site| {
        Bool::any_of(
            players.iter().map(|(player, meant)| meant.and(cx.pieces.is_hidden(data, kind, site, &0.into(), player))),
        )
    })
}

/// The empty sites next to a piece, or before the first move, the centre.
#[ludeme("sites Playable", "sites LineOfPlay")]
fn playable(cx: &Lowering, _kind: Option<SiteType>) -> Sites {
    let centre: SiteSet = set_of(cx.equipment.sites(None).region(Region::Centre));
    let occupied = cx.pieces.occupied(None).intersect(cx.equipment.whole_board(None));
    let next_to_pieces = cx.tables.neighbours_in(Direction::Adjacent, None).around(&occupied).without(&occupied);
    let follows_line = cx.equipment.boardless && cx.features.dominoes;
    let next_to_pieces = if follows_line { crate::ludemes::dominoes::line_of_play(cx) } else { next_to_pieces };
    let is_first = if cx.equipment.boardless { occupied.any().negated() } else { cx.state.moves.get().equals(0) };
    is_first.choose(centre, next_to_pieces)
}

/// The sites that the last move left pending.
#[ludeme("sites Pending")]
fn pending(state: &State, _kind: Option<SiteType>) -> Sites {
    state.pending.get()
}

/// The sites whose pieces will be removed when this turn ends.
#[ludeme("sites ToClear", uses(late_removals))]
fn to_clear(state: &State, _kind: Option<SiteType>) -> Sites {
    state.to_clear.get()
}

/// The sites that the last move passed over.
#[ludeme("last Between", uses(between))]
fn last_between(state: &State) -> Sites {
    state.last_between.get()
}

/// The sites that the last move, with all its effects, went to or left.
#[ludeme("sites LastTo", "sites LastFrom", uses(last_actions))]
fn last_sites(cx: &Lowering, _kind: Option<SiteType>) -> Sites {
    let state = cx.state;
    let (site, others) = match cx.calls.spelling() {
        "sites LastFrom" => (state.last_from, state.last_departures),
        _ => (state.last_to, state.last_arrivals),
    };
    others.get().intersect(cx.equipment.whole_board(None)).union(site.get().single())
}
