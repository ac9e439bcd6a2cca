//! Which topic spaces do the training calls give?

use std::sync::Arc;

use rayon::prelude::*;

use super::keywords;
use super::params::SgmmParams;
use crate::features::Features;
use crate::learners::Examples;
use crate::learners::lda::{Sampler, Space};
use crate::math::{Ragged, stream};
use crate::progress::Progress;

/// A word in more than this share of the calls is left out, unless it marks a theme.
const COMMON: f32 = 0.2;
/// The correlation with a theme that saves a common word.
const MARKS_A_THEME: f32 = 0.3;
/// The sum of α over a space's topics.
const CONCENTRATION: f32 = 5.0;

pub struct Topics {
    pub(super) spaces: Arc<[Space]>,
    /// For each space, the topic mixture of each labelled call and then each unlabelled one.
    pub(super) mixtures: Vec<Ragged<(u32, f32)>>,
}

impl Topics {
    pub fn fit(
        params: &SgmmParams,
        examples: &Examples,
        seed: u64,
        progress: &dyn Progress,
    ) -> Self {
        let calls = documents(examples);
        let train = |number| {
            let topics = params.topics_of(number);
            let mut sampler = Sampler::new(
                &calls,
                examples.shape.words,
                topics,
                CONCENTRATION,
                stream(seed, number),
            );
            (0..params.sweeps).for_each(|_| sampler.sweep());
            let (space, mut topics) = (sampler.space(), sampler.topics());
            let mixtures: Ragged<_> =
                calls.iter().map(|call| space.infer_own(call, &mut topics)).collect();
            progress.step();
            (space, mixtures)
        };
        let (spaces, mixtures): (Vec<_>, _) =
            (0..params.spaces).into_par_iter().with_max_len(1).map(train).unzip();
        Self { spaces: spaces.into(), mixtures }
    }
}

pub fn document(call: &Features) -> impl Iterator<Item = (u32, u32)> {
    call.words.iter().map(|word| (word.id, word.counts[0] + word.counts[1]))
}

/// The labelled calls and then the unlabelled ones, without the words that are everywhere.
pub fn documents(examples: &Examples) -> Ragged<(u32, u32)> {
    let calls = examples.calls.iter().copied().chain(examples.unlabelled);
    let mut frequencies = vec![0.0; examples.shape.words];
    calls
        .clone()
        .flat_map(|call| &call.words)
        .for_each(|word| frequencies[word.id as usize] += 1.0);
    // In a handful of calls no word is common.
    let most = (COMMON * calls.clone().count() as f32).max(10.0);
    let mut is_kept: Vec<bool> = frequencies.iter().map(|&frequency| frequency <= most).collect();
    for &(word, correlation) in keywords::correlations(examples).iter().flatten() {
        is_kept[word as usize] |= correlation >= MARKS_A_THEME;
    }
    calls.map(|call| document(call).filter(|word| is_kept[word.0 as usize])).collect()
}
