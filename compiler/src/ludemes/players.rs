//! The two ways in which a ludeme takes a player.

use std::ops::Deref;

use crate::code::append;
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
fn role_or_number(scope: &Scope, player: Either<Role, Int>) -> Someone {
    Someone(match player {
        Either::Left(role) => scope.whom(role),
        Either::Right(index) => Whom { role: None, index },
    })
}

#[ludeme(coercion)]
fn role_or_clause(scope: &Scope, player: Either<Role, PlayerClause>) -> PlayerRef {
    PlayerRef(match player {
        Either::Left(role) => scope.whom(role),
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
pub fn those(cx: &Lowering, candidates: Vec<(usize, Bool)>) -> Ints {
    if candidates.iter().all(|(_, test)| test.is_constant()) {
        return Ints::of(
            candidates.iter().filter(|(_, test)| test.as_bool() == Some(true)).map(|&(player, _)| player as i32),
        );
    }
    cx.code.collect(|list| seq(candidates.iter().map(|(player, test)| test.then(append(list, *player)))))
}

pub fn team_members(cx: &Lowering, team: &Int) -> Ints {
    let candidates =
        (1..=cx.equipment.players).map(|player| (player, cx.standings.team_of(&player.into()).equals(team))).collect();
    those(cx, candidates)
}

pub fn each_listed_player<S: Runnable>(cx: &Lowering, players: Ints, body: impl FnOnce(&Lowering) -> S) -> S {
    cx.code.each("player", players, |player| {
        player.at_least(0).and(player.at_most(cx.equipment.shared())).then(cx.with(&[(Register::Player, player)], body))
    })
}

/// Runs `body` with `(team)` as the players of each team.
pub fn each_team<S: Runnable>(cx: &Lowering, body: impl FnOnce(&Lowering) -> S) -> S {
    cx.code.range("team", 1, cx.equipment.shared(), |team| {
        let members = team_members(cx, team);
        cx.code.bind("members", members, |members| {
            cx.scoped(|cx| {
                cx.scope.team = Some(members.clone());
                members.length().greater(0).then(body(cx))
            })
        })
    })
}
