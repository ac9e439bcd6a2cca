//! Is a call made of words that this model knows?

use serde::{Deserialize, Serialize};

use crate::features::{Features, Term};

/// A call is unfamiliar if its share of unknown words is clearly above this plus [`TIMES_USUAL`]
/// times the usual share. The room is for names, typing slips and misrecognition.
const ROOM: f32 = 0.25;
const TIMES_USUAL: f32 = 1.2;
/// What "clearly" means, in standard errors. It spares short calls with a new word or two.
const ERRORS: f32 = 1.5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Familiarity {
    most_unknown: f32,
}

impl Familiarity {
    pub fn fit(calls: &[Features], words: usize) -> Self {
        let mut frequencies = vec![0; words];
        calls
            .iter()
            .flat_map(|call| &call.words)
            .for_each(|word| frequencies[word.id as usize] += 1);
        // Without the call itself, a word in two calls would have been unknown too.
        let unknown = calls.iter().map(|call| {
            tokens(&call.rare)
                + tokens(call.words.iter().filter(|word| frequencies[word.id as usize] <= 2))
        });
        let usual = unknown.sum::<usize>() as f32
            / calls.iter().map(|call| call.length).sum::<usize>().max(1) as f32;
        Self { most_unknown: (ROOM + TIMES_USUAL * usual).min(1.0) }
    }

    pub fn is_sound(self) -> bool {
        (0.0..=1.0).contains(&self.most_unknown)
    }

    pub fn admits(self, call: &Features) -> bool {
        let error = (self.most_unknown * (1.0 - self.most_unknown) / call.length as f32).sqrt();
        !call.words.is_empty() && unknown_share(call) <= self.most_unknown + ERRORS * error
    }
}

pub fn unknown_share(call: &Features) -> f32 {
    tokens(&call.rare) as f32 / call.length as f32
}

fn tokens<'a>(terms: impl IntoIterator<Item = &'a Term>) -> usize {
    terms.into_iter().map(|term| (term.counts[0] + term.counts[1]) as usize).sum()
}
