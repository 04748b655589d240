//! Ranges of numbers.

use crate::code::Range;
use crate::ludemes::prelude::*;

/// Ludii's `Infinity`.
pub const INFINITY: i32 = 1_000_000_000;

/// The numbers from one to another, both included.
///
/// ```lud
/// (move Slide (between (range 2 3)))
/// ```
#[ludeme("range")]
fn range(
    min: Int,
    /// The same as `min` if left out.
    max: Option<Int>,
) -> Range {
    Range { max: max.unwrap_or_else(|| min.clone()), min }
}

/// Just this number.
#[ludeme("exact")]
fn exact(number: Int) -> Range {
    Range { min: number.clone(), max: number }
}

/// Any number up to this one.
#[ludeme("max")]
fn at_most(max: Int) -> Range {
    Range { min: (-1).into(), max }
}

/// This number or any above it.
#[ludeme("min")]
fn at_least(min: Int) -> Range {
    Range { min, max: INFINITY.into() }
}
