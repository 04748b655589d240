//! Sums on a variable that is still -1, as each is until a rule sets it.
//!
//! Whether some other rule always sets it first is a question about play. So the sums that look doubtful are found
//! here, and [`super::Sightings`] notes each that really meets -1.

use super::variable_name;
use crate::check::{Arg, COMPARISONS, Call};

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

/// The reads of variables whose author seems to think that they start at 0. No more than `most` reads are looked at.
pub(super) fn doubtful_reads<'c>(calls: &[&'c Call], most: usize) -> Vec<&'c Call> {
    let sums = calls.iter().filter_map(|call| match call.spelling {
        "set Var" | "set Score" => call.args.get(1).filter(|value| value.spelling() != Some("var")),
        "addScore" => call.args.get(1),
        _ => None,
    });
    let reads = sums.flat_map(|sum| summands(sum).into_iter().map(move |read| (read, sum))).take(most);
    reads.filter(|(read, sum)| is_doubtful(read, sum, calls)).map(|(read, _)| read).collect()
}
