//! How do topic mixtures and themes become an SGMM?

use ndarray::Array2;
use rand::seq::index;
use rayon::prelude::*;

use super::frames::Projector;
use super::keywords;
use super::mixture::{MOST_VALUES, Mixture};
use super::model::{Sgmm, Themes};
use super::params::{Adaptation, SgmmParams};
use super::subspace::Training;
use super::topics::Topics;
use crate::learners::Examples;
use crate::math::{Matrix, Random, stream, vectorised};
use crate::progress::Progress;

/// The least variance, as a share of the mean variance of all dimensions.
const VARIANCE_FLOOR: f32 = 0.3;
/// Without a firm prior, a subspace learned from a few hundred calls mostly fits their noise.
const BASIS_PRECISION: f64 = 3000.0;

impl SgmmParams {
    pub(crate) fn fit(&self, examples: &Examples, seed: u64, progress: &dyn Progress) -> Sgmm {
        let topics = &Topics::fit(self, examples, seed, progress);
        let mut params = self.carried_by(examples.calls.len(), examples.themes);
        let keywords = keywords::select(examples, params.keywords_for(examples.themes), |word| {
            topics.spaces[0].knows(word)
        });
        let frames = Frames { topics, projector: Projector::new(topics.spaces.clone(), keywords) };

        let mut random = stream(seed, usize::MAX);
        let everyone: Vec<usize> = (0..examples.calls.len() + examples.unlabelled.len()).collect();
        let sample = frames.sample(&everyone, &mut random);
        let floor = Mixture::floor(&sample, VARIANCE_FLOOR);
        let themes = if params.adaptation == Adaptation::Em {
            let by_theme = examples.calls_by_theme();
            let mixtures = by_theme.iter().map(|calls| {
                let calls: Vec<usize> = calls.iter().map(|&call| call as usize).collect();
                Mixture::fit(
                    &frames.sample(&calls, &mut random),
                    params.gaussians,
                    floor,
                    &mut random,
                )
            });
            Themes::Separate(mixtures.collect())
        } else {
            let background = Mixture::fit(&sample, params.gaussians, floor, &mut random);
            drop(sample);
            // Calls with few words may give fewer frames than there were to be Gaussians.
            params.gaussians = background.gaussians();
            params.rank = params.rank.min(params.gaussians * frames.projector.keywords.len());
            let adapted = frames.statistics(&background, examples).fit(params.rank, &mut random);
            Themes::Adapted(background, adapted.into())
        };
        Sgmm { params, projector: frames.projector, themes }
    }
}

/// The training calls' frames. They are made on demand: all at once they could fill the memory.
struct Frames<'a> {
    topics: &'a Topics,
    projector: Projector,
}

impl Frames<'_> {
    /// A bounded sample of these calls' frames; never empty.
    fn sample(&self, calls: &[usize], random: &mut Random) -> Matrix {
        let (spaces, dimensions) = (self.topics.spaces.len(), self.projector.keywords.len());
        let all = calls.len() * spaces;
        let mut chosen = index::sample(random, all, all.min(MOST_VALUES / dimensions)).into_vec();
        chosen.sort_unstable();
        let mixtures = chosen.into_iter().map(|at| (at / calls.len(), calls[at % calls.len()]));
        let mixtures = mixtures.map(|(space, call)| (space, self.topics.mixtures[space].row(call)));
        let mixtures: Vec<_> = mixtures.filter(|(_, mixture)| !mixture.is_empty()).collect();
        let mut frames = Matrix::zeros(mixtures.len().max(1), dimensions);
        frames.par_padded_mut().zip(mixtures).for_each(|(frame, (space, mixture))| {
            vectorised(
                #[inline(always)]
                || self.projector.frame(space, mixture, frame),
            );
        });
        frames
    }

    fn statistics<'a>(&self, background: &Mixture, examples: &'a Examples) -> Training<'a> {
        let (calls, gaussians, dimensions) =
            (examples.calls.len(), background.gaussians(), background.dimensions());
        let mut training = Training {
            occupancies: Array2::zeros((calls, gaussians)),
            sums: Array2::zeros((calls, gaussians * dimensions)),
            labels: &examples.labels,
            themes: examples.themes,
            basis_precision: BASIS_PRECISION,
        };
        let rows: Vec<_> =
            training.occupancies.rows_mut().into_iter().zip(training.sums.rows_mut()).collect();
        rows.into_par_iter().enumerate().for_each(|(call, (mut occupancies, mut sums))| {
            let mixtures =
                self.topics.mixtures.iter().map(|mixtures| mixtures.row(call)).enumerate();
            let statistics = self.projector.statistics(background, mixtures);
            occupancies.assign(&statistics.occupancies);
            sums.assign(&statistics.sums);
        });
        training
    }
}
