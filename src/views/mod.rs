//! How does a call become features?
//!
//! A call is first read into a [`Dialogue`]: its words and turns in order of time. Each view then
//! takes its features from that. [`Views`] holds what this needs to remember from training.

mod describe;
mod dialogue;
mod entities;
mod fit;
mod gazetteer;
mod locate;
mod meaning;
mod mishear;
mod quantiles;
mod roles;
mod rules;
mod timing;
mod turn_taking;
mod vocabulary;
mod words;

use serde::{Deserialize, Serialize};

pub use self::describe::{CallViews, Timing};
pub use self::dialogue::Dialogue;
use self::gazetteer::Phrases;
pub use self::gazetteer::{Gazetteer, GazetteerError};
use self::mishear::Mishearing;
use self::quantiles::Quantiles;
use self::roles::Habits;
pub use self::roles::RoleSource;
use self::vocabulary::Vocabulary;
use self::words::Pairs;
use crate::call::Call;
use crate::features::{Features, MEASURE_WIDTH, MEASURES, Shape, View};
use crate::math::Ragged;
use crate::text::Lexicon;

/// The vocabularies and class edges that turn any call into [`Features`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Views {
    vocabulary: Vocabulary,
    habits: Habits,
    pairs: Pairs,
    turn_lengths: Quantiles,
    measures: [Quantiles; MEASURES],
    phrases: Phrases,
    entities: Lexicon,
}

impl Views {
    pub fn read<'a>(&'a self, call: &'a Call) -> Dialogue<'a> {
        let mut dialogue = Dialogue::read(call, &self.vocabulary);
        self.habits.assign(&mut dialogue);
        dialogue
    }

    /// The words, and those other views that are `wanted`.
    pub fn features(&self, dialogue: &Dialogue, wanted: impl Fn(View) -> bool) -> Features {
        let mut features = words::features(dialogue, &self.pairs);
        if wanted(View::TurnTaking) || wanted(View::Timing) {
            let exchanges = turn_taking::exchanges(dialogue);
            if let Some(timing) = timing::measure(dialogue, &exchanges) {
                features.turn_taking = turn_taking::features(&exchanges, &self.turn_lengths);
                features.timing = timing::features(timing, &self.measures);
            }
        }
        if wanted(View::Entities) {
            features.entities = entities::features(dialogue, &self.phrases, &self.entities);
        }
        features
    }

    /// The gram keys of each known word.
    pub fn spellings(&self) -> Ragged<u32> {
        words::spellings(self.vocabulary.words())
    }

    pub fn mishearing(&self) -> Mishearing {
        Mishearing::new(&self.vocabulary)
    }

    pub fn shape(&self) -> Shape {
        Shape {
            words: self.vocabulary.len(),
            pairs: self.pairs.len(),
            turn_taking: turn_taking::FEATURES,
            entities: self.entities.len(),
        }
    }

    /// The text of a word or a pair of words.
    pub fn term(&self, id: u32) -> String {
        match (id as usize).checked_sub(self.vocabulary.len()) {
            None => self.vocabulary.word(id).to_owned(),
            Some(pair) => self.pairs.words(pair).map(|word| self.vocabulary.word(word)).join(" "),
        }
    }

    /// Whether every index read from a file points at something.
    pub fn is_sound(&self) -> bool {
        self.pairs.list.iter().flatten().all(|&word| (word as usize) < self.vocabulary.len())
            && self.turn_lengths.classes() <= turn_taking::CLASSES
            && self.measures.iter().all(|measure| measure.classes() < MEASURE_WIDTH)
            && self.habits.fits(self.vocabulary.len())
            && self.phrases.is_sound()
    }
}
