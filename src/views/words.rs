//! Views 1 and 2: which words and pairs of words did each side say?

use std::cell::RefCell;

use indexmap::IndexSet;

use super::dialogue::{Dialogue, Token};
use crate::call::Role;
use crate::features::Term;

/// The known pairs of neighbouring words.
pub type Pairs = IndexSet<[u32; 2], foldhash::fast::RandomState>;

thread_local! {
    /// Each term's position in the list being built. A position counts only if the list has that
    /// term there, so nothing needs clearing between calls.
    static POSITIONS: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// The known words and the known pairs of a call, counted by role.
pub fn terms(dialogue: &Dialogue, known_pairs: &Pairs) -> (Vec<Term>, Vec<Term>) {
    let known_words = dialogue.known.len();
    let mut words = Vec::with_capacity(dialogue.words.min(known_words));
    let mut pairs = Vec::with_capacity(dialogue.words.min(known_pairs.len()));
    POSITIONS.with_borrow_mut(|positions| {
        positions.resize(positions.len().max(known_words + known_pairs.len()), 0);
        for segment in &dialogue.segments {
            let tokens = dialogue.tokens_of(segment);
            for token in tokens.iter().filter(|token| (token.word as usize) < known_words) {
                count(&mut words, positions, token.word, segment.role);
            }
            for pair in neighbours(tokens).filter_map(|pair| known_pairs.get_index_of(&pair)) {
                count(&mut pairs, positions, (known_words + pair) as u32, segment.role);
            }
        }
    });
    (words, pairs)
}

pub fn neighbours(tokens: &[Token]) -> impl Iterator<Item = [u32; 2]> {
    tokens.windows(2).map(|pair| [pair[0].word, pair[1].word])
}

#[inline]
fn count(terms: &mut Vec<Term>, positions: &mut [u32], id: u32, role: Role) {
    let position = &mut positions[id as usize];
    if terms.get(*position as usize).is_none_or(|term| term.id != id) {
        *position = terms.len() as u32;
        terms.push(Term { id, counts: [0; 2] });
    }
    terms[*position as usize].counts[role as usize] += 1;
}
