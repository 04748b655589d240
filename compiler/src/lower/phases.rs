//! A game's rules, and the phase that each player is in.

use ludc_ir::typed::*;

use super::Lowering;
use crate::check::Lazy;
use crate::code::maybe;
use crate::lower::StandIn;
use crate::position::Repetition;
use crate::signature::{Role, kind};

/// Code that sets up the first position.
#[derive(Clone, Debug)]
pub struct Start(pub Statement);
/// Code that tests the end rules.
#[derive(Clone, Debug)]
pub struct End(pub Statement);
/// The generator of a phase's moves.
#[derive(Clone, Debug)]
pub struct Play(pub Lazy<Moves>);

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
    pub who: Int,
    pub condition: Bool,
    /// The following phase, if there is none.
    pub target: Option<usize>,
}

/// A rule that bears on every move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetaRule {
    Swap,
    NoRepeat(Repetition),
    NoSuicide,
    Automove,
    Gravity,
    Pin,
    NoStackOnFallen,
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

/// The index of a player's phase.
pub(super) fn phase_of(cx: &Lowering, player: &Int) -> Int {
    match cx.rules.phases.len() {
        ..=1 => 0.into(),
        _ if cx.rules.is_in_step(cx.equipment.players) => cx.state.phases.load(0),
        _ => cx.state.phases.load(player),
    }
}

/// Lowers `body` for each phase that a player may be in.
pub fn in_phase<S: Runnable>(cx: &Lowering, player: &Int, body: impl FnMut(&Phase) -> S) -> S {
    let rules = cx.rules;
    phase_of(cx, player).switch(rules.phases.iter().map(body))
}

/// The mover's moves, as the `play` rules give them.
pub fn phase_moves(cx: &Lowering) -> Moves {
    let own = in_phase(cx, &cx.scope.mover(), |phase| maybe(phase.play.as_ref().map(|play| cx.lower(&play.0))));
    seq([own, maybe(cx.rules.play.clone().map(|play| cx.lower(&play.0)))])
}

pub(super) fn first_phases(cx: &Lowering) -> Statement {
    seq((0..=cx.equipment.players).map(|player| cx.state.phases.store(player, cx.rules.first_phase(player.max(1)))))
}

pub(super) fn change_phases(cx: &Lowering) -> Statement {
    let (phases, count) = (cx.state.phases, cx.rules.phases.len());
    let change = |player: &Int| {
        in_phase(cx, player, |phase| {
            phase.exits.iter().rev().fold(Statement::nothing(), |later, exit| {
                let NextPhase { who, condition, target } = cx.lower(exit);
                let is_for_all = who.equals(cx.equipment.shared());
                let following = phase_of(cx, &is_for_all.choose(cx.scope.mover(), player)).plus(1).modulo(count);
                let entered = phases.store(player, target.map_or(following, Int::from));
                is_for_all.or(who.equals(player)).and(condition).choose(entered, later)
            })
        })
    };
    if cx.rules.is_in_step(cx.equipment.players) {
        change(&0.into())
    } else if cx.equipment.players <= 2 {
        seq((1..=cx.equipment.players).map(|player| change(&player.into())))
    } else {
        cx.code.range("player", 1, cx.equipment.shared(), change)
    }
}

/// Plain code that changes the first position.
pub struct StartRule(pub Statement);

kind!(StartRule, "a start rule");

impl StandIn for Start {
    fn stand_in() -> Self {
        Self(Statement::nothing())
    }
}

impl StandIn for End {
    fn stand_in() -> Self {
        Self(Statement::nothing())
    }
}

impl StandIn for StartRule {
    fn stand_in() -> Self {
        Self(Statement::nothing())
    }
}

impl StandIn for NextPhase {
    fn stand_in() -> Self {
        Self { who: 0.into(), condition: false.into(), target: None }
    }
}
