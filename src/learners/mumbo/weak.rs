//! Which weak classifiers are there?

use super::boost::WeakLearner;
use super::costs::{Costs, Votes};
use super::stump::Stump;
use crate::features::View;
use crate::math::{Matrix, argmax};

pub enum Weak {
    Stump(Stump),
    /// Weights, as an amount of each training call's vector for each theme.
    Linear {
        view: View,
        amounts: Matrix,
    },
}

pub type AnyLearner<'a> = Box<dyn WeakLearner<Classifier = Weak> + 'a>;

impl WeakLearner for AnyLearner<'_> {
    type Classifier = Weak;

    fn learn(&mut self, costs: &Costs) -> (Weak, Votes) {
        (**self).learn(costs)
    }
}

/// Several views merged into one: the best classifier of any of them.
impl WeakLearner for Vec<AnyLearner<'_>> {
    type Classifier = Weak;

    fn learn(&mut self, costs: &Costs) -> (Weak, Votes) {
        let mut learned: Vec<_> = self.iter_mut().map(|learner| learner.learn(costs)).collect();
        learned.swap_remove(argmax(learned.iter().map(|(_, votes)| costs.appraise(votes).edge)))
    }
}
