//! What does a trained linear model hold?

use serde::{Deserialize, Serialize};

use super::words::WordTable;
use crate::features::{Features, Shape, View};
use crate::learners::table::Table;
use crate::learners::tally::{Entry, Tally};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Linear {
    pub(super) words: WordTable,
    /// The other views, where they earned a weight.
    pub(super) others: Vec<(View, Table<i8>)>,
}

impl Linear {
    #[inline(always)]
    pub fn tally(&self, call: &Features, tally: &mut impl Tally) {
        self.words.tally(call, tally);
        for (view, table) in &self.others {
            tally.add(*view, table, evenly(call, *view));
        }
    }

    pub fn rows(&self, term: u32) -> impl Iterator<Item = Vec<f32>> {
        self.words.rows(term)
    }

    pub fn reads(&self, view: View) -> bool {
        self.others.iter().any(|other| other.0 == view)
    }

    pub fn fits(&self, shape: Shape, themes: usize) -> bool {
        self.words.fits(shape, themes)
            && self.others.iter().all(|(view, table)| table.fits(shape.of(*view), themes))
    }
}

/// A view's features as a vector of unit length.
#[inline(always)]
pub(super) fn evenly(call: &Features, view: View) -> impl Iterator<Item = Entry> + Clone {
    let weight = (call.present(view).count() as f32).sqrt().recip();
    call.present(view).map(move |id| Entry::new(id, weight))
}
