//! How is the SGMM set up?

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::learners::BadSetting;
use crate::learners::lda::Space;

/// About how many keywords there are when themes are too many for 50 each.
const KEYWORDS_IN_ALL: usize = 600;

/// How each theme gets its mixture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Adaptation {
    /// Adapt the background mixture, and model each call's own variation: the SGMM
    #[default]
    Subspace,
    /// Adapt the background mixture only, which is rank 0: the paper's table 4
    Map,
    /// Train a mixture for each theme by EM: the paper's table 3
    Em,
}

/// The SGMM's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SgmmParams {
    /// How many LDA spaces to train (the paper's p).
    pub spaces: usize,
    /// The topics of the smallest and largest space (q); the others are evenly spread between.
    pub topics: RangeInclusive<usize>,
    /// Gibbs sweeps over the calls, for each space.
    pub sweeps: usize,
    /// Keywords for each theme; `None` takes 50, or fewer when themes are many.
    pub keywords: Option<usize>,
    /// Gaussians in a mixture (M); fewer are used if the calls cannot carry this many.
    pub gaussians: usize,
    /// The rank of the subspace U (R); less is used if the calls cannot carry this much.
    pub rank: usize,
    /// The SGMM, or one of the paper's two baselines.
    pub adaptation: Adaptation,
}

impl Default for SgmmParams {
    fn default() -> Self {
        Self {
            spaces: 24,
            topics: 55..=400,
            sweeps: 20,
            keywords: None,
            gaussians: 1,
            rank: 50,
            adaptation: Adaptation::Subspace,
        }
    }
}

impl SgmmParams {
    pub(crate) fn check(&self) -> Result<(), BadSetting> {
        let (fewest, most) = (*self.topics.start(), *self.topics.end());
        BadSetting::unless_within("spaces", self.spaces, 1..=100_000)?;
        BadSetting::unless_within("the start of topics", fewest, 2..=Space::MOST_TOPICS)?;
        BadSetting::unless_within("the end of topics", most, fewest..=Space::MOST_TOPICS)?;
        BadSetting::unless_within("sweeps", self.sweeps, 1..=100_000)?;
        BadSetting::unless_within("keywords", self.keywords.unwrap_or(1), 1..=10_000)?;
        BadSetting::unless_within("gaussians", self.gaussians, 1..=4096)?;
        BadSetting::unless_within("rank", self.rank, 0..=super::score::HIGHEST_RANK)
    }

    /// The number of topics in one space.
    pub(super) fn topics_of(&self, space: usize) -> usize {
        let steps = (self.spaces - 1).max(1);
        self.topics.start()
            + ((self.topics.end() - self.topics.start()) * space + steps / 2) / steps
    }

    pub(super) fn keywords_for(&self, themes: usize) -> usize {
        self.keywords.unwrap_or((KEYWORDS_IN_ALL / themes).clamp(2, 50))
    }

    /// These settings, lowered to what `calls` labelled calls of `themes` themes can carry.
    pub(super) fn carried_by(&self, calls: usize, themes: usize) -> Self {
        const FRAMES_A_GAUSSIAN: usize = 10;
        let mixtures = if self.adaptation == Adaptation::Em { themes } else { 1 };
        let rank = if self.adaptation == Adaptation::Subspace { self.rank } else { 0 };
        Self {
            keywords: Some(self.keywords_for(themes)),
            gaussians: self
                .gaussians
                .min(calls * self.spaces / (mixtures * FRAMES_A_GAUSSIAN))
                .max(1),
            // Only calls beyond each theme's first show how calls vary within a theme.
            rank: rank.min(calls.saturating_sub(themes)),
            ..self.clone()
        }
    }
}
