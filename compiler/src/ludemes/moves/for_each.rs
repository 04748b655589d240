//! Loops that give moves.

use super::lingering;
use super::prelude::*;
use crate::lower::{Stance, directions, rays};
use crate::ludemes::players::{each_listed_player, each_team};
use crate::ludemes::sites::container_sites;
use crate::position::Style;
use crate::scope::Occupant;

/// The moves of each of a player's pieces, with `(from)` as its site.
///
/// ```lud
/// (forEach Piece (move Step (to if:(is Empty (to)))))
/// ```
#[ludeme("forEach Piece", uses(stacks if call.has("top")))]
fn for_each_piece(
    cx: &Lowering,
    #[named] on: Option<SiteType>,
    /// Only the pieces with these names, which are written without a player's number.
    names: Option<OneOrMany<String>>,
    /// The board, if left out.
    #[named]
    container: Option<Int>,
    container_name: Option<String>,
    /// Moves to use in place of each piece's own.
    moves: Option<Lazy<Moves>>,
    /// The mover, if left out.
    owner: Option<Either<PlayerClause, Role>>,
    /// Only the pieces on top of their stacks.
    #[named]
    top: Option<Bool>,
    then: Option<Then>,
) -> Moves {
    let equipment = cx.equipment;
    let by_name = container_name.map(|name| {
        equipment.containers.iter().position(|container| container.name == name).map_or(-1, |at| at as i32)
    });
    let container = container.or(by_name.map(Int::from)).unwrap_or(0.into());
    let area = container_sites(cx, on, &container);
    let is_for_all = matches!(owner, Some(Either::Right(Role::All | Role::Each)));
    let (owner, top) = (owner.map_or(cx.scope.mover(), |owner| player_number(cx, &owner)), top.unwrap_or(false.into()));
    let all = cx.code.cases(&owner, cx.equipment.shared() + 1, Moves::none(), |owner| {
        // Pieces that move alike share one loop.
        let mut groups: Vec<(Lazy<Moves>, Direction, Vec<usize>)> = Vec::new();
        for (what, piece) in equipment.pieces.iter().enumerate().skip(1) {
            let is_chosen = (is_for_all || piece.owner == owner)
                && names.as_ref().is_none_or(|names| names.contains(&piece.base_name));
            let Some(rule) = moves.as_ref().or(piece.moves.as_ref()).filter(|_| is_chosen) else { continue };
            let facing = piece.facing.unwrap_or(Direction::N);
            match groups.iter_mut().find(|group| group.0.origin() == rule.origin() && group.1 == facing) {
                Some(group) => group.2.push(what),
                None => groups.push((rule.clone(), facing, vec![what])),
            }
        }
        cx.scoped(|cx| {
            if (1..=cx.equipment.players).contains(&owner) && owner != cx.scope.mover {
                (cx.scope.prev, cx.scope.next) = (Some(cx.scope.mover()), Some(cx.scope.mover()));
                cx.scope.mover = owner;
            }
            seq(groups.iter().map(|(rule, facing, pieces)| moves_of(cx, on, &area, pieces, *facing, &top, rule)))
        })
    });
    followed_by(all, then)
}

fn moves_of(
    cx: &Lowering,
    kind: Option<SiteType>,
    area: &Sites,
    pieces: &[usize],
    facing: Direction,
    top: &Bool,
    rule: &Lazy<Moves>,
) -> Moves {
    let all = &cx.equipment.pieces;
    let owner = all[pieces[0]].owner;
    let is_all_of_owner = (1..all.len()).filter(|&piece| all[piece].owner == owner).eq(pieces.iter().copied());
    // To ask about a threat, Ludii puts a piece on top of a stack without making it part of that stack.
    let is_by_top = cx.features.stacks
        && top.as_bool() == Some(true)
        && cx.features.style == Style::Tables
        && !cx.features.threats
        && cx.pieces.phantoms.stacked.is_none();
    let on = |kind| match is_all_of_owner {
        _ if is_by_top => Sites::union_of(pieces.iter().map(|&piece| cx.pieces.sites_of_on_top(kind, &piece.into()))),
        true => cx.pieces.owned(kind, &owner.into()),
        false => Sites::union_of(pieces.iter().map(|&piece| cx.pieces.sites_of(kind, &piece.into()))),
    };
    // Unless a kind of site is named, Ludii takes the pieces on every kind.
    let is_other = |&&other: &&SiteType| {
        kind.is_none()
            && other != cx.equipment.kind(None)
            && cx.features.placed_on[other as usize]
            && !cx.features.stacks
    };
    let others = SiteType::VALUES
        .iter()
        .filter(is_other)
        .map(|&other| on(Some(other)).intersect(cx.equipment.whole_board(Some(other))));
    let sites = others.fold(on(kind), |sites, others| sites.union(others));
    let phantoms = cx.pieces.phantoms.stacked.map(|all| Sites::union_of(pieces.iter().map(|&piece| all.load(piece))));
    let sites = phantoms.iter().fold(sites, |sites, phantoms| sites.union(phantoms));
    let at_level = |from: &Int, level: &Int| {
        cx.with(&[(Register::From, from), (Register::Level, level)], |cx| lingering::piece_moves(cx, rule))
    };
    cx.code.each("from", sites.intersect(area), |from| {
        if !cx.features.stacks {
            return cx.scoped(|cx| {
                cx.scope.occupant = Some(Occupant { site: from.clone(), facing });
                cx.given(&[(Register::From, from), (Register::Level, &0.into())], rule)
            });
        }
        let height = cx.pieces.height(kind, from);
        if is_by_top {
            return cx.code.bind("level", height.minus(1), |level| at_level(from, level));
        }
        let is_haunted = phantoms.as_ref().map_or(false.into(), |phantoms| phantoms.contains(from));
        let end = is_haunted.and(top.negated()).choose(height.max(1), &height);
        cx.code.range("level", top.choose(height.minus(1), 0), end, |level| {
            let piece = cx.pieces.what_at(kind, from, level);
            let is_chosen =
                cx.code.bind("piece", piece, |piece| Bool::any_of(pieces.iter().map(|&chosen| piece.equals(chosen))));
            is_haunted.and(level.equals(0)).or(is_chosen).then(at_level(from, level))
        })
    })
}

/// The moves for each site of a region, with `(site)` and `(to)` as that site.
///
/// ```lud
/// (forEach Site (sites Empty) (move Add (to (site))))
/// ```
#[ludeme("forEach Site")]
fn for_each_site(
    cx: &Lowering,
    sites: Sites,
    moves: Lazy<Moves>,
    /// Moves to use if no site gives any.
    #[named]
    no_move_yet: Option<Lazy<Moves>>,
    then: Option<Then>,
) -> Moves {
    let at = |site: &Int, moves: &Lazy<Moves>| cx.given(&[(Register::Site, site), (Register::To, site)], moves);
    let all = followed_by(cx.code.each("site", &sites, |site| at(site, &moves)), then);
    let Some(fallback) = no_move_yet else { return all };
    // Ludii has not yet put `(site)` and `(to)` back when it turns to the fallback.
    let last = [Register::Site, Register::To]
        .map(|register| sites.any().choose(sites.nth(sites.count().minus(1)), cx.scope.get(register)));
    let fallback =
        cx.code.bind_all("site", last, |[site, to]| cx.given(&[(Register::Site, site), (Register::To, to)], &fallback));
    cx.code.has_move(&all).choose(all, fallback)
}

/// The moves for each number of a list, with `(value)` as that number.
#[ludeme("forEach Value")]
fn for_each_value(cx: &Lowering, values: Ints, moves: Lazy<Moves>, then: Option<Then>) -> Moves {
    followed_by(cx.code.each("value", values, |value| cx.given(&[(Register::Value, value)], &moves)), then)
}

/// The moves for each number from one to another, with `(value)` as that number.
///
/// ```lud
/// (forEach Value min:0 max:2 (move Add (to (value) if:(is Empty (to)))))
/// ```
#[ludeme("forEach Value")]
fn for_each_in_range(
    cx: &Lowering,
    #[named] min: Int,
    #[named] max: Int,
    moves: Lazy<Moves>,
    then: Option<Then>,
) -> Moves {
    followed_by(cx.code.counting(min, max, |value| cx.given(&[(Register::Value, value)], &moves)), then)
}

/// The moves for each level of a stack, with `(level)` as that level.
#[ludeme("forEach Level")]
fn for_each_level(
    cx: &Lowering,
    kind: Option<SiteType>,
    site: Int,
    /// `FromTop` if left out.
    start: Option<StackDirection>,
    moves: Lazy<Moves>,
    then: Option<Then>,
) -> Moves {
    let all = start
        .unwrap_or(StackDirection::FromTop)
        .each_level(cx, kind, &site, |level| lingering::level_moves(cx, level, &moves));
    followed_by(all, then)
}

/// The moves for each player, with `(player)` as that player.
#[ludeme("forEach Player")]
fn for_each_player(cx: &Lowering, moves: Lazy<Moves>, then: Option<Lazy<Then>>) -> Moves {
    drop_then(cx, &then);
    cx.code.range("player", 1, cx.equipment.shared(), |player| cx.given(&[(Register::Player, player)], &moves))
}

/// The moves for each player of a list, with `(player)` as that player.
#[ludeme("forEach")]
fn for_each_listed_player(cx: &Lowering, players: Ints, moves: Lazy<Moves>, then: Option<Lazy<Then>>) -> Moves {
    drop_then(cx, &then);
    each_listed_player(cx, players, |cx| cx.lower(&moves))
}

/// The moves for each team, with `(team)` as its players.
#[ludeme("forEach Team")]
fn for_each_team(cx: &Lowering, moves: Lazy<Moves>, then: Option<Then>) -> Moves {
    followed_by(each_team(cx, |cx| cx.lower(&moves)), then)
}

/// The moves for each connected group, with `(sites)` as its sites.
#[ludeme("forEach Group")]
fn for_each_group(
    cx: &Lowering,
    kind: Option<SiteType>,
    /// `Adjacent` if left out.
    directions: Option<Dirs>,
    /// Which sites, as `(to)`, belong to the group of the piece at `(from)`. If left out, the mover's do.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
    moves: Lazy<Moves>,
    then: Option<Then>,
) -> Moves {
    let board = Sites::from(cx.equipment.whole_board(kind));
    let seeds =
        if condition.is_some() { cx.pieces.filled(kind) } else { cx.pieces.owned_on_top(kind, &cx.scope.mover()) }
            .intersect(&board);
    let all = cx.code.local("grouped", Sites::none(), |grouped| {
        cx.code.each("seed", &seeds, |seed| {
            let headings = directions::headings(cx, &directions.unwrap_or_default(), kind, seed);
            let belongs = |to: &Int| cx.holds(&[(Register::From, seed), (Register::To, to)], &condition);
            let members = if condition.is_some() { cx.code.filter("to", &board, belongs) } else { seeds.clone() };
            let group =
                headings.by_compass(|compass| cx.tables.neighbours(compass, kind).flood(seed.single(), &members));
            let moves = cx.code.bind("group", group, |group| {
                let moves = cx.in_region(group).given(&[(Register::From, seed), (Register::To, seed)], &moves);
                seq([grouped.set(grouped.get().union(group)).into(), moves])
            });
            grouped.get().contains(seed).negated().and(belongs(seed)).then(moves)
        })
    });
    followed_by(all, then)
}

/// The moves for each site that lies in some direction, with `(to)` as that site.
///
/// Inside another of its kind, `Forward` means onward.
#[ludeme("forEach Direction")]
fn for_each_direction(
    cx: &Lowering,
    from: Option<FromClause>,
    /// `Adjacent` if left out.
    directions: Option<Dirs>,
    /// How far away the site is: one step, if left out.
    between: Option<BetweenClause>,
    moves: Either<ToClause, Lazy<Moves>>,
    then: Option<Then>,
) -> Moves {
    let between = between.unwrap_or_default();
    let (condition, moves) = match moves {
        Either::Left(to) => (to.condition, to.apply.effect),
        Either::Right(moves) => (None, Some(moves)),
    };
    let all = starting_at(cx, &from, cx.scope.get(Register::From), |clause, from| {
        let (kind, piece_at) = (clause.kind, cx.scope.get(Register::From));
        let facing = cx.scope.bound(Register::To).cloned().map(|to| {
            let headings = cx.equipment.sites(kind).supported_directions(Relation::All).to_vec();
            headings.into_iter().fold(0.into(), |earlier: Int, heading| {
                cx.tables
                    .neighbours(&Compass::of([heading]), kind)
                    .at(&piece_at)
                    .contains(&to)
                    .choose(heading as i32 + 1, earlier)
            })
        });
        let stance = Stance { facing, piece_at: Some(piece_at), rotation: None };
        let (headings, Range { min, max }) = (
            directions::headings_in_stance(cx, &directions.unwrap_or_default(), kind, from, &stance),
            range_or(cx, &between, 1, 1),
        );
        rays::each_ray(cx, &headings, kind, from, |ray| {
            rays::along(cx, ray, &max, |steps, to, stop| {
                let is_clear = steps.at_least(&min).or(cx.holds(&[(Register::Between, to)], &between.condition));
                let found = cx.with(&[(Register::To, to)], |cx| cx.lower_or(&moves, Moves::none()));
                is_clear
                    .and(cx.holds(&[(Register::To, to)], &condition))
                    .choose(steps.at_least(&min).then(found), stop.leave())
            })
        })
    });
    followed_by(all, then)
}
