//! What does a learner say about a call?

use crate::math::{Matrix, sum};

/// A call's score for each theme, as the parts that add up to it.
pub struct Scores {
    /// The baseline, then a row a view.
    pub parts: Matrix,
}

impl Scores {
    pub fn new(views: usize, themes: usize) -> Self {
        Self { parts: Matrix::zeros(1 + views, themes) }
    }

    /// A view's padded row.
    #[inline(always)]
    pub fn view_mut(&mut self, view: usize) -> &mut [f32] {
        self.parts.padded_mut(1 + view)
    }

    /// Takes each part's mean over the themes away, so that a positive score argues for a theme.
    pub fn centre(&mut self) {
        let (parts, themes) = self.parts.shape();
        for part in 0..parts {
            let mean = sum(self.parts.padded(part)) / themes as f32;
            self.parts.row_mut(part).iter_mut().for_each(|score| *score -= mean);
        }
    }

    /// Adds `other` times `weight`, with each of its views going to `place(view)`.
    pub fn add(&mut self, other: &Self, weight: f32, place: impl Fn(usize) -> usize) {
        for part in 0..other.parts.rows() {
            let sum = self.parts.padded_mut(part.checked_sub(1).map_or(0, |view| 1 + place(view)));
            other.parts.add_rows([(part as u32, weight)].into_iter(), sum);
        }
    }

    pub fn totals(&self) -> Vec<f32> {
        let mut totals = vec![0.0; self.parts.shape().1];
        for part in self.parts.iter() {
            totals.iter_mut().zip(part).for_each(|(total, score)| *total += score);
        }
        totals
    }
}
