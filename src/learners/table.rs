//! What does each feature add to each theme's score?

use std::collections::BTreeMap;

use prefetch_index::prefetch_index;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::math::{Matrix, Weight, is_sound, largest, sum, vectorised};

/// A row of theme scores for each feature.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "T: Weight")]
pub struct Table<T> {
    /// Each feature's row, where most have none; empty where every feature has its own.
    places: Vec<Option<u32>>,
    rows: Matrix<T>,
    /// The factor that restores each row's size.
    scales: Vec<f32>,
    means: Vec<f32>,
}

impl Table<f32> {
    pub fn exact(features: usize, themes: usize, scores: &BTreeMap<u32, Vec<f32>>) -> Self {
        let mut places = vec![None; features];
        (0..).zip(scores.keys()).for_each(|(row, &feature)| places[feature as usize] = Some(row));
        let rows = Matrix::from_rows(themes, &Vec::from_iter(scores.values()));
        Self::new(places, rows, vec![1.0; scores.len()])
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
                    scale
                },
            )
        };
        let scales = rows
            .par_padded_mut()
            .enumerate()
            .map_init(|| Matrix::zeros(1, themes), quantise)
            .collect();
        Self::new(Vec::new(), rows, scales)
    }
}

impl<T: Weight> Table<T> {
    fn new(places: Vec<Option<u32>>, rows: Matrix<T>, scales: Vec<f32>) -> Self {
        let (count, themes) = rows.shape();
        let mean = |row| sum(rows.padded(row)) / themes as f32;
        let means = vectorised(
            #[inline(always)]
            || (0..count).map(mean).collect(),
        );
        Self { places, rows, scales, means }
    }

    #[inline(always)]
    fn place(&self, feature: u32) -> Option<u32> {
        if self.places.is_empty() { Some(feature) } else { self.places[feature as usize] }
    }

    /// Starts a feature's row on its way to the cache, so that [`Self::add`] need not wait for it.
    #[inline(always)]
    pub fn prefetch(&self, feature: u32) {
        if let Some(row) = self.place(feature) {
            self.rows.prefetch(row);
            prefetch_index(&self.scales, row as usize);
        }
    }

    /// Adds each `(feature, weight)` to the padded row `sum`.
    #[inline(always)]
    pub fn add(&self, features: impl Iterator<Item = (u32, f32)> + Clone, sum: &mut [f32]) {
        let rows = features.filter_map(|(feature, weight)| Some((self.place(feature)?, weight)));
        self.rows
            .add_rows(rows.map(|(row, weight)| (row, self.scales[row as usize] * weight)), sum);
    }

    /// A feature's score for one theme, less its mean over all themes.
    #[inline(always)]
    pub fn margin(&self, feature: u32, theme: usize) -> Option<f32> {
        let row = self.place(feature)? as usize;
        Some(self.scales[row] * (self.rows.row(row)[theme].into() - self.means[row]))
    }

    /// A feature's scores, if it has any.
    pub fn row(&self, feature: u32) -> Option<Vec<f32>> {
        let row = self.place(feature)? as usize;
        Some(self.rows.row(row).iter().map(|&weight| self.scales[row] * weight.into()).collect())
    }

    pub fn fits(&self, features: usize, themes: usize) -> bool {
        let (rows, columns) = self.rows.shape();
        let placed = if self.places.is_empty() { rows } else { self.places.len() };
        [placed, columns, self.scales.len(), self.means.len()] == [features, themes, rows, rows]
            && self.places.iter().flatten().all(|&row| (row as usize) < rows)
            && self.scales.iter().chain(&self.means).all(|&value| is_sound(value))
    }
}
