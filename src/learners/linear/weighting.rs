//! How much does each word of a call count? Training and classifying both ask here.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::features::{Features, Term};
use crate::math::is_sound;

/// What a word's grams together count for, beside the word itself.
const GRAMS: f32 = 2.5;
/// How much each repeat of a word adds, on a log scale.
const REPEATS: f32 = 0.8;
/// The extra weight of the opening in a call of 200 words. It grows with the root of the length,
/// so that the reason given at the start is not drowned by a long call.
const OPENING: f32 = 1.2;

/// The padding, as a share of the squared length of a usual call.
const PADDING: f32 = 0.06;
/// The customer says why they called, so the agent counts for a little less.
const AGENT: f32 = 0.8;

/// How much the customer's and the agent's words count.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Listening {
    Both,
    Customer,
    Agent,
}

impl Listening {
    fn volumes(self) -> [f32; 2] {
        match self {
            Self::Both => [1.0, AGENT],
            Self::Customer => [1.0, 0.0],
            Self::Agent => [0.0, 1.0],
        }
    }
}

/// How rare each feature is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weighting {
    /// The inverse document frequency of each gram key. Its position is the gram's id.
    pub(super) grams: IndexMap<u32, f32, foldhash::fast::RandomState>,
    pub(super) unseen: f32,
    /// The squared length of each known word's and pair's vector.
    pub(super) strengths: Vec<f32>,
    /// Added to every call's squared length, so that "yes, hello" is not stretched into a full call.
    pub(super) padding: f32,
}

impl Weighting {
    /// A word's vector: each gram's id, if it has one, and its value.
    #[inline(always)]
    pub(super) fn spell<'a>(
        &'a self,
        keys: &'a [u32],
    ) -> impl Iterator<Item = (Option<u32>, f32)> + Clone {
        let share = GRAMS / ((keys.len() - 1).max(1) as f32).sqrt();
        keys.iter().enumerate().map(move |(at, key)| {
            let (id, rarity) = self
                .grams
                .get_full(key)
                .map_or((None, self.unseen), |(id, _, &rarity)| (Some(id as u32), rarity));
            (id, if at == 0 { rarity } else { share * rarity })
        })
    }

    /// Visits each known term, and each known gram of a rare word, with its weight for each role.
    /// Returns the factor that brings the whole call to unit length.
    #[inline(always)]
    pub(super) fn weigh(
        &self,
        call: &Features,
        listening: Listening,
        mut known: impl FnMut(u32, [f32; 2]),
        mut gram: impl FnMut(u32, u32, [f32; 2]),
    ) -> f32 {
        let (volumes, opening) =
            (listening.volumes(), OPENING * (call.length as f32 / 200.0).sqrt());
        let (repeats, mut squares) = (&*PER_MENTION, self.padding);
        for terms in [&call.words, &call.pairs] {
            for term in terms {
                let weights = emphasis(term, volumes, opening, repeats);
                squares += (weights[0] + weights[1]).powi(2) * self.strengths[term.id as usize];
                known(term.id, weights);
            }
        }
        for (term, keys) in call.rare.iter().zip(call.rare_spellings.iter()) {
            let weights = emphasis(term, volumes, opening, repeats);
            for (id, value) in self.spell(keys) {
                squares += ((weights[0] + weights[1]) * value).powi(2);
                id.into_iter()
                    .for_each(|id| gram(term.id, id, weights.map(|weight| weight * value)));
            }
        }
        squares.sqrt().recip()
    }

    /// Sets the padding from the usual length of these calls.
    pub(super) fn pad(&mut self, calls: &[&Features]) {
        let sample = calls.iter().step_by(calls.len().div_ceil(200));
        let mut scales: Vec<f32> =
            sample.map(|call| self.weigh(call, Listening::Both, |_, _| (), |_, _, _| ())).collect();
        scales.sort_by(f32::total_cmp);
        self.padding = (PADDING / scales[scales.len() / 2].powi(2)).clamp(1.0, 1e6);
    }

    pub(super) fn fits(&self, terms: usize) -> bool {
        let values =
            self.grams.values().chain(&self.strengths).chain([&self.unseen, &self.padding]);
        self.strengths.len() == terms
            && values.copied().all(|value| is_sound(value) && value >= 1e-3)
    }
}

/// [`per_mention`] for the usual counts.
static PER_MENTION: LazyLock<[f32; 64]> = LazyLock::new(|| std::array::from_fn(per_mention));

fn per_mention(count: usize) -> f32 {
    let count = count.max(1) as f32;
    (1.0 + REPEATS * count.ln()) / count
}

/// A term's weight, split between the roles by how often each said it.
#[inline(always)]
fn emphasis(term: &Term, volumes: [f32; 2], opening: f32, repeats: &[f32; 64]) -> [f32; 2] {
    let heard = [0, 1].map(|role| if volumes[role] > 0.0 { term.counts[role] } else { 0 });
    let count = (heard[0] + heard[1]) as usize;
    let early = term.opening / (term.counts[0] + term.counts[1]) as f32;
    let each =
        repeats.get(count).copied().unwrap_or_else(|| per_mention(count)) * (1.0 + opening * early);
    [0, 1].map(|role| each * volumes[role] * heard[role] as f32)
}
