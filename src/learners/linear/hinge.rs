//! Which weights put each call's theme a margin above all its rivals?
//!
//! Dual coordinate ascent on a smoothed Crammer-Singer hinge loss. One step moves all themes at
//! once, so it is two passes over a call's vector, and training is linear in the number of calls.

use rand::seq::SliceRandom;

use super::design::Design;
use crate::math::{Matrix, Random, vectorised};

const EPOCHS: usize = 4;

/// One training call.
#[derive(Clone, Copy)]
pub struct Case {
    pub row: usize,
    pub theme: usize,
    /// The cost C of missing its margin.
    pub cost: f32,
}

/// Trains `weights`, which must start at zero.
pub fn fit(design: &Design, cases: &[Case], weights: &mut Matrix, random: &mut Random) {
    let themes = weights.shape().1;
    let lengths: Vec<f32> = cases.iter().map(|case| design.squared_length(case.row)).collect();
    let mut order: Vec<usize> = (0..cases.len()).filter(|&case| lengths[case] > 0.0).collect();
    let (mut duals, mut scratch) = (Matrix::zeros(cases.len(), themes), Matrix::zeros(1, themes));
    for _ in 0..EPOCHS {
        order.shuffle(random);
        vectorised(
            #[inline(always)]
            || {
                for &at in &order {
                    scratch.row_mut(0).fill(0.0);
                    weights
                        .add_rows(design.row(cases[at].row).iter().copied(), scratch.padded_mut(0));
                    if step(&cases[at], lengths[at], duals.row_mut(at), scratch.row_mut(0)) {
                        design.spread(cases[at].row, scratch.padded(0), weights);
                    }
                }
            },
        );
    }
}

/// Sets one call's duals to their best values given all other calls. `scores` comes in as the
/// call's scores and goes out as the change in its duals. Returns whether there was any.
#[inline(always)]
fn step(case: &Case, length: f32, duals: &mut [f32], scores: &mut [f32]) -> bool {
    scores.iter_mut().zip(&*duals).for_each(|(score, dual)| *score -= length * dual);
    let allowed = std::mem::replace(&mut scores[case.theme], f32::NEG_INFINITY) - 1.0;
    let softness = length + 0.5 / case.cost;
    // Rivals above a threshold are pushed down, and the true theme up by their sum. That raises
    // the threshold, so drop the rivals that it passes until it settles.
    let (mut threshold, mut previous) = (allowed, usize::MAX);
    loop {
        let rivals = scores.iter().filter(|&&score| score > threshold).count();
        if rivals == 0 || rivals >= previous {
            break;
        }
        let excess: f32 =
            scores.iter().map(|&score| if score > threshold { score - allowed } else { 0.0 }).sum();
        (threshold, previous) =
            (allowed + length * excess / (softness + rivals as f32 * length), rivals);
    }
    scores.iter_mut().for_each(|score| *score = (threshold - *score).min(0.0) / softness);
    scores[case.theme] = -scores.iter().sum::<f32>();
    scores.iter_mut().zip(duals).for_each(|(new, old)| *new -= std::mem::replace(old, *new));
    scores.iter().any(|&change| change != 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hand_worked_step() {
        // With unit length and softness 2, the rivals at 0 each get -1/4, and the far one nothing.
        let (mut duals, mut scores) = ([0.0; 4], [0.0, 0.0, 0.0, -0.6]);
        assert!(step(&Case { row: 0, theme: 0, cost: 0.5 }, 1.0, &mut duals, &mut scores));
        assert_eq!(duals, [0.5, -0.25, -0.25, 0.0]);

        let (mut duals, mut scores) = ([0.0; 2], [2.0, 0.5]);
        assert!(!step(&Case { row: 0, theme: 0, cost: 0.5 }, 1.0, &mut duals, &mut scores));
    }
}
