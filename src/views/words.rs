//! Views 1 and 2: which words and pairs of words did each side say, and how early?

use std::cell::RefCell;

use indexmap::IndexSet;

use super::dialogue::{Dialogue, NOT_A_WORD, Token};
use super::vocabulary::Vocabulary;
use crate::call::Role;
use crate::features::{Features, Term};
use crate::math::Ragged;
use crate::text;

/// The known pairs of neighbouring words.
pub type Pairs = IndexSet<[u32; 2], foldhash::fast::RandomState>;

/// A word this far into the call is half in its opening.
const OPENING: f32 = 30.0;

thread_local! {
    /// Each term's position in the list being built. A position counts only if the list has that
    /// term there, so nothing needs clearing between calls.
    static POSITIONS: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// The features of the two word views.
pub fn features(dialogue: &Dialogue, known_pairs: &Pairs) -> Features {
    let known_words = dialogue.known.len();
    let mut words = Vec::with_capacity(dialogue.words.min(known_words));
    let mut pairs = Vec::with_capacity(dialogue.words.min(known_pairs.len()));
    let first_rare = (known_words + known_pairs.len()) as u32;
    let mut rare: Vec<Term> =
        (first_rare..).take(dialogue.unknown.len()).map(Term::unsaid).collect();
    POSITIONS.with_borrow_mut(|positions| {
        positions.resize(positions.len().max(first_rare as usize), 0);
        for segment in &dialogue.segments {
            let mut previous = NOT_A_WORD;
            for (at, &Token { word, .. }) in segment.tokens.clone().zip(dialogue.tokens_of(segment))
            {
                let opening = (1.0 + (at as f32 * OPENING.recip()).powi(2)).recip();
                match (word as usize).checked_sub(known_words) {
                    None => count(find(&mut words, positions, word), segment.role, opening),
                    Some(_) if word == NOT_A_WORD => {}
                    Some(unknown) => count(&mut rare[unknown], segment.role, opening),
                }
                if let Some(pair) = known_pairs.get_index_of(&[previous, word]) {
                    count(
                        find(&mut pairs, positions, (known_words + pair) as u32),
                        segment.role,
                        opening,
                    );
                }
                previous = word;
            }
        }
    });
    Features {
        length: dialogue.words,
        words,
        pairs,
        rare,
        rare_spellings: spellings(&dialogue.unknown),
        ..Features::default()
    }
}

pub fn spellings(vocabulary: &Vocabulary) -> Ragged<u32> {
    let (mut spellings, mut keys) = (Ragged::default(), Vec::new());
    for id in 0..vocabulary.len() {
        text::spelling(vocabulary.word(id as u32), |key| keys.push(key));
        spellings.push(keys.drain(..));
    }
    spellings
}

pub fn neighbours(tokens: &[Token]) -> impl Iterator<Item = [u32; 2]> {
    tokens.windows(2).map(|pair| [pair[0].word, pair[1].word])
}

#[inline]
fn find<'a>(terms: &'a mut Vec<Term>, positions: &mut [u32], id: u32) -> &'a mut Term {
    let position = &mut positions[id as usize];
    if terms.get(*position as usize).is_none_or(|term| term.id != id) {
        *position = terms.len() as u32;
        terms.push(Term::unsaid(id));
    }
    &mut terms[*position as usize]
}

#[inline]
fn count(term: &mut Term, role: Role, opening: f32) {
    term.counts[role as usize] += 1;
    term.opening += opening;
}
