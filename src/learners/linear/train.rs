//! How is the linear model trained?
//!
//! It is a mix of five linear parts: a margin classifier on the words, each theme's mean call, and
//! a margin classifier on each other view. Held-out calls set the mix, which also calibrates it.
//! The mean calls help where themes are broad and words are noisy, and drop out where they are close.

use std::ops::RangeInclusive;

use super::design::{Design, WordSpace};
use super::means::{self, Sample};
use super::model::{Linear, evenly};
use super::rows::{cases, design_rows, margins, names, separate, try_folds};
use super::weighting::Listening;
use super::words::WordTable;
use crate::features::{Features, MEASURE_WIDTH, View};
use crate::learners::folds::{FOLDS, Fold, Folds};
use crate::learners::stacking::{Targets, mix};
use crate::learners::table::Table;
use crate::learners::{Cost, Examples};
use crate::math::{Index, Matrix};
use crate::progress::Progress;

const OTHER_VIEWS: [View; 3] = [View::TurnTaking, View::Timing, View::Entities];
/// The cost C of the words' classifier, and of the other views'.
const WORDS_COST: f32 = 0.7;
const OTHERS_COST: f32 = 0.1;
/// What a theme's name counts for in its mean, beside a call.
const NAME: f32 = 0.5;
/// The usual mix, which stands when there are too few calls to test another.
const USUAL_MIX: [f32; 5] = [7.0, 10.0, 0.0, 0.0, 0.0];
/// The held-out log-loss, in nats, that a view must save to stay. Chance seldom saves this much.
const EARNED: f64 = 3.0;
/// A timing range also counts for this many ranges on each side.
const BLUR: u32 = 3;

/// The model, and its scores for the trials of `folds`.
pub fn fit(
    examples: &Examples,
    folds: &Folds,
    seed: u64,
    progress: &dyn Progress,
) -> (Linear, Matrix) {
    progress.begin("training the linear model", folds.0.len());
    let space = WordSpace::new(examples);
    let calls = design_rows(examples, folds);
    let trainer = Trainer {
        examples,
        seed,
        words: space.design(&calls, Listening::Both),
        others: OTHER_VIEWS.map(|view| other_design(&calls, view, examples)),
    };

    let everyone: Vec<usize> = (0..examples.calls.len()).collect();
    let (parts, (mut words, means)) = rayon::join(
        || try_folds(examples, folds, progress, |fold, rows| trainer.try_fold(fold, rows)),
        || {
            let mut means = Matrix::zeros(trainer.words.columns, examples.themes);
            trainer.means(&everyone, &mut means);
            (trainer.margins(&everyone), means)
        },
    );
    let weights = choose_mix(&Targets::new(folds), parts.each_ref());
    words.scale(weights[0]);
    words.add(&means, weights[1]);
    drop(means);
    let others = (0..OTHER_VIEWS.len()).filter(|other| weights[2 + other] > 0.0).map(|other| {
        let (view, trained) = (OTHER_VIEWS[other], trainer.other(other, &everyone));
        let expand = |id: usize| {
            blurred(view, id as u32).map(|(column, value)| (column, value * weights[2 + other]))
        };
        (view, Table::compile(examples.shape.of(view), &trained, expand))
    });
    let model = Linear {
        words: WordTable::compile(&space, [(Listening::Both, words)]),
        others: others.collect(),
    };
    (model, mix(&parts.each_ref(), &weights))
}

/// An estimate that errs on the high side.
pub fn cost(examples: &Examples) -> Cost {
    let rare: usize = examples.calls.iter().map(|call| call.rare_spellings.items().len()).sum();
    let terms: usize = examples.calls.iter().map(|call| call.words.len() + call.pairs.len()).sum();
    let grams = (examples.spellings.items().len() + rare).min(Index::MOST_KEYS);
    let weights = ((grams + examples.shape.of(View::CustomerWords)) * examples.themes) as f64;
    let at_once = (2 + rayon::current_num_threads().min(FOLDS)) as f64;
    let duals = (examples.calls.len() * examples.themes) as f64;
    Cost { file: weights, memory: 4.0 * at_once * (weights + duals) + 32.0 * terms as f64 }
}

/// Fits the mix, and again without the views that did not earn their place.
fn choose_mix(targets: &Targets, parts: [&Matrix; 5]) -> Vec<f32> {
    let mut weights = targets.fit(&parts, &USUAL_MIX);
    let loss = |weights: &[f32]| targets.total_loss(mix(&parts, weights));
    let with_all = loss(&weights);
    let is_earned = |part: &usize| {
        let mut without = weights.clone();
        without[*part] = 0.0;
        *part < 2 || (weights[*part] > 0.0 && loss(&without) - with_all > EARNED)
    };
    let kept: Vec<usize> = (0..parts.len()).filter(is_earned).collect();
    let (members, usual): (Vec<_>, Vec<_>) =
        kept.iter().map(|&part| (parts[part], USUAL_MIX[part])).unzip();
    weights.fill(0.0);
    kept.iter()
        .zip(targets.fit(&members, &usual))
        .for_each(|(&part, weight)| weights[part] = weight);
    // Words that did no better than chance still rank the themes, if with no confidence.
    weights[0] = weights[0].max(0.01);
    weights
}

struct Trainer<'a> {
    examples: &'a Examples<'a>,
    seed: u64,
    words: Design,
    others: [Design; 3],
}

impl Trainer<'_> {
    fn try_fold(&self, fold: &Fold, rows: &[usize]) -> [Matrix; 5] {
        let mut weights = self.margins(&fold.training);
        let margins = self.words.scores(rows, &weights);
        weights.scale(0.0);
        self.means(&fold.training, &mut weights);
        let [a, b, c] = [0, 1, 2]
            .map(|other| self.others[other].scores(rows, &self.other(other, &fold.training)));
        [margins, self.words.scores(rows, &weights), a, b, c]
    }

    fn margins(&self, calls: &[usize]) -> Matrix {
        margins(&self.words, self.examples, calls, WORDS_COST, self.seed)
    }

    fn other(&self, other: usize, calls: &[usize]) -> Matrix {
        let cases = cases(self.examples, calls, OTHERS_COST);
        separate(&self.others[other], &cases, self.examples.themes, self.seed)
    }

    fn means(&self, calls: &[usize], means: &mut Matrix) {
        let calls = calls.iter().map(|&row| Sample {
            row,
            theme: self.examples.labels[row] as usize,
            weight: 1.0,
        });
        let samples: Vec<Sample> = calls
            .chain(names(self.examples).map(|(row, theme)| Sample { row, theme, weight: NAME }))
            .collect();
        means::fit(&self.words, &samples, self.words.columns - self.examples.shape.pairs, means);
    }
}

fn other_design(calls: &[&Features], view: View, examples: &Examples) -> Design {
    Design::new(calls, examples.shape.of(view), |call, list| {
        for entry in evenly(call, view) {
            list.extend(
                blurred(view, entry.feature).map(|(column, value)| (column, value * entry.weight)),
            );
        }
    })
}

/// A feature's vector: itself, and for a timing range its neighbours too.
fn blurred(view: View, id: u32) -> impl Iterator<Item = (u32, f32)> + Clone {
    let (class, last) = (id % MEASURE_WIDTH as u32, MEASURE_WIDTH as u32 - 2);
    let near: RangeInclusive<u32> = if view == View::Timing && class <= last {
        id - class.min(BLUR)..=id + (last - class).min(BLUR)
    } else {
        id..=id
    };
    near.map(move |column| (column, 1.0 - column.abs_diff(id) as f32 / (BLUR + 1) as f32))
}
