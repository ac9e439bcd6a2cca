//! Which words does the model know?

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::rules::Cue;
use crate::text::{Lexicon, Packed};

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
    /// The words that are short enough to pack, which is nearly all.
    short: HashMap<Packed, (u32, Traits)>,
}

impl Vocabulary {
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn words(&self) -> &Lexicon {
        &self.words
    }

    pub fn word(&self, id: u32) -> &str {
        &self.words[id as usize]
    }

    /// `packed` is the same word.
    #[inline(always)]
    pub fn find(&self, word: &str, packed: Option<Packed>) -> Option<(u32, Traits)> {
        match packed {
            Some(packed) => self.short.get(&packed).copied(),
            None => self.words.get_index_of(word).map(|id| (id as u32, Traits::of(word))),
        }
    }

    /// Finds a word, adding it if it is new.
    pub fn intern(&mut self, word: &str) -> u32 {
        let id = self.words.insert_full(word.into()).0 as u32;
        self.short.extend(Packed::word(word).map(|packed| (packed, (id, Traits::of(word)))));
        id
    }
}

impl From<Lexicon> for Vocabulary {
    fn from(words: Lexicon) -> Self {
        let short = (0..)
            .zip(&words)
            .filter_map(|(id, word)| Some((Packed::word(word)?, (id, Traits::of(word)))));
        Self { short: short.collect(), words }
    }
}

impl From<Vocabulary> for Lexicon {
    fn from(vocabulary: Vocabulary) -> Self {
        vocabulary.words
    }
}
