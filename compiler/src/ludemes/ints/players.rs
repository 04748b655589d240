//! Lists of players.

use crate::ludemes::players::those;
use crate::ludemes::prelude::*;

/// The players of the team that `(forEach Team …)` has reached.
#[ludeme("team")]
fn team(scope: &Scope) -> Ints {
    scope.team.clone().unwrap_or_else(Ints::empty)
}

/// The players who fit a role: `All`, `NonMover`, `Enemy`, `Friend`, `Ally` or a team.
///
/// As in Ludii, `All` runs from 0, the owner of neutral pieces, to the owner of shared ones; `NonMover` has 0 too.
#[ludeme("players")]
fn players(
    cx: &Lowering,
    role: Role,
    /// Whose enemies, friends or allies; the mover's if left out.
    #[named]
    of: Option<Int>,
    /// A test of each `(player)`.
    #[named("if")]
    condition: Option<Lazy<Bool>>,
) -> Ints {
    if !matches!(role, Role::All | Role::NonMover | Role::Enemy | Role::Friend | Role::Ally | Role::Team(_)) {
        let error = Diagnostic::error(Code::InvalidValue, format!("`{role}` is not a group of players"));
        cx.diagnostics
            .report_argument("role", error.help("write `All`, `NonMover`, `Enemy`, `Friend`, `Ally` or a team"));
    }
    cx.code.bind("of", of.unwrap_or(cx.scope.mover()), |of| {
        let (teams, mover, real) = (cx.features.teams, cx.scope.mover, 1..=cx.equipment.players);
        let candidate = |player: usize| {
            let is_teammate = cx.standings.team_of(&player.into()).equals(cx.standings.team_of(of));
            let passes = cx.holds(&[(Register::Player, &player.into())], &condition);
            let fits = match role {
                Role::All => passes,
                Role::NonMover => passes.and(player != mover && player != cx.equipment.shared()),
                _ if !real.contains(&player) => false.into(),
                Role::Team(team) if teams => passes.and(cx.standings.team_of(&player.into()).equals(i32::from(team))),
                Role::Enemy if teams => passes.and(player != mover).and(is_teammate.negated()),
                Role::Friend if teams => passes.and(is_teammate),
                Role::Ally if teams => passes.and(of.differs(player)).and(is_teammate),
                Role::Enemy => passes.and(of.differs(player)),
                // Without teams Ludii does not test the one player that these give.
                Role::Friend => of.equals(player),
                Role::Team(team) => (usize::from(team) == player).into(),
                _ => false.into(),
            };
            (player, of.differs(0).and(of.less(cx.equipment.shared())).and(fits))
        };
        let candidates = (0..=real.end() + 1).map(candidate).collect();
        those(cx, candidates)
    })
}
