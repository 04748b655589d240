//! Loops that give moves.

use super::prelude::*;
use crate::lower::{Occupant, Stance};
use crate::ludemes::ints::team_members;
use crate::ludemes::sites::container_sites;

/// The moves of each of a player's pieces, with `(from)` as its site.
///
/// ```lud
/// (forEach Piece (move Step (to if:(is Empty (to)))))
/// ```
#[ludeme("forEach Piece", uses(stacks if call.has("top")))]
fn for_each_piece(
    cx: &mut Lowering,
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
    let equipment = cx.equipment.clone();
    let by_name = container_name.map(|name| {
        equipment.containers.iter().position(|container| container.name == name).map_or(-1, |at| at as i32)
    });
    let container = container.or(by_name.map(Expr::from)).unwrap_or(0.into());
    let area = container_sites(cx, on, &container);
    let is_for_all = matches!(owner, Some(Either::Right(Role::All | Role::Each)));
    let (owner, top) = (owner.map_or(cx.mover(), |owner| cx.player_number(&owner)), top.unwrap_or(false.into()));
    let all = cx.cases(&owner, cx.shared() + 1, Expr::unit(), |cx, owner| {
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
            if (1..=cx.players()).contains(&owner) && owner != cx.scope.mover {
                (cx.scope.prev, cx.scope.next) = (Some(cx.mover()), Some(cx.mover()));
                cx.scope.mover = owner;
            }
            Expr::seq(groups.iter().map(|(rule, facing, pieces)| moves_of(cx, on, &area, pieces, *facing, &top, rule)))
        })
    });
    followed_by(all, then)
}

fn moves_of(
    cx: &mut Lowering,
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
    let on = |kind| match is_all_of_owner {
        true => cx.owned(kind, &owner.into()),
        false => Expr::union_of(pieces.iter().map(|&piece| cx.sites_of(kind, &piece.into()))),
    };
    // Unless a kind of site is named, Ludii takes the pieces on every kind.
    let is_other = |&&other: &&SiteType| {
        kind.is_none() && other != cx.kind(None) && cx.features.placed_on[other as usize] && !cx.features.stacks
    };
    let others =
        SiteType::VALUES.iter().filter(is_other).map(|&other| on(Some(other)).intersect(cx.board(Some(other))));
    let sites = others.fold(on(kind), |sites, others| sites.union(others));
    cx.each("from", sites.intersect(area), |cx, from| {
        if !cx.features.stacks {
            cx.scope.occupant = Some(Occupant { site: from.clone(), facing });
            return cx.given(&[(Register::From, from), (Register::Level, &0.into())], rule);
        }
        let height = cx.height(kind, from);
        cx.range("level", top.choose(height.minus(1), 0), &height, |cx, level| {
            let piece = cx.what_at(kind, from, level);
            let is_chosen =
                cx.bind("piece", piece, |_, piece| Expr::any_of(pieces.iter().map(|&chosen| piece.equals(chosen))));
            is_chosen.then(cx.given(&[(Register::From, from), (Register::Level, level)], rule))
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
    cx: &mut Lowering,
    sites: Sites,
    moves: Lazy<Moves>,
    /// Moves to use if no site gives any.
    #[named]
    no_move_yet: Option<Lazy<Moves>>,
    then: Option<Then>,
) -> Moves {
    let at = |cx: &mut Lowering, site: &Expr, moves: &Lazy<Moves>| {
        cx.given(&[(Register::Site, site), (Register::To, site)], moves)
    };
    let all = followed_by(cx.each("site", &sites, |cx, site| at(cx, site, &moves)), then);
    let Some(fallback) = no_move_yet else { return all };
    // Ludii has not yet put `(site)` and `(to)` back when it turns to the fallback.
    let last = [Register::Site, Register::To]
        .map(|register| sites.any().choose(sites.nth(sites.count().minus(1)), cx.get(register)));
    let fallback =
        cx.bind_all("site", last, |cx, [site, to]| cx.given(&[(Register::Site, site), (Register::To, to)], &fallback));
    cx.has_move(&all).choose(all, fallback)
}

/// The moves for each number of a list, with `(value)` as that number.
#[ludeme("forEach Value")]
fn for_each_value(cx: &mut Lowering, values: Ints, moves: Lazy<Moves>, then: Option<Then>) -> Moves {
    followed_by(cx.each("value", values, |cx, value| cx.given(&[(Register::Value, value)], &moves)), then)
}

/// The moves for each number from one to another, with `(value)` as that number.
///
/// ```lud
/// (forEach Value min:0 max:2 (move Add (to (value) if:(is Empty (to)))))
/// ```
#[ludeme("forEach Value")]
fn for_each_in_range(
    cx: &mut Lowering,
    #[named] min: Int,
    #[named] max: Int,
    moves: Lazy<Moves>,
    then: Option<Then>,
) -> Moves {
    followed_by(cx.counting(min, max, |cx, value| cx.given(&[(Register::Value, value)], &moves)), then)
}

/// The moves for each level of a stack, with `(level)` as that level.
#[ludeme("forEach Level")]
fn for_each_level(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    site: Int,
    /// `FromTop` if left out.
    start: Option<StackDirection>,
    moves: Lazy<Moves>,
    then: Option<Then>,
) -> Moves {
    let all = start
        .unwrap_or(StackDirection::FromTop)
        .each_level(cx, kind, &site, |cx, level| cx.given(&[(Register::Level, level)], &moves));
    followed_by(all, then)
}

/// The moves for each player, with `(player)` as that player.
#[ludeme("forEach Player")]
fn for_each_player(cx: &mut Lowering, moves: Lazy<Moves>, then: Option<Lazy<Then>>) -> Moves {
    cx.drop_then(&then);
    cx.range("player", 1, cx.shared(), |cx, player| cx.given(&[(Register::Player, player)], &moves))
}

/// The moves for each player of a list, with `(player)` as that player.
#[ludeme("forEach")]
fn for_each_listed_player(cx: &mut Lowering, players: Ints, moves: Lazy<Moves>, then: Option<Lazy<Then>>) -> Moves {
    cx.drop_then(&then);
    cx.each_listed_player(players, &moves)
}

/// The moves for each team, with `(team)` as its players.
#[ludeme("forEach Team")]
fn for_each_team(cx: &mut Lowering, moves: Lazy<Moves>, then: Option<Then>) -> Moves {
    followed_by(cx.each_team(|cx| cx.lower(&moves)), then)
}

/// The moves for each connected group, with `(sites)` as its sites.
#[ludeme("forEach Group")]
fn for_each_group(
    cx: &mut Lowering,
    kind: Option<SiteType>,
    /// `Adjacent` if left out.
    directions: Option<Dirs>,
    /// Which sites, as `(to)`, belong to the group of the piece at `(from)`. If left out, the mover's do.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
    moves: Lazy<Moves>,
    then: Option<Then>,
) -> Moves {
    let board = Expr::from(cx.board(kind));
    let seeds =
        if condition.is_some() { cx.filled(kind) } else { cx.owned_on_top(kind, &cx.mover()) }.intersect(&board);
    let all = cx.local("grouped", Expr::no_sites(), |cx, grouped| {
        cx.each("seed", &seeds, |cx, seed| {
            let headings = cx.headings(&directions.unwrap_or_default(), kind, seed);
            let belongs =
                |cx: &mut Lowering, to: &Expr| cx.holds(&[(Register::From, seed), (Register::To, to)], &condition);
            let members = if condition.is_some() { cx.filter("to", &board, belongs) } else { seeds.clone() };
            let group =
                cx.by_compass(&headings, |cx, compass| cx.neighbours(compass, kind).flood(seed.single(), &members));
            let moves = cx.bind("group", group, |cx, group| {
                let moves =
                    cx.given(&[(Register::From, seed), (Register::To, seed), (Register::Region, group)], &moves);
                Expr::seq([grouped.set(grouped.get().union(group)), moves])
            });
            grouped.get().contains(seed).negated().and(belongs(cx, seed)).then(moves)
        })
    });
    followed_by(all, then)
}

/// The moves for each site that lies in some direction, with `(to)` as that site.
///
/// Inside another of its kind, `Forward` means onward.
#[ludeme("forEach Direction")]
fn for_each_direction(
    cx: &mut Lowering,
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
    let all = cx.starting_at(&from, cx.get(Register::From), |cx, clause, from| {
        let (kind, piece_at) = (clause.kind, cx.get(Register::From));
        let facing = cx.bound(Register::To).cloned().map(|to| {
            let headings = cx.equipment.board.sites(cx.kind(kind)).supported_directions(Relation::All).to_vec();
            headings.into_iter().fold(0.into(), |earlier: Expr, heading| {
                cx.neighbours(&Compass::of([heading]), kind)
                    .at(&piece_at)
                    .contains(&to)
                    .choose(heading as i32 + 1, earlier)
            })
        });
        let stance = Stance { facing, piece_at: Some(piece_at), rotation: None };
        let (headings, Range { min, max }) =
            (cx.headings_in_stance(&directions.unwrap_or_default(), kind, from, &stance), cx.range_or(&between, 1, 1));
        cx.each_ray(&headings, kind, from, |cx, ray| {
            cx.along(ray, &max, |cx, steps, to, stop| {
                let is_clear = steps.at_least(&min).or(cx.holds(&[(Register::Between, to)], &between.condition));
                let found = cx.with(&[(Register::To, to)], |cx| cx.lower_or(&moves, Expr::unit()));
                is_clear
                    .and(cx.holds(&[(Register::To, to)], &condition))
                    .choose(steps.at_least(&min).then(found), stop.leave())
            })
        })
    });
    followed_by(all, then)
}

impl Lowering {
    /// Runs `body` for each number from `min` to `max`, of which there may not be too many.
    pub(crate) fn counting(&mut self, min: Int, max: Int, body: impl FnOnce(&mut Self, &Expr) -> Expr) -> Expr {
        const MOST: i32 = 100_000;
        let too_many = self.fault(format!("this rule goes through more than {MOST} numbers"));
        self.bind_all("limit", [min, max], |cx, [min, max]| {
            let is_too_many = max.greater(min).and(max.minus(min).at_least(MOST).or(max.minus(min).less(0)));
            is_too_many.choose(too_many, cx.range("value", min, max.plus(1), body))
        })
    }

    pub(crate) fn each_listed_player<T>(&mut self, players: Ints, rule: &Lazy<T>) -> Expr
    where
        T: Into<Expr>,
    {
        self.each("player", players, |cx, player| {
            player.at_least(0).and(player.at_most(cx.shared())).then(cx.given(&[(Register::Player, player)], rule))
        })
    }

    /// Runs `body` with `(team)` as the players of each team.
    pub(crate) fn each_team(&mut self, body: impl FnOnce(&mut Self) -> Expr) -> Expr {
        self.range("team", 1, self.shared(), |cx, team| {
            let members = team_members(cx, team);
            cx.bind("members", members, |cx, members| {
                members.length().greater(0).then(cx.with(&[(Register::Team, members)], body))
            })
        })
    }
}
