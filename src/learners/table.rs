//! What does each feature add to each theme's score?

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::math::Matrix;

const NO_ROW: u32 = u32::MAX;

/// A row of theme scores for each feature that has any.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    row_of_feature: Vec<u32>,
    rows: Matrix,
}

impl Table {
    pub fn new(features: usize, themes: usize, scores: &BTreeMap<u32, Vec<f32>>) -> Self {
        let mut table = Self {
            row_of_feature: vec![NO_ROW; features],
            rows: Matrix::zeros(scores.len(), themes),
        };
        for (row, (&feature, scores)) in scores.iter().enumerate() {
            table.row_of_feature[feature as usize] = row as u32;
            table.rows.row_mut(row).copy_from_slice(scores);
        }
        table
    }

    /// Adds each `(feature, weight)` to the padded row `sum`.
    #[inline(always)]
    pub fn add(&self, features: impl Iterator<Item = (u32, f32)> + Clone, sum: &mut [f32]) {
        let rows =
            features.map(|(feature, weight)| (self.row_of_feature[feature as usize], weight));
        self.rows.add_rows(rows.filter(|&(row, _)| row != NO_ROW), sum);
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &[f32])> {
        let features = (0..).zip(&self.row_of_feature).filter(|(_, row)| **row != NO_ROW);
        features.map(|(feature, &row)| (feature, self.rows.row(row as usize)))
    }

    pub fn fits(&self, features: usize, themes: usize) -> bool {
        let (rows, columns) = self.rows.shape();
        (self.row_of_feature.len(), columns) == (features, themes)
            && self.row_of_feature.iter().all(|&row| row == NO_ROW || (row as usize) < rows)
    }
}
