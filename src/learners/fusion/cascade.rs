//! Is a further learner worth consulting, and on which calls?

use serde::{Deserialize, Serialize};

use crate::learners::stacking::{Targets, mix};
use crate::math::Matrix;

/// When a member is consulted, and how its scores are taken in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Step {
    /// It is consulted when the two best scores so far are nearer than this.
    pub close: f32,
    /// What the scores so far are then multiplied by.
    pub keep: f32,
    /// What its own are multiplied by.
    pub weight: f32,
}

impl Step {
    /// The first member's.
    pub fn always(weight: f32) -> Self {
        Self { close: f32::INFINITY, keep: 0.0, weight }
    }

    /// The best step from `so_far` to a member's `own` scores for the same trials, and the log-loss
    /// that it saves beyond `price`, in nats a call. `usual` is a likely `keep` and `weight`.
    pub fn fit(
        targets: &Targets,
        so_far: &Matrix,
        own: &Matrix,
        usual: [f32; 2],
        price: f64,
    ) -> (Self, f64) {
        let weights = targets.fit(&[so_far, own], &usual);
        let fused = mix(&[so_far, own], &weights);
        let loss =
            |scores: &Matrix, trial: usize| targets.loss(trial, &mut scores.row(trial).to_vec());
        let savings = targets.weights.iter().enumerate().map(|(trial, importance)| {
            let saving = loss(so_far, trial) - loss(&fused, trial) - price * importance;
            (margin(so_far.row(trial)), saving)
        });
        let mut savings: Vec<(f32, f64)> = savings.collect();
        savings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let running = savings.chunk_by(|a, b| a.0 == b.0).scan(0.0, |saved, tied| {
            *saved += tied.iter().map(|trial| trial.1).sum::<f64>();
            Some((tied[0].0.next_up(), *saved))
        });
        let (close, saved) =
            running.fold((0.0, 0.0), |best, next| if next.1 > best.1 { next } else { best });
        (Self { close, keep: weights[0], weight: weights[1] }, saved)
    }

    /// Takes this step on every trial that is close, and says which were.
    pub fn apply(self, so_far: &mut Matrix, own: &Matrix) -> Vec<bool> {
        let step = |(trial, own): (usize, &[f32])| {
            let scores = so_far.row_mut(trial);
            let is_close = margin(scores) < self.close;
            for (score, own) in scores.iter_mut().zip(own).filter(|_| is_close) {
                *score = self.keep * *score + self.weight * own;
            }
            is_close
        };
        own.iter().enumerate().map(step).collect()
    }
}

/// How far the best score is above the next.
pub fn margin(scores: &[f32]) -> f32 {
    let lowest = (f32::NEG_INFINITY, f32::NEG_INFINITY);
    let (best, next) = scores
        .iter()
        .fold(lowest, |(best, next), &score| (best.max(score), next.max(best.min(score))));
    best - next
}
