//! Arithmetic on whole numbers. Boards' sizes are written with it too, so it must not look at the equipment.

use ludc_ir::Expr;
use ludc_ir::{Binary, Intrinsic, Op, Table};

use crate::code::{Range, listed_set};
use crate::lower::chance;
use crate::ludemes::prelude::*;

/// The sum of two numbers.
///
/// ```lud
/// (set Score Mover (+ (score Mover) 1))
/// ```
#[ludeme("+", "add")]
fn plus(left: Int, right: Int) -> Int {
    left.plus(right)
}

/// The sum of a list of numbers.
#[ludeme("+", "add")]
fn sum(code: &Builder, terms: Either<Vec<Int>, Ints>) -> Int {
    match terms {
        Either::Left(terms) => Int::sum_of(terms),
        Either::Right(list) => code.fold(&list, 0, |sum, term| sum.plus(term)),
    }
}

/// One number less another, or the negative of a number on its own.
#[ludeme("-", "sub")]
fn minus(left: Option<Int>, right: Int) -> Int {
    left.unwrap_or(0.into()).minus(right)
}

/// The product of two numbers.
#[ludeme("*", "mul")]
fn times(left: Int, right: Int) -> Int {
    left.times(right)
}

/// The product of a list of numbers. That of an empty list is zero.
#[ludeme("*", "mul")]
fn product(code: &Builder, factors: Either<Vec<Int>, Ints>) -> Int {
    match factors {
        Either::Left(factors) => {
            factors.into_iter().reduce(|product, factor| product.times(factor)).unwrap_or(0.into())
        }
        Either::Right(list) => code.bind("factors", list, |list| {
            list.length().equals(0).choose(0, code.fold(list, 1, |product, factor| product.times(factor)))
        }),
    }
}

/// One number divided by another, rounded towards zero.
#[ludeme("/", "div")]
fn quotient(cx: &Lowering, dividend: Int, divisor: Int) -> Int {
    dividing(cx, &divisor, |divisor| dividend.divided_by(divisor))
}

/// What is left when one number is divided by another. It has the sign of the first.
#[ludeme("%", "mod")]
fn remainder(cx: &Lowering, dividend: Int, divisor: Int) -> Int {
    dividing(cx, &divisor, |divisor| dividend.modulo(divisor))
}

fn dividing(cx: &Lowering, divisor: &Int, divide: impl FnOnce(&Int) -> Int) -> Int {
    const MESSAGE: &str = "this divides by zero";
    if cx.calls.running().and_then(|call| call.arg("divisor")?.as_int()) == Some(0) {
        cx.diagnostics.report_argument("divisor", Diagnostic::error(Code::InvalidValue, MESSAGE));
        return 1.into();
    }
    cx.code.bind("divisor", divisor, |divisor| divisor.equals(0).then(cx.code.fault(MESSAGE)).giving(divide(divisor)))
}

/// One number to the power of another.
#[ludeme("^", "pow")]
fn power(base: Int, exponent: Int) -> Int {
    base.power(exponent)
}

/// A number without its sign.
#[ludeme("abs")]
fn absolute(code: &Builder, number: Int) -> Int {
    code.bind("number", number, |number| number.max(Int::from(0).minus(number)))
}

/// The greater of two numbers.
#[ludeme("max")]
fn greater(left: Int, right: Int) -> Int {
    left.max(right)
}

/// The lesser of two numbers.
#[ludeme("min")]
fn lesser(left: Int, right: Int) -> Int {
    left.min(right)
}

/// The greatest number of a list, or -1 if it is empty.
///
/// ```lud
/// (set Score Mover (max (sizes Group Mover)))
/// ```
#[ludeme("max")]
fn greatest(cx: &Lowering, numbers: Ints) -> Int {
    if let Some(largest) = largest_group(numbers.ir()) {
        return or_else_off(cx, largest, 0);
    }
    let greatest = cx.code.fold(&numbers, i32::MIN, |best, number| best.max(number));
    or_else_off(cx, greatest, i32::MIN)
}

/// The greatest number, or zero, if the list only holds the sizes of groups.
fn largest_group(numbers: &Expr) -> Option<Int> {
    match numbers.parts() {
        (Op::Intrinsic(Intrinsic::GroupSizes(steps)), [sites]) => {
            Some(steps.largest_group(&Sites::from_ir(sites.clone())))
        }
        (Op::Intrinsic(Intrinsic::Merge), [left, right]) => Some(largest_group(left)?.max(largest_group(right)?)),
        _ => None,
    }
}

/// The least number of a list, or -1 if it is empty.
#[ludeme("min")]
fn least(cx: &Lowering, numbers: Ints) -> Int {
    if let Some(sites) = listed_set(&numbers) {
        return sites.nth(0);
    }
    let least = cx.code.fold(&numbers, i32::MAX, |best, number| best.min(number));
    or_else_off(cx, least, i32::MAX)
}

fn or_else_off(cx: &Lowering, best: Int, of_nothing: i32) -> Int {
    cx.code.bind("best", best, |best| best.equals(of_nothing).choose(-1, best))
}

/// The first number if the condition holds, else the second.
#[ludeme("if")]
fn chosen(cx: &Lowering, condition: Bool, then: Lazy<Int>, otherwise: Lazy<Int>) -> Int {
    let chosen = cx.code.branch(&condition, || cx.lower(&then), || cx.lower(&otherwise));
    as_look_up(&chosen).unwrap_or(chosen)
}

/// A chain of tests that turns one small number into another, such as a captured piece into its twin, as one table.
fn as_look_up(chain: &Int) -> Option<Int> {
    const LARGEST_KEY: i64 = 1 << 10;
    const FEWEST_TESTS: usize = 3;
    fn keys<'a>(test: &'a Expr, found: &mut Vec<(&'a Expr, usize)>) -> Option<()> {
        match test.parts() {
            (Op::Or, tests) => tests.iter().try_for_each(|test| keys(test, found)),
            (Op::Binary(Binary::Eq), [subject, key]) => {
                found.push((subject, key.as_int().filter(|key| (0..LARGEST_KEY).contains(key))? as usize));
                Some(())
            }
            _ => None,
        }
    }
    let (mut rest, mut tests, mut answers) = (chain.ir(), Vec::new(), Vec::new());
    while let (Op::If, [test, answer, otherwise]) = rest.parts() {
        keys(test, &mut tests)?;
        answers.resize(tests.len(), answer.as_int()? as i32);
        rest = otherwise;
    }
    let subject = tests.first()?.0;
    let (mut values, default) = match rest.parts() {
        (Op::Int(default), _) if tests.len() >= FEWEST_TESTS => (Vec::new(), *default as i32),
        (Op::Lookup(table), [index]) if index == subject => (table.values.clone(), table.default),
        _ => return None,
    };
    for (&(_, key), answer) in tests.iter().zip(answers).rev() {
        values.resize(values.len().max(key + 1), default);
        values[key] = answer;
    }
    (subject.is_pure() && tests.iter().all(|(asked, _)| *asked == subject))
        .then(|| Table::of_ints("cases", values, default).at(Int::from_ir(subject.clone())))
}

/// 1 if a condition holds and 0 if not; or a decimal number, rounded towards zero.
#[ludeme("toInt")]
fn to_int(value: Either<Bool, Float>) -> Int {
    match value {
        Either::Left(condition) => condition.to_int(),
        Either::Right(number) => (number as i32).into(),
    }
}

/// A random number in a range, or -1 if the range is empty.
///
/// ```lud
/// (set Var (value Random (range 1 6)))
/// ```
#[ludeme("value Random", uses(luck))]
fn random(cx: &Lowering, range: Range) -> Int {
    cx.code.bind_all("limit", [range.min, range.max], |[min, max]| {
        min.greater(max).choose(-1, chance::random(cx, &max.minus(min).plus(1), 0).plus(min))
    })
}
