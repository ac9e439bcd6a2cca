//! What does a trained topic space hold?

use serde::{Deserialize, Serialize};

use super::BETA;
use crate::math::Ragged;

/// Sparse counts: how often each word fell in each topic.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Counts", into = "Counts")]
pub struct Space {
    /// `(topic, count)` for each word.
    pub(super) counts: Ragged<(u32, u32)>,
    /// `n_z + Vβ`.
    pub(super) sizes: Vec<f32>,
}

impl Space {
    pub const MOST_TOPICS: usize = 20_000;

    pub(super) fn new(topics: usize, counts: Ragged<(u32, u32)>) -> Self {
        let mut sizes = vec![0u64; topics];
        counts.items().iter().for_each(|&(topic, count)| sizes[topic as usize] += u64::from(count));
        let smoothing = BETA * counts.iter().filter(|word| !word.is_empty()).count().max(1) as f32;
        Self { counts, sizes: sizes.into_iter().map(|size| size as f32 + smoothing).collect() }
    }

    pub fn topics(&self) -> usize {
        self.sizes.len()
    }

    pub fn words(&self) -> usize {
        self.counts.rows()
    }

    pub fn knows(&self, word: u32) -> bool {
        !self.counts.row(word as usize).is_empty()
    }

    /// For each topic, `(position in words, count)`.
    pub fn by_topic(&self, words: impl Iterator<Item = u32> + Clone) -> Ragged<(u32, f32)> {
        let entries = (0..).zip(words).flat_map(|(position, word)| {
            self.counts
                .row(word as usize)
                .iter()
                .map(move |&(topic, count)| (topic, (position, count as f32)))
        });
        Ragged::grouped(self.topics(), entries)
    }

    /// `P(w|call) = Σ P(w|z) P(z|call)` for the words given to [`Space::by_topic`].
    #[inline(always)]
    pub fn project(
        &self,
        mixture: &[(u32, f32)],
        by_topic: &Ragged<(u32, f32)>,
        probabilities: &mut [f32],
    ) {
        let weights =
            mixture.iter().map(|&(topic, share)| (topic, share / self.sizes[topic as usize]));
        probabilities.fill(BETA * weights.clone().map(|(_, weight)| weight).sum::<f32>());
        for (topic, weight) in weights {
            for &(position, count) in by_topic.row(topic as usize) {
                probabilities[position as usize] += weight * count;
            }
        }
    }

    /// Each topic's commonest words.
    pub fn top_words(&self, most: usize) -> Vec<Vec<u32>> {
        let top = |words: &[(u32, f32)]| {
            let mut words = words.to_vec();
            words.sort_by(|a, b| b.1.total_cmp(&a.1));
            words.iter().take(most).map(|word| word.0).collect()
        };
        self.by_topic(0..self.words() as u32).iter().map(top).collect()
    }
}

/// A [`Space`] as it is saved.
#[derive(Serialize, Deserialize)]
struct Counts {
    topics: usize,
    counts: Ragged<(u32, u32)>,
}

impl From<Space> for Counts {
    fn from(space: Space) -> Self {
        Self { topics: space.topics(), counts: space.counts }
    }
}

impl TryFrom<Counts> for Space {
    type Error = &'static str;

    fn try_from(Counts { topics, counts }: Counts) -> Result<Self, Self::Error> {
        let is_sound = topics <= Self::MOST_TOPICS
            && counts.items().iter().all(|entry| (entry.0 as usize) < topics);
        is_sound.then(|| Self::new(topics, counts)).ok_or("a topic is out of range")
    }
}
