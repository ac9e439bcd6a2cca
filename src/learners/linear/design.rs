//! How do the training calls become sparse vectors?

use indexmap::IndexMap;
use rayon::prelude::*;

use super::weighting::{Listening, Shares, Weighting};
use crate::features::Features;
use crate::learners::Examples;
use crate::math::{Matrix, Ragged, vectorised};

/// Calls in one parallel task.
const TASK: usize = 512;

pub type Vector = [(u32, f32)];

/// Calls as sparse vectors.
pub struct Design {
    rows: Vec<Box<Vector>>,
    pub columns: usize,
}

impl Design {
    /// `entries` adds a call's `(column, value)` to the list; a repeated column is summed.
    pub fn new(
        calls: &[&Features],
        columns: usize,
        entries: impl Fn(&Features, &mut Vec<(u32, f32)>) + Sync,
    ) -> Self {
        let rows = calls.par_chunks(TASK).flat_map_iter(|calls| {
            let (mut sums, mut list, entries) = (vec![0.0f32; columns], Vec::new(), &entries);
            calls.iter().map(move |call| {
                list.clear();
                entries(call, &mut list);
                list.iter().for_each(|&(column, value)| sums[column as usize] += value);
                list.retain_mut(|(column, value)| {
                    *value = std::mem::take(&mut sums[*column as usize]);
                    *value != 0.0
                });
                Box::from(&list[..])
            })
        });
        Self { rows: rows.collect(), columns }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &Vector {
        &self.rows[row]
    }

    pub fn squared_length(&self, row: usize) -> f32 {
        self.rows[row].iter().map(|entry| entry.1 * entry.1).sum()
    }

    /// The dot product of a row with the same row of `other`.
    pub fn overlap(&self, other: &Self, row: usize) -> f32 {
        let values: foldhash::HashMap<u32, f32> = self.rows[row].iter().copied().collect();
        other.rows[row].iter().filter_map(|(column, value)| Some(value * values.get(column)?)).sum()
    }

    /// The scores of `rows` under `weights`.
    pub fn scores(&self, rows: &[usize], weights: &Matrix) -> Matrix {
        let mut scores = Matrix::zeros(rows.len(), weights.shape().1);
        scores.par_padded_mut().zip(rows).for_each(|(sum, &row)| {
            vectorised(
                #[inline(always)]
                || weights.add_rows(self.rows[row].iter().copied(), sum),
            );
        });
        scores
    }

    /// Adds a row's vector to each theme's weights, in the amounts of the padded row `amounts`.
    #[inline(always)]
    pub fn spread(&self, row: usize, amounts: &[f32], weights: &mut Matrix) {
        weights.add_outer(self.row(row), amounts);
    }
}

/// The columns of the word views: every gram of the training calls, then every pair.
pub struct WordSpace {
    pub(super) weighting: Weighting,
    /// Each known word's and pair's vector.
    pub(super) terms: Ragged<(u32, f32)>,
    columns: usize,
}

impl WordSpace {
    pub fn new(examples: &Examples) -> Self {
        let Examples { shape, spellings, .. } = *examples;
        // For each gram, how many calls have it and the last that did.
        let mut grams = IndexMap::<u32, (u32, usize), foldhash::fast::RandomState>::default();
        let mut id = |key: u32| {
            let entry = grams.entry(key);
            let id = entry.index();
            entry.or_insert((0, usize::MAX));
            id
        };
        let known: Ragged<usize> = spellings
            .iter()
            .map(|keys| keys.iter().map(|&key| id(key)).collect::<Vec<_>>())
            .collect();
        let calls = examples.calls.iter().copied().chain(examples.names);
        let rare: Vec<Vec<usize>> = calls
            .map(|call| call.rare_spellings.items().iter().map(|&key| id(key)).collect())
            .collect();
        let mut pairs = vec![0; shape.pairs];
        for (number, (call, rare)) in examples.calls.iter().zip(&rare).enumerate() {
            for &gram in call.words.iter().flat_map(|word| known.row(word.id as usize)).chain(rare)
            {
                let (calls, last) = &mut grams[gram];
                *calls += u32::from(std::mem::replace(last, number) != number);
            }
            call.pairs.iter().for_each(|pair| pairs[pair.id as usize - shape.words] += 1);
        }

        let rarity =
            |calls: u32| 1.0 + ((examples.calls.len() + 1) as f32 / (calls + 1) as f32).ln();
        let rarities = grams.values().map(|gram| rarity(gram.0)).chain([rarity(0)]).collect();
        let (first_pair, grams) = (grams.len(), Vec::from_iter(grams.into_keys()).into());
        let mut weighting = Weighting { grams, rarities, strengths: Vec::new(), padding: 1.0 };
        let spelled = weighting.spell(spellings);
        let mut terms: Ragged<_> = spelled
            .chunk_by(|a, b| a.word == b.word)
            .map(|word| word.iter().map(|gram| (gram.id, gram.value)))
            .collect();
        (first_pair as u32..)
            .zip(pairs)
            .for_each(|(column, calls)| terms.push([(column, rarity(calls))]));
        weighting.strengths =
            terms.iter().map(|vector| vector.iter().map(|entry| entry.1 * entry.1).sum()).collect();
        weighting.pad(&examples.calls);
        Self { weighting, terms, columns: first_pair + shape.pairs }
    }

    pub fn design(&self, calls: &[&Features], listening: Listening) -> Design {
        Design::new(calls, self.columns, |call, list| {
            let (mut grams, rare) = (Vec::new(), self.weighting.spell(&call.rare_spellings));
            let scale = self.weighting.weigh(
                call,
                &rare,
                listening,
                |term, Shares { weights: [a, b], .. }| {
                    let vector = self.terms.row(term as usize).iter();
                    list.extend(vector.map(|&(column, value)| (column, (a + b) * value)))
                },
                |_, gram, Shares { weights: [a, b], counts }| {
                    grams.extend(counts.contains(&true).then_some((gram, a + b)))
                },
            );
            list.append(&mut grams);
            list.iter_mut().for_each(|entry| entry.1 *= scale);
        })
    }
}
