//! Runs ludemes' bodies, and keeps track of which one is running so that what it reports has a place.

use std::any::Any;

use ludc_grammar::limits::MAX_DIAGNOSTICS;
use ludc_grammar::{Code, Diagnostic, Origin, SourceMap};
use ludc_ir::Expr;

use super::Lazy;
use crate::check::{Arg, Call, Value};
use crate::lower::Lowering;

/// How many ludemes and list items may be lowered for one game. One that is used in many places counts each time.
pub const MAX_LOWERED_CALLS: usize = 2_000_000;

/// How many operations of the IR lowering may make.
pub const MAX_OPERATIONS: usize = 4_000_000;

/// How many one rule may have with its shared parts written out, which is what each pass has to walk.
pub const MAX_RULE_SIZE: usize = 20_000_000;

/// How deep ludemes may nest once the rules of pieces and regions are put where they are used.
pub const MAX_LOWERING_DEPTH: usize = 1_000;

/// The payload with which lowering unwinds past a limit. No body could make up a value of every category, so there
/// is no way to return.
pub struct Abandoned(pub Diagnostic);

/// Looks on while a game is lowered, so that lints and traces need nothing from the ludemes themselves.
pub trait Watcher: Any {
    /// `call` has just given `value`, and its scope is still in force. The watcher may put other code in its place.
    fn lowered(&mut self, _cx: &mut Lowering, _call: &Call, _value: &mut Expr) {}

    /// All the rules have been lowered without an error.
    fn finished(&mut self, _cx: &mut Lowering) {}
}

/// The calls that are being lowered, and what they have reported.
pub struct Calls {
    map: SourceMap,
    stack: Vec<Arg>,
    work: usize,
    /// [`Expr::nodes_made`] when lowering began.
    earlier_nodes: usize,
    diagnostics: Vec<Diagnostic>,
    pub(crate) vertices_drawn: usize,
    pub watcher: Option<Box<dyn Watcher>>,
}

impl Calls {
    pub fn new(map: &SourceMap) -> Self {
        Self {
            map: map.clone(),
            stack: Vec::new(),
            work: 0,
            earlier_nodes: Expr::nodes_made(),
            diagnostics: Vec::new(),
            vertices_drawn: 0,
            watcher: None,
        }
    }

    pub fn map(&self) -> &SourceMap {
        &self.map
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.diagnostics)
    }

    /// The calls that are being lowered, innermost first, without coercions.
    pub fn enclosing(&self) -> impl Iterator<Item = &Call> {
        self.stack.iter().rev().filter_map(|arg| match arg.value() {
            Value::Call(call) if !call.ludeme.is_coercion() => Some(call),
            _ => None,
        })
    }
}

impl Lowering {
    /// Lowers an argument that was put off.
    pub(crate) fn lower<T>(&mut self, lazy: &Lazy<T>) -> T {
        (lazy.lower)(self, lazy.tree())
    }

    /// Where the running ludeme was written.
    pub(crate) fn origin(&self) -> Origin {
        self.calls.stack.last().map(Arg::origin).unwrap_or_default()
    }

    /// The running ludeme as it was checked.
    pub(crate) fn call(&self) -> Option<&Call> {
        self.calls.enclosing().next()
    }

    /// Where the argument for a parameter of the running ludeme was written, or else the ludeme itself.
    pub(crate) fn origin_of(&self, parameter: &str) -> Origin {
        self.call().and_then(|call| call.arg(parameter)).map_or(self.origin(), Arg::origin)
    }

    /// Which of its spellings the running ludeme was written with.
    pub(crate) fn spelling(&self) -> &'static str {
        self.call().map_or("game", |call| call.spelling)
    }

    /// Records a problem, at the running ludeme unless it has a place.
    pub(crate) fn report(&mut self, diagnostic: Diagnostic) {
        self.report_at(self.origin(), diagnostic);
    }

    /// Records a problem, at `origin` unless it has a place. A ludeme is lowered many times, and reported once.
    pub(crate) fn report_at(&mut self, origin: Origin, mut diagnostic: Diagnostic) {
        let Calls { map, diagnostics, .. } = &mut self.calls;
        if diagnostic.primary.is_none() {
            diagnostic = diagnostic.at(map, origin, "here");
        }
        let alike = || diagnostics.iter().filter(|known| known.severity == diagnostic.severity);
        let is_repeat = |known: &Diagnostic| known.code == diagnostic.code && known.primary == diagnostic.primary;
        if alike().count() < MAX_DIAGNOSTICS && !alike().any(is_repeat) {
            diagnostics.push(diagnostic);
        }
    }

    /// Reports that the running ludeme has an argument that it cannot use.
    pub(crate) fn invalid(&mut self, message: impl Into<String>) {
        self.report(Diagnostic::error(Code::InvalidValue, message));
    }

    /// Reports that ludc cannot run `what`, a feature of the running ludeme. An empty one means the whole ludeme.
    pub(crate) fn refuse(&mut self, what: impl AsRef<str>) {
        let message = match what.as_ref() {
            "" => format!("ludc cannot run `({} …)` yet", self.spelling()),
            what => format!("ludc cannot run {what} in `({} …)` yet", self.spelling()),
        };
        self.report(Diagnostic::error(Code::Unsupported, message));
    }

    /// Counts towards [`MAX_LOWERED_CALLS`], for a body that loops.
    pub(crate) fn count_work(&mut self, steps: usize) {
        self.calls.work = self.calls.work.saturating_add(steps);
        if self.calls.work > MAX_LOWERED_CALLS {
            self.abandon(format!("the rules exceed the limit of {MAX_LOWERED_CALLS} ludemes once written out"));
        }
    }

    /// Gives up on the game, because it is past the limit that `message` names.
    pub(crate) fn abandon(&self, message: String) -> ! {
        let error = Diagnostic::error(Code::LimitExceeded, message).at(&self.calls.map, self.origin(), "reached here");
        std::panic::resume_unwind(Box::new(Abandoned(error)))
    }

    pub(crate) fn tell_watcher(&mut self, tell: impl FnOnce(&mut dyn Watcher, &mut Self)) {
        if let Some(mut watcher) = self.calls.watcher.take() {
            tell(&mut *watcher, self);
            self.calls.watcher = Some(watcher);
        }
    }

    pub(super) fn run(&mut self, arg: &Arg) -> Box<dyn Any> {
        let Value::Call(call) = arg.value() else { unreachable!("a category is a literal or a call") };
        self.calls.stack.push(arg.clone());
        if self.calls.stack.len() > MAX_LOWERING_DEPTH {
            self.abandon(format!("the rules exceed the limit of {MAX_LOWERING_DEPTH} levels: does one use itself?"));
        }
        self.count_work(1);
        let mut value = ludc_ir::with_stack(|| (call.ludeme.run)(self, &call.args));
        if let Some(value) = value.downcast_mut().filter(|_| !call.ludeme.is_coercion()) {
            self.tell_watcher(|watcher, cx| watcher.lowered(cx, call, value));
        }
        let made = Expr::nodes_made().wrapping_sub(self.calls.earlier_nodes);
        let size = value.downcast_ref().map_or(0, Expr::size);
        if let Some((_, limit)) =
            [(made, MAX_OPERATIONS), (size, MAX_RULE_SIZE)].iter().find(|(count, limit)| count > limit)
        {
            self.abandon(format!("the rules exceed the limit of {limit} operations once compiled"));
        }
        self.calls.stack.pop();
        value
    }
}
