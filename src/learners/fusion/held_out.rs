//! How did the model do on calls that it had not seen, and when should it abstain?

use serde::{Deserialize, Serialize};

use crate::learners::folds::Folds;
use crate::math::{Matrix, argmax, softmax};

/// The share of right held-out answers that abstaining may lose.
const LOST: f64 = 0.02;
const HIGHEST_THRESHOLD: f32 = 0.5;

/// How the model did on calls that were held out from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeldOut {
    pub calls: u32,
    pub right: u32,
    /// The confidence below which to abstain.
    pub min_confidence: f32,
}

impl HeldOut {
    pub(super) fn new(folds: &Folds, scores: &Matrix) -> Self {
        let clean = folds.trials().enumerate().filter(|(_, trial)| trial.misheard.is_none());
        let right = clean
            .clone()
            .filter(|(at, trial)| argmax(scores.row(*at)) == trial.label as usize)
            .map(|(at, trial)| {
                let mut probabilities = scores.row(at).to_vec();
                softmax(&mut probabilities);
                probabilities[trial.label as usize]
            });
        let mut confidences: Vec<f32> = right.collect();
        confidences.sort_by(f32::total_cmp);
        let lowest_kept = confidences.get((LOST * confidences.len() as f64) as usize);
        Self {
            calls: clean.count() as u32,
            right: confidences.len() as u32,
            min_confidence: lowest_kept.map_or(0.0, |lowest| lowest.min(HIGHEST_THRESHOLD)),
        }
    }
}
