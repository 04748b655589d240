//! Reads that come before the change that they seem to follow.
//!
//! Ludii works out all of a move's actions from one position, and only then applies them. Authors often rely on that
//! to read an old value, so a read is reported only where the old value is of no likely use.

use ludc_grammar::{Code, Diagnostic};

use super::{Linter, variable_name};
use crate::check::{Arg, Call};

/// The ludemes that tell what the dice show.
const DICE: [&str; 4] = ["count Pips", "face", "all DiceEqual", "is AnyDie"];

/// A longer list is searched no further, since each part is compared with all those before it.
const MAX_PARTS: usize = 50;

impl Linter<'_> {
    pub(super) fn stale_reads(&mut self) {
        for joined in self.calls_of(&["and"]).into_iter().filter(|call| call.returns() == "Moves") {
            if !self.ancestors(joined).any(|outer| outer.is("then") || outer.is("apply")) {
                continue;
            }
            let parts: Vec<&Call> =
                joined.args.iter().flat_map(Arg::items).filter_map(Arg::as_call).take(MAX_PARTS).collect();
            for (index, change) in parts.iter().enumerate() {
                let later_parts = parts[index + 1..].iter().filter(|part| !part.is("then"));
                let mut tests = later_parts.flat_map(|part| tests_made_at_once(part));
                if let Some((read, what)) = tests.find_map(|test| stale_read(change, test)) {
                    self.report_stale_read(change, read, what);
                }
            }
        }
    }

    fn report_stale_read(&mut self, change: &Call, read: &Call, what: &str) {
        let message = format!("this test sees {what} from before `({} …)`, not after it", change.spelling);
        let warning = Diagnostic::warning(Code::StaleRead, message)
            .secondary(self.map.in_game(change.origin), "this has not happened yet")
            .help("`(and …)` works out all its parts before it does any; in `(seq {…})` each sees the one before");
        self.report(read.origin, "the old value", warning);
    }

    pub(super) fn stale_last_moves(&mut self) {
        let has_long_turns = !self.calls_of(&["moveAgain", "set NextPlayer"]).is_empty();
        for read in self.calls_of(&["last To", "last From"]) {
            let Some((apply, played)) = self.move_applying(read) else { continue };
            // Whoever names both sites of a kind knows them apart.
            let meant = if read.is("last To") { "to" } else { "from" };
            let knows_both = apply.args.iter().any(|arg| arg.any(|call| call.is(meant) && call.returns() == "Int"));
            let is_a_step = |outer: &Call| ["if", "phase", "piece"].iter().any(|head| outer.is(head));
            let may_continue_turn = has_long_turns && self.ancestors(played).any(is_a_step);
            if knows_both || may_continue_turn || self.is_chosen_by_last_move(played) {
                continue;
            }
            let message = format!("`({})` is still a site of the move before, not of this one", read.spelling);
            let help = format!("`(apply …)` is worked out before the move is made; this move's site is `({meant})`");
            let warning = Diagnostic::warning(Code::StaleLastMove, message).help(help);
            let warning = warning.suggest(self.map.span(read.origin), format!("({meant})")).doubtful();
            self.report(read.origin, "the move before", warning);
        }
    }
}

impl<'l> Linter<'l> {
    /// The `(apply …)` whose effect makes this read, and the player's move that it belongs to.
    fn move_applying(&self, read: &'l Call) -> Option<(&'l Call, &'l Call)> {
        let comes_after_a_move = |outer: &Call| ["then", "do", "seq", "while", "end"].iter().any(|head| outer.is(head));
        if self.ancestors(read).any(comes_after_a_move) {
            return None;
        }
        let (apply, _) = self.path_to(read).find(|(outer, part)| outer.is("apply") && *part == "effect")?;
        Some((apply, self.ancestors(apply).find(|outer| outer.head() == "move")?))
    }

    /// Whether the last move has a say in where this move is offered, which makes it a reply to that move.
    fn is_chosen_by_last_move(&self, played: &'l Call) -> bool {
        let mut reads = self.calls_of(&["last", "sites LastTo", "sites LastFrom"]).into_iter();
        reads.any(|read| {
            let is_in_move = self.ancestors(read).any(|outer| std::ptr::eq(outer, played));
            is_in_move && !self.path_to(read).any(|(outer, part)| outer.is("then") || part == "effect")
        })
    }
}

/// The conditions of an effect that are tested before any of it is done.
fn tests_made_at_once(effect: &Call) -> Vec<&Arg> {
    if effect.returns() != "Moves" || !["if", "and", "or"].contains(&effect.spelling) {
        return Vec::new();
    }
    let inner = effect.args.iter().flat_map(Arg::items).filter_map(Arg::as_call);
    effect.arg("condition").into_iter().chain(inner.flat_map(tests_made_at_once)).collect()
}

/// The part of `test` that reads what `change` changes, and what to call that.
fn stale_read<'c>(change: &Call, test: &'c Arg) -> Option<(&'c Call, &'static str)> {
    let first = |is_read: &dyn Fn(&Call) -> bool| {
        let mut found = None;
        test.visit(&mut |call| found = found.or(is_read(call).then_some(call)));
        found
    };
    match change.spelling {
        "roll" => Some((first(&|call| DICE.iter().any(|words| call.is(words)))?, "the dice")),
        "set Var" => {
            let is_read = |call: &Call| call.is("var") && variable_name(call) == variable_name(change);
            Some((first(&is_read).filter(|_| is_news(change.arg("value"), test, &is_read))?, "the variable"))
        }
        "set Score" | "addScore" => {
            let player = change.args[0].as_name()?;
            let is_read = |call: &Call| call.is("score") && call.args.iter().any(|arg| arg.as_name() == Some(player));
            Some((first(&is_read).filter(|_| is_news(change.args.get(1), test, &is_read))?, "the score"))
        }
        _ => None,
    }
}

/// Whether a test is likelier to want the new value than the old. It could learn nothing from a constant, a counter is
/// often tested for the count that it had, and a test that holds the new value compares the old with it.
fn is_news(value: Option<&Arg>, test: &Arg, is_read: &dyn Fn(&Call) -> bool) -> bool {
    value.is_some_and(|value| value.as_call().is_some() && !value.any(is_read) && !holds_like(test, value))
}

fn holds_like(whole: &Arg, part: &Arg) -> bool {
    whole.any(|call| call.args.iter().flat_map(Arg::items).any(|arg| arg.reads_like(part)))
}
