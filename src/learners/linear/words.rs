//! How are trained weights turned into one row a word, and a call scored from those?

use serde::{Deserialize, Serialize};

use super::design::WordSpace;
use super::weighting::{Listening, Shares, Weighting};
use crate::features::{Features, Shape, View};
use crate::learners::table::Table;
use crate::learners::tally::{Entry, Tally};
use crate::math::Matrix;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WordTable {
    weighting: Weighting,
    listeners: Vec<Listener>,
}

/// The rows for one way of listening.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Listener {
    listening: Listening,
    terms: Table<i8>,
    /// Only words that are not in the vocabulary come here.
    grams: Table<i8>,
}

impl WordTable {
    pub fn compile(
        space: &WordSpace,
        weights: impl IntoIterator<Item = (Listening, Matrix)>,
    ) -> Self {
        let listeners = weights.into_iter().map(|(listening, weights)| Listener {
            listening,
            terms: Table::compile(space.terms.rows(), &weights, |term| {
                space.terms.row(term).iter().copied()
            }),
            grams: Table::compile(space.weighting.known_grams(), &weights, |gram| {
                [(gram as u32, 1.0)].into_iter()
            }),
        });
        Self { weighting: space.weighting.clone(), listeners: listeners.collect() }
    }

    /// A word's part goes to the view of whoever said it.
    #[inline(always)]
    pub fn tally(&self, call: &Features, tally: &mut impl Tally) {
        let rare = self.weighting.spell(&call.rare_spellings);
        let most_terms = call.words.len() + call.pairs.len();
        let mut room = vec![Entry::new(0, 0.0); 2 * (most_terms + rare.len())];
        for listener in &self.listeners {
            let (terms, grams) = room.split_at_mut(2 * most_terms);
            let (mut terms, mut grams) = (ByRole::new(terms), ByRole::new(grams));
            let scale = self.weighting.weigh(
                call,
                &rare,
                listener.listening,
                #[inline(always)]
                |term, shares| {
                    listener.terms.prefetch(shares.if_any(term));
                    terms.push(term, term, shares)
                },
                #[inline(always)]
                |word, gram, shares| {
                    listener.grams.prefetch(shares.if_any(gram));
                    grams.push(word, gram, shares)
                },
            );
            let scaled = |entry: &Entry| Entry { weight: scale * entry.weight, ..*entry };
            for view in [View::CustomerWords, View::AgentWords] {
                for (table, entries) in [(&listener.terms, &terms), (&listener.grams, &grams)] {
                    tally.add(view, table, entries.of(view).iter().map(scaled));
                }
            }
        }
    }

    /// The row of a word or pair, once for each way of listening.
    pub fn rows(&self, term: u32) -> impl Iterator<Item = Vec<f32>> {
        self.listeners.iter().filter_map(move |listener| listener.terms.row(term))
    }

    pub fn fits(&self, shape: Shape, themes: usize) -> bool {
        let (terms, grams) = (shape.of(View::CustomerWords), self.weighting.known_grams());
        let fits = |listener: &Listener| {
            listener.terms.fits(terms, themes) && listener.grams.fits(grams, themes)
        };
        self.weighting.fits(terms) && self.listeners.iter().all(fits)
    }
}

/// The entries that have weight, for each role.
struct ByRole<'a> {
    entries: [&'a mut [Entry]; 2],
    lengths: [usize; 2],
}

impl<'a> ByRole<'a> {
    fn new(room: &'a mut [Entry]) -> Self {
        Self { entries: room.split_at_mut(room.len() / 2).into(), lengths: [0; 2] }
    }

    /// Who said a word is unpredictable, so this writes always and counts only sometimes.
    #[inline(always)]
    fn push(&mut self, source: u32, feature: u32, shares: Shares) {
        for role in 0..2 {
            self.entries[role][self.lengths[role]] =
                Entry { feature, weight: shares.weights[role], source };
            self.lengths[role] += usize::from(shares.counts[role]);
        }
    }

    fn of(&self, view: View) -> &[Entry] {
        &self.entries[view as usize][..self.lengths[view as usize]]
    }
}
