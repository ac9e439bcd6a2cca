//! Which row of a design is which call, and how are classifiers on those rows trained and tried?
//!
//! A design has the training calls, then the themes' names, then the misheard trials.

use rayon::prelude::*;

use super::design::Design;
use super::hinge::{self, Case};
use crate::features::Features;
use crate::learners::Examples;
use crate::learners::folds::{Fold, Folds, Trial};
use crate::math::{Matrix, stream};
use crate::progress::Progress;

pub fn design_rows<'a>(examples: &Examples<'a>, folds: &'a Folds) -> Vec<&'a Features> {
    let misheard = folds.trials().filter_map(|trial| trial.misheard.as_ref());
    examples.calls.iter().copied().chain(examples.names).chain(misheard).collect()
}

/// The row and theme of each theme's name.
pub fn names(examples: &Examples) -> impl Iterator<Item = (usize, usize)> + use<> {
    (examples.calls.len()..).zip(0..examples.names.len())
}

/// Every trial's scores under each of `N` classifiers. `score` gets a fold and its trials' rows.
pub fn try_folds<const N: usize>(
    examples: &Examples,
    folds: &Folds,
    progress: &dyn Progress,
    score: impl Fn(&Fold, &[usize]) -> [Matrix; N] + Sync,
) -> [Matrix; N] {
    let mut misheard = examples.calls.len() + examples.names.len()..;
    let mut row =
        |trial: &Trial| trial.misheard.as_ref().and_then(|_| misheard.next()).unwrap_or(trial.call);
    let rows: Vec<Vec<usize>> =
        folds.0.iter().map(|fold| fold.trials.iter().map(&mut row).collect()).collect();
    let tried = folds.0.par_iter().zip(rows).map(|(fold, rows)| score(fold, &rows));
    let tried: Vec<[Matrix; N]> = tried.inspect(|_| progress.step()).collect();
    std::array::from_fn(|part| {
        let rows: Vec<&[f32]> = tried.iter().flat_map(|fold| fold[part].iter()).collect();
        Matrix::from_rows(examples.themes, &rows)
    })
}

/// A margin classifier on `calls`. Every theme has the same total cost, however many calls it has,
/// and its name is one more call.
pub fn margins(
    design: &Design,
    examples: &Examples,
    calls: &[usize],
    cost: f32,
    seed: u64,
) -> Matrix {
    let mut cases = cases(examples, calls, cost);
    cases.extend(names(examples).map(|(row, theme)| Case { row, theme, cost }));
    separate(design, &cases, examples.themes, seed)
}

pub(super) fn cases(examples: &Examples, calls: &[usize], cost: f32) -> Vec<Case> {
    let themes = calls.iter().map(|&call| examples.labels[call] as usize);
    let mut sizes = vec![0.0; examples.themes];
    themes.clone().for_each(|theme| sizes[theme] += 1.0);
    let even = calls.len() as f32 / examples.themes as f32;
    let case =
        |(&row, theme): (&usize, usize)| Case { row, theme, cost: cost * even / sizes[theme] };
    calls.iter().zip(themes).map(case).collect()
}

pub(super) fn separate(design: &Design, cases: &[Case], themes: usize, seed: u64) -> Matrix {
    let mut weights = Matrix::zeros(design.columns, themes);
    hinge::fit(design, cases, &mut weights, &mut stream(seed, 1));
    weights
}
