//! How does a trained SGMM score a call, and how much does each topic space contribute?

use std::ops::Range;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::frames::Projector;
use super::mixture::Mixture;
use super::params::SgmmParams;
use super::score::Adapted;
use super::topics::document;
use crate::features::{Features, Shape};
use crate::learners::lda::{Space, TopicMixture};
use crate::learners::{Clue, Scores};
use crate::math::vectorised;

/// Beyond this many spaces, contributions are reported in [`BANDS`] bands.
const MOST_VIEWS: usize = 24;
const BANDS: usize = 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sgmm {
    /// As used, which may be less than was asked for.
    pub params: SgmmParams,
    pub(super) projector: Projector,
    pub(super) themes: Themes,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Themes {
    /// The background mixture, and each theme's departure from it.
    Adapted(Mixture, Box<Adapted>),
    /// A mixture for each theme.
    Separate(Vec<Mixture>),
}

impl Sgmm {
    pub fn spaces(&self) -> &[Space] {
        &self.projector.spaces
    }

    /// Whether it is no larger than the default settings give for a hundred themes.
    pub fn is_quick(&self, themes: usize) -> bool {
        let topics: usize = self.spaces().iter().map(Space::topics).sum();
        topics <= 10_000
            && self.params.gaussians.saturating_mul(themes.saturating_add(self.params.rank)) <= 150
    }

    pub fn keywords(&self) -> &[u32] {
        &self.projector.keywords
    }

    /// A call's topic mixture in each space.
    pub fn infer(&self, features: &Features) -> Vec<TopicMixture> {
        let call: Vec<_> =
            document(features).filter(|word| self.spaces()[0].knows(word.0)).collect();
        self.spaces().iter().map(|space| space.infer(&call)).collect()
    }

    /// The probability of each keyword, given a call's mixture in one space.
    pub fn project(&self, space: usize, mixture: &[(u32, f32)]) -> Vec<f32> {
        let mut probabilities = vec![0.0; self.keywords().len()];
        self.projector.probabilities(space, mixture, &mut probabilities);
        probabilities
    }

    pub fn score(&self, features: &Features) -> Scores {
        let mixtures = self.infer(features);
        let bands = self.banded(&mixtures);
        let parts = match &self.themes {
            Themes::Adapted(background, adapted) => {
                let statistics: Vec<_> =
                    bands.map(|band| self.projector.statistics(background, band)).collect();
                vectorised(
                    #[inline(always)]
                    || adapted.log_likelihoods(&statistics).0,
                )
            }
            Themes::Separate(themes) => {
                let mut parts = Array2::zeros((bands.len(), themes.len()));
                let mut posteriors =
                    vec![0.0; themes.iter().map(Mixture::gaussians).max().unwrap_or(0)];
                for (band, mut part) in bands.zip(parts.rows_mut()) {
                    self.projector.each_frame(
                        band,
                        #[inline(always)]
                        |frame, weight| {
                            for (sum, theme) in part.iter_mut().zip(themes) {
                                *sum += f64::from(
                                    weight
                                        * theme.align(frame, &mut posteriors[..theme.gaussians()]),
                                );
                            }
                        },
                    );
                }
                parts
            }
        };
        // Centred before narrowing, as the part common to all themes can dwarf their differences.
        let mut scores = Scores::new(parts.nrows(), parts.ncols());
        for (view, part) in parts.rows().into_iter().enumerate() {
            let mean = part.mean().unwrap_or(0.0);
            scores
                .view_mut(view)
                .iter_mut()
                .zip(part)
                .for_each(|(score, part)| *score = (part - mean) as f32);
        }
        scores
    }

    /// What each keyword's probability adds to a theme's score. Separate mixtures have no such split.
    pub fn clues(&self, features: &Features, theme: usize) -> Vec<Clue> {
        let Themes::Adapted(background, adapted) = &self.themes else { return Vec::new() };
        let mixtures = self.infer(features);
        let statistics: Vec<_> = self
            .banded(&mixtures)
            .map(|band| self.projector.statistics(background, band))
            .collect();
        let slopes = adapted.slopes(&adapted.log_likelihoods(&statistics).1, theme);
        // Keywords that the call does not have take part too, but would tell a reader little.
        let said: foldhash::HashSet<u32> = features.words.iter().map(|word| word.id).collect();
        let entries = self
            .keywords()
            .iter()
            .cycle()
            .zip(slopes)
            .enumerate()
            .filter(|(_, (word, _))| said.contains(word));
        let clues = entries.flat_map(|(at, (&feature, slope))| {
            statistics.iter().enumerate().map(move |(view, band)| Clue {
                view,
                feature,
                score: slope * band.sums[at],
            })
        });
        clues.collect()
    }

    fn banded<'a>(
        &self,
        mixtures: &'a [TopicMixture],
    ) -> impl ExactSizeIterator<Item = impl Iterator<Item = (usize, &'a [(u32, f32)])>> {
        self.bands().map(|band| band.map(|space| (space, &mixtures[space][..])))
    }

    /// The spaces that make up each view. Spaces of one size share a view, as they share a name.
    fn bands(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        let spaces = self.spaces();
        let count = if spaces.len() <= MOST_VIEWS { spaces.len() } else { BANDS };
        let end = |band: usize| {
            let end = band * spaces.len() / count;
            end + spaces[end..]
                .iter()
                .take_while(|space| end > 0 && space.topics() == spaces[end - 1].topics())
                .count()
        };
        (0..count)
            .map(|band| end(band)..end(band + 1))
            .filter(|band| !band.is_empty())
            .collect::<Vec<_>>()
            .into_iter()
    }

    pub fn views(&self) -> impl Iterator<Item = String> {
        self.bands().map(|band| {
            match [band.start, band.end - 1].map(|space| self.spaces()[space].topics()) {
                [first, last] if first == last => format!("topics_{first}"),
                [first, last] => format!("topics_{first}_{last}"),
            }
        })
    }

    /// Each keyword, and how far above the others each theme's means put it.
    pub fn terms(&self) -> impl Iterator<Item = (u32, Vec<f32>)> {
        self.keywords().iter().enumerate().map(|(dimension, &word)| match &self.themes {
            Themes::Adapted(_, adapted) => (word, adapted.mean_offsets(dimension)),
            Themes::Separate(themes) => {
                (word, themes.iter().map(|theme| theme.highest_mean(dimension)).collect())
            }
        })
    }

    pub fn fits(&self, shape: Shape, themes: usize) -> bool {
        let dimensions = self.keywords().len();
        self.spaces().iter().all(|space| space.words() == shape.words)
            && match &self.themes {
                Themes::Adapted(background, adapted) => {
                    background.fits(dimensions) && adapted.fits(background, themes)
                }
                Themes::Separate(mixtures) => {
                    mixtures.len() == themes
                        && mixtures.iter().all(|mixture| mixture.fits(dimensions))
                }
            }
    }
}
