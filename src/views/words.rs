//! Views 1 and 2: which words and pairs of words did each side say, and how early?

use std::cell::Cell;

use prefetch_index::prefetch_index;
use serde::{Deserialize, Serialize};

use super::dialogue::{Dialogue, Token};
use crate::features::{Features, Term};
use crate::math::{Index, Ragged};
use crate::text::{self, Lexicon};

/// Only words with a lower id are paired, so that two fit one key. They are the commonest million.
pub const PAIRED: u32 = 1 << (Index::KEY_BITS / 2 - 1);

/// The known pairs of neighbouring words.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<[u32; 2]>", into = "Vec<[u32; 2]>")]
pub struct Pairs {
    pub list: Vec<[u32; 2]>,
    positions: Index,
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
        Self { positions: Index::new(list.iter().copied().map(key)), list }
    }
}

impl From<Pairs> for Vec<[u32; 2]> {
    fn from(pairs: Pairs) -> Self {
        pairs.list
    }
}

#[inline(always)]
fn key(pair: [u32; 2]) -> u64 {
    u64::from(pair[0].min(PAIRED)) << (Index::KEY_BITS / 2) | u64::from(pair[1].min(PAIRED))
}

/// A word this far into the call is half in its opening.
const OPENING: f32 = 30.0;

#[derive(Clone, Copy, Default)]
struct Tally {
    counts: [u32; 2],
    opening: f32,
}

thread_local! {
    /// A tally for every term, all zero between calls.
    static TALLIES: Cell<Vec<Tally>> = const { Cell::new(Vec::new()) };
}

/// The features of the two word views. Each step is a loop of its own, which lets the processor
/// overlap its reads of memory.
pub fn features(dialogue: &Dialogue, known_pairs: &Pairs) -> Features {
    let (tokens, first_pair) = (&dialogue.tokens, dialogue.known.len() as u32);
    // What is no known word or pair is tallied here, and thrown away.
    let bin = first_pair + known_pairs.len() as u32;
    let mut words: Vec<u32> =
        tokens.iter().map(|token| if token.word < first_pair { token.word } else { bin }).collect();
    let mut tallies = TALLIES.take();
    tallies.resize(tallies.len().max(bin as usize + 1), Tally::default());
    // The pair that each token ends.
    let ended = |at: usize| key([tokens[at.saturating_sub(1)].word, tokens[at].word]);
    let mut pairs = known_pairs.positions.find_all((0..tokens.len()).map(ended));
    for pair in &mut pairs {
        *pair += first_pair;
        prefetch_index(&tallies, *pair as usize);
    }

    let mut rare: Vec<Term> = (bin..).take(dialogue.unknown.len()).map(Term::unsaid).collect();
    for segment in dialogue.segments.iter().filter(|segment| !segment.tokens.is_empty()) {
        let (role, said) = (segment.role as usize, segment.tokens.clone());
        // A pair does not cross turns.
        pairs[said.start] = bin;
        let mentions =
            words[said.clone()].iter_mut().zip(&mut pairs[said.clone()]).zip(&tokens[said.clone()]);
        for (at, ((word, pair), token)) in (said.start as i32..).zip(mentions) {
            let opening = (1.0 + (at as f32 * OPENING.recip()).powi(2)).recip();
            for id in [word, pair] {
                let tally = &mut tallies[*id as usize];
                // Only a term's first mention stays in its list.
                *id = std::hint::select_unpredictable(tally.opening == 0.0, *id, bin);
                tally.counts[role] += 1;
                tally.opening += opening;
            }
            if let Some(term) = rare.get_mut(token.word.wrapping_sub(first_pair) as usize) {
                term.counts[role] += 1;
                term.opening += opening;
            }
        }
    }
    let [words, pairs] = [words, pairs].map(|ids| collect(ids, bin, &mut tallies));
    tallies[bin as usize] = Tally::default();
    TALLIES.set(tallies);
    Features {
        length: dialogue.words,
        words,
        pairs,
        rare,
        rare_spellings: spellings(&dialogue.unknown),
        ..Features::default()
    }
}

/// Takes the tally of each id but `bin`.
fn collect(mut ids: Vec<u32>, bin: u32, tallies: &mut [Tally]) -> Vec<Term> {
    // Which ids stay cannot be predicted, so this writes always and counts only sometimes.
    let mut kept = 0;
    for at in 0..ids.len() {
        let id = ids[at];
        ids[kept] = id;
        kept += usize::from(id != bin);
    }
    let terms = ids[..kept].iter().map(|&id| {
        let Tally { counts, opening } = std::mem::take(&mut tallies[id as usize]);
        Term { id, counts, opening }
    });
    terms.collect()
}

pub fn spellings(words: &Lexicon) -> Ragged<u32> {
    let mut spellings = Ragged::with_capacity(words.len(), 16 * words.len());
    for word in words {
        spellings.push_with(|keys| text::spelling(word, |key| keys.push(key)));
    }
    spellings
}

pub fn neighbours(tokens: &[Token]) -> impl Iterator<Item = [u32; 2]> {
    tokens.windows(2).map(|pair| [pair[0].word, pair[1].word])
}
