//! The two ways in which a ludeme takes a player.

use std::ops::Deref;

use crate::lower::Whom;
use crate::ludemes::clauses::PlayerClause;
use crate::ludemes::prelude::*;

/// A role or a number.
pub struct Someone(Whom);

/// A role or a `(player …)` clause.
pub struct PlayerRef(Whom);

kind!(Someone, "a player or a number");
kind!(PlayerRef, "a player");

#[ludeme(coercion)]
fn role_or_number(cx: &mut Lowering, player: Either<Role, Int>) -> Someone {
    Someone(match player {
        Either::Left(role) => cx.whom(role),
        Either::Right(index) => Whom { role: None, index },
    })
}

#[ludeme(coercion)]
fn role_or_clause(cx: &mut Lowering, player: Either<Role, PlayerClause>) -> PlayerRef {
    PlayerRef(match player {
        Either::Left(role) => cx.whom(role),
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
