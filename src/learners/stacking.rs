//! Which non-negative mix of several scores gives the most honest probabilities?
//!
//! With one score this is temperature scaling.

use ndarray::{Array1, Array2, Axis};

use super::folds::Folds;
use crate::features::Features;
use crate::math::{Cholesky, Matrix, dot, softmax, sum, vectorised};

const STEPS: usize = 40;
/// What a long misheard trial counts for, beside a clean one.
const MISHEARD: f64 = 0.5;
/// A misheard trial of this many words counts for half that. Mishearing leaves too little of a
/// short call for any learner to be right, so it says little about which to trust.
const SHORT: f64 = 100.0;

/// The held-out trials that weights are fitted on.
pub struct Targets {
    pub labels: Vec<usize>,
    pub weights: Vec<f64>,
    /// The share of each target that is spread over all themes. As in Platt scaling, it keeps a
    /// learner that made no mistake in a few trials from claiming certainty.
    doubt: f32,
}

impl Targets {
    pub fn new(folds: &Folds) -> Self {
        let misheard =
            |call: &Features| MISHEARD * call.length as f64 / (call.length as f64 + SHORT);
        let weights: Vec<f64> =
            folds.trials().map(|trial| trial.misheard.as_ref().map_or(1.0, misheard)).collect();
        let doubt = 1.0 / (weights.iter().sum::<f64>() + 2.0) as f32;
        Self { labels: folds.trials().map(|trial| trial.label as usize).collect(), weights, doubt }
    }

    /// The log-loss of one trial's scores, which become its probabilities.
    #[inline(always)]
    pub fn loss(&self, trial: usize, scores: &mut [f32]) -> f64 {
        let mean = scores.iter().sum::<f32>() / scores.len() as f32;
        let target = (1.0 - self.doubt) * scores[self.labels[trial]] + self.doubt * mean;
        self.weights[trial] * f64::from(softmax(scores) - target)
    }

    pub fn total_loss(&self, mut scores: Matrix) -> f64 {
        (0..scores.rows()).map(|trial| self.loss(trial, scores.row_mut(trial))).sum()
    }

    /// The weights with the least log-loss, by projected Newton steps. `expected` is a likely
    /// weight for each member: where the trials say little, the result stays near it.
    pub fn fit(&self, members: &[&Matrix], expected: &[f32]) -> Vec<f32> {
        let prior = Array1::from_iter(expected.iter().map(|&weight| f64::from(weight)));
        let pull = prior.fold(1e-3, |most: f64, &weight| most.max(weight)).powi(-2);
        let objective = |weights: &Array1<f64>| {
            let mut point = vectorised(
                #[inline(always)]
                || self.measure(members, weights),
            );
            let away = weights - &prior;
            point.loss += 0.5 * pull * away.dot(&away);
            point.gradient.scaled_add(pull, &away);
            point.hessian.diag_mut().iter_mut().for_each(|curvature| *curvature += pull);
            point
        };
        let mut weights = prior.clone();
        let (mut point, mut stride) = (objective(&weights), 1.0);
        for _ in 0..STEPS {
            let step = point.newton_step(&weights);
            if step.dot(&point.gradient) < 1e-2 {
                break;
            }
            let tried = (&weights - stride * step).mapv(|weight| weight.max(0.0));
            match objective(&tried) {
                better if better.loss < point.loss => {
                    (weights, point, stride) = (tried, better, 1.0)
                }
                _ => stride /= 4.0,
            }
        }
        weights.iter().map(|&weight| weight as f32).collect()
    }

    #[inline(always)]
    fn measure(&self, members: &[&Matrix], weights: &Array1<f64>) -> Point {
        let (count, themes) = (members.len(), members[0].shape().1);
        let mut point = Point {
            loss: 0.0,
            gradient: Array1::zeros(count),
            hessian: Array2::zeros((count, count)),
        };
        let (mut chances, mut weighted, mut means) =
            (Matrix::zeros(1, themes), Matrix::zeros(1, themes), vec![0.0; count]);
        for (trial, (&label, &importance)) in self.labels.iter().zip(&self.weights).enumerate() {
            chances.row_mut(0).fill(0.0);
            for (member, &weight) in members.iter().zip(weights) {
                member.add_rows([(trial as u32, weight as f32)].into_iter(), chances.padded_mut(0));
            }
            point.loss += self.loss(trial, chances.row_mut(0));
            for (at, member) in members.iter().enumerate() {
                let scores = member.padded(trial);
                means[at] = dot(chances.padded(0), scores);
                let target =
                    (1.0 - self.doubt) * scores[label] + self.doubt * sum(scores) / themes as f32;
                point.gradient[at] += importance * f64::from(means[at] - target);
                for ((weighted, chance), score) in
                    weighted.padded_mut(0).iter_mut().zip(chances.padded(0)).zip(scores)
                {
                    *weighted = chance * (score - means[at]);
                }
                for (other, member) in members[..=at].iter().enumerate() {
                    point.hessian[[other, at]] +=
                        importance * f64::from(dot(weighted.padded(0), member.padded(trial)));
                }
            }
        }
        point
    }
}

/// The loss at some weights, and its derivatives. Only the Hessian's upper triangle is filled.
struct Point {
    loss: f64,
    gradient: Array1<f64>,
    hessian: Array2<f64>,
}

impl Point {
    /// Weights that are at zero and would go below it stay where they are.
    fn newton_step(&self, weights: &Array1<f64>) -> Array1<f64> {
        let is_free = |at: usize| weights[at] > 0.0 || self.gradient[at] < 0.0;
        let curvature = |(a, b)| {
            if is_free(a) && is_free(b) { self.hessian[[a, b]] } else { f64::from(a == b) }
        };
        let slope = Array2::from_shape_fn((weights.len(), 1), |(at, _)| {
            if is_free(at) { self.gradient[at] } else { 0.0 }
        });
        Cholesky::new(Array2::from_shape_fn(self.hessian.dim(), curvature))
            .solve(slope)
            .remove_axis(Axis(1))
    }
}

/// The sum of `members`, each times its weight.
pub fn mix(members: &[&Matrix], weights: &[f32]) -> Matrix {
    let (rows, themes) = members[0].shape();
    let mut mixed = Matrix::zeros(rows, themes);
    members.iter().zip(weights).for_each(|(member, &weight)| mixed.add(member, weight));
    mixed
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::math::stream;

    #[test]
    fn planted_weights_are_recovered_and_a_misleading_member_gets_none() {
        let mut random = stream(1, 0);
        let mut noise = || {
            Matrix::from(
                Array2::from_shape_simple_fn((8000, 3), || random.random_range(-1.0..1.0)).view(),
            )
        };
        let members = [&noise(), &noise(), &noise()];
        let truth = mix(&members, &[3.0, 1.0, -1.0]);
        let labels = truth.iter().map(|scores| {
            let (mut chances, point) = (scores.to_vec(), random.random::<f32>());
            softmax(&mut chances);
            usize::from(point > chances[0]) + usize::from(point > chances[0] + chances[1])
        });
        let weights = Targets { labels: labels.collect(), weights: vec![1.0; 8000], doubt: 0.0 }
            .fit(&members, &[9.0; 3]);
        assert!(
            (weights[0] - 2.8).abs() < 0.2 && (weights[1] - 0.95).abs() < 0.15 && weights[2] == 0.0,
            "{weights:?}"
        );
    }
}
