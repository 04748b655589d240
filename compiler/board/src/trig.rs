//! Sines and cosines that are right to the last bit.
//!
//! On a round board many sites tie, and Ludii lets the last bit of a sine decide. Java's sines are all but correctly
//! rounded; those of `libm` are not, and those of the standard library vary by platform. The crates that do round
//! correctly take longer to compile than all of this one, so a series is summed here in twice the precision.

use std::f64::consts::FRAC_PI_2;

/// A quarter turn, as a sum of ever smaller parts.
const QUARTER_TURN: [f64; 3] = [FRAC_PI_2, 6.123_233_995_736_766e-17, -1.497_384_904_859_169_8e-33];

pub(crate) fn sin_cos(angle: f64) -> (f64, f64) {
    let quarters = (angle / FRAC_PI_2).round();
    let rest = QUARTER_TURN.iter().fold(Wide(angle, 0.0), |rest, &part| rest.plus(Wide::product(-quarters, part)));
    // The terms of the exponential series belong to the cosine and the sine in turn, changing sign every second.
    let mut sums = [Wide(0.0, 0.0); 2];
    let mut term = Wide(1.0, 0.0);
    for power in 0..24_u8 {
        let part = usize::from(power % 2);
        sums[part] = sums[part].plus(term);
        term = term.times(rest).over([1.0, -1.0][part] * f64::from(power + 1));
    }
    let [cos, sin] = sums.map(|sum| sum.0);
    [(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][quarters.rem_euclid(4.0) as usize % 4]
}

/// A number as its nearest `f64` and what that leaves over.
#[derive(Clone, Copy)]
struct Wide(f64, f64);

impl Wide {
    fn sum(a: f64, b: f64) -> Wide {
        let sum = a + b;
        let from_b = sum - a;
        Wide(sum, (a - (sum - from_b)) + (b - from_b))
    }

    fn product(a: f64, b: f64) -> Wide {
        Wide(a * b, a.mul_add(b, -(a * b)))
    }

    fn plus(self, other: Wide) -> Wide {
        let Wide(high, low) = Wide::sum(self.0, other.0);
        Wide::sum(high, low + (self.1 + other.1))
    }

    fn times(self, other: Wide) -> Wide {
        let Wide(high, low) = Wide::product(self.0, other.0);
        Wide::sum(high, low + (self.0 * other.1 + self.1 * other.0))
    }

    fn over(self, divisor: f64) -> Wide {
        let high = self.0 / divisor;
        Wide::sum(high, self.plus(Wide::product(-high, divisor)).0 / divisor)
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4, PI};

    use super::sin_cos;

    #[test]
    fn rounds_correctly() {
        assert_eq!(sin_cos(0.0), (0.0, 1.0));
        assert_eq!(sin_cos(PI), (1.224_646_799_147_353_2e-16, -1.0));
        assert_eq!(sin_cos(FRAC_PI_4), (FRAC_1_SQRT_2.next_down(), FRAC_1_SQRT_2));
    }

    #[test]
    fn is_close_to_the_standard_library_in_every_quadrant() {
        for angle in (-2000..2000).map(|n| f64::from(n) * 0.37) {
            let (sin, cos) = sin_cos(angle);
            assert!((sin - angle.sin()).abs() < 3e-16 && (cos - angle.cos()).abs() < 3e-16, "{angle}");
        }
    }
}
