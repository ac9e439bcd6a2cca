//! Which single question about a view best separates the themes?

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::boost::WeakLearner;
use super::costs::{Costs, Votes};
use super::weak::Weak;
use crate::features::{MEASURE_WIDTH, MEASURES, View};
use crate::learners::Examples;
use crate::math::{Matrix, Ragged, argmax, largest, vectorised};

/// Features searched in one parallel task.
const TASK: usize = 1024;

/// A decision stump: a theme for each branch, and one for the calls in no branch.
#[derive(Clone, Debug, PartialEq)]
pub struct Stump {
    pub view: View,
    /// A call takes a branch if it has one of that branch's features.
    pub branches: Vec<(Range<u32>, u32)>,
    pub otherwise: u32,
}

/// The search for one view's best stump.
pub struct Stumps {
    view: View,
    /// The calls that have each feature.
    calls_with: Ragged<u32>,
    /// The features that some call has, each with a bound on the spread of its calls' summed
    /// gains, which is the most that a branch for it can add to the edge.
    candidates: Vec<(u32, f32)>,
    /// The calls that this view can see.
    visible: Vec<u32>,
    gains: Matrix,
    previous_gains: Matrix,
    /// The spread of the change in each call's gains since the round before.
    drifts: Vec<f32>,
}

impl Stumps {
    /// `None` if no call has anything in this view.
    pub fn new(view: View, examples: &Examples) -> Option<Self> {
        let calls = (0..).zip(&examples.calls);
        let entries = calls
            .clone()
            .flat_map(|(call, features)| features.present(view).map(move |id| (id, call)));
        let calls_with = Ragged::grouped(examples.shape.of(view), entries);
        let candidates: Vec<_> = (0..calls_with.rows() as u32)
            .filter(|&id| !calls_with.row(id as usize).is_empty())
            .map(|id| (id, 0.0))
            .collect();
        let visible = calls.filter(|(_, features)| features.has_times() || !view.needs_times());
        (!candidates.is_empty()).then(|| Self {
            view,
            calls_with,
            candidates,
            visible: visible.map(|(call, _)| call).collect(),
            gains: Matrix::zeros(examples.calls.len(), examples.themes),
            previous_gains: Matrix::zeros(examples.calls.len(), examples.themes),
            drifts: vec![0.0; examples.calls.len()],
        })
    }

    #[inline(always)]
    fn add_gains(&self, calls: &[u32], sum: &mut [f32]) {
        self.gains.add_rows(calls.iter().map(|&call| (call, 1.0)), sum);
    }

    fn calls_with(&self, features: Range<u32>) -> impl Iterator<Item = &[u32]> {
        features.map(|feature| self.calls_with.row(feature as usize))
    }

    /// The best "is this feature present?": a sparse product of the features with the gains.
    fn best_presence(&mut self, total: &[f32]) -> Vec<Range<u32>> {
        let unsplit = largest(total, total, |gain, _| gain);
        let best_yet = AtomicU32::new(0);
        let search = |features: &mut [(u32, f32)]| {
            let mut present = vec![0.0; total.len()];
            let mut best = (0.0, features[0].0);
            vectorised(
                #[inline(always)]
                || {
                    for (feature, reach) in features {
                        let calls = self.calls_with.row(*feature as usize);
                        // Most features are too far behind to win. The margin covers rounding, so that
                        // skipping them never changes the winner, whichever task finishes first.
                        *reach += total_drift(calls, &self.drifts);
                        if (unsplit + *reach) * 1.01 < f32::from_bits(best_yet.load(Relaxed)) {
                            continue;
                        }
                        present.fill(0.0);
                        self.gains.add_rows(calls.iter().map(|&call| (call, 1.0)), &mut present);
                        *reach = spread(&present, total, |gain, _| gain);
                        let edge = split_edge(&present, total);
                        if edge > best.0 {
                            best = (edge, *feature);
                            best_yet.fetch_max(edge.to_bits(), Relaxed);
                        }
                    }
                },
            );
            best
        };
        let winners: Vec<(f32, u32)> = self.candidates.par_chunks_mut(TASK).map(search).collect();
        let feature = winners[argmax(winners.iter().map(|winner| winner.0))].1;
        std::iter::once(feature..feature + 1).collect()
    }

    /// The best "is this measure low, high or missing?".
    #[inline(always)]
    fn best_threshold(&self, total: &[f32]) -> Vec<Range<u32>> {
        let mut best = (f32::NEG_INFINITY, Vec::new());
        for first in (0..MEASURES).map(|measure| (measure * MEASURE_WIDTH) as u32) {
            let missing = first + MEASURE_WIDTH as u32 - 1;
            let (mut low, mut measured) = (vec![0.0; total.len()], vec![0.0; total.len()]);
            self.add_gains(self.calls_with.row(missing as usize), &mut measured);
            let missing_edge = largest(&measured, total, |gain, _| gain);
            measured.iter_mut().zip(total).for_each(|(gain, total)| *gain = total - *gain);
            for cut in first + 1..missing {
                self.add_gains(self.calls_with.row(cut as usize - 1), &mut low);
                let edge = missing_edge + split_edge(&low, &measured);
                if edge > best.0 {
                    best = (edge, vec![first..cut, missing..missing + 1]);
                }
            }
        }
        best.1
    }

    /// Gives each branch its best theme. A branch that no training call takes is left out.
    fn label(&self, branches: Vec<Range<u32>>, mut rest: Vec<f32>) -> Stump {
        let best_theme = |gains: &[f32]| argmax(&gains[..self.gains.shape().1]) as u32;
        let taken = branches
            .into_iter()
            .filter(|features| self.calls_with(features.clone()).flatten().next().is_some());
        let branches = taken.map(|features| {
            let mut gains = vec![0.0; rest.len()];
            self.calls_with(features.clone()).for_each(|calls| self.add_gains(calls, &mut gains));
            rest.iter_mut().zip(&gains).for_each(|(rest, gain)| *rest -= gain);
            (features, best_theme(&gains))
        });
        Stump { view: self.view, branches: branches.collect(), otherwise: best_theme(&rest) }
    }
}

/// The edge of giving `part` its best theme and the rest of `whole` its own. Each call's gains sum
/// to zero, so no best gain is negative.
#[inline(always)]
fn split_edge(part: &[f32], whole: &[f32]) -> f32 {
    largest(part, whole, |part, _| part) + largest(part, whole, |part, whole| whole - part)
}

/// Four sums at once, as one would wait on each addition.
#[inline(always)]
fn total_drift(calls: &[u32], drifts: &[f32]) -> f32 {
    let (fours, rest) = calls.as_chunks::<4>();
    let drift = |call: &u32| drifts[*call as usize];
    let fours = fours.iter().map(|[a, b, c, d]| (drift(a) + drift(b)) + (drift(c) + drift(d)));
    fours.sum::<f32>() + rest.iter().map(drift).sum::<f32>()
}

/// The distance from the lowest to the highest of `combine` over two padded rows.
#[inline(always)]
fn spread(a: &[f32], b: &[f32], combine: impl Fn(f32, f32) -> f32) -> f32 {
    largest(a, b, &combine) + largest(a, b, |a, b| -combine(a, b))
}

impl WeakLearner for Stumps {
    type Classifier = Weak;

    fn learn(&mut self, costs: &Costs) -> (Weak, Votes) {
        std::mem::swap(&mut self.gains, &mut self.previous_gains);
        costs.gains(&mut self.gains);
        let mut total = vec![0.0; self.gains.padded(0).len()];
        let threshold = vectorised(
            #[inline(always)]
            || {
                for (call, drift) in self.drifts.iter_mut().enumerate() {
                    *drift = spread(
                        self.gains.padded(call),
                        self.previous_gains.padded(call),
                        |now, before| now - before,
                    );
                }
                self.add_gains(&self.visible, &mut total);
                if self.view == View::Timing { Some(self.best_threshold(&total)) } else { None }
            },
        );
        let branches = threshold.unwrap_or_else(|| self.best_presence(&total));
        let stump = self.label(branches, total);

        let mut votes = vec![None; self.gains.rows()];
        self.visible.iter().for_each(|&call| votes[call as usize] = Some(stump.otherwise));
        for (features, theme) in &stump.branches {
            self.calls_with(features.clone())
                .flatten()
                .for_each(|&call| votes[call as usize] = Some(*theme));
        }
        (Weak::Stump(stump), Votes::Themes(votes))
    }
}
