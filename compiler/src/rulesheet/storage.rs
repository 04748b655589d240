//! What [`sets`](super::sets) and [`joins`](super::joins) each provide: a way to keep a position, and code that reads it.

use std::sync::Arc;

use ludc_ir::{Effect, Expr, Fault, Function, Label, MoveKind, Op, Source, Turn, Vars};

use super::game::Game;
use super::ground::Atom;

/// Code that may need other code to be run just before it.
pub(super) struct Prepared {
    pub preparation: Expr,
    pub values: Vec<Expr>,
}

/// The parts of a program that depend on how its position is kept.
pub(super) struct Storage {
    pub vars: Vars,
    pub functions: Vec<Function>,
    pub sites: usize,
    /// Writes the facts of the first position.
    pub start: Expr,
    /// Whether the fact with this index among [`Game::facts`] holds.
    pub holds: Box<dyn Fn(Expr) -> Expr>,
    /// Whether the game is over, and then whether each of [`Game::controls`] holds.
    pub standing: Prepared,
    /// By role.
    pub scores: Prepared,
    /// Their `finish` only completes the change to the position.
    pub turns: Vec<Turn>,
}

/// `Source` 0 is nowhere.
pub(super) fn source_of(sentence: usize) -> Source {
    Source(sentence as u32 + 1)
}

/// A fault at the first rule that gives one of these atoms.
pub(super) fn fault(game: &Game, atoms: impl IntoIterator<Item = Atom>, message: &str) -> Expr {
    let source = atoms.into_iter().map(|atom| source_of(game.grounded.sentence(atom))).min().unwrap_or_default();
    Expr::new(Op::Fault(Arc::new(Fault { message: message.to_owned(), source })), [])
}

/// The first effect of every turn, which a player with no move plays.
pub(super) fn stuck(game: &Game) -> Effect {
    let message = "the role in control has no legal action, and the game is not over";
    let label = Label { kind: MoveKind::Pass.into(), from: (-1).into(), to: (-1).into(), what: 0.into() };
    let body = fault(game, game.legals.iter().copied(), message);
    Effect { source: Source::default(), arguments: Vec::new(), guard: true.into(), label, body }
}

/// The effect of some actions of one `legal` rule, so that an analysis can tell which rules were used. `action` is the
/// index of the one that `argument` stands for.
pub(super) fn action_effect(sentence: usize, argument: ludc_ir::Var, action: Expr, body: Expr) -> Effect {
    let label = Label { kind: MoveKind::Term.into(), from: (-1).into(), to: (-1).into(), what: action };
    Effect { source: source_of(sentence), arguments: vec![argument], guard: true.into(), label, body }
}
