//! Groups that join regions or close a ring.

use ludc_board::Region;
use ludc_ir::{Connection, Table};

use crate::equipment::StaticRegion;
use crate::lower::{Adjacency, owners, regions};
use crate::ludemes::locus::Locus;
use crate::ludemes::prelude::*;
use crate::ludemes::sites::set_of;

type Targets = Either<Vec<Sites>, Either<Role, StaticRegion>>;

/// Runs `body` on the regions to be joined, and on their owner if they were named by one.
fn with_regions(cx: &Lowering, targets: Targets, mut body: impl FnMut(Vec<Sites>, Option<usize>) -> Bool) -> Bool {
    match targets {
        Either::Left(regions) => body(regions, None),
        Either::Right(Either::Right(members)) => {
            let regions = cx.tables.family(members).iter().map(|sites| set_of(sites).into()).collect();
            body(regions, None)
        }
        Either::Right(Either::Left(role)) => {
            cx.code.cases(&cx.scope.player(role), cx.equipment.region_owners(), false, |owner| {
                let equipment = cx.equipment;
                let regions = equipment
                    .regions
                    .iter()
                    .filter(|region| region.owner == owner)
                    .flat_map(|region| regions::parts_of(cx, region))
                    .collect();
                body(regions, Some(owner))
            })
        }
    }
}

fn touched(regions: &[Sites], sites: &Sites) -> Int {
    Int::sum_of(regions.iter().map(|region| region.intersect(sites).any().to_int()))
}

/// True when the group of one owner's pieces that a site is in joins some regions.
///
/// ```lud
/// (end (if (is Connected {(sites Top) (sites Bottom)}) (result Mover Win)))
/// ```
#[ludeme("is Connected")]
fn is_connected(
    cx: &Lowering,
    /// How many of the regions; all of them if left out.
    needed: Option<Int>,
    kind: Option<SiteType>,
    /// `(last To)` if left out.
    #[named]
    at: Option<Int>,
    /// `Adjacent` if left out.
    directions: Option<Dirs>,
    /// A list of regions, a family such as `Sides`, or the regions of a player, whose group it must then be.
    regions: Either<Vec<Sites>, Either<Role, StaticRegion>>,
) -> Bool {
    let steps = Adjacency::new(cx, kind, directions);
    cx.code.share("site", &at.unwrap_or(cx.state.last_to.get()), |site| {
        with_regions(cx, regions, |regions, regions_owner| {
            let regions: Vec<Sites> =
                regions.into_iter().map(|region| cx.constant(&region).unwrap_or(region)).collect();
            let (needed, has_regions) = (needed.clone().unwrap_or(regions.len().into()), !regions.is_empty());
            let known: Option<Vec<_>> = regions.iter().map(|region| region.as_sites().cloned()).collect();
            let goal =
                steps.table.clone().zip(known).zip(needed.as_int().and_then(|needed| usize::try_from(needed).ok()));
            let goal = goal
                .map(|((neighbours, regions), needed)| Table::new("goal", Connection { neighbours, regions, needed }));
            let joins = owners::among_owner_sites(cx, kind, site, false.into(), |owner, own| {
                let is_theirs = regions_owner.map_or(true.into(), |regions_owner| owner.equals(regions_owner));
                let by_group = || match &goal {
                    Some(goal) => goal.is_met(site, own),
                    None => {
                        let group = steps.flood(cx, &site.single(), own);
                        cx.code.bind("group", group, |group| touched(&regions, group).at_least(&needed))
                    }
                };
                // Another player's piece still counts if it lies in enough of the regions by itself.
                cx.code.branch(&is_theirs, by_group, || {
                    Int::sum_of(regions.iter().map(|region| region.contains(site).to_int())).at_least(&needed)
                })
            });
            joins.and(has_regions)
        })
    })
}

/// True when a player's pieces and the empty sites can no longer join the first of some regions to the others.
#[ludeme("is Blocked")]
fn is_blocked(
    cx: &Lowering,
    /// How many of the regions; all of them if left out.
    needed: Option<Int>,
    kind: Option<SiteType>,
    /// Ludii takes no notice of it.
    #[named]
    _at: Option<Int>,
    directions: Option<Dirs>,
    /// The regions of a player; or the mover's goals, as a list or a family.
    regions: Either<Vec<Sites>, Either<Role, StaticRegion>>,
) -> Bool {
    let steps = Adjacency::new(cx, kind, directions);
    with_regions(cx, regions, |regions, owner| {
        let Some((first, others)) = regions.split_first() else { return true.into() };
        let needed = needed.clone().unwrap_or(regions.len().into());
        let open =
            cx.pieces.unfilled(kind).union(cx.pieces.owned_on_top(kind, &owner.unwrap_or(cx.scope.mover).into()));
        cx.code.bind("open", open, |open| {
            let is_shut = cx.code.block(|through| {
                let grow = |seed: &Int| steps.flood(cx, &seed.single(), open);
                let search = cx.code.each_group_from(&first.intersect(open), grow, |group| {
                    group
                        .count()
                        .greater(1)
                        .and(touched(others, group).plus(1).at_least(&needed))
                        .then(through.break_with(false))
                });
                search.giving(true)
            });
            needed.equals(1).choose(first.any().negated(), is_shut)
        })
    })
}

/// A ring of like pieces, and what it must be like.
struct Ring {
    steps: Adjacency,
    surrounded: Option<Vec<Role>>,
    owner: Int,
}

impl Ring {
    /// The value of `found` for the inside and the pieces of a ring next to `site`, or else `otherwise`.
    fn search<T: Typed>(&self, cx: &Lowering, site: &Int, otherwise: &T, found: impl Fn(&Sites, &Sites) -> T) -> T {
        let kind = self.steps.kind;
        let rim = Sites::from(set_of(cx.equipment.sites(kind).region(Region::Outer)));
        let (board, across) =
            (Sites::from(cx.equipment.whole_board(kind)), cx.tables.neighbours_in(Direction::Orthogonal, kind));
        let of_role = |&role| {
            let owner = cx.scope.player(role);
            cx.pieces.owned_on_top(kind, &owner).union(owner.equals(0).choose(cx.pieces.unfilled(kind), Sites::none()))
        };
        let allowed = self
            .surrounded
            .as_ref()
            .map_or(board.clone(), |roles| Sites::union_of(roles.iter().map(of_role)))
            .without(&rim);
        let starts = cx.tables.neighbours_in(Direction::Adjacent, kind).at(site).intersect(&allowed);
        let walls = owners::among_like_pieces(cx, kind, site, |alike| alike.clone());
        let search = cx.code.bind("walls", walls, |walls| {
            // What touches the outside is not enclosed, which nearly always leaves nothing to look at.
            let outside = across.flood(rim.without(walls), board.without(walls));
            let starts = if self.surrounded.is_none() { starts.without(across.around(outside)) } else { starts };
            cx.code.block(|done| {
                let search = cx.code.each("start", starts, |start| {
                    cx.code.bind("inside", across.flood(start.single(), allowed.without(walls)), |inside| {
                        cx.code.bind("ring", across.around(inside).without(inside), |ring| {
                            let is_owned = ring.without(cx.pieces.owned_on_top(kind, &self.owner)).any().negated();
                            is_owned
                                .and(self.steps.around(cx, &ring.intersect(walls)).intersect(ring).any())
                                .then(done.break_with(found(inside, ring)))
                        })
                    })
                });
                search.giving(otherwise.clone())
            })
        });
        cx.pieces.filled(kind).contains(site).choose(search, otherwise.clone())
    }
}

/// The site that a ring is looked for next to. Given a region, Ludii looks next to the last move all the same.
fn ring_start(cx: &Lowering, start: Option<&Either<Int, Sites>>) -> Int {
    if let Some(Either::Left(site)) = start { site.clone() } else { cx.state.last_to.get() }
}

/// True when pieces like the one on a site make a ring round something next to it.
///
/// ```lud
/// (end (if (is Loop) (result Mover Win)))
/// ```
#[ludeme("is Loop", uses(last_actions if call.has("path")))]
fn is_loop(
    cx: &Lowering,
    kind: Option<SiteType>,
    /// Whose sites may be inside; `Neutral` stands for empty ones too.
    #[named]
    surround: Option<Role>,
    /// Likewise, for several owners.
    surround_any: Option<Vec<Role>>,
    directions: Option<Dirs>,
    /// The owner of the ring, or the colour of the path; the mover if left out.
    owner: Option<Int>,
    /// `(last To)` if left out.
    start: Option<Either<Int, Sites>>,
    /// Whether to follow the paths drawn on tiles instead.
    #[named]
    path: Option<bool>,
) -> Bool {
    let (site, owner) = (ring_start(cx, start.as_ref()), owner.unwrap_or(cx.scope.mover()));
    if path == Some(true) && cx.equipment.pieces.iter().any(|piece| piece.tile.is_some()) {
        let starts = start.map(|start| Locus::from(start).0);
        return cx.pieces.filled(kind).contains(site).and(super::tile::has_loop(cx, owner, starts));
    }
    let surrounded = surround.map(|role| vec![role]).or(surround_any);
    let ring = Ring { steps: Adjacency::new(cx, kind, directions), surrounded, owner };
    cx.code.bind("site", site, |site| ring.search(cx, site, &false.into(), |_, _| true.into()))
}

/// The pieces of the ring that `(is Loop …)` would find, or the sites inside it.
#[ludeme("sites Loop")]
fn loop_sites(
    cx: &Lowering,
    #[named] inside: Option<Bool>,
    kind: Option<SiteType>,
    #[named] surround: Option<Role>,
    surround_any: Option<Vec<Role>>,
    directions: Option<Dirs>,
    owner: Option<Int>,
    start: Option<Either<Int, Sites>>,
) -> Sites {
    let surrounded = surround.map(|role| vec![role]).or(surround_any);
    let ring =
        Ring { steps: Adjacency::new(cx, kind, directions), surrounded, owner: owner.unwrap_or(cx.scope.mover()) };
    let wants_inside = inside.unwrap_or(false.into());
    cx.code.bind("site", ring_start(cx, start.as_ref()), |site| {
        ring.search(cx, site, &Sites::none(), |inside, ring| wants_inside.choose(inside, ring))
    })
}
