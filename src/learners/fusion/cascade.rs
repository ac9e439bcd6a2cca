//! On which calls are the costly members worth consulting?

use crate::learners::stacking::Targets;
use crate::math::Matrix;

/// How far the best score is above the next.
pub fn margin(scores: &[f32]) -> f32 {
    let lowest = (f32::NEG_INFINITY, f32::NEG_INFINITY);
    let (best, next) = scores
        .iter()
        .fold(lowest, |(best, next), &score| (best.max(score), next.max(best.min(score))));
    best - next
}

/// The margin of `first` below which to answer with `fused` instead, and the log-loss
/// that this saves beyond its price.
pub fn threshold(targets: &Targets, first: &Matrix, fused: &Matrix, price: f64) -> (f32, f64) {
    let loss = |scores: &Matrix, trial: usize| targets.loss(trial, &mut scores.row(trial).to_vec());
    let saving =
        |trial: usize| loss(first, trial) - loss(fused, trial) - price * targets.weights[trial];
    let mut trials: Vec<(f32, f64)> =
        first.iter().enumerate().map(|(trial, scores)| (margin(scores), saving(trial))).collect();
    trials.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut saved = 0.0;
    let running = trials.into_iter().map(|(margin, saving)| {
        saved += saving;
        (margin.next_up(), saved)
    });
    running.fold((0.0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
}
