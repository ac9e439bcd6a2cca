//! What does a learner learn from?

use crate::features::{Features, Shape};
use crate::math::Ragged;

/// Labelled calls to learn from.
#[derive(Clone)]
pub struct Examples<'a> {
    pub calls: Vec<&'a Features>,
    /// Each call's theme, below `themes`.
    pub labels: Vec<u32>,
    /// Each call's position in the whole training set, of which these may be a part.
    pub origins: Vec<usize>,
    pub unlabelled: &'a [Features],
    pub themes: usize,
    pub shape: Shape,
}

impl<'a> Examples<'a> {
    /// The first of `calls` have the `labels`; any after them are unlabelled.
    pub fn new(calls: &'a [Features], labels: Vec<u32>, themes: usize, shape: Shape) -> Self {
        let (calls, unlabelled) = calls.split_at(labels.len());
        Self {
            calls: calls.iter().collect(),
            origins: (0..labels.len()).collect(),
            labels,
            unlabelled,
            themes,
            shape,
        }
    }

    /// The positions of each theme's calls.
    pub fn calls_by_theme(&self) -> Ragged<u32> {
        Ragged::grouped(self.themes, self.labels.iter().copied().zip(0..))
    }
}
