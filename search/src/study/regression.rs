//! Fits the parameters to examples: softmax regression with a normal prior, by preconditioned conjugate gradients.
//!
//! The prior does the work of a learning rate. With few games the parameters stay near what the rules suggested, and
//! with many they follow the games.

use super::examples::Examples;
use crate::Model;
use crate::knowledge::Tapered;

/// The positions of one game say much the same, so each counts as only this much evidence.
const EVIDENCE: f32 = 0.5;
/// How much less a parameter is expected to change during a game than it is in doubt.
const TAPER: f32 = 0.5;
/// The curvature is estimated from so many positions.
const CURVATURE_SAMPLE: usize = 300;

pub(super) struct Regression<'a> {
    pub model: &'a Model,
    pub examples: &'a Examples,
    /// By family.
    pub is_on: &'a [bool],
}

fn dot(a: &[Tapered], b: &[Tapered]) -> f32 {
    a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| f64::from(a * b)).sum::<f64>() as f32
}

fn zip_with(a: &[Tapered], b: &[Tapered], combine: impl Fn(f32, f32) -> f32) -> Vec<Tapered> {
    a.iter().zip(b).map(|(a, b)| [combine(a[0], b[0]), combine(a[1], b[1])]).collect()
}

impl Regression<'_> {
    /// The work of a fit of so many steps.
    pub fn cost(&self, steps: usize) -> u64 {
        let Examples { terms, ends, .. } = self.examples;
        let step = 3 * terms.len() + 25 * ends.len() + 3 * self.model.ties.len() + 15 * self.model.parameters.len();
        ((steps + 2) * step) as u64
    }

    /// Gives the mean cross-entropy that is left.
    pub fn fit(&self, parameters: &mut Vec<Tapered>, steps: usize) -> f32 {
        let means: Vec<Tapered> = self.model.parameters.iter().map(|prior| [prior.mean, 0.0]).collect();
        let precision = |deviation: f32| [deviation, TAPER * deviation].map(|it| 1.0 / (it * it));
        let precisions: Vec<Tapered> = self.model.parameters.iter().map(|prior| precision(prior.deviation)).collect();
        let curvatures = zip_with(&self.curvatures(), &precisions, |data, prior| data + prior);
        let mut standings = self.standings(parameters);
        let mut previous: Option<[Vec<Tapered>; 3]> = None;
        for _ in 0..steps {
            let shares = self.shares(&standings);
            let pull = zip_with(&zip_with(parameters, &means, |at, mean| at - mean), &precisions, |off, it| off * it);
            let gradient = zip_with(&self.gradient(&shares), &pull, |data, prior| data + prior);
            let scaled = zip_with(&gradient, &curvatures, |slope, curvature| slope / curvature);
            let direction = match &previous {
                None => scaled.clone(),
                Some([old_gradient, old_scaled, old_direction]) => {
                    // Polak and Ribière's rule.
                    let kept = (dot(&gradient, &scaled) - dot(old_gradient, &scaled)) / dot(old_gradient, old_scaled);
                    zip_with(&scaled, old_direction, |new, old| new + kept.max(0.0) * old)
                }
            };
            let changes = self.standings(&direction);
            let prior_bend = dot(&zip_with(&direction, &precisions, |it, precision| it * precision), &direction);
            let length = dot(&gradient, &direction) / (self.bend(&shares, &changes) + prior_bend);
            if !length.is_finite() {
                break;
            }
            *parameters = zip_with(parameters, &direction, |at, change| at - length * change);
            standings.iter_mut().zip(changes).for_each(|(standing, change)| *standing -= length * change);
            previous = Some([gradient, scaled, direction]);
        }
        self.loss(&standings)
    }

    /// The mean cross-entropy of an evaluation that knows nothing.
    pub fn ignorance(&self) -> f32 {
        libm::logf(self.examples.sides as f32)
    }

    fn standings(&self, parameters: &[Tapered]) -> Vec<f32> {
        self.examples.standings(&self.model.weights(parameters, self.is_on))
    }

    fn shares(&self, standings: &[f32]) -> Vec<f32> {
        let mut shares = standings.to_vec();
        for position in shares.chunks_exact_mut(self.examples.sides) {
            let best = position.iter().copied().fold(f32::MIN, f32::max);
            position.iter_mut().for_each(|it| *it = if *it == best { 1.0 } else { libm::expf(*it - best) });
            let total: f32 = position.iter().sum();
            position.iter_mut().for_each(|share| *share /= total);
        }
        shares
    }

    fn loss(&self, standings: &[f32]) -> f32 {
        let surprise = |(share, target): (f32, &f32)| f64::from(-target * libm::logf(share.max(1e-9)));
        let total: f64 = self.shares(standings).into_iter().zip(&self.examples.targets).map(surprise).sum();
        total as f32 / self.examples.len().max(1) as f32
    }

    fn gradient(&self, shares: &[f32]) -> Vec<Tapered> {
        let errors: Vec<f32> = shares.iter().zip(&self.examples.targets).map(|(a, b)| EVIDENCE * (a - b)).collect();
        let blame = self.examples.blame(&errors, self.model.slots.len());
        let mut gradient = vec![[0.0; 2]; self.model.parameters.len()];
        for (slot, blame) in self.model.slots.iter().zip(blame).filter(|(slot, _)| self.is_on[slot.family]) {
            for &(parameter, factor) in self.model.ties_of(slot) {
                let [middle, gain] = &mut gradient[parameter as usize];
                (*middle, *gain) = (*middle + factor * blame[0], *gain + factor * blame[1]);
            }
        }
        gradient
    }

    /// The second derivative of the loss, along a direction that makes these changes to the standings.
    fn bend(&self, shares: &[f32], changes: &[f32]) -> f32 {
        // Where the evaluation is sure of itself the loss is nearly flat, and a true Newton step would leap too far.
        const HEDGE: f32 = 0.1;
        let sides = self.examples.sides;
        let variance = |(shares, changes): (&[f32], &[f32])| {
            let hedged = || shares.iter().map(|share| (1.0 - HEDGE) * share + HEDGE / sides as f32).zip(changes);
            let mean: f32 = hedged().map(|(share, change)| share * change).sum();
            f64::from(hedged().map(|(share, change)| share * (change - mean) * (change - mean)).sum::<f32>())
        };
        EVIDENCE * shares.chunks_exact(sides).zip(changes.chunks_exact(sides)).map(variance).sum::<f64>() as f32
    }

    /// Roughly the second derivative of the loss by each parameter alone.
    fn curvatures(&self) -> Vec<Tapered> {
        const TYPICAL_VARIANCE: f32 = 0.15;
        let (sides, stride) = (self.examples.sides, self.examples.len().div_ceil(CURVATURE_SAMPLE).max(1));
        let (mut squares, mut leads) = (vec![0.3; self.model.parameters.len()], vec![0.0; self.model.parameters.len()]);
        let mut touched = Vec::new();
        for position in (0..self.examples.len()).step_by(stride) {
            for side in 0..sides {
                let sign = if side == position % sides { 1.0 } else { -1.0 / (sides - 1) as f32 };
                for &(slot, number) in self.examples.row(position * sides + side) {
                    for &(parameter, factor) in self.model.ties_of(&self.model.slots[slot as usize]) {
                        leads[parameter as usize] += sign * number * factor;
                        touched.push(parameter as usize);
                    }
                }
            }
            for parameter in touched.drain(..) {
                let lead: f32 = std::mem::take(&mut leads[parameter]);
                squares[parameter] += lead * lead;
            }
        }
        let scale = EVIDENCE * TYPICAL_VARIANCE * stride as f32;
        squares.into_iter().map(|square| [scale * square, 0.4 * scale * square]).collect()
    }
}
