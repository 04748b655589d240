//! The parts that ludemes work with, gathered in one place.

use std::any::Any;
use std::cell::RefCell;

use ludc_grammar::{Diagnostic, Parsed};
use ludc_ir::Expr;
use ludc_ir::typed::*;

use super::meaning::{Argument, Lowered, Meaning};
use super::{Routine, Rulebook, program, regions};
use crate::check::{Arg, Call, Lazy, Value};
use crate::code::{Builder, Range};
use crate::diagnostics::{Calls, Diagnostics, Limited, Limits};
use crate::equipment::Equipment;
use crate::memo::Memo;
use crate::position::{Actions, Features, Names, Pieces, Standings, State};
use crate::scope::{Purpose, Register, Scope};
use crate::tables::Tables;

/// Looks on while a game is lowered, so that lints and traces need nothing from the ludemes themselves.
pub trait Watcher: Any {
    /// `call` has just given `value`, and its scope is still in force. The watcher may put other code in its place.
    fn lowered(&mut self, _cx: &Lowering, _call: &Call, _value: &mut Expr) {}

    /// The game has been checked, and is about to be lowered. Gives the tests that the watcher wants to lower too.
    fn questions(&mut self, _parsed: &Parsed, _text: &str) -> Result<Vec<Arg>, Vec<Diagnostic>> {
        Ok(Vec::new())
    }

    /// Code to run where a start rule takes so many steps, each of which Ludii keeps as a move.
    fn set_up_steps(&mut self, _cx: &Lowering, _count: &Int) -> Statement {
        Statement::nothing()
    }

    /// Code to run after the start rules.
    fn after_start(&mut self, _cx: &Lowering) -> Statement {
        Statement::nothing()
    }

    /// Code to run after each move that is played in earnest, where the end rules are about to.
    fn after_move(&mut self, _cx: &Lowering) -> Statement {
        Statement::nothing()
    }

    /// Numbers that the host may ask for in any position, after the gauges. Each may depend on `item`, which it gives.
    fn readings(&mut self, _cx: &Lowering, _item: &Int) -> Vec<Int> {
        Vec::new()
    }

    /// All the rules have been lowered without an error.
    fn finished(&mut self, _cx: &mut Lowering) {}
}

/// A view of every part of lowering, in one scope. It is what lowers a [`Lazy`] argument.
///
/// It owns only its scope. A ludeme gets a shared reference, so it can give the ludemes inside it another scope but
/// cannot change that of its caller.
#[derive(Clone)]
pub struct Lowering<'a> {
    /// Makes variables, loops and faults.
    pub(crate) code: &'a Builder<'a>,
    /// `(from)`, `(to)`, the mover, and what the moves are for.
    pub(crate) scope: Scope<'a>,

    /// What stands where.
    pub(crate) pieces: &'a Pieces<'a>,
    /// The counters and flags of a position.
    pub(crate) state: &'a State,
    /// The variables, lists and texts that the game names itself.
    pub(crate) names: &'a Names<'a>,
    /// Who is still playing, in which team, and with what result.
    pub(crate) standings: &'a Standings<'a>,
    /// The state of the match that this is, or is part of. Its `moves` counts games.
    pub(crate) outer_match: Option<&'a State>,

    /// The board, the kinds of piece and the number of players.
    pub(crate) equipment: &'a Equipment,
    /// Steps, rays, lines and distances, as tables.
    pub(crate) tables: &'a Tables<'a>,
    /// What the game's ludemes have said that they use.
    pub(crate) features: &'a Features,
    pub(crate) rules: &'a Rulebook,
    /// The whole game, as it was checked.
    pub(crate) tree: &'a Arg,

    /// The running ludeme, and those round it.
    pub(crate) calls: &'a Calls,
    pub(crate) diagnostics: &'a Diagnostics<'a>,
    pub(crate) limits: &'a Limits<'a>,

    pub(super) routines: &'a Memo<Routine, ludc_ir::FunctionId>,
    pub(crate) watcher: Option<&'a RefCell<Box<dyn Watcher>>>,
    /// Whether the moves being lowered are those that a meta rule plays by itself.
    pub(super) is_automatic: bool,
}

impl<'a> Lowering<'a> {
    /// Lowers an argument that was put off. Past a limit it gives a stand-in: see [`Limits`].
    pub(crate) fn lower<T: Argument + StandIn>(&self, lazy: &Lazy<T>) -> T {
        T::lower(self, lazy).unwrap_or_else(|_| T::stand_in())
    }

    /// Lowers an argument that may have been left out.
    pub(crate) fn lower_or<T: Argument + Typed>(&self, lazy: &Option<Lazy<T>>, default: impl Into<T>) -> T {
        match lazy {
            Some(lazy) => self.lower(lazy),
            None => default.into(),
        }
    }

    /// Lowers an argument with registers set.
    pub(crate) fn given<T: Argument + StandIn>(&self, values: &[(Register, &Int)], lazy: &Lazy<T>) -> T {
        self.with_registers(values).lower(lazy)
    }

    /// Lowers a condition with registers set. One that was left out holds.
    pub(crate) fn holds(&self, values: &[(Register, &Int)], condition: &Option<Lazy<Bool>>) -> Bool {
        condition.as_ref().map_or(true.into(), |condition| self.given(values, condition))
    }

    /// Runs `body` with registers set. Each value must be a constant or a bound name.
    pub(crate) fn with<T>(&self, values: &[(Register, &Int)], body: impl FnOnce(&Lowering) -> T) -> T {
        body(&self.with_registers(values))
    }

    fn with_registers(&self, values: &[(Register, &Int)]) -> Self {
        let mut inner = self.clone();
        values.iter().for_each(|&(register, value)| inner.scope.set(register, value));
        inner
    }

    /// The view in which `(sites)` means a region, which must be a constant or a bound name.
    pub(crate) fn in_region(&self, region: &Sites) -> Self {
        let mut inner = self.clone();
        inner.scope.region = Some(region.clone());
        inner
    }

    /// Runs `body` on a copy of the scope, which it may change.
    pub(crate) fn scoped<T>(&self, body: impl FnOnce(&mut Lowering) -> T) -> T {
        body(&mut self.clone())
    }

    /// Runs `body` with another purpose for its moves.
    pub(crate) fn for_purpose<T>(&self, purpose: Purpose, body: impl FnOnce(&Lowering) -> T) -> T {
        let mut inner = self.clone();
        inner.scope.purpose = purpose;
        body(&inner)
    }

    /// The view at the beginning of a player's move, where no register is set.
    pub(crate) fn in_turn(&self, mover: usize, purpose: Purpose) -> Self {
        let mut inner = self.clone();
        inner.scope.enter_turn(mover, purpose);
        inner
    }

    /// The changes that a move in this scope can make to the position.
    pub(crate) fn actions(&self) -> Actions<'a> {
        Actions::new(self.pieces, self.state, self.scope.mover, self.scope.purpose.effects)
    }

    /// The value of an expression that does not depend on the position.
    pub(crate) fn constant<T: Typed>(&self, value: &T) -> Option<T> {
        self.evaluate(value.ir()).map(T::from_ir)
    }

    fn evaluate(&self, expr: &Expr) -> Option<Expr> {
        if expr.is_constant() {
            return Some(expr.clone());
        }
        let is_closed = expr.reads().is_empty() && expr.is_read_only();
        let evaluate = || ludc_passes::evaluate(&self.code.vars(), program::sites_needed(self, [expr]), expr);
        is_closed.then(evaluate).flatten()
    }

    /// The running ludeme's place, as the IR records it.
    pub fn source(&self) -> ludc_ir::Source {
        self.code.source()
    }

    /// The sites of each region of the equipment, unless they depend on the position.
    pub fn constant_regions(&self) -> Vec<Option<Vec<usize>>> {
        let regions = self.equipment.regions.iter().map(|region| {
            let sites = Sites::union_of(regions::parts_of(self, region));
            Some(self.constant(&sites)?.as_sites()?.iter().collect())
        });
        regions.collect()
    }

    /// Runs the ludeme that `arg` calls.
    pub(super) fn run(&self, arg: &Arg) -> Limited<Lowered> {
        let Value::Call(call) = arg.value() else { unreachable!("a category is a literal or a call") };
        self.calls.enter(arg);
        let value = self.run_entered(call);
        self.calls.leave();
        value
    }

    fn run_entered(&self, call: &Call) -> Limited<Lowered> {
        self.limits.before_call()?;
        let mut value = ludc_ir::with_stack(|| Meaning::of(call).apply(self, call))?;
        self.limits.check()?;
        // A watcher is not told of what it lowers itself.
        if let Some(mut watcher) = self.watcher.and_then(|watcher| watcher.try_borrow_mut().ok())
            && let Some(code) = value.code().filter(|_| !call.ludeme.is_coercion())
        {
            let mut code = code.clone();
            watcher.lowered(self, call, &mut code);
            value = Lowered::of_code(code);
        }
        self.limits.after_call(value.code().map_or(0, |code| code.size()))?;
        Ok(value)
    }
}

/// A category that can be lowered lazily.
pub trait StandIn {
    /// Any value.
    fn stand_in() -> Self;
}

impl<T: Typed> StandIn for T {
    fn stand_in() -> Self {
        T::from_ir(Expr::zero(T::TYPE))
    }
}

impl StandIn for Range {
    fn stand_in() -> Self {
        Self { min: 0.into(), max: 0.into() }
    }
}
