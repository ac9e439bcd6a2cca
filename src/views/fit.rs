//! What must the views learn from the training calls?

use std::cmp::Reverse;
use std::hash::Hash;

use compact_str::CompactString;
use foldhash::HashMap;
use rayon::prelude::*;

use super::gazetteer::{Gazetteer, Phrases};
use super::quantiles::Quantiles;
use super::roles::{Habits, RoleSource};
use super::{Views, entities, timing, turn_taking, words};
use crate::call::Call;
use crate::features::MEASURE_WIDTH;
use crate::text::{self, Kind, Lexicon};

/// What only one call says may identify its caller, so it is never stored.
const FEWEST_CALLS: u32 = 2;
/// Pairs beyond the commonest this many add size and no accuracy.
const MOST_PAIRS: usize = 1 << 17;

impl Views {
    pub fn fit(calls: &[&Call], gazetteer: &Gazetteer) -> Self {
        let words: Lexicon = shared(calls, |call, seen| {
            let mut scratch = text::Scratch::default();
            for turn in &call.turns {
                text::tokenize(&turn.text, &mut scratch, |token| {
                    if token.kind == Kind::Word {
                        seen(CompactString::new(token.word));
                    }
                });
            }
        });
        let mut views = Self { vocabulary: words.into(), ..Self::default() };
        views.phrases = Phrases::compile(gazetteer, &mut views.vocabulary);

        views.fit_habits(calls);

        let known = (views.vocabulary.len() as u32).min(words::PAIRED);
        let mut pairs: Vec<_> = shared(calls, |call, seen| {
            let dialogue = views.read(call);
            let pairs = dialogue
                .segments
                .iter()
                .flat_map(|segment| words::neighbours(dialogue.tokens_of(segment)));
            pairs.filter(|pair| pair[0] < known && pair[1] < known).for_each(seen);
        });
        pairs.truncate(MOST_PAIRS);
        views.pairs = pairs.into();
        views.entities = shared(calls, |call, seen| {
            let mut buffer = String::new();
            entities::mentions(&views.read(call), &views.phrases, |mention| {
                mention.names(&mut buffer, |name| seen(CompactString::new(name)));
            });
        });
        views.fit_times(calls);
        views
    }

    /// Learns how each side speaks, from the calls that name their roles. If too few do, it
    /// starts from a few cue words and learns from its own guesses.
    fn fit_habits(&mut self, calls: &[&Call]) {
        const ENOUGH_NAMED: usize = 20;
        const GUESSING_ROUNDS: usize = 3;
        let sample: Vec<&Call> =
            calls.iter().copied().step_by(calls.len().div_ceil(5000).max(1)).collect();
        let no_counts = vec![[0.0; 2]; self.vocabulary.len()];
        self.habits = Habits::new(&self.vocabulary, &no_counts);
        for _ in 0..GUESSING_ROUNDS {
            let sides = sample.par_iter().filter_map(|call| {
                let dialogue = self.read(call);
                let has_both =
                    dialogue.segments.windows(2).any(|pair| pair[0].role != pair[1].role);
                has_both.then(|| {
                    (
                        dialogue.roles == RoleSource::Given,
                        words::features(&dialogue, &self.pairs).words,
                    )
                })
            });
            let sides: Vec<_> = sides.collect();
            let has_enough = sides.iter().filter(|(is_named, _)| *is_named).count() >= ENOUGH_NAMED;
            let mut counts = no_counts.clone();
            for word in sides
                .iter()
                .filter(|(is_named, _)| *is_named || !has_enough)
                .flat_map(|(_, words)| words)
            {
                (0..2).for_each(|role| {
                    counts[word.id as usize][role] += f32::from(word.counts[role] > 0)
                });
            }
            self.habits = Habits::new(&self.vocabulary, &counts);
            if has_enough {
                break;
            }
        }
    }

    fn fit_times(&mut self, calls: &[&Call]) {
        let timed = calls.par_iter().filter_map(|call| {
            let dialogue = self.read(call);
            let exchanges = turn_taking::exchanges(&dialogue);
            let lengths: Vec<f32> =
                exchanges.iter().filter_map(|exchange| exchange.seconds).collect();
            Some((lengths, timing::measure(&dialogue, &exchanges)?))
        });
        let (lengths, measures): (Vec<_>, Vec<_>) = timed.unzip();
        self.turn_lengths = Quantiles::fit(lengths.concat(), turn_taking::CLASSES);
        self.measures = std::array::from_fn(|measure| {
            Quantiles::fit(
                measures.iter().filter_map(|call| call[measure]).collect(),
                MEASURE_WIDTH - 1,
            )
        });
    }
}

/// The keys that `visit` reports for enough calls, commonest first.
fn shared<K: Hash + Ord + Send, C: FromIterator<K>>(
    calls: &[&Call],
    visit: impl Fn(&Call, &mut dyn FnMut(K)) + Sync,
) -> C {
    struct Tally {
        calls: u32,
        last_call: usize,
    }
    let share = calls.len().div_ceil(rayon::current_num_threads()).max(1);
    let tallies = calls.par_chunks(share).map(|calls| {
        let mut tallies = HashMap::<K, Tally>::default();
        for (at, call) in calls.iter().enumerate() {
            visit(call, &mut |key| {
                let tally = tallies.entry(key).or_insert(Tally { calls: 1, last_call: at });
                tally.calls += u32::from(std::mem::replace(&mut tally.last_call, at) != at);
            });
        }
        tallies
    });
    let merged = tallies.reduce_with(|mut all, more| {
        for (key, tally) in more {
            all.entry(key).and_modify(|sum| sum.calls += tally.calls).or_insert(tally);
        }
        all
    });
    let common = merged.into_iter().flatten().filter(|(_, tally)| tally.calls >= FEWEST_CALLS);
    let mut keys: Vec<_> = common.map(|(key, tally)| (Reverse(tally.calls), key)).collect();
    keys.par_sort_unstable();
    keys.into_iter().map(|(_, key)| key).collect()
}
