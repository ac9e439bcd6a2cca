//! How much does each word of a call count? Training and classifying both ask here.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::features::{Features, Term};
use crate::math::{Index, Ragged, is_sound};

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
    pub(super) grams: Grams,
    /// The inverse document frequency of each gram, and last of any other.
    pub(super) rarities: Vec<f32>,
    /// The squared length of each known word's and pair's vector.
    pub(super) strengths: Vec<f32>,
    /// Added to every call's squared length, so that "yes, hello" is not stretched into a full call.
    pub(super) padding: f32,
}

/// The known gram keys. A key's position is its id.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<u32>", into = "Vec<u32>")]
pub struct Grams {
    keys: Vec<u32>,
    ids: Index,
}

impl From<Vec<u32>> for Grams {
    fn from(keys: Vec<u32>) -> Self {
        Self { ids: Index::new(keys.iter().map(|&key| key.into())), keys }
    }
}

impl From<Grams> for Vec<u32> {
    fn from(grams: Grams) -> Self {
        grams.keys
    }
}

/// One part of a word's vector.
#[derive(Clone, Copy)]
pub struct Gram {
    /// The word's position among those spelled.
    pub word: u32,
    /// [`Weighting::known_grams`] for any that is not known.
    pub id: u32,
    pub value: f32,
}

/// A feature's weight for each role.
#[derive(Clone, Copy)]
pub struct Shares {
    pub weights: [f32; 2],
    /// Which of them are not zero. The processor knows this long before it knows the weights.
    pub counts: [bool; 2],
}

impl Shares {
    /// `feature` if it has any weight, and otherwise the first.
    #[inline(always)]
    pub fn if_any(self, feature: u32) -> u32 {
        std::hint::select_unpredictable(self.counts[0] | self.counts[1], feature, 0)
    }
}

impl Weighting {
    pub(super) fn known_grams(&self) -> usize {
        self.grams.keys.len()
    }

    /// The vectors of words, given the keys of each: its own, then its grams'.
    #[inline(always)]
    pub(super) fn spell(&self, spellings: &Ragged<u32>) -> Vec<Gram> {
        let ids = self.grams.ids.find_all(spellings.items().iter().map(|&key| key.into()));
        let (mut grams, mut ids) = (Vec::with_capacity(ids.len()), ids.iter());
        for (word, keys) in (0..).zip(spellings.iter()) {
            let share = GRAMS / ((keys.len() - 1).max(1) as f32).sqrt();
            grams.extend(ids.by_ref().take(keys.len()).enumerate().map(|(at, &id)| Gram {
                word,
                id,
                value: self.rarities[id as usize] * if at == 0 { 1.0 } else { share },
            }));
        }
        grams
    }

    /// Visits each known term, and each gram of `rare`, which is the call's rare words spelled.
    /// Returns the factor that brings the whole call to unit length.
    #[inline(always)]
    pub(super) fn weigh(
        &self,
        call: &Features,
        rare: &[Gram],
        listening: Listening,
        mut visit_term: impl FnMut(u32, Shares),
        mut visit_gram: impl FnMut(u32, u32, Shares),
    ) -> f32 {
        let (volumes, opening) =
            (listening.volumes(), OPENING * (call.length as f32 / 200.0).sqrt());
        let (repeats, mut squares) = (&*PER_MENTION, self.padding);
        for terms in [&call.words, &call.pairs] {
            for term in terms {
                let shares = emphasis(term, volumes, opening, repeats);
                squares += (shares.weights[0] + shares.weights[1]).powi(2)
                    * self.strengths[term.id as usize];
                visit_term(term.id, shares);
            }
        }
        for gram in rare {
            let term = &call.rare[gram.word as usize];
            let Shares { weights, counts } = emphasis(term, volumes, opening, repeats);
            squares += ((weights[0] + weights[1]) * gram.value).powi(2);
            let is_known = (gram.id as usize) < self.known_grams();
            let weights = [weights[0] * gram.value, weights[1] * gram.value];
            visit_gram(
                term.id,
                gram.id,
                Shares { weights, counts: [counts[0] & is_known, counts[1] & is_known] },
            );
        }
        squares.sqrt().recip()
    }

    /// Sets the padding from the usual length of these calls.
    pub(super) fn pad(&mut self, calls: &[&Features]) {
        let sample = calls.iter().step_by(calls.len().div_ceil(200));
        let scale = |call: &&Features| {
            self.weigh(
                call,
                &self.spell(&call.rare_spellings),
                Listening::Both,
                |_, _| (),
                |_, _, _| (),
            )
        };
        let mut scales: Vec<f32> = sample.map(scale).collect();
        scales.sort_by(f32::total_cmp);
        self.padding = (PADDING / scales[scales.len() / 2].powi(2)).clamp(1.0, 1e6);
    }

    pub(super) fn fits(&self, terms: usize) -> bool {
        let values = self.rarities.iter().chain(&self.strengths).chain([&self.padding]);
        (self.strengths.len(), self.rarities.len()) == (terms, self.known_grams() + 1)
            && self.known_grams() <= Index::MOST_KEYS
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
fn emphasis(term: &Term, volumes: [f32; 2], opening: f32, repeats: &[f32; 64]) -> Shares {
    let heard = |role: usize| if volumes[role] > 0.0 { term.counts[role] } else { 0 };
    let count = (heard(0) + heard(1)) as usize;
    let early = term.opening / (term.counts[0] + term.counts[1]) as f32;
    let each =
        repeats.get(count).copied().unwrap_or_else(|| per_mention(count)) * (1.0 + opening * early);
    let weight = |role: usize| each * volumes[role] * heard(role) as f32;
    Shares { weights: [weight(0), weight(1)], counts: [heard(0) > 0, heard(1) > 0] }
}
