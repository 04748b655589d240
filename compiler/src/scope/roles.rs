//! Players: who is meant by a role, and who is on whose side.

use ludc_ir::typed::*;

use super::{Register, Scope};
use crate::signature::Role;

/// One player or several.
#[derive(Clone, Debug)]
pub struct Whom {
    /// None if a number was given.
    pub role: Option<Role>,
    /// The one number that it stands for.
    pub index: Int,
}

/// An owner, and whether it is among those meant.
pub type Candidate = (Int, Bool);

impl Scope<'_> {
    /// Always a constant.
    pub fn mover(&self) -> Int {
        self.mover.into()
    }

    pub fn next(&self) -> Int {
        self.next.clone().unwrap_or_else(|| self.state.next.get())
    }

    pub fn prev(&self) -> Int {
        self.prev.clone().unwrap_or_else(|| self.state.prev.get())
    }

    /// The one number that a role stands for, or -1.
    pub fn player(&self, role: Role) -> Int {
        match role {
            Role::Neutral => 0.into(),
            Role::P(number) | Role::Team(number) => i32::from(number).into(),
            Role::TeamMover => self.standings.team_of(&self.mover()),
            Role::Each | Role::Shared | Role::All => self.equipment.shared().into(),
            Role::Mover => self.mover(),
            Role::Next => self.next(),
            Role::Prev => self.prev(),
            Role::Player => self.get(Register::Player),
            Role::NonMover | Role::Enemy | Role::Friend | Role::Ally => (-1).into(),
        }
    }

    /// Whether a role takes in one of the real players, numbered from 1.
    pub fn includes(&self, role: Role, player: usize) -> Bool {
        let is_mover = Bool::from(player == self.mover);
        let team = self.standings.team_of(&player.into());
        let is_friend =
            if self.features.teams { team.equals(self.standings.team_of(&self.mover())) } else { is_mover.clone() };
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
    pub fn is_enemy(&self, owner: &Int) -> Bool {
        owner.differs(0).and(self.is_friend(owner).negated())
    }

    pub fn is_friend(&self, owner: &Int) -> Bool {
        Bool::any_of(
            (1..=self.equipment.players).map(|player| owner.equals(player).and(self.includes(Role::Friend, player))),
        )
    }

    /// `(prev MoverLastTurn)`: the last player other than the mover to have moved, or -1.
    pub fn mover_last_turn(&self) -> Int {
        let last = self.state.last_mover.get();
        last.equals(self.mover()).choose(self.state.earlier_mover, &last)
    }

    /// `(from at:StartOfTurn)`
    pub fn turn_start_from(&self) -> Int {
        self.state.last_mover.get().equals(self.mover()).choose(self.state.turn_from, -1)
    }

    pub fn whom(&self, role: Role) -> Whom {
        Whom { role: Some(role), index: self.player(role) }
    }

    /// The owners of pieces that may be meant. As in Ludii, `All` and `NonMover` take in the neutral pieces.
    pub fn owners_meant(&self, whom: &Whom) -> Vec<Candidate> {
        let sure = |owner: usize| (owner.into(), true.into());
        match whom.role {
            Some(Role::All) => self.equipment.piece_owners().into_iter().map(sure).collect(),
            Some(Role::NonMover) => {
                (0..=self.equipment.players).filter(|&owner| owner != self.mover).map(sure).collect()
            }
            Some(role @ (Role::Enemy | Role::Ally | Role::Friend | Role::TeamMover | Role::Team(_))) => {
                let all = (1..=self.equipment.players).map(|player| (player.into(), self.includes(role, player)));
                all.filter(|(_, meant)| meant.as_bool() != Some(false)).collect()
            }
            _ => vec![(whom.index.clone(), true.into())],
        }
    }

    pub fn is_meant(&self, whom: &Whom, owner: &Int) -> Bool {
        Bool::any_of(self.owners_meant(whom).iter().map(|(candidate, meant)| owner.equals(candidate).and(meant)))
    }

    /// The union of a set for each owner that is meant.
    pub fn of_owners(&self, whom: &Whom, set: impl Fn(&Int) -> Sites) -> Sites {
        let owners = self.owners_meant(whom).into_iter();
        Sites::union_of(owners.map(|(owner, meant)| meant.choose(set(&owner), Sites::none())))
    }
}
