//! What does each feature add to each theme's score?

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::math::{Matrix, Weight, is_sound, largest, sum, vectorised};

const NO_ROW: u32 = u32::MAX;

/// A row of theme scores for each feature that has any.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "T: Weight")]
pub struct Table<T> {
    /// Each feature's row, and the factor that restores that row's size.
    slots: Vec<(u32, f32)>,
    rows: Matrix<T>,
}

impl Table<f32> {
    pub fn exact(features: usize, themes: usize, scores: &BTreeMap<u32, Vec<f32>>) -> Self {
        let mut table = Self {
            slots: vec![(NO_ROW, 0.0); features],
            rows: Matrix::zeros(scores.len(), themes),
        };
        for (row, (&feature, scores)) in scores.iter().enumerate() {
            table.slots[feature as usize] = (row as u32, 1.0);
            table.rows.row_mut(row).copy_from_slice(scores);
        }
        table
    }
}

impl Table<i8> {
    /// Gives each feature the sum of the `(row, factor)` of `weights` that `expand` lists for it.
    /// A byte a weight loses no accuracy, and keeps four times as many rows in the cache.
    pub fn compile<Rows>(
        features: usize,
        weights: &Matrix,
        expand: impl Fn(usize) -> Rows + Sync,
    ) -> Self
    where
        Rows: Iterator<Item = (u32, f32)> + Clone,
    {
        let themes = weights.shape().1;
        let mut rows = Matrix::<i8>::zeros(features, themes);
        let quantise = |scratch: &mut Matrix, (feature, row): (usize, &mut [i8])| {
            vectorised(
                #[inline(always)]
                || {
                    scratch.row_mut(0).fill(0.0);
                    weights.add_rows(expand(feature), scratch.padded_mut(0));
                    let mean = sum(scratch.padded(0)) / themes as f32;
                    scratch.row_mut(0).iter_mut().for_each(|weight| *weight -= mean);
                    let scale =
                        largest(scratch.padded(0), scratch.padded(0), |weight, _| weight.abs())
                            / 127.0;
                    let inverse = scale.max(f32::MIN_POSITIVE).recip();
                    // Adding 1.5 × 2²³ leaves the rounded value in the low bits; a cast would not vectorise.
                    let round = |weight: f32| (weight * inverse + 12_582_912.0).to_bits() as i8;
                    row.iter_mut()
                        .zip(scratch.padded(0))
                        .for_each(|(byte, &weight)| *byte = round(weight));
                    (feature as u32, scale)
                },
            )
        };
        let slots = rows
            .par_padded_mut()
            .enumerate()
            .map_init(|| Matrix::zeros(1, themes), quantise)
            .collect();
        Self { slots, rows }
    }
}

impl<T: Weight> Table<T> {
    /// Adds each `(feature, weight)` to the padded row `sum`.
    #[inline(always)]
    pub fn add(&self, features: impl Iterator<Item = (u32, f32)> + Clone, sum: &mut [f32]) {
        let rows = features.map(|(feature, weight)| (self.slots[feature as usize], weight));
        let rows = rows
            .filter(|&((row, _), _)| row != NO_ROW)
            .map(|((row, scale), weight)| (row, scale * weight));
        self.rows.add_rows(rows, sum);
    }

    /// A feature's score for one theme, less its mean over all themes.
    #[inline(always)]
    pub fn margin(&self, feature: u32, theme: usize) -> Option<f32> {
        let (row, scale) = Some(self.slots[feature as usize]).filter(|slot| slot.0 != NO_ROW)?;
        let (row, themes) = (self.rows.padded(row as usize), self.rows.shape().1);
        Some(scale * (row[theme].into() - sum(row) / themes as f32))
    }

    /// A feature's scores, if it has any.
    pub fn row(&self, feature: u32) -> Option<Vec<f32>> {
        let (row, scale) = Some(self.slots[feature as usize]).filter(|slot| slot.0 != NO_ROW)?;
        Some(self.rows.row(row as usize).iter().map(|&weight| scale * weight.into()).collect())
    }

    pub fn themes(&self) -> usize {
        self.rows.shape().1
    }

    pub fn fits(&self, features: usize, themes: usize) -> bool {
        let (rows, columns) = self.rows.shape();
        (self.slots.len(), columns) == (features, themes)
            && self
                .slots
                .iter()
                .all(|&(row, scale)| is_sound(scale) && (row == NO_ROW || (row as usize) < rows))
    }
}
