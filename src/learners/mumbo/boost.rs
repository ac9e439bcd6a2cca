//! The boosting loop: the paper's algorithm 1.

use rayon::prelude::*;

use super::costs::{Appraisal, Costs, LARGEST_EDGE, Votes};
use crate::math::argmax;

/// Below this an edge is rounding noise.
const SMALLEST_EDGE: f64 = 1e-9;

/// Learns one view's weak classifiers.
pub trait WeakLearner: Send {
    type Classifier: Send;

    /// The best classifier for these costs, and its answers on the training calls.
    fn learn(&mut self, costs: &Costs) -> (Self::Classifier, Votes);
}

/// The classifier that one round adds to the final vote.
pub struct Round<C> {
    pub classifier: C,
    pub alpha: f64,
}

/// Yields rounds until no view has an edge left. A round in which none improves on the global vote
/// is `None`: the views' own costs still moved, so the next one may.
pub struct Booster<'a, L> {
    labels: &'a [u32],
    views: Vec<(L, Costs<'a>)>,
    global: Costs<'a>,
    flawless: bool,
}

impl<'a, L: WeakLearner> Booster<'a, L> {
    pub fn new(learners: Vec<L>, labels: &'a [u32], themes: usize) -> Self {
        let global = Costs::new(labels, themes);
        let views = learners.into_iter().map(|learner| (learner, global.clone())).collect();
        Self { labels, views, global, flawless: false }
    }

    /// A view learns from a call only when it is right, or when no view is: it leaves to the others
    /// the calls that they handle. (The paper's formula for `d` lost the "no"; its prose has it.)
    /// Returns the views' best edge on their own costs.
    fn cooperate(&mut self, votes: &[Votes]) -> f64 {
        let is_right = |votes: &Votes, call: usize| votes.theme(call) == Some(self.labels[call]);
        let solved: Vec<bool> = (0..self.labels.len())
            .map(|call| votes.iter().any(|votes| is_right(votes, call)))
            .collect();
        let edges = self.views.par_iter_mut().zip(votes).map(|((_, costs), votes)| {
            let Appraisal { edge, alpha } = costs.appraise(votes);
            costs.update(votes, alpha, |call| is_right(votes, call) || !solved[call]);
            edge
        });
        edges.reduce(|| 0.0, f64::max)
    }
}

impl<L: WeakLearner> Iterator for Booster<'_, L> {
    type Item = Option<Round<L::Classifier>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.flawless {
            return None;
        }
        let learned = self.views.par_iter_mut().map(|(learner, costs)| learner.learn(costs));
        let (mut classifiers, votes): (Vec<_>, Vec<_>) = learned.unzip();
        let own_edge = self.cooperate(&votes);

        let appraisals: Vec<Appraisal> =
            votes.par_iter().map(|votes| self.global.appraise(votes)).collect();
        let chosen = argmax(appraisals.iter().map(|appraisal| appraisal.edge));
        let Appraisal { edge, alpha } = *appraisals.get(chosen)?;
        if edge <= SMALLEST_EDGE {
            return (own_edge > SMALLEST_EDGE).then_some(None);
        }
        self.flawless = edge >= LARGEST_EDGE;
        self.global.update(&votes[chosen], alpha, |_| true);
        Some(Some(Round { classifier: classifiers.swap_remove(chosen), alpha }))
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    /// Gives prepared answers, and itself as the classifier.
    struct Replay {
        view: usize,
        answers: std::vec::IntoIter<Vec<u32>>,
    }

    impl WeakLearner for Replay {
        type Classifier = usize;

        fn learn(&mut self, _: &Costs) -> (usize, Votes) {
            (self.view, votes(&self.answers.next().unwrap()))
        }
    }

    fn votes(answers: &[u32]) -> Votes {
        Votes::Themes(answers.iter().copied().map(Some).collect())
    }

    #[test]
    fn agrees_with_the_reference_implementation() {
        #[derive(Deserialize)]
        struct Oracle {
            labels: Vec<u32>,
            rounds: Vec<Expected>,
        }
        #[derive(Deserialize)]
        struct Expected {
            call_weights: Vec<Vec<f64>>,
            predictions: Vec<Vec<u32>>,
            global_edges: Vec<f64>,
            chosen_view: usize,
            alpha: f64,
        }
        let Oracle { labels, rounds } =
            serde_json::from_str(include_str!("../../../tests/fixtures/mumbo-reference.json"))
                .unwrap();
        let replay = |view: usize| {
            let answers: Vec<_> =
                rounds.iter().map(|round| round.predictions[view].clone()).collect();
            Replay { view, answers: answers.into_iter() }
        };
        let mut booster = Booster::new((0..3).map(replay).collect(), &labels, 4);
        let agree = |ours: f64, theirs: f64| {
            assert!((ours - theirs).abs() < 1e-9, "{ours} against {theirs}")
        };
        assert_eq!(rounds.len(), 12);
        for expected in &rounds {
            for (view, (_, costs)) in booster.views.iter().enumerate() {
                (0..labels.len())
                    .for_each(|call| agree(costs.weight(call), expected.call_weights[view][call]));
                agree(
                    booster.global.appraise(&votes(&expected.predictions[view])).edge,
                    expected.global_edges[view],
                );
            }
            let round = booster.next().flatten().unwrap();
            assert_eq!(round.classifier, expected.chosen_view);
            agree(round.alpha, expected.alpha);
        }
    }

    #[test]
    fn an_edge_of_one_or_of_zero_ends_training() {
        let alphas = |answers: Vec<u32>| {
            let replay = Replay { view: 0, answers: vec![answers; 5].into_iter() };
            Vec::from_iter(Booster::new(vec![replay], &[0, 1], 2).map(|round| round.unwrap().alpha))
        };
        assert_eq!(alphas(vec![0, 1]), [LARGEST_EDGE.atanh()]);
        assert!(alphas(vec![0, 0]).is_empty());
        assert!(alphas(vec![1, 0]).is_empty());
    }

    #[test]
    fn a_round_without_a_global_edge_does_not_end_training() {
        // Round 1 uses up both answers' global edge. The first view keeps an edge of its own, as
        // it leaves the last call to the second.
        let (labels, most, last) = (vec![0, 1, 0, 1], vec![0, 1, 0, 0], vec![1, 0, 1, 1]);
        let views = [vec![most.clone(), most, labels.clone()], vec![last; 3]];
        let replays = (0..).zip(views).map(|(view, all)| Replay { view, answers: all.into_iter() });
        let rounds = Booster::new(replays.collect(), &labels, 2);
        let chosen = Vec::from_iter(rounds.map(|round| Some(round?.classifier)));
        assert_eq!(chosen, [Some(0), None, Some(0)]);
    }
}
