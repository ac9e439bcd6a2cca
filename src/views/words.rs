//! Views 1 and 2: which words and pairs of words did each side say, and how early?

use std::cell::RefCell;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::dialogue::{Dialogue, NOT_A_WORD, Token};
use crate::call::Role;
use crate::features::{Features, Term};
use crate::math::Ragged;
use crate::text::{self, Lexicon};

/// The known pairs of neighbouring words.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<[u32; 2]>", into = "Vec<[u32; 2]>")]
pub struct Pairs {
    pub list: Vec<[u32; 2]>,
    positions: HashMap<(u32, u32), u32>,
}

impl Pairs {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn words(&self, pair: usize) -> [u32; 2] {
        self.list[pair]
    }
}

impl From<Vec<[u32; 2]>> for Pairs {
    fn from(list: Vec<[u32; 2]>) -> Self {
        Self { positions: list.iter().map(|&pair| pair.into()).zip(0..).collect(), list }
    }
}

impl From<Pairs> for Vec<[u32; 2]> {
    fn from(pairs: Pairs) -> Self {
        pairs.list
    }
}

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
    let [mut words, mut pairs] =
        [known_words, known_pairs.len()].map(|known| Bag::new(dialogue.tokens.len().min(known)));
    let first_rare = (known_words + known_pairs.len()) as u32;
    let mut rare: Vec<Term> =
        (first_rare..).take(dialogue.unknown.len()).map(Term::unsaid).collect();
    POSITIONS.with_borrow_mut(|positions| {
        positions.resize(positions.len().max(first_rare as usize), 0);
        for segment in &dialogue.segments {
            let (tokens, first) = (dialogue.tokens_of(segment), segment.tokens.start);
            let opening =
                |at: usize| (1.0 + ((first + at) as f32 * OPENING.recip()).powi(2)).recip();
            for (at, &Token { word, .. }) in tokens.iter().enumerate() {
                match (word as usize).checked_sub(known_words) {
                    None => count(words.term(positions, word), segment.role, opening(at)),
                    Some(_) if word == NOT_A_WORD => {}
                    Some(unknown) => count(&mut rare[unknown], segment.role, opening(at)),
                }
            }
            for (at, pair) in (1..).zip(neighbours(tokens)) {
                if let Some(pair) = known_pairs.positions.get(&pair.into()) {
                    count(
                        pairs.term(positions, known_words as u32 + pair),
                        segment.role,
                        opening(at),
                    );
                }
            }
        }
    });
    Features {
        length: dialogue.words,
        words: words.finish(),
        pairs: pairs.finish(),
        rare,
        rare_spellings: spellings(&dialogue.unknown),
        ..Features::default()
    }
}

pub fn spellings(words: &Lexicon) -> Ragged<u32> {
    let (mut spellings, mut keys) = (Ragged::default(), Vec::new());
    for word in words {
        text::spelling(word, |key| keys.push(key));
        spellings.push(keys.drain(..));
    }
    spellings
}

pub fn neighbours(tokens: &[Token]) -> impl Iterator<Item = [u32; 2]> {
    tokens.windows(2).map(|pair| [pair[0].word, pair[1].word])
}

/// Distinct terms in the order they came, followed by unsaid ones to fill.
struct Bag {
    terms: Vec<Term>,
    said: usize,
}

impl Bag {
    fn new(most: usize) -> Self {
        Self { terms: vec![Term::unsaid(NOT_A_WORD); most], said: 0 }
    }

    /// Whether a term is new cannot be predicted, so this chooses without branching.
    #[inline(always)]
    fn term(&mut self, positions: &mut [u32], id: u32) -> &mut Term {
        let last_seen = (positions[id as usize] as usize).min(self.terms.len() - 1);
        let is_new = self.terms[last_seen].id != id;
        let position = std::hint::select_unpredictable(is_new, self.said, last_seen);
        positions[id as usize] = position as u32;
        self.said += usize::from(is_new);
        self.terms[position].id = id;
        &mut self.terms[position]
    }

    fn finish(mut self) -> Vec<Term> {
        self.terms.truncate(self.said);
        self.terms
    }
}

#[inline]
fn count(term: &mut Term, role: Role, opening: f32) {
    term.counts[role as usize] += 1;
    term.opening += opening;
}
