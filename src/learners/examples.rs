//! What does a learner learn from?

use crate::features::{Features, Shape};
use crate::math::Ragged;

/// Labelled calls to learn from.
#[derive(Clone)]
pub struct Examples<'a> {
    pub calls: Vec<&'a Features>,
    /// Each call's theme, below `themes`.
    pub labels: Vec<u32>,
    pub unlabelled: &'a [Features],
    /// Each theme's name, read as if it were a call.
    pub names: &'a [Features],
    /// The gram keys of each known word.
    pub spellings: &'a Ragged<u32>,
    pub themes: usize,
    pub shape: Shape,
    /// How many numbers a call's embedding has: 0 without an encoder.
    pub embedding_width: usize,
}

impl Examples<'_> {
    /// The positions of each theme's calls.
    pub fn calls_by_theme(&self) -> Ragged<u32> {
        Ragged::grouped(self.themes, self.labels.iter().copied().zip(0..))
    }

    pub fn subset(&self, calls: &[usize]) -> Self {
        Self {
            calls: calls.iter().map(|&call| self.calls[call]).collect(),
            labels: calls.iter().map(|&call| self.labels[call]).collect(),
            ..*self
        }
    }
}
