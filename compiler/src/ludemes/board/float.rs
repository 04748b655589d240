//! Arithmetic on decimal numbers. It is done before play, and rounded to single precision at each step as in Ludii.

use crate::ludemes::prelude::*;

fn rounded(cx: &Lowering, number: Float) -> Float {
    let number = number as f32;
    if !number.is_finite() {
        cx.diagnostics.invalid(format!("this `({} …)` has no value that is a number", cx.calls.spelling()));
        return 1.0;
    }
    number.into()
}

/// The sum, difference, product, quotient, power, least or greatest of two decimal numbers.
#[ludeme("+", "-", "*", "/", "^", "min", "max")]
fn of_two(cx: &Lowering, left: Float, right: Float) -> Float {
    let number = match cx.calls.spelling() {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        "^" => libm::pow(left, right),
        "min" => left.min(right),
        _ => left.max(right),
    };
    rounded(cx, number)
}

/// The sum, product, least or greatest of a list of decimal numbers.
#[ludeme("+", "*", "min", "max")]
fn of_all(cx: &Lowering, numbers: Vec<Float>) -> Float {
    let of_none = if cx.calls.spelling() == "*" { 1.0 } else { 0.0 };
    numbers.into_iter().reduce(|left, right| of_two(cx, left, right)).unwrap_or(of_none)
}

/// A function of one decimal number. Angles are in radians, and `log` is to the base e.
#[ludeme("abs", "sqrt", "exp", "log", "log10", "sin", "cos", "tan")]
fn of_one(cx: &Lowering, number: Float) -> Float {
    let function = match cx.calls.spelling() {
        "abs" => libm::fabs,
        "sqrt" => libm::sqrt,
        "exp" => libm::exp,
        "log" => libm::log,
        "log10" => libm::log10,
        "sin" => libm::sin,
        "cos" => libm::cos,
        _ => libm::tan,
    };
    rounded(cx, function(number))
}

/// A whole number as a decimal one, or a condition as 1 or 0. It must be known before play.
#[ludeme("toFloat")]
fn to_float(cx: &Lowering, value: Either<Bool, Int>) -> Float {
    let number = match value {
        Either::Left(truth) => truth.to_int(),
        Either::Right(number) => number,
    };
    let Some(number) = cx.constant(&number).and_then(|number| number.as_int()) else {
        cx.diagnostics.refuse("a number that changes during play");
        return 1.0;
    };
    rounded(cx, number as f64)
}
