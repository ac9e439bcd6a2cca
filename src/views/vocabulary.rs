//! Which words does the model know?

use serde::{Deserialize, Serialize};

use super::rules::Cue;
use crate::text::Lexicon;

/// What the views need to know about a word, worked out once rather than at each mention.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub cue: Cue,
    pub letters: u8,
}

impl Traits {
    pub fn of(word: &str) -> Self {
        let letters = word.chars().filter(|c| c.is_alphanumeric()).count();
        Self { cue: Cue::of(word), letters: letters.try_into().unwrap_or(u8::MAX) }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Lexicon", into = "Lexicon")]
pub struct Vocabulary {
    words: Lexicon,
    traits: Vec<Traits>,
}

impl Vocabulary {
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn word(&self, id: u32) -> &str {
        &self.words[id as usize]
    }

    #[inline]
    pub fn find(&self, word: &str) -> Option<(u32, Traits)> {
        self.words.get_index_of(word).map(|id| (id as u32, self.traits[id]))
    }

    /// Finds a word, adding it if it is new.
    pub fn intern(&mut self, word: &str) -> (u32, Traits) {
        let (id, is_new) = self.words.insert_full(word.into());
        if is_new {
            self.traits.push(Traits::of(word));
        }
        (id as u32, self.traits[id])
    }
}

impl From<Lexicon> for Vocabulary {
    fn from(words: Lexicon) -> Self {
        Self { traits: words.iter().map(|word| Traits::of(word)).collect(), words }
    }
}

impl From<Vocabulary> for Lexicon {
    fn from(vocabulary: Vocabulary) -> Self {
        vocabulary.words
    }
}
