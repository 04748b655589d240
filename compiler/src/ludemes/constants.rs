//! Lets any number or condition stand where one is needed before play, and a list in braces stand for a list of numbers.

use crate::ludemes::prelude::*;

#[ludeme(coercion)]
fn constant_number(cx: &Lowering, number: Lazy<Int>) -> i32 {
    let number = folded(cx, &number).and_then(|number| number.as_int());
    number.map_or_else(|| not_constant(cx, "number"), |number| number as i32)
}

#[ludeme(coercion)]
fn constant_truth(cx: &Lowering, condition: Lazy<Bool>) -> bool {
    let truth = folded(cx, &condition).and_then(|condition| condition.as_bool());
    truth.unwrap_or_else(|| not_constant(cx, "condition"))
}

/// While the equipment is being declared there is no board to ask about, so only arithmetic has a value.
fn folded<T: Typed + crate::lower::meaning::Argument>(cx: &Lowering, value: &Lazy<T>) -> Option<T> {
    const ARITHMETIC: &[&str] =
        &["+", "-", "*", "/", "%", "^", "abs", "min", "max", "if", "=", "!=", "<", "<=", ">", ">=", "and", "or", "not"];
    let is_declaring = cx.calls.enclosing().any(|call| matches!(call.returns(), "Items" | "Players"));
    (!is_declaring || !value.any(|call| !ARITHMETIC.contains(&call.spelling))).then(|| cx.lower(value))
}

fn not_constant<T: From<bool>>(cx: &Lowering, what: &str) -> T {
    let message = format!("`({} …)` needs this {what} before play starts", cx.calls.spelling());
    cx.diagnostics.report(
        Diagnostic::error(Code::NotConstant, message).help("write a value that does not depend on the position"),
    );
    // One is the size that is least likely to cause a second error.
    T::from(true)
}

#[ludeme(coercion)]
fn listed_numbers(items: Vec<Int>) -> Ints {
    let constants: Vec<i32> = items.iter().map_while(|item| Some(item.as_int()? as i32)).collect();
    items[constants.len()..].iter().fold(Ints::of(constants), |list, item| list.push(item))
}
