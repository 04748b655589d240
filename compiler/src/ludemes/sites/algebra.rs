//! Regions made from other regions and from numbers.

use ludc_ir::SiteSet;

use crate::code::{delete, insert, listed_set, written_items};
use crate::lower::chance;
use crate::ludemes::clauses::StackDirection;
use crate::ludemes::locus::Locus;
use crate::ludemes::players::each_team;
use crate::ludemes::prelude::*;

/// The region that the enclosing loop has reached, such as one group of `(forEach Group …)`.
#[ludeme("sites")]
fn current(scope: &Scope) -> Sites {
    scope.region.clone().unwrap_or_else(Sites::none)
}

/// The sites with these numbers.
///
/// ```lud
/// (sites {0 4 8})
/// ```
#[ludeme("sites")]
fn numbered(code: &Builder, numbers: Ints) -> Sites {
    if let Some(sites) = listed_set(&numbers) {
        return sites;
    }
    let Some(items) = written_items(&numbers) else {
        return code.fold(&numbers, Sites::none(), |sites, site| sites.union(site.single()));
    };
    let (known, others): (Vec<Sites>, Vec<Sites>) = items.iter().map(Int::single).partition(Sites::is_constant);
    let known: SiteSet = known.iter().filter_map(Sites::as_sites).flat_map(SiteSet::iter).collect();
    Sites::union_of(others).union(known)
}

/// The sites that are in either region.
#[ludeme("union")]
fn union(left: Sites, right: Sites) -> Sites {
    left.union(right)
}

/// The sites that are in any region of a list.
#[ludeme("union")]
fn union_of(regions: Vec<Sites>) -> Sites {
    Sites::union_of(regions)
}

/// The sites that are in both regions.
///
/// ```lud
/// (intersection (sites Top) (sites Empty))
/// ```
#[ludeme("intersection")]
fn intersection(left: Sites, right: Sites) -> Sites {
    left.intersect(right)
}

/// The sites that are in every region of a list; none if the list is empty.
#[ludeme("intersection")]
fn intersection_of(mut regions: Vec<Sites>) -> Sites {
    while regions.len() > 1 {
        regions = regions
            .chunks(2)
            .map(|pair| pair[1..].iter().fold(pair[0].clone(), |left, right| left.intersect(right)))
            .collect();
    }
    regions.pop().unwrap_or_else(Sites::none)
}

/// A region without one site, or without the sites of another region.
///
/// ```lud
/// (difference (sites Empty) (centrePoint))
/// ```
#[ludeme("difference")]
fn difference(region: Sites, left_out: Locus) -> Sites {
    region.without(left_out.0)
}

/// The first region if the condition holds; else the second, or no sites.
#[ludeme("if")]
fn chosen(cx: &Lowering, condition: Bool, then: Lazy<Sites>, otherwise: Option<Lazy<Sites>>) -> Sites {
    cx.code.branch(&condition, || cx.lower(&then), || cx.lower_or(&otherwise, Sites::none()))
}

/// The sites of a region that pass a test, each as `(site)`.
///
/// ```lud
/// (forEach (sites Empty) if:(is Even (row of:(site))))
/// ```
#[ludeme("forEach")]
fn filtered(cx: &Lowering, region: Sites, #[named("if")] condition: Lazy<Bool>) -> Sites {
    cx.code.filter("site", region, |site| cx.given(&[(Register::Site, site)], &condition))
}

/// The union of a region over each `(site)` of another.
#[ludeme("forEach")]
fn over_sites(cx: &Lowering, #[named] of: Sites, region: Lazy<Sites>) -> Sites {
    cx.code.union_over("site", of, |site| cx.given(&[(Register::Site, site)], &region))
}

/// The union of a region over each `(player)` of a list.
#[ludeme("forEach")]
fn over_players(cx: &Lowering, players: Ints, region: Lazy<Sites>) -> Sites {
    let part = |player: &Int| {
        let exists = player.at_least(0).and(player.at_most(cx.equipment.shared()));
        cx.code.branch(&exists, || cx.given(&[(Register::Player, player)], &region), Sites::none)
    };
    match players.as_ints() {
        Some(players) => Sites::union_of(players.iter().map(|&player| part(&player.into()))),
        None => cx.code.union_over("player", players, part),
    }
}

/// The union of a region over each `(team)` that has players.
#[ludeme("forEach Team")]
fn over_teams(cx: &Lowering, region: Lazy<Sites>) -> Sites {
    cx.code.accumulate("all", Sites::none(), |all| each_team(cx, |cx| all.set(cx.lower(&region).union(all))))
}

/// The levels of a stack that pass a test, each as `(level)`, as if they were sites.
#[ludeme("forEach Level")]
fn levels(
    cx: &Lowering,
    kind: Option<SiteType>,
    #[named] at: Int,
    /// `FromTop` if left out.
    direction: Option<StackDirection>,
    #[named("if")] condition: Option<Lazy<Bool>>,
    /// The levels before this one are left out.
    #[named]
    start_at: Option<Int>,
) -> Sites {
    let direction = direction.unwrap_or(StackDirection::FromTop);
    let possible = SiteSet::first(cx.pieces.plane(kind).stack.map_or(1, |stack| stack.capacity));
    cx.code.bind_all("stack", [at, start_at.unwrap_or((-1).into())], |[site, start]| {
        let height = cx.pieces.height(kind, site);
        cx.code.accumulate("levels", Sites::none(), |levels| {
            let collect = cx.code.range("level", 0, height, |level| {
                let is_reached = if direction == StackDirection::FromTop {
                    start.less(0).or(level.at_most(start))
                } else {
                    level.at_least(start)
                };
                is_reached.and(cx.holds(&[(Register::Level, level)], &condition)).then(insert(levels, level))
            });
            // The mask makes the game's sets wide enough for a stack that is higher than the board has sites.
            seq([collect, levels.set(levels.get().intersect(possible))])
        })
    })
}

/// Some sites of a region, picked at random.
///
/// ```lud
/// (move Add (to (sites Random (sites Empty) num:2)))
/// ```
#[ludeme("sites Random", uses(luck))]
fn random(
    cx: &Lowering,
    /// The empty cells if left out.
    region: Option<Sites>,
    /// How many; one if left out.
    #[named]
    num: Option<Int>,
) -> Sites {
    let region = region.unwrap_or_else(|| cx.pieces.empty(Some(SiteType::Cell)));
    cx.code.bind("region", region, |region| {
        let left = cx.code.accumulate("left", region, |left| {
            cx.code.range("draw", 0, num.unwrap_or(1.into()).min(region.count()), |draw| {
                let index = chance::random(cx, &left.get().count(), draw);
                delete(left, &left.get().nth(index))
            })
        });
        region.without(left)
    })
}
