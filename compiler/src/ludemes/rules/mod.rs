//! The outline of a game: its sections, its phases and its meta rules.

mod end;
mod series;
mod start;

use std::sync::Arc;

use crate::equipment;
use crate::equipment::{Equipment, Items, Players};
use crate::lower::{End, Game, MetaRule, NextPhase, Phase, Play, Rulebook, Start};
use crate::ludemes::clauses::{PlayerClause, player_number};
use crate::ludemes::prelude::*;
use crate::ludemes::puzzle::pieces_for_values;
use crate::position::Repetition;

choice! {
    pub enum Mode: "a way of taking turns" { Alternating, Simultaneous, Simulation }

    pub enum PassEnd: "what a round of passes does" { Draw, NoEnd }

    pub enum GravityType: "a kind of gravity" { PyramidalDrop }
}

pub struct ModeClause;

kind!(ModeClause, "a `(mode …)`");

fn has_mode(game: &Call, mode: Mode) -> bool {
    game.arg("mode").and_then(Arg::as_call).and_then(|clause| clause.word("mode")) == Some(mode.name())
}

/// A whole game.
#[ludeme("game", uses(
    simultaneous if has_mode(call, Mode::Simultaneous),
    simulation if has_mode(call, Mode::Simulation),
))]
fn game(
    cx: &Lowering,
    name: String,
    players: Players,
    _mode: Option<ModeClause>,
    equipment: Items,
    rules: Rulebook,
) -> Game {
    let players = if cx.features.simulation { Players(vec![None]) } else { players };
    let puzzle_pieces = |equipment: &Equipment| pieces_for_values(cx, equipment);
    let context = equipment::Context {
        diagnostics: cx.diagnostics,
        limits: cx.limits,
        is_layered: cx.features.layers,
        puzzle_pieces: cx.features.puzzle.then_some(&puzzle_pieces),
    };
    Game { name, equipment: Arc::new(equipment::build(&context, players, equipment)), rules }
}

/// How the players take their turns: one after the other, if left out.
///
/// Where moves are `Simultaneous`, each player chooses in turn and the moves are then played together. A move that
/// names no player is offered to each. In a `Simulation`, all the moves that the rules give are played as one.
#[ludeme("mode")]
fn mode(_mode: Mode) -> ModeClause {
    ModeClause
}

/// The rules of a game that has one phase.
#[ludeme("rules")]
fn rules(meta: Option<Meta>, start: Option<Lazy<Start>>, play: Play, end: Lazy<End>) -> Rulebook {
    let phase =
        Phase { name: "Default Phase".to_owned(), role: Role::Shared, play: Some(play), end: None, exits: Vec::new() };
    Rulebook { meta: meta.unwrap_or_default().0, start, play: None, phases: vec![phase], end: Some(end) }
}

const MAX_PHASES: usize = 500;

/// The rules of a game that has phases.
#[ludeme("rules")]
fn phased_rules(
    diagnostics: &Diagnostics,
    limits: &Limits,
    meta: Option<Meta>,
    start: Option<Lazy<Start>>,
    /// Moves that are legal in every phase.
    play: Option<Play>,
    #[named] phases: Vec<Phase>,
    end: Option<Lazy<End>>,
) -> Rulebook {
    if phases.is_empty() {
        diagnostics.invalid("a game needs at least one phase");
    }
    if phases.len() > MAX_PHASES {
        limits.exceed(format!("the game exceeds the limit of {MAX_PHASES} phases"));
    }
    Rulebook { meta: meta.unwrap_or_default().0, start, play, phases, end }
}

/// The moves that a player chooses among.
#[ludeme("play")]
fn play(moves: Lazy<Moves>) -> Play {
    Play(moves)
}

/// A stage of the game, with its own moves. Each player is in one phase at a time.
#[ludeme("phase")]
fn phase(
    name: String,
    /// Who starts in it. Each player starts in the first phase that is theirs or everybody's.
    role: Option<Role>,
    /// Ludii takes no notice of it.
    _mode: Option<ModeClause>,
    play: Play,
    /// End rules that are tested before the game's own.
    end: Option<Lazy<End>>,
    exits: Option<OneOrMany<Lazy<NextPhase>>>,
) -> Phase {
    Phase { name, role: role.unwrap_or(Role::Shared), play: Some(play), end, exits: exits.unwrap_or_default().into() }
}

/// When a player leaves a phase. It is tested after each move.
#[ludeme("nextPhase")]
fn next_phase(
    cx: &Lowering,
    /// Everybody, if left out.
    who: Option<Either<PlayerClause, Role>>,
    /// Always, if left out.
    condition: Option<Bool>,
    /// The following phase, if left out.
    phase: Option<String>,
) -> NextPhase {
    let rules = cx.rules;
    let target = phase.map(|name| {
        rules.phases.iter().position(|phase| phase.name == name).unwrap_or_else(|| {
            let mut error = Diagnostic::error(Code::InvalidValue, format!("there is no phase \"{name}\""));
            if let Some(nearest) = ludc_grammar::nearest(&name, rules.phases.iter().map(|phase| &phase.name)) {
                error = error.help(format!("did you mean \"{nearest}\"?"));
            }
            cx.diagnostics.report_argument("phase", error);
            0
        })
    });
    NextPhase {
        who: player_number(cx, &who.unwrap_or(Either::Right(Role::Shared))),
        condition: condition.unwrap_or(true.into()),
        target,
    }
}

#[derive(Default)]
pub struct Meta(Vec<MetaRule>);

kind!(Meta, "a `(meta …)` section");

/// Rules that bear on every move.
#[ludeme("meta")]
fn meta(rules: OneOrMany<MetaRule>) -> Meta {
    Meta(rules.into())
}

/// The pie rule: in place of their first move, the last player may change seats with the one before.
#[ludeme("swap", uses(swaps))]
fn swap() -> MetaRule {
    MetaRule::Swap
}

/// No move but a pass may bring back an earlier position.
#[ludeme("no Repeat", uses(asks_about_repetition(call)))]
fn no_repeat(
    /// `Positional` if left out.
    repetition: Option<Repetition>,
) -> MetaRule {
    MetaRule::NoRepeat(repetition.unwrap_or(Repetition::Positional))
}

/// No move may make the mover lose at once.
#[ludeme("no Suicide")]
fn no_suicide() -> MetaRule {
    MetaRule::NoSuicide
}

/// After each move, any move that is the only one to its site is played too.
#[ludeme("automove")]
fn automove() -> MetaRule {
    MetaRule::Automove
}

/// After each move, the balls of a pyramid fall into the gaps below them.
#[ludeme("gravity")]
fn gravity(_kind: Option<GravityType>) -> MetaRule {
    MetaRule::Gravity
}

/// A ball that holds up more than one other cannot be removed. With `(version "1.3.13")` or later, it cannot move either.
#[ludeme("pin SupportMultiple")]
fn pin() -> MetaRule {
    MetaRule::Pin
}

/// A ball cannot move to a site on a slope of the pyramid through its own, where the balls above it have just fallen.
#[ludeme("noStackOn Fallen", uses(newer))]
fn no_stack_on_fallen() -> MetaRule {
    MetaRule::NoStackOnFallen
}

/// Whether a round of passes draws the game, as it does without this rule.
#[ludeme("passEnd", uses(passes_go_on if call.word("effect") == Some("NoEnd")))]
fn pass_end(_effect: PassEnd) -> MetaRule {
    MetaRule::PassEnd
}
