//! The sites near others.

use ludc_ir::{Op, SiteSet, Table};

use super::{Locus, at_or_in};
use crate::ludemes::int::container_named;
use crate::ludemes::prelude::*;

choice! {
    /// Sites by what stands on them, as the mover sees it.
    pub enum Occupancy: "a kind of occupant" { Empty, NotEmpty, Own, NotOwn, Enemy, NotEnemy }
}

impl Occupancy {
    fn sites(self, cx: &Lowering, kind: Option<SiteType>) -> Expr {
        let of = |owner: usize| cx.owned_on_top(kind, &owner.into());
        let enemies = || cx.of_owners(&cx.whom(Role::Enemy), |cx, owner| cx.owned_on_top(kind, owner));
        let own = || of(cx.scope.mover).union(of(cx.shared()));
        match self {
            Self::Empty => cx.unfilled(kind),
            Self::NotEmpty => cx.filled(kind),
            Self::Enemy => enemies(),
            Self::NotOwn => cx.filled(kind).without(own()),
            // Ludii's `NotEnemy` has no empty sites, and in a game with teams it has the enemy's.
            Self::NotEnemy if cx.features.teams => enemies().union(of(cx.shared())),
            Self::Own | Self::NotEnemy => own(),
        }
    }
}

/// For each site, those that many steps along its rays.
fn ring(cx: &mut Lowering, kind: Option<SiteType>, direction: Direction, distance: usize) -> Table<ludc_ir::Relation> {
    if distance == 1 {
        return cx.neighbours_in(direction, kind);
    }
    cx.cached(("ring", cx.kind(kind), direction, distance), |cx| {
        let sites = cx.equipment.board.sites(cx.kind(kind));
        let row = |site| {
            sites
                .radials(site, direction)
                .iter()
                .filter_map(|radial| radial.get(distance))
                .copied()
                .collect::<SiteSet>()
        };
        Table::of_sets(format!("{}_{distance}", direction.name()), (0..sites.len()).map(row))
    })
}

/// The neighbours of a site, or of a region. The site or region itself is left out.
///
/// ```lud
/// (sites Around (last To) Empty Orthogonal)
/// ```
#[ludeme("sites Around")]
fn around(
    cx: &mut Lowering,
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
    let sites = cx.equipment.board.sites(cx.kind(kind));
    let longest = match distance.as_int() {
        Some(_) => sites.len(),
        None => (0..sites.len()).flat_map(|site| sites.radials(site, direction)).map(Vec::len).max().unwrap_or(0),
    };
    let fitting = occupancy.map(|occupancy| occupancy.sites(cx, kind));
    let near = |cx: &mut Lowering, sites: &Expr| {
        let near = cx.cases(&distance, longest, Expr::no_sites(), |cx, distance| {
            ring(cx, kind, direction, distance).around(sites)
        });
        fitting.iter().fold(near, |near, fitting| near.intersect(fitting))
    };
    let passing = |cx: &mut Lowering, from: &Expr, sites: Expr| {
        cx.filter("to", sites, |cx, to| cx.holds(&[(Register::From, from), (Register::To, to)], &condition))
    };
    let include_self = include_self.unwrap_or(false.into());
    if let (Op::Single, [site]) = centre.0.parts() {
        return cx.bind("from", site, |cx, from| {
            let found = near(cx, &from.single());
            let found = passing(cx, from, found);
            let found = if distance.as_int().is_some_and(|distance| distance > 0) {
                found
            } else {
                found.without(from.single())
            };
            found.union(include_self.choose(from.single(), Expr::no_sites()))
        });
    }
    cx.share("centre", &centre.0, |cx, centre| {
        let (from, mut found) = cx.with_unknown("from", |cx, from| {
            let found = near(cx, centre).without(centre);
            passing(cx, from, found)
        });
        if found.uses(from) {
            found = cx.union_over("from", centre, |cx, from| {
                let found = near(cx, &from.single()).without(centre);
                passing(cx, from, found)
            });
        }
        found.union(include_self.choose(centre, Expr::no_sites()))
    })
}

/// A region grown by some steps.
///
/// ```lud
/// (place "Disc1" (expand (sites Bottom)))
/// ```
#[ludeme("expand")]
fn expand(
    cx: &mut Lowering,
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
    let direction = direction.filter(|_| cx.kind(kind) != SiteType::Edge).unwrap_or(Direction::Adjacent);
    let (neighbours, most) = (cx.neighbours_in(direction, kind), cx.board(kind).len());
    let grown = |sites: &Expr| sites.union(neighbours.around(sites));
    match steps.as_int() {
        Some(steps) if seeds.is_constant() => {
            let rings = std::iter::successors(Some(seeds), |sites| Some(grown(sites)).filter(|more| more != sites));
            rings.take(steps.max(0) as usize + 1).last().unwrap_or_else(Expr::no_sites)
        }
        Some(1) => cx.share("seeds", &seeds, |_, seeds| grown(seeds)),
        _ => cx.accumulate("grown", seeds, |cx, sites| {
            cx.range("step", 0, steps.min(most), |_, _| sites.set(grown(&sites.get())))
        }),
    }
}

/// Refuses a container that is not the board.
pub fn require_board(cx: &mut Lowering, container: Option<Either<i32, String>>) {
    let is_board = container.is_none_or(|container| match container {
        Either::Left(index) => index == 0,
        Either::Right(name) => container_named(cx, &name) == 0,
    });
    if !is_board {
        cx.refuse("a container other than the board");
    }
}
