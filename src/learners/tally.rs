//! How do the same table lookups give both a score and its evidence?

use super::scores::Scores;
use super::table::Table;
use crate::features::View;
use crate::math::Weight;

/// One lookup in a table.
#[derive(Clone, Copy)]
pub struct Entry {
    pub feature: u32,
    pub weight: f32,
    /// The call's feature that it stands for: a rare word, say, for one of that word's grams.
    pub source: u32,
}

impl Entry {
    pub fn new(feature: u32, weight: f32) -> Self {
        Self { feature, weight, source: feature }
    }
}

/// Receives a learner's lookups for one call.
pub trait Tally {
    fn add<T: Weight>(
        &mut self,
        view: View,
        table: &Table<T>,
        entries: impl Iterator<Item = Entry> + Clone,
    );
}

impl Tally for Scores {
    #[inline(always)]
    fn add<T: Weight>(
        &mut self,
        view: View,
        table: &Table<T>,
        entries: impl Iterator<Item = Entry> + Clone,
    ) {
        table.add(entries.map(|entry| (entry.feature, entry.weight)), self.view_mut(view as usize));
    }
}

/// What one feature adds to a theme's centred score.
#[derive(Clone, Copy, Debug)]
pub struct Clue {
    /// The position of its view in [`Scores`].
    pub view: usize,
    pub feature: u32,
    pub score: f32,
}

/// Collects the clues for one theme.
pub struct Clues {
    pub theme: usize,
    pub found: Vec<Clue>,
}

impl Tally for Clues {
    #[inline(always)]
    fn add<T: Weight>(
        &mut self,
        view: View,
        table: &Table<T>,
        entries: impl Iterator<Item = Entry> + Clone,
    ) {
        for entry in entries {
            if let Some(margin) = table.margin(entry.feature, self.theme) {
                self.found.push(Clue {
                    view: view as usize,
                    feature: entry.source,
                    score: entry.weight * margin,
                });
            }
        }
    }
}
