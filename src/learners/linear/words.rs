//! How are trained weights turned into one row a word, and a call scored from those?

use serde::{Deserialize, Serialize};

use super::design::WordSpace;
use super::weighting::{Listening, Weighting};
use crate::features::{Features, Shape, View};
use crate::learners::table::Table;
use crate::learners::tally::{Entry, Tally};
use crate::math::Matrix;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WordTable {
    listening: Listening,
    weighting: Weighting,
    terms: Table<i8>,
    /// Only words that are not in the vocabulary come here.
    grams: Table<i8>,
}

impl WordTable {
    pub fn compile(space: &WordSpace, listening: Listening, weights: &Matrix) -> Self {
        Self {
            listening,
            weighting: space.weighting.clone(),
            terms: Table::compile(space.terms.rows(), weights, |term| {
                space.terms.row(term).iter().copied()
            }),
            grams: Table::compile(space.weighting.grams.len(), weights, |gram| {
                [(gram as u32, 1.0)].into_iter()
            }),
        }
    }

    /// A word's part goes to the view of whoever said it.
    #[inline(always)]
    pub fn tally(&self, call: &Features, tally: &mut impl Tally) {
        let mut terms = ByRole::new(call.words.len() + call.pairs.len());
        let mut grams = ByRole::new(call.rare_spellings.items().len());
        let scale = self.weighting.weigh(
            call,
            self.listening,
            |term, weights| terms.push(term, term, weights),
            |word, gram, weights| grams.push(word, gram, weights),
        );
        for view in [View::CustomerWords, View::AgentWords] {
            for (table, entries) in [(&self.terms, &terms), (&self.grams, &grams)] {
                tally.add(
                    view,
                    table,
                    entries
                        .of(view)
                        .iter()
                        .map(|entry| Entry { weight: scale * entry.weight, ..*entry }),
                );
            }
        }
    }

    pub fn row(&self, term: u32) -> Option<Vec<f32>> {
        self.terms.row(term)
    }

    pub fn themes(&self) -> usize {
        self.terms.themes()
    }

    pub fn fits(&self, shape: Shape, themes: usize) -> bool {
        let terms = shape.of(View::CustomerWords);
        self.weighting.fits(terms)
            && self.terms.fits(terms, themes)
            && self.grams.fits(self.weighting.grams.len(), themes)
    }
}

/// The entries that have weight, for each role.
struct ByRole {
    entries: [Vec<Entry>; 2],
    lengths: [usize; 2],
}

impl ByRole {
    fn new(most: usize) -> Self {
        Self { entries: [(); 2].map(|()| vec![Entry::new(0, 0.0); most]), lengths: [0; 2] }
    }

    /// Who said a word is unpredictable, so this writes always and counts only sometimes.
    #[inline(always)]
    fn push(&mut self, source: u32, feature: u32, weights: [f32; 2]) {
        for (role, weight) in weights.into_iter().enumerate() {
            self.entries[role][self.lengths[role]] = Entry { feature, weight, source };
            self.lengths[role] += usize::from(weight > 0.0);
        }
    }

    fn of(&self, view: View) -> &[Entry] {
        &self.entries[view as usize][..self.lengths[view as usize]]
    }
}
