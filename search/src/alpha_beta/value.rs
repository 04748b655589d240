//! The scale of alpha-beta's values. Each is from the point of view of one side.

use crate::WEIGHT_UNIT;

/// An evaluation is divided by this, to fit the table.
const COARSENESS: i64 = 4;
/// A lead of this much multiplies the odds by e.
pub(super) const UNIT: f32 = WEIGHT_UNIT / COARSENESS as f32;
/// A win is worth less by one for each ply until then.
pub(super) const WIN: i32 = 130_000;
pub(super) const INFINITE: i32 = WIN + 1;
/// No evaluation is as large as this.
const SURE: i32 = WIN - 1_000;

#[inline]
pub(super) fn of_lead(lead: i64) -> i32 {
    (lead / COARSENESS).clamp((1 - SURE).into(), (SURE - 1).into()) as i32
}

/// The nearest value that is no proof.
pub(super) fn of_estimate(value: i32) -> i32 {
    value.clamp(1 - SURE, SURE - 1)
}

#[inline]
pub(super) fn is_sure(value: i32) -> bool {
    value.abs() >= SURE
}

/// The same win or loss, counted from so many plies later.
#[inline]
pub(super) fn later(value: i32, plies: i32) -> i32 {
    if is_sure(value) { value + value.signum() * plies } else { value }
}

/// The chance of winning.
pub(super) fn worth(value: i32) -> f32 {
    if is_sure(value) {
        f32::from(value > 0)
    } else {
        (1.0 / (1.0 + libm::expf(-value as f32 / UNIT))).clamp(1e-4, 1.0 - 1e-4)
    }
}

/// Only a value between the two bounds needs to be exact.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Self = Self { alpha: -INFINITE, beta: INFINITE };

    /// The other side's.
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// The window that only asks whether a value beats alpha.
    pub fn null(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }

    pub fn is_null(self) -> bool {
        self.beta == self.alpha + 1
    }
}
