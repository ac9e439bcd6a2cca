//! What does each theme's typical call look like?
//!
//! A margin classifier leans on the few words that settle the hard training calls. A mean spreads
//! its weight over all of a theme's words, so it loses less when some are misheard.

use super::design::Design;
use crate::math::{Matrix, sum, vectorised};

/// Below one, this favours a theme's many rarer words over its few common ones.
const POWER: f32 = 0.85;
/// Mishearing seldom makes a known pair, so pairs count for this much more.
const PAIRS: f32 = 2.5;

/// One call's part in its theme's mean.
pub struct Sample {
    pub row: usize,
    pub theme: usize,
    pub weight: f32,
}

/// Fills `means`, which must start at zero. Columns of the design from `first_pair` on are pairs.
pub fn fit(design: &Design, samples: &[Sample], first_pair: usize, means: &mut Matrix) {
    let themes = means.shape().1;
    let mut sizes = vec![0.0; themes];
    samples.iter().for_each(|sample| sizes[sample.theme] += sample.weight);
    for &Sample { row, theme, weight } in samples {
        let share = weight / sizes[theme];
        design
            .row(row)
            .iter()
            .for_each(|&(column, value)| means.row_mut(column as usize)[theme] += share * value);
    }

    let mut squares = vec![0.0; themes];
    vectorised(
        #[inline(always)]
        || {
            for column in 0..means.rows() {
                let emphasis = if column < first_pair { 1.0 } else { PAIRS };
                let present = means.row_mut(column).iter_mut().filter(|value| **value > 0.0);
                present.for_each(|value| *value = emphasis * value.powf(POWER));
                let centre = sum(means.padded(column)) / themes as f32;
                squares
                    .iter_mut()
                    .zip(means.row(column))
                    .for_each(|(square, value)| *square += (value - centre).powi(2));
            }
        },
    );

    // Halfway to equal lengths: a small theme's mean is longer, partly from noise.
    let usual = squares.iter().sum::<f32>() / themes as f32;
    let scales: Vec<f32> = squares
        .iter()
        .map(|&square| if square > 0.0 { (usual / square).powf(0.25) } else { 1.0 })
        .collect();
    for column in 0..means.rows() {
        let centre = sum(means.padded(column)) / themes as f32;
        means
            .row_mut(column)
            .iter_mut()
            .zip(&scales)
            .for_each(|(value, scale)| *value = (*value - centre) * scale);
    }
}
