//! Values that cannot vary: `(to)` where nothing gives it a value, and conditions that always come out the same.
//!
//! A ludeme is lowered once for each player, piece and use, so it is judged on all of them together.

use ludc_grammar::{Code, Diagnostic, FileId, Origin, Span};
use ludc_ir::Expr;
use rustc_hash::FxHashMap;

use super::{Linter, literals};
use crate::check::Call;
use crate::lower::{Lowering, Watcher};
use crate::scope::Register;

#[derive(Clone, Copy, PartialEq)]
enum Fact {
    Unbound,
    Always(bool),
    Varies,
}

/// What holds of each ludeme wherever it was lowered.
#[derive(Default)]
pub(super) struct Facts {
    facts: FxHashMap<Origin, Fact>,
    /// A bit for each mover that it was lowered for.
    movers: FxHashMap<Origin, u32>,
}

/// The register that a call reads (none for `(sites)`), what gives that a value, and what is often meant instead.
fn register(call: &Call) -> Option<(Option<Register>, &'static str, Option<&'static str>)> {
    let found = match call.spelling {
        "to" => (Some(Register::To), "a move, in its `(to …)` clause", Some("(last To)")),
        "from" => (Some(Register::From), "a move or `(forEach Piece …)`", Some("(last From)")),
        "between" => (Some(Register::Between), "a move, in its `(between …)` clause", None),
        "site" => (Some(Register::Site), "a loop such as `(forEach Site …)`", None),
        "value" => (Some(Register::Value), "`(forEach Value …)`", None),
        "player" => (Some(Register::Player), "`(forEach Player …)`", None),
        "sites" if call.ludeme.parameters.is_empty() => (None, "a ludeme that loops over groups", None),
        "pips" => (Some(Register::Pips), "`(forEach Die …)`", None),
        _ => return None,
    };
    (matches!(call.returns(), "Int" | "Sites") && call.args.iter().all(|arg| !arg.is_present())).then_some(found)
}

impl Watcher for Facts {
    fn lowered(&mut self, cx: &Lowering, call: &Call, value: &mut Expr) {
        let is_bound = |register: Option<Register>| {
            register.map_or(cx.scope.region.is_some(), |register| cx.scope.bound(register).is_some())
        };
        let fact = match register(call) {
            Some((register, ..)) if !is_bound(register) && value.is_constant() => Fact::Unbound,
            Some(_) => Fact::Varies,
            None if call.returns() == "Bool" => value.as_bool().map_or(Fact::Varies, Fact::Always),
            None => return,
        };
        *self.movers.entry(call.origin).or_default() |= 1 << cx.scope.mover;
        self.facts.entry(call.origin).and_modify(|known| *known = known.and(fact)).or_insert(fact);
    }
}

impl Fact {
    fn and(self, other: Self) -> Self {
        if self == other { self } else { Self::Varies }
    }
}

impl<'l> Linter<'l> {
    pub(super) fn values(&mut self, facts: &Facts) {
        // The uses of a define are judged together, since it need not do something in each.
        let mut by_text: FxHashMap<Span, Fact> = FxHashMap::default();
        for (&origin, &fact) in &facts.facts {
            by_text.entry(self.map.span(origin)).and_modify(|known| *known = known.and(fact)).or_insert(fact);
        }
        for call in self.calls.clone() {
            let span = self.map.span(call.origin);
            match by_text
                .get(&span)
                .filter(|_| span.file == FileId::Game && !self.is_full() && facts.facts.contains_key(&call.origin))
            {
                Some(Fact::Unbound) => self.unbound(call),
                Some(&Fact::Always(truth)) if self.is_constant_by_itself(call, facts) => {
                    let warning =
                        Diagnostic::warning(Code::ConstantCondition, format!("this condition is always {truth}"));
                    self.report(
                        call.origin,
                        if truth { "never false" } else { "never true" },
                        warning.help("it does not depend on the position"),
                    );
                }
                _ => {}
            }
        }
    }

    fn unbound(&mut self, call: &'l Call) {
        let Some((_, binder, meant)) = register(call) else { return };
        let message = format!(
            "`({})` has no value here, so it is {}",
            call.spelling,
            if call.is("sites") { "empty" } else { "-1" }
        );
        let warning = Diagnostic::warning(Code::Unbound, message);
        let warning = match meant {
            Some(meant) => {
                let help = format!("only {binder} gives it one; for the move that was just made, write `{meant}`");
                warning.help(help).suggest(self.map.span(call.origin), meant).doubtful()
            }
            None if self.outlives_its_loop(call) => warning.help(format!(
                "a `(then …)` runs once the move is played, when the loop has ended; let the move keep what it needs, \
                 as in `(do (set Var \"Chosen\" …) next:(move …))`, and read that in place of `({})`",
                call.spelling
            )),
            None => warning.help(format!("only {binder} gives it one")),
        };
        self.report(call.origin, "nothing sets this", warning);
    }

    /// Whether nothing inside is to blame, and the author has no switch here: no option, parameter, define or literal.
    fn is_constant_by_itself(&self, call: &Call, facts: &Facts) -> bool {
        let is_blamed = |inner: &Call| facts.facts.get(&inner.origin).is_some_and(|&fact| fact != Fact::Varies);
        let is_borrowed = |inner: &Call| self.map.calls(inner.origin) != self.map.calls(call.origin);
        // The last test of a chain such as `(if (is Mover P1) … (if (is Mover P2) …))` is only thorough.
        let is_for_all = facts.movers[&call.origin].count_ones() as usize >= self.equipment.players;
        let asks_about_board = call.args.iter().any(|arg| arg.mentions("count"));
        let bytes = self.map.in_game(call.origin).range();
        let mut findings = self.found.iter().filter_map(|found| found.primary.as_ref());
        let is_explained = findings.any(|(span, _)| bytes.contains(&(span.start as usize)))
            || call.args.iter().any(|arg| arg.any(is_blamed));
        let has_switch = self.typed(call.origin).contains(['#', '"'])
            || (asks_about_board && self.depends_on_options(&["board", "players"]))
            || literals(call).any(|(.., arg)| arg.as_bool().is_some())
            || call.args.iter().any(|arg| self.has_option(arg) || arg.any(is_borrowed));
        is_for_all && !is_explained && !has_switch
    }
}
