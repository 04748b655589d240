//! Sums on a variable that is still -1, as each is until a rule sets it.
//!
//! Whether some other rule always sets it first is a question about play. So the sums that look doubtful are found
//! here, and a copy of the game is made to note each that really meets -1.

use ludc_grammar::{Code, Diagnostic, Origin, SourceMap};
use ludc_ir::typed::*;
use ludc_ir::{Class, Expr, Type, Var};
use ludc_runtime::Machine;

use super::variable_name;
use crate::check::{Arg, Call};
use crate::lower::{Lowering, Watcher};

/// Each costs a variable in the copy.
const MAX_WATCHED: usize = 32;

const COMPARISONS: [&str; 6] = ["=", "!=", "<", "<=", ">", ">="];

struct Read {
    origin: Origin,
    name: Option<String>,
    /// Set to 1 once it has read -1.
    flag: Option<Var>,
}

/// Watches the reads of variables whose author seems to think that they start at 0.
pub struct UnsetReads(Vec<Read>);

fn operands(call: &Call) -> impl Iterator<Item = &Arg> {
    call.args.iter().flat_map(Arg::items)
}

/// The variables that are operands of the arithmetic that gives a value.
fn summands(value: &Arg) -> Vec<&Call> {
    match value.as_call() {
        Some(call) if call.is("var") => vec![call],
        Some(call) if ["+", "-", "*", "/"].contains(&call.spelling) => operands(call).flat_map(summands).collect(),
        _ => Vec::new(),
    }
}

/// How the rules treat one variable.
#[derive(Default)]
struct Habits {
    /// Some rule sets it to -1 or tests it for that, so its author knows.
    minds_unset: bool,
    /// Some rule resets it to 0 or waits for it to reach a number, so being one short matters.
    counts_from_zero: bool,
}

impl Habits {
    fn of(name: Option<&str>, calls: &[&Call]) -> Self {
        let is_it = |arg: &Arg| arg.as_call().is_some_and(|call| call.is("var") && variable_name(call) == name);
        let mut habits = Self::default();
        for call in calls {
            if call.is("set Var") && variable_name(call) == name {
                let value = call.arg("value").map_or(Some(-1), Arg::as_int);
                habits.minds_unset |= value.is_some_and(|value| value < 0);
                habits.counts_from_zero |= value == Some(0);
            } else if COMPARISONS.contains(&call.spelling)
                && let Some(side) = operands(call).position(is_it)
                && let Some(bound) = operands(call).find_map(Arg::as_int)
            {
                let tests_sign = matches!((call.spelling, side, bound), ("<" | ">=", 0, 0) | (">" | "<=", 1, 0));
                habits.minds_unset |= bound < 0 || tests_sign;
                habits.counts_from_zero |= bound > 0;
            }
        }
        habits
    }
}

/// A counter that goes up by a constant may as well start from -1, unless something shows that it should not.
fn is_doubtful(read: &Call, sum: &Arg, calls: &[&Call]) -> bool {
    let habits = Habits::of(variable_name(read), calls);
    let is_counter = sum.as_call().is_some_and(|sum| operands(sum).any(|operand| operand.as_int().is_some()));
    !habits.minds_unset && (habits.counts_from_zero || !is_counter)
}

impl UnsetReads {
    /// There is nothing if the game has no such read.
    pub fn of(game: &Arg) -> Option<Self> {
        let mut calls = Vec::new();
        game.visit(&mut |call| calls.push(call));
        let sums = calls.iter().filter_map(|call| match call.spelling {
            "set Var" | "set Score" => call.args.get(1).filter(|value| value.spelling() != Some("var")),
            "addScore" => call.args.get(1),
            _ => None,
        });
        let reads = sums.flat_map(|sum| summands(sum).into_iter().map(move |read| (read, sum))).take(MAX_WATCHED);
        let reads = reads.filter(|(read, sum)| is_doubtful(read, sum, &calls)).map(|(read, _)| Read {
            origin: read.origin,
            name: variable_name(read).map(str::to_owned),
            flag: None,
        });
        Some(Self(reads.collect())).filter(|reads| !reads.0.is_empty())
    }

    /// A warning for each read that has given -1 on this machine.
    pub fn warnings(&self, machine: &Machine, map: &SourceMap) -> Vec<Diagnostic> {
        let is_raised = |flag: Var| machine.read(flag).first().and_then(Expr::as_int) == Some(1);
        let warning = |read: &Read| {
            let name = read.name.as_ref().map(|name| format!(" \"{name}\"")).unwrap_or_default();
            let message = format!("`(var{name})` is -1 until a rule sets it, and in play this sum uses that -1");
            let help = format!("if it should start at 0, read it as `(max 0 (var{name}))`");
            Diagnostic::warning(Code::UnsetVariable, message).help(help).at(map, read.origin, "-1 at first, not 0")
        };
        self.0.iter().filter(|read| read.flag.is_some_and(is_raised)).map(warning).collect()
    }
}

impl Watcher for UnsetReads {
    fn lowered(&mut self, cx: &Lowering, call: &Call, value: &mut Expr) {
        let Some(read) = self.0.iter_mut().find(|read| read.origin == call.origin && call.is("var")) else { return };
        let flag = *read.flag.get_or_insert_with(|| cx.code.vars_mut().add("was_unset", Type::Int, Class::Port));
        let number = Int::from_ir(value.clone());
        let noted: Statement = number.equals(-1).then(Variable::<Int>::new(flag).set(1));
        *value = noted.giving(number).into_ir();
    }
}
