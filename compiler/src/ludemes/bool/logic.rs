//! Logic and comparisons.

use crate::ludemes::players::Someone;
use crate::ludemes::prelude::*;
use crate::ludemes::puzzle::compare_values;

/// Lowers conditions in order, up to one that is known to settle the matter.
fn until(cx: &Lowering, conditions: &[Lazy<Bool>], decisive: bool) -> Vec<Bool> {
    let mut lowered = Vec::new();
    for condition in conditions {
        lowered.push(cx.lower(condition));
        if lowered.last().and_then(Bool::as_bool) == Some(decisive) {
            break;
        }
    }
    lowered
}

/// True when both conditions hold. The second is tested only if the first does.
///
/// ```lud
/// (and (is Empty (to)) (is In (to) (sites Top)))
/// ```
#[ludeme("and")]
fn both(cx: &Lowering, first: Lazy<Bool>, second: Lazy<Bool>) -> Bool {
    every(cx, vec![first, second])
}

/// True when all the conditions of a list hold.
#[ludeme("and")]
fn every(cx: &Lowering, conditions: Vec<Lazy<Bool>>) -> Bool {
    Bool::all_of(until(cx, &conditions, false))
}

/// True when either condition holds. The second is tested only if the first does not.
#[ludeme("or")]
fn either(cx: &Lowering, first: Lazy<Bool>, second: Lazy<Bool>) -> Bool {
    some(cx, vec![first, second])
}

/// True when any condition of a list holds.
#[ludeme("or")]
fn some(cx: &Lowering, conditions: Vec<Lazy<Bool>>) -> Bool {
    Bool::any_of(until(cx, &conditions, true))
}

/// True when one condition holds and the other does not.
#[ludeme("xor")]
fn just_one(first: Bool, second: Bool) -> Bool {
    first.differs(second)
}

/// True when a condition does not hold.
#[ludeme("not")]
fn not(condition: Bool) -> Bool {
    condition.negated()
}

/// The second condition if the first holds; else the third, or false if there is none.
#[ludeme("if")]
fn chosen(cx: &Lowering, condition: Bool, then: Lazy<Bool>, otherwise: Option<Lazy<Bool>>) -> Bool {
    cx.code.branch(&condition, || cx.lower(&then), || cx.lower_or(&otherwise, false))
}

/// True when a number is not zero.
#[ludeme("toBool")]
fn to_bool(number: Either<Int, Float>) -> Bool {
    match number {
        Either::Left(number) => number.differs(0),
        Either::Right(number) => (number != 0.0).into(),
    }
}

/// True when two numbers are equal. The second may be a player.
///
/// ```lud
/// (= (who at:(to)) Next)
/// ```
#[ludeme("=", "equals")]
fn equal(left: Int, right: Someone) -> Bool {
    left.equals(&right.index)
}

/// True when two regions have the same sites.
#[ludeme("=", "equals")]
fn equal_regions(cx: &Lowering, left: Sites, right: Sites) -> Bool {
    different_regions(cx, left, right).negated()
}

/// True when two numbers differ. The second may be a player.
#[ludeme("!=", "notEqual")]
fn different(left: Int, right: Someone) -> Bool {
    left.differs(&right.index)
}

/// True when one of two regions has a site that the other lacks.
#[ludeme("!=", "notEqual")]
fn different_regions(cx: &Lowering, left: Sites, right: Sites) -> Bool {
    cx.code.bind_all("region", [left, right], |[left, right]| left.without(right).union(right.without(left)).any())
}

/// Compares two numbers; in a puzzle, the values on two sites.
///
/// ```lud
/// (< (count Pieces Next) 3)
/// ```
#[ludeme("<", "<=", ">", ">=", "lt", "le", "gt", "ge")]
fn ordered(cx: &Lowering, left: Int, right: Int) -> Bool {
    let spelling = cx.calls.spelling();
    let compare = |left: &Int, right: &Int| match spelling {
        "<" | "lt" => left.less(right),
        "<=" | "le" => left.at_most(right),
        ">" | "gt" => left.greater(right),
        _ => left.at_least(right),
    };
    // Ludii would take a count for a site too.
    let has_count = cx
        .calls
        .running()
        .is_some_and(|call| call.args.iter().any(|arg| arg.as_call().is_some_and(|call| call.head() == "count")));
    if cx.features.puzzle && !has_count { compare_values(cx, [left, right], compare) } else { compare(&left, &right) }
}

/// True when a number is even.
#[ludeme("is Even")]
fn is_even(number: Int) -> Bool {
    number.bit_and(1).equals(0)
}

/// True when a number is odd.
#[ludeme("is Odd")]
fn is_odd(number: Int) -> Bool {
    number.bit_and(1).differs(0)
}

/// True when every `(site)` of a region passes a test, as it does if there are none.
///
/// ```lud
/// (all Sites (sites Top) if:(is Occupied (site)))
/// ```
#[ludeme("all Sites")]
fn all_sites(cx: &Lowering, region: Sites, #[named("if")] condition: Lazy<Bool>) -> Bool {
    cx.code.exists("site", region, |site| cx.given(&[(Register::Site, site)], &condition).negated()).negated()
}

/// True when every `(value)` of a list passes a test.
#[ludeme("all Values")]
fn all_values(cx: &Lowering, list: Ints, #[named("if")] condition: Lazy<Bool>) -> Bool {
    cx.code.any_item(&list, |value| cx.given(&[(Register::Value, value)], &condition).negated()).negated()
}
