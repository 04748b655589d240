//! Ranges of numbers.

use crate::ludemes::prelude::*;

/// From `min` to `max`, both included.
pub struct Range {
    pub min: Expr,
    pub max: Expr,
}

kind!(Range, "a range");
