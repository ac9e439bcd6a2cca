//! How does a topic mixture become a frame that is comparable across spaces?

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::mixture::{Mixture, Statistics};
use crate::learners::lda::Space;
use crate::math::{Matrix, Ragged, sum, vectorised};

/// A call's frames all tell much the same story, so together they count as this many.
const FRAMES_A_CALL: f32 = 10.0;

/// The topic spaces, and the keywords that they are projected onto.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Projector {
    pub spaces: Arc<[Space]>,
    pub keywords: Vec<u32>,
    by_topic: Vec<Ragged<(u32, f32)>>,
}

type Saved = (Arc<[Space]>, Vec<u32>);

impl Projector {
    pub fn new(spaces: Arc<[Space]>, keywords: Vec<u32>) -> Self {
        let by_topic =
            spaces.iter().map(|space| space.by_topic(keywords.iter().copied())).collect();
        Self { spaces, keywords, by_topic }
    }

    #[inline(always)]
    pub fn probabilities(&self, space: usize, mixture: &[(u32, f32)], probabilities: &mut [f32]) {
        self.spaces[space].project(mixture, &self.by_topic[space], probabilities);
    }

    /// Fills the padded row `frame` with the square roots of the keywords' shares. Roots even out
    /// the variance, which suits Gaussians far better than the paper's raw probabilities.
    #[inline(always)]
    pub fn frame(&self, space: usize, mixture: &[(u32, f32)], frame: &mut [f32]) {
        self.probabilities(space, mixture, &mut frame[..self.keywords.len()]);
        let scale = sum(frame).max(f32::MIN_POSITIVE).recip();
        frame.iter_mut().for_each(|value| *value = (*value * scale).sqrt());
    }

    /// Visits the padded frame and the weight of each `(space, mixture)` that is not empty.
    pub fn each_frame<'a>(
        &self,
        mixtures: impl Iterator<Item = (usize, &'a [(u32, f32)])>,
        mut visit: impl FnMut(&[f32], f32),
    ) {
        let (mut frame, weight) =
            (Matrix::zeros(1, self.keywords.len()), FRAMES_A_CALL / self.spaces.len() as f32);
        vectorised(
            #[inline(always)]
            || {
                for (space, mixture) in mixtures.filter(|(_, mixture)| !mixture.is_empty()) {
                    self.frame(space, mixture, frame.padded_mut(0));
                    visit(frame.padded(0), weight);
                }
            },
        );
    }

    pub fn statistics<'a>(
        &self,
        background: &Mixture,
        mixtures: impl Iterator<Item = (usize, &'a [(u32, f32)])>,
    ) -> Statistics {
        let mut statistics = background.no_statistics();
        self.each_frame(
            mixtures,
            #[inline(always)]
            |frame, weight| background.accumulate(frame, weight, &mut statistics),
        );
        statistics
    }
}

impl From<Projector> for Saved {
    fn from(projector: Projector) -> Self {
        (projector.spaces, projector.keywords)
    }
}

impl TryFrom<Saved> for Projector {
    type Error = &'static str;

    fn try_from((spaces, keywords): Saved) -> Result<Self, Self::Error> {
        let distinct: foldhash::HashSet<usize> =
            keywords.iter().map(|&word| word as usize).collect();
        let last = distinct
            .iter()
            .max()
            .filter(|_| distinct.len() == keywords.len() && !spaces.is_empty());
        let is_sound = last.is_some_and(|&last| spaces.iter().all(|space| last < space.words()));
        is_sound
            .then(|| Self::new(spaces, keywords))
            .ok_or("the keywords do not fit the topic spaces")
    }
}
