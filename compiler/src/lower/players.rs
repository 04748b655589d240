//! Players: who is meant by a role, and who is on whose side.

use ludc_ir::Expr;

use super::{Lowering, Register};
use crate::signature::Role;

impl Lowering {
    pub(crate) fn players(&self) -> usize {
        self.equipment.players
    }

    /// The owner of shared pieces, and the number of `All`, `Each` and `Shared`.
    pub(crate) fn shared(&self) -> usize {
        self.players() + 1
    }

    /// How many numbers an owner of regions can have. A region may belong to a seat that nobody takes.
    pub(crate) fn region_owners(&self) -> usize {
        self.equipment.regions.iter().map(|region| region.owner).fold(self.shared(), usize::max) + 1
    }

    /// Always a constant.
    pub(crate) fn mover(&self) -> Expr {
        self.scope.mover.into()
    }

    pub(crate) fn next(&self) -> Expr {
        self.scope.next.clone().unwrap_or_else(|| self.state.next.get())
    }

    pub(crate) fn prev(&self) -> Expr {
        self.scope.prev.clone().unwrap_or_else(|| self.state.prev.get())
    }

    /// The one number that a role stands for, or -1.
    pub(crate) fn player(&self, role: Role) -> Expr {
        match role {
            Role::Neutral => 0.into(),
            Role::P(number) | Role::Team(number) => i32::from(number).into(),
            Role::TeamMover => self.team_of(&self.mover()),
            Role::Each | Role::Shared | Role::All => self.shared().into(),
            Role::Mover => self.mover(),
            Role::Next => self.next(),
            Role::Prev => self.prev(),
            Role::Player => self.get(Register::Player),
            Role::NonMover | Role::Enemy | Role::Friend | Role::Ally => (-1).into(),
        }
    }

    /// A player's team, or -1 in a game without teams.
    pub(crate) fn team_of(&self, player: &Expr) -> Expr {
        if self.features.teams { self.state.teams.load(player) } else { (-1).into() }
    }

    /// Whether a player is still in the game.
    pub(crate) fn is_active(&self, player: &Expr) -> Expr {
        self.state.active.get().has_bit(player.minus(1))
    }

    /// Whether a role takes in one of the real players, numbered from 1.
    pub(crate) fn includes(&self, role: Role, player: usize) -> Expr {
        let is_mover = Expr::from(player == self.scope.mover);
        let team = self.team_of(&player.into());
        let is_friend = if self.features.teams { team.equals(self.team_of(&self.mover())) } else { is_mover.clone() };
        match role {
            Role::All => true.into(),
            Role::NonMover => is_mover.negated(),
            Role::Enemy => is_friend.negated(),
            Role::Ally => is_mover.negated().and(is_friend),
            Role::Friend | Role::TeamMover => is_friend,
            Role::Team(number) if self.features.teams => team.equals(i32::from(number)),
            _ => self.player(role).equals(player),
        }
    }

    /// Whether an owner is against the mover. As in Ludii, the owner of shared pieces is.
    pub(crate) fn is_enemy(&self, owner: &Expr) -> Expr {
        owner.differs(0).and(self.is_friend(owner).negated())
    }

    pub(crate) fn is_friend(&self, owner: &Expr) -> Expr {
        Expr::any_of((1..=self.players()).map(|player| owner.equals(player).and(self.includes(Role::Friend, player))))
    }

    /// The first player after `player` who is still in the game. Somebody must be.
    pub(crate) fn successor(&mut self, player: &Expr) -> Expr {
        let players = self.players();
        let after =
            |player: &Expr| if players == 2 { Expr::from(3).minus(player) } else { player.modulo(players).plus(1) };
        if players <= 2 {
            return after(player);
        }
        self.accumulate("successor", after(player), |cx, next| {
            cx.range("skipped", 0, players, |cx, _| {
                cx.is_active(&next.get()).negated().then(next.set(after(&next.get())))
            })
        })
    }

    /// `(prev MoverLastTurn)`: the last player other than the mover to have moved, or -1.
    pub(crate) fn mover_last_turn(&self) -> Expr {
        let last = self.state.last_mover.get();
        last.equals(self.mover()).choose(self.state.earlier_mover, &last)
    }

    /// `(from at:StartOfTurn)`
    pub(crate) fn turn_start_from(&self) -> Expr {
        self.state.last_mover.get().equals(self.mover()).choose(self.state.turn_from, -1)
    }
}
