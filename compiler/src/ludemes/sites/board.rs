//! Regions that the board's shape gives.

use ludc_board::Region;
use ludc_ir::{SiteSet, Table};

use crate::ludemes::players::PlayerRef;
use crate::ludemes::prelude::*;

pub fn set_of(sites: &[usize]) -> SiteSet {
    sites.iter().copied().collect()
}

/// The part of the board that the running ludeme names with its last word.
fn named_part(cx: &Lowering, kind: SiteType) -> Sites {
    let region = cx.calls.spelling().rsplit(' ').next().and_then(Region::from_name);
    region.map_or_else(SiteSet::default, |region| set_of(cx.equipment.board.sites(kind).region(region))).into()
}

/// Every site of the board.
#[ludeme("sites Board")]
fn whole_board(equipment: &Equipment, kind: Option<SiteType>) -> Sites {
    equipment.whole_board(kind).into()
}

/// The sites that lie furthest up, down, left or right.
///
/// ```lud
/// (place "Disc1" (sites Bottom))
/// ```
#[ludeme("sites Top", "sites Bottom", "sites Left", "sites Right")]
fn extreme(cx: &Lowering, kind: Option<SiteType>) -> Sites {
    named_part(cx, cx.equipment.kind(kind))
}

/// The sites nearest the middle of the board.
#[ludeme("sites Centre")]
fn centre(cx: &Lowering, kind: Option<SiteType>) -> Sites {
    named_part(cx, cx.equipment.kind(kind))
}

/// The corners of the board: all of them, those that jut out, or those that cut in.
#[ludeme("sites Corners", "sites ConvexCorners", "sites ConcaveCorners")]
fn corners(cx: &Lowering, kind: Option<SiteType>) -> Sites {
    named_part(cx, cx.equipment.kind(kind))
}

/// The sites on the rim of the board, or with `Inner`, all the others.
#[ludeme("sites Outer", "sites Perimeter", "sites Inner")]
fn rim(cx: &Lowering, kind: Option<SiteType>) -> Sites {
    named_part(cx, cx.equipment.kind(kind))
}

/// The cells with the most sides, or with `Minor`, all the others.
#[ludeme("sites Major", "sites Minor")]
fn by_size(cx: &Lowering, kind: Option<SiteType>) -> Sites {
    named_part(cx, cx.equipment.kind(kind))
}

/// The edges with a slope. `Axial` ones are `Horizontal` or `Vertical`; `Angled` ones are `Slash` (/) or `Slosh` (\).
#[ludeme("sites Axial", "sites Horizontal", "sites Vertical", "sites Angled", "sites Slash", "sites Slosh")]
fn by_slope(cx: &Lowering) -> Sites {
    named_part(cx, SiteType::Edge)
}

/// The sites of one row, column or layer, each counted from 0.
///
/// ```lud
/// (place "Disc1" (sites Row 1))
/// ```
#[ludeme("sites Row", "sites Column", "sites Layer")]
fn rank(equipment: &Equipment, calls: &Calls, kind: Option<SiteType>, index: Option<Int>) -> Sites {
    let sites = equipment.sites(kind);
    let (name, ranks) = match calls.spelling() {
        "sites Row" => ("rows", sites.rows()),
        "sites Column" => ("columns", sites.columns()),
        _ => ("layers", sites.layers()),
    };
    index.map_or_else(Sites::none, |index| Table::of_sets(name, ranks.iter().map(|rank| set_of(rank))).at(index))
}

/// The sites of one colour, in a colouring of the board where neighbours differ.
#[ludeme("sites Phase")]
fn phase(equipment: &Equipment, kind: Option<SiteType>, colour: Option<Int>) -> Sites {
    let sites = equipment.sites(kind);
    let colours = (0..sites.len()).map(|site| sites.phase(site) + 1).max().unwrap_or(0);
    let sets = (0..colours).map(|colour| (0..sites.len()).filter(|&site| sites.phase(site) == colour).collect());
    colour.map_or_else(Sites::none, |colour| Table::of_sets("phases", sets).at(colour))
}

/// The vertices of a cell, or the two ends of an edge.
#[ludeme("sites Cell", "sites Edge")]
fn vertices_of(tables: &Tables, calls: &Calls, _kind: Option<SiteType>, site: Option<Int>) -> Sites {
    let of = if calls.spelling() == "sites Cell" { SiteType::Cell } else { SiteType::Edge };
    site.map_or_else(Sites::none, |site| tables.incidence(of, SiteType::Vertex).at(site))
}

/// The sites along one side of the board: that in a compass direction, or that which a player faces.
///
/// ```lud
/// (regions P1 {(sites Side N) (sites Side S)})
/// ```
#[ludeme("sites Side")]
fn side(cx: &Lowering, kind: Option<SiteType>, which: Option<Either<PlayerRef, Direction>>) -> Sites {
    // Ludii has no sides made of edges.
    let sites = cx.equipment.board.sites(if cx.equipment.kind(kind) == SiteType::Cell {
        SiteType::Cell
    } else {
        SiteType::Vertex
    });
    let towards =
        |heading: Option<Direction>| heading.map_or_else(SiteSet::default, |heading| set_of(sites.side(heading)));
    match which {
        None => Sites::none(),
        Some(Either::Left(player)) if player.role == Some(Role::Shared) => set_of(sites.region(Region::Outer)).into(),
        Some(Either::Left(player)) => {
            Table::of_sets("sides", cx.equipment.facings.iter().copied().map(towards)).at(&player.index)
        }
        Some(Either::Right(heading)) if heading.compass_index().is_some() => towards(Some(heading)).into(),
        Some(Either::Right(other)) => {
            cx.diagnostics
                .invalid(format!("a side lies in a compass direction, such as `N`, and `{}` is not one", other.name()));
            Sites::none()
        }
    }
}

/// The sites with these labels. A label that the board lacks is left out.
///
/// ```lud
/// (sites {"A1" "C3"})
/// ```
#[ludeme("sites")]
pub fn labelled(cx: &Lowering, kind: Option<SiteType>, labels: Vec<String>) -> Sites {
    Sites::union_of(labels.into_iter().map(|label| crate::ludemes::int::labelled(cx, kind, label).single()))
}

/// The sites of one kind that touch a site of any kind.
///
/// ```lud
/// (sites Incident Edge of:Cell at:(last To))
/// ```
#[ludeme("sites Incident")]
fn incident(
    cx: &Lowering,
    kind: SiteType,
    #[named] of: SiteType,
    #[named] at: Int,
    /// Only the sites of this owner.
    #[named]
    owner: Option<PlayerRef>,
    /// Likewise; with `All`, only the sites that have an owner.
    role: Option<Role>,
) -> Sites {
    let touching = cx.tables.incidence(of, kind).at(at);
    let Some(owner) = owner.map(|owner| owner.index.clone()).or(role.map(|role| cx.scope.player(role))) else {
        return touching;
    };
    let owned =
        Sites::union_of((1..=cx.equipment.shared()).map(|owner| cx.pieces.owned_on_top(Some(kind), &owner.into())));
    cx.code.share("owner", &owner, |owner| {
        let of_one = owner.equals(0).choose(
            Sites::from(cx.equipment.whole_board(Some(kind))).without(&owned),
            cx.pieces.owned_on_top(Some(kind), owner),
        );
        touching.intersect(owner.equals(cx.equipment.shared()).choose(&owned, of_one))
    })
}
