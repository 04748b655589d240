//! Means, their 95% confidence intervals, and tests of whether two differ.

use std::fmt;

use serde::Serialize;

/// A 95% interval reaches so many standard errors each way.
const Z: f64 = 1.96;

/// A figure, with its 95% confidence interval. It displays as a percentage.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Wilson's interval, which holds up for few trials and for rates near 0 or 1.
    pub fn of(successes: f64, trials: usize) -> Self {
        let (trials, value) = (trials as f64, successes / trials.max(1) as f64);
        let spread = Z * (successes * (1.0 - value) + Z * Z / 4.0).sqrt();
        let [low, high] =
            [-spread, spread].map(|spread| ((successes + Z * Z / 2.0 + spread) / (trials + Z * Z)).clamp(0.0, 1.0));
        Self { value, low: low.min(value), high: high.max(value) }
    }

    /// `scale` must never fall as its argument rises.
    pub fn map(self, scale: impl Fn(f64) -> f64) -> Self {
        Self { value: scale(self.value), low: scale(self.low), high: scale(self.high) }
    }

    /// `62% (55–69)`
    pub fn in_percent(self) -> String {
        format!("{:.0}% ({:.0}–{:.0})", 100.0 * self.value, 100.0 * self.low, 100.0 * self.high)
    }

    /// `+120 (-15 to +260)`
    pub fn with_signs(self) -> String {
        // Adding zero turns -0 into 0.
        let [value, low, high] = [self.value, self.low, self.high].map(|number| number.round() + 0.0);
        format!("{value:+} ({low:+} to {high:+})")
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{:.1}% ({:.1}–{:.1})", 100.0 * self.value, 100.0 * self.low, 100.0 * self.high))
    }
}

/// What each game adds to a [`Sample`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Mostly 0 or 1, such as a player's score.
    Outcome,
    /// Anything from 0 to 1.
    Share,
    Number,
}

/// One number from each of many games. In JSON it is the [`Estimate`] of their mean, or null if there are too few.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub unit: Unit,
    count: f64,
    sum: f64,
    squares: f64,
}

impl Sample {
    pub fn empty(unit: Unit) -> Self {
        Self { unit, count: 0.0, sum: 0.0, squares: 0.0 }
    }

    pub fn of(unit: Unit, numbers: impl IntoIterator<Item = f64>) -> Self {
        numbers.into_iter().fold(Self::empty(unit), Self::with)
    }

    pub fn with(self, number: f64) -> Self {
        self.and(Self { unit: self.unit, count: 1.0, sum: number, squares: number * number })
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
            ..self
        }
    }

    /// The same mean, as if it came from so many times the games.
    pub fn scaled(self, factor: f64) -> Self {
        Self { count: self.count * factor, sum: self.sum * factor, squares: self.squares * factor, ..self }
    }

    pub fn count(&self) -> f64 {
        self.count
    }

    pub fn mean(&self) -> f64 {
        if self.count > 0.0 { self.sum / self.count } else { 0.0 }
    }

    /// The mean, as a normal distribution. Two wins and two losses are first added to outcomes, as Agresti and Coull do,
    /// so that ten wins of ten still leave some doubt.
    pub fn belief(&self) -> Belief {
        let added = if self.unit == Unit::Outcome { 2.0 } else { 0.0 };
        let (count, sum, squares) = (self.count + 2.0 * added, self.sum + added, self.squares + added);
        let mean = sum / count.max(1e-9);
        // The variance of a few numbers is itself in doubt. Dividing by 2.5 fewer comes near to Student's t.
        let degrees = if self.unit == Unit::Outcome { count } else { (count - 3.5).max(count / 20.0) };
        Belief { mean, variance: (squares / count.max(1e-9) - mean * mean).max(0.0) / degrees.max(1e-9) }
    }

    pub fn estimate(&self) -> Option<Estimate> {
        let fewest = if self.unit == Unit::Outcome { 1.0 } else { 2.0 };
        let (value, Estimate { low, high, .. }) = (self.mean(), self.belief().estimate());
        let most = if self.unit == Unit::Number { f64::INFINITY } else { 1.0 };
        (self.count >= fewest).then(|| Estimate {
            value,
            low: low.max(0.0).min(value),
            high: high.min(most).max(value),
        })
    }

    /// A number in this sample's unit: `62%` or `3.4`.
    pub fn written(&self, number: f64) -> String {
        match self.unit {
            Unit::Number => format!("{number:.*}", self.decimals()),
            Unit::Outcome | Unit::Share => format!("{:.0}%", 100.0 * number),
        }
    }

    fn decimals(&self) -> usize {
        if self.mean() < 1.0 { 2 } else { usize::from(self.mean() < 100.0) }
    }
}

impl Serialize for Sample {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.estimate().serialize(serializer)
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match (self.estimate(), self.unit) {
            (None, _) => "unknown".to_owned(),
            (Some(Estimate { value, low, high }), Unit::Number) => {
                format!("{} ({}–{})", self.written(value), self.written(low), self.written(high))
            }
            (Some(share), _) => share.in_percent(),
        })
    }
}

/// What is known of a number: a normal distribution.
#[derive(Clone, Copy, Debug)]
pub struct Belief {
    pub mean: f64,
    variance: f64,
}

impl Belief {
    pub fn error(self) -> f64 {
        self.variance.sqrt()
    }

    pub fn estimate(self) -> Estimate {
        Estimate { value: self.mean, low: self.mean - Z * self.error(), high: self.mean + Z * self.error() }
    }

    /// By how much it exceeds a constant.
    pub fn over(self, constant: f64) -> Self {
        Self { mean: self.mean - constant, ..self }
    }

    /// By how much it exceeds another number, which was measured on other games.
    pub fn minus(self, other: Self) -> Self {
        Self { mean: self.mean - other.mean, variance: self.variance + other.variance }
    }

    /// How many standard errors it lies above zero.
    pub fn z(self) -> f64 {
        // Sums of equal numbers differ by rounding, and that is no difference.
        self.mean / self.error().max(1e-9)
    }

    /// The chance of landing as far from zero by luck alone.
    pub fn p_value(self) -> f64 {
        libm::erfc(self.z().abs() / std::f64::consts::SQRT_2)
    }
}
