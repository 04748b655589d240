//! A game's rules, and the phase that each player is in.

use ludc_ir::Expr;

use super::Lowering;
use super::build::maybe;
use crate::signature::{Lazy, Role, kind};

/// Code that sets up the first position.
#[derive(Clone, Debug)]
pub struct Start(pub Expr);
/// Code that tests the end rules.
#[derive(Clone, Debug)]
pub struct End(pub Expr);
/// The generator of a phase's moves.
#[derive(Clone, Debug)]
pub struct Play(pub Lazy<Expr>);

kind!(Start, "a `(start …)` section");
kind!(End, "an `(end …)` section");
kind!(Play, "a `(play …)` section");
kind!(Phase, "a `(phase …)`");
kind!(NextPhase, "a `(nextPhase …)` rule");
kind!(Rulebook, "a `(rules …)` section");

#[derive(Clone, Debug, Default)]
pub struct Rulebook {
    pub meta: Vec<MetaRule>,
    pub start: Option<Lazy<Start>>,
    /// The moves that every phase has.
    pub play: Option<Play>,
    pub phases: Vec<Phase>,
    pub end: Option<Lazy<End>>,
}

#[derive(Clone, Debug)]
pub struct Phase {
    pub name: String,
    /// Who starts in it.
    pub role: Role,
    pub play: Option<Play>,
    pub end: Option<Lazy<End>>,
    pub exits: Vec<Lazy<NextPhase>>,
}

#[derive(Clone, Debug)]
pub struct NextPhase {
    pub who: Expr,
    pub condition: Expr,
    /// The following phase, if there is none.
    pub target: Option<usize>,
}

/// A rule that bears on every move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetaRule {
    Swap,
    NoRepeat(super::Repetition),
    NoSuicide,
    Automove,
    Gravity,
    Pin,
    /// Its effect is among the [`Features`](super::Features).
    PassEnd,
}

kind!(MetaRule, "a meta rule");

impl Rulebook {
    fn first_phase(&self, player: usize) -> usize {
        self.phases.iter().position(|phase| [Role::Shared, Role::P(player as u8)].contains(&phase.role)).unwrap_or(0)
    }

    /// Whether all the players are always in the same phase.
    fn is_in_step(&self, players: usize) -> bool {
        let is_for_all = |exit: &Lazy<NextPhase>| {
            exit.arg("phase").is_some()
                && exit.arg("who").is_none_or(|who| matches!(who.as_name(), Some("All" | "Each" | "Shared")))
        };
        (1..=players).all(|player| self.first_phase(player) == self.first_phase(1))
            && self.phases.iter().all(|phase| phase.exits.iter().all(is_for_all))
    }
}

impl Lowering {
    /// The index of a player's phase.
    pub(super) fn phase_of(&self, player: &Expr) -> Expr {
        match self.rules.phases.len() {
            ..=1 => 0.into(),
            _ if self.rules.is_in_step(self.players()) => self.state.phases.load(0),
            _ => self.state.phases.load(player),
        }
    }

    /// Lowers `body` for each phase that a player may be in.
    pub(crate) fn in_phase(&mut self, player: &Expr, mut body: impl FnMut(&mut Self, &Phase) -> Expr) -> Expr {
        let rules = self.rules.clone();
        self.phase_of(player).switch(rules.phases.iter().map(|phase| body(self, phase)))
    }

    /// The mover's moves, as the `play` rules give them.
    pub(crate) fn phase_moves(&mut self) -> Expr {
        let own = self.in_phase(&self.mover(), |cx, phase| maybe(phase.play.as_ref().map(|play| cx.lower(&play.0))));
        Expr::seq([own, maybe(self.rules.play.clone().map(|play| self.lower(&play.0)))])
    }

    pub(super) fn first_phases(&self) -> Expr {
        Expr::seq(
            (0..=self.players()).map(|player| self.state.phases.store(player, self.rules.first_phase(player.max(1)))),
        )
    }

    pub(super) fn change_phases(&mut self) -> Expr {
        let (phases, count) = (self.state.phases, self.rules.phases.len());
        let change = |cx: &mut Self, player: &Expr| {
            cx.in_phase(player, |cx, phase| {
                phase.exits.iter().rev().fold(Expr::unit(), |later, exit| {
                    let NextPhase { who, condition, target } = cx.lower(exit);
                    let is_for_all = who.equals(cx.shared());
                    let following = cx.phase_of(&is_for_all.choose(cx.mover(), player)).plus(1).modulo(count);
                    let entered = phases.store(player, target.map_or(following, Expr::from));
                    is_for_all.or(who.equals(player)).and(condition).choose(entered, later)
                })
            })
        };
        if self.rules.is_in_step(self.players()) {
            change(self, &0.into())
        } else if self.players() <= 2 {
            Expr::seq((1..=self.players()).map(|player| change(self, &player.into())))
        } else {
            self.range("player", 1, self.shared(), change)
        }
    }
}
