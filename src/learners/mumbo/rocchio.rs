//! A linear weak learner for the word views: what do the calls that cost most look like?
//!
//! Each theme's weights are the cost-weighted mean of its calls, less that of its rivals' calls.
//! Taking a call's own part back out gives its leave-one-out score. Edges must come from such
//! held-out scores, or the first round would look flawless and boosting would stop.
//!
//! A word means much the same whoever says it, so the means are taken over whole calls. The vote
//! is on the view's own words.

use super::boost::WeakLearner;
use super::costs::{Costs, Votes};
use super::weak::Weak;
use crate::features::View;
use crate::learners::Examples;
use crate::learners::linear::{Design, Listening, WordSpace};
use crate::math::{Matrix, vectorised};

/// Added to each mean's mass, as a share of the usual mass, so that one call cannot make a mean.
const SMOOTHING: f32 = 0.3;

pub struct Rocchio<'a> {
    pub view: View,
    whole: &'a Design,
    heard: Design,
    /// The dot product of each call's two vectors.
    overlaps: Vec<f32>,
    themes: usize,
}

impl<'a> Rocchio<'a> {
    /// `None` if nobody speaks in this view.
    pub fn new(
        view: View,
        space: &WordSpace,
        whole: &'a Design,
        examples: &Examples,
    ) -> Option<Self> {
        let heard = space.design(&examples.calls, listening(view));
        let overlaps: Vec<f32> =
            (0..examples.calls.len()).map(|call| whole.overlap(&heard, call)).collect();
        let is_heard = overlaps.iter().any(|&overlap| overlap > 0.0);
        is_heard.then_some(Self { view, whole, heard, overlaps, themes: examples.themes })
    }

    /// How much of each call goes into each theme's weights.
    fn amounts(&self, costs: &Costs) -> Matrix {
        let mut amounts = Matrix::zeros(self.overlaps.len(), self.themes);
        costs.gains(&mut amounts);
        // For each theme, the mass of its rivals' calls and of its own.
        let mut masses = vec![[0.0; 2]; self.themes];
        for call in 0..amounts.rows() {
            // Costs grow exponentially; their roots keep a few mislabelled calls from taking over.
            let damping = (costs.weight(call) as f32).max(1e-20).sqrt().recip();
            for (gain, mass) in amounts.row_mut(call).iter_mut().zip(&mut masses) {
                *gain *= damping;
                mass[usize::from(*gain > 0.0)] += gain.abs();
            }
        }
        let smoothing =
            SMOOTHING * masses.iter().map(|mass| mass[1]).sum::<f32>() / self.themes as f32;
        for call in 0..amounts.rows() {
            for (gain, mass) in amounts.row_mut(call).iter_mut().zip(&masses) {
                *gain /= mass[usize::from(*gain > 0.0)] + smoothing;
            }
        }
        amounts
    }

    /// The weights that `amounts` of each call's vector add up to.
    pub fn weights(&self, amounts: &Matrix) -> Matrix {
        let mut weights = Matrix::zeros(self.whole.columns, self.themes);
        vectorised(
            #[inline(always)]
            || {
                (0..amounts.rows()).for_each(
                    #[inline(always)]
                    |call| self.whole.spread(call, amounts.padded(call), &mut weights),
                )
            },
        );
        weights
    }
}

pub fn listening(view: View) -> Listening {
    if view == View::CustomerWords { Listening::Customer } else { Listening::Agent }
}

impl WeakLearner for &Rocchio<'_> {
    type Classifier = Weak;

    fn learn(&mut self, costs: &Costs) -> (Weak, Votes) {
        let amounts = self.amounts(costs);
        let mut scores =
            self.heard.scores(&Vec::from_iter(0..amounts.rows()), &self.weights(&amounts));
        for (call, &overlap) in self.overlaps.iter().enumerate() {
            amounts.add_rows([(call as u32, -overlap)].into_iter(), scores.padded_mut(call));
        }
        (Weak::Linear { view: self.view, amounts }, Votes::Scores(scores))
    }
}
