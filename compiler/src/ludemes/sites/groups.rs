//! Groups of pieces, and what is counted about them.

use ludc_ir::Op;

use crate::code::append;
use crate::lower::{Adjacency, owners, pyramid};
use crate::ludemes::locus::at_or_in;
use crate::ludemes::players::PlayerRef;
use crate::ludemes::prelude::*;

/// The seeds, and all that joins them through sites that pass the condition as `(to)`.
fn grown(cx: &Lowering, steps: &Adjacency, seeds: &Sites, from: &Int, condition: &Lazy<Bool>) -> Sites {
    let (to, passes) =
        cx.code.with_unknown("to", |to| cx.given(&[(Register::From, from), (Register::To, to)], condition));
    steps.spread(cx, seeds, to, &passes)
}

/// The group that a site is in, or the groups that the sites of a region are in.
///
/// ```lud
/// (sites Group at:(last To) Orthogonal)
/// ```
#[ludeme("sites Group", uses(newer if call.has("isVisible")))]
fn group(
    cx: &Lowering,
    kind: Option<SiteType>,
    #[named] at: Option<Int>,
    #[named] from: Option<Sites>,
    /// `Adjacent` if left out.
    directions: Option<Dirs>,
    /// What each member, as `(to)`, must pass. If left out, it must hold the same piece as the first.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
    /// In a pyramid, only the balls and the links that can be seen from above count.
    #[named]
    is_visible: Option<Bool>,
) -> Sites {
    let (seeds, steps) = (at_or_in(cx, at, from, "`at:` or `from:`"), Adjacency::new(cx, kind, directions));
    cx.code.branch(
        &is_visible.unwrap_or(false.into()),
        || visible_groups(cx, &steps, &seeds, &condition),
        || groups_of(cx, &steps, seeds.clone(), condition.clone()),
    )
}

fn visible_groups(cx: &Lowering, steps: &Adjacency, seeds: &Sites, condition: &Option<Lazy<Bool>>) -> Sites {
    let board = cx.equipment.whole_board(steps.kind);
    cx.code.union_of_parts(seeds, |seed| {
        let members = match condition {
            Some(test) => {
                cx.code.filter("to", board, |to| cx.given(&[(Register::From, seed), (Register::To, to)], test))
            }
            None => cx.pieces.showing(steps.kind, &cx.pieces.what(steps.kind, seed)),
        };
        let group = pyramid::visible_flood(cx, steps, &seed.single(), &members);
        cx.holds(&[(Register::To, seed)], condition).choose(group, Sites::none())
    })
}

fn groups_of(cx: &Lowering, steps: &Adjacency, seeds: Sites, condition: Option<Lazy<Bool>>) -> Sites {
    let kind = steps.kind;
    let Some(condition) = condition else {
        let of_seed =
            |seed: &Int| owners::among_like_pieces(cx, kind, seed, |alike| steps.flood(cx, &seed.single(), alike));
        if seeds.as_single().is_some() {
            return cx.code.union_of_parts(&seeds, of_seed);
        }
        return cx.code.accumulate("groups", Sites::none(), |all| {
            cx.code.each_group_from(&seeds, of_seed, |group| all.set(all.get().union(group)))
        });
    };
    let members = match seeds.as_single() {
        Some(seed) => {
            cx.code.bind("seed", seed, |seed| cx.given(&[(Register::To, seed)], &condition).choose(seed, -1)).single()
        }
        _ => cx.code.filter("to", seeds, |to| cx.given(&[(Register::To, to)], &condition)),
    };
    let (from, all_at_once) = cx.code.with_unknown("from", |from| grown(cx, steps, &members, from, &condition));
    if !all_at_once.uses(from) {
        return all_at_once;
    }
    cx.code.union_of_parts(&members, |seed| grown(cx, steps, &seed.single(), seed, &condition))
}

/// How many sites are in the group that a site is in. The arguments are those of `(sites Group …)`.
#[ludeme("size Group")]
fn group_size(
    cx: &Lowering,
    kind: Option<SiteType>,
    #[named] at: Int,
    directions: Option<Dirs>,
    #[named("if")] condition: Option<Lazy<Bool>>,
) -> Int {
    group(cx, kind, Some(at), None, directions, condition, None).count()
}

/// How many empty sites are next to the group of like pieces that a site is in.
///
/// ```lud
/// (> (count Liberties at:(last To) Orthogonal) 0)
/// ```
#[ludeme("count Liberties")]
fn liberties(
    cx: &Lowering,
    kind: Option<SiteType>,
    /// `(last To)` if left out.
    #[named]
    at: Option<Int>,
    directions: Option<Dirs>,
    /// What each member, as `(to)`, must also pass.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
) -> Int {
    let (steps, vacant) = (Adjacency::new(cx, kind, directions), cx.pieces.unfilled(kind));
    let liberties = cx.code.share("seed", &at.unwrap_or(cx.state.last_to.get()), |seed| {
        let of_group = owners::among_like_pieces(cx, kind, seed, |alike| {
            let (to, passes) = cx.code.with_unknown("to", |to| {
                alike.contains(to).and(cx.holds(&[(Register::From, seed), (Register::To, to)], &condition))
            });
            let group = if condition.is_some() {
                steps.spread(cx, &seed.single(), to, &passes)
            } else {
                steps.flood(cx, &seed.single(), alike)
            };
            let is_of_pieces = matches!(alike.ir().op(), Op::Load(_));
            match is_of_pieces {
                true => steps.around(cx, &group).intersect(&vacant),
                false => {
                    cx.code.bind("group", group, |group| steps.around(cx, group).intersect(&vacant).without(group))
                }
            }
        });
        cx.holds(&[(Register::To, seed)], &condition).choose(of_group, Sites::none())
    });
    liberties.count()
}

/// The sizes that are at least `min`.
fn at_least(cx: &Lowering, sizes: Ints, min: Option<Int>) -> Ints {
    match min.filter(|min| min.as_int().is_none_or(|min| min > 1)) {
        Some(min) => cx.code.collect(|large| {
            cx.code.bind("least", min, |min| {
                cx.code.each_item(&sizes, |size| size.at_least(min).then(append(large, size)))
            })
        }),
        None => sizes,
    }
}

/// The sites of the board that pass a test as `(to)`. Without one, those that hold a piece.
pub fn passing_or_filled(cx: &Lowering, kind: Option<SiteType>, condition: Option<Lazy<Bool>>) -> Sites {
    let board = cx.equipment.whole_board(kind);
    match condition {
        Some(condition) => cx.code.filter("to", board, |to| cx.given(&[(Register::To, to)], &condition)),
        None => cx.pieces.filled(kind).intersect(board),
    }
}

/// How many sites the largest group has.
///
/// ```lud
/// (>= (count SizeBiggestGroup Orthogonal if:(= (who at:(to)) Mover)) 3)
/// ```
#[ludeme("count SizeBiggestGroup", uses(newer))]
fn biggest_group(
    cx: &Lowering,
    kind: Option<SiteType>,
    directions: Option<Dirs>,
    /// Only the groups that reach into this region count.
    through_any: Option<Sites>,
    /// What each member, as `(to)`, must pass. If left out, any piece will do.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
    /// Ludii takes no notice of it here.
    #[named("min")]
    _min: Option<Lazy<Int>>,
    /// In a pyramid, only the balls and the links that can be seen from above count.
    #[named]
    is_visible: Option<Bool>,
) -> Int {
    let steps = Adjacency::new(cx, kind, directions);
    let biggest = |members: &Sites, grow: &dyn Fn(&Sites) -> Sites| {
        let seeds = through_any.iter().fold(members.clone(), |seeds, region| seeds.intersect(region));
        cx.code.accumulate("biggest", 0, |most| {
            cx.code.each_group_from(
                &seeds,
                |seed| grow(&seed.single()),
                |group| most.set(most.get().max(group.count())),
            )
        })
    };
    cx.code.bind("members", passing_or_filled(cx, kind, condition), |members| {
        let seen_from_above = || {
            let uncovered = members.without(pyramid::covered(cx, kind));
            biggest(&uncovered, &|seed| pyramid::visible_flood(cx, &steps, seed, members))
        };
        cx.code.branch(&is_visible.unwrap_or(false.into()), seen_from_above, || match (&steps.table, &through_any) {
            (Some(table), None) => table.largest_group(members),
            _ => biggest(members, &|seed| steps.flood(cx, seed, members)),
        })
    })
}

/// How many groups the board has.
///
/// ```lud
/// (= (count Groups Orthogonal if:(= (who at:(to)) Mover)) 1)
/// ```
#[ludeme("count Groups")]
fn count_groups(
    cx: &Lowering,
    kind: Option<SiteType>,
    directions: Option<Dirs>,
    /// What each member, as `(to)`, must pass. If left out, any piece will do.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
    /// Smaller groups are not counted.
    #[named]
    min: Option<Int>,
    /// Ludii takes no notice of it here.
    #[named("isVisible")]
    _is_visible: Option<Lazy<Bool>>,
) -> Int {
    let members = passing_or_filled(cx, kind, condition);
    let sizes = Adjacency::new(cx, kind, directions).group_sizes(cx, &members);
    let sizes = at_least(cx, sizes, min);
    cx.code.list_length(&sizes)
}

/// The size of each of a player's groups, or if none is named, of the groups that all the pieces make.
///
/// ```lud
/// (set Score Mover (max (sizes Group Orthogonal Mover)))
/// ```
#[ludeme("sizes Group")]
fn sizes(
    cx: &Lowering,
    kind: Option<SiteType>,
    directions: Option<Dirs>,
    role: Option<Role>,
    #[named] of: Option<Int>,
    /// What each member, as `(to)`, must pass. Ludii then grows groups only from the shared pieces.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
    /// Smaller groups are left out.
    #[named]
    min: Option<Int>,
) -> Ints {
    let (steps, board) = (Adjacency::new(cx, kind, directions), cx.equipment.whole_board(kind));
    let is_of_all =
        matches!(role, Some(Role::All | Role::Shared)) || (role.is_none() && of.is_none() && condition.is_none());
    let owner = of.unwrap_or(cx.scope.player(role.unwrap_or(Role::All)));
    let members =
        if is_of_all { cx.pieces.filled(kind) } else { cx.pieces.owned_on_top(kind, &owner) }.intersect(board.clone());
    let has_unowned = cx.equipment.piece_owners().iter().any(|&owner| owner == 0 || owner == cx.equipment.shared());
    let sizes = if condition.is_none() && !(is_of_all && has_unowned) {
        steps.group_sizes(cx, &members)
    } else {
        let seeds = if is_of_all {
            Sites::union_of((1..=cx.equipment.players).map(|player| cx.pieces.owned(kind, &player.into())))
                .intersect(board)
        } else {
            members.clone()
        };
        let grow = |seed: &Int| match condition.as_ref().filter(|_| !is_of_all) {
            Some(condition) => cx
                .given(&[(Register::From, seed)], condition)
                .choose(grown(cx, &steps, &seed.single(), seed, condition), Sites::none()),
            None => steps.flood(cx, &seed.single(), &members),
        };
        cx.code.collect(|sizes| cx.code.each_group_from(&seeds, grow, |group| append(sizes, group.count())))
    };
    at_least(cx, sizes, min)
}

/// True when every group, as `(sites)`, passes a test.
#[ludeme("all Groups")]
fn all_groups(
    cx: &Lowering,
    kind: Option<SiteType>,
    directions: Option<Dirs>,
    /// What each member, as `(to)`, must pass. If left out, the groups are the mover's.
    #[named]
    of: Option<Lazy<Bool>>,
    #[named("if")] condition: Lazy<Bool>,
) -> Bool {
    let (steps, own) = (Adjacency::new(cx, kind, directions), cx.pieces.owned_on_top(kind, &cx.scope.mover()));
    let seeds =
        if of.is_some() { cx.pieces.filled(kind) } else { own.clone() }.intersect(cx.equipment.whole_board(kind));
    let grow = |seed: &Int| match &of {
        Some(of) => cx
            .given(&[(Register::From, seed), (Register::To, seed)], of)
            .choose(grown(cx, &steps, &seed.single(), seed, of), Sites::none()),
        None => steps.flood(cx, &seed.single(), &own),
    };
    cx.code.block(|failed| {
        let check = cx.code.each_group_from(&seeds, grow, |group| {
            cx.in_region(group).lower(&condition).negated().then(failed.break_with(false))
        });
        check.giving(true)
    })
}

/// How many empty sites are walled in by one player's pieces alone, as in Go. An empty board is everybody's.
#[ludeme("size Territory")]
fn territory(
    scope: &Scope,
    pieces: &Pieces,
    tables: &Tables,
    kind: Option<SiteType>,
    owner: PlayerRef,
    direction: Option<Direction>,
) -> Int {
    let (steps, empty) = (tables.neighbours_in(direction.unwrap_or(Direction::Adjacent), kind), pieces.empty(kind));
    let foreign = pieces.occupied(kind).without(scope.of_owners(&owner, |owner| pieces.owned_on_top(kind, owner)));
    empty.without(steps.flood(foreign, &empty)).count()
}
