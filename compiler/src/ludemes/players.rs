//! The two ways in which a ludeme takes a player.

use std::ops::Deref;

use crate::code::append;
use crate::lower::StandIn;
use crate::lower::meaning::Argument;
use crate::ludemes::clauses::PlayerClause;
use crate::ludemes::prelude::*;
use crate::scope::Whom;

/// A role or a number.
pub struct Someone(Whom);

/// A role or a `(player …)` clause.
pub struct PlayerRef(Whom);

kind!(Someone, "a player or a number");
kind!(PlayerRef, "a player");

#[ludeme(coercion)]
fn role_or_number(cx: &Lowering, player: Either<Role, Int>) -> Someone {
    Someone(match player {
        Either::Left(role) => cx.scope.whom(role),
        Either::Right(index) => Whom { role: None, index },
    })
}

#[ludeme(coercion)]
fn role_or_clause(cx: &Lowering, player: Either<Role, PlayerClause>) -> PlayerRef {
    PlayerRef(match player {
        Either::Left(role) => cx.scope.whom(role),
        Either::Right(PlayerClause(index)) => Whom { role: None, index },
    })
}

impl Deref for Someone {
    type Target = Whom;

    fn deref(&self) -> &Whom {
        &self.0
    }
}

impl Deref for PlayerRef {
    type Target = Whom;

    fn deref(&self) -> &Whom {
        &self.0
    }
}

/// The numbers whose conditions hold.
pub fn those(cx: &Lowering, candidates: Vec<(usize, Expr)>) -> Expr {
    if candidates.iter().all(|(_, test)| test.is_constant()) {
        return Expr::ints(
            candidates.iter().filter(|(_, test)| test.as_bool() == Some(true)).map(|&(player, _)| player as i32),
        );
    }
    cx.code.collect(|list| Expr::seq(candidates.iter().map(|(player, test)| test.then(append(list, *player)))))
}

pub fn team_members(cx: &Lowering, team: &Expr) -> Expr {
    let candidates =
        (1..=cx.equipment.players).map(|player| (player, cx.standings.team_of(&player.into()).equals(team))).collect();
    those(cx, candidates)
}

pub fn each_listed_player<T>(cx: &Lowering, players: Ints, rule: &Lazy<T>) -> Expr
where
    T: Into<Expr> + Argument + StandIn,
{
    cx.code.each("player", players, |player| {
        player
            .at_least(0)
            .and(player.at_most(cx.equipment.shared()))
            .then(cx.given(&[(Register::Player, player)], rule))
    })
}

/// Runs `body` with `(team)` as the players of each team.
pub fn each_team(cx: &Lowering, body: impl FnOnce(&Lowering) -> Expr) -> Expr {
    cx.code.range("team", 1, cx.equipment.shared(), |team| {
        let members = team_members(cx, team);
        cx.code.bind("members", members, |members| {
            members.length().greater(0).then(cx.with(&[(Register::Team, members)], body))
        })
    })
}
