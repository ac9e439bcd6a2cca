//! Which topics is a call about? A fixed number of EM steps, so the answer never varies.

use super::Document;
use super::space::Space;
use crate::math::Ragged;

const STEPS: usize = 3;
/// Topics with less of the call than this are dropped.
const SMALLEST_SHARE: f32 = 0.002;

/// `(topic, P(topic|call))`; empty if the space knows none of the call's words.
pub type TopicMixture = Vec<(u32, f32)>;

impl Space {
    pub fn infer(&self, call: &Document) -> TopicMixture {
        let words: Vec<_> =
            call.iter().map(|&(word, tokens)| (self.counts.row(word as usize), tokens)).collect();
        fold_in(&words, &self.sizes)
    }

    /// Infers a call that this space was trained on as if it were new, by taking its own tokens
    /// out of the counts. `topics` yields the topic of each.
    pub fn infer_own(
        &self,
        call: &Document,
        topics: &mut impl Iterator<Item = u32>,
    ) -> TopicMixture {
        let mut sizes = self.sizes.clone();
        let others = call.iter().map(|&(word, tokens)| {
            let mut counts = self.counts.row(word as usize).to_vec();
            for topic in topics.by_ref().take(tokens as usize) {
                sizes[topic as usize] -= 1.0;
                counts.iter_mut().for_each(|entry| entry.1 -= u32::from(entry.0 == topic));
            }
            counts
        });
        let others: Ragged<_> = others.collect();
        fold_in(&others.iter().zip(call.iter().map(|word| word.1)).collect::<Vec<_>>(), &sizes)
    }
}

/// Each word is its `(topic, count)` entries and its tokens in the call; `P(w|z)` is count over size.
fn fold_in(words: &[(&[(u32, u32)], u32)], sizes: &[f32]) -> TopicMixture {
    // For each topic, its share of the call over its size, and the words' evidence for it.
    let mut topics: Vec<[f32; 2]> = sizes.iter().map(|size| [size.recip(), 0.0]).collect();
    let mut surprises = vec![0.0; words.len()];
    let mut tokens = vec![0.0; sizes.len()];
    for _ in 0..STEPS {
        for (surprise, &(counts, tokens)) in surprises.iter_mut().zip(words) {
            let probability: f32 =
                counts.iter().map(|&(topic, count)| count as f32 * topics[topic as usize][0]).sum();
            *surprise = if probability > 0.0 { tokens as f32 / probability } else { 0.0 };
        }
        for (surprise, &(counts, _)) in surprises.iter().zip(words) {
            counts
                .iter()
                .for_each(|&(topic, count)| topics[topic as usize][1] += count as f32 * surprise);
        }
        for ((topic, tokens), size) in topics.iter_mut().zip(&mut tokens).zip(sizes) {
            *tokens = topic[0] * topic[1];
            *topic = [*tokens / size, 0.0];
        }
    }

    let (all, most) =
        tokens.iter().fold((0.0, 0.0), |(all, most), &tokens| (all + tokens, tokens.max(most)));
    let least = (SMALLEST_SHARE * all).min(most).max(f32::MIN_POSITIVE);
    let mut mixture: TopicMixture =
        (0..).zip(tokens).filter(|&(_, tokens)| tokens >= least).collect();
    let kept: f32 = mixture.iter().map(|entry| entry.1).sum();
    mixture.iter_mut().for_each(|entry| entry.1 /= kept);
    mixture
}
