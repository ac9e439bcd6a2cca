//! What might a poor speech recogniser make of a call?
//!
//! Training text is usually cleaner than live text. Testing each learner on misheard copies shows
//! how far it can be trusted when that happens.

use rand::RngExt;

use super::dialogue::{Dialogue, NOT_A_WORD};
use super::vocabulary::Vocabulary;
use crate::math::Random;

const REPLACED: f32 = 0.4;
const DROPPED: f32 = 0.1;
/// A word is replaced by one at most this far from it in the alphabet.
const REACH: usize = 6;

/// Swaps words for others that begin alike.
pub struct Mishearing {
    alphabetical: Vec<u32>,
    places: Vec<usize>,
}

impl Mishearing {
    pub(super) fn new(vocabulary: &Vocabulary) -> Self {
        let mut alphabetical: Vec<u32> = (0..vocabulary.len() as u32).collect();
        alphabetical.sort_unstable_by_key(|&id| vocabulary.word(id));
        let mut places = vec![0; alphabetical.len()];
        alphabetical.iter().enumerate().for_each(|(place, &id)| places[id as usize] = place);
        Self { alphabetical, places }
    }

    pub fn apply(&self, dialogue: &mut Dialogue, random: &mut Random) {
        for token in &mut dialogue.tokens {
            match (self.places.get(token.word as usize), random.random::<f32>()) {
                (Some(place), chance) if chance < REPLACED => {
                    let near =
                        place.saturating_sub(REACH)..self.places.len().min(place + REACH + 1);
                    token.word = self.alphabetical[random.random_range(near)];
                }
                (Some(_), chance) if chance < REPLACED + DROPPED => token.word = NOT_A_WORD,
                _ => {}
            }
        }
    }
}
