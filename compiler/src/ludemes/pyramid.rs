//! Questions about balls that are piled in a pyramid, as on a Shibumi board.

use ludc_ir::SiteSet;

use crate::ludemes::prelude::*;

/// How many of the balls that hold up a site are a player's.
///
/// ```lud
/// (>= (count SitesPlatformBelow (last To) Mover) 3)
/// ```
#[ludeme("count SitesPlatformBelow", uses(newer))]
fn platform(
    cx: &Lowering,
    kind: Option<SiteType>,
    /// `(to)` if left out.
    site: Option<Int>,
    owner: Role,
) -> Int {
    let site = site.unwrap_or(cx.scope.get(Register::To));
    let below = cx.tables.neighbours_in(Direction::Downward, kind).at(site);
    cx.code.filter("site", below, |site| cx.pieces.who(kind, site).equals(cx.scope.player(owner))).count()
}

/// The sites that a ball rests on.
#[ludeme("sites Support", uses(newer))]
fn support(
    cx: &Lowering,
    kind: Option<SiteType>,
    /// The piece that must rest on them: any, if left out.
    piece: Option<Int>,
) -> Sites {
    let balls = cx.code.share("piece", &piece.unwrap_or((-1).into()), |piece| {
        piece.equals(-1).choose(cx.pieces.filled(kind), cx.pieces.showing(kind, piece))
    });
    cx.tables.neighbours_in(Direction::Downward, kind).around(balls.intersect(cx.equipment.whole_board(kind)))
}

/// True when some site of a region has an empty site of the ground beside it, in its row or its column.
///
/// ```lud
/// (is Freedom (sites Group at:(last To)))
/// ```
#[ludeme("is Freedom", uses(newer))]
fn has_freedom(
    cx: &Lowering,
    kind: Option<SiteType>,
    region: Sites,
    /// A site that is about to be filled, and so does not count.
    taken: Option<Int>,
) -> Bool {
    use Direction::{E, N, S, W};
    let sites = cx.equipment.sites(kind);
    let ground: SiteSet = (0..sites.len()).filter(|&site| sites.layer(site) == 0).collect();
    let beside = cx.tables.neighbours(&crate::tables::Compass::of([N, E, S, W]), kind).around(region);
    let free = cx.pieces.unfilled(kind).intersect(ground).without(taken.unwrap_or((-1).into()).single());
    beside.intersect(free).any()
}

/// True when a ball is the tip of a pyramid whose four corners hold balls like it. It may be of any size, and point up
/// or down.
#[ludeme("is PyramidCorners", uses(newer))]
fn has_corners(
    cx: &Lowering,
    kind: Option<SiteType>,
    /// The tip: `(last To)` if left out.
    #[named]
    from: Option<Int>,
    /// Any of these may be the tip instead.
    #[named]
    froms: Option<Sites>,
) -> Bool {
    use Direction::{DNE, DNW, DSE, DSW, UNE, UNW, USE, USW};
    let sites = cx.equipment.sites(kind);
    let top_layer = (0..sites.len()).map(|site| sites.layer(site)).max().unwrap_or(0);
    let tips = froms.unwrap_or_else(|| from.unwrap_or(cx.state.last_to.get()).single());
    cx.code.exists("tip", tips.intersect(cx.equipment.whole_board(kind)), |tip| {
        cx.code.bind("alike", cx.pieces.showing(kind, &cx.pieces.what(kind, tip)), |alike| {
            let pyramids =
                (1..=top_layer).flat_map(|size| [(size, [DNW, DNE, DSW, DSE]), (size, [UNW, UNE, USW, USE])]);
            Bool::any_of(pyramids.map(|(size, edges)| {
                Bool::all_of(edges.map(|edge| cx.tables.ring(kind, edge, size).at(tip).intersect(alike).any()))
            }))
        })
    })
}
