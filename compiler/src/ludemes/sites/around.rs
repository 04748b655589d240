//! The sites near others.

use crate::ludemes::int::container_named;
use crate::ludemes::locus::{Locus, at_or_in};
use crate::ludemes::prelude::*;

choice! {
    /// Sites by what stands on them, as the mover sees it.
    pub enum Occupancy: "a kind of occupant" { Empty, NotEmpty, Own, NotOwn, Enemy, NotEnemy }
}

impl Occupancy {
    fn sites(self, cx: &Lowering, kind: Option<SiteType>) -> Sites {
        let of = |owner: usize| cx.pieces.owned_on_top(kind, &owner.into());
        let enemies = || cx.scope.of_owners(&cx.scope.whom(Role::Enemy), |owner| cx.pieces.owned_on_top(kind, owner));
        let own = || of(cx.scope.mover).union(of(cx.equipment.shared()));
        match self {
            Self::Empty => cx.pieces.unfilled(kind),
            Self::NotEmpty => cx.pieces.filled(kind),
            Self::Enemy => enemies(),
            Self::NotOwn => cx.pieces.filled(kind).without(own()),
            // Ludii's `NotEnemy` has no empty sites, and in a game with teams it has the enemy's.
            Self::NotEnemy if cx.features.teams => enemies().union(of(cx.equipment.shared())),
            Self::Own | Self::NotEnemy => own(),
        }
    }
}

/// The neighbours of a site, or of a region. The site or region itself is left out.
///
/// ```lud
/// (sites Around (last To) Empty Orthogonal)
/// ```
#[ludeme("sites Around")]
fn around(
    cx: &Lowering,
    kind: Option<SiteType>,
    centre: Locus,
    occupancy: Option<Occupancy>,
    /// How many steps away in a straight line; one if left out.
    #[named]
    distance: Option<Int>,
    /// `Adjacent` if left out.
    direction: Option<Direction>,
    /// A test of each neighbour as `(to)`, with the site that it is next to as `(from)`.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
    /// Whether to take in the site or region itself, whatever it holds.
    #[named]
    include_self: Option<Bool>,
) -> Sites {
    let (direction, distance) = (direction.unwrap_or(Direction::Adjacent), distance.unwrap_or(1.into()));
    let sites = cx.equipment.sites(kind);
    let longest = match distance.as_int() {
        Some(_) => sites.len(),
        None => (0..sites.len()).flat_map(|site| sites.radials(site, direction)).map(Vec::len).max().unwrap_or(0),
    };
    let fitting = occupancy.map(|occupancy| occupancy.sites(cx, kind));
    let near = |sites: &Sites| {
        let near = cx.code.cases(&distance, longest, Sites::none(), |distance| {
            cx.tables.ring(kind, direction, distance).around(sites)
        });
        fitting.iter().fold(near, |near, fitting| near.intersect(fitting))
    };
    let passing = |from: &Int, sites: Sites| {
        cx.code.filter("to", sites, |to| cx.holds(&[(Register::From, from), (Register::To, to)], &condition))
    };
    let include_self = include_self.unwrap_or(false.into());
    if let Some(site) = centre.0.as_single() {
        return cx.code.bind("from", site, |from| {
            let found = near(&from.single());
            let found = passing(from, found);
            let found = if distance.as_int().is_some_and(|distance| distance > 0) {
                found
            } else {
                found.without(from.single())
            };
            found.union(include_self.choose(from.single(), Sites::none()))
        });
    }
    cx.code.share("centre", &centre.0, |centre| {
        let (from, mut found) = cx.code.with_unknown("from", |from| {
            let found = near(centre).without(centre);
            passing(from, found)
        });
        if found.uses(from) {
            found = cx.code.union_over("from", centre, |from| {
                let found = near(&from.single()).without(centre);
                passing(from, found)
            });
        }
        found.union(include_self.choose(centre, Sites::none()))
    })
}

/// A region grown by some steps.
///
/// ```lud
/// (place "Disc1" (expand (sites Bottom)))
/// ```
#[ludeme("expand")]
fn expand(
    cx: &Lowering,
    /// It must be the board.
    container: Option<Either<i32, String>>,
    region: Option<Sites>,
    /// One site to grow from, in place of a region.
    #[named]
    origin: Option<Int>,
    /// One if left out.
    #[named]
    steps: Option<Int>,
    /// `Adjacent` if left out.
    direction: Option<Direction>,
    kind: Option<SiteType>,
) -> Sites {
    require_board(cx, container);
    let (seeds, steps) = (at_or_in(cx, origin, region, "a region or `origin:`"), steps.unwrap_or(1.into()));
    let direction = direction.filter(|_| cx.equipment.kind(kind) != SiteType::Edge).unwrap_or(Direction::Adjacent);
    let (neighbours, most) = (cx.tables.neighbours_in(direction, kind), cx.equipment.whole_board(kind).len());
    let grown = |sites: &Sites| sites.union(neighbours.around(sites));
    match steps.as_int() {
        Some(steps) if seeds.is_constant() => {
            let rings = std::iter::successors(Some(seeds), |sites| Some(grown(sites)).filter(|more| more != sites));
            rings.take(steps.max(0) as usize + 1).last().unwrap_or_else(Sites::none)
        }
        Some(1) => cx.code.share("seeds", &seeds, |seeds| grown(seeds)),
        _ => cx.code.accumulate("grown", seeds, |sites| {
            cx.code.range("step", 0, steps.min(most), |_| sites.set(grown(&sites.get())))
        }),
    }
}

/// Refuses a container that is not the board.
pub fn require_board(cx: &Lowering, container: Option<Either<i32, String>>) {
    let is_board = container.is_none_or(|container| match container {
        Either::Left(index) => index == 0,
        Either::Right(name) => container_named(cx, &name) == 0,
    });
    if !is_board {
        cx.diagnostics.refuse("a container other than the board");
    }
}
